"""Materials and contact materials, in each solver that can take them."""

import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    ContactMaterial,
    Cylinder,
    Material,
    ModelError,
    Motion,
    Plane,
    Prismatic,
    SolverSettings,
    Sphere,
    TargetSpeed,
)
from pytest import approx
from rigs import STEP, Z_TO_X, Z_TO_Y, G, ball, box, floor, period, record, run, turn

GROUND, PART = Material(name="Ground"), Material(name="Part")


@pytest.fixture(params=["AUTO", "DIRECT", "ITERATIVE", "SPLIT", "DIRECT_AND_ITERATIVE"])
def paired(request):
    """Runs a body on the ground, with a contact material made of the other keywords."""

    def simulate(seconds, body, gravity=(0, 0, -G), ground=None, **settings):
        material = ContactMaterial(first=PART, second=GROUND, solve_type=request.param, **settings)
        ground = ground or Body(motion=Motion.STATIC, shapes=[Plane(material=GROUND)])
        return run(seconds, ground, body, gravity=gravity, contact_materials=[material])

    return simulate


def slab(**body):
    return Body(shapes=[Box(size=(1, 1, 0.1), material=PART)], position=(0, 0, 0.05), **body)


def globe(**body):
    return Body(shapes=[Sphere(radius=0.1, material=PART)], position=(0, 0, 0.1), **body)


def heading(degrees):
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0])


@pytest.mark.parametrize(("push", "speed", "acceleration"), [(0.59, 0, 0), (0.62, 0, 0.32), (0.45, 1, 0.15)])
def test_static_friction_holds_until_it_breaks_and_dynamic_friction_acts_after(push, speed, acceleration, solved):
    material = Material(friction=0.3, static_friction=0.6)
    body = Body(shapes=[Box(size=(1, 1, 0.1), material=material)], position=(0, 0, 0.05), velocity=(speed, 0, 0))
    ground = Body(motion=Motion.STATIC, shapes=[Plane(material=material)])
    simulation = solved(1, ground, body, gravity=(push * G, 0, -G))
    before = simulation.body(body).velocity[0]
    simulation.step(240)
    assert simulation.body(body).velocity[0] - before == approx(acceleration * G, abs=1e-3)
    assert before == approx(speed + acceleration * G, abs=0.03)


def test_a_contact_material_overrides_only_its_pair():
    bodies = [slab(velocity=(3, 0, 0)), box((1, 1, 0.1), position=(0, 5, 0.05), velocity=(3, 0, 0))]
    ground = Body(motion=Motion.STATIC, shapes=[Plane(material=GROUND)])
    simulation = run(2, ground, *bodies, contact_materials=[ContactMaterial(first=GROUND, second=PART, friction=0.2)])
    assert simulation.poses()[1:, 0] == approx(9 / (2 * G * np.array([0.2, 0.5])), rel=2e-3)


def test_a_contact_material_sets_the_bounce(paired):
    body = globe()
    body.position = (0, 0, 1.1)
    simulation = paired(0.47, body, restitution=0.7)
    assert record(simulation, 0.6, lambda: simulation.body(body).position[2]).max() == approx(0.59, abs=3e-3)


@pytest.mark.parametrize("model", ["CONE", "SCALE_BOX", "BOX", "CONSTANT_NORMAL_FORCE"])
@pytest.mark.parametrize("degrees", [0, 45])
def test_each_friction_model_brakes_by_its_own_law(model, degrees, paired):
    body = slab(velocity=5 * heading(degrees))
    simulation = paired(0.5, body, friction=0.4, friction_model=model, normal_force=500)
    braking = 0.4 * (5 if model == "CONSTANT_NORMAL_FORCE" else G) * (1 if model == "CONE" or not degrees else 2**0.5)
    assert simulation.body(body).velocity == approx((5 - braking * (0.5 - STEP / 2)) * heading(degrees), abs=0.015)


@pytest.mark.parametrize("model", ["CONE", "SCALE_BOX"])
@pytest.mark.parametrize(
    ("frame", "degrees", "friction"),
    [("FIRST", 30, 0.1), ("FIRST", 120, 0.7), ("SECOND", 70, 0.1), ("WORLD", 0, 0.1), ("WORLD", 90, 0.7)],
)
def test_oriented_friction_turns_with_its_frame(model, frame, degrees, friction, paired):
    body = slab(velocity=5 * heading(degrees), orientation=turn((0, 0, 1), math.radians(30)))
    ground = Body(motion=Motion.STATIC, shapes=[Plane(material=GROUND)], orientation=turn((0, 0, 1), math.radians(70)))
    settings = {"friction": 0.1, "secondary_friction": 0.7, "direction": (2, 0, 0), "direction_frame": frame}
    simulation = paired(0.5, body, ground=ground, friction_model=model, **settings)
    assert simulation.body(body).velocity == approx((5 - friction * G * (0.5 - STEP / 2)) * heading(degrees), abs=0.01)


