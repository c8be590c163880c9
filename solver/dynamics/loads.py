"""What acts on a single body besides gravity: applied loads, damping and axis locks."""

from __future__ import annotations

import math

from ..jit import helper
from ..math.rotations import compose, rotate, unrotate
from ..math.vectors import ZERO, ZERO6, Quat, Vec3, Vec6, with_lane
from .inertia import response
from .state import Clock, Rigid


# Holding the spin about axis e at zero turns the inverse inertia W into  W − W e eᵀ W / (eᵀ W e).
@helper
def apply_locks(body: Rigid) -> None:
    """Take the locked motion out of the inverse mass, and out of the velocity as an impulse would."""
    free = body.freedom.angular
    body.inverse_mass *= body.freedom.linear
    body.velocity *= body.freedom.linear
    for axis in range(3):
        if free[axis] == 0.0:
            line = (
                body.inverse_inertia_x if axis == 0 else body.inverse_inertia_y if axis == 1 else body.inverse_inertia_z
            )
            scaled = line / line[axis]
            body.spin -= scaled * body.spin[axis]
            body.inverse_inertia_x -= scaled * line.x
            body.inverse_inertia_y -= scaled * line.y
            body.inverse_inertia_z -= scaled * line.z
    body.spin *= free
    body.inverse_inertia_x *= free * free.x
    body.inverse_inertia_y *= free * free.y
    body.inverse_inertia_z *= free * free.z


# v̇ = a − d v  over a time k gives  v⁺ = v e^(−dk) + a k (1 − e^(−dk)) / (dk).
# The constraints' part of a comes later and undamped, so its loss is foreseen from their last one.
# Otherwise a damped body would weigh less. That guess fades out where the damping is stiff.
@helper
def _damped(frame: Quat, rates: Vec3, before: Vec3, after: Vec3, reaction: Vec3, duration: float) -> Vec3:
    start, gain, result = unrotate(frame, before), unrotate(frame, after - before), ZERO
    foreseen = unrotate(frame, reaction) * duration
    for axis in range(3):
        decay = rates[axis] * duration
        mean = -math.expm1(-decay) / decay if decay > 0.0 else 1.0
        loss = foreseen[axis] * (1.0 - mean) / (1.0 + decay**4)
        result = with_lane(result, axis, start[axis] * (1.0 - mean * decay) + gain[axis] * mean - loss)
    return rotate(frame, result)


@helper
def apply_loads(body: Rigid, clock: Clock) -> None:
    frame, loads = compose(body.orientation, body.origin_orientation), body.loads
    if body.has_local_loads:
        loads = Vec6(rotate(frame, loads.linear), rotate(frame, loads.angular))
    gain = response(body, (loads + body.outer_loads) * clock.kick)
    velocity = _damped(
        frame, body.damping.linear, body.last_velocity, body.velocity + gain.linear, body.reaction.linear, clock.kick
    )
    spin = _damped(
        frame, body.damping.angular, body.last_spin, body.spin + gain.angular, body.reaction.angular, clock.kick
    )
    body.velocity, body.spin = velocity * body.freedom.linear, spin * body.freedom.angular
    body.kicked, body.outer_loads = Vec6(body.velocity, body.spin), ZERO6
