"""Keeps a terrain's collider, a mesh with a tree, at the columns' heights.

The tree halves the grid between tiles, so each tile is a subtree. An inner node's item is its parent.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..collision.records import Collider, Contact, Geometry
from ..collision.triangles import unit_normal
from ..jit import Array, helper, kernel
from ..math.vectors import ONES, Z_AXIS, Vec3, add_scaled, dot, highest, lowest, with_lane
from ..problems import Checker
from ..shapes.base import Shape
from .columns import index_of, nodes_under, tile_of
from .model import Terrain
from .records import TILE, Ground, Scenery, Site, Tile

if TYPE_CHECKING:
    from ..collision.geometry_builder import GeometryBuilder


@dataclass(eq=False, kw_only=True)
class TerrainSurface(Shape):
    terrain: Terrain

    _can_be_dynamic = False

    def _check_geometry(self, check: Checker) -> None:
        self.terrain._check_grid(check)

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        terrain, heights = self.terrain, np.asarray(self.terrain.heights, float)
        cells = (heights.shape[0] - 1) * (heights.shape[1] - 1)
        half = (*np.divide(terrain.size, 2), np.abs(heights).max() + terrain.max_depth + terrain._cell())
        return [builder.blank_ground(2 * cells) | {"half_size": half, "is_soft": terrain.properties.deforms}]


@helper
def _in_mesh(ground: Ground, place: Vec3) -> Vec3:
    return Vec3(
        (place.x - 0.5 * (ground.count_x - 1)) * ground.spacing_x,
        (place.y - 0.5 * (ground.count_y - 1)) * ground.spacing_y,
        0.0,
    )


@helper
def _lay_tree(site: Site, ground: Ground, mesh: Collider, geometry: Geometry) -> None:
    """Until its turn comes, a node's bounds are places."""
    nodes, triangle = geometry.nodes, 0
    root = nodes[mesh.first_node]
    root.lower, root.upper = ONES * 0.0, Vec3(ground.count_x - 1.0, ground.count_y - 1.0, 0.0)
    root.item, root.item_count = -1, mesh.vertex_count // 3
    for index in range(mesh.first_node, mesh.first_node + 2 * root.item_count - 1):
        node = nodes[index]
        lower, upper, sides = node.lower, node.upper, node.upper - node.lower
        node.lower, node.upper = _in_mesh(ground, lower), _in_mesh(ground, upper)
        if node.item_count == 1:
            corner = with_lane(node.lower, triangle & 1, node.upper[triangle & 1])
            first = mesh.first_vertex + 3 * triangle
            geometry.vertices[first], geometry.vertices[first + 1 + (triangle & 1)] = node.lower, corner
            geometry.vertices[first + 2 - (triangle & 1)] = node.upper
            node.item, triangle = triangle, triangle + 1
            continue
        tile = site.tiles[tile_of(ground, int(lower.x), int(lower.y))]
        axis = int(sides.y > sides.x)
        if sides[axis] <= TILE and tile.root < 0:
            tile.root = index
        unit = TILE if sides[axis] > TILE else 1
        half = math.ceil(sides[axis] / unit) // 2 * unit
        count = max(1, int(2 * half * sides[1 - axis]))
        left, right = nodes[index + 1], nodes[index + 2 * count]
        left.lower, left.upper = lower, with_lane(upper, axis, lower[axis] + half) if half else upper
        right.lower, right.upper = with_lane(lower, axis, lower[axis] + half), upper
        left.item, right.item, left.item_count, right.item_count = index, index, count, node.item_count - count


@helper
def _fit_leaf(site: Site, ground: Ground, mesh: Collider, geometry: Geometry, index: int) -> None:
    node, slab, vertices = geometry.nodes[index], geometry.slabs[index], geometry.vertices
    first = mesh.first_vertex + 3 * node.item
    for corner in range(first, first + 3):
        x = int(vertices[corner].x / ground.spacing_x + 0.5 * ground.count_x)
        y = int(vertices[corner].y / ground.spacing_y + 0.5 * ground.count_y)
        vertices[corner] = with_lane(vertices[corner], 2, site.columns[index_of(ground, x, y)].height - ground.corner.z)
    a, b, c = vertices[first], vertices[first + 1], vertices[first + 2]
    node.lower, node.upper, slab.normal = lowest(lowest(a, b), c), highest(highest(a, b), c), unit_normal(a, b, c)
    centre = (node.lower + node.upper) * 0.5
    slab.middle = add_scaled(centre, dot(a - centre, slab.normal), slab.normal)


