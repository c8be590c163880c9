import itertools
import math

import numpy as np
import pytest
from drawbar.solver import Body, Box, Capsule, ConvexHull, Cylinder, Hinge, Material, Motion, Sphere
from drawbar.solver.math import poses
from pytest import approx
from rigs import STEP, G, box, floor, kinetic_energy, record, run, turn, world_inertia

CUBE_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


@pytest.mark.parametrize(
    ("shape", "volume", "inertia_per_mass"),
    [
        (Box(size=(1, 2, 3)), 6, (13 / 12, 10 / 12, 5 / 12)),
        (Sphere(radius=2), 32 / 3 * math.pi, (1.6, 1.6, 1.6)),
        (Cylinder(radius=1, height=4), 4 * math.pi, (19 / 12, 19 / 12, 0.5)),
        (Capsule(radius=2, height=4), 32 / 3 * math.pi, (1.6, 1.6, 1.6)),
        (ConvexHull(points=CUBE_CORNERS * (1, 2, 3)), 6, (13 / 12, 10 / 12, 5 / 12)),
    ],
)
def test_mass_properties_match_the_textbook(shape, volume, inertia_per_mass):
    mass, centre, inertia = Body(shapes=[shape]).mass_properties()
    assert mass == approx(1000 * volume)
    assert centre == approx(0)
    assert inertia == approx(mass * np.diag(inertia_per_mass), abs=1e-8)


def test_capsule_inertia_matches_a_sum_over_slices():
    z = np.linspace(-1.5, 1.5, 300_001)
    squared = 0.25 - np.maximum(np.abs(z) - 1, 0) ** 2
    slices = 1000 * math.pi * squared * (z[1] - z[0])
    mass, _, inertia = Body(shapes=[Capsule(radius=0.5, height=3)]).mass_properties()
    assert (mass, inertia[0, 0], inertia[2, 2]) == approx(
        (slices.sum(), slices @ (squared / 4 + z**2), slices @ squared / 2)
    )


def test_several_shapes_add_up_to_the_solid_they_fill():
    frame = poses.pose((1, 2, 3), turn((1, 2, 3), 0.7))
    halves = [
        Box(size=(1, 2, 3), position=poses.transform(frame, np.array([x, 0, 0])), orientation=frame[3:])
        for x in (-0.5, 0.5)
    ]
    whole = ConvexHull(points=poses.transform(frame, CUBE_CORNERS * (2, 2, 3)))
    for part, expected in zip(
        Body(shapes=halves).mass_properties(), Body(shapes=[whole]).mass_properties(), strict=True
    ):
        assert part == approx(expected)


def test_density_moves_the_centre_of_mass():
    shapes = [
        Sphere(radius=1, position=(x, 0, 0), material=Material(density=density))
        for x, density in ((0, 3000), (4, 1000))
    ]
    assert Body(shapes=shapes).mass_properties().center_of_mass == approx((1, 0, 0))


def test_each_mass_property_can_be_overridden():
    assert box(mass=12).mass_properties().inertia == approx(2 * np.eye(3))
    assert box(center_of_mass=(1, 0, 0)).mass_properties().center_of_mass == approx((1, 0, 0))
    assert box(inertia=(1, 2, 2.5)).mass_properties().inertia == approx(np.diag((1, 2, 2.5)))


def test_a_centre_of_mass_beyond_the_base_topples_the_body():
    inside, outside = (box(position=(0, y, 0.5), center_of_mass=(x, 0, 0)) for x, y in ((0.48, 0), (0.52, 3)))
    simulation = run(2, floor(), inside, outside)
    assert simulation.body(inside).orientation[0] == approx(1, abs=1e-6)
    assert abs(simulation.body(outside).orientation[0]) < 0.9


def test_a_body_without_a_shape_flies_an_exact_parabola():
    stone = Body(mass=3, position=(1, 2, 3), velocity=(4, 0, 5))
    assert run(2, floor(), stone).body(stone).position == approx((9, 2, 13 - 2 * G), abs=1e-10)


