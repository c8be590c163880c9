"""What tracks do in a substep."""

from __future__ import annotations

from ..collision.records import Collider, Contact, ContactPoint
from ..dynamics.rows import Rows
from ..dynamics.state import Clock, Rigid
from ..dynamics.transients import Transients
from ..jit import Array, helper, kernel
from ..math.rotations import compose, rotate
from ..math.vectors import X_AXIS, Y_AXIS, Quat, Vec3, add_scaled, dot
from .hinges import bend_between, look_ahead_hinge, write_hinge
from .records import ALONG, Shoe, TrackArrays, TrackRecord
from .segments import review_carried, review_segments, segment_end, straighten_segments
from .teeth import engage_teeth, look_ahead_tooth, write_tooth
from .thinning import thin_hinge, thin_segment
from .touches import keep_touches, write_touches

_PEAK_KEPT = 0.95


@helper
def _axes_and_pin(track: TrackRecord, body: Rigid, position: Vec3, orientation: Quat) -> tuple[Vec3, Vec3, Vec3]:
    frame = compose(orientation, body.origin_orientation)
    along = rotate(frame, X_AXIS)
    return along, rotate(frame, Y_AXIS), add_scaled(position, -0.5 * track.length, along)


@helper
def _shoe_before(arrays: TrackArrays, track: TrackRecord, index: int) -> Shoe:
    return arrays.shoes[index - 1 if index > track.first_shoe else index + track.shoe_count - 1]


@helper
def _is_hinged(before: Shoe, shoe: Shoe) -> bool:
    return not (shoe.is_fused or (shoe.is_carried and before.is_carried))


@helper
def _foresee(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord) -> None:
    for index in range(track.first_shoe, track.first_shoe + track.shoe_count):
        shoe = arrays.shoes[index]
        body = bodies[shoe.body]
        shoe.next_along, shoe.next_across, shoe.next_pin = _axes_and_pin(
            track, body, body.next_position, body.next_orientation
        )


@helper
def _write_rows(room: Transients, arrays: TrackArrays, track: TrackRecord, clock: Clock) -> None:
    bodies, system = room.bodies, room.system
    for index in range(track.first_shoe, track.first_shoe + (track.shoe_count if track.shoes_per_segment else 0)):
        review_carried(bodies, system, arrays, _shoe_before(arrays, track, index), arrays.shoes[index])
    for index in range(track.first_shoe, track.first_shoe + track.shoe_count):
        shoe, before = arrays.shoes[index], _shoe_before(arrays, track, index)
        if _is_hinged(before, shoe):
            write_hinge(
                track, before, shoe, bodies[before.body], bodies[shoe.body], system, system.blocks[shoe.block], clock
            )
        if shoe.held_by >= 0 and not shoe.is_carried:
            write_tooth(room, track, arrays.wheels[shoe.held_by], shoe)
    for index in range(track.first_wheel, track.first_wheel + track.wheel_count):
        write_touches(room, arrays, track, index, clock)


@kernel
def write_track_rows(arrays: TrackArrays, room: Transients, clock: Clock, only_ahead: bool) -> None:
    bodies, system = room.bodies, room.system
    for number in range(len(arrays.tracks)):
        track = arrays.tracks[number]
        _foresee(bodies, arrays, track)
        if not only_ahead:
            _write_rows(room, arrays, track, clock)
        for index in range(track.first_shoe, track.first_shoe + track.shoe_count):
            shoe, before = arrays.shoes[index], _shoe_before(arrays, track, index)
            if _is_hinged(before, shoe):
                block = system.blocks[shoe.block]
                look_ahead_hinge(track, before, shoe, bodies[before.body], bodies[shoe.body], system, block, clock)
            if shoe.held_by >= 0 and not shoe.is_carried:
                wheel = arrays.wheels[shoe.held_by]
                look_ahead_tooth(system, bodies[wheel.body], wheel, shoe)


@kernel
def thin_track_contacts(
    arrays: TrackArrays, colliders: Array[Collider], contacts: Array[Contact], points: Array[ContactPoint]
) -> None:
    for number in range(len(arrays.tracks)):
        track = arrays.tracks[number]
        start, end = track.first_shoe, track.first_shoe + track.shoe_count
        for index in range(start, end):
            place = colliders[arrays.shoes[index].collider].first_contact
            while place >= 0:
                contact = contacts[place]
                for point in range(contact.first_point, contact.first_point + contact.point_count):
                    points[point].is_idle = False
                place = contact.next_of_b
        first = start
        while first < end and track.reduces_contacts:
            first, before = segment_end(arrays, track, first), first
            if first - before > 1:
                thin_segment(arrays, track, colliders, contacts, points, before, first)
        for index in range(start, end if track.reduces_contacts else start):
            if not arrays.shoes[index].is_fused:
                thin_hinge(track, _shoe_before(arrays, track, index), arrays.shoes[index], colliders, contacts, points)


@kernel
def settle_tracks(bodies: Array[Rigid], arrays: TrackArrays, system: Rows, duration: float) -> None:
    """After the bodies have moved for `duration`, which is zero at the start."""
    for number in range(len(arrays.tracks)):
        track = arrays.tracks[number]
        start, end = track.first_shoe, track.first_shoe + track.shoe_count
        track.overlap = max(track.overlap - track.release_rate * duration, 0.0)
        for index in range(start, end):
            shoe = arrays.shoes[index]
            body = bodies[shoe.body]
            shoe.along, shoe.across, shoe.pin = _axes_and_pin(track, body, body.position, body.orientation)
        track.wrapping_spin, track.peak_tension = 0.0, _PEAK_KEPT * track.peak_tension
        for index in range(start, end):
            shoe, before = arrays.shoes[index], _shoe_before(arrays, track, index)
            shoe.bend = bend_between(before, shoe)
            if duration > 0.0:
                shoe.tension = (
                    before.tension if shoe.is_fused else -system.rows[system.blocks[shoe.block].first_row + ALONG].force
                )
            spin = dot(bodies[shoe.body].last_spin - bodies[before.body].last_spin, shoe.across)
            track.peak_tension = max(track.peak_tension, shoe.tension if shoe.held_by < 0 else 0.0)
            track.wrapping_spin = max(track.wrapping_spin, abs(spin))
        for index in range(track.first_wheel, track.first_wheel + track.wheel_count):
            keep_touches(system, arrays.touches, arrays.wheels[index], track.shoe_count)
            if arrays.wheels[index].is_geared:
                engage_teeth(bodies, arrays, track, index)
        if track.shoes_per_segment:
            review_segments(bodies, system, arrays, track)
            straighten_segments(bodies, arrays, track, duration)
