"""The water and the air at a script's own points."""

from __future__ import annotations

from ..dynamics.state import Rigid
from ..jit import Array, kernel
from ..math.vectors import Vec3
from .flow import place_pools, sample_water, wind_at
from .records import Flow, Media


@kernel
def probe_water(media: Media, bodies: Array[Rigid], water: int, points: Array[Vec3], flows: Array[Flow]) -> None:
    """The answers follow the first flow."""
    place_pools(media, bodies)
    for index in range(len(points)):
        for pool in range(len(media.pools)):
            if media.pools[pool].water == water and not flows[index + 1].is_inside:
                flows[0].point = points[index]
                sample_water(media, bodies, media.pools[pool], flows, 1)
                flows[index + 1] = flows[0]


@kernel
def probe_wind(media: Media, points: Array[Vec3]) -> None:
    """Overwrites the points."""
    for index in range(len(points)):
        points[index] = wind_at(media, points[index])
