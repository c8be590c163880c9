"""Terrains, a blade and a bucket. Both tools cut along +X, and have their origin in the middle of the cutting edge."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import numpy as np
from drawbar.solver import Body, Box, ConvexHull, Material, Shovel, ShovelSettings, Simulation, Soil, Terrain

from .case import turn

# Of a bucket 1 m deep, as (x, z) from the cutting edge round to the top edge.
_BUCKET_OUTLINE = ((0.0, 0.0), (-0.75, 0.0), (-1.05, 0.25), (-1.05, 0.6), (-0.8, 0.9), (-0.45, 0.95))
_PLATE = 0.03


def level_terrain(
    preset: str = "DIRT", size: tuple[float, float] = (8, 8), cell: float = 0.125, **rest: Any
) -> Terrain:
    heights = np.zeros([round(side / cell) + 1 for side in size])
    return Terrain(**{"heights": heights, "size": size, "soil": Soil.preset(preset), **rest})


def pitched(angle: float) -> Any:
    """A tool's orientation when its plate has this rake."""
    return turn((0, 1, 0), angle)


def _shovel(body: Body, width: float, top: tuple[float, float], settings: ShovelSettings | None) -> Shovel:
    left, right = width / 2, -width / 2
    return Shovel(
        body=body,
        cutting_edge=((0, left, 0), (0, right, 0)),
        top_edge=((top[0], left, top[1]), (top[0], right, top[1])),
        cutting_direction=(1, 0, 0),
        settings=settings or ShovelSettings(),
    )


def blade(
    width: float = 1.0, height: float = 0.8, friction: float = 0.5, settings: ShovelSettings | None = None, **body: Any
) -> Shovel:
    shape = Box(
        size=(height, width, _PLATE), position=(-height / 2, 0, -_PLATE / 2), material=Material(friction=friction)
    )
    return _shovel(Body(**{"name": "Blade", "shapes": [shape], "mass": 200, **body}), width, (-height, 0), settings)


def bucket(width: float = 1.0, settings: ShovelSettings | None = None, **body: Any) -> Shovel:
    shapes: list[Any] = []
    for (x, z), (to_x, to_z) in pairwise(_BUCKET_OUTLINE):
        length, angle = math.hypot(to_x - x, to_z - z), math.atan2(to_z - z, x - to_x)
        middle = ((x + to_x - _PLATE * math.sin(angle)) / 2, 0, (z + to_z - _PLATE * math.cos(angle)) / 2)
        shapes.append(Box(size=(length, width, _PLATE), position=middle, orientation=pitched(angle)))
    for y in (width / 2, -width / 2):
        points = [(x, y + side, z) for x, z in _BUCKET_OUTLINE for side in (-_PLATE / 2, _PLATE / 2)]
        shapes.append(ConvexHull(points=points))
    own = Body(**{"name": "Bucket", "shapes": shapes, "mass": 600, **body})
    return _shovel(own, width, _BUCKET_OUTLINE[-1], settings)


def follow(simulation: Simulation, body: Body, step: float, waypoints: Any, each_step: Any = None) -> None:
    """Leads a kinematic tool from where it is through rows of (seconds, x, y, z, rake)."""
    handle = simulation.body(body)
    here = np.array([*handle.position, 2 * math.atan2(handle.orientation[2], handle.orientation[0])])
    for seconds, *there in waypoints:
        for *position, rake in np.linspace(here, there, round(seconds / step) + 1)[1:]:
            simulation.set_targets([body], [(*position, *pitched(rake))])
            simulation.step()
            if each_step:
                each_step()
        here = np.array(there)


def dig_and_dump(depth: float, y: float = 0.0) -> list[tuple[float, ...]]:
    """For `follow`. The first five rows end with the bucket full and lifted."""
    return [
        (1.0, -1.5, y, 0.15, 0.9),
        (0.8, -1.0, y, -depth, 0.6),
        (2.0, 0.6, y, -depth, 0.3),
        (1.0, 1.2, y, 0.3, -0.7),
        (0.8, 1.2, y, 1.8, -0.9),
        (1.2, 1.2, 2.5, 2.0, -0.9),
        (1.2, 0.0, 2.5, 1.4, 1.7),
        (0.5, 0.0, 2.5, 1.4, 1.7),
    ]
