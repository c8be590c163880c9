"""A conveyor loads a tipper truck with rocks. The truck drives off with them merged, and tips them out."""

from __future__ import annotations

import cmath
import math
from functools import partial
from typing import Any

import bmesh
import bpy
import numpy as np

from ..emitters import add_emitter
from ..joining import add_joint
from ..properties import body_settings, joint_settings, object_settings, scene_settings
from ..rigging import add_body, add_shape
from ..vehicles import add_vehicle
from . import dump_truck_looks as looks
from .bodywork import Bodyshop
from .rams import Ram
from .workshop import Example, Workshop, add_box

_RAM = Ram(bore=0.2, rod=0.12, closed=1.9, stroke=1.4, pressure=21e6, max_speed=0.5)
_ROCK_COUNT, _ROCKS_PER_SECOND, _ROCK_RADIUS = 240, 42, 0.2
_ROCK_COLORS = ((0.3, 0.28, 0.26), (0.2, 0.19, 0.19), (0.36, 0.29, 0.22), (0.4, 0.39, 0.37))
_BELT_HEAD, _BELT_SLOPE, _BELT_SPEED = (0.5, 1.1, 3.2), math.radians(11), 2.2
# By the second. The truck creeps forward under the belt to spread its load, and again to draw out the heap.
_SPEEDS = {0: 0, 4.5: 0, 5: 0.45, 8.5: 0.45, 9.5: 0, 13: 0, 15.5: 3, 16: 3, 18.5: 0, 23: 0, 24: 1, 25: 1, 26: 0}
_BED_DEGREES = {0: 0, 19: 0, 23.5: 50}
_GATE_DEGREES = {0: 0, 19.5: 0, 22: 115}
_TOP_SPEED = 10


def _ram_length(degrees: float) -> float:
    """Points are X + iZ."""
    hinge, foot, eye = (complex(*point) for point in (looks.BED_HINGE, looks.RAM_FOOT, looks.RAM_EYE))
    return abs(hinge + (eye - hinge) * cmath.rect(1, math.radians(degrees)) - foot)


def _on_centre_line(point: tuple[float, float]) -> tuple[float, float, float]:
    return point[0], 0, point[1]


def _build_chassis(bodyshop: Bodyshop) -> bpy.types.Object:
    shop, chassis = bodyshop.shop, bodyshop.add_part("Truck", looks.CHASSIS, 9000)
    bodyshop.add_box_shape(chassis, (6.7, 1.0, 0.4), (0.8, 0, 0.87))
    bodyshop.add_box_shape(chassis, (2.1, 2.36, 1.7), (3.2, 0, 2.15))
    wheels = []
    for axle, x in zip(("Front", "Middle", "Rear"), looks.AXLES, strict=True):
        for side, y in (("Left", 1), ("Right", -1)):
            wheels.append(bodyshop.add_part(f"{axle} {side} Wheel", looks.WHEEL, 150, (x, y, looks.WHEEL_RADIUS)))
            add_shape(wheels[-1], "CYLINDER").friction = 0.9
    vehicle = add_vehicle(chassis, wheels, "CAR", forward=(1, 0, 0))
    vehicle.top_speed = _TOP_SPEED * shop.units_per_metre
    for wheel in wheels:  # springs that are sized for the empty truck would bottom out
        springs = object_settings(wheel).wheel.suspension
        springs.use_stiffness, springs.stiffness = True, 6e5
    shop.key(vehicle, "throttle", {seconds: speed / _TOP_SPEED for seconds, speed in _SPEEDS.items()})
    return chassis


def _build_bed(bodyshop: Bodyshop, chassis: bpy.types.Object) -> None:
    shop = bodyshop.shop
    bed, gate = bodyshop.add_part("Bed", looks.BED, 2400), bodyshop.add_part("Tailgate", looks.GATE, 220)
    for part, wall in (*((bed, wall) for wall in looks.BED_WALLS), (gate, looks.GATE_WALL)):
        bodyshop.add_box_shape(part, *wall)
    add_joint("HINGE", bed, chassis, location=shop.point(_on_centre_line(looks.BED_HINGE)), axis="Y")
    lengths = {seconds: _ram_length(degrees) for seconds, degrees in _BED_DEGREES.items()}
    foot, eye = map(_on_centre_line, (looks.RAM_FOOT, looks.RAM_EYE))
    _RAM.add(bodyshop, "Tipping Ram", (chassis, foot), (bed, eye), lengths)
    hinge = add_joint("HINGE", gate, bed, location=shop.point(_on_centre_line(looks.GATE_HINGE)), axis="Y")
    servo = joint_settings(hinge).turn.target_position
    servo.enabled = True
    shop.key(servo, "position", {seconds: math.radians(degrees) for seconds, degrees in _GATE_DEGREES.items()})