def test_two_coefficients_brake_as_an_ellipse_that_dissipates_most(paired):
    body = slab(velocity=50 * heading(40), is_particle=True)
    simulation = paired(0.2, body, friction=0.2, secondary_friction=0.6, direction=(1, 0, 0))
    scaled = np.array([0.2, 0.6, 0]) * simulation.body(body).velocity
    expected = -100 * G * np.array([0.2, 0.6, 0]) * scaled / np.linalg.norm(scaled) + (0, 0, 100 * G)
    assert simulation.contact_forces()[1] == approx(expected, rel=5e-3)


def test_a_skate_glides_along_and_holds_across(paired):
    body = slab()
    simulation = paired(2, body, gravity=(1, 3, -G), friction=0, secondary_friction=0.5, direction=(1, 0, 0))
    assert simulation.body(body).position[:2] == approx((2, 0), abs=1e-3)


def test_surface_viscosity_lets_a_load_creep_at_its_speed_in_each_direction(paired):
    body = slab()
    simulation = paired(2, body, gravity=(1, 2, -G), viscosity=1e-4, secondary_viscosity=3e-4, direction=(1, 0, 0))
    assert simulation.body(body).velocity[:2] == approx((100 * 1e-4, 200 * 3e-4), rel=5e-3)


def test_viscous_friction_still_slides_at_the_limit_and_against_the_slip(paired):
    body = slab(velocity=5 * heading(30))
    simulation = paired(0.5, body, viscosity=0.0, secondary_viscosity=1e-5, direction=(1, 0, 0))
    assert simulation.body(body).velocity == approx((5 - 0.5 * G * (0.5 - STEP / 2)) * heading(30), abs=0.01)


def test_friction_stays_under_its_cap(paired):
    body = slab(velocity=5 * heading(30))
    assert paired(1, body, max_friction_force=200).body(body).velocity == approx(3 * heading(30), abs=0.01)


def test_rolling_resistance_slows_a_ball(paired):
    body = globe(velocity=2 * heading(25), angular_velocity=20 * heading(115))
    simulation = paired(1, body, rolling_resistance=0.01)
    assert simulation.body(body).velocity == approx((2 - 5 / 7 * G * 0.1) * heading(25), abs=5e-3)


@pytest.mark.parametrize(("slope", "acceleration"), [(0.095, 0), (0.15, 2 / 3 * 0.05 * G)])
def test_rolling_resistance_holds_a_roller_on_a_gentle_slope(slope, acceleration, paired):
    body = Body(shapes=[Cylinder(radius=0.1, height=1, orientation=Z_TO_Y, material=PART)], position=(0, 0, 0.1))
    simulation = paired(2, body, gravity=(slope * G, 0, -G), rolling_resistance=0.01)
    assert simulation.body(body).position[0] == approx(acceleration * 2, rel=5e-3, abs=2e-4)


def test_twisting_resistance_slows_a_spin(paired):
    body = globe(angular_velocity=(0, 0, 10))
    simulation = paired(1, body, twisting_resistance=0.002)
    assert simulation.body(body).angular_velocity[2] == approx(10 - 0.002 * G / (0.4 * 0.01), rel=5e-3)


@pytest.mark.parametrize(
    ("shape", "use_area", "sinking"),
    [
        (Box(size=(1, 0.5, 0.2), material=PART), False, 100 * G / (1e6 * 0.2)),
        (Box(size=(1, 0.5, 0.2), material=PART), True, 100 * G / (1e6 * 0.5 / 0.2)),
        (Sphere(radius=0.1, material=PART), True, (0.75 * 100 * G / (1e6 * 0.1**0.5)) ** (2 / 3)),
        (Cylinder(radius=0.1, height=2, orientation=Z_TO_X, material=PART), True, 100 * G / (math.pi / 4 * 1e6 * 2)),
    ],
    ids=["plain", "face", "Hertz", "line"],
)
def test_a_soft_contact_sinks_by_its_modulus(shape, use_area, sinking, paired):
    body = Body(shapes=[shape], mass=100, position=(0, 0, 0.1))
    simulation = paired(2, body, youngs_modulus=1e6, use_contact_area=use_area)
    assert 0.1 - simulation.body(body).position[2] == approx(sinking, rel=5e-3)


