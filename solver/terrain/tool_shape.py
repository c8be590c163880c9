"""A tool's profile in the world: a convex prism as long as its cutting edge."""

from __future__ import annotations

import math

from ..dynamics.state import Rigid
from ..jit import helper
from ..math.rotations import rotate
from ..math.vectors import Z_AXIS, Vec3, cross, dot
from .tool_records import Tool, Tools

_UPRIGHT = 1e-6


@helper
def place_tool(tools: Tools, tool: Tool, body: Rigid) -> None:
    turn = body.orientation
    tool.start, tool.across = body.position + rotate(turn, tool.local_start), rotate(turn, tool.local_across)
    tool.back, tool.inward = rotate(turn, tool.local_back), rotate(turn, tool.local_inward)
    for index in range(tool.first_corner, tool.first_corner + tool.corner_count):
        corner = tools.corners[index]
        corner.point = tool.start + tool.back * corner.flat.y + tool.inward * corner.flat.z
        corner.normal = tool.back * corner.flat_normal.y + tool.inward * corner.flat_normal.z


@helper
def velocity_at(body: Rigid, point: Vec3) -> Vec3:
    return body.last_velocity + cross(body.last_spin, point - body.position)


@helper
def in_tool(tool: Tool, point: Vec3) -> Vec3:
    """As (across, back, inward)."""
    offset = point - tool.start
    return Vec3(dot(offset, tool.across), dot(offset, tool.back), dot(offset, tool.inward))


@helper
def furthest_corner(tools: Tools, tool: Tool, way: Vec3) -> Vec3:
    best = tools.corners[tool.first_corner].point
    for index in range(tool.first_corner + 1, tool.first_corner + tool.corner_count):
        best = tools.corners[index].point if dot(tools.corners[index].point - best, way) > 0.0 else best
    return best


@helper
def holds(tools: Tools, tool: Tool, point: Vec3) -> bool:
    for index in range(tool.first_corner, tool.first_corner + tool.corner_count):
        if dot(point - tools.corners[index].point, tools.corners[index].normal) > 0.0:
            return False
    return 0.0 <= dot(point - tool.start, tool.across) <= tool.width


@helper
def underside_over(tools: Tools, tool: Tool, point: Vec3, has_ends: bool) -> tuple[float, Vec3, bool]:
    """How far above the point the prism begins, or infinity; its normal there; and whether that is inside it.

    Soil that comes in through the mouth meets the far wall.
    """
    floor, roof, floor_normal, roof_normal, is_open = -math.inf, math.inf, -Z_AXIS, Z_AXIS, False
    for index in range(tool.corner_count + (2 if has_ends else 0)):
        if index < tool.corner_count:
            corner = tools.corners[tool.first_corner + index]
            normal, is_mouth, inside = corner.normal, corner.is_mouth, dot(corner.point - point, corner.normal)
        elif index == tool.corner_count:
            normal, is_mouth, inside = -tool.across, False, dot(point - tool.start, tool.across)
        else:
            normal, is_mouth, inside = tool.across, False, tool.width - dot(point - tool.start, tool.across)
        if abs(normal.z) < _UPRIGHT:
            roof = roof if inside >= 0.0 else -math.inf
        elif normal.z < 0.0 and inside / normal.z > floor:
            floor, floor_normal, is_open = inside / normal.z, normal, is_mouth
        elif normal.z > 0.0 and inside / normal.z < roof:
            roof, roof_normal = inside / normal.z, normal
    if not -math.inf < floor <= roof:
        return math.inf, floor_normal, False
    return (roof, -roof_normal, True) if is_open else (floor, floor_normal, False)
