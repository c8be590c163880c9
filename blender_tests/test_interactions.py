"""Materials, collision groups, loads, force fields and the solver's settings."""

import math
from dataclasses import asdict

import bpy
import pytest
from drawbar import api, solver
from drawbar.addon.units import format_mass
from pytest import approx
from stage import G, cube, drive, empty, floor, key, matrix_at, position_at, save_and_reopen, select


def crate(name="Crate", location=(0, 0, 0.5), **settings):
    obj = cube(name, location)
    body = api.add_body(obj, mass=10)
    for path, value in settings.items():
        setattr(body, path, value)
    return obj


def field(kind, **settings):
    bpy.ops.object.effector_add(type=kind)
    for name, value in settings.items():
        setattr(bpy.context.object.field, name, value)
    return bpy.context.object


def test_shared_materials_survive_renaming_and_saving(tmp_path):
    ground, sled = floor(), crate(velocity=(3, 0, 0), use_mass=False)
    ground.drawbar.body.shapes[0].material = api.add_material("RUBBER")
    bpy.ops.drawbar.material_add(preset="STEEL")
    assert position_at(sled, 25)[0] == approx(9 / (2 * G * math.sqrt(0.225)), rel=0.01)
    assert api.contact_force(sled, 25).z == approx(7800 * G, rel=1e-3)
    api.add_contact_material(bpy.data.materials["Steel"], bpy.data.materials["Rubber"]).friction = 0.5
    api.bake()
    bpy.data.materials["Steel"].name = "Iron"
    scene = save_and_reopen(tmp_path / "sled.blend")
    assert api.bake_state() == "CURRENT"
    assert position_at(scene.objects["Crate"], 25)[0] == approx(9 / G, rel=0.01)
    bpy.data.materials["Iron"].drawbar.density = 7000
    assert api.bake_state() == "OUTDATED"
    bpy.data.materials["Iron"].drawbar.format_version = 99
    assert "newer Drawbar" in api.check()[0].message


def test_every_contact_setting_reaches_the_solver(scene):
    scene.unit_settings.scale_length = 0.5
    obj, material = crate(), api.add_material()
    obj.drawbar.body.shapes[0].material = material
    pair = api.add_contact_material(material, material, preset="WOOD_WOOD")
    plain = {"normal_force": 3, "max_friction_force": 4, "viscosity": 5, "secondary_viscosity": 6, "damping_time": 7}
    plain |= {"adhesive_force": 8, "secondary_friction": 9, "static_friction": 2, "use_contact_area": True}
    plain |= {"friction_model": "BOX", "reduction_mode": "BODY", "reduction_level": "MINIMAL", "solve_type": "SPLIT"}
    lengths = {"rolling_resistance": 2, "twisting_resistance": 4, "adhesive_overlap": 6}
    for name, value in (plain | lengths).items():
        setattr(pair, name, value)
    pair.use_direction = pair.use_friction_limit = pair.use_static_friction = True
    pair.direction, pair.direction_frame, pair.direction_object = (0, 1, 0), "OBJECT", obj
    model = api.to_model()
    (found,) = model.contact_materials
    assert {name: getattr(found, name) for name in plain} == plain
    assert [getattr(found, name) for name in lengths] == [1, 2, 3]
    assert (found.friction, found.restitution, found.youngs_modulus) == approx((0.45, 0.6, 6.1e9))
    assert (found.direction, found.direction_frame, pair.shown_viscosity) == ((0, 1, 0), model.bodies[0], 5e6)


def test_contact_materials_that_do_nothing_are_reported():
    crate()
    bpy.ops.drawbar.contact_material_add()
    assert "lacks one of its two materials" in api.check()[0].message
    bpy.ops.drawbar.contact_material_remove()
    api.add_contact_material(*[api.add_material("ICE")] * 2)
    assert [str(problem)[:45] for problem in api.check()] == ["Ice: it has a contact material, but no shape "]


def test_the_solver_settings_have_the_solvers_defaults_and_reach_it(scene):
    crate()
    assert asdict(api.to_model().settings) == approx(asdict(solver.SolverSettings()))
    api.bake()
    scene.drawbar.solver.min_sweeps = 2
    assert api.bake_state() == "CURRENT"
    scene.drawbar.solver.shown_linear_compliance = 3
    assert api.bake_state() == "OUTDATED"
    assert api.to_model().settings.linear_compliance == approx(3e-6)


def falls_through(obj):
    return position_at(obj, 25)[2] < 0


