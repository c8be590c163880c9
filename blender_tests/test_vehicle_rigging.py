"""Add Vehicle on models as they are really built."""

import math

import bpy
import numpy as np
import pytest
from drawbar import api
from mathutils import Matrix
from pytest import approx
from stage import add, cube, empty, floor, position_at, select

ON_RIM = (math.pi / 2, 0, 0)


def wheel(name, location, radius=0.35, width=0.2, rotation=ON_RIM):
    return add("cylinder", name, radius=radius, depth=width, location=location, rotation=rotation)


def car(make=wheel):
    """The front wheels come first, and the left one of each pair."""
    floor()
    return cube("Body", (0, 0, 0.8), scale=(4, 1.6, 0.8)), [
        make("Wheel", (x, y, 0.35)) for x in (1.3, -1.3) for y in (0.9, -0.9)
    ]


def tank(sides=(1.3, -1.3), width=0.35):
    floor()
    places = (("Sprocket", -2, 0.8), ("Roller", -1, 0.35), ("Roller", 1, 0.35), ("Idler", 2, 0.8))
    return cube("Hull", (0, 0, 1), scale=(4.5, 2, 1)), [
        wheel(name, (x, y, z), width=width) for y in sides for name, x, z in places
    ]


def attach(parent, *children):
    bpy.context.view_layer.update()
    for child in children:
        child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return children


def rig(*objects, **options):
    select(*objects)
    bpy.ops.drawbar.vehicle_add(**options)
    return bpy.context.object


def mounted():
    return {obj for obj in bpy.data.objects if obj.drawbar.wheel.enabled}


def driven(chassis, steering=0.0):
    """The reading after a second, with 1 m/s asked for."""
    vehicle = chassis.drawbar.vehicle
    vehicle.top_speed, vehicle.throttle, vehicle.steering = 4, 0.25, steering
    return api.vehicle_reading(chassis, 25)


def test_thin_parts_add_no_mass_and_leave_its_centre():
    body, wheels = car()
    attach(body, cube("Aerial", (-1, 0, 2.7), scale=(0.01, 0.01, 3)), cube("Pole", (4, 0, 1), scale=(4, 0.05, 0.05)))
    rig(*wheels, body)
    assert sum(obj.drawbar.body.mass for obj in (body, *wheels)) == approx(1300)
    assert (body.matrix_world @ body.drawbar.body.center_of_mass)[:] == approx((0, 0, 0.68), abs=0.01)


def test_a_given_mass_is_the_whole_also_when_rigged_again():
    body, wheels = car()
    api.remove_vehicle(rig(*wheels, body))
    rig(*wheels, body, mass=100)
    assert sum(each.mass or 0 for each in api.to_model().bodies) == approx(100)


@pytest.mark.parametrize("pattern", ["Wheel{}{}", "wheel_{}_{}", "wheel.{}{}"])
def test_abbreviated_names_give_the_front(pattern):
    body, wheels = car()
    for obj, place in zip(wheels, ("RR", "RL", "FR", "FL"), strict=True):
        obj.name = pattern.format(*place)
    assert rig(*wheels, body).drawbar.vehicle.forward[:] == approx((-1, 0, 0))


def test_only_road_wheels_are_sprung():
    hull, wheels = tank()
    rig(*wheels, hull)
    assert [obj.drawbar.wheel.suspension.enabled for obj in wheels] == [False, True, True, False] * 2


def test_tracks_raise_keyed_parts_too_and_only_off_the_ground():
    hull, wheels = tank()
    cube("Axle", (1, 0, 0.3), scale=(0.05, 3, 0.05))
    for obj in (hull, wheels[1]):
        obj.keyframe_insert("location", frame=1)
    rig(*wheels, hull)
    bpy.context.scene.frame_set(2)
    heights = [position_at(obj, 1)[2] for obj in (hull, *wheels[1:3])]
    assert heights == approx(np.add((1, 0.35, 0.35), bpy.data.objects["Left Track"].drawbar.track.thickness), abs=1e-4)


@pytest.mark.parametrize("operator", ["wheel_add", "tire_add", "track_add"])
def test_a_selected_hub_cap_stays_a_part_of_its_wheel(operator):
    body, wheels = car()
    (cap,) = attach(wheels[0], wheel("Cap", (1.3, 1, 0.35), 0.1, 0.05))
    select(cap, *wheels[::2], *[body] * (operator == "wheel_add"))
    getattr(bpy.ops.drawbar, operator)()
    assert wheels[0].drawbar.body.enabled and not cap.drawbar.body.enabled


def test_an_empty_as_chassis_keeps_no_shapes_of_its_wheels():
    body, wheels = car()
    root = empty("Root")
    select(*attach(root, body, *wheels)[1:], root)
    bpy.ops.drawbar.wheel_add()
    (shape,) = next(each for each in api.to_model().bodies if each.name == "Root").shapes
    assert np.ptp(shape.points, axis=0) == approx((4, 1.6, 0.8))


def ball(name, location, radius=0.35):
    return add("uv_sphere", name, radius=radius, location=location)


def test_balls_roll_the_way_that_the_car_stands():
    body, wheels = car(ball)
    bpy.context.view_layer.update()
    for obj in (body, *wheels):
        obj.matrix_world = Matrix.Rotation(-math.pi / 2, 4, "Z") @ obj.matrix_world
    driven(rig(*wheels, body))
    assert api.vehicle_reading(body, 60).speed == approx(1, rel=0.002)
    assert position_at(body, 25)[:2] == approx((0, -0.83), abs=0.03)


def test_a_ball_beside_one_axle_is_a_caster():
    floor()
    robot = add("cylinder", "Robot", radius=0.17, depth=0.08, location=(0, 0, 0.08))
    wheels = [wheel("Wheel", (0.05, y, 0.05), 0.05, 0.02) for y in (0.15, -0.15)]
    caster = ball("Ball", (-0.12, 0, 0.02), 0.02)
    api.remove_vehicle(rig(caster, *wheels, robot, mass=5))
    vehicle = rig(caster, *wheels, robot).drawbar.vehicle
    assert mounted() == set(wheels) and len(api.to_model().joints) == 1
    vehicle.steering = 0.5
    # Some line of each wheel's width rolls without slip.
    ratio = api.vehicle_reading(robot, 25).turn_rate / (0.5 * vehicle.max_turn_rate)
    assert 0.15 / 0.161 < ratio < 0.15 / 0.139
