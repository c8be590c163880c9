import json

import bpy
import numpy as np
import pytest
from drawbar import api
from pytest import approx
from stage import G, cube, curves, drive, position_at, python


def drawbar(*arguments):
    result = python("-m", "drawbar.addon.cli", *arguments)
    assert "Traceback" not in result.stderr, result.stderr
    return result


@pytest.fixture
def rig(tmp_path):
    api.add_body(cube("Würfel"))
    path = tmp_path / "my rig é.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def test_bake_writes_a_baked_copy_and_reports_json(rig, tmp_path):
    original, output = rig.read_bytes(), tmp_path / "new folder" / "baked.blend"
    result = drawbar("bake", rig, "-o", output, "--frames", "1-49", "--json")
    report = json.loads(result.stdout.splitlines()[-1])
    assert (result.returncode, report["simulated_s"]) == (0, approx(2))
    assert report["solve_s"] > 0
    assert "100%" in result.stderr
    assert rig.read_bytes() == original
    bpy.ops.wm.open_mainfile(filepath=str(output))
    assert curves(bpy.data.objects["Würfel"])[2].evaluate(49) == approx(-2 * G)


def test_check_and_bake_refuse_a_scene_with_errors(rig, tmp_path):
    assert drawbar("check", rig).returncode == 0
    bpy.data.objects["Würfel"].scale.x = 0
    bpy.ops.wm.save_mainfile()
    checked, baked = drawbar("check", rig), drawbar("bake", rig, "-o", tmp_path / "out.blend")
    assert (checked.returncode, baked.returncode) == (1, 1)
    assert "error: Würfel: its scale is zero" in checked.stdout
    assert "error: Würfel: its scale is zero" in baked.stderr
    assert not (tmp_path / "out.blend").exists()


def test_python_drivers_run_only_in_a_trusted_file(rig):
    pusher = cube("Pusher", (5, 0, 0))
    drive(pusher, "location", "__import__('math').sqrt(frame)", 0)
    api.add_body(pusher)
    bpy.ops.wm.save_mainfile()
    assert "scripts are disabled" in drawbar("check", rig).stdout
    assert drawbar("check", rig, "--trust").returncode == 0


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "no such file"), (b"", "cannot open it"), (b"BLENDER-v405 and no more", "cannot open it")],
)
def test_an_unreadable_file_is_named(tmp_path, content, words):
    path = tmp_path / "broken.blend"
    if content is not None:
        path.write_bytes(content)
    result = drawbar("bake", path, "-o", tmp_path / "out.blend")
    assert result.returncode == 1
    assert f"error: {path}: " in result.stderr
    assert words in result.stderr


def test_bad_arguments_are_refused(rig, tmp_path):
    assert "not a range of frames" in drawbar("bake", rig, "-o", tmp_path / "out.blend", "--frames", "9-3").stderr
    assert "it is a folder" in drawbar("bake", rig, "-o", tmp_path).stderr
    assert "Choose from wrecking_ball" in drawbar("example", "teapot", "-o", tmp_path / "out.blend").stderr


def test_the_wrecking_ball_breaks_the_wall_on_an_intact_chain(tmp_path):
    output, picture = tmp_path / "example.blend", tmp_path / "example.png"
    result = drawbar("example", "wrecking_ball", "-o", output, "--render", picture, "--json")
    assert json.loads(result.stdout.splitlines()[-1])["problems"] == []
    assert np.array(bpy.data.images.load(str(picture)).pixels).reshape(-1, 4)[:, :3].std() > 0.1
    bpy.ops.wm.open_mainfile(filepath=str(output))
    scene, positions = bpy.context.scene, {}
    for frame in (1, 60, scene.frame_end):
        scene.frame_set(frame)
        positions[frame] = np.array(
            [obj.matrix_world.translation for obj in scene.objects if obj.name.startswith("Brick")]
        )
        pins = [obj for obj in scene.objects if obj.drawbar.joint.enabled and obj.drawbar.joint.type == "BALL"]
        reach = [
            (pin.matrix_world.translation - pin.drawbar.joint.body.matrix_world.translation).length for pin in pins
        ]
        assert sorted(reach) == approx([0.14] * 16 + [0.42], abs=1e-4)
    assert len(positions[1]) == 100
    assert positions[60] == approx(positions[1], abs=1e-3)
    assert (np.linalg.norm(positions[scene.frame_end] - positions[1], axis=1) > 0.5).sum() > 20
    assert positions[scene.frame_end][:, 2].min() > 0.12


def test_an_example_can_be_left_unbaked_or_added_from_the_menu(tmp_path):
    drawbar("example", "wrecking_ball", "-o", tmp_path / "rig.blend", "--no-bake")
    bpy.ops.drawbar.example_add(name="wrecking_ball")
    added = position_at(bpy.data.objects["Ball"], 40)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "rig.blend"))
    assert api.bake_state() == "NONE"
    assert (position_at(bpy.data.objects["Ball"], 40) == added).all()
