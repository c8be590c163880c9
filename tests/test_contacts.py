import itertools
import math

import numpy as np
import pytest
from drawbar.solver import Body, Box, Cylinder, Lock, Material, Motion, Plane, Sphere, TriangleMesh
from pytest import approx
from rigs import STEP, G, ball, box, floor, grid_mesh, kinetic_energy, record, run, turn
from solids import GROUNDS, SHAPES, cube_mesh


@pytest.mark.parametrize(("size", "away"), [(0.005, 0), (1.0, 0), (50.0, 0), (0.005, 5000)])
@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_comes_to_rest_on_every_ground(shape, ground, size, away, solved):
    place = np.array([0.6, 0.8, 0]) * away
    start = place + np.array([0.13, 0.07, 0.55]) * size
    body = Body(shapes=[SHAPES[shape](size)], position=start, orientation=turn((0, 0, 1), 0.3))
    terrain = Body(motion=Motion.STATIC, shapes=[GROUNDS[ground](size)], position=place)
    handle = solved(1 + (size > 1), terrain, body).body(body)
    assert handle.position[2] == approx(size / 2, abs=max(1e-3 * size, 1e-4))
    assert handle.position[:2] == approx(start[:2], abs=1e-2 * size)
    assert np.abs(handle.velocity).max() < max(5e-3 * size, 1e-4)


@pytest.mark.parametrize("heading", [0, 30, 45, 77])
def test_friction_stops_a_box_in_the_same_distance_in_every_direction(heading, solved):
    direction = np.array([math.cos(math.radians(heading)), math.sin(math.radians(heading)), 0])
    body = box((1, 1, 0.2), position=(0, 0, 0.1), velocity=3 * direction)
    travelled = solved(1, floor(), body).body(body).position - (0, 0, 0.1)
    assert travelled == approx(9 / (2 * 0.5 * G) * direction, abs=2e-3)


@pytest.mark.parametrize("degrees_over", [-0.5, 0.5, 5])
def test_a_box_slides_only_beyond_the_friction_angle(degrees_over, solved):
    angle = math.atan(0.5) + math.radians(degrees_over)
    body = box((1, 1, 0.2), position=(0, 0, 0.1), orientation=turn((0, 0, 1), 0.4))
    handle = solved(4, floor(), body, gravity=(G * math.sin(angle), 0, -G * math.cos(angle))).body(body)
    expected = max(0, G * (math.sin(angle) - 0.5 * math.cos(angle))) * 4**2 / 2
    assert handle.position[0] == approx(expected, rel=5e-3, abs=1e-4)


def test_friction_is_the_geometric_mean():
    body = box((1, 1, 0.2), friction=0.9, position=(0, 0, 0.1), velocity=(3, 0, 0))
    assert run(2, floor(0.1), body).body(body).position[0] == approx(9 / (2 * 0.3 * G), rel=2e-3)


@pytest.mark.parametrize(("shape", "share"), [("sphere", 5 / 7), ("lying cylinder", 2 / 3), ("lying tube", 1 / 1.905)])
@pytest.mark.parametrize("ground", ["plane", "box", "fine mesh", "height field"])
def test_round_bodies_roll_with_the_textbook_acceleration(shape, share, ground, solved):
    body = Body(shapes=[SHAPES[shape](0.5)], position=(-2, 0.1, 0.25))
    slope = Body(motion=Motion.STATIC, shapes=[GROUNDS[ground](1.0)])
    handle = solved(2, slope, body, gravity=(2, 0, -G)).body(body)
    assert handle.position == approx((-2 + share * 2 * 2**2 / 2, 0.1, 0.25), abs=5e-3)


def test_a_sliding_ball_rolls_on_at_five_sevenths_of_its_speed(solved):
    body = ball(position=(0, 0, 0.1), velocity=(7, 0, 0))
    assert solved(1, floor(), body).body(body).velocity[0] == approx(5, rel=1e-3)


