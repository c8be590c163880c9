"""Making terrains, and what the solver is given. What is drawn of a simulation is in test_terrain_rendering.py."""

import json
import math
from dataclasses import fields, is_dataclass

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import ShovelSettings, Soil, SoilPreset, TerrainProperties
from drawbar.solver.terrain.model import PROPERTY_LIMITS
from drawbar.solver.terrain.shovel import SETTING_LIMITS
from drawbar.solver.terrain.soil import SOIL_LIMITS
from earthworks import small_terrain, surface
from mathutils import Vector
from pytest import approx
from stage import add, authored_state, cube, drawn_mesh, empty, position_at, save_and_reopen, select


def translated():
    return api.to_model().terrains[0]


def messages():
    return "\n".join(problem.message for problem in api.check())


def assert_mirrors(settings, values, limits):
    own = {name for name in settings.bl_rna.properties.keys() if not name.startswith(("use_", "shown_"))}  # noqa: SIM118
    assert own - {"rna_type", "name"} == {each.name for each in fields(values)}
    for name, value in vars(values).items():
        if is_dataclass(value):
            assert_mirrors(getattr(settings, name), value, {})
        else:
            assert (getattr(settings, name) if getattr(settings, f"use_{name}", True) else math.inf) == approx(value), (
                name
            )
    for name, (least, most, _) in limits.items():
        field = settings.bl_rna.properties[name]
        assert (field.hard_min, min(field.hard_max, 1e30)) == approx((least, min(most, 1e30)), abs=0, rel=1e-6), name


def test_the_settings_have_the_solvers_fields_defaults_and_limits():
    settings = empty().drawbar
    assert_mirrors(settings.terrain.soil, Soil(), SOIL_LIMITS)
    assert_mirrors(settings.terrain.properties, TerrainProperties(), PROPERTY_LIMITS)
    assert_mirrors(settings.shovel.settings, ShovelSettings(), SETTING_LIMITS)
    presets = bpy.ops.drawbar.soil_preset_set.get_rna_type().properties["preset"].enum_items
    assert presets.keys() == list(SoilPreset)


def test_a_value_at_its_limit_is_taken():
    terrain = small_terrain().drawbar.terrain
    terrain.properties.feedback_time = terrain.properties.growth_rate = terrain.soil.wedge_stiffness = 0
    assert api.check() == []


@pytest.mark.parametrize("metres", [1, 0.01])
def test_the_default_is_60_m_of_dirt_in_any_unit(scene, metres):
    scene.unit_settings.scale_length, scene.cursor.location = metres, np.divide((1, 2, 3), metres)
    bpy.ops.drawbar.terrain_add()
    terrain = translated()
    assert (terrain.heights.shape, terrain.size, terrain.max_depth) == ((257, 257), approx((60, 60)), approx(20))
    assert (vars(terrain.soil), vars(terrain.properties)) == (approx(vars(Soil())), approx(vars(TerrainProperties())))
    assert surface(bpy.context.object)[[0, -1]] * metres == approx(np.array([(-29, -28, 3), (31, 32, 3)]), abs=1e-4)
    assert drawn_mesh(bpy.context.object, 1).materials[-1].name == "Drawbar Dirt"


@pytest.mark.parametrize(
    ("rotation", "scale"), [((0, 0, 0.7), (2, 1.5, 9)), ((0.3, 0, 2), (-1, 1, 1)), ((0, -0.4, 1), (1, 1, -1))]
)
def test_it_lies_where_its_object_and_parents_put_it(rotation, scale):
    obj = small_terrain(location=(1, 2, 3))
    obj.rotation_euler, obj.scale = rotation, scale
    obj.parent = empty(location=(5, 0, 0), rotation_euler=(0, 0, 1), scale=(2, 2, 2))
    points = surface(obj)
    local = np.array([obj.matrix_world.inverted() @ Vector(point) for point in points])
    assert (local.min(0), local.max(0)) == (approx((-4, -2, 0), abs=1e-4), approx((4, 2, 0), abs=1e-4))
    assert (obj.matrix_world.to_3x3().inverted().transposed() @ drawn_mesh(obj, 1).polygons[0].normal).z > 0
    reading = api.terrain_reading(obj, 1)
    assert [reading.height_at(x, y) for x, y, _ in points[::97]] == approx(points[::97, 2], abs=1e-4)


