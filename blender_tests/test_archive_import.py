"""Archives as rigs: building one, and updating it."""

import json

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.archive import Archive, Control, Paint, Run, Visual, read_archive, write_archive
from drawbar.solver import Body, Box, DrawbarError, Hinge, Model, Sphere, TargetSpeed
from pytest import approx
from stage import G, authored_state, cube, key, position_at, python, save_and_reopen, select


def turntable(*, length=2.0, speeds=(1.0, 3.0), spare="Ball"):
    arm = Body(name="Arm", position=(1, 0, 0), shapes=[Box(size=(length, 0.2, 0.2))], mass=4)
    axle = Hinge(name="Axle", body=arm, target_speed=TargetSpeed(speed=speeds[0]))
    loose = Body(name=spare, position=(0, 9, 0), shapes=[Sphere(radius=0.5)])
    corners = [(0, 0, 0), (length / 2, 0, 0), (0, 0.1, 0)]
    values = {"speed": list(speeds[1:])}
    return Archive(
        name="Turntable",
        step_count=240,
        model=Model(bodies=[arm, loose], joints=[axle]),
        controls=[Control(target=axle, part="turn", call="set_target_speed", steps=[120], values=values)][
            : len(speeds) - 1
        ],
        visuals=[Visual(body=arm, vertices=corners, triangles=[(0, 1, 2)], paints=[Paint(name="Red")])],
    )


@pytest.fixture
def path(tmp_path):
    write_archive(turntable(), tmp_path / "turntable.drawbar")
    return tmp_path / "turntable.drawbar"


def angle_on(frame, name="Arm"):
    x, y, _ = position_at(bpy.data.objects[name], frame)
    return np.arctan2(y, x)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_an_imported_rig_moves_as_its_archive_says_and_can_be_edited(scene, path, unit):
    scene.unit_settings.scale_length = unit
    assert bpy.ops.drawbar.import_archive(filepath=str(path)) == {"FINISHED"}
    assert angle_on(25) == approx(0.5 * 1 + 0.5 * 3, abs=0.02)
    assert unit * position_at(bpy.data.objects["Ball"], 25) == approx((0, 9, -G / 2), abs=1e-3)
    bpy.data.objects["Axle"].drawbar.joint.turn.target_speed.enabled = False
    assert angle_on(25) == approx(0, abs=1e-6)


def test_a_rig_from_a_state_goes_on_from_there(scene, path):
    run = Run(read_archive(path))
    run.step(60)
    write_archive(run.to_archive(), path)
    api.import_archive(path)
    assert (scene.frame_start, scene.frame_end) == (7, 25)
    assert [angle_on(7), angle_on(25)] == approx([0.25, 2], abs=0.02)


def test_an_update_follows_the_archive_and_keeps_what_the_user_added(path, tmp_path):
    api.import_archive(path)
    objects = bpy.data.objects
    objects["Arm"].data.materials[0] = bpy.data.materials.new("Chrome")
    objects["Arm"].modifiers.new("Bevel", "BEVEL")
    key(objects["Arm"], "color", {1: (1, 0, 0, 1), 9: (0, 1, 0, 1)})
    objects["Arm"].name = "Jib"
    cube("Flag", (0, 0, 1)).parent = objects["Ball"]
    api.add_joint("BALL", cube("Lamp", (2, 0, -1), scale=(0.1,) * 3), objects["Jib"], name="Hook")
    api.bake()
    save_and_reopen(tmp_path / "user.blend")
    objects = bpy.data.objects
    write_archive(turntable(length=3, speeds=[-1.0], spare="Weight"), path)

    select(objects["Jib"])
    assert bpy.ops.drawbar.archive_update() == {"FINISHED"}

    jib = objects["Jib"]
    assert {obj.name for obj in objects} == {"Jib", "Axle", "Weight", "Flag", "Lamp", "Hook"}
    assert jib.data.vertices[1].co.x == 1.5
    assert ([each.name for each in jib.data.materials], [each.name for each in jib.modifiers]) == (
        ["Chrome"],
        ["Bevel"],
    )
    assert objects["Hook"].drawbar.joint.base == jib
    assert position_at(objects["Flag"], 1) == approx((0, 9, 1))
    assert angle_on(25, "Jib") == approx(-1, abs=0.02)
    assert jib.color[:] == (0, 1, 0, 1)


def test_importing_again_changes_nothing_unless_a_second_rig_is_asked_for(path):
    first = api.import_archive(path)
    before = authored_state()
    assert api.import_archive(path).is_update
    assert authored_state() == before
    second = api.import_archive(path, update=False)
    assert (second.is_update, len(second.collection.objects)) == (False, len(first.collection.objects))
    assert not set(second.collection.objects) & set(first.collection.objects)


def test_a_bad_file_leaves_the_rig_as_it_is(path):
    api.import_archive(path)
    before, content, weightless = authored_state(), path.read_bytes(), turntable(length=3)
    weightless.model.bodies[0].mass = -1
    write_archive(weightless, path)
    with pytest.raises(DrawbarError, match=r"Arm: .*mass"):
        api.import_archive(path)
    for bad, cause in ((content[:-40], "cut short"), (b'{"format": "drawbar-archive", "version": 2}', "newer")):
        path.write_bytes(bad)
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.drawbar.import_archive(filepath=str(path))
    assert authored_state() == before


def test_the_command_line_imports_and_exports(path, tmp_path):
    blend, again = tmp_path / "rig.blend", tmp_path / "again.drawbar"
    imported = python("-m", "drawbar.addon.cli", "import", path, "-o", blend, "--json")
    assert sorted(json.loads(imported.stdout.splitlines()[-1])["objects"]) == ["Arm", "Axle", "Ball"]
    assert python("-m", "drawbar.addon.cli", "export", blend, "-o", again).returncode == 0
    run = Run(read_archive(again))
    run.step(run.steps_left)
    assert run.simulation.joint(run.model.joints[0]).axis("turn").position == approx(2, abs=0.02)
