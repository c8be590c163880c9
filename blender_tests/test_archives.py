"""Exporting archives, which must give the bits of the run in Blender."""

from dataclasses import replace

import bpy
import every_feature
import pytest
from drawbar import api
from drawbar.addon.archive.encoding import Encoder
from drawbar.addon.archive.states import capture_state
from drawbar.addon.playback.player import player_of
from drawbar.archive import Run, State, read_archive, write_archive
from drawbar.solver import DrawbarError
from stage import authored_state, cube, floor, key, position_at


def bits(model, simulation):
    """Of all that a state holds in public terms, and of the tracks."""
    state = replace(capture_state(model, simulation), exact=None)
    return Encoder(model).encode(state, State), [simulation.track(each).shoe_poses.tobytes() for each in model.tracks]


def assert_runs_and_resumes_to_the_same_bits(scene, path):
    api.export_archive(path, visuals=False)
    for frame, state in (((scene.frame_start + scene.frame_end) // 2, "NONE"), (scene.frame_end, "EXACT")):
        scene.frame_set(frame)
        cache, run = player_of(scene).ensure_cache(), Run(read_archive(path))
        assert (run.state_used, run.steps < cache.steps) == (state, True)
        run.step(cache.steps - run.steps)
        assert bits(run.model, run.simulation) == bits(cache.rig.model, cache.simulation)
        write_archive(run.to_archive(), path)
    assert run.steps == run.archive.step_count


@pytest.mark.parametrize("name", api.example_names())
def test_every_example_runs_and_resumes_to_the_same_bits(scene, tmp_path, name):
    api.add_example(name)
    scene.frame_end, scene.drawbar.warm_up = 5, min(scene.drawbar.warm_up, 0.05)
    assert_runs_and_resumes_to_the_same_bits(scene, tmp_path / "example.drawbar")


def test_every_feature_and_its_keys_run_and_resume_to_the_same_bits(scene, tmp_path):
    every_feature.build()
    assert_runs_and_resumes_to_the_same_bits(scene, tmp_path / "all.drawbar")


@pytest.fixture
def pushed():
    floor()
    crate, pusher = cube("Crate", (0, 0, 0.5)), cube("Pusher", (-1.1, 0, 0.5))
    key(pusher, "location", {1: (-1.1, 0, 0.5), 25: (1, 0, 0.5)})
    api.add_body(crate), api.add_body(pusher)
    key(crate.drawbar.body, "force", {1: (0, 0, 0), 25: (0, 9000, 0)})
    return crate


def test_odd_frame_rates_units_and_warm_ups_give_the_same_bits(scene, pushed, tmp_path):
    scene.render.fps, scene.render.fps_base, scene.frame_start, scene.unit_settings.scale_length = 30, 1.001, 3, 0.1
    scene.drawbar.time_scale, scene.drawbar.warm_up = 0.7, 0.1
    assert_runs_and_resumes_to_the_same_bits(scene, tmp_path / "odd.drawbar")


def test_a_baked_scene_exports_like_its_rig_and_stays_as_it_is(pushed, tmp_path):
    path = tmp_path / "pushed.drawbar"
    api.export_archive(path)
    unbaked = path.read_bytes()
    api.bake()
    baked = authored_state()
    api.export_archive(path)
    assert path.read_bytes() == unbaked
    assert authored_state() == baked


def test_the_operator_writes_the_start_the_current_frame_or_every_nth(scene, pushed, tmp_path):
    scene.frame_set(9)
    for state in ("INITIAL", "CURRENT", "FRAMES"):
        bpy.ops.drawbar.export_archive(filepath=str(tmp_path / f"{state}.drawbar"), state=state, every=12)
    assert scene.frame_current == 9
    assert read_archive(tmp_path / "INITIAL.drawbar").state is None
    frames = {"CURRENT": 9, "FRAMES_0001": 1, "FRAMES_0013": 13, "FRAMES_0025": 25}
    assert {path.stem for path in tmp_path.iterdir()} == {"INITIAL", *frames}
    for stem, frame in frames.items():
        archive = read_archive(tmp_path / f"{stem}.drawbar")
        index = [body.name for body in archive.model.bodies].index("Crate")
        assert archive.state.poses[index, :3] == pytest.approx(position_at(pushed, frame), abs=1e-6)


def test_what_cannot_be_exported_is_refused_and_writes_nothing(tmp_path):
    path = tmp_path / "out.drawbar"
    with pytest.raises(DrawbarError, match="nothing to export"):
        api.export_archive(path)
    crate = cube("Crate")
    api.add_body(crate)
    for target, options, cause in (
        (path, {"frame": 26}, "frame to export"),
        (path, {"frame": 2, "every": 2}, "not both"),
        (tmp_path, {}, "is a folder"),
        (tmp_path / "missing" / "out.drawbar", {}, "does not exist"),
    ):
        with pytest.raises(DrawbarError, match=cause):
            api.export_archive(target, **options)
    crate.scale.x = 0
    with pytest.raises(DrawbarError, match="Crate: its scale is zero"):
        api.export_archive(path)
    assert list(tmp_path.iterdir()) == []
