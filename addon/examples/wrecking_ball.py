"""A motor slews a jib, which swings a 2 t ball on a chain of 2 kg links into a wall of 100 bricks."""

from __future__ import annotations

import math
from typing import Any

import bpy

from ..joining import add_joint
from ..properties import joint_settings
from ..rigging import add_body
from .workshop import Example, Workshop, add_ball, add_box, add_chain_link, add_rod

_MAST_HEIGHT, _REACH = 6.4, 6.0
_START_ANGLE = math.radians(-75)
_LINKS, _PITCH = 16, 0.28
_BALL_RADIUS = 0.42
_BRICK = (0.5, 0.25, 0.27)


def _fill_jib(geometry: Any) -> None:
    bays = 8
    for side in (-0.2, 0.2):
        add_rod(geometry, (-2, side, 0.1), (_REACH + 0.1, side, 0.1), 0.05)
        for bay in range(bays):
            start, length = -2 + bay * (_REACH + 2) / bays, (_REACH + 2) / bays
            for foot in (start, start + length):
                add_rod(geometry, (foot, side, 0.1), (start + length / 2, 0, 0.65), 0.025)
    add_rod(geometry, (-1.5, 0, 0.65), (_REACH - 0.5, 0, 0.65), 0.05)
    add_box(geometry, (0.4, 0.5, 0.15), (_REACH, 0, 0.075))
    add_box(geometry, (0.9, 0.7, 0.7), (-1.7, 0, 0.0))
    add_rod(geometry, (0, 0, -0.05), (0, 0, 0.15), 0.42, 24)


def _build_crane(shop: Workshop) -> bpy.types.Object:
    paint = shop.material("Crane Yellow", (0.85, 0.48, 0.02), roughness=0.4)
    mast = shop.place(
        "Mast",
        shop.mesh(
            "Mast", paint, lambda mesh: add_rod(mesh, (0, 0, 0), (0, 0, _MAST_HEIGHT - 0.05), 0.3, 32), smooth=True
        ),
    )
    add_body(mast, "STATIC")
    footing = shop.mesh(
        "Footing", shop.material("Concrete", (0.4, 0.4, 0.38)), lambda mesh: add_box(mesh, (1.8, 1.8, 0.4), (0, 0, 0.2))
    )
    add_body(shop.place("Footing", footing), "STATIC")
    jib = shop.place("Jib", shop.mesh("Jib", paint, _fill_jib, smooth=True), (0, 0, _MAST_HEIGHT), (0, 0, _START_ANGLE))
    shape = add_body(jib, "DYNAMIC", shape="BOX", mass=1500).shapes[0]
    shape.fit, shape.size, shape.location = (
        "MANUAL",
        shop.point((_REACH + 2.3, 0.5, 0.7)),
        shop.point((_REACH / 2 - 1, 0, 0.35)),
    )
    motor = joint_settings(add_joint("HINGE", jib, mast, name="Slew")).turn.target_speed
    motor.enabled, motor.use_limit, motor.max_force = True, True, 150_000
    shop.key(motor, "speed", {0: 0, 1.5: 0.55, 3: 0.55, 4.5: 0})
    return jib


def _hang_ball(shop: Workshop, jib: bpy.types.Object) -> None:
    steel = shop.material("Steel", (0.09, 0.09, 0.1), metallic=0.8, roughness=0.4)
    ring = shop.mesh("Link", steel, lambda mesh: add_chain_link(mesh, _PITCH, 0.025), smooth=True)
    x, y = _REACH * math.cos(_START_ANGLE), _REACH * math.sin(_START_ANGLE)
    above = jib
    for index in range(_LINKS):
        top = _MAST_HEIGHT - index * _PITCH
        link = shop.place(f"Link {index + 1}", ring, (x, y, top - _PITCH / 2), (0, 0, index * math.pi / 2))
        add_body(link, "DYNAMIC", shape="CAPSULE", mass=2)
        add_joint("BALL", link, above, location=shop.point((x, y, top)))
        above = link
    top = _MAST_HEIGHT - _LINKS * _PITCH
    ball = shop.place(
        "Ball",
        shop.mesh("Ball", steel, lambda mesh: add_ball(mesh, _BALL_RADIUS), smooth=True),
        (x, y, top - _BALL_RADIUS),
    )
    add_body(ball, "DYNAMIC", mass=2000)
    add_joint("BALL", ball, above, location=shop.point((x, y, top)))


def _build_wall(shop: Workshop) -> None:
    clays = ((0.42, 0.12, 0.06), (0.5, 0.18, 0.09), (0.33, 0.1, 0.06))
    bricks = [shop.mesh("Brick", shop.material("Clay", clay), lambda mesh: add_box(mesh, _BRICK)) for clay in clays]
    for index in range(100):
        row, column = divmod(index, 10)
        x = _REACH + 1.3 + (column - 4.5 + 0.4 * (row % 2)) * (_BRICK[0] + 0.03)
        brick = shop.place(f"Brick {index + 1}", bricks[(index * index + row) % 3], (x, 0, (row + 0.5) * _BRICK[2]))
        shape = add_body(brick, "DYNAMIC").shapes[0]
        shape.density, shape.friction = 1900, 0.7


def _build(shop: Workshop) -> None:
    ground = shop.mesh(
        "Ground", shop.material("Ground", (0.24, 0.21, 0.16)), lambda mesh: add_box(mesh, (400, 400, 1), (0, 0, -0.5))
    )
    add_body(shop.place("Ground", ground), "STATIC").shapes[0].friction = 0.7
    _hang_ball(shop, _build_crane(shop))
    _build_wall(shop)
    shop.light_and_frame(eye=(18.5, 10, 3.2), target=(4.2, 0.8, 3.1), focal_length=38)


EXAMPLE = Example(_build, seconds=8.0, picture_seconds=3.85)