def test_narrow_cells_become_square():
    api.add_terrain(size=(60, 10), resolution=(61, 61))
    assert translated().heights.shape == (61, 11)


def landscape():
    obj = add("grid", "Hills", x_subdivisions=12, y_subdivisions=12, size=2)
    for vertex in obj.data.vertices:
        vertex.co.z = 0.1 * math.sin(3 * vertex.co.x) + 0.05 * vertex.co.y
    obj.location, obj.rotation_euler, obj.scale = (3, 1, 2), (0, 0.1, 0.5), (8, 4, 3)
    return obj


def test_a_landscape_is_sampled_as_it_is_shown_and_comes_back_unchanged(tmp_path):
    hills = landscape()
    hills.modifiers.new("Smooth", "SUBSURF")
    before = authored_state()
    shown = hills.evaluated_get(bpy.context.evaluated_depsgraph_get())
    ground = [hills.matrix_world @ face.center for face in shown.data.polygons if max(map(abs, face.center)) < 0.9]
    select(hills)
    bpy.ops.drawbar.terrain_add(use_active=True, resolution=81)
    terrain = bpy.context.object
    assert (hills.hide_get(), hills.hide_render, translated().heights.shape) == (True, True, (81, 41))
    reading = api.terrain_reading(terrain, 1)
    assert [reading.height_at(x, y) for x, y, _ in ground] == approx([z for *_, z in ground], abs=0.005)
    assert np.abs(np.diff(reading.heights, 2)).max() < 0.1  # no cliffs round its outline
    assert math.isnan(reading.height_at(50, 0))
    lowest = surface(terrain)[:, 2].min()
    hills.location.z += 1
    assert surface(terrain)[:, 2].min() == approx(lowest + 1, abs=1e-5)
    hills.location.z -= 1
    scene = save_and_reopen(tmp_path / "hills.blend")
    api.remove_terrain(scene.objects["Terrain"])
    assert (scene.objects["Hills"].hide_get(), scene.objects["Hills"].hide_render) == (False, False)
    assert authored_state() == before


