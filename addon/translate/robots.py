"""Keeps an imported robot's links from colliding with each other.

The scene's own collision groups would not do: their pairs stay behind when the robot is appended to another file.
"""

from __future__ import annotations

import itertools

import bpy

from ...solver import Body, Lock
from ..properties.robot import robot_root, robot_settings
from .rig import Rig
from .start import Start


def _separate(rig: Rig, name: str, bodies: list[Body]) -> None:
    for shape in (shape for body in bodies for shape in body.shapes):
        shape.groups = (*shape.groups, name)
    rig.model.disabled_pairs.append((name, name))


def _neighbourhoods(rig: Rig, bodies: list[Body]) -> list[list[Body]]:
    """For each moving joint, all that is welded to its two sides. Links without shapes do not part neighbours."""
    welded = {body: [body] for body in bodies}

    def weld(first: Body, second: Body) -> None:
        if welded[first] is not welded[second]:
            welded[first] += welded[second]
            welded.update(dict.fromkeys(welded[second], welded[first]))

    joints = [joint for joint in rig.model.joints if joint.body in welded and joint.base in welded]
    for first, second in itertools.pairwise(body for body in bodies if body.motion != "DYNAMIC"):
        weld(first, second)
    for joint in joints:
        if isinstance(joint, Lock):
            weld(joint.body, joint.base)
    for joint in joints:
        if not any(body.shapes for body in welded[joint.body]):
            weld(joint.base, joint.body)
    return [list(dict.fromkeys(welded[joint.body] + welded[joint.base])) for joint in joints if not joint.collide]


def translate_robots(rig: Rig, start: Start) -> None:
    robots: dict[bpy.types.Object, list[Body]] = {}
    for obj, body in rig.bodies.items():
        if root := robot_root(obj):
            robots.setdefault(root, []).append(body)
    for root, bodies in robots.items():
        for number, members in enumerate(
            _neighbourhoods(rig, bodies) if robot_settings(root).self_collision else [bodies]
        ):
            _separate(rig, f"Links of {root.name_full} ({number})", members)