def test_a_symmetric_top_precesses_at_eulers_rate():
    top = Body(mass=1, inertia=(1, 1, 1.5), angular_velocity=(1, 0, 10))
    handle = run(1, top, gravity=(0, 0, 0)).body(top)
    local = poses.rotate(handle.orientation * (1, -1, -1, -1), handle.angular_velocity)
    angle = 5 * (1 - STEP / 2)
    assert local == approx((math.cos(angle), math.sin(angle), 10), abs=1e-3)


def test_tumbling_about_the_middle_axis_keeps_energy_and_angular_momentum():
    slab = box((0.1, 0.4, 1), angular_velocity=(0.01, 8, 0.01))
    simulation = run(0, slab, gravity=(0, 0, 0))
    handle, energy = simulation.body(slab), kinetic_energy(simulation, [slab])
    momentum = world_inertia(slab, handle) @ handle.angular_velocity
    flips = record(simulation, 10, lambda: poses.to_matrix(handle.orientation)[1, 1])
    assert flips.min() < -0.99
    assert kinetic_energy(simulation, [slab]) == approx(energy, rel=1e-8)
    # The reported spin lags the pose by half a step.
    assert world_inertia(slab, handle) @ handle.angular_velocity == approx(momentum, abs=8 * STEP * momentum[1])


def test_an_unbalanced_rotor_keeps_its_speed():
    rotor = box((0.1, 0.4, 1), orientation=turn((1, 1, 0), 0.6), angular_velocity=(0, 0, 30))
    axle = Hinge(body=rotor)
    assert run(10, rotor, joints=[axle]).joint(axle).speed == approx(30, rel=2e-3)


def test_a_kinematic_body_keeps_its_velocity_and_pushes_anything():
    pusher = box(motion=Motion.KINEMATIC, position=(0, 0, 0.5), velocity=(1, 0, 0))
    load = box(position=(1.5, 0, 0.5), mass=1e5)
    simulation = run(3, floor(), pusher, load)
    assert simulation.body(pusher).position == approx((3, 0, 0.5))
    assert simulation.body(load).position == approx((4, 0, 0.5), abs=2e-3)


def test_a_platform_with_targets_carries_its_load_by_friction():
    platform, load = box((4, 4, 0.2), motion=Motion.KINEMATIC), box(position=(0, 0, 0.6))
    simulation = run(0, platform, load)
    for step in range(1, 481):
        simulation.set_targets([platform], [(2 * (step * STEP) ** 2, 0, 0, 1, 0, 0, 0)])
        simulation.step()
    assert simulation.poses()[:, 0] == approx((8, 8), abs=1e-3)


def test_a_body_handed_to_physics_keeps_its_velocity():
    thrown = box(motion=Motion.KINEMATIC)
    simulation = run(0, thrown)
    for step in range(1, 241):
        simulation.set_targets([thrown], [(3 * step * STEP, 0, 0, *turn((0, 0, 1), 2 * step * STEP))])
        simulation.step()
    handle = simulation.body(thrown)
    handle.motion = Motion.DYNAMIC
    simulation.step(240)
    assert handle.position == approx((6, 0, -G / 2), abs=G * STEP)
    assert handle.angular_velocity == approx((0, 0, 2))


def test_targets_are_relative_to_the_carrier():
    carrier = box((1, 2, 3), center_of_mass=(0.1, 0.2, 0), velocity=(1, 0, 0), angular_velocity=(0, 0, 1))
    rider = box(motion=Motion.KINEMATIC, position=(1, 0, 0), carrier=carrier)
    simulation = run(0, carrier, rider, gravity=(0, 0, 0))
    simulation.set_targets([rider], [(1, 0, 0, 1, 0, 0, 0)])
    simulation.step(240)
    first, second = simulation.poses()
    assert poses.compose(poses.invert(first), second) == approx((1, 0, 0, 1, 0, 0, 0), abs=1e-6)


def test_velocities_can_be_set_while_running():
    body = box()
    simulation = run(1, body, gravity=(0, 0, 0))
    handle = simulation.body(body)
    handle.velocity, handle.angular_velocity = (2, 0, 0), (0, 0, 1)
    simulation.step(240)
    assert simulation.poses()[0] == approx((2, 0, 0, *turn((0, 0, 1), 1)))
    assert simulation.time == approx(2)
