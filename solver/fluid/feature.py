"""A model's water and air in a world."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..cable.feature import Cables
from ..cable.model import Cable
from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..jit import zeros
from ..model import Model
from ..wire.feature import Wires
from ..wire.model import Wire
from .building import build_hulls, build_lines, build_media
from .floating import keep_added_masses, load_floaters, write_floater_rows
from .lines import write_cable_fluid_rows, write_wire_fluid_rows
from .members import Membership
from .potentials import solve_potentials
from .records import Segment, Sheets
from .sheets import fill_bins, lay_facets, make_sheet, pooled

# Gives plain arrays the field that a snapshot asks for.
_NUMBERS, _POINTS = np.dtype([("number", np.int64)]), np.dtype([("lanes", np.float64, (3,))])


class Fluids(Feature):
    kernels = (
        *(load_floaters, write_floater_rows, keep_added_masses, write_cable_fluid_rows, write_wire_fluid_rows),
        *(solve_potentials, lay_facets, fill_bins),
    )
    has_transients = True
    looks_everywhere = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.waters or model.aerodynamics)

    def __init__(self, model: Model, world: World) -> None:
        self.world, membership, flags = world, Membership(model), list[bool]()
        self.index_of = {water: index for index, water in enumerate(model.waters)}
        self.hulls = build_hulls(model, world, membership, set(world.bodies_of.get(Cables, ())), flags)
        self._lines, self._owners = build_lines(model, membership, flags)
        self.media, self._sheets = build_media(model, world, flags)
        self._meshes = {
            number: (np.array(water.surface.vertices, float), np.array(water.surface.triangles, np.int64))
            for number, water in enumerate(model.waters)
            if water.surface
        }

    def start(self) -> None:
        world, cables, wires = self.world, self.world.feature(Cables), self.world.feature(Wires)
        self._strands = [
            (number, wires.strands[line])
            for number, line in enumerate(self._owners)
            if wires and isinstance(line, Wire)
        ]
        rods = [
            (number, cables.rods[line])
            for number, line in enumerate(self._owners)
            if cables and isinstance(line, Cable)
        ]
        self._segments, first = zeros(Segment, sum(len(rod.rows) for _, rod in rods)), 0
        for number, rod in rods:
            own, first = self._segments[first : first + len(rod.rows)], first + len(rod.rows)
            own["line"], own["body"] = number, rod.first_body + np.arange(len(own))
            halves = np.diff(rod.layout.joints, axis=0) / 2
            own["half"] = [world.direction_on(body, half) for body, half in zip(own["body"], halves, strict=True)]
        floaters, segments = len(self.hulls.floaters), len(self._segments)
        world.rows.reserve_transient_pairs(floaters + segments + 1, 6 * floaters + 3 * segments)
        self._load()

    def state(self) -> Iterator[Any]:
        yield from (self.media.weather, self.media.gusts, self.media.waters)
        yield from (self.hulls.floaters, self.hulls.matrices, self._lines)

    def copy_growing_state(self) -> list[Any]:
        """These arrays are replaced and never changed, so they need no copying."""
        arrays: list[Any] = [array for sheet in self._sheets for array in sheet]
        arrays += [
            array for points, triangles in self._meshes.values() for array in (points.view(_POINTS), triangles.ravel())
        ]
        return [array if array.dtype.names else array.view(_NUMBERS) for array in arrays]

    def restore(self, growing_state: list[Any]) -> None:
        arrays = iter(array["number"] if array.dtype == _NUMBERS else array for array in growing_state)
        self._sheets = [Sheets(*(next(arrays) for _ in sheet)) for sheet in self._sheets]
        self._meshes = {number: (next(arrays).view(float), next(arrays).reshape(-1, 3)) for number in self._meshes}
        self.media = self.media._replace(sheets=pooled(self._sheets))

    def mesh_of(self, number: int) -> tuple[np.ndarray, np.ndarray] | None:
        """Where a water's surface is heading."""
        return self._meshes.get(number)

    def move_surface(self, number: int, points: np.ndarray, triangles: np.ndarray, seconds: float) -> None:
        record, (before, old_triangles) = self.media.waters[:][number], self._meshes[number]
        is_same = before.shape == points.shape and np.array_equal(old_triangles, triangles)
        first, sheet = (
            int(record["first_sheet"]),
            make_sheet(points, triangles, (points - before) / seconds if is_same else None),
        )
        self._sheets[first : first + 2], self._meshes[number] = (self._sheets[first + 1], sheet), (points, triangles)
        record["start_time"], record["end_time"] = self.world.time, self.world.time + seconds
        self.media = self.media._replace(sheets=pooled(self._sheets))

    def _load(self) -> None:
        """For the readings at the start."""
        world, clock = self.world, self.world.clock.copy()
        clock["kick"], loads = world.step_length, world.bodies["outer_loads"].copy()
        load_floaters(self.media, world.bodies, self.hulls, clock, 0.0)
        world.bodies["outer_loads"] = loads

    def write_loads(self) -> None:
        world = self.world
        load_floaters(self.media, world.bodies, self.hulls, world.clock, (world.steps + 1) * world.step_length)

    def write_rows(self) -> None:
        room, clock = self.world.rows.room, self.world.clock
        write_floater_rows(self.hulls, room, clock)
        if len(self._segments):
            write_cable_fluid_rows(self.media, self._lines, self._segments, self.hulls.flows, room, clock)
        for number, strand in self._strands:
            if not strand.record["is_asleep"]:
                write_wire_fluid_rows(self.media, self._lines, number, strand.arrays, self.hulls.flows, room, clock)

    def finish_substep(self) -> None:
        keep_added_masses(self.media, self.hulls, self.world.clock)
