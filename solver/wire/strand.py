"""One wire in a world: its arrays, which grow, and the calls that keep them up."""

from __future__ import annotations

import math
from typing import Any

from ..dynamics.probes import frictions_against
from ..dynamics.world import World
from ..jit import grown, zeros
from ..limits import MAX_WIRE_POINTS
from ..model import Model
from ..problems import Problem, SimulationError
from .grooves import Wheel, make_grooves
from .kernels import cut_wire, tend_wire
from .model import Wire
from .records import MAX_TOUCHES, Catch, Cell, Knot, Point, Surroundings, Touch, WinchRecord, WireArrays, WireRecord


class Strand:
    def __init__(self, wire: Wire, model: Model, world: World, wheels: list[Wheel]) -> None:
        self.wire, self.route, self.world, self.count = wire, list(wire.route), world, 0
        counts = ((WireRecord, 1), (Point, 0), (Knot, 0), (Cell, 0), (WinchRecord, 2), (Point, 2), (Catch, 1))
        self.arrays = WireArrays(*(zeros(item, count) for item, count in counts))
        self.record: Any = self.arrays.wire[0]
        area = math.pi * wire.radius**2
        record: Any = self.record
        for name in (
            "radius",
            "stretch_damping_time",
            "bend_damping_time",
            "linear_damping",
            "break_tension",
            "max_masses",
        ):
            record[name] = getattr(wire, name)
        record["mass_per_length"], record["stretch_stiffness"] = (
            wire.material.density * area,
            wire.stretch_modulus * area,
        )
        record["bend_stiffness"] = wire.bend_modulus * area * wire.radius**2 / 4
        record["bearable"] = record["mass_per_length"] * (wire.scale_constant / model.step) ** 2
        detector, frictions = world.detector, frictions_against(wire.material, wire.groups, model, world)
        self.around = Surroundings(
            world.rows.room.bodies,
            detector.colliders,
            detector.tree,
            detector.geometry,
            *frictions,
            *make_grooves(wheels, detector.colliders, frictions[0], wire),
            zeros(Touch, 2 * MAX_TOUCHES + 1),
        )

    @property
    def points(self) -> Any:
        return self.arrays.points[: self.count]

    def make_room(self, count: int) -> None:
        if count > MAX_WIRE_POINTS:
            message = f"it needs over {MAX_WIRE_POINTS:,} points. Wrap it round fewer edges, or give it fewer masses."
            raise SimulationError([Problem(self.wire.name, message)])
        points = grown(self.arrays.points, count)
        self.arrays = self.arrays._replace(
            points=points, knots=grown(self.arrays.knots, len(points)), cells=grown(self.arrays.cells, 2 * len(points))
        )

    def tend(self, substep: float) -> None:
        while (count := tend_wire(self.around, self.arrays, substep)) < 0:
            self.make_room(len(self.arrays.points) + 16)
        self.count = count

    def cut(self, segment: int, share: float) -> None:
        self.make_room(self.count + 4)
        self.record["is_roused"] = True
        cut_wire(self.arrays, segment, share)
        self.tend(0.0)
