"""Lets slopes slump to the angle of repose.

Each node is set against 16 neighbours, since with 8 a heap would be an octagon. Between two that are d apart,

    excess = difference in height − d · tan(repose) · 2^(rate · (w − w_loose))

for the compaction w of the upper one's top layer, and a share of the excess slides down.
"""

from __future__ import annotations

import math

from ..jit import helper, kernel
from .columns import REACH, add_soil, compaction_at, cut_down, index_of, is_locked, node_point
from .obstacles import headroom
from .records import LAYERS, TILE, Ground, Scenery, Site, Tile

# The time for which `avalanche_share` is given.
_SHARE_SECONDS = 1 / 60
_WIDTH = 2 * REACH + 1


@helper
def _slide(site: Site, scenery: Scenery, tile: Tile, x: int, y: int, to_x: int, to_y: int, distance: float) -> None:
    ground, tally = site.grounds[tile.ground], site.tally[0]
    index = index_of(ground, x, y)
    upper, lower = site.columns[index], site.columns[index_of(ground, to_x, to_y)]
    firmness = 2.0 ** min(ground.repose_compaction_rate * (compaction_at(site, index, 0.0) - ground.looseness), 60.0)
    excess = upper.height - lower.height - distance * ground.repose_slope * firmness
    if excess <= ground.avalanche_threshold * ground.cell or is_locked(ground, to_x, to_y):
        return
    drop = excess * min(ground.avalanche_share * tally.seconds / _SHARE_SECONDS, 0.5)
    drop = min(drop, ground.max_avalanche_speed * tally.seconds)
    if upper.layer_count:
        # What lies under it may be firmer. The margin keeps rounding from leaving a film.
        drop = min(drop, site.layers[LAYERS * index + upper.layer_count - 1].thickness + 1e-9 * ground.cell)
    room = 0.0
    if upper.held_in != site.mark[0] and lower.held_in != site.mark[0]:
        room = headroom(scenery, ground, node_point(site, ground, to_x, to_y))
    if room < 0.01 * ground.cell:
        tile.is_blocked = True
    else:
        add_soil(site, ground, to_x, to_y, cut_down(site, ground, x, y, upper.height - min(drop, room)))


@helper
def _slump_node(site: Site, scenery: Scenery, tile: Tile, ground: Ground, x: int, y: int, turn: int) -> None:
    column, dead_band = site.columns[index_of(ground, x, y)], ground.avalanche_threshold * ground.cell
    least_drop = dead_band + min(ground.spacing_x, ground.spacing_y) * ground.repose_slope
    for number in range(_WIDTH * _WIDTH):
        along, across = turn * (number // _WIDTH - REACH), turn * (number % _WIDTH - REACH)
        if (along | across) & 1 and 0 <= x + along < ground.count_x and 0 <= y + across < ground.count_y:
            drop = column.height - site.columns[index_of(ground, x + along, y + across)].height
            if drop > least_drop:
                distance = math.sqrt((along * ground.spacing_x) ** 2 + (across * ground.spacing_y) ** 2)
                if drop > dead_band + distance * ground.repose_slope:
                    _slide(site, scenery, tile, x, y, x + along, y + across, distance)


@kernel
def slump_slopes(site: Site, scenery: Scenery) -> None:
    """Every other round goes through all in reverse, so that no side is favoured."""
    count, is_reversed = site.tally[0].queued, site.tally[0].round & 1
    for place in range(count):
        tile = site.tiles[site.queue[count - 1 - place if is_reversed else place]]
        ground = site.grounds[tile.ground]
        if not (ground.deforms and ground.avalanches):
            continue
        rows = ground.count_x - tile.x if tile.x + TILE + 1 >= ground.count_x else TILE
        columns = ground.count_y - tile.y if tile.y + TILE + 1 >= ground.count_y else TILE
        for row in range(rows):
            for column in range(columns):
                x, y = (rows - 1 - row, columns - 1 - column) if is_reversed else (row, column)
                _slump_node(site, scenery, tile, ground, tile.x + x, tile.y + y, 1 - 2 * is_reversed)