def test_choosing_another_source_shows_only_what_was_hidden_for_it():
    first, second = landscape(), landscape()
    first.hide_render = True
    terrain = small_terrain(source=first)
    terrain.drawbar.terrain.source = second
    assert (first.hide_get(), first.hide_render, second.hide_get()) == (False, True, True)
    api.add_body(second, "STATIC")
    assert "is a body, so nothing can sink" in messages()
    second.users_collection[0].objects.unlink(second)
    assert "was deleted" in messages()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resolution": (100_000, 100_000)}, "100,000 × 100,000 points; the limit is"),
        ({"resolution": 65}, "Give 2 whole numbers"),
        ({"resolution": (2, 65)}, "resolution is 2"),
        ({"size": (0, 1)}, "size X is 0"),
        ({"location": (0, math.nan, 0)}, "location Y is nan"),
        ({"soil": "MUD"}, "Choose from DIRT, SAND"),
        ({"soil": Soil(density=-1)}, "density is -1"),
        ({"source": "Hills"}, "Give the data-block itself"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_made(options, message):
    with pytest.raises(api.ModelError, match=message):
        api.add_terrain(**options)
    assert not bpy.data.objects


def test_what_is_no_landscape_is_refused():
    wall = add("plane", rotation=(math.pi / 2, 0, 0))
    for source, message in ((empty(), "is no landscape"), (add("circle"), "has no faces"), (wall, "covers no ground")):
        with pytest.raises(api.ModelError, match=message):
            api.add_terrain(source=source)


def test_bad_settings_are_reported():
    obj = small_terrain()
    for owner, name, value, message in (
        (obj.drawbar.terrain, "resolution", (1_000_000, 1_000_000), "the limit is 4,198,401"),
        (obj.drawbar.terrain, "size", (0, 4), "size or its scale is zero"),
        (obj.drawbar.terrain.soil, "max_density", 1000, "max density is 1000"),
        (obj.drawbar.terrain, "soil_from", cube(), "Cube is no terrain"),
        (obj, "rotation_euler", (1.5, 0, 0), "tilted by 86°"),
    ):
        setattr(owner, name, value)
        assert message in messages()
        owner.property_unset(name)
    with pytest.raises(api.ModelError, match="a terrain cannot also be a body"):
        api.add_body(obj)


def test_a_mesh_of_the_users_is_never_drawn_over():
    obj = cube()
    obj.drawbar.terrain.enabled = True
    assert "would replace its own geometry" in messages()
    assert (len(drawn_mesh(obj, 5).vertices), len(obj.modifiers)) == (8, 0)


@pytest.mark.parametrize("preset", SoilPreset)
def test_a_preset_is_shared_saved_and_loaded(tmp_path, preset):
    first, second, third = (small_terrain(name=name) for name in "ABC")
    second.drawbar.terrain.soil_from = second.drawbar.terrain.shared_from = first
    first.drawbar.terrain.properties.avalanches = False
    select(second)
    bpy.ops.drawbar.soil_preset_set(preset=preset)
    bpy.ops.drawbar.soil_save(filepath=str(tmp_path / "mine.blend"))
    select(third)
    bpy.ops.drawbar.soil_load(filepath=str(tmp_path / "mine.json"))
    terrains = api.to_model().terrains
    assert [vars(terrain.soil) for terrain in terrains] == [approx(vars(Soil.preset(preset)))] * 3
    assert [terrain.properties.avalanches for terrain in terrains] == [False, False, True]
    assert {obj.active_material.name for obj in (first, second, third)} == {
        f"Drawbar {preset.replace('_', ' ').title()}"
    }


def test_a_file_may_hold_infinities_and_a_bad_one_changes_nothing(tmp_path):
    obj, path = small_terrain(), tmp_path / "soil.json"
    select(obj)
    limits = {"maximumAggregateNormalForce": 5e4, "maximumContactDepth": "inf"}
    path.write_text(json.dumps({"BulkProperties": {"maximumDensity": "inf"}, "ExcavationContactProperties": limits}))
    api.load_soil(obj, path)
    soil = translated().soil
    assert (soil.max_density, soil.max_contact_depth, soil.max_wedge_force) == (math.inf, math.inf, 5e4)
    path.write_text(json.dumps({"BulkProperties": {"density": 900, "frictionAngle": 35}}))
    for name, message in (("soil.json", "frictionAngle is 35. Give it in radians"), ("none.json", "cannot be read")):
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.drawbar.soil_load(filepath=str(tmp_path / name))
    with pytest.raises(RuntimeError, match="cannot be written"):
        bpy.ops.drawbar.soil_save(filepath=str(tmp_path / "nowhere" / "soil.json"))
    assert translated().soil == soil


def test_bodies_rest_on_it_unless_their_groups_say_otherwise():
    terrain, crates = small_terrain(location=(0, 0, 1)), [cube(location=(x, 0, 1.6)) for x in (-2, 2)]
    for crate in crates:
        api.add_body(crate)
    api.disable_collisions([terrain, crates[1]])
    assert position_at(crates[0], 25)[2] == approx(1.5, abs=0.02)
    assert position_at(crates[1], 25)[2] < -3


def test_it_has_a_surface_material():
    terrain, crate = small_terrain(), cube(location=(0, 0, 0.5))
    terrain.drawbar.terrain.material = ground = api.add_material(name="Ground")
    api.add_body(crate).shapes[0].material = steel = api.add_material("STEEL")
    api.add_contact_material(ground, steel)
    assert (translated().material.name, api.check()) == ("Ground", [])


def test_a_tracked_vehicle_is_stood_on_it():
    small_terrain().location.z = 2
    wheels = [
        add("cylinder", radius=0.4, depth=0.2, location=(x, y, 2.4), rotation=(math.pi / 2, 0, 0))
        for x in (-1, 1)
        for y in (-1, 1)
    ]
    api.add_vehicle(cube(location=(0, 0, 2.7), scale=(3, 1.5, 0.5)), wheels, "TRACKED")
    assert wheels[0].location.z == approx(2.4 + api.to_model().tracks[0].thickness, abs=1e-3)
