"""The driver, who steers by pure pursuit (Coulter 1992): on the arc that leads to a point ahead on the path."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import clamp
from ..math.vectors import Vec3, add_scaled, dot, length
from .records import DriverRecord, VehicleRecord, Waypoint

_LOOK_AHEAD_LENGTHS, _LOOK_AHEAD_SECONDS = 0.8, 0.25


@helper
def _nearest_on(waypoints: Array[Waypoint], segment: int, position: Vec3) -> tuple[float, float]:
    """The way along the path, and the distance."""
    start, end = waypoints[segment], waypoints[segment + 1]
    chord = end.point - start.point
    share = clamp(dot(position - start.point, chord) / dot(chord, chord), 0.0, 1.0)
    return start.distance + share * (end.distance - start.distance), length(
        add_scaled(start.point, share, chord) - position
    )


@helper
def _keep_up(driver: DriverRecord, waypoints: Array[Waypoint], position: Vec3, reach: float) -> None:
    """Only near the last place, so that a path may cross itself."""
    count, start, best = driver.point_count - 1, driver.segment, math.inf
    for sign in (1, -1):
        walked = 0.0
        for step in range(count):
            segment = start + sign * step
            if not (driver.is_closed or 0 <= segment < count) or walked > reach:
                break
            index = driver.first_point + (segment + count) % count
            progress, distance = _nearest_on(waypoints, index, position)
            if distance < best:
                best, driver.segment, driver.progress = distance, index - driver.first_point, progress
            walked += waypoints[index + 1].distance - waypoints[index].distance if step else 0.0


@helper
def _point_at(driver: DriverRecord, waypoints: Array[Waypoint], distance: float) -> Vec3:
    """An open path goes on straight beyond its ends."""
    low, high = driver.first_point, driver.first_point + driver.point_count - 1
    distance = distance % waypoints[high].distance if driver.is_closed else distance
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if waypoints[middle].distance <= distance else (low, middle)
    start, end = waypoints[low], waypoints[high]
    return add_scaled(
        start.point, (distance - start.distance) / (end.distance - start.distance), end.point - start.point
    )


# The arc to a point at (x, y) has the curvature  2 y / (x² + y²).  One that lies behind calls for the tightest turn.
@helper
def pursue(
    driver: DriverRecord, vehicle: VehicleRecord, waypoints: Array[Waypoint], position: Vec3, forward: Vec3, left: Vec3
) -> tuple[float, float]:
    """The speed and the curvature to drive."""
    reach = driver.look_ahead or _LOOK_AHEAD_LENGTHS * vehicle.length + _LOOK_AHEAD_SECONDS * abs(vehicle.speed)
    _keep_up(driver, waypoints, position, 0.5 * reach)
    driver.offset = dot(position - _point_at(driver, waypoints, driver.progress), left)
    sign, speed = math.copysign(1.0, driver.speed or vehicle.speed), min(abs(driver.speed), vehicle.top_speed)
    if not driver.is_closed:
        total = waypoints[driver.first_point + driver.point_count - 1].distance
        remaining = (total - driver.progress if sign > 0.0 else driver.progress) - 0.01 * vehicle.length
        speed = min(speed, math.sqrt(vehicle.acceleration * max(remaining, 0.0)))
    way = _point_at(driver, waypoints, driver.progress + sign * reach) - position
    x, y = dot(way, forward), dot(way, left)
    if sign * x < 0.0 or x * x + y * y > 4.0 * reach * reach:
        return sign * speed, 2.0 * math.atan2(y, sign * x) / reach
    return sign * speed, 2.0 * y / max(x * x + y * y, 1e-300)
