"""Surveys the ground ahead of each face of a tool, for the wedge that would fail.

With the rake α, the friction angle φ of the soil and δ on the tool, the failure plane rises from the edge at

    β = (π − α − δ − φ) / 2,

which is Rankine's angle for a smooth upright blade, and near Coulomb's otherwise.
"""

from __future__ import annotations

import math

from ..dynamics.state import Rigid
from ..jit import helper
from ..math.rotations import clamp
from ..math.vectors import Z_AXIS, Vec3, add_scaled, cross, dot, length, with_lane
from .columns import bedrock, column_near, compaction_at, height_at
from .records import Ground, Site
from .tool_records import BACK, FACES, FRONT, LEFT, LINES, Face, Line, Tool, Tools
from .tool_shape import furthest_corner, underside_over, velocity_at

# A plane wedge jams as α + δ + φ + β nears π, where real soil finds a curved way out.
_MOST_ANGLES = math.radians(162.5)
_LEAST_RAKE, _LEAST_FAILURE_ANGLE = math.radians(15), math.radians(17.5)
# Beyond these the cutting edge trails.
_LEAST_PLATE_ANGLE, _MOST_PLATE_ANGLE = math.radians(-60), math.radians(135)
# In a bank the plane is steepened until it comes out, within so many heights of the tool.
_STEEPENING, _STEEPENINGS, _REACH = math.radians(12), 3, 3.0
# In cells: how far a face moves before it cuts again.
_LEAST_ADVANCE = 0.02
_STEEPEST_EDGE = 0.8
_LEAST_SHARE_OF_SPEED = 0.4


@helper
def line_place(face: Face, line: int) -> float:
    return face.inset + (face.width - 2.0 * face.inset) * line / (LINES - 1)


@helper
def _set_angles(face: Face, tool: Tool, ground: Ground, rake: float, steepenings: int) -> None:
    friction, rake = min(math.atan(tool.friction), ground.friction_angle), clamp(rake, _LEAST_RAKE, 0.5 * math.pi)
    face.failure_angle = max(0.5 * (math.pi - rake - friction - ground.friction_angle), _LEAST_FAILURE_ANGLE)
    face.failure_angle = min(face.failure_angle + steepenings * _STEEPENING, 1.35)
    room = _MOST_ANGLES - face.failure_angle - ground.friction_angle
    face.friction_angle, face.rake = clamp(room - rake, 0.0, friction), clamp(room, 0.5 * _LEAST_RAKE, rake)


@helper
def _span(tools: Tools, number: int, start: Vec3, end: Vec3) -> None:
    face, level = tools.faces[number], with_lane(end - start, 2, 0.0)
    face.origin, face.width = start, length(level)
    face.lateral = level / face.width
    face.forward = cross(Z_AXIS, face.lateral)
    face.inset = min(face.inset, 0.25 * face.width)
    for line in range(LINES):
        tools.lines[LINES * number + line].edge_height = start.z + (end - start).z * line_place(face, line) / face.width


@helper
def _lay_front(tools: Tools, tool: Tool, ground: Ground, number: int) -> float:
    """Returns its rake. In a full bucket the soil that it holds becomes the face."""
    face = tools.faces[number]
    _span(tools, number, tool.start, add_scaled(tool.start, tool.width, tool.across))
    face.plate_angle = math.atan2(tool.back.z, -dot(tool.back, face.forward))
    face.is_active = _LEAST_PLATE_ANGLE < face.plate_angle < _MOST_PLATE_ANGLE
    fill = tool.held_mass / (tool.volume * ground.density * ground.looseness)
    deadload = clamp((fill - tool.deadload_limit) / max(1.0 - tool.deadload_limit, 0.01), 0.0, 1.0)
    return face.plate_angle + deadload * tool.chord_angle


