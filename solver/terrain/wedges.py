"""The wedge ahead of a face, as a mass in the machine's solve that rubs on the tool and on the failure plane.

To move on, the tool must push it up that plane against its weight, its friction and the cohesion. Nothing else
prescribes the force.
"""

from __future__ import annotations

import math

from ..dynamics.rows import STOP, Block
from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid
from ..dynamics.touches import add_friction, add_point_row, open_pair, touch_forces
from ..dynamics.transients import Transients, add_particle
from ..jit import helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import Z_AXIS, ZERO, Vec3, add_scaled, dot, with_lane
from .columns import strength_of
from .cutting import LEAST_DEPTH, edge_at, wedge_at
from .records import Ground, Site
from .tool_records import LINES, WEDGES, Face, Tool, Tools, Wedge

# Between the third of the depth at which a weight bears, and the half at which cohesion does.
_BEARING_HEIGHT = 0.4
# Of a solid wedge's mass: the least where particles fill it, which they do unevenly.
_LEAST_FILL = 0.25
# The contacts are as stiff as a layer of this share of the depth, and give by at least this many cells under a weight.
_LAYER, _LEAST_GIVE = 0.01, 1e-5
# In newtons per metre and kilogram: a spring too weak to matter, by which a row is told its force so far.
_TOKEN_STIFFNESS = 1e-3


@helper
def shape_wedges(tools: Tools, tool: Tool, ground: Ground, number: int, body: Rigid) -> None:
    face, count = tools.faces[number], LINES // WEDGES
    for slice_number in range(WEDGES):
        wedge = tools.wedges[WEDGES * number + slice_number]
        wedge.depth = wedge.reach = wedge.compaction = wedge.mass = wedge.fresh_mass = 0.0
        first = LINES * number + count * slice_number
        for index in range(first, first + (count if face.is_active else 0)):
            line = tools.lines[index]
            wedge.depth += line.depth / count
            wedge.reach = max(wedge.reach, line.reach)
            wedge.compaction += line.compaction * line.depth / count
        if wedge.depth <= LEAST_DEPTH * ground.cell:
            wedge.depth, wedge.velocity, wedge.load = 0.0, ZERO, ZERO
            continue
        place, plate = face.width * (slice_number + 0.5) / WEDGES, max(face.plate_angle, 0.0)
        edge = with_lane(add_scaled(face.origin, place, face.lateral), 2, edge_at(tools, number, place)[0])
        along = min(_BEARING_HEIGHT * wedge.depth / max(math.sin(plate), 0.5), 0.5 * tool.height)
        point = edge + (Z_AXIS * math.sin(plate) - face.forward * math.cos(plate)) * along
        wedge.local_point = unrotate(body.orientation, point - body.position)
        wedge.compaction /= wedge.depth


@helper
def wedge_holding(tools: Tools, tool: Tool, number: int, point: Vec3, radius: float) -> int:
    """The wedge that a particle lies in or on, or −1."""
    face = tools.faces[number]
    place, x = dot(point - face.origin, face.lateral), dot(point - face.origin, face.forward)
    if not (face.is_active and 0.0 <= place <= face.width):
        return -1
    index = wedge_at(face, number, place)
    depth, z = tools.wedges[index].depth, point.z - edge_at(tools, number, place)[0]
    behind = min(depth / math.tan(face.rake), 0.5 * tool.height)
    is_between = (
        z > x * math.tan(face.failure_angle) - radius
        and x * math.sin(face.plate_angle) + z * math.cos(face.plate_angle) > 0.0
    )
    is_under_top = -behind <= x <= depth / math.tan(face.failure_angle) and z < depth + tool.height
    return index if depth > 0.0 and is_between and is_under_top else -1


@helper
def weigh_wedge(site: Site, ground: Ground, face: Face, wedge: Wedge) -> None:
    """Fresh soil joins it at rest, which is why fast cutting takes more force."""
    if wedge.depth == 0.0:
        return
    section = 0.5 * wedge.depth**2 * (1.0 / math.tan(face.rake) + 1.0 / math.tan(face.failure_angle))
    is_filled = face.makes_particles and face.keeps_soil and ground.makes_particles and ground.keeps_dug_soil
    least = section * face.width / WEDGES * ground.density * wedge.compaction * (_LEAST_FILL if is_filled else 1.0)
    wedge.mass = max(wedge.mass + face.spare_mass / WEDGES, least)
    wedge.velocity *= wedge.mass / (wedge.mass + wedge.fresh_mass)
    seconds = site.tally[0].seconds
    wedge.load += (wedge.impulse / seconds - wedge.load) * -math.expm1(-seconds / ground.feedback_time)


