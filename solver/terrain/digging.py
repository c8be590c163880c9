"""What the shovels do in a round, and the rows by which they feel it in each substep."""

from __future__ import annotations

from ..dynamics.state import Clock, Rigid
from ..dynamics.transients import Transients
from ..jit import Array, helper, kernel
from ..math.vectors import ONES, Z_AXIS, ZERO, add_scaled, is_below, length
from .columns import index_of
from .cutting import cut_ahead, give_back_spare
from .faces import survey_faces
from .penetration import find_penetration, write_penetration_row
from .records import Loose, Particle, Scenery, Site
from .rims import bury_rims, write_rim_row
from .tool_records import FACES, RIMS, SUPPORTS, WEDGES, Tool, Tools
from .tool_shape import furthest_corner, holds, in_tool, place_tool, velocity_at
from .underside import bear_underside, clear_support, keep_support_force, nodes_round, write_support_rows
from .wedges import keep_wedge, shape_wedges, wedge_holding, weigh_wedge, write_wedge_rows


@helper
def _is_near(site: Site, tools: Tools, tool: Tool, body: Rigid) -> bool:
    ground, heel = site.grounds[tool.ground], furthest_corner(tools, tool, -Z_AXIS)
    first_x, end_x, first_y, end_y = nodes_round(tools, tool, ground)
    lowest = heel.z + min(tool.across.z * tool.width, 0.0) - ground.cell
    lowest -= 2.0 * length(velocity_at(body, heel)) * site.tally[0].seconds
    for x in range(max(first_x - 2, 0), min(end_x + 2, ground.count_x) if end_x else 0):
        for y in range(max(first_y - 2, 0), min(end_y + 2, ground.count_y)):
            column = site.columns[index_of(ground, x, y)]
            # A tool that is well under the bedrock is in another terrain.
            if column.height > lowest > column.start_height - ground.max_depth - 2.0 * (tool.height + ground.cell):
                return True
    return False


@helper
def _sort_particle(site: Site, tools: Tools, index: int, particle: Particle) -> None:
    tool = tools.tools[index]
    flat, margin = in_tool(tool, particle.position), ONES * tool.no_merge_distance
    if is_below(tool.lower - margin, flat) and is_below(flat, tool.upper + margin):
        edge = add_scaled(tool.start, flat.x, tool.across)
        particle.stays_loose |= particle.position.z > edge.z - tool.merge_clearance
        tool.held_mass += particle.mass if holds(tools, tool, particle.position) else 0.0
    for number in range(FACES * index, FACES * index + (FACES if tool.is_near and particle.wedge < 0 else 0)):
        wedge = wedge_holding(tools, tool, number, particle.position, particle.radius)
        if wedge >= 0:
            tools.wedges[wedge].mass += particle.mass
            particle.wedge = wedge
            particle.stays_loose |= number % FACES == 0 or tools.faces[number].is_cutting
            break


@kernel
def dig(site: Site, scenery: Scenery, particles: Array[Particle], tools: Tools) -> None:
    for index in range(len(tools.tools)):
        tool = tools.tools[index]
        ground, body = site.grounds[tool.ground], scenery.bodies[tool.body]
        place_tool(tools, tool, body)
        tool.is_near = scenery.colliders[tool.collider].is_enabled and _is_near(site, tools, tool, body)
        survey_faces(site, tools, index, body)
        find_penetration(site, tools, index, body)
        for number in range(FACES * index, FACES * (index + 1)):
            face = tools.faces[number]
            shape_wedges(tools, tool, ground, number, body)
            if face.is_active:
                cut_ahead(site, particles, tools, tool, number)
            if face.spare_mass > 0.0 and face.submerged_share == 0.0:
                give_back_spare(site, particles, tool, face)
        for place in range(SUPPORTS * index, SUPPORTS * (index + 1)):
            clear_support(tools.supports[place])
        if tool.is_near:
            bear_underside(site, particles, tools, index, body)
        bury_rims(site, tools, index, body)
    for index in range(len(tools.tools)):
        tools.tools[index].held_mass = 0.0
        for place in range(site.tally[0].particles):
            _sort_particle(site, tools, index, particles[place])


@kernel
def load_wedges(site: Site, loose: Loose, tools: Tools) -> None:
    """With the pushes of the particles round them."""
    for index in range(len(tools.wedges)):
        tools.wedges[index].impulse = ZERO
    for index in range(site.tally[0].touches if len(tools.wedges) else 0):
        touch = loose.touches[index]
        if touch.b >= 0:
            a, b = loose.particles[touch.a].wedge, loose.particles[touch.b].wedge
            if a >= 0 > b:
                tools.wedges[a].impulse += add_scaled(touch.drag, touch.push, touch.normal)
            elif b >= 0 > a:
                tools.wedges[b].impulse -= add_scaled(touch.drag, touch.push, touch.normal)
    for index in range(len(tools.wedges)):
        ground = site.grounds[tools.tools[index // (FACES * WEDGES)].ground]
        weigh_wedge(site, ground, tools.faces[index // WEDGES], tools.wedges[index])


@kernel
def write_tool_rows(site: Site, tools: Tools, room: Transients, clock: Clock) -> None:
    for index in range(len(tools.tools)):
        tool = tools.tools[index]
        ground = site.grounds[tool.ground]
        room.bodies[tool.body].is_stirred = True
        write_penetration_row(tool, room)
        for place in range(FACES * WEDGES * index, FACES * WEDGES * (index + 1)):
            write_wedge_rows(tool, tools.faces[place // WEDGES], tools.wedges[place], ground, room, clock)
        for place in range(SUPPORTS * index, SUPPORTS * (index + 1)):
            write_support_rows(tool, tools.supports[place], ground, room)
        for place in range(RIMS * index, RIMS * (index + 1)):
            write_rim_row(tool, tools.rims[place], room)


@kernel
def keep_tool_forces(tools: Tools, room: Transients) -> None:
    for index in range(len(tools.tools)):
        tool = tools.tools[index]
        if tool.penetration_row >= 0:
            tool.penetration = room.system.rows[tool.penetration_row].force
        tool.penetration_force, tool.separation_force, tool.bearing_force = tool.back * tool.penetration, ZERO, ZERO
        for place in range(FACES * WEDGES * index, FACES * WEDGES * (index + 1)):
            tool.separation_force += keep_wedge(tools.faces[place // WEDGES], tools.wedges[place], room)
        for place in range(SUPPORTS * index, SUPPORTS * (index + 1)):
            tool.bearing_force += keep_support_force(tools.supports[place], room.system)
        for place in range(RIMS * index, RIMS * (index + 1)):
            rim = tools.rims[place]
            rim.force = room.system.rows[rim.row].force if rim.row >= 0 else rim.force
            tool.bearing_force += Z_AXIS * rim.force
