"""A model's cables in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..bodies import Body
from ..dynamics.feature import Feature
from ..dynamics.state import DIRECT
from ..dynamics.world import World
from ..jit import zeros
from ..math import poses
from ..model import Model
from .kernels import BEND, STRETCH, TWIST, Link, write_cable_rows, yield_links
from .layout import Layout, lay_out
from .links import LinkPlan, make_segments, plan_links, section
from .model import Cable

# In radii along the cable: nearer segments would touch without the cable meeting itself.
_NEIGHBOURHOOD = math.pi


class Rod(NamedTuple):
    """One cable's share of the bodies and the links."""

    layout: Layout
    first_body: int
    stations: np.ndarray
    # For each segment, the first row of the link at its start and at its end, or −1 at a loose end.
    rows: np.ndarray


class Cables(Feature):
    kernels = (write_cable_rows, yield_links)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.cables)

    @staticmethod
    def bodies_of(model: Model) -> list[Body]:
        return [segment for cable in model.cables for segment in make_segments(cable)]

    def __init__(self, model: Model, world: World) -> None:
        self.world, self.rods = world, dict[Cable, Rod]()
        # From each attachment, the body and the segments that lead away from it.
        self._tails: list[tuple[int, list[int]]] = []
        segments, links = iter(world.bodies_of[Cables]), []
        for cable in model.cables:
            layout = lay_out(cable)
            own = [next(segments) for _ in layout.orientations]
            stations = np.append(0.0, np.linalg.norm(np.diff(layout.joints, axis=0), axis=1).cumsum())
            rod = self.rods[cable] = Rod(layout, world.index_of(own[0]), stations, np.full((len(own), 2), -1))
            links += [self._add_link(cable, rod, plan) for plan in plan_links(cable, layout, own)]
            self._keep_apart(cable, rod)
            self._take_up_velocities(cable, rod)
        self._links = np.concatenate(links)
        self._can_yield = bool(np.isfinite(self._links["limits"]).any())

    def _add_link(self, cable: Cable, rod: Rod, plan: LinkPlan) -> Any:
        world, link = self.world, zeros(Link, 1)
        sides = [world.index_of(plan.a), world.index_of(plan.b)]
        link["block"] = world.add_block(sides, [row >= BEND for row in range(6 if plan.length else 3)], DIRECT)
        starts = poses.pose(world.bodies["position"][sides], world.bodies["orientation"][sides])
        local = poses.compose(poses.invert(starts), poses.pose([plan.position] * 2, [plan.frame_a, plan.frame_b]))
        link["anchor_a"], link["anchor_b"], link["frame_a"], link["frame_b"] = *local[:, :3], *local[:, 3:]
        link["is_pin"], link["bend_axis"], link["limits"] = not plan.length, (1.0, 0.0, 0.0), math.inf
        first = int(world.rows.system.blocks["first_row"][link["block"][0]])
        rows = world.rows.system.rows[first : first + (6 if plan.length else 3)]
        rows["max_force"] = math.inf
        if plan.length:
            rigidities, damping_times, yielding = section(cable)
            rows["stiffness"], rows["max_force"] = rigidities / plan.length, yielding
            rows["damping"] = rows["stiffness"] * damping_times
            link["limits"] = (yielding / rows["stiffness"])[[STRETCH, BEND, TWIST]]
            for end, body in zip((1, 0), sides, strict=True):
                if 0 <= body - rod.first_body < len(rod.rows):
                    rod.rows[body - rod.first_body, end] = first
        rows["min_force"] = -rows["max_force"]
        return link

    def _keep_apart(self, cable: Cable, rod: Rod) -> None:
        world, count, first = self.world, len(rod.rows), rod.first_body
        starts = np.append(rod.stations[:-1], rod.stations[:-1] + rod.stations[-1] if cable.is_closed else [])
        for index in range(count):
            end = np.searchsorted(starts, rod.stations[index + 1] + _NEIGHBOURHOOD * cable.radius)
            for other in range(index + 1, end):
                world.exclude_pair(first + index, first + other % count, is_active=True)
        for node, place in rod.layout.held.items():
            body = world.index_of(cable.route[node].body)
            for side in (range(place - 1, -1 - cable.is_closed * (count - place), -1), range(place, count)):
                self._tails.append((body, [first + index % count for index in side]))
                for step, segment in enumerate(self._tails[-1][1]):
                    world.exclude_pair(body, segment, is_active=step == 0)

    def _take_up_velocities(self, cable: Cable, rod: Rod) -> None:
        bodies, held = self.world.bodies, rod.layout.held
        if held:
            carriers = bodies[[self.world.index_of(cable.route[node].body) for node in held]]
            arms = rod.layout.joints[list(held.values())] - carriers["position"]
            speeds = carriers["last_velocity"] + np.cross(carriers["last_spin"], arms)
            middles = (rod.stations[1:] + rod.stations[:-1]) / 2
            lanes = [np.interp(middles, rod.stations[list(held.values())], lane) for lane in speeds.T]
            bodies["last_velocity"][rod.first_body : rod.first_body + len(middles)] = np.stack(lanes, -1)

    def start(self) -> None:
        """A cable that starts inside the body that it is attached to does not collide with it until it is out."""
        world, detector = self.world, self.world.detector
        detector.detect(world.bodies, world.clock)
        contacts = detector.contacts[detector.touching[: detector.touching_count]]
        buried = set()
        for a, b, first, count, size in contacts[["body_a", "body_b", "first_point", "point_count", "size"]].tolist():
            if detector.points["gap"][first : first + count].min() < -0.25 * size:
                buried |= {(a, b), (b, a)}
        for body, tail in self._tails:
            for segment in tail[1:]:
                if (body, segment) not in buried:
                    break
                world.switch_exclusion(body, segment, is_active=True)

    def state(self) -> Iterator[Any]:
        yield self._links

    def write_rows(self) -> None:
        write_cable_rows(self.world.bodies, self._links, self.world.rows.system, False)

    def look_ahead(self) -> None:
        write_cable_rows(self.world.bodies, self._links, self.world.rows.system, True)

    def finish_substep(self) -> None:
        if self._can_yield:
            yield_links(self.world.bodies, self._links, self.world.rows.system)