def test_groups_propagate_and_their_pairs_can_be_switched(tmp_path):
    ground, root = floor(), empty()
    child, stranger = crate("Child"), crate("Stranger", (3, 0, 0.5))
    child.parent = root
    api.add_to_group(ground, "Ground")
    api.add_to_group(root, "Ghosts")
    bpy.ops.drawbar.group_pair_set(first="Ghosts", second="Ground", enabled=False)
    assert not falls_through(child)
    api.add_to_group(root, "Ghosts", propagate=True).name = "Spirits"
    assert (falls_through(child), falls_through(stranger)) == (True, False)
    bpy.data.collections["Spirits"].objects.link(stranger)
    objects = save_and_reopen(tmp_path / "groups.blend").objects
    assert falls_through(objects["Stranger"])
    api.remove_from_group(objects["Empty"], "Spirits")
    assert not falls_through(objects["Child"])
    api.set_collisions("Ground", "Spirits", True)
    assert not falls_through(objects["Stranger"])


def test_collisions_can_be_disabled_between_the_selected():
    ground, ghost, other = floor(), crate(), crate("Other", (3, 0, 0.5))
    select(ghost, ground)
    bpy.ops.drawbar.collisions_disable()
    assert (falls_through(ghost), falls_through(other)) == (True, False)
    bpy.ops.drawbar.group_remove(group="No Collisions")
    assert not falls_through(ghost)
    bpy.ops.drawbar.group_add(group="No Collisions")
    assert falls_through(ghost)


def test_locks_particles_and_damping():
    locked = crate(lock_translation=(False, False, True), velocity=(2, 0, 0), linear_damping=(3, 0, 0))
    particle = crate("Particle", (9, 0, 0), is_particle=True, angular_velocity=(1, 2, 3))
    assert position_at(locked, 25) == approx((2 / 3 * (1 - math.exp(-3)), 0, 0.5), abs=1e-4)
    assert matrix_at(particle, 25)[0, :3] == approx((1, 0, 0), abs=1e-6)


def test_forces_take_keys_and_drivers(scene):
    scene.use_gravity = False
    keyed, driven = crate(), crate("Driven", (0, 5, 0), local_loads=True)
    key(keyed.drawbar.body, "force", {1: (0, 0, 0), 25: (60, 0, 0)})
    driven.rotation_euler.z = math.pi / 2
    drive(driven.drawbar.body, "force", "20", 0)
    assert position_at(keyed, 25) == approx((1, 0, 0.5), abs=1e-4)
    assert position_at(driven, 25) == approx((0, 6, 0), abs=1e-4)


def test_an_impulse_strikes_each_time_it_comes_on(scene):
    scene.use_gravity = False
    struck, at_start = crate(impulse=(10, 0, 0)), crate("At Start", (0, 5, 0), impulse=(10, 0, 0), use_impulse=True)
    key(struck.drawbar.body, "use_impulse", {1: False, 7: True, 10: False, 13: True})
    assert position_at(struck, 25)[0] == approx(0.75 + 0.5, abs=1e-4)
    assert position_at(at_start, 25)[0] == approx(1, abs=1e-4)


def test_wind_and_force_fields_push_in_newtons(scene):
    scene.use_gravity = False
    obj = crate(location=(0, 300, 0))
    wind = field("WIND")
    wind.rotation_euler.y = math.pi / 2
    key(wind.field, "strength", {1: 0, 25: 60})
    assert position_at(obj, 25) == approx((1, 300, 0), abs=1e-3)
    wind.field.type = "NONE"
    push = field("FORCE", strength=20 * 301, falloff_power=1)
    assert position_at(obj, 25) == approx((0, 301, 0), abs=2e-3)
    key(push, "location", {1: (0, 600, 0), 25: (0, 600, 0)})
    assert position_at(obj, 25) == approx((0, 299, 0), abs=2e-3)
    assert not api.check()


def test_other_fields_are_listed_as_ignored():
    crate()
    field("VORTEX")
    field("WIND", noise=1)
    assert [problem.message[:26] for problem in api.check()] == [
        "a Vortex field is ignored.",
        "its noise will be ignored.",
    ]


@pytest.mark.parametrize(
    ("system", "unit", "kilograms", "text"),
    [
        ("METRIC", "MILLIGRAMS", 1.5e-6, "1.5 mg"),
        ("METRIC", "ADAPTIVE", 22_000, "22 t"),
        ("METRIC", "KILOGRAMS", 22_000, "22,000 kg"),
        ("IMPERIAL", "POUNDS", 1, "2.205 lb"),
    ],
)
def test_masses_show_in_the_scenes_unit(scene, system, unit, kilograms, text):
    scene.unit_settings.system = system
    scene.unit_settings.mass_unit = unit
    assert format_mass(scene, kilograms) == text
    assert bpy.utils.units.to_value(system, "MASS", text.replace(",", "")) == approx(kilograms, rel=1e-3)
