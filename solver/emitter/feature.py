"""A model's emitters and sinks in a world. All the bodies that may be emitted are there from the start, idle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..bodies import Body, Motion
from ..collision.records import Contact
from ..dynamics.feature import Feature
from ..dynamics.origins import write_listed_poses
from ..dynamics.world import World
from ..fluid.sheets import fill_bins, lay_facets, make_sheet, pooled
from ..geometry.reduction import volume_of
from ..jit import zeros
from ..math import poses
from ..math.vectors import Vec3
from ..model import Model
from ..problems import Problem, SimulationError
from .clearance import Surroundings
from .fitting import outline_of, own_orientation, room_of
from .kernels import accrue, emit_bodies, find_sunk_bodies, remove_bodies
from .model import Emitter, Quantity
from .records import Berth, Drain, Emitting, Kind, Roll, Source

_COPIED = ("rate", "maximum", "velocity", "spread", "turns", "max_bodies")


class Emitters(Feature):
    kernels = (accrue, emit_bodies, find_sunk_bodies, remove_bodies, write_listed_poses, lay_facets, fill_bins)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.emitters or model.sinks)

    @staticmethod
    def bodies_of(model: Model) -> list[Body]:
        return [
            replace(template.body, motion=Motion.DYNAMIC, carrier=None)
            for emitter in model.emitters
            for template, capacity in zip(emitter.templates, emitter._capacities(), strict=True)
            for _ in range(capacity)
        ]

    def __init__(self, model: Model, world: World) -> None:
        self.world, self.emitters, own = world, list(model.emitters), world.bodies_of[Emitters]
        self.index_of: dict[Any, int] = {
            each: index for listed in (model.emitters, model.sinks) for index, each in enumerate(listed)
        }
        templates = [template for emitter in model.emitters for template in emitter.templates]
        roll, self._kinds, self._berths = zeros(Roll, 1), zeros(Kind, len(templates)), zeros(Berth, len(own))
        self._berths["body"] = (world.index_of(own[0]) if own else 0) + np.arange(len(own))
        self._berths["kind"] = np.repeat(
            np.arange(len(templates)), [size for each in model.emitters for size in each._capacities()]
        )
        roll["first_body"], self._kinds["first_free"], self._berths["sink"] = self._berths["body"][:1].sum(), -1, -1
        sources, self._outlines, self._rooms = (
            zeros(Source, len(model.emitters)),
            list[np.ndarray](),
            list[np.ndarray](),
        )
        shares = [
            share
            for number, source in enumerate(sources)
            for share in self._add_source(number, model.emitters[number], source)
        ]
        points, drains, drain_of = (
            zeros(Vec3, sum(map(len, self._outlines))),
            zeros(Drain, len(model.sinks)),
            zeros(int, len(world.bodies)) - 1,
        )
        points["lanes"], drains["enabled"] = (
            np.concatenate([np.zeros((0, 3)), *self._outlines]),
            [sink.enabled for sink in model.sinks],
        )
        drain_of[[world.index_of(sink.body) for sink in model.sinks]] = np.arange(len(model.sinks))
        takes: Any = np.array(
            [sink.templates is None or each.body in sink.templates for sink in model.sinks for each in templates], bool
        )
        rooms = pooled(
            [make_sheet(solid.reshape(-1, 3), np.arange(3 * len(solid)).reshape(-1, 3)) for solid in self._rooms]
        )
        room_shares: Any = np.array(shares, float)
        self.arrays = Emitting(
            roll, sources, self._kinds, self._berths, points, rooms, room_shares, drains, drain_of, takes
        )
        self._taken, self._pair = zeros(int, len(own)), zeros(Contact, 1)

    def _add_source(self, number: int, emitter: Emitter, source: Any) -> np.ndarray:
        """Returns the running shares of its rooms."""
        for name in _COPIED:
            source[name] = getattr(emitter, name)
        room, first = room_of(emitter), len(self._outlines)
        source["body"], source["next_kind"] = self.world.index_of(emitter.body), -1
        source["first_kind"], source["kind_count"] = first, len(emitter.templates)
        source["first_room"], source["room_count"] = len(self._rooms), len(room)
        source["random"] = 1 + np.random.SeedSequence(emitter.seed).generate_state(1)[0] % (2**31 - 2)
        kinds = self._kinds[first : first + len(emitter.templates)]
        kinds["source"], kinds["share"], kinds["amount"] = number, emitter._shares(), emitter._amounts()
        for index, (template, kind) in enumerate(zip(emitter.templates, kinds, strict=True), first):
            copy = self.world.bodies[
                self._berths["body"][min(np.searchsorted(self._berths["kind"], index), len(self._berths) - 1)]
            ]
            origin = np.append(copy["origin_position"], copy["origin_orientation"])
            kind["first_point"], kind["orientation"] = (
                sum(map(len, self._outlines)),
                poses.multiply(own_orientation(template), poses.invert(origin)[3:]),
            )
            self._outlines.append(poses.transform(origin, outline_of(template)))
            kind["point_count"] = len(self._outlines[-1])
            kind["mass"], kind["volume"] = template._amount(Quantity.MASS), template._amount(Quantity.VOLUME)
        self._rooms += room
        return np.cumsum(volumes := [volume_of(solid) for solid in room]) / sum(volumes)

    def start(self) -> None:
        world, berths = self.world, self._berths
        owners = world.detector.colliders["body"]
        berths["first_collider"] = np.searchsorted(owners, berths["body"])
        berths["collider_count"] = np.searchsorted(owners, berths["body"], "right") - berths["first_collider"]
        remove_bodies(self.arrays, world.bodies, world.detector.colliders, world.clock, berths["body"][::-1].copy())

    def state(self) -> Iterator[Any]:
        yield from (self.arrays.sources, self._kinds, self._berths, self.arrays.drains)

    def begin_step(self) -> None:
        """Removing comes last, so that a berth's old pairs are gone before it is used again."""
        if accrue(self.arrays.sources, self.world.step_length):
            self._emit()
        if len(self.arrays.drains):
            self._remove()

    def _emit(self) -> None:
        world, detector = self.world, self.world.detector
        if world.clock["are_pairs_stale"][0]:
            detector.place(world.bodies, world.clock)
        around = Surroundings(
            world.bodies, detector.colliders, detector.tree, detector.geometry, detector.pairing, self._pair
        )
        if (full := emit_bodies(around, self.arrays, world.clock)) >= 0:
            message = (
                f"it has {self.arrays.sources['alive'][full]:,} bodies at {world.time:.3g} s, and no room for more. "
                "Lower its rate, give it a maximum or a sink, or raise its max bodies."
            )
            raise SimulationError([Problem(self.emitters[full].name, message)])

    def _remove(self) -> None:
        world, detector = self.world, self.world.detector
        if count := find_sunk_bodies(
            self.arrays, detector.contacts, detector.contact_count, detector.points, self._taken
        ):
            for body in self._taken[:count].tolist():
                world.disturb(body)
            remove_bodies(self.arrays, world.bodies, detector.colliders, world.clock, self._taken[:count])