@helper
def _lay_deformer(tools: Tools, tool: Tool, ground: Ground, number: int) -> None:
    """The back's plane is tangent to the profile, and the sides' rise from its underside."""
    face, ahead = tools.faces[number], tools.faces[number - number % FACES].forward
    face.plate_angle, length_across = 0.5 * math.pi, tool.across * tool.width
    if number % FACES == BACK:
        heel = furthest_corner(tools, tool, ahead * -math.tan(face.failure_angle) - Z_AXIS)
        _span(tools, number, heel + length_across, heel)
        return
    rear, front = furthest_corner(tools, tool, -ahead), furthest_corner(tools, tool, ahead)
    extent = ahead * dot(front - rear, ahead)
    if length(extent) < 0.25 * ground.cell:
        face.is_active = False
        return
    if number % FACES == LEFT:
        _span(tools, number, rear, rear + extent)
    else:
        _span(tools, number, rear + length_across + extent, rear + length_across)
    for line in range(LINES):
        point = add_scaled(face.origin, line_place(face, line), face.lateral)
        rise = underside_over(tools, tool, point, False)[0]
        tools.lines[LINES * number + line].edge_height = point.z + min(rise, tool.height)


@helper
def _advance(tool: Tool, face: Face, body: Rigid, ground: Ground, seconds: float, is_front: bool) -> None:
    speed, fastest = -math.inf, 0.0
    for end in range(2):
        velocity = velocity_at(body, add_scaled(face.origin, end * face.width, face.lateral))
        own = max(dot(velocity, face.forward), dot(velocity, tool.inward) if is_front else -math.inf)
        speed, fastest = (own, length(velocity)) if own > speed else (speed, fastest)
    if not (is_front or speed > max(ground.activation_speed, _LEAST_SHARE_OF_SPEED * fastest)):
        face.advance = speed = 0.0
    face.advance = max(0.0, (0.0 if face.is_cutting else face.advance) + speed * seconds)
    face.is_cutting = face.advance > _LEAST_ADVANCE * ground.cell
    face.lead = 1.5 * max(speed, 0.0) * seconds + _LEAST_ADVANCE * ground.cell


@helper
def _survey_line(site: Site, ground: Ground, face: Face, line: Line, start: Vec3, reach: float) -> bool:
    """Follows the plane until it is clear of the surface, which the last cut has left just under it."""
    slope, stride = math.tan(face.failure_angle), 0.5 * ground.cell
    clear, x, total, count = (face.lead + 0.25 * ground.cell) * slope, 0.0, 0.0, 0
    line.edge_height = max(line.edge_height, bedrock(ground, site.columns[column_near(ground, start)]))
    line.depth, line.reach, line.compaction = 0.0, 0.0, 1.0
    while x <= reach:
        point = add_scaled(start, x, face.forward)
        surface = height_at(site, ground, point) - line.edge_height
        if not x * slope - surface < clear:
            return True
        total += compaction_at(site, column_near(ground, point), max(surface - x * slope, 0.0) + 0.1 * ground.cell)
        count += 1
        line.depth, line.reach, line.compaction = (
            max(line.depth, min(surface, (x + stride) * slope + clear)),
            x,
            total / count,
        )
        x += stride
    return False


@helper
def _survey(site: Site, tools: Tools, tool: Tool, number: int, rake: float) -> None:
    ground, face = site.grounds[tool.ground], tools.faces[number]
    reach, submerged = max(_REACH * tool.height, 4.0 * ground.cell), 0
    for steepenings in range(_STEEPENINGS + 1):
        _set_angles(face, tool, ground, rake, steepenings)
        submerged = buried = 0
        for index in range(LINES):
            line, start = (
                tools.lines[LINES * number + index],
                add_scaled(face.origin, line_place(face, index), face.lateral),
            )
            buried += int(not _survey_line(site, ground, face, line, start, reach))
            submerged += int(line.depth > 0.0)
        if 4 * buried < LINES:
            break
    face.submerged_share = submerged / LINES


@helper
def survey_faces(site: Site, tools: Tools, index: int, body: Rigid) -> None:
    tool = tools.tools[index]
    ground, is_level = site.grounds[tool.ground], abs(tool.across.z) < _STEEPEST_EDGE
    for number in range(FACES * index, FACES * (index + 1)):
        face, rake = tools.faces[number], 0.5 * math.pi
        face.is_active, face.inset = tool.is_near and is_level, ground.cell
        if face.is_active and number % FACES == FRONT:
            rake = _lay_front(tools, tool, ground, number)
        elif face.is_active:
            _set_angles(face, tool, ground, rake, 0)
            _lay_deformer(tools, tool, ground, number)
        face.is_active &= face.is_enabled
        if face.is_active:
            _advance(tool, face, body, ground, site.tally[0].seconds, number % FACES == FRONT)
            _survey(site, tools, tool, number, rake)
        else:
            face.advance, face.is_cutting, face.submerged_share = 0.0, False, 0.0
