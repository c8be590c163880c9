"""The ground bears a tool from below, up to its bearing capacity. Beyond that it is squeezed out at the sides."""

from __future__ import annotations

import math

from ..dynamics.rows import STOP, Rows
from ..dynamics.state import REFERENCE_GRAVITY, Rigid
from ..dynamics.touches import add_friction, add_point_row, open_pair, touch_forces
from ..dynamics.transients import Transients
from ..jit import Array, helper
from ..math.rotations import clamp, perpendicular, rotate, unrotate
from ..math.vectors import X_AXIS, Z_AXIS, ZERO, Vec3, add_scaled, cross, dot, highest, length, lowest, with_lane
from .columns import (
    bedrock,
    column_near,
    compaction_at,
    cut_down,
    index_of,
    is_inside,
    node_point,
    nodes_between,
    place_of,
    spread_soil,
    strength_of,
)
from .compaction import press
from .cutting import loosen
from .records import Ground, Particle, Site
from .tool_records import FACES, SOFT_SUPPORTS, SUPPORTS, Support, Tool, Tools
from .tool_shape import furthest_corner, in_tool, underside_over, velocity_at

# In cells: the dent at which the ground yields.
_YIELD_DEPTH = 0.1
_DAMPING_SECONDS = 0.02
# A steeper part of the underside pushes as a face instead.
_STEEPEST = 0.3


# Terzaghi's capacity of a strip of width B under local shear, for which c and tan φ count by two thirds:
#   q = c N_c + ρ g (B N_γ / 2 + z N_q)  at the depth z,
#   N_q = e^(π tan φ) tan²(π/4 + φ/2),  N_c = (N_q − 1) cot φ,  N_γ = 2 (N_q + 1) tan φ
@helper
def bearing_capacity(ground: Ground, compaction: float, breadth: float, depth: float) -> float:
    angle, cohesion = strength_of(ground, compaction)
    friction = max(2 / 3 * math.tan(angle), 1e-6)
    factor = math.exp(math.pi * friction) * (friction + math.sqrt(1.0 + friction * friction)) ** 2
    weight = ground.density * compaction * REFERENCE_GRAVITY
    return 2 / 3 * cohesion * (factor - 1.0) / friction + weight * (
        breadth * (factor + 1.0) * friction + depth * factor
    )