def _add_rock(geometry: Any, seed: int) -> None:
    points = np.random.default_rng(seed).normal(size=(18, 3))
    for point in points / np.linalg.norm(points, axis=1, keepdims=True) * (1.15, 0.95, 0.75) * _ROCK_RADIUS:
        geometry.verts.new(point)
    bmesh.ops.convex_hull(geometry, input=geometry.verts)


def _build_rocks(shop: Workshop) -> bpy.types.Collection:
    rocks = bpy.data.collections.new("Rocks")
    shop.collection.children.link(rocks)
    for number, color in enumerate(_ROCK_COLORS, 1):
        stone = shop.material(f"Stone {number}", color, roughness=0.9)
        rock = bpy.data.objects.new(f"Rock {number}", shop.mesh("Rock", stone, partial(_add_rock, seed=number)))
        rock.location, rock.hide_render = shop.point((-2, 5 + 0.6 * number, _ROCK_RADIUS)), True
        rocks.objects.link(rock)
    return rocks


def _build_conveyor(bodyshop: Bodyshop) -> None:
    shop, turn = bodyshop.shop, (0, -_BELT_SLOPE, -math.pi / 2)
    conveyor = bodyshop.add_part("Conveyor", looks.CONVEYOR, 3000, _BELT_HEAD, turn)
    add_body(conveyor, "STATIC")
    for wall in (looks.BELT, *looks.SKIRTS):
        bodyshop.add_box_shape(conveyor, *wall)
    belt, *skirts = body_settings(conveyor).shapes
    belt.name, belt.friction, belt.surface_velocity = "Belt", 1.0, shop.point((_BELT_SPEED, 0, 0))
    for skirt in skirts:
        skirt.name, skirt.friction = "Skirt", 0.05
    x, y, z = _BELT_HEAD
    legs = [solid for back in (1.4, 6) for solid in looks.trestle(y + back, z - 0.3 - back * math.tan(_BELT_SLOPE))]
    shop.place("Trestles", bodyshop.mesh("Trestles", {"Steel": legs}), (x, 0, 0))

    volume = shop.mesh("Feed", bodyshop.paints["Black"], partial(add_box, size=(2, looks.BELT_WIDTH, 1)))
    feed = shop.place("Feed", volume, (1.1 - looks.BELT_LENGTH, 0, 0.6))
    feed.parent = conveyor
    emitter = add_emitter(feed, _build_rocks(shop), rate=_ROCKS_PER_SECOND, maximum=_ROCK_COUNT)
    emitter.velocity = shop.point((0.7 * _BELT_SPEED, 0, -0.5))
    emitter.templates[0].density, emitter.templates[0].friction = 2600, 0.7


def _build(shop: Workshop) -> None:
    slab = partial(add_box, size=(600, 600, 1), centre=(0, 0, -0.5))
    ground = shop.place("Ground", shop.mesh("Ground", shop.material("Quarry Floor", (0.3, 0.22, 0.14)), slab))
    add_body(ground, "STATIC").shapes[0].friction = 0.9
    bodyshop = Bodyshop(shop)
    bodyshop.paints["Blue"] = shop.material("Machine Blue", (0.02, 0.12, 0.36), roughness=0.35)
    _build_bed(bodyshop, _build_chassis(bodyshop))
    _build_conveyor(bodyshop)
    scene_settings(shop.scene).merging.enabled = True
    shop.light_and_frame(eye=(-7.5, -15.5, 7.5), target=(5.2, 1.5, 1.5), focal_length=40, sun_angles=(50, -40))


EXAMPLE = Example(_build, seconds=27, picture_seconds=22.3)
