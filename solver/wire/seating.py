"""Keeps each contact where the wire leaves its rod, and slides it along the rod as far as friction lets it.

A rod is a line with a radius: the axis of a cylinder, a cone or a capsule, an edge, or without a
length the centre of a ball. The wire passes it anticlockwise about its axis.
"""

from __future__ import annotations

import math

from ..collision.records import CAPSULE, FRUSTUM, MESH, SPHERE, Collider
from ..jit import Array, helper
from ..math.rotations import clamp, rotate, unrotate
from ..math.vectors import ZERO, Vec3, add_scaled, cross, dot, length, with_lane
from .outlines import is_in_groove_of, sense_of, take_piece
from .path import has_room, insert_after, segment_length, unit
from .records import CONTACT, LEAVING, STAYING, Point, Surroundings, WireArrays
from .surfaces import find_touches, pose_of

# The most that one contact turns the wire, on a rod that is thick beside it and on an edge.
_THICK_TURN, _THIN_TURN = 0.6, 1.6
# In m/s. A wrap slides as a whole only over several sweeps, since each contact looks to its neighbours.
_FASTEST_SLIDE, _SETTLED_SPEED = 10.0, 0.02
_MAX_SWEEPS = _MAX_PIECES = 8
# In radii of the wire: how far past its rod's end a contact is let go.
_OVERSHOOT = 0.05


@helper
def idle_spin(shape: Collider, local_spin: Vec3) -> Vec3:
    """The part of a spin that leaves the shape's surface where it is. Contacts do not ride along with it."""
    if shape.kind == SPHERE:
        return local_spin
    return with_lane(ZERO, 2, local_spin.z) if shape.kind in (CAPSULE, FRUSTUM) else ZERO


@helper
def idle_spin_under(shape: Collider, point: Point, local_spin: Vec3) -> Vec3:
    return point.rod_axis * dot(local_spin, point.rod_axis) if point.is_in_groove else idle_spin(shape, local_spin)


@helper
def rod_centre(point: Point) -> Vec3:
    return add_scaled(point.rod_start, point.along, point.rod_axis)


@helper
def local_position(point: Point) -> Vec3:
    return add_scaled(rod_centre(point), point.lift, point.outward)


@helper
def _path_radius(point: Point, radius: float) -> float:
    own = max(point.rod_radius + point.rod_slope * point.along, 0.0)
    return own if point.is_in_groove else own + radius * math.sqrt(1.0 + point.rod_slope * point.rod_slope)


@helper
def _is_sharp(points: Array[Point], index: int, radius: float) -> bool:
    """Not on an edge right beside another contact, where dividing could wind the wire round the edge."""
    point = points[index]
    if _path_radius(point, radius) > 2.0 * radius:
        return point.turn > _THICK_TURN
    nearest = min(
        length(points[index - 1].position - point.position), length(points[index + 1].position - point.position)
    )
    return point.turn > _THIN_TURN and nearest > 3.0 * radius


@helper
def _tangent_angle(ahead: float, out: float, radius: float, is_new: bool) -> float:
    """From `outward` to where the tangent from a point that lies ahead touches the circle."""
    angle, distance = math.atan2(ahead, out), math.hypot(ahead, out)
    if distance < radius:  # from within, the angle means ever less
        return clamp(angle, -0.5, 0.5) * (distance / radius) ** 2
    # A rod that has only just been passed can be more than half a turn behind.
    return angle + (math.tau if is_new and angle < -0.5 * math.pi else 0.0) - math.acos(radius / distance)


# Tangents that touch a circle of radius ρ an angle φ apart meet at  ρ / cos(φ/2)  from its centre,
# and are  ρ (2 tan(φ/2) − φ)  longer than the arc.
@helper
def _set_corner(point: Point, radius: float, angle: float, turn: float, squareness: float) -> None:
    path_radius, half = _path_radius(point, radius), 0.5 * clamp(turn, 0.0, 2.0)
    point.outward = unit(point.outward * math.cos(angle) + cross(point.rod_axis, point.outward) * math.sin(angle))
    point.turn, point.lift = turn, path_radius / math.cos(half)
    point.shortcut = 2.0 * path_radius * (math.tan(half) - half) * squareness


@helper
def _find_corner(point: Point, before: Vec3, after: Vec3, radius: float, is_new: bool) -> None:
    """The neighbours are in the collider's frame."""
    here = local_position(point)
    heading = unit(unit(after - here) + unit(here - before))
    if point.rod_length == 0.0 and length(cross(point.outward, heading)) > 1e-3:
        point.rod_axis = unit(cross(point.outward, heading))
    centre, ahead, path_radius = rod_centre(point), cross(point.rod_axis, point.outward), _path_radius(point, radius)
    before, after = before - centre, after - centre
    entry = -_tangent_angle(-dot(before, ahead), dot(before, point.outward), path_radius, is_new)
    leaving = _tangent_angle(dot(after, ahead), dot(after, point.outward), path_radius, is_new)
    if leaving + point.leeway <= entry:
        point.fate, point.turn = LEAVING, 0.0
    else:
        _set_corner(
            point, radius, 0.5 * (entry + leaving), max(leaving - entry, 0.0), length(cross(heading, point.rod_axis))
        )


