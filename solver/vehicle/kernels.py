"""Turns a vehicle's throttle, brake and steering into settings of its wheel joints, once a step."""

from __future__ import annotations

import math

from ..dynamics.state import Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import clamp, rotate
from ..math.vectors import cross, dot
from ..wheel.records import WheelRecord
from .driving import pursue
from .records import Corner, DriverRecord, VehicleArrays, VehicleRecord

_SLIP_SHARE = 0.03
# In slip speeds: how far the wheels may be asked to outrun their mean speed.
_TRACTION_CONTROL = 3.0
_TURN_TRIM_RATE = 2.0


@helper
def _towards(value: float, target: float, most: float) -> float:
    return value + clamp(target - value, -most, most)


@helper
def _rolling_speeds(arrays: VehicleArrays, vehicle: VehicleRecord, wheels: Array[WheelRecord]) -> tuple[float, float]:
    """The vehicle's speed by all its wheels, and by the driven ones."""
    total = driven = driven_count = 0.0
    for index in range(vehicle.first_corner, vehicle.first_corner + vehicle.corner_count):
        corner = arrays.corners[index]
        speed = wheels[corner.wheel].spin * corner.radius / corner.pace
        total += speed
        driven += speed * corner.is_driven
        driven_count += corner.is_driven
    return total / vehicle.corner_count, driven / driven_count


@helper
def _driven_by(
    driver: DriverRecord, vehicle: VehicleRecord, arrays: VehicleArrays, chassis: Rigid, step: float
) -> float:
    """Sets the applied steering, and returns the speed."""
    forward, left = rotate(chassis.orientation, vehicle.forward), rotate(chassis.orientation, vehicle.left)
    position = chassis.position + rotate(chassis.orientation, vehicle.origin)
    speed, curvature = pursue(driver, vehicle, arrays.waypoints, position, forward, left)
    if not vehicle.is_skidding:
        steering = math.atan(curvature * vehicle.wheelbase) / max(vehicle.max_steering_angle, 1e-300)
    else:
        wanted, most = curvature * vehicle.speed, vehicle.max_turn_rate
        missing = wanted - dot(chassis.last_spin, cross(forward, left))
        driver.turn_trim = clamp(
            driver.turn_trim + _TURN_TRIM_RATE * step * missing, -2.0 * abs(wanted), 2.0 * abs(wanted)
        )
        steering = (wanted + driver.turn_trim) / max(most, 1e-300)
    vehicle.applied_steering = clamp(steering, -1.0, 1.0)
    return speed


# On a path of curvature κ, a wheel at (x, y) from the origin heads along (1 − κ y, κ x), at that times the speed.
@helper
def _steer(corner: Corner, wheel: WheelRecord, curvature: float) -> None:
    onward, sideways = 1.0 - curvature * corner.leftward, curvature * corner.ahead * corner.is_steered
    if corner.is_steered:
        wheel.steering_angle = math.atan2(sideways, onward)
    pace = math.hypot(onward, sideways) if corner.is_steered else onward
    corner.pace = math.copysign(max(abs(pace), 0.05), pace)


# Steered wheels pull in proportion to the speed that they miss, as through a limited-slip differential. Held to
# exact speeds they would scrub against each other, and lose their grip. The trim integrates what all of them miss.
@helper
def _drive(
    corner: Corner, wheel: WheelRecord, vehicle: VehicleRecord, effort: float, slip: float, is_parked: bool
) -> None:
    speed = (vehicle.speed + vehicle.trim) * corner.pace - vehicle.turn_rate * corner.leftward
    torque = effort * corner.drive_force * abs(corner.radius)
    wheel.speed, wheel.brake_torque = speed / corner.radius, vehicle.brake * corner.brake_force * abs(corner.radius)
    wheel.drive_damping = 0.0 if vehicle.is_skidding or is_parked else corner.drive_force * corner.radius**2 / slip
    may_push = (corner.is_driven and vehicle.brake == 0.0) or is_parked
    may_hold_back = corner.is_driven or (vehicle.holds_speed and not vehicle.is_skidding)
    is_forward = (vehicle.speed * corner.pace - vehicle.turn_rate * corner.leftward) * corner.radius >= 0.0
    wheel.max_torque = torque * (may_push if is_forward else may_hold_back)
    wheel.min_torque = -torque * (may_hold_back if is_forward else may_push)


@helper
def _work(
    vehicle: VehicleRecord,
    driver: DriverRecord,
    arrays: VehicleArrays,
    wheels: Array[WheelRecord],
    chassis: Rigid,
    step: float,
) -> None:
    wanted, effort, vehicle.applied_steering = vehicle.throttle * vehicle.top_speed, 1.0, vehicle.steering
    rolling, driven = _rolling_speeds(arrays, vehicle, wheels)
    slip, change = vehicle.slip_speed + _SLIP_SHARE * abs(rolling), vehicle.acceleration * step
    is_driven = driver.enabled and driver.point_count > 0
    is_forced = not (vehicle.holds_speed or is_driven)
    if is_driven:
        wanted = _driven_by(driver, vehicle, arrays, chassis, step)
    elif is_forced:
        wanted, change = math.copysign(vehicle.top_speed, vehicle.throttle) if vehicle.throttle else rolling, math.inf
        effort = max(abs(vehicle.throttle), abs(vehicle.steering) * vehicle.is_skidding)
    turn_rate = vehicle.applied_steering * vehicle.max_turn_rate * vehicle.is_skidding
    if vehicle.brake > 0.0:
        wanted = turn_rate = 0.0
        vehicle.speed = clamp(vehicle.speed, min(rolling, 0.0), max(rolling, 0.0))
        effort *= not is_forced
    vehicle.speed = _towards(vehicle.speed, wanted, change)
    vehicle.speed = _towards(rolling, vehicle.speed, _TRACTION_CONTROL * slip)
    vehicle.turn_rate = _towards(vehicle.turn_rate, turn_rate, vehicle.acceleration * step / vehicle.half_track)
    is_parked = vehicle.speed == vehicle.turn_rate == 0.0 and abs(rolling) < slip
    vehicle.trim += (vehicle.speed - driven) * step / (4.0 * vehicle.response_per_speed * slip)
    has_trim = not (vehicle.is_skidding or is_parked or is_forced or vehicle.brake > 0.0)
    vehicle.trim = clamp(vehicle.trim, -slip, slip) * has_trim
    curvature = 0.0
    if not vehicle.is_skidding:
        curvature = math.tan(vehicle.applied_steering * vehicle.max_steering_angle) / vehicle.wheelbase
    for index in range(vehicle.first_corner, vehicle.first_corner + vehicle.corner_count):
        corner = arrays.corners[index]
        _steer(corner, wheels[corner.wheel], curvature)
        _drive(corner, wheels[corner.wheel], vehicle, effort, slip, is_parked)


@kernel
def work_vehicles(bodies: Array[Rigid], arrays: VehicleArrays, wheels: Array[WheelRecord], step: float) -> None:
    for index in range(len(arrays.vehicles)):
        vehicle = arrays.vehicles[index]
        _work(vehicle, arrays.drivers[index], arrays, wheels, bodies[vehicle.chassis], step)
