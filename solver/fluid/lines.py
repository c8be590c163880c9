"""What water and air do to wires and cables, piece by piece.

The panels' laws, summed round a cylinder of diameter D, give per length and for the fluid's velocity w past it

    across  ½ ρ D (4/3 (Cₚ + Cᵥ) |w⊥| + π/2 Cₗ |w∥| + 2/3 Cₗ |w⊥|) w⊥         along  ½ ρ π D Cᵥ |w| w∥,

and an added mass across it of the mass that it displaces. Each piece takes them by three rows.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..dynamics.rows import SPRING
from ..dynamics.state import Clock
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import Array, helper, kernel
from ..math.rotations import clamp, perpendicular, rotate
from ..math.vectors import X_AXIS, Z_AXIS, ZERO, Vec3, Vec6, add_scaled, cross, dot, length
from ..wire.path import has_segment, rest_length
from ..wire.records import WireArrays
from .flow import pool_at, wind_at
from .records import Flow, Line, Media, Segment

# Of the piece's own mass: it keeps a row's speed finite.
_LEAST_MASS = 1e-9


class Answer(NamedTuple):
    """A force, and the masses by which the fluid resists a change of speed across the piece and along it."""

    force: Vec3
    across: float
    along: float


@helper
def _wet_share(depth: float, radius: float, half: Vec3) -> tuple[float, float]:
    """And its rate with the depth. Level, it is a circle's segment; upright, it is linear."""
    thickness = radius * math.hypot(half.x, half.y) / length(half)
    reach = thickness + abs(half.z)
    level, sunk = thickness / reach, clamp(depth / reach, -1.0, 1.0)
    chord = math.sqrt(1.0 - sunk * sunk)
    share = 0.5 + level * (sunk * chord + math.asin(sunk)) / math.pi + (1.0 - level) * 0.5 * sunk
    return share, (level * 2.0 * chord / math.pi + (1.0 - level) * 0.5) / reach if chord > 0.0 else 0.0


@helper
def _answer(
    media: Media,
    room: Transients,
    line: Line,
    flows: Array[Flow],
    middle: Vec3,
    half: Vec3,
    rest: float,
    velocity: Vec3,
    kick: float,
) -> Answer:
    """For a piece that reaches `half` each way from its middle, and is `rest` long."""
    if not (rest > 0.0 and length(half) > 0.0):
        return Answer(ZERO, 0.0, 0.0)
    pool, weather = (
        pool_at(media, room.bodies, line.first_flag, middle, line.radius + abs(half.z), flows),
        media.weather[0],
    )
    flow = flows[0]
    share, rate = _wet_share(flow.depth, line.radius, half) if pool >= 0 else (0.0, 0.0)
    density = media.waters[media.pools[pool].water].density if pool >= 0 else 0.0
    if line.is_in_air:
        share, rate, density = 1.0 - share, 0.0, weather.density
        flow.velocity, flow.acceleration = wind_at(media, middle), ZERO
    if share <= 0.0:
        return Answer(ZERO, 0.0, 0.0)
    way, passing, full = half / length(half), flow.velocity - velocity, density * math.pi * line.radius**2 * rest
    lengthways = dot(passing, way)
    sideways, scale = add_scaled(passing, -lengthways, way), density * line.radius * rest * share
    across = length(sideways) * (4 / 3 * (line.pressure_drag + line.viscous_drag) + 2 / 3 * line.lift)
    across = scale * (across + 0.5 * math.pi * line.lift * abs(lengthways))
    along, added = scale * math.pi * line.viscous_drag * length(passing), line.added_mass * full * share
    stiffness = full * weather.gravity * rate
    radiation = 2.0 * line.wave_damping * math.sqrt(stiffness * (full * share + added))
    force = add_scaled(flow.acceleration, weather.gravity, Z_AXIS) * (full * share) + Z_AXIS * (radiation * passing.z)
    force += (
        sideways * across
        + way * (along * lengthways)
        + add_scaled(flow.acceleration, -dot(flow.acceleration, way), way) * added
    )
    capped, upwards = (
        min(1.0, line.max_force / max(length(force), 1e-300)),
        kick * (radiation + 0.25 * kick * stiffness),
    )
    return Answer(
        force * capped, capped * (added + kick * across + upwards), capped * (kick * along + upwards * abs(way.z))
    )


# A damper of m/k towards the speed  u + F k/m  gives the impulse  F k − m (u⁺ − u).
@helper
def _write_rows(room: Transients, index: int, arm: Vec3, way: Vec3, answer: Answer, size: float, kick: float) -> None:
    body = room.bodies[index]
    if not (body.is_dynamic and (answer.across > 0.0 or dot(answer.force, answer.force) > 0.0)):
        return
    body.is_stirred = True
    block, side = open_block(room, size, True, False), perpendicular(way)
    add_body(room, block, index, ZERO)
    for axis in range(3):
        direction = way if axis == 0 else side if axis == 1 else cross(way, side)
        mass, entry = (
            (answer.across if axis else answer.along) + _LEAST_MASS * body.mass,
            Vec6(direction, cross(arm, direction)),
        )
        row = add_row(room, block, SPRING)
        add_entry(room, block, index, entry)
        row.damping = mass / kick
        row.speed = dot(entry, Vec6(body.last_velocity, body.last_spin)) + dot(answer.force, direction) * kick / mass


@kernel
def write_cable_fluid_rows(
    media: Media, lines: Array[Line], segments: Array[Segment], flows: Array[Flow], room: Transients, clock: Clock
) -> None:
    for index in range(len(segments)):
        segment = segments[index]
        body, line = room.bodies[segment.body], lines[segment.line]
        half = rotate(body.orientation, segment.half)
        answer = _answer(
            media, room, line, flows, body.position, half, 2.0 * length(half), body.last_velocity, clock.kick
        )
        _write_rows(room, segment.body, ZERO, half / length(half), answer, body.radius, clock.kick)


@kernel
def write_wire_fluid_rows(
    media: Media,
    lines: Array[Line],
    number: int,
    arrays: WireArrays,
    flows: Array[Flow],
    room: Transients,
    clock: Clock,
) -> None:
    """After the wire's own. Each knot takes the near halves of its two segments."""
    points, line = arrays.points, lines[number]
    for index in range(arrays.wire[0].knot_count):
        knot, total, heading = arrays.knots[index], Answer(ZERO, 0.0, 0.0), ZERO
        body = room.bodies[knot.body]
        for side in range(2):
            start, own = (knot.last, points[knot.last]) if side else (knot.first - 1, points[knot.first])
            if has_segment(arrays, start):
                half = (points[start + 1].position - points[start].position) * 0.25
                middle, rest = add_scaled(own.position, 2.0 * side - 1.0, half), 0.5 * rest_length(points, start)
                velocity = own.velocity_after if side else own.velocity_before
                answer = _answer(media, room, line, flows, middle, half, rest, velocity, clock.kick)
                total = Answer(total.force + answer.force, total.across + answer.across, total.along + answer.along)
                heading += half
        way = heading / length(heading) if length(heading) > 0.0 else X_AXIS
        if body.is_dynamic:
            _write_rows(
                room,
                knot.body,
                (knot.arm_before + knot.arm_after) * 0.5,
                way,
                total,
                arrays.wire[0].spacing,
                clock.kick,
            )
