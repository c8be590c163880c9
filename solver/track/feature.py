"""A model's tracks in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from ..assemblies import Assemblies
from ..bodies import Body
from ..dynamics.feature import Feature
from ..dynamics.rows import SPRING
from ..dynamics.state import DIRECT, REFERENCE_GRAVITY
from ..dynamics.world import World
from ..jit import zeros
from ..math import poses
from ..model import Model
from .kernels import settle_tracks, thin_track_contacts, write_track_rows
from .layout import Belt, lay_belt, make_shoes
from .model import Track
from .records import (
    FRICTION,
    HINGE_ROWS,
    RANGE,
    ROWS_PER_TOUCH,
    TWIST,
    Shoe,
    Touch,
    TrackArrays,
    TrackRecord,
    TrackWheelRecord,
)
from .teeth import tooth_cosines

_FRICTION_LEVER_IN_PITCHES = 0.01
# Over that of a plate as stiff as the track is along. A rigid ring would store up every rounding error as stress.
_OUT_OF_PLANE_COMPLIANCE = 0.02
# Slack is let out over this many times what a shoe takes to fall by its own length.
_RELEASE_FALLS = 3.0


class Tracks(Feature):
    kernels = (write_track_rows, thin_track_contacts, settle_tracks)
    has_transients = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.tracks)

    @staticmethod
    def bodies_of(model: Model) -> list[Body]:
        assemblies = Assemblies(model)
        return [shoe for track in model.tracks for shoe in make_shoes(track, lay_belt(track, assemblies))]

    def __init__(self, model: Model, world: World) -> None:
        self.world, self.index_of = world, {track: index for index, track in enumerate(model.tracks)}
        counts = np.array([(track.shoe_count, len(track.wheels)) for track in model.tracks])
        self.arrays = TrackArrays(
            zeros(TrackRecord, len(counts)),
            zeros(Shoe, counts[:, 0].sum()),
            zeros(TrackWheelRecord, counts[:, 1].sum()),
            zeros(Touch, counts.prod(1).sum()),
        )
        tracks, shoes, wheels, touches = self.arrays
        tracks["shoe_count"], tracks["wheel_count"] = counts.T
        tracks["first_shoe"], tracks["first_wheel"] = (counts.cumsum(0) - counts).T
        shoes["body"], shoes["held_by"] = [world.index_of(shoe) for shoe in world.bodies_of[Tracks]], -1
        per_wheel = np.repeat(*counts.T)
        wheels["first_touch"], touches["first_row"] = per_wheel.cumsum() - per_wheel, -1
        assemblies = Assemblies(model)
        for track in model.tracks:
            belt = lay_belt(track, assemblies)
            self._describe(track, belt)
            self._add_hinges(track, belt)
            self._add_wheels(track, belt)
            self._keep_apart(track, belt, assemblies)
            self._take_up_velocities(track, belt)

    def record_of(self, track: Track) -> Any:
        return self.arrays.tracks[self.index_of[track]]

    def shoes_of(self, track: Track) -> Any:
        record = self.record_of(track)
        return self.arrays.shoes[record["first_shoe"] : record["first_shoe"] + record["shoe_count"]]

    def wheels_of(self, track: Track) -> Any:
        record = self.record_of(track)
        return self.arrays.wheels[record["first_wheel"] : record["first_wheel"] + record["wheel_count"]]

    def _describe(self, track: Track, belt: Belt) -> None:
        record, properties = self.record_of(track), track.properties
        record["length"], record["width"], record["thickness"] = belt.shoe_length, track.width, track.thickness
        record["overlap"] = max(-belt.shortening, 0.0)
        record["release_rate"] = record["overlap"] / (
            _RELEASE_FALLS * math.sqrt(2 * belt.shoe_length / REFERENCE_GRAVITY)
        )
        for name in ("max_wrap", "max_back_bend", "min_friction_tension", "merge_angle"):
            record[name] = getattr(properties, name)
        record["friction_lever"] = properties.hinge_friction * _FRICTION_LEVER_IN_PITCHES * belt.shoe_length
        record["shoes_per_segment"] = properties.shoes_per_segment if properties.merge_shoes else 0
        record["reduces_contacts"] = properties.reduce_contacts

    def _add_hinges(self, track: Track, belt: Belt) -> None:
        world, shoes, properties = self.world, self.shoes_of(track), track.properties
        angular = [row >= TWIST for row in range(HINGE_ROWS)]
        pairs = zip(np.roll(shoes["body"], 1).tolist(), shoes["body"].tolist(), strict=True)
        shoes["block"] = [world.add_block(pair, angular, DIRECT) for pair in pairs]
        shoes["tension"], system = max(belt.shortening, 0.0) / belt.compliance, world.rows.system
        rows = system.rows[system.blocks["first_row"][shoes["block"][0]] :][: HINGE_ROWS * len(shoes)].reshape(
            -1, HINGE_ROWS
        )
        linear = belt.compliance * _OUT_OF_PLANE_COMPLIANCE
        side, twist, bend = (
            properties._compliances()[name] or linear * scale
            for name, scale in (("side", 1.0), ("twist", 12 / track.width**2), ("side_bend", 12 / track.width**2))
        )
        rows["law"][:, :FRICTION] = SPRING
        rows["stiffness"][:, :FRICTION] = np.reciprocal([belt.compliance, side, belt.compliance, twist, bend])
        rows["damping"] = rows["stiffness"] * properties.damping_time
        rows["min_force"], rows["max_force"] = -math.inf, math.inf
        rows["min_force"][:, RANGE] = 0.0
        world.bodies["is_wheel"][shoes["body"]] = world.bodies["is_minor"][shoes["body"]] = True

    def _add_wheels(self, track: Track, belt: Belt) -> None:
        world, plan, axle = self.world, belt.plan, belt.plan.axes[:, 1]
        centres = plan.centres - np.outer((plan.centres - plan.origin) @ axle, axle)
        is_guided = (plan.is_geared & (plan.gaps < 0.5 * belt.shoe_length)).sum() >= 2
        is_guided &= not any(value for name, value in track.properties._compliances().items() if name != "stretch")
        for index, (wheel, record) in enumerate(zip(track.wheels, self.wheels_of(track), strict=True)):
            body = record["body"] = world.index_of(wheel.body)
            world.bodies["is_jointed"][body] = world.bodies["is_wheel"][body] = True
            record["centre"], record["axle"] = world.point_on(body, centres[index]), world.direction_on(body, axle)
            record["radius"], record["is_geared"] = plan.radii[index], plan.is_geared[index]
            surface = next((shape.material for shape in wheel.body._massive_shapes()), track.material)
            record["friction"] = math.sqrt(surface.friction * track.material.friction)
            record["is_guide"] = not (is_guided or plan.is_geared[index])
            record["splits_segments"] = plan.is_geared[index] or plan.wraps[index] > track.properties.merge_angle
            partner = int(np.linalg.norm(centres - centres[index], axis=1).argmax())
            way = centres[partner] - centres[index]
            middle = np.array([way, np.cross(axle, way)]) @ plan.bearings[index]
            record["partner"] = self.record_of(track)["first_wheel"] + partner
            record["middle"][:2] = middle / max(math.hypot(*middle), 1e-300)
            pitch_angle = belt.shoe_length / plan.radii[index]
            record["driving_cosine"], record["seating_cosine"] = tooth_cosines(
                plan.wraps[index], pitch_angle, track.properties.engagement
            )

    def _keep_apart(self, track: Track, belt: Belt, assemblies: Assemblies) -> None:
        """The shoes pass what carries the wheels, whose shapes are often too coarse to leave them room."""
        world = self.world
        for part in assemblies.carrying(belt.bodies):
            for shoe in self.shoes_of(track)["body"].tolist():
                world.exclude_pair(world.index_of(part), shoe, is_active=True)
        for one, other in combinations(self.wheels_of(track)["body"].tolist(), 2):
            world.exclude_pair(one, other, is_active=True)

    def _take_up_velocities(self, track: Track, belt: Belt) -> None:
        """The track moves with the reference wheel's centre, and runs round at that wheel's speed."""
        bodies, plan, shoes = self.world.bodies, belt.plan, self.shoes_of(track)["body"]
        wheel, axle = bodies[self.wheels_of(track)["body"][plan.reference]], plan.axes[:, 1]
        spin = wheel["last_spin"] @ axle
        sway = wheel["last_spin"] - spin * axle
        along = poses.rotate(belt.orientations, np.array([1.0, 0.0, 0.0]))
        carried = wheel["last_velocity"] + np.cross(sway, belt.middles - wheel["position"])
        bodies["last_velocity"][shoes] = carried + spin * plan.radii[plan.reference] * along
        bodies["last_spin"][shoes] = sway

    def start(self) -> None:
        world, colliders, shoes = self.world, self.world.detector.colliders, self.arrays.shoes
        shoes["collider"] = np.searchsorted(colliders["body"], shoes["body"])
        for track in self.index_of:
            own = self.shoes_of(track)["collider"]
            colliders["family"][own], colliders["has_tread"][own] = own[0] + 1, track.sideways_grip != 1
            colliders["share_along"][own], colliders["share_across"][own] = 1.0, track.sideways_grip
            colliders["tread_axis"][own] = poses.rotate(colliders["local_orientation"][own], np.array([0.0, 1.0, 0.0]))
        blocks = len(shoes) + len(self.arrays.touches)
        world.rows.reserve_transient_pairs(blocks, ROWS_PER_TOUCH * blocks)
        settle_tracks(world.bodies, self.arrays, world.rows.system, 0.0)

    def state(self) -> Iterator[Any]:
        yield from self.arrays

    def write_rows(self) -> None:
        detector = self.world.detector
        thin_track_contacts(self.arrays, detector.colliders, detector.contacts, detector.points)
        write_track_rows(self.arrays, self.world.rows.room, self.world.clock, False)

    def look_ahead(self) -> None:
        write_track_rows(self.arrays, self.world.rows.room, self.world.clock, True)

    def finish_substep(self) -> None:
        settle_tracks(self.world.bodies, self.arrays, self.world.rows.system, self.world.clock["substep"][0])
