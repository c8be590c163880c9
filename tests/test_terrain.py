import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Cable,
    CableNode,
    Cylinder,
    FreeNode,
    Lock,
    Model,
    ModelError,
    Motion,
    Simulation,
    Soil,
    Sphere,
    Terrain,
    TerrainProperties,
    TriangleMesh,
    Wire,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, G, ball, box, record, run
from solids import lathe_mesh
from validation.earthworks import level_terrain
from validation.machines import car, tracked_vehicle
from validation.soil import heap_slopes


def on(terrain, *bodies, **model):
    simulation = run(0, *bodies, terrains=[terrain], **model)
    return simulation, simulation.terrain(terrain)


def pour(simulation, ground, mass, place=(0, 0), times=20):
    for _ in range(times):
        ground.pour((*place, ground.height_at(*place) + 0.4), mass / times)
        simulation.step(30)
    simulation.step(720)


def with_properties(preset="DIRT", **properties):
    return level_terrain(preset, properties=TerrainProperties(**properties))


def tray(side=1.2, **body):
    walls = [Box(size=(0.04, side, 1), position=(x * (side / 2 + 0.02), 0, 0.5)) for x in (-1, 1)]
    walls += [Box(size=(side, 0.04, 1), position=(0, y * (side / 2 + 0.02), 0.5)) for y in (-1, 1)]
    return Body(shapes=[Box(size=(side, side, 0.04), position=(0, 0, -0.02)), *walls], **body)


@settings(max_examples=15)
@given(st.integers(3, 30), st.integers(3, 30), st.floats(-4, 4), st.integers(0, 1000))
def test_a_ball_meets_the_surface_that_the_api_reports(rows, columns, rotation, seed):
    random = np.random.default_rng(seed)
    terrain = Terrain(
        heights=random.uniform(-0.1, 0.1, (rows, columns)),
        size=(rows - 1, 0.7 * (columns - 1)),
        position=tuple(random.uniform(-50, 50, 3)),
        rotation=rotation,
    )
    x, y = random.uniform(-0.49, 0.49, 2) * terrain.size
    turned = (x * math.cos(rotation) - y * math.sin(rotation), x * math.sin(rotation) + y * math.cos(rotation), 0.15)
    probe = ball(0.01, position=np.add(terrain.position, turned), lock_translation=(True, True, False))
    simulation, ground = on(terrain, probe)
    simulation.step(120)
    assert probe.position[2] - 0.26 < simulation.poses()[0, 2] - 0.01
    assert simulation.poses()[0, 2] - 0.01 == approx(ground.height_at(*probe.position[:2]), abs=1e-3)
    assert ground.heights() == approx(terrain.heights)
    assert np.isnan(ground.height_at(200, 0))


@pytest.mark.parametrize(
    "shape",
    [Box(size=(0.3, 0.3, 0.3)), TriangleMesh(**lathe_mesh([(0, -0.15), (0.15, -0.15), (0.15, 0.15), (0, 0.15)]))],
)
def test_a_body_rests_on_a_heap_above_the_first_highest_point(shape):
    body = Body(shapes=[shape], position=(0, 0, 4), mass=5, is_particle=True, lock_translation=(True, True, False))
    simulation, ground = on(level_terrain(), body)
    handle = simulation.body(body)
    handle.motion = Motion.KINEMATIC
    pour(simulation, ground, 2000, (0.01, 0))
    handle.motion = Motion.DYNAMIC
    simulation.step(480)
    assert ground.heights().max() > 0.6
    assert handle.position[2] - 0.15 == approx(ground.heights().max(), abs=0.03)


def test_a_resting_body_follows_the_ground_when_it_slumps_away():
    terrain = level_terrain("SAND")
    terrain.heights[29:36, 29:36] = 1.5
    crate = box((0.2, 0.2, 0.2), position=(0, 0, 1.6), mass=5, is_particle=True, lock_translation=(True, True, False))
    simulation, ground = on(terrain, crate)
    simulation.step(960)
    assert ground.heights().max() < 1
    assert simulation.poses()[0, 2] - 0.1 == approx(ground.heights().max(), abs=0.02)
    assert ground.ground_mass == approx(0, abs=1e-6)


