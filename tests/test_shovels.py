import math
from dataclasses import replace

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Excavation,
    Lock,
    Model,
    ModelError,
    Motion,
    Prismatic,
    ShovelSettings,
    Simulation,
    Soil,
    TargetSpeed,
    TerrainProperties,
)
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, G, box, record, turn
from validation.earthworks import blade, bucket, dig_and_dump, follow, level_terrain, pitched
from validation.machines import tracked_vehicle
from validation.soil import blade_rig, draught, earthmoving_draught

RAKE, FRICTION = math.radians(60), math.radians(20)
ABOVE = {"position": (-1.5, 0, 1), "orientation": pitched(0.9)}


def site(shovel, terrain=None, *others, **model):
    terrain = terrain or level_terrain()
    simulation = Simulation(Model(bodies=[shovel.body, *others], terrains=[terrain], shovels=[shovel], **model))
    return simulation, simulation.terrain(terrain), simulation.shovel(shovel)


def led(tool=bucket, **fields):
    return tool(**{"motion": Motion.KINEMATIC, **ABOVE, **fields})


@pytest.mark.parametrize("preset", ["DIRT", "SAND"])
def test_mass_is_kept_over_ten_cycles(preset):
    shovel = led()
    simulation, ground, handle = site(shovel, level_terrain(preset, (12, 12), 0.15))
    moved = 0.0
    for cycle in range(10):
        path = dig_and_dump(0.3 + 0.25 * (cycle // 3), -(cycle % 3) * 0.9)
        follow(simulation, shovel.body, STEP, path[:5])
        moved += handle.load
        follow(simulation, shovel.body, STEP, path[5:])
    simulation.step(480)
    assert moved > 3000
    assert ground.height_at(0, -0.9) < -0.4 < 0.8 < ground.heights().max()
    assert ground.lost_mass == 0
    assert abs(ground.ground_mass + ground.particle_mass) < 1e-9 * moved
    if preset == "SAND":  # it does not swell, so its heights tell the same but for what the bucket has packed
        assert -0.01 * moved < ground.heights().sum() * 0.15**2 * 1474 + ground.particle_mass < 1e-6


@pytest.mark.parametrize("preset", ["SAND", "DIRT"])
@pytest.mark.parametrize(("depth", "width"), [(0.1, 1), (0.4, 1), (0.2, 0.5), (0.2, 2)])
def test_the_draught_grows_with_depth_and_width_as_the_equation_says(preset, depth, width):
    expected = width * earthmoving_draught(Soil.preset(preset), RAKE, FRICTION, depth)
    assert draught(blade_rig(preset, RAKE, FRICTION, depth=depth, width=width), STEP) == approx(expected, rel=0.25)


def test_the_draught_is_the_same_at_a_finer_step_and_on_a_turned_grid():
    expected, turned = earthmoving_draught(Soil(), RAKE, FRICTION, 0.2), blade_rig("DIRT", RAKE, FRICTION)
    turned.terrains = [level_terrain("DIRT", (5, 5), 0.05, rotation=0.6)]
    assert draught(turned, STEP) == approx(expected, rel=0.1)
    assert draught(blade_rig("DIRT", RAKE, FRICTION), STEP / 4) == approx(expected, rel=0.1)


def rail_after(model, seconds):
    simulation = Simulation(model)
    simulation.step(round(seconds / STEP))
    return simulation.joint(model.joints[0]).axis("slide")


def test_a_weak_drive_stalls_at_once_and_a_stronger_one_when_the_heap_has_grown():
    needed = earthmoving_draught(Soil(), RAKE, FRICTION, 0.2)
    weak, strong = (
        rail_after(blade_rig("DIRT", RAKE, FRICTION, speed=0.3, max_force=k * needed), 5) for k in (0.7, 1.6)
    )
    assert weak.position < 0.01
    assert 0.1 < strong.position < 1.2
    assert strong.speed == approx(0, abs=0.02)


def test_a_machine_that_is_too_light_drags_itself_to_its_blade():
    shovel = blade(position=(0, 0, -0.4), orientation=pitched(1.2), mass=20)
    machine = box((1, 1, 0.3), position=(2.5, 0, 0.15), mass=150, is_particle=True)
    arm = Prismatic(
        body=shovel.body, base=machine, orientation=turn((0, 1, 0), math.pi / 2), target_speed=TargetSpeed(speed=0.3)
    )
    simulation, _, _ = site(shovel, None, machine, joints=[arm])
    simulation.step(480)
    assert simulation.poses()[:, 0] == approx([0, 1.9], abs=0.05)


def test_a_lifted_bucket_loads_its_joint_by_the_weight_of_its_soil():
    shovel, arm = bucket(**ABOVE), Body(motion=Motion.KINEMATIC, **ABOVE)
    lock = Lock(body=shovel.body, base=arm, position=ABOVE["position"])
    simulation, ground, handle = site(shovel, None, arm, joints=[lock])
    follow(simulation, arm, STEP, dig_and_dump(0.45)[:5])
    simulation.step(600)
    weight = G * ground.particle_masses()[ground.particle_poses()[:, 2] > 0.9].sum()
    forces = record(simulation, 0.5, lambda: np.linalg.norm(simulation.joint(lock).force) - 600 * G)
    assert weight > 0.7 * G * 0.75 * 1474 / 1.1
    assert forces == approx(weight, rel=0.05)
    assert handle.load * G == approx(weight, rel=0.02)
    assert handle.force == approx([0, 0, -weight], abs=0.02 * weight)


def test_the_handle_reports_the_force_that_the_rail_overcomes():
    model = blade_rig("DIRT", RAKE, FRICTION, speed=0.3)
    model.shovels[0].settings = ShovelSettings()
    simulation = Simulation(model)
    rail, handle = simulation.joint(model.joints[0]).axis("slide"), simulation.shovel(model.shovels[0])
    simulation.step(60)
    pushes, resistances = record(simulation, 1, lambda: (rail.controller_force, -handle.force[0])).T
    assert pushes == approx(resistances, rel=0.02)
    assert handle.depth == approx(0.2, abs=0.05)


@pytest.mark.parametrize("motion", [Motion.DYNAMIC, Motion.KINEMATIC])
def test_teeth_resist_by_the_pressure_of_an_expanding_cavity(motion):
    def resistance(soil=None, properties=None, **fields):
        shovel = blade(
            friction=0,
            settings=ShovelSettings(**fields),
            motion=motion,
            orientation=pitched(math.pi / 2),
            velocity=(0, 0, -0.5),
        )
        rails = [Prismatic(body=shovel.body, target_speed=TargetSpeed(speed=-0.5))] if motion == Motion.DYNAMIC else []
        terrain = level_terrain(soil=soil or Soil(dilatancy_angle=0), properties=properties or TerrainProperties())
        simulation, _, handle = site(shovel, terrain, joints=rails)
        simulation.step(241)
        return handle.penetration_force[2]

    soil, earth = Soil(), 1474 * G * 0.5
    sine, tangent = math.sin(soil.friction_angle), math.tan(soil.friction_angle)
    rigidity = soil.youngs_modulus / (2 * 1.15 * (soil.cohesion + earth * tangent))
    factor = (1 + sine) * (rigidity * tangent / sine) ** (sine / (1 + sine))
    expected = 6 * math.pi * 0.075**2 * (earth * factor + soil.cohesion * (factor - 1) / tangent)
    assert resistance() == approx(expected, rel=0.02)
    assert resistance(tooth_count=3, penetration_scale=3) == approx(1.5 * expected, rel=0.02)
    assert resistance(tooth_length=1, tooth_tip_radius=0) == approx(expected / 4, rel=0.02)
    assert resistance(penetration_depth=1) == approx(0.55 * expected, rel=0.02)
    assert resistance(properties=TerrainProperties(penetration_speed_factor=4)) == approx(2 * expected, rel=0.02)
    assert resistance(max_penetration_force=100) == approx(100)
    assert resistance(digs_from_tips=True) > 1.1 * expected < resistance(soil)


@pytest.mark.parametrize(
    ("bears", "mass", "least", "most"), [(True, 600, 0, 0.01), (True, 40_000, 0.1, 1.01), (False, 600, 0.99, 1.01)]
)
def test_the_ground_bears_a_bucket_up_to_its_capacity_and_the_bedrock_stops_it(bears, mass, least, most):
    shovel = bucket(settings=ShovelSettings(bears_on_ground=bears), mass=mass, is_particle=True)
    simulation, ground, _ = site(shovel, level_terrain(max_depth=1))
    simulation.step(720)
    assert least < -simulation.poses()[0, 2] < most
    assert ground.heights().min() >= -1
    assert ground.ground_mass + ground.particle_mass == approx(0, abs=1e-6)


def graded(way, name, excavation=None, terrain=None, **fields):
    """A bucket is drawn 1.5 m through the ground. Returns its mean force along the way."""
    fields |= {name: excavation} if excavation else {}
    shovel = led(
        settings=ShovelSettings(penetration_scale=0, **fields),
        position=(0, 0, -0.2),
        orientation=pitched(0),
        velocity=(*way, 0),
    )
    simulation, ground, handle = site(shovel, terrain)
    simulation.step(round(0.75 / np.linalg.norm(way) / STEP))
    forces = record(simulation, 0.75 / np.linalg.norm(way), lambda: handle.separation_force[:2] @ np.sign(way))
    return ground, forces.mean()


WAYS = {"front": (1, 0), "back": (-1, 0), "left": (0, 1), "right": (0, -1)}


@pytest.mark.parametrize("name", WAYS)
def test_every_face_pushes_and_grades_unless_its_switches_say_otherwise(name):
    way = WAYS[name]
    ground, force = graded(way, name)
    assert force < -1000
    assert ground.height_at(way[0] - 0.4, way[1]) == approx(-0.2, abs=0.03)
    assert ground.particle_mass > 200
    assert graded(way, name, Excavation(feels_force=False))[1] == approx(0, abs=0.2 * -force)
    assert graded(way, name, Excavation(keeps_soil=False))[0].lost_mass > 200
    assert graded(way, name, Excavation(enabled=False))[0].particle_mass < 0.7 * ground.particle_mass


def test_without_particles_the_soil_is_pushed_ahead_as_ground_or_lost():
    plain = level_terrain(properties=TerrainProperties(makes_particles=False))
    for ground, force in (
        graded((1, 0), "front", terrain=plain),
        graded((-1, 0), "back", outside_makes_particles=False),
    ):
        assert ground.heights().max() > 0.2
        assert force < -1000
        assert ground.ground_mass + ground.particle_mass == approx(0, abs=1e-6)
    assert not len(graded((1, 0), "front", terrain=plain)[0].particle_radii())
    ground, _ = graded((1, 0), "front", terrain=level_terrain(properties=TerrainProperties(keeps_dug_soil=False)))
    assert ground.lost_mass == approx(-ground.ground_mass)
    assert ground.particle_mass == 0 < ground.lost_mass


def outcome(soil=None, properties=None, **fields):
    shovel = led(settings=ShovelSettings(**fields))
    terrain = level_terrain(
        size=(6, 4), cell=0.2, soil=replace(Soil(), **soil or {}), properties=TerrainProperties(**properties or {})
    )
    terrain.heights[:, 11:] -= 0.2
    simulation, ground, handle = site(shovel, terrain)
    forces = []
    path = [(0.5, -1, 0, -0.15, 0.3), (0.3, -1.2, 0.2, -0.25, 0.0), (1.6, 1, 0, -0.7, 0.3), (0.6, 1.2, 0, 0.6, -0.5)]
    follow(simulation, shovel.body, STEP, path, lambda: forces.append(handle.force))
    return np.concatenate([ground.heights().ravel(), np.ravel(forces), [ground.particle_mass]])


@pytest.mark.parametrize(
    "change",
    [
        {"no_merge_distance": 0},
        {"merge_clearance": 0.5},
        {"min_submerged_share": 1},
        {"deadload_limit": 0},
        {"properties": {"max_wedge_volume": 0.01}},
        {"properties": {"activation_speed": 9}},
        {"properties": {"feedback_time": 1}},
        *(
            {"soil": {name: value}}
            for name, value in {
                **dict.fromkeys(("wedge_stiffness", "tool_stiffness", "loading_factor", "unloading_factor"), 1e-4),
                **dict.fromkeys(("particle_youngs_modulus", "ground_youngs_modulus", "preconsolidation_stress"), 1e4),
                **dict.fromkeys(("particle_friction", "particle_rolling_resistance", "particle_restitution"), 0.9),
                **dict.fromkeys(("ground_friction", "ground_restitution", "poissons_ratio", "adhesive_overlap"), 0.3),
                **dict.fromkeys(("particle_cohesion", "ground_cohesion", "hardening", "friction_compaction_rate"), 0),
                "max_contact_depth": 1e-5,
                "max_wedge_force": 100,
                "hardening_exponent": 2,
                "relaxation_time": 9,
                "stress_cut_off": 0.9,
            }.items()
        ),
    ],
    ids=str,
)
def test_a_setting_changes_the_dig(change):
    assert not np.allclose(outcome(**change), outcome())


def test_two_shovels_dig_two_terrains_and_groups_keep_them_to_their_own():
    shovels = [
        blade(motion=Motion.KINEMATIC, position=(-3, y, -0.2), orientation=pitched(1), velocity=(2, 0, 0))
        for y in (-1, 1)
    ]
    terrains = [
        level_terrain(preset, (4, 4), position=(x, 0, 0), groups=(preset,)) for preset, x in (("DIRT", -2), ("SAND", 2))
    ]
    shovels[1].body.shapes[0].groups = ("shy",)
    bodies = [shovel.body for shovel in shovels]
    simulation = Simulation(Model(bodies=bodies, terrains=terrains, shovels=shovels, disabled_pairs=[("shy", "DIRT")]))
    simulation.step(600)
    dirt, sand = map(simulation.terrain, terrains)
    assert [*dirt.height_at(-1.5, [-1, 1]), *sand.height_at(1, [-1, 1])] == approx([-0.2, 0, -0.2, -0.2], abs=0.06)
    assert sum(each.ground_mass + each.particle_mass for each in (dirt, sand)) == approx(0, abs=1e-6)


def test_a_box_rests_in_a_dug_pit_and_a_shovel_rests_on_ground_that_does_not_deform():
    shovel = blade(1.5, motion=Motion.KINEMATIC, position=(-2, 0, -0.4), orientation=pitched(1), velocity=(2, 0, 0))
    crate = box((0.3, 0.3, 0.3), position=(-1, 0, 9), mass=10)
    simulation, ground, _ = site(shovel, None, crate)
    simulation.step(480)
    assert simulation.poses()[1, 2] - 0.15 == approx(ground.height_at(-1, 0), abs=0.01)
    assert ground.height_at(-1, 0) < -0.35
    simulation, ground, _ = site(
        bucket(position=(0, 0, 0.2), mass=1e5), level_terrain(properties=TerrainProperties(deforms=False))
    )
    simulation.step(240)
    assert simulation.poses()[0, 2] == approx(0.03, abs=0.005)
    assert not ground.heights().any()


def test_a_blade_on_a_vehicles_own_body_pushes_a_heap_and_the_tracks_ride_in_its_cut():
    model = tracked_vehicle(merge=True, throttle=0.1)
    hull, edge = model.bodies[0], np.array([3.2, 0, -1.05])
    plate = blade(3, 1.2).body.shapes[0]
    hull.shapes.append(
        Box(
            size=plate.size,
            position=edge + poses.rotate(np.array(pitched(1.1)), np.array(plate.position)),
            orientation=pitched(1.1),
        )
    )
    back, half = poses.rotate(np.array(pitched(1.1)), np.array([-1.2, 0, 0])), np.array([0, 1.5, 0])
    hull.center_of_mass, model.bodies[-1:] = (0, 0, 0), []
    model.terrains = [level_terrain("DIRT", (16, 8), 0.2, position=(4, 0, 0))]
    shovel = replace(
        blade(settings=ShovelSettings(tooth_count=0)),
        body=hull,
        cutting_edge=(edge + half, edge - half),
        top_edge=(edge + half + back, edge - half + back),
        cutting_direction=-back,
    )
    model.shovels = [shovel]
    simulation = Simulation(model)
    simulation.step(1200)
    ground = simulation.terrain(model.terrains[0])
    assert simulation.poses()[0, 0] > 3.3
    assert ground.height_at(4.2, 0) < -0.04
    assert ground.particle_mass > 500
    assert simulation._world.pace["substeps"][0] == 1


@pytest.mark.parametrize("rewind", [True, False])
def test_digging_resumes_to_the_same_bits(rewind):
    shovel, arm, crate = bucket(**ABOVE), Body(motion=Motion.KINEMATIC, **ABOVE), box(position=(1, 1, 0.5), mass=3e4)
    model = Model(
        bodies=[shovel.body, arm, crate],
        joints=[Lock(body=shovel.body, base=arm)],
        terrains=[level_terrain("SAND")],
        shovels=[shovel],
    )

    def finish(simulation):
        follow(simulation, arm, STEP, dig_and_dump(0.4)[2:])
        ground = simulation.terrain(model.terrains[0])
        return [
            each.tobytes()
            for each in (simulation.poses(), ground.heights(), ground.compaction(), ground.particle_poses())
        ]

    first = Simulation(model)
    follow(first, arm, STEP, dig_and_dump(0.4)[:2])
    first.step(3)
    snapshot = first.snapshot()
    expected, second = finish(first), first if rewind else Simulation(model)
    second.restore(snapshot)
    assert finish(second) == expected


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_a_shovel_thrown_any_way_keeps_the_soil_and_gains_no_energy(seed):
    random = np.random.default_rng(seed)
    preset, cell = random.choice(["DIRT", "SAND", "GRAVEL", "WET_SAND", "SNOW"]), random.uniform(0.1, 0.4)
    terrain = level_terrain(preset, (16, 16), cell, max_depth=random.uniform(0.3, 3), rotation=random.uniform(0, 6))
    fields = {
        "orientation": random.normal(size=4),
        "velocity": random.normal(size=3) * 2,
        "mass": 10 ** random.uniform(1.5, 4),
    }
    shovel = (bucket, blade)[seed % 2](position=(0, 0, 1.5), angular_velocity=random.normal(size=3), **fields)
    simulation, ground, _ = site(shovel, terrain)
    handle = simulation.body(shovel.body)
    speeds = record(simulation, 5, lambda: np.linalg.norm(handle.velocity))
    assert speeds.max() < np.linalg.norm(fields["velocity"]) + math.sqrt(2 * G * 5.5)
    assert handle.center_of_mass[2] > -terrain.max_depth - 0.05
    assert ground.ground_mass + ground.particle_mass == approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"cutting_edge": None}, "has no cutting edge"),
        ({"top_edge": ((0, 0, 0), (0, 0, 0))}, "has no top edge"),
        ({"cutting_direction": (0, 1, 0)}, "runs along the cutting edge"),
        ({"cutting_direction": (-1, 0, 0)}, "points into the shovel"),
        ({"cutting_edge": ((0, -0.5, 0), (0, 0.5, 0))}, "runs from right to left"),
        ({"top_edge": ((-0.45, -0.5, 0.95), (-0.45, 0.5, 0.95))}, "runs against its cutting edge"),
        ({"settings": ShovelSettings(tooth_count=-1)}, "tooth count"),
    ],
)
def test_a_bad_shovel_is_named_with_the_cause(fields, words):
    with pytest.raises(ModelError, match=f"Bucket.*{words}"):
        site(replace(bucket(), **fields))


def test_a_shovel_without_a_terrain_is_warned_of_and_feels_nothing():
    shovel = bucket()
    model = Model(bodies=[shovel.body], shovels=[shovel])
    assert ["no terrain" in problem.message for problem in model.check()] == [True]
    handle = Simulation(model).shovel(shovel)
    assert (*handle.force, handle.load, handle.depth) == (0, 0, 0, 0, 0)