def test_a_soft_contact_rings_and_is_damped_as_its_spring(paired):
    body, rate, ratio = slab(), 10.0, 0.05
    body.position = (0, 0, 0.05 - 0.7 * G / rate**2)
    simulation = paired(0, body, youngs_modulus=100 * rate**2 / 0.1, damping_time=2 * ratio / rate)
    heights = record(simulation, 3, lambda: simulation.body(body).position[2]) - 0.05 + G / rate**2
    cycle = round(period(heights) / STEP)
    assert period(heights) == approx(math.tau / rate, rel=5e-3)
    assert math.log(heights[:cycle].min() / heights[cycle : 2 * cycle].min()) == approx(math.tau * ratio, rel=0.02)


@pytest.mark.parametrize("modulus", [1e5, 1e7, 1e9, 1e11])
def test_an_undamped_soft_contact_gains_no_energy(modulus, paired):
    body = globe()
    body.position = (0, 0, 0.4)
    simulation = paired(0, body, youngs_modulus=modulus, damping_time=0)
    assert record(simulation, 4, lambda: simulation.body(body).position[2]).max() < 0.41


@pytest.mark.parametrize("overlap", [0, 0.002])
@pytest.mark.parametrize(("adhesion", "height"), [(1010, 0), (950, G / 2)])
def test_adhesion_holds_up_to_its_force(adhesion, height, overlap, paired):
    body = slab()
    simulation = paired(1, body, gravity=(0, 0, G), adhesive_force=adhesion, adhesive_overlap=overlap)
    risen = simulation.body(body).position[2] - 0.05
    assert risen > 0.8 * height if height else risen == approx(-overlap, abs=5e-5)


def test_adhesion_adds_to_friction(paired):
    body = slab(velocity=(5, 0, 0))
    simulation = paired(0.4, body, adhesive_force=500)
    assert simulation.body(body).velocity[0] == approx(5 - 0.5 * (G + 5) * 0.4, abs=0.03)


@pytest.mark.parametrize(
    ("mode", "level", "count"),
    [
        ("NONE", "MODERATE", 36),
        ("SHAPE", "MINIMAL", 24),
        ("SHAPE", "MODERATE", 12),
        ("SHAPE", "AGGRESSIVE", 9),
        ("BODY", "MINIMAL", 8),
        ("BODY", "MODERATE", 4),
    ],
)
def test_contact_reduction_keeps_fewer_points_that_still_carry_the_weight(mode, level, count, paired):
    feet = [Cylinder(radius=0.2, height=0.1, position=heading(angle), material=PART) for angle in (0, 120, 240)]
    body = Body(shapes=feet, mass=10, position=(0, 0, 0.05))
    simulation = paired(1, body, reduction_mode=mode, reduction_level=level)
    assert sum(len(contact.gaps) for contact in simulation.contacts()) == count
    assert simulation.contact_forces()[1] == approx((0, 0, 10 * G), abs=1e-3 * 10 * G)
    assert simulation.body(body).position == approx(body.position, abs=1e-4)


@pytest.mark.parametrize(
    ("solve_type", "holds"), [("ITERATIVE", False), ("DIRECT", True), ("SPLIT", True), ("DIRECT_AND_ITERATIVE", True)]
)
def test_only_a_direct_solve_holds_a_heavy_box_on_light_ones(solve_type, holds):
    stack = [slab(mass=mass) for mass in (1, 1, 1, 1e4)]
    for level, body in enumerate(stack):
        body.position = (0, 0, 0.05 + 0.1 * level)
    ground = Body(motion=Motion.STATIC, shapes=[Plane(material=PART)])
    simulation = run(
        0.1, ground, *stack, contact_materials=[ContactMaterial(first=PART, second=PART, solve_type=solve_type)]
    )
    assert (simulation.poses()[-1, 2] > 0.3499) == holds


