"""The water and the air at a point."""

from __future__ import annotations

import math

from ..dynamics.state import Rigid
from ..jit import Array, helper
from ..math.rotations import clamp, compose, inverse, rotate, unrotate
from ..math.vectors import Z_AXIS, ZERO, Vec3, add_scaled, cross, dot, length, with_lane
from .records import GUST_COUNT, Flow, Media, Pool, WaterRecord
from .sheets import look_down
from .waves import add_waves

# Gusts across the wind and upwards, over those along it.
_SIDEWAYS_GUSTS, _UPWARD_GUSTS = 0.75, 0.5


@helper
def place_pools(media: Media, bodies: Array[Rigid]) -> None:
    for index in range(len(media.pools)):
        pool = media.pools[index]
        water, body, sheets = media.waters[pool.water], bodies[pool.body], media.sheets.sheets
        pool.position = body.position + rotate(body.orientation, body.origin_position)
        pool.orientation = compose(compose(body.orientation, body.origin_orientation), inverse(pool.start_turn))
        pool.share = clamp((media.weather[0].time - water.start_time) / (water.end_time - water.start_time), 0.0, 1.0)
        pool.ceiling = water.level if water.has_level else -math.inf
        if water.first_sheet >= 0:
            pool.ceiling = max(pool.ceiling, sheets[water.first_sheet].upper.z, sheets[water.first_sheet + 1].upper.z)
        elif not water.has_level:
            up, sheet = unrotate(pool.orientation, Z_AXIS), sheets[pool.sheet]
            pool.ceiling = pool.position.z + 0.5 * (
                dot(sheet.lower + sheet.upper, up) + dot(sheet.upper - sheet.lower, abs(up))
            )
        for place in range(water.first_wave, water.first_wave + water.wave_count):
            pool.ceiling += media.waves[place].amplitude * water.wave_scale


# The mesh's waves are taken to be of one wavenumber k, so that their pressure and motion fade as e^(−k depth).
@helper
def _under_surface(media: Media, pool: Pool, water: WaterRecord, point: Vec3, flow: Flow) -> bool:
    sheets, weather = media.sheets, media.weather[0]
    before, _, earlier = look_down(sheets, water.first_sheet, point)
    after, _, later = look_down(sheets, water.first_sheet + 1, point)
    if earlier < 0 and later < 0:
        return False
    before, after, later = (
        before if earlier >= 0 else after,
        after if later >= 0 else before,
        later if later >= 0 else earlier,
    )
    first, second, facet = sheets.sheets[water.first_sheet], sheets.sheets[water.first_sheet + 1], sheets.facets[later]
    top, mean = (
        before + pool.share * (after - before),
        first.mean_height + pool.share * (second.mean_height - first.mean_height),
    )
    wavenumber = first.wavenumber + pool.share * (second.wavenumber - first.wavenumber)
    faded, seconds = math.exp(-wavenumber * max(top - point.z, 0.0)), water.end_time - water.start_time
    flow.depth, flow.head = top - point.z, mean + (top - mean) * faded - point.z
    flow.acceleration = with_lane(facet.height, 2, wavenumber * (top - mean)) * (-weather.gravity * faded)
    if weather.time < water.end_time:
        tide = (second.mean_height - first.mean_height) / seconds
        motion = with_lane(facet.drift - second.mean_drift, 2, (after - before) / seconds - tide)
        flow.velocity += add_scaled(Z_AXIS * tide, faded, motion)
    return True


@helper
def _sample_bounded(media: Media, bodies: Array[Rigid], pool: Pool, flow: Flow) -> None:
    water, point, top = media.waters[pool.water], flow.point, math.inf
    if pool.sheet >= 0:
        local, body = unrotate(pool.orientation, point - pool.position), bodies[pool.body]
        top, bottom, facet = look_down(media.sheets, pool.sheet, local)
        flow.is_inside = facet >= 0 and local.z >= bottom
        top = point.z + (top if facet >= 0 else media.sheets.sheets[pool.sheet].upper.z) - local.z
        flow.velocity += body.last_velocity + cross(body.last_spin, point - body.position)
    if water.first_sheet < 0 or not _under_surface(media, pool, water, point, flow):
        if water.has_level:
            top = min(top, water.level)
        elif water.first_sheet >= 0:
            top, flow.is_inside = media.sheets.sheets[water.first_sheet].mean_height, False
        flow.depth = flow.head = top - point.z


@helper
def sample_water(media: Media, bodies: Array[Rigid], pool: Pool, flows: Array[Flow], count: int) -> None:
    """At the first flows' points. Beside or under the pool, it is as if the water went on, but not `is_inside`."""
    water = media.waters[pool.water]
    for index in range(count):
        flow = flows[index]
        flow.velocity, flow.acceleration, flow.is_inside = water.current, ZERO, True
        flow.depth = flow.head = water.level - flow.point.z
    for index in range(count if max(pool.sheet, water.first_sheet) >= 0 else 0):
        _sample_bounded(media, bodies, pool, flows[index])
    if water.wave_count:
        add_waves(media.waves, water, media.weather[0].time, flows, count)


@helper
def pool_at(media: Media, bodies: Array[Rigid], first_flag: int, point: Vec3, reach: float, flows: Array[Flow]) -> int:
    """The first that has the point in it or up to `reach` over it, with the first flow there; or −1."""
    flow = flows[0]
    flow.point = point
    for index in range(len(media.pools)):
        pool = media.pools[index]
        if media.flags[first_flag + pool.water] and point.z - reach < pool.ceiling:
            sample_water(media, bodies, pool, flows, 1)
            if flow.is_inside and flow.depth > -reach:
                return index
    return -1


# Sines of unrelated frequencies, with a variance of one, that are carried along at the wind's speed.
@helper
def wind_at(media: Media, point: Vec3) -> Vec3:
    weather, speed = media.weather[0], length(media.weather[0].wind)
    if weather.gustiness == 0.0 or speed == 0.0:
        return weather.wind
    along, gust = weather.wind / speed, ZERO
    phase = weather.gust_phase - dot(along, point) / (max(speed, 1.0) * weather.gust_time)
    for index in range(GUST_COUNT):
        angles = media.gusts[index].phases + Vec3(1.0, 1.13, 1.27) * (media.gusts[index].frequency * phase)
        gust += Vec3(math.sin(angles.x), math.sin(angles.y), math.sin(angles.z))
    side = cross(Z_AXIS, along)
    swirl = along * gust.x + side * (_SIDEWAYS_GUSTS * gust.y) + cross(along, side) * (_UPWARD_GUSTS * gust.z)
    return add_scaled(weather.wind, weather.gustiness * speed * math.sqrt(2.0 / GUST_COUNT), swirl)
