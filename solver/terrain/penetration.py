"""The resistance to driving a shovel's teeth and plate into the ground."""

from __future__ import annotations

import math

from ..dynamics.rows import DRIVE
from ..dynamics.state import REFERENCE_GRAVITY, Rigid
from ..dynamics.touches import add_point_row, open_pair
from ..dynamics.transients import Transients
from ..jit import helper
from ..math.rotations import rotate
from ..math.vectors import ZERO, add_scaled, dot
from .columns import column_near, compaction_at, height_at, modulus_of, strength_of
from .records import Ground, Site
from .tool_records import FACES, LINES, Tool, Tools
from .tool_shape import velocity_at

_FIRST_SHARE = 0.1


# Vesić's pressure in an expanding cavity, under the earth pressure q, with the dilatancy ψ in its exponent:
#   I = E / (2 (1 + ν)(c + q tan φ)),   N = (1 + sin φ)(I / cos φ)^((1 + sin ψ) sin φ / (1 + sin φ))
#   p = q N + c (N − 1) cot φ
@helper
def _tooth_pressure(ground: Ground, compaction: float, pressure: float) -> float:
    angle, cohesion = strength_of(ground, compaction)
    angle = max(angle, 1e-3)
    sine, strength = math.sin(angle), max(cohesion + pressure * math.tan(angle), 1e-9)
    rigidity = max(modulus_of(ground, compaction) / (2.0 * (1.0 + ground.poissons_ratio) * strength), 1.0)
    exponent = (1.0 + math.sin(min(ground.dilatancy_angle, angle))) * sine / (1.0 + sine)
    factor = (1.0 + sine) * (rigidity / math.cos(angle)) ** exponent
    return pressure * factor + cohesion * (factor - 1.0) / math.tan(angle)


# F = p (A + μ A′) + μ p_s A_s,  for the teeth's buried section A and flank A′, and the plate's buried area A_s.
@helper
def _resistance(tool: Tool, ground: Ground, depth: float, compaction: float) -> float:
    """Were all of the edge at this depth."""
    friction, steepness = min(tool.friction, math.tan(ground.friction_angle)), abs(tool.back.z)
    pressure, buried = (
        ground.density * compaction * REFERENCE_GRAVITY * depth,
        min(depth / max(steepness, 0.1), tool.height),
    )
    section, flank = 2.0 * tool.tooth_tip_radius * tool.width, 0.0
    if tool.tooth_count > 0:
        length = min(buried, tool.tooth_length)
        widening = (tool.tooth_base_radius - tool.tooth_tip_radius) * (
            length / tool.tooth_length if length > 0.0 else 1.0
        )
        radius = min(tool.tooth_tip_radius + widening, 0.5 * tool.width / tool.tooth_count)
        section = tool.tooth_count * math.pi * radius * radius
        flank = tool.tooth_count * math.pi * (radius + min(tool.tooth_tip_radius, radius)) * length
    on_plate = 0.5 * pressure * (1.0 - math.sin(ground.friction_angle) * steepness * steepness)
    force = _tooth_pressure(ground, compaction, pressure) * (section + friction * flank)
    force += friction * on_plate * buried * tool.width
    ramp = min(1.0, depth / tool.penetration_depth) if tool.penetration_depth > 0.0 else 1.0
    return force * (_FIRST_SHARE + (1.0 - _FIRST_SHARE) * ramp)


@helper
def find_penetration(site: Site, tools: Tools, index: int, body: Rigid) -> None:
    """Where the wedge has been cut away, the edge is as deep as that was."""
    tool, front = tools.tools[index], tools.faces[FACES * index]
    ground, tool.depth, tool.penetration_limit = site.grounds[tool.ground], 0.0, 0.0
    for place in range(LINES if tool.is_near else 0):
        point, line = (
            add_scaled(tool.start, tool.width * (place + 0.5) / LINES, tool.across),
            tools.lines[LINES * FACES * index + place],
        )
        depth = height_at(site, ground, point) - point.z
        compaction = compaction_at(site, column_near(ground, point), max(depth, 0.0))
        if front.is_active:
            depth, compaction = line.depth, line.compaction
        if depth > 0.0:
            tool.depth += depth / LINES
            tool.penetration_limit += _resistance(tool, ground, depth, compaction) / LINES
    speed = dot(velocity_at(body, add_scaled(tool.start, 0.5 * tool.width, tool.across)), tool.back)
    factor = tool.penetration_scale * (1.0 + ground.penetration_speed_factor * speed * speed)
    tool.penetration_limit = (
        min(tool.penetration_limit * factor, tool.max_penetration_force) if front.feels_force else 0.0
    )


@helper
def write_penetration_row(tool: Tool, room: Transients) -> None:
    """Nothing stops a kinematic tool, so it needs no row to know the force."""
    body, tool.penetration_row = room.bodies[tool.body], -1
    if not (body.is_dynamic and tool.penetration_limit > 0.0):
        is_entering = dot(velocity_at(body, add_scaled(tool.start, 0.5 * tool.width, tool.across)), tool.back) < -1e-9
        tool.penetration = tool.penetration_limit if is_entering else 0.0
    else:
        turn, block = body.orientation, open_pair(room, tool.world, tool.body, tool.height, False)
        arm = rotate(turn, add_scaled(tool.local_start, 0.5 * tool.width, tool.local_across))
        row = add_point_row(room, block, DRIVE, ZERO, arm, rotate(turn, tool.local_back))
        row.min_force, row.max_force, row.force = 0.0, tool.penetration_limit, tool.penetration
        block.is_linear, tool.penetration_row = True, block.first_row