def test_wires_and_cables_lie_on_the_present_surface():
    terrain = level_terrain("SAND")
    terrain.heights[29:36] = 0.9
    wire = Wire(route=[FreeNode(position=(x, 1, 1)) for x in (-2, 2)], radius=0.02)
    cable = Cable(route=[CableNode(position=(0, y, 1), attachment="FREE") for y in (-3, -1)], radius=0.03)
    simulation, ground = on(terrain, wires=[wire], cables=[cable])
    simulation.step(960)
    assert ground.heights().max() < 0.87
    for points in (simulation.wire(wire).points, simulation.cable(cable).points):
        clearance = points[:, 2] - ground.height_at(points[:, 0], points[:, 1])
        assert clearance.min() == approx(0.025, abs=0.015)


def test_groups_let_a_body_and_its_soil_pass():
    ghost = Body(shapes=[Sphere(radius=0.3, groups=("ghost",))], position=(2, 0, 0.3))
    shelf = Body(shapes=[Box(size=(3, 3, 0.1), groups=("ghost",))], position=(-2, 0, 1), motion=Motion.STATIC)
    simulation, ground = on(level_terrain(groups=("site",)), ghost, shelf, disabled_pairs=[("ghost", "site")])
    ground.pour((-2, 0, 1.3), 100)
    simulation.step(720)
    assert simulation.poses()[0, 2] < -10
    assert ground.ground_mass == approx(100)


@pytest.mark.parametrize("preset", ["GRAVEL", "WET_SAND", "SNOW"])
def test_a_heap_is_round_and_at_the_angle_of_repose(preset):
    assert heap_slopes(preset, STEP) == approx(math.degrees(Soil.preset(preset).friction_angle), abs=3)


def test_the_repose_offset_flattens_a_heap_which_is_swollen_and_disturbed():
    soil = Soil(repose_offset=math.radians(-15), swell_factor=1.25)
    simulation, ground = on(level_terrain(soil=soil))
    pour(simulation, ground, 2000)
    assert math.degrees(math.atan(np.diff(ground.heights()[:, 32]).max() / 0.125)) == approx(25, abs=3)
    assert ground.heights().sum() * 0.125**2 == approx(1.25 * 2000 / soil.density, rel=1e-6)
    assert (ground.disturbed() == (ground.heights() > 0)).all()
    assert ground.compaction()[32, 32] == approx(0.8)


@pytest.mark.parametrize(("preset", "stands"), [("DIRT", True), ("SAND", False)])
def test_undisturbed_dirt_holds_a_steep_bank_and_sand_does_not(preset, stands):
    terrain = level_terrain(preset)
    terrain.heights[32:] = 0.35
    simulation, ground = on(terrain)
    simulation.step(480)
    assert np.array_equal(ground.heights(), terrain.heights) == stands


@pytest.mark.parametrize(
    ("setting", "least", "most"),
    [
        ({}, 0.2, 0.6),
        ({"avalanches": False}, 0, 0),
        ({"deforms": False}, 0, 0),
        ({"avalanche_share": 0.0003}, 0.002, 0.1),
        ({"avalanche_threshold": 9}, 0, 0),
        ({"max_avalanche_speed": 0.01}, 0.002, 0.1),
    ],
)
def test_the_avalanche_settings_slow_or_stop_a_slide(setting, least, most):
    terrain = with_properties("SAND", **setting)
    terrain.heights[32:] = 1
    simulation, ground = on(terrain)
    simulation.step(120)
    assert least <= 1 - ground.heights()[32, 32] <= most


