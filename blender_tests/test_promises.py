"""What has been released stays: its names, and the files that it wrote."""

import json

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.archive import Run, read_archive
from freeze_files import RELEASED, STATE_FRAME
from pytest import approx
from stage import position_at
from surface import PINNED, surface

# Other substeps move a body a little differently.
CLOSE = 0.005
FOLDERS = sorted(path for path in RELEASED.iterdir() if path.is_dir())
every_release = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def test_the_public_surface_is_the_pinned_one():
    pinned, present = set(PINNED.read_text("utf-8").splitlines()), surface()
    assert sorted(pinned - present) == [], "These were promised. Bring them back."
    assert sorted(present - pinned) == [], "Make these private, or promise them by running tools/surface.py."


def assert_holds(value, stored, path):
    if isinstance(stored, dict):
        for name, each in stored.items():
            assert_holds(getattr(value, name), each, f"{path}.{name}")
    elif isinstance(stored, list):
        for index, (item, each) in enumerate(zip(value, stored, strict=True)):
            assert_holds(item, each, f"{path}[{index}]")
    else:
        assert (value.name if isinstance(value, bpy.types.ID) else value) == stored, path


def places(names, frame):
    return np.array([position_at(bpy.data.objects[name], frame) for name in names])


@every_release
def test_a_released_blend_opens_whole_and_its_bake_clears(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "every_feature.blend"))
    # Another Blender may evaluate the scene differently, so there it counts as out of date.
    assert api.bake_state() == ("CURRENT" if bpy.data.version[:2] == bpy.app.version[:2] else "OUTDATED")
    # These touch nothing at first, so a better solver moves them no differently.
    names = ("Thrown", "Dragged", "Load", "arm")
    baked = places(names, 5)
    api.clear_bake()
    bpy.context.scene.frame_set(1)
    for kind, blocks in json.loads((folder / "settings.json").read_text("utf-8")).items():
        for name, stored in blocks.items():
            assert_holds(getattr(bpy.data, kind)[name].drawbar, stored, name)
    assert places(names, 5) == approx(baked, abs=CLOSE)
    assert [str(problem) for problem in api.check() if problem.is_error] == []


@every_release
def test_a_released_archive_runs_resumes_and_imports(folder):
    archive = read_archive(folder / "every_feature.drawbar")
    thrown = [body.name for body in archive.model.bodies].index("Thrown")
    fresh, resumed = Run(archive, state="NONE"), Run(archive, state="PORTABLE")
    fresh.step(archive.state.steps)
    assert fresh.simulation.poses()[thrown] == approx(archive.state.poses[thrown], abs=CLOSE)
    for run in (fresh, resumed):
        run.step(10)
    assert resumed.simulation.poses()[thrown] == approx(fresh.simulation.poses()[thrown], abs=0.01)

    api.import_archive(folder / "every_feature.drawbar", use_state=False)
    assert len(api.to_model().bodies) == len(archive.model.bodies)
    assert places(["Thrown"], STATE_FRAME)[0] == approx(archive.state.poses[thrown][:3], abs=CLOSE)
