"""Merges runs of shoes into segments while they are straight, and shoes with the wheel whose teeth they sit in.

A segment is too stiff once a hinge at its end has to bend for it, so it then sheds the shoe at that end.
"""

from __future__ import annotations

import math

from ..dynamics.merging import leave, merge, split
from ..dynamics.rows import Rows
from ..dynamics.state import Rigid
from ..jit import Array, helper
from ..math.rotations import rotate, rotation_vector, turned, unrotate
from ..math.vectors import X_AXIS, Y_AXIS, ZERO, Vec3, cross, dot, length
from .records import Shoe, TrackArrays, TrackRecord
from .teeth import centre_of

_SPLIT_OVER_MERGE_ANGLE = 2.0
# The bend that is frozen in must be far less than those beside it may be, or a machine rides on an arc.
_FROZEN_OVER_MERGE_ANGLE = 0.125
# In pitches along the track from a wheel that bends it.
_CLEARANCE = 1.0
_STRAIGHTENING_SECONDS = 0.1
# In pitches per second, at which the hinges at its ends still follow.
_STRAIGHTENING_SPEED = 0.25


@helper
def segment_end(arrays: TrackArrays, track: TrackRecord, first: int) -> int:
    end = first + 1
    while end < track.first_shoe + track.shoe_count and arrays.shoes[end].is_fused:
        end += 1
    return end


@helper
def _forget_rates(system: Rows, shoe: Shoe) -> None:
    block = system.blocks[shoe.block]
    for row in range(block.first_row, block.first_row + block.row_count):
        system.rows[row].has_history = False


@helper
def _may_be_fused(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord, index: int) -> bool:
    shoe, after = (
        arrays.shoes[index],
        index + 1 if index + 1 < track.first_shoe + track.shoe_count else track.first_shoe,
    )
    limit = track.merge_angle * (_SPLIT_OVER_MERGE_ANGLE if shoe.is_fused else 1.0)
    if max(abs(arrays.shoes[index - 1].bend), abs(shoe.bend), abs(arrays.shoes[after].bend)) >= limit:
        return False
    if not shoe.is_fused and abs(shoe.bend) >= _FROZEN_OVER_MERGE_ANGLE * track.merge_angle:
        return False
    if shoe.is_carried or arrays.shoes[index - 1].is_carried:
        return False
    for place in range(track.first_wheel, track.first_wheel + track.wheel_count):
        wheel = arrays.wheels[place]
        if wheel.splits_segments:
            way = centre_of(bodies, wheel) - shoe.pin
            if dot(way, way) < wheel.radius**2 + (_CLEARANCE * track.length) ** 2:
                return False
    return True


@helper
def _merge_squarely(bodies: Array[Rigid], leader: int, shoe: Shoe, centre: Vec3, axle: Vec3) -> None:
    """Into this plane of the leader's. A sideways bend that was frozen in would steer the track off its wheels."""
    merge(bodies, leader, shoe.body)
    member, tilt = bodies[shoe.body], cross(unrotate(bodies[leader].orientation, shoe.across), axle)
    member.seat_orientation = turned(member.seat_orientation, tilt)
    member.seat_position -= axle * dot(member.seat_position - centre, axle)


@helper
def review_carried(bodies: Array[Rigid], system: Rows, arrays: TrackArrays, shoe: Shoe, after: Shoe) -> None:
    """The wheel may have been made kinematic since the last substep."""
    wheel = arrays.wheels[shoe.held_by].body if shoe.held_by >= 0 else -1
    is_carried = wheel >= 0 and shoe.is_seated and after.is_seated and after.held_by == shoe.held_by
    is_carried = (
        is_carried and bodies[wheel].is_dynamic and not (bodies[wheel].is_locked or shoe.is_fused or after.is_fused)
    )
    if is_carried and not shoe.is_carried:
        _merge_squarely(bodies, wheel, shoe, arrays.wheels[shoe.held_by].centre, arrays.wheels[shoe.held_by].axle)
    elif shoe.is_carried and not is_carried:
        leave(bodies, shoe.body)
        _forget_rates(system, shoe)
        _forget_rates(system, after)
    shoe.is_carried = is_carried


@helper
def _regroup(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord, first: int, end: int) -> None:
    for index in range(first, end):
        if bodies[arrays.shoes[index].body].leader < 0:
            split(bodies, arrays.shoes[index].body)
    while first < end:
        last = segment_end(arrays, track, first)
        leader = arrays.shoes[(first + last) // 2].body
        axle = rotate(bodies[leader].origin_orientation, Y_AXIS)
        for index in range(first, last):
            if arrays.shoes[index].body != leader:
                _merge_squarely(bodies, leader, arrays.shoes[index], ZERO, axle)
        first = last


@helper
def straighten_segments(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord, duration: float) -> None:
    """As tension would. The small bends that shoes are fused with would add up, and leave the run an arc."""
    first = track.first_shoe
    while first < track.first_shoe + track.shoe_count:
        last = segment_end(arrays, track, first)
        middle = (first + last) // 2
        along = rotate(bodies[arrays.shoes[middle].body].origin_orientation, X_AXIS)
        sag = 1e-30
        for index in range(first, last):
            if index != middle:
                sag = max(sag, length(cross(bodies[arrays.shoes[index].body].seat_position, along)))
        share = min(duration / _STRAIGHTENING_SECONDS, duration * _STRAIGHTENING_SPEED * track.length / sag, 1.0)
        for index in range(first, last):
            if index != middle:
                member, pitches = bodies[arrays.shoes[index].body], index - middle
                distance = math.copysign(max(length(member.seat_position), abs(pitches) * track.length), pitches)
                member.seat_position += (along * distance - member.seat_position) * share
                turn = rotation_vector(member.seat_orientation) * -share
                member.seat_orientation = turned(member.seat_orientation, turn)
        first = last


@helper
def review_segments(bodies: Array[Rigid], system: Rows, arrays: TrackArrays, track: TrackRecord) -> None:
    """The first hinge is never fused, so no segment runs over the end of the list."""
    first = track.first_shoe
    for index in range(track.first_shoe + 1, track.first_shoe + track.shoe_count):
        shoe, end = arrays.shoes[index], segment_end(arrays, track, index)
        is_fused = end - first <= track.shoes_per_segment and _may_be_fused(bodies, arrays, track, index)
        if is_fused != shoe.is_fused:
            shoe.is_fused = is_fused
            _regroup(bodies, arrays, track, first, end)
            _forget_rates(system, shoe)
        first = first if is_fused else index