@pytest.mark.parametrize("restitution", [0.0, 0.5, 1.0])
def test_a_bounce_reaches_restitution_squared_of_the_height(restitution, solved):
    body = ball(restitution=restitution, position=(0, 0, 1.1))
    simulation = solved(math.sqrt(2 / G) + 2 * STEP, floor(), body)
    handle = simulation.body(body)
    assert record(simulation, 0.8, lambda: handle.position[2]).max() - 0.1 == approx(restitution**2, abs=2e-3)


def test_elastic_bounces_keep_their_height(solved):
    body = ball(restitution=1, position=(0, 0, 1.1))
    simulation = solved(9, floor(), body)
    handle = simulation.body(body)
    assert record(simulation, 1, lambda: handle.position[2]).max() == approx(1.1, abs=0.005)


@pytest.mark.parametrize("heavy", [3.0, 3000.0])
@pytest.mark.parametrize("restitution", [0.0, 0.6, 1.0])
def test_a_head_on_impact_keeps_momentum_and_obeys_restitution(heavy, restitution):
    first = ball(restitution=restitution, mass=heavy, velocity=(2, 0, 0))
    second = ball(restitution=restitution, mass=1, position=(1.003, 0, 0))
    simulation = run(1, first, second, gravity=(0, 0, 0))
    slow, fast = (simulation.body(body).velocity[0] for body in (first, second))
    assert heavy * slow + fast == approx(2 * heavy, rel=1e-9)
    assert fast - slow == approx(2 * restitution, abs=5e-3)


@pytest.mark.parametrize("wall", [grid_mesh(2, 4), Box(size=(4, 4, 0.002))], ids=["mesh", "box"])
@pytest.mark.parametrize("shape", ["sphere", "box", "standing tube", "mesh", "open mesh"])
def test_a_fast_body_does_not_pass_through_a_thin_wall(wall, shape):
    bullet = Body(shapes=[SHAPES[shape](0.05)], position=(0.3, 0.2, 3), velocity=(0, 0, -100))
    assert run(0.2, Body(motion=Motion.STATIC, shapes=[wall]), bullet).body(bullet).position[2] > 0.02


@pytest.mark.parametrize("shape", [Box(size=(2, 2, 2)), TriangleMesh(**cube_mesh((2, 2, 2)))], ids=["box", "mesh"])
def test_a_box_slides_over_inner_edges_and_then_down_a_slope(shape, solved):
    ice = Material(friction=0)
    ground = Body(
        motion=Motion.STATIC, shapes=[grid_mesh(8, 16, lambda x, y: -0.3 * np.maximum(x - 2, 0), material=ice)]
    )
    body = Body(shapes=[shape], position=(-3, 0.3, 1), velocity=(0.5, 0, 0))
    simulation = solved(9, ground, body)
    assert simulation.body(body).velocity == approx((0.5, 0, 0), abs=1e-3)
    simulation.step(600)
    assert simulation.body(body).velocity[0] > 1


def test_a_box_slides_over_the_seams_of_floor_tiles(solved):
    tiles = [Box(size=(1, 3, 0.2), position=(x, 0, -0.1), material=Material(friction=0)) for x in range(8)]
    body = box((0.6, 0.6, 0.6), position=(0, 0, 0.3), velocity=(2, 0, 0))
    assert solved(3, Body(motion=Motion.STATIC, shapes=tiles), body).body(body).velocity == approx((2, 0, 0), abs=1e-3)


def test_a_ball_rests_in_a_mesh_groove():
    vertices = [(x, y, abs(x)) for x in (-1, 0, 1) for y in (-1, 1)]
    groove = TriangleMesh(vertices=vertices, triangles=[(0, 2, 3), (0, 3, 1), (2, 4, 5), (2, 5, 3)])
    body = ball(0.2, position=(0.05, 0.1, 0.5))
    handle = run(2, Body(motion=Motion.STATIC, shapes=[groove]), body).body(body)
    assert handle.position == approx((0, 0.1, 0.2 * math.sqrt(2)), abs=5e-4)