@helper
def _fit_branch(geometry: Geometry, index: int) -> None:
    node, slab, left = geometry.nodes[index], geometry.slabs[index], geometry.nodes[index + 1]
    right = geometry.nodes[index + 2 * left.item_count]
    node.lower, node.upper = lowest(left.lower, right.lower), highest(left.upper, right.upper)
    slab.normal, slab.middle = Z_AXIS, (node.lower + node.upper) * 0.5
    slab.half_thickness = 0.5 * (node.upper.z - node.lower.z)


@helper
def _fit_tile(site: Site, scenery: Scenery, tile: Tile) -> None:
    ground, geometry = site.grounds[tile.ground], scenery.geometry
    mesh = scenery.colliders[ground.collider]
    for index in range(tile.root + 2 * geometry.nodes[tile.root].item_count - 2, tile.root - 1, -1):
        if geometry.nodes[index].item_count == 1:
            _fit_leaf(site, ground, mesh, geometry, index)
        else:
            _fit_branch(geometry, index)
    index = geometry.nodes[tile.root].item
    while index >= 0:
        _fit_branch(geometry, index)
        index = geometry.nodes[index].item
    if geometry.nodes[tile.root].upper.z > mesh.half_size.z:
        mesh.half_size = with_lane(mesh.half_size, 2, 2.0 * geometry.nodes[tile.root].upper.z)
        mesh.padded_lower = ONES * math.inf  # has the pairs found anew


@kernel
def fit_surfaces(site: Site, scenery: Scenery, tiles: Array[int]) -> None:
    """Bring these tiles up to date, whether they are known to have changed or not."""
    for index in range(len(site.grounds)):
        ground = site.grounds[index]
        if site.tiles[ground.first_tile].root < 0:
            _lay_tree(site, ground, scenery.colliders[ground.collider], scenery.geometry)
    for index in range(len(tiles)):
        _fit_tile(site, scenery, site.tiles[tiles[index]])


@helper
def has_changed_under(site: Site, ground: Ground, shape: Collider, since: int) -> bool:
    lower, upper = shape.padded_lower - ONES * ground.cell, shape.padded_upper + ONES * ground.cell
    x, end_x, y, end_y = nodes_under(
        ground, lower, Vec3(upper.x - lower.x, 0.0, 0.0), Vec3(0.0, upper.y - lower.y, 0.0)
    )
    for row in range(x // TILE * TILE, end_x, TILE):
        for column in range(y // TILE * TILE, end_y, TILE):
            if site.tiles[tile_of(ground, row, column)].changed_in >= since:
                return True
    return False


@kernel
def update_surfaces(site: Site, scenery: Scenery, contacts: Array[Contact], contact_count: int) -> None:
    """Ends a round: tiles that have changed are fitted, their contacts are made anew, and the others go to rest."""
    tally, kept, has_changed = site.tally[0], 0, False
    for place in range(tally.queued):
        tile = site.tiles[site.queue[place]]
        if tile.is_changed:
            _fit_tile(site, scenery, tile)
            tile.changed_in, has_changed = tally.round, True
        tile.is_queued, tile.is_changed, tile.is_blocked = tile.is_changed or tile.is_blocked, False, False
        site.queue[kept] = site.queue[place]
        kept += int(tile.is_queued)
    tally.queued = kept
    for index in range(contact_count if has_changed else 0):
        contact = contacts[index]
        for number in range(len(site.grounds)):
            ground = site.grounds[number]
            if ground.collider in (contact.collider_a, contact.collider_b):
                other = scenery.colliders[contact.collider_a + contact.collider_b - ground.collider]
                if has_changed_under(site, ground, other, tally.round):
                    contact.margin, contact.separation = 0.0, min(contact.separation, 0.0)