# With t the unit vectors to the neighbours and e the rod's direction, the wire pulls along the rod with
# f = Σ t · e  of its tension. That falls to zero where the path, unfolded about the rod, is straight. Friction
# takes up to μ N. While the wire runs over the contact by d, a slide δ shares it:  f = μ N δ / √(δ² + d²).
@helper
def _free_slide(point: Point, before: Vec3, after: Vec3, side: Vec3, substep: float) -> float:
    here = local_position(point)
    before, after = before - here, after - here
    resultant, back, ahead = unit(before) + unit(after), length(cross(before, side)), length(cross(after, side))
    pull, friction = dot(resultant, side), point.friction if point.is_sliding else point.static_friction
    grip = friction * length(add_scaled(resultant, -pull, side))
    to_straight = abs(dot(before, side) * ahead + dot(after, side) * back) / max(back + ahead, 1e-150)
    slide = to_straight * max(1.0 - grip / max(abs(pull), 1e-150), 0.0)
    if point.is_sliding:
        running = abs(point.slip * pull) * substep / math.sqrt(max(grip * grip - pull * pull, 1e-150))
        slide = max(slide, min(running, to_straight))
    return math.copysign(min(slide, _FASTEST_SLIDE * substep), pull)


@helper
def _blocked_slide(
    around: Surroundings, point: Point, on_rod: Vec3, side: Vec3, normal: Vec3, pull: Vec3, slide: float, radius: float
) -> float:
    """The slide that other surfaces leave, or need; all in the world. On a gentle one the contact moves on."""
    least, most = -math.inf, math.inf
    for place in range(find_touches(around, on_rod, 1.01 * radius + abs(slide), 0.0, 0.0)):
        touch = around.touches[place]
        lean, gap = dot(touch.normal, side), touch.distance - radius
        is_own = touch.collider == point.collider and around.colliders[point.collider].kind != MESH
        if abs(lean) < 0.02 or is_own or is_in_groove_of(around, point, touch.collider):
            continue
        limit = clamp(-gap / lean, -radius, math.inf) if lean < 0.0 else clamp(-gap / lean, -math.inf, radius)
        least, most = (least, min(most, limit)) if lean < 0.0 else (max(least, limit), most)
        onward = unit(add_scaled(side, -lean, touch.normal)) * math.copysign(1.0, slide)
        is_stopped = lean * slide < 0.0 and abs(limit) < 0.1 * radius and dot(touch.normal, normal) > 0.4
        if is_stopped and dot(pull, onward) > (point.static_friction + 0.02) * abs(dot(pull, touch.normal)):
            point.position += onward * (2.0 * radius)
            point.fate = LEAVING
    return clamp(slide, least, most) if least <= most else 0.5 * (least + most)


@helper
def _slide_in_groove(around: Surroundings, point: Point, travel: float) -> None:
    """Along the rod, to the end of its piece at most, where it takes the next."""
    groove, sense = around.grooves[point.collider], sense_of(around, point)
    wanted = (point.along + travel) * sense
    height = clamp(wanted, around.outlines[point.piece].height, around.outlines[point.piece + 1].height)
    point.along, piece = height * sense, point.piece + (1 if wanted > height else -1)
    if height != wanted and groove.first <= piece < groove.end - 1:
        take_piece(around, point, piece)
    elif height != wanted:
        point.fate = LEAVING