@helper
def _axes(face: Face, angle: float) -> tuple[Vec3, Vec3]:
    """The normal of a plane that rises forwards at this angle, and the way up it."""
    sine, cosine = math.sin(angle), math.cos(angle)
    return Z_AXIS * cosine - face.forward * sine, face.forward * cosine + Z_AXIS * sine


# The wedge is renewed as the tool moves on, so a contact has no gap. Its spring is in rate form:  F = F⁻ − k h u.
@helper
def _add_contact(
    room: Transients, wedge: Wedge, body: int, arm: Vec3, normal: Vec3, force: float, stiffness: float, clock: Clock
) -> Block:
    block = open_pair(room, body, wedge.body, wedge.depth, True)
    stop = add_point_row(room, block, STOP, arm, ZERO, normal)
    block.is_new, stop.min_force, stop.force = force == 0.0, 0.0, force
    stop.stiffness, stop.damping = _TOKEN_STIFFNESS * wedge.mass, stiffness * clock.substep
    stop.violation = -force / stop.stiffness
    return block


@helper
def write_wedge_rows(tool: Tool, face: Face, wedge: Wedge, ground: Ground, room: Transients, clock: Clock) -> None:
    wedge.body = -1
    if wedge.depth == 0.0 or not face.feels_force:
        return
    body, breadth = room.bodies[tool.body], face.width / WEDGES
    arm = rotate(body.orientation, wedge.local_point)
    kicked = add_scaled(wedge.velocity, clock.kick, clock.gravity + wedge.load / wedge.mass)
    wedge.body = add_particle(room, wedge.mass, wedge.depth, body.position + arm, wedge.velocity, kicked, clock)
    angle, cohesion = strength_of(ground, wedge.compaction)
    area = breadth * wedge.depth / math.sin(face.failure_angle)
    per_area = ground.youngs_modulus / (_LAYER * wedge.depth)
    stiffest = (wedge.mass * REFERENCE_GRAVITY + cohesion * area) / (_LEAST_GIVE * ground.cell)

    normal, up = _axes(face, face.failure_angle)
    stiffness = min(ground.wedge_stiffness * per_area * area, stiffest)
    factor = ground.unloading_factor if dot(wedge.velocity, normal) > 0.0 else ground.loading_factor
    block = _add_contact(room, wedge, tool.world, ZERO, normal, wedge.ground_forces.x, factor * stiffness, clock)
    wedge.ground_row, friction = block.first_row, math.tan(angle)
    add_friction(room, block, ZERO, ZERO, up, face.lateral, friction, wedge.ground_forces, wedge.is_sliding_on_ground)
    room.system.rows[block.first_row].max_force = min(
        ground.max_wedge_force / WEDGES, stiffness * ground.max_contact_depth
    )
    room.system.rows[block.first_row + 1].min_force = cohesion * area

    normal, up = _axes(face, -face.rake)
    stiffness = min(ground.tool_stiffness * per_area * breadth * wedge.depth, stiffest)
    block = _add_contact(room, wedge, tool.body, arm, normal, wedge.tool_forces.x, stiffness, clock)
    wedge.tool_row, friction = block.first_row, math.tan(face.friction_angle)
    add_friction(room, block, arm, ZERO, up, face.lateral, friction, wedge.tool_forces, wedge.is_sliding_on_tool)


@helper
def keep_wedge(face: Face, wedge: Wedge, room: Transients) -> Vec3:
    """Returns its force on the tool."""
    if wedge.body < 0:
        wedge.ground_forces = wedge.tool_forces = ZERO
        return ZERO
    system = room.system
    wedge.velocity = room.bodies[wedge.body].last_velocity
    wedge.ground_forces, wedge.tool_forces = (
        touch_forces(system, wedge.ground_row),
        touch_forces(system, wedge.tool_row),
    )
    wedge.is_sliding_on_ground = system.rows[wedge.ground_row + 1].is_sliding
    wedge.is_sliding_on_tool = system.rows[wedge.tool_row + 1].is_sliding
    normal, up = _axes(face, -face.rake)
    return -(normal * wedge.tool_forces.x + up * wedge.tool_forces.y + face.lateral * wedge.tool_forces.z)