def test_a_locked_border_keeps_its_heights():
    simulation, ground = on(with_properties(locks_border=True))
    pour(simulation, ground, 500, (3.7, 0))
    assert not ground.heights()[-1].any()
    assert ground.heights()[-2].max() > 0.1


def plate_sinkage(pressure, seconds=4, terrain=None):
    simulation, ground = on(terrain or level_terrain(), box((1, 1, 0.2), position=(0, 0, 0.1), mass=pressure / G))
    simulation.step(round(seconds / STEP))
    assert simulation.poses()[0, 2] - 0.1 == approx(ground.heights()[32, 32], abs=5e-3)
    assert ground.ground_mass == approx(0, abs=1e-6)
    return -ground.heights()[32, 32], ground.compaction()[32, 32]


def test_a_plate_packs_the_soil_as_the_compression_curve_says():
    soil, pressures = Soil(), np.array([80e3, 200e3, 400e3, 800e3])
    sinkages, compactions = np.transpose([plate_sinkage(pressure) for pressure in pressures])
    loss = soil.porosity * soil.compression_index * np.log(pressures[1:] / soil.preconsolidation_stress)
    assert sinkages[0] == 0
    assert compactions[1:] - 1 == approx(1 / (1 - loss) - 1, rel=0.2)
    depths = np.linspace(0, 10, 5001)
    shares = 1 - depths**3 / (depths**2 + 1 / math.pi) ** 1.5
    strains = np.log(np.maximum(pressures[1:, None] * shares / soil.preconsolidation_stress, 1))
    assert sinkages[1:] == approx(soil.porosity * soil.compression_index * strains.sum(1) * depths[1], rel=0.25)


def test_packing_stops_at_the_greatest_density_and_can_be_switched_off():
    assert plate_sinkage(2e6, terrain=level_terrain(soil=Soil(max_density=1600)))[1] == approx(1600 / 1474, rel=1e-3)
    assert plate_sinkage(2e6, terrain=with_properties(compacts=False)) == (0, 1)


