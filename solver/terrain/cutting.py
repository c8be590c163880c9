"""Cuts the ground ahead of a face down to its failure plane, and turns what was above that into particles."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import clamp
from ..math.vectors import Z_AXIS, Vec3, add_scaled, dot, with_lane
from .columns import bedrock, compaction_at, cut_down, index_of, node_point, nodes_under, spread_soil
from .particles import give_birth, next_mass, scatter
from .records import PACKED_RADIUS, Ground, Particle, Site
from .tool_records import LINES, WEDGES, Face, Tool, Tools

# Of a particle's mass: less than this is not worth one.
_LEAST_SHARE = 0.2
# In cells.
LEAST_DEPTH = 0.02


@helper
def wedge_at(face: Face, number: int, place: float) -> int:
    return WEDGES * number + int(clamp(WEDGES * place / face.width, 0.0, WEDGES - 1.0))


@helper
def edge_at(tools: Tools, number: int, place: float) -> tuple[float, float]:
    """The height of a face's edge, and how far its wedge reaches."""
    face = tools.faces[number]
    between = (place - face.inset) / (face.width - 2.0 * face.inset) * (LINES - 1)
    first = int(clamp(between, 0.0, LINES - 2.0))
    left, right = tools.lines[LINES * number + first], tools.lines[LINES * number + first + 1]
    return left.edge_height + (between - first) * (right.edge_height - left.edge_height), max(left.reach, right.reach)


@helper
def _birthplace(site: Site, ground: Ground, face: Face, point: Vec3, edge_height: float) -> Vec3:
    """Near the point, but clear of the tool's plate and sides."""
    births, radius, offset = site.tally[0].births, ground.particle_radius, point - face.origin
    margin = min(radius, 0.5 * face.width)
    place = clamp(dot(offset, face.lateral) + 0.8 * radius * scatter(births, 0), margin, face.width - margin)
    x, z = dot(offset, face.forward) + 0.8 * radius * scatter(births, 1), point.z - edge_height
    sine, cosine = math.sin(face.plate_angle), math.cos(face.plate_angle)
    lacking = max(0.0, radius - x * sine - z * cosine)
    moved = face.origin + face.lateral * place + face.forward * (x + lacking * sine)
    return with_lane(moved, 2, edge_height + z + lacking * cosine)


@helper
def loosen(
    site: Site, particles: Array[Particle], tool: Tool, face: Face, point: Vec3, edge_height: float, mass: float
) -> bool:
    """Soil cut from above the point. Returns False if it must go back to the ground instead."""
    ground, tally = site.grounds[tool.ground], site.tally[0]
    if not (face.keeps_soil and ground.keeps_dug_soil):
        ground.lost_mass += mass
        return True
    if not (face.makes_particles and ground.makes_particles and tally.particles < tally.most_particles):
        return False
    face.spare_mass += mass
    face.last_cut, rise = point, 0.8 * ground.particle_radius
    while face.spare_mass >= next_mass(site, ground) and tally.particles < tally.most_particles:
        own, position = next_mass(site, ground), _birthplace(site, ground, face, point + Z_AXIS * rise, edge_height)
        give_birth(site, particles, tool.ground, position, own)
        face.spare_mass -= own
        rise += ground.particle_radius / PACKED_RADIUS
    return True


@helper
def give_back_spare(site: Site, particles: Array[Particle], tool: Tool, face: Face) -> None:
    ground, tally = site.grounds[tool.ground], site.tally[0]
    if _LEAST_SHARE < face.spare_mass / ground.particle_mass < 2.0 and tally.particles < tally.most_particles:
        give_birth(site, particles, tool.ground, face.last_cut + Z_AXIS * ground.particle_radius, face.spare_mass)
    else:
        spread_soil(site, ground, face.last_cut, face.spare_mass)
    face.spare_mass = 0.0


@helper
def _cut_limit(tools: Tools, tool: Tool, ground: Ground, number: int) -> tuple[float, float]:
    """How far ahead the wedge reaches, and how much of that is cut. An edge that is mostly clear only shaves."""
    face, reach, volume = tools.faces[number], 0.0, 0.0
    for index in range(LINES * number, LINES * (number + 1)):
        line = tools.lines[index]
        reach, volume = max(reach, line.reach), volume + 0.5 * line.depth * line.reach * face.width / LINES
    reach += face.lead + ground.cell
    if face.submerged_share < tool.min_submerged_share or volume > ground.max_wedge_volume:
        return reach, face.lead
    return reach, reach


@helper
def cut_ahead(site: Site, particles: Array[Particle], tools: Tools, tool: Tool, number: int) -> None:
    """Also weighs what is left standing in each wedge."""
    ground, face = site.grounds[tool.ground], tools.faces[number]
    reach, limit = _cut_limit(tools, tool, ground, number)
    slope, behind = math.tan(face.failure_angle), face.advance if face.is_cutting else 0.0
    start = add_scaled(face.origin, -behind, face.forward)
    first_x, end_x, first_y, end_y = nodes_under(
        ground, start, face.lateral * face.width, face.forward * (reach + behind)
    )
    for x in range(first_x, end_x):
        for y in range(first_y, end_y):
            node, index = node_point(site, ground, x, y), index_of(ground, x, y)
            place, ahead = dot(node - face.origin, face.lateral), dot(node - face.origin, face.forward)
            if not (0.0 <= place + 1e-6 * ground.cell < face.width and ahead >= -behind):
                continue
            edge_height, own_reach = edge_at(tools, number, place)
            if ahead > own_reach + face.lead + ground.cell * (own_reach > 0.0):
                continue
            column, wedge = site.columns[index], tools.wedges[wedge_at(face, number, place)]
            level = max(edge_height + max(ahead - face.lead, 0.0) * slope, bedrock(ground, column))
            if own_reach > 0.0:
                column.held_in = site.mark[0]
            if node.z <= level:
                continue
            if not (face.is_cutting and ahead <= limit):
                wedge.mass += (
                    (node.z - level) * ground.mass_per_height * compaction_at(site, index, 0.5 * (node.z - level))
                )
                continue
            mass = cut_down(site, ground, x, y, level)
            wedge.fresh_mass += mass
            if not loosen(site, particles, tool, face, with_lane(node, 2, level), edge_height, mass):
                beyond = own_reach + face.lead + 2.5 * ground.cell - ahead
                spread_soil(site, ground, add_scaled(node, beyond, face.forward), mass)
