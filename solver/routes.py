"""What the routes of wires and cables share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from .bodies import Body
from .limits import MAX_ROUTE_NODES, MAX_SIZE, MAX_WIRE_LENGTH, MIN_SIZE
from .materials import Material
from .math import poses
from .problems import Checker, Problem
from .shapes.base import Quaternion, Vector


@dataclass(eq=False, kw_only=True)
class RouteNode:
    """A place on a route, in the world at the start. It rides on `body`, or without one stays."""

    position: Vector
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    body: Body | None = None

    def _axis(self) -> np.ndarray:
        return poses.rotate(poses.pose(self.position, self.orientation)[3:], np.array([0.0, 0.0, 1.0]))

    def _check(self, check: Checker, index: int, count: int) -> None:
        check.pose(self.position, self.orientation)


@dataclass(frozen=True)
class RouteProblem(Problem):
    """A problem with the node at this index of the subject's route."""

    node: int


def check_section(check: Checker, radius: Any, material: Any, groups: Any) -> bool:
    known = len(check.problems)
    check.number("radius", radius, MIN_SIZE, MAX_SIZE, "m")
    if check.require(isinstance(material, Material), f"its material is {material!r}. Give a Material."):
        material._check(check)
    check.require(not isinstance(groups, str), f"groups is {groups!r}. Give a tuple of names.")
    return len(check.problems) == known


def check_route(check: Checker, route: Sequence[Any], kind: type[RouteNode], bodies: set[Body], radius: float) -> bool:
    known, count = len(check.problems), len(route)
    if not (
        check.require(count >= 2, f"its route has {count} node{'s' * (count != 1)}. Give it at least two.")
        and check.require(count <= MAX_ROUTE_NODES, f"its route has {count:,} nodes; the limit is {MAX_ROUTE_NODES:,}.")
    ):
        return False
    found = [Checker(check.subject) for _ in route]
    for index, (node, own) in enumerate(zip(route, found, strict=True)):
        if own.require(isinstance(node, kind), f"it is {node!r}. Give a {kind.__name__}."):
            node._check(own, index, count)
            own.require(node.body is None or node.body in bodies, "its body is not in the model. Add that body.")
    if not any(own.problems for own in found):
        distances = [math.dist(before.position, node.position) for before, node in pairwise(route)]
        for own, distance in zip(found[1:], distances, strict=True):
            own.require(distance > 0.1 * radius, "it is in the same place as the node before. Move or remove it.")
        check.number("its route's length", sum(distances), 0.0, MAX_WIRE_LENGTH, "m")
    for index, own in enumerate(found):
        check.problems += [
            RouteProblem(check.subject, f"node {index + 1}: {problem.message}", index) for problem in own.problems
        ]
    return len(check.problems) == known