def rut_depths(mass, passes):
    roller = Cylinder(radius=0.4, height=0.3, orientation=(1, 1, 0, 0))
    wheel = Body(shapes=[roller], position=(-1.5, 0, 0.4), mass=mass, lock_rotation=(True, False, True))
    simulation, ground = on(level_terrain(size=(6, 2), cell=0.1), wheel)
    handle, depths = simulation.body(wheel), [0.0]
    for way in [1, -1] * (passes // 2):
        while handle.position[0] * way < 1.5:
            handle.velocity, handle.angular_velocity = (1.5 * way, 0, handle.velocity[2]), (0, 1.5 * way / 0.4, 0)
            simulation.step()
        depths.append(-ground.heights()[24:37, 10].mean())
    return np.array(depths)


def test_ruts_deepen_with_the_load_and_less_on_each_pass():
    light, heavy = rut_depths(1500, 4), rut_depths(4000, 4)
    assert (heavy[1:] > 1.5 * light[1:]).all()
    for depths in (light, heavy):
        assert (np.diff(depths) > 0).all()
        assert (np.diff(depths, 2) < 0).all()


@pytest.mark.parametrize("contact", ["SHAPES", "RAY"])
def test_a_car_drives_on_snow_and_leaves_two_ruts(contact):
    model = car(contact=contact, throttle=0.1)
    model.bodies.pop()
    model.terrains = [level_terrain("SNOW", (24, 4), 0.1)]
    simulation = Simulation(model)
    # Wheels that collide have to climb the front of their ruts, so they spin, and their pace is erratic.
    simulation.step(960 if contact == "RAY" else 1920)
    ground = simulation.terrain(model.terrains[0])
    assert simulation.poses()[0, 0] > 2
    assert (ground.height_at(2, [-0.8, 0.8]) < -0.01).all()
    assert ground.height_at(2, [-1.5, 0, 1.5]) == approx(0)


@pytest.mark.parametrize("merge", [False, True])
def test_tracks_hold_their_speed_on_soil_and_leave_ruts_that_deepen_with_the_weight(merge):
    depths = []
    for hull in (15_500, 35_000):
        model = tracked_vehicle(merge=merge, throttle=0.25, speed=2)
        model.bodies[0].mass, model.terrains = hull, [level_terrain("DIRT", (20, 6), 0.2)]
        model.bodies.pop()
        simulation = Simulation(model)
        simulation.step(720)
        assert simulation.poses()[0, 0] == approx(6, rel=0.05)
        depths.append(-simulation.terrain(model.terrains[0]).height_at(np.linspace(2, 4, 20), 1.2).mean())
    assert 0.003 < depths[0] < 0.8 * depths[1] < 0.25


def test_the_work_of_a_round_does_not_grow_with_the_ground_that_has_been_driven_over():
    model = car(speed=10, throttle=0.5)
    model.bodies.pop()
    model.terrains = [level_terrain("SNOW", (120, 4), 0.25, position=(55, 0, 0))]
    simulation = Simulation(model)
    tally = simulation._world.features[-1].tally
    queued = record(simulation, 10.5, lambda: tally["queued"])
    assert simulation.poses()[0, 0] > 100
    assert 0 < queued[-480:].mean() < 1.5 * queued[120:600].mean()


@pytest.mark.parametrize("own_mass", [20, 2000])
def test_a_tray_carries_poured_soil_at_its_loose_density_and_feels_its_weight(own_mass):
    bed = tray(position=(0, 0, 1), mass=own_mass)
    lock = Lock(body=bed, position=(0, 0, 1))
    simulation, ground = on(level_terrain("SAND"), bed, joints=[lock])
    for _ in range(15):
        ground.pour((0, 0, 1.8), 100)
        simulation.step(36)
    simulation.step(360)
    assert ground.particle_mass == approx(1500)
    assert abs(simulation.joint(lock).force[2]) == approx((1500 + own_mass) * G, rel=0.01)
    assert 2 * (ground.particle_poses()[:, 2].mean() - 1) * 1.2**2 * 1474 == approx(1500, rel=0.12)


@pytest.mark.parametrize("own_mass", [20, 2000])
def test_a_pushed_tray_gains_speed_by_its_mass_and_that_of_its_soil(own_mass):
    bed = tray(position=(0, 0, 1), mass=own_mass, is_particle=True, lock_translation=(False, True, True))
    simulation, ground = on(level_terrain(), bed)
    ground.pour((0, 0, 1.2), 600)
    simulation.step(480)
    handle = simulation.body(bed)
    before, handle.force = handle.velocity[0], (600 + own_mass, 0, 0)
    speeds = record(simulation, 1.5, lambda: handle.velocity[0])
    assert speeds[-1] - before == approx(1.5, rel=0.03)
    assert np.diff(speeds[120:]).min() > 0


def test_a_mesh_holds_particles():
    bowl = TriangleMesh(**lathe_mesh([(0, -0.02), (0.62, -0.02), (0.62, 0.8), (0.6, 0.8), (0.6, 0), (0, 0)]))
    simulation, ground = on(level_terrain(), Body(shapes=[bowl], position=(0, 0, 1), motion=Motion.STATIC))
    ground.pour((0, 0, 1.6), 300)
    simulation.step(600)
    assert ground.particle_mass == approx(300)
    assert ground.particle_poses()[:, 2].min() > 1.04


def test_a_particle_falls_freely_between_rounds_and_rolls_by_its_resistance():
    travelled = []
    for resistance in (0.0, 0.2, 0.9):
        terrain = with_properties(merge_rate=0)
        terrain.soil = Soil(ground_rolling_resistance=resistance, ground_cohesion=0)
        terrain.heights += np.linspace(4, -4, 65)[:, None] * math.tan(0.3)
        simulation, ground = on(terrain)
        ground.pour((-3, 0, ground.height_at(-3, 0) + 0.3), terrain.soil.density / 1.1 / 8**3)
        heights = record(simulation, 0.2, lambda ground=ground: ground.particle_poses()[0, 2])
        assert (np.diff(heights) < 0).all()
        assert heights[0] - heights[-1] == approx(G * 0.2**2 / 2, rel=0.1)
        simulation.step(120)
        before = ground.particle_velocities()[0]
        simulation.step(120)
        after = ground.particle_velocities()[0]
        travelled.append(np.linalg.norm(after[:3]) - np.linalg.norm(before[:3]))
        assert after[4] * ground.particle_radii()[0] == approx(np.linalg.norm(after[:3]), abs=0.01)
    slope = G * np.maximum(math.sin(0.3) - np.array([0.0, 0.2, 0.9]) * math.cos(0.3), 0) * 5 / 7
    assert travelled == approx(0.5 * slope, abs=0.02)


@pytest.mark.parametrize(
    ("setting", "place", "fate"),
    [
        ({}, 0, "ground_mass"),
        ({"merge_speed": 0}, 0, "particle_mass"),
        ({"merge_rate": 0, "particle_lifetime": 1}, 0, "lost_mass"),
        ({}, 6, "particle_mass"),
        ({"deletes_strays": True}, 6, "lost_mass"),
    ],
)
def test_loose_soil_ends_where_the_settings_say(setting, place, fate):
    simulation, ground = on(with_properties(**setting))
    ground.pour((place, 0, 0.3), 50)
    simulation.step(600)
    assert getattr(ground, fate) == approx(50)


def test_the_size_growth_and_threshold_of_particles_are_as_set():
    def radii(steps, height, **setting):
        simulation, ground = on(with_properties(**setting))
        ground.pour((0, 0, height), 1474 / 1.1 * 0.25**3)
        simulation.step(steps)
        return ground.particle_radii()

    assert radii(120, 9) == approx([0.0625] * 8)
    assert radii(120, 9, particle_size=2) == approx([0.125])
    assert radii(120, 9, growth_rate=0.5).max() < 0.05
    assert len(radii(96, 0.07, merge_threshold=0.9)) < len(radii(96, 0.07, merge_threshold=0.1))


def test_soil_from_one_terrain_lands_on_another_and_passes_under_one_above():
    source, target = level_terrain(position=(9, 0, 0)), level_terrain("SAND", position=(0, 0, -1))
    roof = level_terrain(position=(0, 0, 5), max_depth=1)
    simulation = run(0, terrains=[source, target, roof])
    simulation.terrain(source).pour((0, 0, 0), 200)
    simulation.step(720)
    assert [simulation.terrain(each).ground_mass for each in (source, target, roof)] == approx([0, 200, 0])


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"heights": np.broadcast_to(0.0, (9000, 9000))}, "9,000 × 9,000 points; the limit is"),
        ({"heights": np.zeros(9)}, "Give at least 3 × 3"),
        ({"heights": np.full((9, 9), np.nan)}, "not a number"),
        ({"heights": np.zeros((9, 90))}, "twice as long as wide"),
        ({"size": (0, 1)}, "size"),
        ({"soil": Soil(density=-1)}, "density"),
        ({"soil": "SAND"}, "Give a Soil"),
        ({"properties": TerrainProperties(merge_rate=math.nan)}, "merge rate"),
    ],
)
def test_a_bad_terrain_is_named_with_the_cause(fields, words):
    with pytest.raises(ModelError, match=f"Pit.*{words}"):
        Simulation(Model(terrains=[Terrain(name="Pit", **fields)]))


def test_pouring_too_much_is_refused():
    _, ground = on(level_terrain(name="Pit"))
    with pytest.raises(ModelError, match=r"Pit.*the limit is 200,000"):
        ground.pour((0, 0, 1), 1e7)
    assert ground.particle_mass == 0
