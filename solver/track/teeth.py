"""The teeth of sprockets and idlers. A tooth is a radial slot that turns with its wheel, and holds one pin."""

from __future__ import annotations

import math

from ..dynamics.rows import HOLD, OFF, Rows
from ..dynamics.state import Rigid
from ..dynamics.touches import add_point_row, open_pair
from ..dynamics.transients import Transients
from ..jit import Array, helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot, length
from .records import Shoe, TrackArrays, TrackRecord, TrackWheelRecord

# In pitches.
_TOOTH_HEIGHT = 0.5


@helper
def centre_of(bodies: Array[Rigid], wheel: TrackWheelRecord) -> Vec3:
    return bodies[wheel.body].position + rotate(bodies[wheel.body].orientation, wheel.centre)


@helper
def _middle_of_wrap(bodies: Array[Rigid], arrays: TrackArrays, wheel: TrackWheelRecord, axle: Vec3) -> Vec3:
    sideways = cross(axle, centre_of(bodies, arrays.wheels[wheel.partner]) - centre_of(bodies, wheel))
    sideways = sideways / max(length(sideways), 1e-150)
    return cross(sideways, axle) * wheel.middle.x + sideways * wheel.middle.y


@helper
def engage_teeth(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord, index: int) -> None:
    wheel = arrays.wheels[index]
    orientation, centre = bodies[wheel.body].orientation, centre_of(bodies, wheel)
    axle = rotate(orientation, wheel.axle)
    middle, reach = _middle_of_wrap(bodies, arrays, wheel, axle), wheel.radius + _TOOTH_HEIGHT * track.length
    for place in range(track.first_shoe, track.first_shoe + track.shoe_count):
        shoe = arrays.shoes[place]
        spoke = add_scaled(shoe.pin - centre, -dot(shoe.pin - centre, axle), axle)
        was_seated = shoe.held_by == index and shoe.is_seated
        if shoe.held_by == index:
            shoe.held_by = -1
        elif shoe.held_by < 0 and 0.0 < dot(spoke, spoke) < reach * reach:
            shoe.tooth = unrotate(orientation, spoke / length(spoke))
        else:
            continue
        cosine = dot(spoke, middle) / length(spoke)
        if cosine >= wheel.driving_cosine and length(spoke) < reach:
            shoe.seat = shoe.seat if was_seated else length(spoke)
            shoe.held_by, shoe.is_seated = index, cosine >= wheel.seating_cosine


@helper
def _tooth_direction(wheel: TrackWheelRecord, shoe: Shoe, place: int) -> Vec3:
    return shoe.tooth if place == 0 else cross(wheel.axle, shoe.tooth) if place == 1 else wheel.axle


@helper
def write_tooth(room: Transients, track: TrackRecord, wheel: TrackWheelRecord, shoe: Shoe) -> None:
    body, block = room.bodies[wheel.body], open_pair(room, wheel.body, shoe.body, track.length, False)
    arm, own_arm = shoe.pin - body.position, shoe.pin - room.bodies[shoe.body].position
    miss = unrotate(body.orientation, arm) - add_scaled(wheel.centre, shoe.seat, shoe.tooth)
    shoe.tooth_row = block.first_row
    for place in range(3):
        direction, law = _tooth_direction(wheel, shoe, place), HOLD if place > 0 or shoe.is_seated else OFF
        row = add_point_row(room, block, law, arm, own_arm, rotate(body.orientation, direction))
        row.violation = dot(miss, direction)


@helper
def look_ahead_tooth(system: Rows, body: Rigid, wheel: TrackWheelRecord, shoe: Shoe) -> None:
    miss = unrotate(body.next_orientation, shoe.next_pin - body.next_position)
    miss -= add_scaled(wheel.centre, shoe.seat, shoe.tooth)
    for place in range(3):
        system.rows[shoe.tooth_row + place].next_violation = dot(miss, _tooth_direction(wheel, shoe, place))


def tooth_cosines(wrap: float, pitch_angle: float, engagement: float) -> tuple[float, float]:
    """Teeth always drive one pin, and hold down only those that are well inside the wrap."""
    if wrap > math.tau - pitch_angle:
        return -2.0, -2.0
    seating = min(engagement * wrap / 2, wrap / 2 - pitch_angle)
    return math.cos(max(seating, 0.55 * pitch_angle)), math.cos(seating) if seating > 0 else 2.0
