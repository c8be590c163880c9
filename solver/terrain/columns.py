"""Reads the surface, and adds soil to columns and takes it away. A place is a point in cells from the corner."""

from __future__ import annotations

import math

from ..jit import helper
from ..math.rotations import clamp
from ..math.vectors import Z_AXIS, Vec3, dot, highest, length, lowest, with_lane
from .records import LAYERS, TILE, Column, Ground, Site

# Avalanches reach this many nodes, so a change concerns the tiles within as many.
REACH = 2
_SAME_COMPACTION = 1e-3


@helper
def place_of(ground: Ground, point: Vec3) -> Vec3:
    offset = point - ground.corner
    return Vec3(dot(offset, ground.axis_x) / ground.spacing_x, dot(offset, ground.axis_y) / ground.spacing_y, 0.0)


@helper
def is_inside(ground: Ground, place: Vec3) -> bool:
    return 0.0 <= place.x <= ground.count_x - 1 and 0.0 <= place.y <= ground.count_y - 1


@helper
def index_of(ground: Ground, x: int, y: int) -> int:
    return ground.first_column + x * ground.count_y + y


@helper
def node_point(site: Site, ground: Ground, x: int, y: int) -> Vec3:
    point = ground.corner + ground.axis_x * (x * ground.spacing_x) + ground.axis_y * (y * ground.spacing_y)
    return with_lane(point, 2, site.columns[index_of(ground, x, y)].height)


@helper
def is_locked(ground: Ground, x: int, y: int) -> bool:
    return ground.locks_border and not (0 < x < ground.count_x - 1 and 0 < y < ground.count_y - 1)


@helper
def cell_of(ground: Ground, place: Vec3, inset: int) -> tuple[int, int, float, float]:
    """The nearest cell that is `inset` from the border, and the shares across it. Any place is safe, even NaN."""
    x = min(place.x, ground.count_x - 1.0 - inset) if place.x > inset else float(inset)
    y = min(place.y, ground.count_y - 1.0 - inset) if place.y > inset else float(inset)
    i, j = min(int(x), ground.count_x - 2), min(int(y), ground.count_y - 2)
    return i, j, x - i, y - j


@helper
def nodes_between(ground: Ground, lower: Vec3, upper: Vec3) -> tuple[int, int, int, int]:
    """The ranges, along X and along Y, of the nodes between two places."""
    if not (lower.x < ground.count_x and lower.y < ground.count_y and upper.x > -1.0 and upper.y > -1.0):
        return 0, 0, 0, 0
    end_x, end_y = min(upper.x + 1.0, float(ground.count_x)), min(upper.y + 1.0, float(ground.count_y))
    return math.ceil(max(lower.x, 0.0)), int(end_x), math.ceil(max(lower.y, 0.0)), int(end_y)


@helper
def nodes_under(ground: Ground, start: Vec3, one_side: Vec3, other_side: Vec3) -> tuple[int, int, int, int]:
    """As `nodes_between`, round a parallelogram."""
    a, b = place_of(ground, start), place_of(ground, start + one_side)
    c, d = place_of(ground, start + other_side), place_of(ground, start + one_side + other_side)
    return nodes_between(ground, lowest(lowest(a, b), lowest(c, d)), highest(highest(a, b), highest(c, d)))


@helper
def height_near(site: Site, ground: Ground, place: Vec3) -> float:
    """On the triangles that bodies meet. Beyond the border it is the border's."""
    x, y, along, across = cell_of(ground, place, 0)
    first = index_of(ground, x, y)
    near, far = site.columns[first].height, site.columns[first + ground.count_y + 1].height
    side = site.columns[first + (ground.count_y if along > across else 1)].height
    return near + max(along, across) * (side - near) + min(along, across) * (far - side)


@helper
def normal_near(site: Site, ground: Ground, place: Vec3) -> Vec3:
    x, y, along, across = cell_of(ground, place, 0)
    first = index_of(ground, x, y)
    near, far = site.columns[first].height, site.columns[first + ground.count_y + 1].height
    side = site.columns[first + (ground.count_y if along > across else 1)].height
    rise_x, rise_y = (side - near, far - side) if along > across else (far - side, side - near)
    normal = Z_AXIS - ground.axis_x * (rise_x / ground.spacing_x) - ground.axis_y * (rise_y / ground.spacing_y)
    return normal / length(normal)


@helper
def height_at(site: Site, ground: Ground, point: Vec3) -> float:
    place = place_of(ground, point)
    return height_near(site, ground, place) if is_inside(ground, place) else -math.inf


@helper
def column_near(ground: Ground, point: Vec3) -> int:
    x, y, along, across = cell_of(ground, place_of(ground, point), 0)
    return index_of(ground, x + int(along > 0.5), y + int(across > 0.5))


@helper
def bedrock(ground: Ground, column: Column) -> float:
    return column.start_height - ground.max_depth


