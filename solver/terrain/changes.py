"""Finds, saves and restores the parts of the ground that have changed, at a cost that follows their area."""

from __future__ import annotations

from typing import Any

import numpy as np

from .records import LAYERS, TILE, Site

_INDEX = np.dtype([("index", np.int64)])


def columns_of(site: Site, tiles: np.ndarray) -> np.ndarray:
    """Each once. The last tile of a row also has the border."""
    own, steps = site.tiles[tiles], np.arange(TILE + 1)
    grounds = site.grounds[own["ground"]]
    x, y = own["x"][:, None] + steps, own["y"][:, None] + steps
    last_x, last_y = grounds["count_x"][:, None] - 1, grounds["count_y"][:, None] - 1
    has_x, has_y = ((at <= last) & ((steps < TILE) | (at == last)) for at, last in ((x, last_x), (y, last_y)))
    indices = (grounds["first_column"][:, None] + x * (last_y + 1))[:, :, None] + y[:, None]
    return indices[has_x[:, :, None] & has_y[:, None]]


def _layers_of(columns: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return (LAYERS * columns[:, None] + np.arange(LAYERS))[np.arange(LAYERS) < counts[:, None]]


def save_ground(site: Site) -> list[Any]:
    changed, queue = np.flatnonzero(site.tiles["changed_in"]), site.queue[: site.tally["queued"][0]]
    indices = columns_of(site, changed)
    columns = site.columns[indices]
    columns["held_in"] = 0
    layers = site.layers[_layers_of(indices, columns["layer_count"])]
    return [changed.astype(np.int64).view(_INDEX), site.tiles[changed], queue.copy().view(_INDEX), columns, layers]


def restore_ground(site: Site, saved: list[Any]) -> Any:
    """Returns the tiles whose surfaces must be fitted."""
    changed, tiles, queue, columns, layers = saved
    outdated = np.flatnonzero(site.tiles["changed_in"])
    indices = columns_of(site, outdated)
    site.columns["height"][indices] = site.columns["start_height"][indices]
    site.columns["layer_count"][indices], site.columns["is_disturbed"][indices] = 0, False
    site.tiles["changed_in"], site.tiles["is_queued"] = 0, False
    site.tiles[changed["index"]] = tiles
    site.queue[: len(queue)], site.tiles["is_queued"][queue["index"]] = queue["index"], True
    indices = columns_of(site, changed["index"])
    site.columns[indices] = columns
    site.layers[_layers_of(indices, columns["layer_count"])] = layers
    return np.union1d(outdated, changed["index"]).astype(np.int64)