def test_a_table_of_several_shapes_stands_over_a_ball():
    legs = [Cylinder(radius=0.03, height=0.7, position=(x, y, 0.35)) for x in (-0.4, 0.4) for y in (-0.4, 0.4)]
    table, under = Body(shapes=[Box(size=(1, 1, 0.05), position=(0, 0, 0.725)), *legs]), ball(position=(0, 0, 0.1))
    assert run(2, floor(), table, under).poses()[1:, :3] == approx(np.array([(0, 0, 0), (0, 0, 0.1)]), abs=1e-4)


def test_overlapping_bodies_part_without_gaining_speed(solved):
    body = box(position=(0, 0, 0.2))
    simulation = solved(0, floor(), body)
    heights = record(simulation, 1, lambda: simulation.body(body).position[2])
    assert heights[-1] == approx(0.5, abs=5e-4)
    assert heights.max() < 0.501


def test_disabled_groups_pass_through_each_other():
    ground = Body(motion=Motion.STATIC, shapes=[Plane(groups=("ground",))])
    ghost, solid = (
        Body(shapes=[Sphere(radius=0.1, groups=(name,))], position=(x, 0, 0.1))
        for x, name in enumerate(("ghost", "solid"))
    )
    assert run(1, ground, ghost, solid, disabled_pairs=[("ghost", "ground")]).poses()[1:, 2] == approx(
        (0.1 - G / 2, 0.1), abs=1e-4
    )


def test_a_heavy_box_stays_on_light_ones_on_a_slope():
    stack = [
        box((2, 2, 0.3), mass=mass, position=(0, 0, 0.15 + 0.3 * level)) for level, mass in enumerate([1, 1, 1, 1e4])
    ]
    gravity = G * np.array([math.sin(math.radians(10)), 0, -math.cos(math.radians(10))])
    assert run(5, floor(), *stack, gravity=gravity).body(stack[-1]).position == approx((0, 0, 1.05), abs=1e-3)


def test_a_heavy_slab_rests_on_a_large_pile_of_light_boxes():
    pile = [
        box((0.5, 0.5, 0.5), mass=1, position=(0.5 * x, 0.5 * y, 0.25 + 0.5 * z))
        for x in range(5)
        for y in range(5)
        for z in range(3)
    ]
    slab = box((1.3, 1.3, 0.5), mass=1e4, position=(1, 1, 1.75))
    assert run(3, floor(), *pile, slab).body(slab).position == approx((1, 1, 1.75), abs=2e-3)


@pytest.mark.parametrize("height", [5, 20, 60])
def test_an_untidy_tower_stands(height):
    offsets = np.random.default_rng(height).normal(0, 0.01, (height, 2))
    tower = [box(position=(x, y, level + 0.5)) for level, (x, y) in enumerate(offsets)]
    assert run(5, floor(), *tower).body(tower[-1]).position == approx(tower[-1].position, abs=5e-3)


@pytest.mark.parametrize("seed", range(6))
def test_a_heap_of_all_shapes_and_masses_only_loses_energy(seed):
    random = np.random.default_rng(seed)
    bodies = [
        Body(
            shapes=[shape(0.4)],
            mass=10 ** random.uniform(0, seed / 1.5),
            position=(*random.uniform(-0.3, 0.3, 2), 1 + 0.9 * index),
            orientation=random.normal(size=4),
        )
        for index, shape in enumerate(SHAPES.values())
    ]
    bowl = Body(motion=Motion.STATIC, shapes=[grid_mesh(6, 24, lambda x, y: 0.3 * (x**2 + y**2))])
    simulation = run(0, bowl, *bodies)

    def energy():
        simulation.step(11)
        return kinetic_energy(simulation, bodies) + sum(
            body.mass * G * simulation.body(body).center_of_mass[2] for body in bodies
        )

    energies = record(simulation, 100 * STEP, energy)
    # Velocities lag positions by half a step, which reads as this much when a fall ends.
    lag = sum(body.mass for body in bodies) * G * 15 * STEP / 2
    assert (energies - np.minimum.accumulate(energies)).max() < lag
    assert simulation.poses()[1:, 2].min() > 0