@helper
def compaction_at(site: Site, index: int, depth: float) -> float:
    for place in range(site.columns[index].layer_count - 1, -1, -1):
        depth -= site.layers[LAYERS * index + place].thickness
        if depth < 0.0:
            return site.layers[LAYERS * index + place].compaction
    return 1.0


# E = E₀ (1 ± k |w − 1|ⁿ),  with the sign of w − 1 for the compaction w.
@helper
def modulus_of(ground: Ground, compaction: float) -> float:
    change = math.copysign(ground.hardening * abs(compaction - 1.0) ** ground.hardening_exponent, compaction - 1.0)
    return ground.youngs_modulus * max(1.0 + change, 0.05)


@helper
def strength_of(ground: Ground, compaction: float) -> tuple[float, float]:
    """The friction angle and the cohesion. Digging breaks the bonds, and packing restores them."""
    angle = clamp(ground.friction_angle + ground.friction_compaction_rate * (compaction - 1.0), 0.0, 1.25)
    bonds = 1.0 if compaction >= 1.0 else max(compaction - ground.looseness, 0.0) / max(1.0 - ground.looseness, 1e-9)
    return angle, ground.cohesion * bonds


@helper
def queue_tile(site: Site, index: int) -> None:
    if not site.tiles[index].is_queued:
        site.tiles[index].is_queued = True
        site.queue[site.tally[0].queued] = index
        site.tally[0].queued += 1


@helper
def tile_of(ground: Ground, x: int, y: int) -> int:
    row, column = min(max(x, 0) // TILE, ground.tiles_x - 1), min(max(y, 0) // TILE, ground.tiles_y - 1)
    return ground.first_tile + row * ground.tiles_y + column


@helper
def note_change(site: Site, ground: Ground, x: int, y: int) -> None:
    for corner in range(4):
        index = tile_of(ground, x + (REACH if corner & 1 else -REACH), y + (REACH if corner & 2 else -REACH))
        site.tiles[index].is_changed = True
        queue_tile(site, index)


@helper
def merge_most_alike(site: Site, index: int) -> None:
    """Two neighbouring layers become one, of their whole mass and thickness."""
    column, first, best, least = site.columns[index], LAYERS * index, 0, math.inf
    for place in range(first, first + column.layer_count - 1):
        below, above = site.layers[place], site.layers[place + 1]
        blur = abs(below.compaction - above.compaction) * min(below.thickness, above.thickness)
        if blur < least:
            best, least = place, blur
    below, above = site.layers[best], site.layers[best + 1]
    below.compaction += (above.compaction - below.compaction) * above.thickness / (above.thickness + below.thickness)
    below.thickness += above.thickness
    column.layer_count -= 1
    for place in range(best + 1, first + column.layer_count):
        site.layers[place] = site.layers[place + 1]


@helper
def add_soil(site: Site, ground: Ground, x: int, y: int, mass: float) -> None:
    """It lands loose."""
    index, thickness = index_of(ground, x, y), mass / (ground.mass_per_height * ground.looseness)
    column = site.columns[index]
    if not thickness > 0.0:
        return
    if column.layer_count == 0 or abs(compaction_at(site, index, 0.0) - ground.looseness) > _SAME_COMPACTION:
        if column.layer_count == LAYERS:
            merge_most_alike(site, index)
        site.layers[LAYERS * index + column.layer_count].thickness = 0.0
        column.layer_count += 1
    top = site.layers[LAYERS * index + column.layer_count - 1]
    top.compaction = (top.compaction * top.thickness + ground.looseness * thickness) / (top.thickness + thickness)
    top.thickness += thickness
    column.height += thickness
    column.is_disturbed = True
    note_change(site, ground, x, y)


@helper
def spread_soil(site: Site, ground: Ground, point: Vec3, mass: float) -> None:
    """Over the four nodes round a point."""
    x, y, along, across = cell_of(ground, place_of(ground, point), int(ground.locks_border))
    for corner in range(4):
        share = (along if corner & 1 else 1.0 - along) * (across if corner & 2 else 1.0 - across)
        add_soil(site, ground, x + (corner & 1), y + (corner >> 1), mass * share)


@helper
def cut_down(site: Site, ground: Ground, x: int, y: int, level: float) -> float:
    """Returns the mass that was above the level, and above the bedrock."""
    index = index_of(ground, x, y)
    column = site.columns[index]
    left, taken = column.height - max(level, bedrock(ground, column)), 0.0
    if not left > 0.0 or is_locked(ground, x, y):
        return 0.0
    column.height -= left
    while column.layer_count and left > 0.0:
        top = site.layers[LAYERS * index + column.layer_count - 1]
        part = min(left, top.thickness)
        taken, left, top.thickness = taken + part * top.compaction, left - part, top.thickness - part
        column.layer_count -= int(top.thickness == 0.0)
    column.is_disturbed = True
    note_change(site, ground, x, y)
    return (taken + left) * ground.mass_per_height
