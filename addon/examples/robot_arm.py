"""Six servo joints and a gripper carry a 3 kg part, held by friction alone, from one table to another."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import bpy

from ..joining import add_joint
from ..properties import joint_settings
from ..rigging import add_body
from .workshop import Example, Point, Workshop, add_box, add_rod

_SHOULDER, _UPPER_ARM, _FOREARM, _HAND = 0.45, 0.6, 0.55, 0.26
_TOP = _SHOULDER + _UPPER_ARM
_PART, _OPENING = (0.06, 0.06, 0.12), 0.02
# Each table's bearing, distance and height.
_PICK, _PLACE = (-0.5, 0.75, 0.3), (1.2, 0.62, 0.45)
_GRIP_HEIGHT, _CLEARANCE = 0.085, 0.2
# Each joint's link, pivot, axis and torque limit, and its link's rods as two ends and a radius from the pivot.
_LINKS: tuple[tuple[str, Point, Any, float, tuple[tuple[Point, Point, float], ...]], ...] = (
    ("Turret", (0, 0, 0.2), "Z", 300, (((0, 0, 0), (0, 0, 0.17), 0.11), ((0, -0.12, 0.25), (0, 0.12, 0.25), 0.1))),
    ("Upper Arm", (0, 0, _SHOULDER), "Y", 500, (((0, 0, 0), (0, 0, 0.56), 0.065),)),
    ("Elbow", (0, 0, _TOP), "Y", 300, (((0, -0.09, 0), (0, 0.09, 0), 0.08), ((0, 0, 0), (0.2, 0, 0), 0.055))),
    ("Forearm", (0.2, 0, _TOP), "X", 60, (((0, 0, 0), (_FOREARM - 0.23, 0, 0), 0.045),)),
    ("Wrist", (_FOREARM, 0, _TOP), "Y", 60, (((0, -0.06, 0), (0, 0.06, 0), 0.055), ((0, 0, 0), (0, 0, -0.1), 0.04))),
    ("Hand", (_FOREARM, 0, _TOP - 0.1), "Z", 30, (((0, 0, 0), (0, 0, -0.07), 0.072),)),
)


def _angles(table: Point, above: float, wrist_roll: float = 0.0, hand_turn: float = 0.0) -> tuple[float, ...]:
    """Those that point the hand straight down, at a height above the part's place on a table."""
    bearing, reach, height = table[0], table[1], table[2] + _GRIP_HEIGHT + above + _HAND - _SHOULDER
    span = math.hypot(reach, height)
    lean = math.atan2(reach, height) - math.acos((_UPPER_ARM**2 + span**2 - _FOREARM**2) / (2 * _UPPER_ARM * span))
    bend = math.pi / 2 - math.acos((_UPPER_ARM**2 + _FOREARM**2 - span**2) / (2 * _UPPER_ARM * _FOREARM))
    return bearing, lean, bend, wrist_roll, -lean - bend, hand_turn


def _poses_by_second() -> dict[float, tuple[float, ...]]:
    between = ((_PICK[0] + _PLACE[0]) / 2, 0.8, 0.45)
    return {
        0: (0,) * 6,
        1.2: _angles(_PICK, _CLEARANCE),
        **dict.fromkeys((2, 2.6), _angles(_PICK, 0)),
        3.4: _angles(_PICK, _CLEARANCE),
        4.6: _angles(between, _CLEARANCE, 0.7, 0.8),
        5.8: _angles(_PLACE, _CLEARANCE, 0, math.pi / 2),
        **dict.fromkeys((6.6, 7.2), _angles(_PLACE, 0.001, 0, math.pi / 2)),
        8: _angles(_PLACE, _CLEARANCE, 0, math.pi / 2),
    }


def _fill_rods(geometry: Any, rods: tuple[tuple[Point, Point, float], ...]) -> None:
    for rod in rods:
        add_rod(geometry, *rod, segments=32)


def _add_link(
    shop: Workshop, name: str, mesh: bpy.types.Mesh, pivot: Point, parent: bpy.types.Object, origin: Point
) -> Any:
    link = shop.place(name, mesh, [own - above for own, above in zip(pivot, origin, strict=True)])
    link.parent = parent
    return link


