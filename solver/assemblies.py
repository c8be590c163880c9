"""Which bodies make up one machine."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import numpy as np

from .bodies import Body, Motion
from .math import poses

if TYPE_CHECKING:
    from .model import Model


class Assemblies:
    def __init__(self, model: Model) -> None:
        self._bases: dict[Body, list[Body]] = {}
        self._neighbours: dict[Body, list[Body]] = {}
        links = [
            *((joint.body, joint.base) for joint in model.joints if joint.enabled),
            *((wheel.body, wheel.chassis) for wheel in model.wheels),
            *((tire.body, tire.rim) for tire in model.tires),
        ]
        for body, base in links:
            if base is not None:
                self._bases.setdefault(body, []).append(base)
                self._neighbours.setdefault(body, []).append(base)
                self._neighbours.setdefault(base, []).append(body)

    def joined_to(self, start: Iterable[Body], barriers: Collection[Body] = ()) -> list[Body]:
        """These and all dynamic bodies that joints lead to, but not into the barriers."""
        found = list(dict.fromkeys(start))
        known = {*found, *barriers}
        for body in found:
            for other in self._neighbours.get(body, ()):
                if other not in known and other.motion == Motion.DYNAMIC:
                    known.add(other)
                    found.append(other)
        return found

    def carrying(self, start: Collection[Body]) -> list[Body]:
        """These, what they are joined to, and all that those are mounted on."""
        found = list(dict.fromkeys([*start, *(other for body in start for other in self._neighbours.get(body, ()))]))
        known = set(found)
        for body in found:
            found += [base for base in dict.fromkeys(self._bases.get(body, ())) if base not in known]
            known.update(self._bases.get(body, ()))
        return found


def mass_and_moment(bodies: Iterable[Body]) -> np.ndarray:
    """Of the dynamic ones: the mass, and then the mass times the centre."""
    total = np.zeros(4)
    for body in bodies:
        if body.motion == Motion.DYNAMIC:
            mass, centre, _ = body.mass_properties()
            total += mass * np.append(1.0, poses.transform(poses.pose(body.position, body.orientation), centre))
    return total
