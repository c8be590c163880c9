"""Copying settings, presets, and shapes and visuals made from each other."""

import json

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.setting_kinds import PRESET_KINDS
from stage import add, cube, drawn_points, empty, hang, select


@pytest.fixture(autouse=True)
def presets(tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_SCRIPTS", str(tmp_path))
    return tmp_path / "presets" / "drawbar"


def masses():
    return {body.name: body.mass_properties().mass for body in api.to_model().bodies}


def test_a_bodys_settings_make_bodies_that_fit_their_own_meshes():
    source, plain, lamp = cube("Source"), cube("Plain", (5, 0, 0), scale=(2, 2, 2)), empty()
    body = api.add_body(source, shape="SPHERE")
    body.shapes[0].density, body.linear_damping = 6000, (1, 2, 3)
    select(plain, lamp, source)
    bpy.ops.drawbar.settings_copy()
    assert masses() == pytest.approx({"Source": 1000 * np.pi, "Plain": 8000 * np.pi})
    assert plain.drawbar.body.linear_damping[:] == (1, 2, 3)
    body.shapes[0].density, body.shapes[0].type = 3000, "BOX"
    assert api.copy_settings(source, [plain, lamp], "MATERIAL") == [plain]
    assert masses()["Plain"] == pytest.approx(4000 * np.pi)


def test_a_joint_and_a_wire_keep_what_they_are_tied_to():
    first, second = api.add_joint("PRISMATIC", cube("A")), api.add_joint("HINGE", cube("B"), cube("C", (3, 0, 0)))
    first.drawbar.joint.slide.range.enabled, second.drawbar.joint.use_break_force = True, True
    api.copy_settings(first, [second])
    joint = second.drawbar.joint
    assert (joint.type, joint.slide.range.enabled, joint.use_break_force) == ("PRISMATIC", True, False)
    assert (joint.body.name, joint.base.name, joint.to_world) == ("B", "C", False)
    (thick, _), (thin, load) = hang(), hang()
    thick.drawbar.wire.diameter = 0.5
    api.copy_settings(thick, [thin], "WIRE")
    assert (thin.drawbar.wire.radius, thin.drawbar.wire.route[1].parent) == (0.25, load)
    with pytest.raises(api.ModelError, match="no such settings"):
        api.copy_settings(thick, [thin], "TRACK")


def test_a_preset_carries_lengths_between_unit_scales_under_any_name(scene, presets):
    wire, name = hang()[0], "../Ø 12: 50% galv."
    wire.drawbar.wire.diameter, wire.drawbar.wire.density = 0.012, 5000
    api.save_preset("WIRE", name, wire)
    assert (api.preset_names("WIRE"), len(list((presets / "wire").iterdir()))) == ([name], 1)
    scene.unit_settings.scale_length, other = 0.001, hang()[0]
    select(other)
    bpy.ops.drawbar.preset_apply(kind="WIRE", name=name)
    assert (other.drawbar.wire.diameter, other.drawbar.wire.density) == pytest.approx((12, 5000))
    api.remove_preset("WIRE", name)
    assert api.preset_names("WIRE") == []


def test_every_kind_of_preset_leaves_the_settings_that_it_was_saved_from(scene, presets):
    chassis, wheel = cube(), add("cylinder", location=(0, 3, 0), rotation=(1.57, 0, 0))
    api.add_wheel(wheel, chassis), api.add_tire(wheel), api.add_shovel(chassis), api.add_contact_material()
    hang(), api.add_cable([(0, 0, 0), (1, 0, 0)]), api.add_terrain()
    empty().drawbar.track.enabled = chassis.drawbar.hydrodynamics.enabled = chassis.drawbar.aerodynamics.enabled = True
    for kind, preset in PRESET_KINDS.items():
        obj = next(obj for obj in scene.objects if preset.find(obj, scene))
        for name in api.preset_names(kind):
            api.apply_preset(kind, name, obj)
        api.save_preset(kind, "A", obj), api.apply_preset(kind, "A", obj), api.save_preset(kind, "B", obj)
        assert len({path.read_text() for path in (presets / kind.lower()).iterdir()}) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "cannot be read"),
        ("[]", "is no preset"),
        (json.dumps({"version": 2}), "newer Drawbar"),
        (json.dumps({"version": 1, "values": {"density": 5, "friction": "high"}}), "friction cannot be"),
        ('{"version": 1, "values": {"density": NaN}}', "density cannot be"),
        (json.dumps({"version": 1, "values": {"other": 1}}), "holds no material"),
    ],
)
def test_a_bad_preset_is_refused_whole(presets, content, cause):
    box = cube()
    api.add_body(box)
    api.apply_preset("MATERIAL", "Steel", box)
    (presets / "material").mkdir(parents=True)
    (presets / "material" / "Bad.json").write_text(content)
    with pytest.raises(api.ModelError, match=f"Bad.json: .*{cause}"):
        api.apply_preset("MATERIAL", "Bad", box)
    assert masses() == pytest.approx({"Cube": 7800})


def test_each_part_of_an_assembly_gets_a_shape_of_the_chosen_type():
    root = empty("Root")
    for x in (0, 4):
        add("uv_sphere", location=(x, 0, 0)).parent = root
    select(root, root.children[0])
    for _ in range(2):
        bpy.ops.drawbar.shapes_from_visuals(type="BOX")
    assert masses() == pytest.approx({"Root": 16_000}, rel=1e-5)


@pytest.mark.parametrize("kind", ["BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE", "HOLLOW_CYLINDER", "CONVEX_HULL"])
def test_a_visual_fills_its_shape_and_adds_no_mass(scene, kind):
    scene.unit_settings.scale_length = 0.1
    obj = add("cone", radius2=0.5, depth=3, location=(1, 2, 3), rotation=(1, 0, 1))
    obj.scale = (-1, 1, 2)
    api.add_body(obj, shape=kind)
    before = masses()
    (visual,) = api.visuals_from_shapes([obj])
    assert api.visuals_from_shapes([obj]) == [visual]
    assert masses() == before
    points = drawn_points(visual, 1) * 0.1
    visual.data.calc_loop_triangles()
    volume = np.linalg.det(points[[triangle.vertices[:] for triangle in visual.data.loop_triangles]]).sum() / 6
    assert 1000 * volume == pytest.approx(before["Cone"], rel=0.02)


def test_a_soil_of_ones_own_comes_back_as_a_preset():
    clay, other = (api.add_terrain(size=(2, 2), resolution=(9, 9), soil=soil) for soil in ("DIRT", "SNOW"))
    clay.drawbar.terrain.soil.cohesion = 40_000
    api.save_preset("SOIL", "Clay", clay)
    api.apply_preset("SOIL", "Clay", other)
    soil = other.drawbar.terrain.soil
    assert (soil.cohesion, soil.density) == (40_000, clay.drawbar.terrain.soil.density)