def _build_arm(shop: Workshop, dark: bpy.types.Material) -> bpy.types.Object:
    paint = shop.material("Robot Orange", (0.9, 0.25, 0.02), roughness=0.35)
    above = shop.place(
        "Pedestal",
        shop.mesh("Pedestal", dark, partial(_fill_rods, rods=(((0, 0, 0), (0, 0, 0.2), 0.17),)), smooth=True),
    )
    add_body(above, "STATIC")
    origin: Point = (0, 0, 0)
    for index, (name, pivot, axis, torque, rods) in enumerate(_LINKS):
        mesh = shop.mesh(name, dark if name == "Hand" else paint, partial(_fill_rods, rods=rods), smooth=True)
        link = _add_link(shop, name, mesh, pivot, above, origin)
        add_body(link, "DYNAMIC", shape="CONVEX_HULL").shapes[0].density = 1500
        servo = joint_settings(
            add_joint("HINGE", link, above, axis=axis, name=f"Axis {index + 1}")
        ).turn.target_position
        servo.enabled, servo.use_limit, servo.max_force = True, True, torque
        shop.key(servo, "position", {seconds: angles[index] for seconds, angles in _poses_by_second().items()})
        above, origin = link, pivot
    return above


def _build_gripper(shop: Workshop, hand: bpy.types.Object) -> None:
    mesh = shop.mesh(
        "Finger", shop.material("Finger", (0.6, 0.6, 0.62), metallic=0.8), partial(add_box, size=(0.04, 0.014, 0.12))
    )
    slides = []
    for side, name in ((1, "Left"), (-1, "Right")):
        place = (0, side * (_PART[1] / 2 + _OPENING + 0.007), -0.13)
        finger = _add_link(shop, f"{name} Finger", mesh, place, hand, (0, 0, 0))
        add_body(finger, "DYNAMIC", mass=0.2).shapes[0].friction = 0.9
        slides.append(add_joint("PRISMATIC", finger, hand, axis=(0, -side, 0), name=f"{name} Slide"))
    servo, mimic = joint_settings(slides[0]).slide.target_position, joint_settings(slides[1]).coupling
    servo.enabled, servo.use_limit, servo.max_force = True, True, 160
    closed = (_OPENING + 0.003) * shop.units_per_metre
    shop.key(servo, "position", {2: 0, 2.5: closed, 6.7: closed, 7.1: 0})
    mimic.enabled, mimic.leader = True, slides[0]


def _build(shop: Workshop) -> None:
    dark, top = shop.material("Graphite", (0.04, 0.04, 0.045)), shop.material("Table", (0.08, 0.2, 0.3))
    floor = shop.mesh(
        "Floor", shop.material("Floor", (0.35, 0.35, 0.33)), partial(add_box, size=(60, 60, 0.1), centre=(0, 0, -0.05))
    )
    add_body(shop.place("Floor", floor), "STATIC")
    _build_gripper(shop, _build_arm(shop, dark))
    for name, (bearing, reach, height) in (("Pick Table", _PICK), ("Place Table", _PLACE)):
        mesh = shop.mesh(name, top, partial(add_box, size=(0.3, 0.3, height), centre=(reach, 0, height / 2)))
        add_body(shop.place(name, mesh, rotation=(0, 0, bearing)), "STATIC")
    bearing, reach, height = _PICK
    mesh = shop.mesh(
        "Part", shop.material("Brass", (0.85, 0.62, 0.15), metallic=0.6, roughness=0.3), partial(add_box, size=_PART)
    )
    place = (reach * math.cos(bearing), reach * math.sin(bearing), height + _PART[2] / 2)
    add_body(shop.place("Part", mesh, place, (0, 0, bearing)), "DYNAMIC", mass=3)
    shop.light_and_frame(eye=(1.9, -2.7, 1.35), target=(0.35, 0, 0.55), focal_length=44)


EXAMPLE = Example(_build, seconds=8.5, picture_seconds=3.9)