@helper
def nodes_round(tools: Tools, tool: Tool, ground: Ground) -> tuple[int, int, int, int]:
    lower = upper = place_of(ground, tool.start)
    for index in range(2 * tool.corner_count):
        point = add_scaled(tools.corners[tool.first_corner + index // 2].point, (index & 1) * tool.width, tool.across)
        lower, upper = lowest(lower, place_of(ground, point)), highest(upper, place_of(ground, point))
    return nodes_between(ground, lower, upper)


@helper
def _squeeze_out(site: Site, tool: Tool, point: Vec3, mass: float) -> None:
    ground, place = site.grounds[tool.ground], dot(point - tool.start, tool.across)
    if not ground.keeps_dug_soil:
        ground.lost_mass += mass
        return
    way = with_lane(tool.across, 2, 0.0) if abs(tool.across.z) < 0.8 else tool.back
    right = clamp(2.0 * place / tool.width - 0.5, 0.0, 1.0)
    reach = tool.width if abs(tool.across.z) < 0.8 else 2.0 * tool.height + place
    spread_soil(site, ground, add_scaled(point, reach - place + 1.5 * ground.cell, way), right * mass)
    spread_soil(site, ground, add_scaled(point, -place - 1.5 * ground.cell, way), (1.0 - right) * mass)


@helper
def _support_under(tools: Tools, index: int, point: Vec3, rear: Vec3, extent: Vec3) -> Support:
    tool = tools.tools[index]
    along = int(clamp(3.0 * dot(point - rear, extent) / max(dot(extent, extent), 1e-30), 0.0, 2.0))
    return tools.supports[SUPPORTS * index + 2 * along + int(in_tool(tool, point).x > 0.5 * tool.width)]


@helper
def _lump(support: Support, ground: Ground, body: Rigid, breadth: float) -> None:
    """Nodes were weighted by e^(dent / yield depth), so those that touch first decide."""
    count, normal = support.weight**2 / support.squared_weight, support.normal / length(support.normal)
    support.point, support.normal = support.point / support.weight, normal
    support.depth *= normal.z / support.weight
    support.local_point = unrotate(body.orientation, support.point - body.position)
    pressure = bearing_capacity(ground, support.compaction / support.weight, breadth, 0.0)
    support.capacity = pressure * count * ground.cell * ground.cell / normal.z
    support.stiffness = support.capacity / (_YIELD_DEPTH * ground.cell * normal.z)


@helper
def _find_bedrock(site: Site, tools: Tools, index: int, body: Rigid) -> None:
    """Under both ends of the cutting edge, and of the lowest corner."""
    tool = tools.tools[index]
    ground, heel = site.grounds[tool.ground], furthest_corner(tools, tool, -Z_AXIS)
    for place in range(SUPPORTS - SOFT_SUPPORTS):
        support = tools.supports[SUPPORTS * index + SOFT_SUPPORTS + place]
        point = add_scaled(heel if place & 2 else tool.start, (place & 1) * tool.width, tool.across)
        gap = point.z - bedrock(ground, site.columns[column_near(ground, point)])
        reach = ground.cell + 2.0 * length(velocity_at(body, point)) * site.tally[0].seconds
        if -tool.height < gap < reach and is_inside(ground, place_of(ground, point)):
            support.weight, support.point, support.normal, support.depth = 1.0, point, Z_AXIS, -gap
            support.local_point = unrotate(body.orientation, point - body.position)
            support.stiffness, support.capacity = 0.0, math.inf


@helper
def bear_underside(site: Site, particles: Array[Particle], tools: Tools, index: int, body: Rigid) -> None:
    """In the first round, the soil that a tool starts in is loosened without any force."""
    tool, front, tally = tools.tools[index], tools.faces[FACES * index], site.tally[0]
    ground, touching = site.grounds[tool.ground], 0
    dent = _YIELD_DEPTH * ground.cell
    ahead = cross(Z_AXIS, tool.across) if abs(tool.across.z) < 0.8 else with_lane(tool.back, 2, 0.0)
    rear = furthest_corner(tools, tool, -ahead)
    extent = ahead * (dot(furthest_corner(tools, tool, ahead) - rear, ahead) / dot(ahead, ahead))
    first_x, end_x, first_y, end_y = nodes_round(tools, tool, ground)
    for x in range(first_x, end_x):
        for y in range(first_y, end_y):
            node = node_point(site, ground, x, y)
            gap, normal, is_within = underside_over(tools, tool, node, True)
            if not gap < 2.0 * dent + 2.0 * length(velocity_at(body, node)) * tally.seconds:
                continue
            point, kept = with_lane(node, 2, node.z + gap), dent if tally.round > 1 else 0.0
            mass = cut_down(site, ground, x, y, point.z + kept)
            is_scooped = front.is_active and (is_within or tally.round == 1)
            if mass > 0.0 and not (is_scooped and loosen(site, particles, tool, front, point, tool.start.z, mass)):
                _squeeze_out(site, tool, point, mass)
            if normal.z > -_STEEPEST or not tool.bears_on_ground:
                continue
            depth, support = min(-gap, kept), _support_under(tools, index, point, rear, extent)
            weight, compaction = math.exp(max(depth / dent, -30.0)), compaction_at(site, index_of(ground, x, y), 0.0)
            support.weight += weight
            support.squared_weight += weight * weight
            support.point += point * weight
            support.normal -= normal * weight
            support.depth += depth * weight
            support.compaction += compaction * weight
            touching += int(depth > 0.0)
            if depth > 0.0:
                stress = bearing_capacity(ground, compaction, tool.bearing_breadth, 0.0) * depth / dent
                press(site, tool.ground, x, y, stress, 0.5 * tool.bearing_breadth, 0.5 * depth)
    tool.bearing_breadth = min(math.sqrt(max(touching, 1)) * ground.cell, tool.width)
    for place in range(SUPPORTS * index, SUPPORTS * index + SOFT_SUPPORTS):
        if tools.supports[place].weight > 0.0:
            _lump(tools.supports[place], ground, body, tool.bearing_breadth)
    _find_bedrock(site, tools, index, body)


@helper
def clear_support(support: Support) -> None:
    support.weight = support.squared_weight = support.depth = support.compaction = 0.0
    support.point = support.normal = ZERO


@helper
def write_support_rows(tool: Tool, support: Support, ground: Ground, room: Transients) -> None:
    support.first_row = -1
    if support.weight == 0.0:
        support.forces = ZERO
        return
    body, normal = room.bodies[tool.body], support.normal
    arm, along = rotate(body.orientation, support.local_point), perpendicular(normal)
    gap, velocity = (
        dot(body.position + arm - support.point, normal) - support.depth,
        velocity_at(body, body.position + arm),
    )
    friction, damping = min(tool.friction, math.tan(ground.friction_angle)), 0.0
    if support.stiffness > 0.0:
        # It yields: the spring is pressed no further than the capacity, and the damper adds little to that.
        gap = max(gap, -support.capacity / support.stiffness)
        damping = min(support.stiffness * _DAMPING_SECONDS, 0.3 * support.capacity / max(-dot(velocity, normal), 1e-9))
    if not body.is_dynamic:
        slip = Vec3(0.0, dot(velocity, along), dot(velocity, cross(normal, along)))
        support.forces = (X_AXIS - slip * (friction / max(length(slip), 1e-9))) * (support.stiffness * max(-gap, 0.0))
        return
    block = open_pair(room, tool.world, tool.body, ground.cell, True)
    stop = add_point_row(room, block, STOP, ZERO, arm, normal)
    block.is_new, support.first_row = support.forces.x == 0.0, block.first_row
    stop.violation, stop.min_force, stop.force = gap, 0.0, support.forces.x
    stop.stiffness, stop.damping = support.stiffness, damping
    add_friction(room, block, ZERO, arm, along, cross(normal, along), friction, support.forces, support.is_sliding)


@helper
def keep_support_force(support: Support, system: Rows) -> Vec3:
    """Returns it in the world."""
    support.is_sliding = support.first_row < 0 or system.rows[support.first_row + 1].is_sliding
    if support.first_row >= 0:
        support.forces = touch_forces(system, support.first_row)
    if support.weight == 0.0:
        return ZERO
    along, forces = perpendicular(support.normal), support.forces
    return support.normal * forces.x + along * forces.y + cross(support.normal, along) * forces.z
