import json
import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.playback import frame_cache
from hopper import drawn, hopper, instances_of
from pytest import approx
from stage import G, add, authored_state, cube, floor, matrix_at, python, save_and_reopen, select

RENDER = """
import json, sys, bpy, numpy as np
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
for frame, blur in json.loads(sys.argv[2]):
    scene.frame_set(frame)
    scene.render.use_motion_blur, scene.render.filepath = blur, f"{sys.argv[1]}{frame}{blur}.png"
    bpy.ops.render.render(write_still=True)
    alpha = np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (32, 128, 4))[..., 3]
    print("cover", (alpha.max(0) > 0.02).sum() / 16, flush=True)
"""


def assert_alike(first, second):
    assert first.keys() == second.keys() and first
    assert np.array([first[each][1] for each in first]) == approx(
        np.array([second[each][1] for each in first]), abs=1e-5
    )


@pytest.mark.parametrize(("fps", "stretch"), [(24, 100), (25, 100), (24, 200)])
def test_a_falling_body_is_drawn_where_it_is_between_frames_too(scene, fps, stretch):
    scene.render.fps, scene.render.frame_map_new = fps, stretch
    chute, _ = hopper(rate=1000, maximum=1)
    chute.drawbar.emitter.spread = 0
    frames = np.array([5, 5.25, 5.5, 5.75, 6, 13, 20.4])
    heights = np.array([next(iter(drawn(chute, frame).values()))[1][2, 3] for frame in frames])
    seconds = (frames - 1) / fps * 100 / stretch
    start = heights + G / 2 * seconds**2
    assert start == approx(start[0], abs=G / 8 / fps**2 + 1e-4)


def test_a_body_that_spins_over_half_a_turn_a_frame_turns_the_right_way(scene):
    floor().drawbar.body.shapes[0].friction = 1
    ball, chute = (
        add("uv_sphere", "Ball", radius=0.02, location=(0, 5, 0)),
        cube("Chute", (0, 0, 0.026), scale=(0.05,) * 3),
    )
    api.add_emitter(chute, ball, rate=1000, maximum=1).velocity = (3, 0, 0)
    (_, before), (_, after) = (next(iter(drawn(chute, frame).values())) for frame in (20, 20.1))
    turn = after[:3, :3] @ before[:3, :3].T
    rolled = (after[0, 3] - before[0, 3]) / 0.02
    assert rolled > math.pi / 10 and math.atan2(turn[0, 2], turn[0, 0]) == approx(rolled, rel=0.03)


def test_a_bake_shows_what_playing_did_and_clears_away(scene, tmp_path):
    chute, brick = hopper(rate=48)
    api.add_sink(floor())
    api.check()
    before, frames = authored_state(), (20.3, 4, 25, 11.6)
    played = [drawn(chute, frame) for frame in frames]
    assert played[0].keys() & played[2].keys() and not played[1].keys() & played[2].keys()
    assert api.bake().body_count == 0 and api.bake_state() == "CURRENT"
    instances_of(chute).location = (1, 2, 3)
    scene = save_and_reopen(tmp_path / "flow.blend")
    chute, brick = scene.objects["Chute"], scene.objects["Brick"]
    for frame, expected in zip(frames, played, strict=True):
        assert_alike(drawn(chute, frame), expected)
    instances_of(chute).location = (0, 0, 0)
    assert api.bake_state() == "CURRENT"
    brick.scale.z *= 2
    assert api.bake_state() == "OUTDATED"
    assert_alike(drawn(chute, 25), played[2])
    brick.scale.z /= 2
    api.clear_bake()
    assert authored_state() == before


def test_a_file_that_is_not_baked_is_saved_without_bodies(scene, tmp_path):
    chute, _ = hopper()
    played = drawn(chute, 10)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "live.blend"), copy=True)
    assert_alike(drawn(chute, 10), played)
    with bpy.data.libraries.load(str(tmp_path / "live.blend")) as (_, wanted):
        wanted.meshes = ["Chute Bodies"]
    assert not wanted.meshes[0].vertices


def test_the_cache_stops_at_its_limit_where_a_sink_hides_its_size(monkeypatch):
    chute, _ = hopper()
    api.add_sink(floor())
    monkeypatch.setattr(frame_cache, "MAX_CACHE_BYTES", 20_000)
    with pytest.raises(api.ModelError, match="its emitted bodies have filled the cache"):
        api.emitter_reading(chute, 25)


@pytest.mark.parametrize("is_baked", [False, True])
def test_a_frames_bodies_become_objects_where_they_are_drawn(scene, is_baked):
    chute, brick = hopper(rate=24)
    cube("Lug", (0, 0, 1)).parent = brick
    api.add_body(brick, "DYNAMIC")
    brick.scale.x *= -1
    if is_baked:
        api.bake()
    shown = list(drawn(chute, 7).values())
    select(instances_of(chute))
    bpy.ops.drawbar.instances_make_real()
    copies = bpy.data.collections["Chute Frame 7"].objects
    assert len(copies) == len(shown) == 12 and not any(copy.drawbar.body.enabled for copy in copies)
    for copy in copies:
        original, matrix = scene.objects[copy.name.split()[0]], matrix_at(copy, 7)
        assert copy.data == original.data
        assert any(name == original.name and np.allclose(matrix, drawn_as, atol=1e-5) for name, drawn_as in shown)
    assert api.bake_state() == ("CURRENT" if is_baked else "NONE")
    with pytest.raises(api.ModelError, match="no bodies on frame 1"):
        api.make_instances_real(chute, 1)


def test_it_renders_with_motion_blur_from_birth_to_sink_without_the_add_on(scene, tmp_path):
    """From the side: a cube of 0.5 m passes at 24 m/s, which half a frame smears by 0.5 m."""
    scene.use_gravity = False
    block, chute = cube("Block", (0, 0, 9), scale=(0.5,) * 3), cube("Chute", (-3, 0, 0), scale=(0.52,) * 3)
    block.hide_render = block.hide_viewport = True
    emitter = api.add_emitter(chute, block, rate=1000, maximum=1)
    emitter.velocity, emitter.spread, emitter.turns = (24, 0, 0), 0, False
    api.add_sink(cube("Pit", (4, 0, 0), scale=(3, 1, 1)))
    alive = [frame for frame in range(1, 10) if len(api.emitter_reading(chute, frame).ids)]
    bpy.ops.object.camera_add(location=(0, -5, 0), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 8
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.render.resolution_x, scene.render.resolution_y, scene.cycles.filter_width = 128, 32, 0.01
    scene.render.film_transparent, scene.render.motion_blur_shutter = True, 0.5
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    shots = [(alive[-1], True), (alive[0], True), (alive[-1] + 1, True), (alive[2], True), (alive[2], False)]
    result = python("-c", RENDER, tmp_path / "shot.blend", json.dumps(shots))
    covers = [float(line.split()[1]) for line in result.stdout.splitlines() if line.startswith("cover")]
    assert covers == approx([1, 1, 0, 1, 0.5], abs=0.13), result.stderr
