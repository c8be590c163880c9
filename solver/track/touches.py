"""Where a track bears on a wheel: with its pins on teeth, and with the shoes' inner faces on a roller.

Shoes know their inside, so no wheel can pass through them. A touch is found at the poses after the substep,
as they are foreseen, or a roller would catch on the start of each shoe.
"""

from __future__ import annotations

import math

from ..dynamics.rows import DRIVE, STOP, Rows, lookahead_rate
from ..dynamics.state import Clock
from ..dynamics.touches import add_friction, add_point_row, open_pair, touch_forces
from ..dynamics.transients import Transients
from ..jit import Array, helper
from ..math.rotations import rotate
from ..math.vectors import ZERO, Vec3, add_scaled, cross, dot, length
from .records import Shoe, Touch, TrackArrays, TrackRecord, TrackWheelRecord

# In pitches, beside what the wheel travels in the substep.
_MARGIN = 0.25
# A guide steers the shoes back to its plane in this many substeps.
_GUIDING_SUBSTEPS = 8.0


@helper
def _measure(touch: Touch, track: TrackRecord, wheel: TrackWheelRecord, before: Shoe, shoe: Shoe, centre: Vec3) -> None:
    """The gap is endless where another shoe is nearer."""
    way, outward = shoe.next_pin - centre, cross(shoe.next_along, shoe.next_across)
    place, touch.gap = -dot(way, shoe.next_along), math.inf
    if wheel.is_geared or (place < 0.0 and dot(centre - before.next_pin, before.next_along) > track.length):
        way = add_scaled(way, -dot(way, shoe.next_across), shoe.next_across)
        if dot(way, outward) > 0.0:
            touch.normal, touch.gap = way / length(way), length(way) - wheel.radius
    elif 0.0 <= place <= track.length and dot(way, outward) > 0.0:
        touch.normal, touch.gap = outward, dot(way, outward) - wheel.radius


@helper
def _write_touch(
    room: Transients, touch: Touch, track: TrackRecord, wheel: TrackWheelRecord, shoe: Shoe, forces: Vec3, clock: Clock
) -> None:
    body, own = room.bodies[wheel.body], room.bodies[shoe.body]
    centre = rotate(body.next_orientation, wheel.centre)
    arm = add_scaled(centre, wheel.radius - 0.5 * track.thickness, touch.normal)
    own_arm = add_scaled(body.next_position + arm - own.next_position, touch.gap, touch.normal)
    block = open_pair(room, wheel.body, shoe.body, 0.5 * track.thickness, True)
    block.is_new, touch.first_row = False, block.first_row
    stop = add_point_row(room, block, STOP, arm, own_arm, touch.normal)
    stop.violation = touch.gap - clock.substep * lookahead_rate(room.bodies, room.system, block, 0)
    stop.min_force, stop.force = 0.0, forces.x
    block.is_new = clock.last_substep == 0.0
    if not wheel.is_geared:
        along, across = cross(shoe.next_across, touch.normal), ZERO if wheel.is_guide else shoe.next_across
        add_friction(room, block, arm, own_arm, along, across, wheel.friction, forces, touch.is_sliding)
    if wheel.is_guide:
        offset = dot(shoe.next_pin - body.next_position - centre, shoe.next_across)
        add_point_row(room, block, DRIVE, arm, own_arm, shoe.next_across).speed = -offset / (
            _GUIDING_SUBSTEPS * clock.substep
        )


@helper
def write_touches(room: Transients, arrays: TrackArrays, track: TrackRecord, index: int, clock: Clock) -> None:
    wheel, count = arrays.wheels[index], track.shoe_count
    body = room.bodies[wheel.body]
    centre = body.next_position + rotate(body.next_orientation, wheel.centre)
    margin = _MARGIN * track.length + length(body.velocity) * clock.substep
    reach = wheel.radius + margin + track.length
    for place in range(count):
        shoe, touch = arrays.shoes[track.first_shoe + place], arrays.touches[wheel.first_touch + place]
        touch.gap, touch.first_row = math.inf, -1
        is_seated = shoe.held_by == index and shoe.is_seated
        if dot(shoe.next_pin - centre, shoe.next_pin - centre) < reach * reach and not is_seated:
            _measure(touch, track, wheel, arrays.shoes[track.first_shoe + (place + count - 1) % count], shoe, centre)
    for place in range(count):
        touch = arrays.touches[wheel.first_touch + place]
        if touch.gap < margin:
            forces = touch.forces
            for step in (1, count - 1):  # a roller takes its load along to the next shoe
                other = arrays.touches[wheel.first_touch + (place + step) % count]
                if other.gap >= margin and other.forces.x > 0.0 and not wheel.is_geared:
                    forces, touch.is_sliding = forces + other.forces, other.is_sliding
            _write_touch(room, touch, track, wheel, arrays.shoes[track.first_shoe + place], forces, clock)


@helper
def keep_touches(system: Rows, touches: Array[Touch], wheel: TrackWheelRecord, count: int) -> None:
    for index in range(wheel.first_touch, wheel.first_touch + count):
        touch = touches[index]
        touch.forces, touch.is_sliding = ZERO, True
        if touch.first_row >= 0 and wheel.is_geared:
            touch.forces = Vec3(system.rows[touch.first_row].force, 0.0, 0.0)
        elif touch.first_row >= 0:
            touch.forces = touch_forces(system, touch.first_row)
            touch.is_sliding = system.rows[touch.first_row + 1].is_sliding
