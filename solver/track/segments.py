"""Merges runs of shoes into segments while they are straight.

A segment is too stiff once a hinge at its end has to bend for it, so it then sheds the shoe at that end.
"""

from __future__ import annotations

from ..dynamics.merging import merge, split
from ..dynamics.rows import Rows
from ..dynamics.state import Rigid
from ..jit import Array, helper
from ..math.vectors import dot
from .records import TrackArrays, TrackRecord
from .teeth import centre_of

_SPLIT_OVER_MERGE_ANGLE = 2.0
# In pitches along the track from a wheel that bends it.
_CLEARANCE = 1.0


@helper
def segment_end(arrays: TrackArrays, track: TrackRecord, first: int) -> int:
    end = first + 1
    while end < track.first_shoe + track.shoe_count and arrays.shoes[end].is_fused:
        end += 1
    return end


@helper
def _may_be_fused(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord, index: int) -> bool:
    shoe, after = (
        arrays.shoes[index],
        index + 1 if index + 1 < track.first_shoe + track.shoe_count else track.first_shoe,
    )
    limit = track.merge_angle * (_SPLIT_OVER_MERGE_ANGLE if shoe.is_fused else 1.0)
    if max(abs(arrays.shoes[index - 1].bend), abs(shoe.bend), abs(arrays.shoes[after].bend)) >= limit:
        return False
    for place in range(track.first_wheel, track.first_wheel + track.wheel_count):
        wheel = arrays.wheels[place]
        if wheel.splits_segments:
            way = centre_of(bodies, wheel) - shoe.pin
            if dot(way, way) < wheel.radius**2 + (_CLEARANCE * track.length) ** 2:
                return False
    return True


@helper
def _regroup(bodies: Array[Rigid], arrays: TrackArrays, track: TrackRecord, first: int, end: int) -> None:
    for index in range(first, end):
        if bodies[arrays.shoes[index].body].leader < 0:
            split(bodies, arrays.shoes[index].body)
    while first < end:
        last = segment_end(arrays, track, first)
        for index in range(first, last):
            if index != (first + last) // 2:
                merge(bodies, arrays.shoes[(first + last) // 2].body, arrays.shoes[index].body)
        first = last


@helper
def review_segments(bodies: Array[Rigid], system: Rows, arrays: TrackArrays, track: TrackRecord) -> None:
    """The first hinge is never fused, so no segment runs over the end of the list."""
    first = track.first_shoe
    for index in range(track.first_shoe + 1, track.first_shoe + track.shoe_count):
        shoe, end = arrays.shoes[index], segment_end(arrays, track, index)
        is_fused = end - first <= track.shoes_per_segment and _may_be_fused(bodies, arrays, track, index)
        if is_fused != shoe.is_fused:
            shoe.is_fused, block = is_fused, system.blocks[shoe.block]
            _regroup(bodies, arrays, track, first, end)
            for row in range(block.first_row, block.first_row + block.row_count):
                system.rows[row].has_history = False
        first = first if is_fused else index