@pytest.mark.parametrize("part", [Box(size=(0.04, 0.04, 0.1)), Cylinder(radius=0.02, height=0.1)], ids=["box", "rod"])
def test_a_gripper_holds_a_part_for_a_minute(part):
    held = Body(shapes=[part], mass=2, position=(0, 0.004, 0))
    fingers = [box((0.01, 0.05, 0.05), mass=0.1, position=(side * 0.025, 0, 0)) for side in (-1, 1)]
    motors = [TargetSpeed(speed=0.05, max_force=25), TargetSpeed()]
    slides = [
        Prismatic(body=finger, orientation=Z_TO_X, target_speed=motor)
        for finger, motor in zip(fingers, motors, strict=True)
    ]
    assert run(60, held, *fingers, joints=slides).body(held).position == approx(held.position, abs=1e-4)


def test_contact_forces_sum_to_the_weight_of_a_heap():
    random = np.random.default_rng(0)
    heap = [
        box(
            random.uniform(0.2, 0.5, 3),
            position=(*random.uniform(-0.5, 0.5, 2), 0.5 + 0.6 * level),
            orientation=random.normal(size=4),
        )
        for level in range(20)
    ]
    ground = floor()
    simulation = run(8, ground, *heap)
    weights = G * np.array([body.mass_properties().mass for body in heap])
    assert simulation.contact_forces()[0] == approx((0, 0, -weights.sum()), abs=1e-3 * weights.sum())
    assert simulation.contact_forces()[1:, 2] == approx(weights, rel=1e-3)
    on_ground = [contact for contact in simulation.contacts() if contact.body_a is ground]
    assert sum(contact.forces[:, 2].sum() for contact in on_ground) == approx(weights.sum(), rel=1e-3)
    assert np.concatenate([contact.positions[:, 2] - contact.gaps for contact in on_ground]) == approx(0, abs=1e-6)


def test_shapes_rest_at_the_sum_of_their_rest_offsets(solved):
    ground = Body(motion=Motion.STATIC, shapes=[Box(size=(5, 5, 1), position=(0, 0, -0.5), rest_offset=0.3)])
    body = Body(shapes=[Box(size=(0.2, 0.2, 0.2), rest_offset=-0.01)], position=(0, 0, 1))
    assert solved(1, ground, body).body(body).position[2] == approx(0.39, abs=1e-4)


@pytest.mark.parametrize(("offset", "count"), [(None, 0), (0.2, 1)])
def test_a_contact_offset_reports_a_contact_sooner(offset, count):
    body = Body(shapes=[Sphere(radius=0.1, contact_offset=offset)], position=(0, 0, 0.25))
    gaps = [contact.gaps[0] for contact in run(0.1, floor(), body, gravity=(0, 0, 0)).contacts()]
    assert gaps == approx([0.15] * count)


def test_more_sweeps_and_warm_starting_each_make_an_iterated_stack_stiffer():
    def sinking(**settings):
        stack = [slab() for _ in range(30)]
        for level, body in enumerate(stack):
            body.position = (0, 0, 0.05 + 0.1 * level)
        iterate = ContactMaterial(first=PART, second=PART, solve_type="ITERATIVE")
        simulation = run(0, floor(), *stack, contact_materials=[iterate], settings=SolverSettings(**settings))
        return 2.95 - record(simulation, 0.2, lambda: simulation.poses()[-1, 2]).min()

    assert sinking(warm_start=False) > 1.5 * sinking() > 3 * sinking(min_sweeps=200)
    assert sinking(min_sweeps=200, sweep_tolerance=1) > 1.5 * sinking(min_sweeps=200)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"friction": -1}, "friction is -1"),
        ({"friction": 0.5, "static_friction": 0.4}, "static friction is 0.4"),
        ({"secondary_friction": 1}, "no direction"),
        ({"direction": (0, 0, 0)}, "direction is zero"),
        ({"direction": (1, 0, 0), "direction_frame": ball()}, "not in the model"),
        ({"youngs_modulus": 0}, "youngs modulus is 0"),
        ({"damping_time": None}, "Give a number"),
        ({"solve_type": "QUICK"}, "Choose from AUTO"),
    ],
)
def test_a_bad_contact_material_is_named(settings, words):
    with pytest.raises(ModelError, match=f"^Part and Ground: .*{words}"):
        run(0, contact_materials=[ContactMaterial(first=PART, second=GROUND, **settings)])


def test_a_pair_takes_one_contact_material():
    twice = [ContactMaterial(first=PART, second=GROUND), ContactMaterial(first=GROUND, second=PART)]
    with pytest.raises(ModelError, match="two contact materials"):
        run(0, contact_materials=twice)
