"""Turns a cable into its segments and the links between them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..bodies import Body
from ..math import poses
from ..shapes.primitives import Capsule
from .layout import Layout, lay_out, shortest_turn
from .model import Attachment, Cable, RestShape

_Z = np.array([0.0, 0.0, 1.0])


class LinkPlan(NamedTuple):
    """In the world at the start. `length` is that of the cable whose compliance it has, and zero for a pin."""

    a: Body | None
    b: Body | None
    position: np.ndarray
    frame_a: np.ndarray
    frame_b: np.ndarray
    length: float


def make_segments(cable: Cable) -> list[Body]:
    """They collide as capsules, and weigh as the cylinders between their ends."""
    layout, radius, segments = lay_out(cable), cable.radius, []
    for start, end, orientation in zip(layout.joints, layout.joints[1:], layout.orientations, strict=False):
        length = math.dist(start, end)
        mass = cable.material.density * math.pi * radius**2 * length
        across = mass * (radius**2 / 4 + length**2 / 12)
        shape = Capsule(radius=radius, height=length + 2 * radius, material=cable.material, groups=cable.groups)
        segments.append(
            Body(
                name=cable.name,
                position=tuple((start + end) / 2),
                orientation=tuple(orientation),
                shapes=[shape],
                mass=mass,
                inertia=(across, across, mass * radius**2 / 2),
                linear_damping=(cable.linear_damping,) * 3,
                angular_damping=(cable.angular_damping,) * 3,
                field_weight=0.0,
                merge_properties=cable.merge_properties,
            )
        )
    return segments


def section(cable: Cable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For shear twice, stretch, bend twice and twist: the rigidity, the damping time and the load that yields."""
    radius, shear_share = cable.radius, 1 / (2 * (1 + cable.poissons_ratio))
    area, moment = math.pi * radius**2, math.pi * radius**4 / 4
    kinds = (*[cable.stretch] * 3, cable.bend, cable.bend, cable.twist)
    shapes = np.array([area * shear_share, area * shear_share, area, moment, moment, 2 * moment * shear_share])
    resisting = np.array([math.inf, math.inf, area, moment / radius, moment / radius, 2 * moment / radius])
    return (
        shapes * [kind.youngs_modulus for kind in kinds],
        np.array([kind.damping_time for kind in kinds]),
        resisting * [kind.yield_stress for kind in kinds],
    )


def _rolled(frame: np.ndarray, angle: float) -> np.ndarray:
    return poses.multiply(frame, np.array([math.cos(angle / 2), 0.0, 0.0, math.sin(angle / 2)]))


def _plan(
    cable: Cable,
    a: Body | None,
    b: Body | None,
    position: np.ndarray,
    frames: list[np.ndarray],
    length: float,
    twist: float,
) -> LinkPlan:
    """`frames` have their Z along the cable on each side, and are given the same roll but for `twist`."""
    before, after = (poses.rotate(frame, _Z) for frame in frames)
    frame_b = poses.multiply(shortest_turn(before, after), frames[0])
    if cable.rest_shape == RestShape.AS_ROUTED:
        frames[0] = frame_b = poses.interpolate(poses.pose(position, frames[0]), poses.pose(position, frame_b), 0.5)[3:]
    return LinkPlan(a, b, position, _rolled(frames[0], -twist / 2), _rolled(frame_b, twist / 2), length)


def plan_links(cable: Cable, layout: Layout, segments: list[Body]) -> Iterator[LinkPlan]:
    """A clamp holds the segment on each side of it with the compliance of half that segment."""
    count, halves = len(segments), np.linalg.norm(np.diff(layout.joints, axis=0), axis=1) / 2
    nodes, twist = {place: index for index, place in layout.held.items()}, cable.initial_twist / (2 * halves.sum())
    for place, position in enumerate(layout.joints[: count + (not cable.is_closed)]):
        sides = [side % count for side in (place - 1, place) if cable.is_closed or 0 <= side < count]
        node = cable.route[nodes[place]] if place in nodes else None
        if node and node.attachment == Attachment.CLAMPED:
            clamp = shortest_turn(_Z, layout.directions[nodes[place]])
            for side in sides:
                ends, frames = [node.body, segments[side]], [clamp, layout.orientations[side]]
                if side != place:
                    ends, frames = ends[::-1], frames[::-1]
                yield _plan(cable, ends[0], ends[1], position, frames, halves[side], twist * halves[side])
            continue
        if len(sides) == 2:
            frames, length = list(layout.orientations[sides]), halves[sides].sum()
            yield _plan(cable, segments[sides[0]], segments[sides[1]], position, frames, length, twist * length)
        if node:
            frame = layout.orientations[sides[-1]]
            yield LinkPlan(node.body, segments[sides[-1]], position, frame, frame, 0.0)
