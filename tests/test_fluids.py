import math

import numpy as np
import pytest
from drawbar.solver import (
    Aerodynamics,
    Air,
    Body,
    Box,
    Cable,
    CableNode,
    Cylinder,
    FixedNode,
    ForceField,
    FreeNode,
    Hinge,
    Hydrodynamics,
    Lock,
    Material,
    Model,
    ModelError,
    Motion,
    Plane,
    Simulation,
    Sphere,
    Water,
    WaterSurface,
    Wave,
    Wire,
    WirePreset,
    hydrostatics,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_Y, G, ball, box, grid_mesh, period, record, run, turn
from test_random_scenes import random_shape
from validation.fluids import SPHERE_DRAG, sphere_decay, wigley_hull
from validation.machines import tracked_vehicle
from validation.wires import tied_to

WAVE = Wave(height=0.6, length=40, direction=0.5)
FREQUENCY = math.sqrt(G * math.tau / WAVE.length)


def raft(**body):
    return box((1, 1, 0.4), **{"mass": 200, **body})


def in_water(seconds, *bodies, water=None, **model):
    return run(seconds, *bodies, waters=[water or Water()], **model)


def wave_heights(x, y, time):
    along = x * math.cos(WAVE.direction) + y * math.sin(WAVE.direction)
    return WAVE.height / 2 * np.cos(math.tau * along / WAVE.length - FREQUENCY * time)


def test_a_beach_ball_rises_at_its_terminal_speed_leaps_and_comes_to_rest():
    body = ball(0.25, mass=5 * math.pi / 48, position=(0, 0, -2))
    simulation = in_water(0, body)
    heights, speeds = record(simulation, 12, lambda: (simulation.poses()[0, 2], simulation.body(body).velocity[2])).T
    assert speeds[0] / STEP == approx(0.5 * G * 995 / 505, rel=0.03)
    assert speeds[heights < -0.25].max() == approx(math.sqrt(2 * 0.995 * G / 3 / SPHERE_DRAG), rel=0.02)
    assert heights.max() < 1.5
    assert heights[-240:] == approx(0.25 - 0.0207, abs=0.002)
    assert np.abs(simulation.poses()[0, :2]).max() < 0.1


def test_a_light_ball_that_is_dropped_in_is_slowed_by_the_water_that_it_sets_moving():
    body = ball(0.25, mass=3.0, position=(0, 0, 0.26), velocity=(0, 0, -5))
    free = Hydrodynamics(objects=[body], pressure_drag=0, viscous_drag=0, lift=0, wave_damping=0)
    simulation = in_water(0, body, hydrodynamics=[free], gravity=(0, 0, 0), step=STEP / 4)
    simulation.step(3000)
    assert -simulation.body(body).velocity[2] == approx(5 * 3 / (3 + 500 * math.pi / 48), rel=0.05)


def test_the_measured_sphere_dies_down_at_the_published_rate():
    heights = sphere_decay(0.03, STEP)
    peaks = [heights[round(cycle * 0.777 / STEP) - 40 :][:80].max() for cycle in (1, 4)]
    assert math.log(peaks[0] / peaks[1]) / (3 * 0.777) == approx(0.695, rel=0.15)


def test_without_damping_a_box_heaves_on_at_the_period_of_its_waterplane():
    body = raft(position=(0, 0, 0.1))
    bare = Hydrodynamics(objects=[body], pressure_drag=0, viscous_drag=0, lift=0, wave_damping=0, added_mass=0)
    simulation = in_water(0, body, hydrodynamics=[bare])
    heights = record(simulation, 20, lambda: simulation.poses()[0, 2])
    assert period(heights) == approx(math.tau * math.sqrt(0.2 / G), rel=1e-3)
    assert heights[-240:].max() == approx(0.1, rel=0.01)


def test_a_tilted_plate_gets_lift_and_a_shapes_own_coefficients_count():
    def force(**coefficients):
        plate = box((1, 1, 1e-4), position=(0, 0, -5), orientation=turn((0, 1, 0), -0.3), velocity=(2, 0, 0))
        entries = [Hydrodynamics(objects=plate.shapes, **coefficients), Hydrodynamics(objects=[plate], viscous_drag=9)]
        return in_water(0, plate, hydrodynamics=entries, gravity=(0, 0, 0)).immersion(plate).force

    sine, cosine = math.sin(0.3), math.cos(0.3)
    normal, along = np.array([-sine, 0, cosine]), np.array([cosine, 0, sine])
    assert force(pressure_drag=1, viscous_drag=0, lift=0) == approx(4000 * sine**2 * normal, abs=1)
    assert force(pressure_drag=0, viscous_drag=0, lift=1) == approx(4000 * sine * cosine * normal, abs=1)
    assert force(pressure_drag=0, viscous_drag=1, lift=0) == approx(-4000 * cosine**2 * along, abs=2)


def test_caps_limit_the_force_and_the_torque():
    body = raft(position=(0, 0, -5), center_of_mass=(0.3, 0, 0))
    simulation = in_water(0.1, body, hydrodynamics=[Hydrodynamics(objects=[body], max_force=500, max_torque=20)])
    immersion = simulation.immersion(body)
    assert [np.linalg.norm(immersion.force), np.linalg.norm(immersion.torque)] == approx([500, 20])
    assert simulation.body(body).velocity[2] < -0.3


def test_the_current_the_level_and_the_density_can_be_changed():
    body, water = raft(), Water(current=(1, 0, 0))
    simulation = in_water(40, body, water=water)
    assert simulation.body(body).velocity == approx([1, 0, 0], abs=0.05)
    simulation.water(water).set(current=(0, -1, 0), level=0.1, density=800)
    simulation.step(9600)
    assert simulation.body(body).velocity == approx([0, -1, 0], abs=0.05)
    assert simulation.poses()[0, 2] == approx(0.05, abs=2e-3)


def test_a_joint_feels_the_buoyancy_and_a_force_field_adds_to_it():
    body = raft(position=(0, 0, -3))
    lock, field = Lock(body=body, position=(0, 0, -3)), ForceField(strength=300, is_wind=True)
    simulation = in_water(0.5, body, joints=[lock], force_fields=[field])
    assert abs(simulation.joint(lock).force[2]) == approx(200 * G + 300, rel=1e-4)


def test_a_hinged_spar_swings_with_its_added_inertia():
    body = ball(0.2, mass=100, position=(2 * math.sin(0.02), 0, -5 - 2 * math.cos(0.02)))
    simulation = in_water(0, body, joints=[Hinge(body=body, position=(0, 0, -5), orientation=Z_TO_Y)])
    displaced = 1000 * 4 / 3 * math.pi * 0.2**3
    expected = math.tau * math.sqrt(((100 + displaced / 2) * 4 + 100 * 0.016) / ((100 - displaced) * G * 2))
    assert period(record(simulation, 15, lambda: simulation.poses()[0, 0])) == approx(expected, rel=0.005)


def test_shapes_hold_water_at_their_own_heights_and_nowhere_else():
    tank = Water(shapes=[Cylinder(radius=2, height=2, position=(0, 0, 4))], density=800)
    ponds = Water(shapes=[Box(size=(4, 4, 2), position=(x, 0, 0)) for x in (10, 13)], level=0.5)
    places = [(0, 0, 5), (11.5, 0, 0.5), (20, 0, 0.5), (0, 0, 2)]
    simulation = run(8, *(raft(position=place) for place in places), waters=[tank, ponds, Water(level=-3)])
    simulation.step(2400)
    assert simulation.poses()[:, 2] == approx([4.95, 0.5, -3, -3], abs=0.01)
    depths = simulation.water(tank).depth_at([(0, 0, 4), (0, 0, 6), (3, 0, 4)])
    assert depths == approx([1, -1, math.nan], nan_ok=True)


def test_a_body_astride_two_waters_or_two_layers_is_lifted_once():
    halves = [Water(shapes=[Box(size=(4, 4, 4), position=(x, 0, -2))]) for x in (-2, 2)]
    layers = [
        Water(shapes=[Box(size=(4, 4, 1), position=(0, 0, z))], density=rho) for z, rho in ((-0.5, 800), (-1.5, 1000))
    ]
    body = box(position=(0.1, 0, -1.01))
    assert run(0, body, waters=halves).immersion(body).force == approx([0, 0, 1000 * G], abs=1)
    assert run(0, body, waters=layers).immersion(body).force[2] == approx(902 * G, rel=0.06)


def test_water_rides_on_its_body_and_carries_what_floats_in_it():
    barge = Body(motion=Motion.KINEMATIC, velocity=(0, 0, 0.2), position=(0, 0, 1), orientation=Z_TO_Y)
    water, body = Water(shapes=[Box(size=(6, 2, 6))], body=barge), raft(position=(0, 0, 2), velocity=(0, 0, 0.2))
    assert in_water(5, body, barge, water=water).poses()[0, 2] == approx(3, abs=2e-3)


def test_groups_keep_a_body_or_one_of_its_shapes_dry():
    dry, half = Body(shapes=[Box(size=(1, 1, 1), groups=("dry",))], position=(5, 0, -3)), box(position=(0, 0, -3))
    half.shapes.append(Box(size=(1, 1, 1), position=(2, 0, 0), groups=("dry",)))
    simulation = in_water(0, dry, half, water=Water(groups=("sea",)), disabled_pairs=[("dry", "sea")])
    assert [simulation.immersion(body).displaced_volume for body in (dry, half)] == approx([0, 1])
    assert simulation.immersions()[:, :4].ravel() == approx([0, 0, 0, 0, 1, 0, 0, 1000 * G], abs=1e-6)


def follows_wave(simulation, each_step=lambda: None):
    """The largest distance from the surface, and the size of the orbit, after the start has died down."""

    def reading():
        each_step()
        x, y, z = simulation.poses()[0, :3]
        return z - wave_heights(x, y, simulation.time), simulation.body(simulation._world.declared_bodies[0]).velocity[
            0
        ]

    misses, speeds = record(simulation, 25, reading)[-1440:].T
    return np.abs(misses).max(), np.ptp(speeds) / 2 / FREQUENCY / math.cos(WAVE.direction)


def test_a_small_raft_rides_a_regular_wave_round_its_orbit():
    water = Water(waves=[WAVE])
    simulation = in_water(0, raft(position=(0, 0, 0.3)), water=water)
    miss, orbit = follows_wave(simulation)
    assert miss < 0.01
    assert orbit == approx(0.3, rel=0.08)
    assert simulation.water(water).depth_at((3, 4, 0)) == approx(wave_heights(3, 4, simulation.time), abs=1e-5)
    deep = np.linalg.norm(simulation.water(water).velocity_at((3, 4, -20)))
    assert deep == approx(0.3 * FREQUENCY * math.exp(-math.pi), rel=0.06)
    simulation.water(water).set(wave_scale=0)
    assert simulation.water(water).depth_at((3, 4, 0)) == 0


def test_a_sunken_body_displaces_its_volume_also_under_a_crest():
    body = box(position=(0, 0, -3))
    immersion = in_water(0, body, water=Water(waves=[WAVE])).immersion(body)
    assert immersion.displaced_volume == approx(1, rel=1e-4)
    assert immersion.force[2] < 0.97 * 1000 * G


def moving_mesh(time, cells=80):
    return grid_mesh(40, cells, lambda x, y: wave_heights(x, y, time))


def animate(simulation, water, remeshes=False):
    steps = round(simulation.time / STEP)
    if steps % 10 == 0:
        mesh = moving_mesh(simulation.time + 10 * STEP, 60 + steps // 10 % 3 * remeshes)
        simulation.water(water).move_surface(mesh.vertices, 10 * STEP, mesh.triangles)


def meshed_sea(**fields):
    mesh = moving_mesh(0, 60)
    return Water(surface=WaterSurface(vertices=mesh.vertices, triangles=mesh.triangles), **fields)


@pytest.mark.parametrize("remeshes", [False, True])
def test_a_raft_rides_an_animated_mesh_and_a_deep_load_hardly_feels_it(remeshes):
    water, diver = meshed_sea(), ball(0.5, position=(5, 0, -30), mass=1000 * math.pi / 6)
    simulation = in_water(0, raft(position=(0, 0, 0.3)), diver, water=water)
    miss, orbit = follows_wave(simulation, lambda: animate(simulation, water, remeshes))
    assert miss < 0.015
    assert 0.1 < orbit < 0.35
    assert simulation.poses()[1, :3] == approx([5, 0, -30], abs=0.15)


def test_beside_a_surface_there_is_water_only_if_it_has_a_level():
    heights = [
        in_water(2, raft(position=(60, 0, 0)), water=meshed_sea(level=level)).poses()[0, 2] for level in (None, 0)
    ]
    assert heights == approx([-2 * G, 0], abs=0.01)


def test_a_long_hull_across_short_waves_hardly_heaves():
    ship = box((40, 6, 3), mass=360e3, center_of_mass=(0, 0, -0.7))
    simulation = in_water(10, ship, water=Water(waves=[Wave(height=0.6, length=10)]))
    assert np.ptp(record(simulation, 5, lambda: simulation.poses()[0, 2])) < 0.03


def test_air_acts_only_where_it_is_enabled_and_lifts_a_balloon():
    balloon, other = (ball(1, mass=2, position=(x, 0, 0)) for x in (0, 50))
    simulation = run(12, balloon, other, aerodynamics=[Aerodynamics(objects=[balloon])], air=Air(wind=(3, 0, 0)))
    rise = math.sqrt((1.225 * 4 / 3 * math.pi - 2) * G / (0.5 * 1.225 * SPHERE_DRAG * math.pi))
    assert simulation.body(balloon).velocity == approx([3, 0, rise], rel=0.02, abs=0.1)
    assert simulation.body(other).velocity == approx([0, 0, -12 * G], rel=1e-3)


def test_wind_drives_a_float_by_its_dry_half_against_the_drag_of_its_wet_half():
    body = ball(0.5, mass=500 * math.pi / 6, is_particle=True)
    simulation = in_water(0, body, aerodynamics=[Aerodynamics(objects=[body])])
    simulation.air().set(wind=(0, 30, 0))
    simulation.step(4800)
    assert simulation.body(body).velocity[1] == approx(30 / (1 + math.sqrt(1000 / 1.225)), rel=0.03)


def test_gusts_have_their_strength_and_repeat_by_their_seed():
    def winds(seed):
        body, air = ball(), Air(wind=(10, 0, 0), gustiness=0.2, gust_time=0.5, seed=seed)
        simulation = run(0, body, aerodynamics=[Aerodynamics(objects=[body])], air=air)
        return record(simulation, 30, lambda: simulation.air().velocity_at((0, 0, 0)))

    assert winds(1).mean(0) == approx([10, 0, 0], abs=0.15)
    assert winds(1).std(0) == approx([2, 1.5, 1], rel=0.1)
    assert np.array_equal(winds(1), winds(1))
    assert not np.allclose(winds(1), winds(2))


def line_of(kind, ends, density, radius, **fields):
    material = Material(density=density)
    if kind is Wire:
        return Wire(route=[FreeNode(position=end) for end in ends], radius=radius, material=material, **fields)
    return Cable(route=[CableNode(position=end, attachment="FREE") for end in ends], radius=radius, material=material)


def points_of(simulation, line):
    return (simulation.wire if isinstance(line, Wire) else simulation.cable)(line).points


def with_line(seconds, line, **model):
    return run(seconds, **{"wires" if isinstance(line, Wire) else "cables": [line]}, **model)


@pytest.mark.parametrize("kind", [Wire, Cable])
@pytest.mark.parametrize("is_in_air", [False, True])
def test_a_level_line_sinks_with_its_added_mass_to_the_speed_of_the_drag_law(kind, is_in_air):
    fluid, density = (1.225, 20) if is_in_air else (1000, 2500)
    line = line_of(kind, [(0, 0, -2), (4, 0, -2)], density, 0.03)
    simulation = with_line(
        0, line, **({"aerodynamics": [Aerodynamics(objects=[line])]} if is_in_air else {"waters": [Water()]})
    )
    heights = record(simulation, 4, lambda: points_of(simulation, line)[:, 2].mean())
    assert -np.diff(heights, 2)[0] / STEP**2 == approx(G * (density - fluid) / (density + fluid), rel=0.02)
    expected = math.sqrt((density - fluid) * G * math.pi * 0.03 / (fluid * (4 / 3 * 0.7 + 2 / 3 * 0.01)))
    assert (heights[-2] - heights[-1]) / STEP == approx(expected, rel=0.02)


@pytest.mark.parametrize("kind", [Wire, Cable])
def test_a_light_line_floats_half_sunk_and_rides_the_waves(kind):
    line = line_of(kind, [(0, 0, 0.5), (6, 0, 0.5)], 500, 0.04)
    simulation = with_line(8, line, waters=[Water(waves=[WAVE])])
    x, y, z = points_of(simulation, line).T
    assert z == approx(wave_heights(x, y, simulation.time), abs=0.012)


def test_a_hanging_wire_trails_in_a_current_at_the_angle_where_drag_and_weight_balance():
    wire = Wire.from_preset(
        WirePreset.CHAIN, route=[FixedNode(position=(0, 0, -1)), FreeNode(position=(0, 0, -9))], radius=0.02
    )
    parameters = Hydrodynamics(objects=[wire], pressure_drag=0.9, viscous_drag=0, lift=0)
    x, _, z = np.diff(
        points_of(with_line(30, wire, waters=[Water(current=(1, 0, 0))], hydrodynamics=[parameters]), wire)[[0, -1]],
        axis=0,
    )[0]
    angle = math.atan2(x, -z)
    assert 0.5 * 1000 * 0.04 * 1.2 * math.cos(angle) ** 2 == approx(
        1080 * G * math.pi * 0.02**2 * math.sin(angle), rel=0.02
    )


def test_a_crane_wire_carries_a_load_less_its_buoyancy():
    load, top = box(mass=3000, position=(0, 0, -4)), FixedNode(position=(0, 0, 6))
    wire = Wire(route=[top, tied_to(load)], radius=0.005)
    simulation = in_water(6, load, wires=[wire])
    own = math.pi * 0.005**2 * (7800 * 10 - 1000 * 4)
    assert -simulation.wire(wire).force_on(top)[2] == approx((2000 + own) * G, rel=2e-3)


def test_a_tracked_vehicle_fords_a_river():
    model = tracked_vehicle(merge=True, throttle=0.25)
    model.waters = [Water(level=1.0, current=(0, 1, 0))]
    simulation = Simulation(model)
    simulation.step(720)
    assert simulation.vehicle(model.vehicles[0]).speed == approx(2, rel=0.03)
    assert simulation.immersion(model.bodies[0]).displaced_volume == approx(4.2 * 1.8 * 0.45, rel=0.15)


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_any_body_thrown_in_ends_up_displacing_its_mass_or_on_the_bed(seed):
    random = np.random.default_rng(seed)
    size, density = 10 ** random.uniform(-1.5, 0.5), 10 ** random.uniform(0.3, 3.8)
    shapes = [random_shape(random, size) for _ in range(random.integers(1, 4))]
    for shape in shapes:
        shape.position, shape.orientation = random.normal(size=3) * size / 4, random.normal(size=4)
    motion = {
        "velocity": random.normal(size=3) * 3 * size**0.5,
        "angular_velocity": random.normal(size=3) * 5 / size**0.5,
    }
    body = Body(shapes=shapes, position=(0, 0, random.uniform(-1, 3) * size), **motion)
    body.mass = density * hydrostatics(Model(waters=[Water()]), body).volume
    simulation = in_water(0, body, Body(motion=Motion.STATIC, shapes=[Plane()], position=(0, 0, -3 * size)))
    states = record(
        simulation, 25 * size**0.5, lambda: (simulation.immersion(body).displaced_volume, simulation.poses()[0, 2])
    )
    assert states[-len(states) // 4 :, 0].mean() == approx(body.mass / max(density, 1000), rel=0.05)
    assert -3.5 * size < states[:, 1].min() < states[:, 1].max() < 12 * size


def test_hydrostatics_gives_the_mass_for_the_present_draught_in_every_kind_of_water():
    boat = Body(shapes=[wigley_hull()], position=(1, 1, 2.4), mass=100, center_of_mass=(0, 0, -0.8))
    flat = grid_mesh(9, 3, lambda x, y: 2 + 0 * x)
    surface, tank = WaterSurface(vertices=flat.vertices, triangles=flat.triangles), Box(size=(20, 20, 4))
    for water in (Water(level=2), Water(shapes=[tank]), Water(surface=surface, density=1025)):
        statics = hydrostatics(Model(bodies=[boat], waters=[water]), boat)
        boat.mass = statics.displaced_mass
        assert (statics.water, statics.draught, statics.floats) == (water, approx(0.6), True)
        assert in_water(1, boat, water=water).poses()[0, 2] == approx(2.4, abs=1e-4)


@pytest.mark.parametrize("rewind", [True, False])
def test_it_resumes_to_the_same_bits(rewind):
    water, body = meshed_sea(waves=[Wave(height=0.1, length=5)]), raft(position=(0, 0, 1))
    wire = Wire(route=[FixedNode(position=(3, 0, -4)), tied_to(body)], length=7)
    model = Model(
        bodies=[body],
        wires=[wire],
        waters=[water],
        aerodynamics=[Aerodynamics(objects=[body, wire])],
        air=Air(wind=(9, 0, 0), gustiness=0.3),
    )

    def go_on(simulation, steps):
        for _ in range(steps):
            animate(simulation, water, remeshes=True)
            simulation.step()
        return simulation.poses().tobytes()

    first = Simulation(model)
    go_on(first, 97)
    snapshot = first.snapshot()
    expected, second = go_on(first, 100), first if rewind else Simulation(model)
    second.restore(snapshot)
    assert go_on(second, 100) == expected


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"density": 0}, "density"),
        ({"level": math.nan}, "level"),
        ({"current": (1, 2)}, "Give 3 numbers"),
        ({"waves": [Wave(length=0)]}, "length"),
        ({"waves": [Wave()] * 65}, "the limit is 64"),
        ({"shapes": [Sphere(radius=-1)]}, "radius"),
        ({"body": Body()}, "not in the model"),
        ({"surface": WaterSurface(vertices=np.eye(3), triangles=[(0, 1, 3)])}, "indices"),
    ],
)
def test_a_bad_water_is_named_with_the_cause(fields, words):
    with pytest.raises(ModelError, match=f"Sea.*{words}"):
        Simulation(Model(waters=[Water(name="Sea", **fields)]))


def test_bad_parameters_and_controls_are_named_and_change_nothing():
    body, water = raft(name="Raft"), Water(name="Tank", shapes=[Box(size=(9, 9, 9))])
    with pytest.raises(ModelError, match=r"Raft.*pressure drag"):
        in_water(0, body, hydrodynamics=[Hydrodynamics(objects=[body], pressure_drag=-1)])
    with pytest.raises(ModelError, match=r"Raft.*not in the model"):
        in_water(0, aerodynamics=[Aerodynamics(objects=[body])])
    handle = in_water(0, body, water=water).water(water)
    for change in ({"level": 1}, {"current": (1, 0, 0), "density": -1}, {"salt": 3}):
        with pytest.raises(ModelError, match="Tank"):
            handle.set(**change)
    with pytest.raises(ModelError, match=r"Tank.*no surface"):
        handle.move_surface(np.eye(3), 1)
    assert handle.velocity_at((0, 0, 0)) == approx([0, 0, 0])