@pytest.mark.parametrize("size", [0.02, 1.0])
def test_a_tall_wall_that_starts_with_gaps_settles_at_any_size(size):
    random = np.random.default_rng(0)
    places = [(1.05 * (column + row / 2), 0, 1.001 * (row + 0.5)) for row in range(20) for column in range(20 - row)]
    wall = [
        box((size, size, size), position=size * (place + random.normal(0, 0.003, 3) * (1, 1, 0))) for place in places
    ]
    top = run(4, floor(), *wall).body(wall[-1])
    assert top.position == approx((*wall[-1].position[:2], 19.5 * size), abs=0.02 * size)


def loose_cubes(columns, rows, layers, size=0.3):
    places = itertools.product(range(columns), range(rows), range(layers))
    return [box((size,) * 3, mass=1, position=size * (np.multiply(place, (1.02, 1.02, 1)) + 0.5)) for place in places]


@pytest.mark.parametrize("mass", [100, 10_000])
def test_a_pile_does_not_throw_back_a_heavy_box(mass):
    heavy = box((0.8, 0.8, 0.8), mass=mass, position=(0.6, 0.6, 2.3))
    simulation = run(0, floor(), *loose_cubes(4, 4, 3), heavy)
    speeds = record(simulation, 1, lambda: simulation.body(heavy).velocity[2])
    assert speeds.max() < 0.15 * math.sqrt(2 * G)


def test_a_heavy_ball_gains_no_energy_from_the_wall_that_it_crushes():
    bodies = [*loose_cubes(8, 2, 6), ball(0.5, mass=10_000, position=(1.2, 0.3, 3), velocity=(0, 0, -5))]
    simulation = run(0, floor(), *bodies)

    def energy():
        simulation.step(5)
        heights = simulation.poses()[1:, 2]
        return kinetic_energy(simulation, bodies) + G * heights @ [body.mass for body in bodies]

    energies = record(simulation, 40 * STEP, energy)
    assert (energies - np.minimum.accumulate(energies)).max() < 0.02 * energies[0]


@pytest.mark.parametrize("shape", ["sphere", "box", "standing cylinder"])
@pytest.mark.parametrize("ledge", [Box(size=(2, 2, 2)), TriangleMesh(**cube_mesh((2, 2, 2)))], ids=["box", "mesh"])
@pytest.mark.parametrize("height", [1.5, 1.53, 1.56])
def test_a_fast_body_passes_close_by_an_edge_untouched(shape, ledge, height):
    body = Body(shapes=[SHAPES[shape](0.2)], position=(1.101, 0, height), velocity=(0, 0, -20))
    simulation = run(0.2, Body(motion=Motion.STATIC, shapes=[ledge]), body, gravity=(0, 0, 0))
    assert simulation.body(body).velocity == approx((0, 0, -20))


@pytest.mark.parametrize("degrees_over", [-1, 5])
def test_a_machine_on_many_light_feet_holds_and_slides_as_friction_says(degrees_over):
    slope = math.atan(0.5) + math.radians(degrees_over)
    hull = Body(mass=5000, inertia=(4000, 4000, 8000), position=(0, 0, 0.3))
    places = [(0.4 * (index % 8) - 1.4, 0.4 * (index // 8) - 1.4, 0.025) for index in range(64)]
    feet = [box((0.3, 0.3, 0.05), mass=10, position=place) for place in places]
    joints = [Lock(base=hull, body=foot, position=foot.position) for foot in feet]
    gravity = (G * math.sin(slope), 0, -G * math.cos(slope))
    simulation = run(1, hull, *feet, floor(), joints=joints, gravity=gravity)
    places = record(simulation, 2, lambda: simulation.poses()[0, 0])
    acceleration = max(0, G * (math.sin(slope) - 0.5 * math.cos(slope)))
    fitted = np.polyfit(np.arange(len(places)) * STEP, places, 2)
    assert 2 * fitted[0] == approx(acceleration, rel=1e-3, abs=1e-6)
    # Such feet give by a fifth of a millimetre before their friction is in full.
    assert degrees_over > 0 or (np.ptp(places) < 1e-5 and places[0] < 5e-4)
    assert simulation.poses()[0, 2] == approx(0.3, abs=1e-4)