@helper
def _seat_once(
    around: Surroundings, points: Array[Point], index: int, radius: float, substep: float, is_new: bool
) -> float:
    point = points[index]
    shape = around.colliders[point.collider]
    origin, orientation = pose_of(around, shape)
    before = unrotate(orientation, points[index - 1].position - origin)
    after = unrotate(orientation, points[index + 1].position - origin)
    own_radius = max(radius + shape.rest_offset, 0.1 * radius)
    _find_corner(point, before, after, own_radius, is_new)
    point.position = origin + rotate(orientation, local_position(point))
    if point.fate == LEAVING or point.turn == 0.0:
        return 0.0
    side = unit(add_scaled(point.rod_axis, point.rod_slope, point.outward))
    slide = _free_slide(point, before, after, side, substep)
    if abs(slide) < 1e-4 * radius and not is_new:
        return 0.0
    on_rod = add_scaled(rod_centre(point), _path_radius(point, own_radius), point.outward)
    pull = unit(points[index - 1].position - point.position) + unit(points[index + 1].position - point.position)
    normal = rotate(orientation, unit(add_scaled(point.outward, -point.rod_slope, point.rod_axis)))
    slide = _blocked_slide(
        around, point, origin + rotate(orientation, on_rod), rotate(orientation, side), normal, pull, slide, radius
    )
    if point.fate == LEAVING:
        return 0.0
    if point.rod_length == 0.0:
        point.outward = unit(add_scaled(point.outward, clamp(slide / point.lift, -0.2, 0.2), point.rod_axis))
        point.rod_axis = unit(add_scaled(point.rod_axis, -dot(point.rod_axis, point.outward), point.outward))
    elif point.is_in_groove:
        start = local_position(point)
        _slide_in_groove(around, point, slide * dot(side, point.rod_axis))
        point.lift = _path_radius(point, own_radius) / math.cos(0.5 * min(point.turn, 2.0))
        slide = length(local_position(point) - start)
    else:
        along = point.along + slide * dot(side, point.rod_axis)
        point.along = clamp(along, -_OVERSHOOT * radius, point.rod_length + _OVERSHOOT * radius)
        point.fate = LEAVING if point.along != along else point.fate
        point.lift = _path_radius(point, own_radius) / math.cos(0.5 * min(point.turn, 2.0))
    point.position = origin + rotate(orientation, local_position(point))
    return abs(slide)


@helper
def seat(around: Surroundings, points: Array[Point], index: int, radius: float, substep: float, is_new: bool) -> float:
    """Move the contact to its place between its neighbours, or mark it as leaving. Returns how far it slid."""
    point, slid, earlier = points[index], 0.0, -1
    for _ in range(_MAX_PIECES):
        piece = point.piece
        slid += _seat_once(around, points, index, radius, substep, is_new)
        if point.piece == piece or point.piece == earlier:  # in a valley, each flank sends it back to the other
            break
        earlier = piece
    return slid


@helper
def seat_contacts(around: Surroundings, arrays: WireArrays, substep: float) -> None:
    """A contact that moves along the wire passes its material."""
    wire, points = arrays.wire[0], arrays.points
    for sweep in range(_MAX_SWEEPS):
        furthest = 0.0
        for place in range(1, wire.point_count - 1):
            index = wire.point_count - 1 - place if sweep & 1 else place
            if points[index].kind == CONTACT and points[index].fate == STAYING:
                before, after = segment_length(points, index - 1), segment_length(points, index)
                slid = seat(around, points, index, wire.radius, substep, False)
                before, after = before - segment_length(points, index - 1), after - segment_length(points, index)
                points[index].station -= 0.5 * (before - after)
                if slid > 0.0:  # the solver took it as stuck, and slack that came at once would drop the load
                    points[index - 1].spare += 0.5 * (before + after)
                    points[index].spare += 0.5 * (before + after)
                furthest = max(furthest, slid)
        if furthest < _SETTLED_SPEED * substep:
            break


@helper
def split_sharp_contacts(around: Surroundings, arrays: WireArrays) -> None:
    wire, points, index = arrays.wire[0], arrays.points, 1
    while index < wire.point_count - 1:
        point = points[index]
        if point.kind != CONTACT or not _is_sharp(points, index, wire.radius) or not has_room(arrays):
            index += 1
            continue
        shape = around.colliders[point.collider]
        origin, orientation = pose_of(around, shape)
        heading = unit(
            unit(points[index + 1].position - point.position) + unit(point.position - points[index - 1].position)
        )
        along_rod = dot(unrotate(orientation, heading), point.rod_axis)
        squareness = math.sqrt(max(1.0 - along_rod * along_rod, 0.04))
        first_length, second_length = segment_length(points, index - 1), segment_length(points, index)
        arrays.templates[1] = point
        twin, turn = insert_after(arrays, index, 1), point.turn
        own_radius = max(wire.radius + shape.rest_offset, 0.1 * wire.radius)
        for side in range(2):
            half, sign = points[index + side], 2.0 * side - 1.0
            back = _path_radius(half, own_radius) * (math.tan(0.5 * min(turn, 2.0)) - math.tan(0.25 * min(turn, 2.0)))
            if half.rod_length > 0.0 and not half.is_in_groove:
                half.along = clamp(half.along + sign * back * along_rod / squareness, 0.0, half.rod_length)
            _set_corner(half, own_radius, 0.25 * sign * turn, 0.5 * turn, squareness)
            half.position = origin + rotate(orientation, local_position(half))
        point.spare = 0.0
        point.station += segment_length(points, index - 1) - first_length
        twin.station += second_length - segment_length(points, index + 1)
        point.spare = twin.station - point.station - segment_length(points, index)
        point.is_swept = True
