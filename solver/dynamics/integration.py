"""The leapfrog: kick the velocities, and once the constraints have had their say, move the bodies."""

from __future__ import annotations

from ..jit import Array, helper, kernel
from ..math.rotations import compose, inverse, rotate, rotation_vector, turned, unrotate
from ..math.vectors import ONES, X_AXIS, Y_AXIS, Z_AXIS, ZERO, ZERO6, Vec3, Vec6, add_scaled, dot, length
from .inertia import can_tumble, gyroscopic_rate, look_ahead
from .loads import apply_loads, apply_locks
from .merging import follow_leader, take_seat
from .state import Clock, Rigid, next_body

_MAX_GYROSCOPIC_TURN = 0.25
_MAX_GYROSCOPIC_PARTS = 256
# Beyond this, squares overflow and the next substep would yield no number.
_LARGEST_SQUARE = 1e200


# The midpoint rule  ω⁺ = ω + k·ω̇((ω + ω⁺)/2)  keeps both |Iω| and the energy. Its fixed-point
# iteration contracts by k|ω|/2, so a fast spin is taken in parts.
@helper
def _tumble(inertia: Vec3, local_spin: Vec3, duration: float) -> Vec3:
    parts = 1 + int(min(length(local_spin) * duration / _MAX_GYROSCOPIC_TURN, float(_MAX_GYROSCOPIC_PARTS)))
    half_part = 0.5 * duration / parts
    if parts > _MAX_GYROSCOPIC_PARTS:
        return local_spin
    for _ in range(parts):
        middle = local_spin
        for _iteration in range(16):
            change = add_scaled(local_spin, half_part, gyroscopic_rate(inertia, middle)) - middle
            middle += change
            if dot(change, change) <= 1e-22 * dot(middle, middle):
                break
        local_spin = middle * 2.0 - local_spin
    return local_spin


@helper
def _head_for_target(body: Rigid, carrier: Rigid, time_left: float) -> None:
    carrier_orientation = turned(carrier.orientation, carrier.last_spin * time_left)
    carrier_position = add_scaled(carrier.position, time_left, carrier.last_velocity)
    position = carrier_position + rotate(carrier_orientation, body.target_position)
    orientation = compose(carrier_orientation, body.target_orientation)
    body.velocity = (position - body.position) / time_left
    body.spin = rotation_vector(compose(orientation, inverse(body.orientation))) / time_left


@kernel
def kick_bodies(bodies: Array[Rigid], clock: Clock) -> None:
    """Start a substep from the last one's velocities, so that it can be tried again."""
    has_passengers = False
    index = next_body(bodies, -1)
    while index < len(bodies):
        body = bodies[index]
        body.drift = body.drift_spin = ZERO
        body.is_stirred = False
        body.velocity = body.last_velocity
        body.spin = body.last_spin
        if body.is_dynamic:
            orientation = body.orientation
            axis_x, axis_y = rotate(orientation, X_AXIS), rotate(orientation, Y_AXIS)
            axis_z = rotate(orientation, Z_AXIS)
            mobility = ONES / body.inertia
            share_x, share_y, share_z = axis_x * mobility.x, axis_y * mobility.y, axis_z * mobility.z
            body.inverse_inertia_x = share_x * axis_x.x + share_y * axis_y.x + share_z * axis_z.x
            body.inverse_inertia_y = share_x * axis_x.y + share_y * axis_y.y + share_z * axis_z.y
            body.inverse_inertia_z = share_x * axis_x.z + share_y * axis_y.z + share_z * axis_z.z
            body.inverse_mass = ONES / body.mass
            body.velocity = add_scaled(body.velocity, clock.kick, clock.gravity)
            if can_tumble(body):
                body.spin = rotate(orientation, _tumble(body.inertia, unrotate(orientation, body.spin), clock.kick))
            body.gyroscopic_spin = body.spin - body.last_spin
            if body.is_locked:
                apply_locks(body)
            if body.is_loaded:
                apply_loads(body, clock)
            if body.is_jointed:
                look_ahead(body, body.last_velocity, body.last_spin, clock.substep)
        else:
            body.inverse_mass = body.inverse_inertia_x = body.inverse_inertia_y = body.inverse_inertia_z = ZERO
            if body.has_target:
                _head_for_target(body, bodies[body.carrier], clock.step_left)
            look_ahead(body, body.velocity, body.spin, clock.substep)
            has_passengers |= body.leader >= 0
        index = next_body(bodies, index)
    index = next_body(bodies, -1)
    while has_passengers and index < len(bodies):
        body = bodies[index]
        if body.leader >= 0 and not body.is_dynamic:
            follow_leader(body, bodies[body.leader], clock.substep)
            look_ahead(body, body.velocity, body.spin, clock.substep)
        index = next_body(bodies, index)


@kernel
def move_bodies(bodies: Array[Rigid], clock: Clock) -> int:
    """Returns −1, or, without moving anything, the first body whose motion is not finite."""
    index = next_body(bodies, -1)
    while index < len(bodies):
        velocity, spin = bodies[index].velocity + bodies[index].drift, bodies[index].spin + bodies[index].drift_spin
        if not dot(velocity, velocity) + dot(spin, spin) < _LARGEST_SQUARE:
            return index
        index = next_body(bodies, index)
    index = next_body(bodies, -1)
    while index < len(bodies):
        body = bodies[index]
        if body.is_loaded:
            body.reaction = (Vec6(body.velocity, body.spin) - body.kicked) / clock.kick if body.is_dynamic else ZERO6
        body.last_velocity = body.velocity
        body.last_spin = body.spin
        body.position = add_scaled(body.position, clock.substep, body.velocity + body.drift)
        turn = (body.spin + body.drift_spin) * clock.substep
        if dot(turn, turn) > 0.0:
            body.orientation = turned(body.orientation, turn)
        index = next_body(bodies, index)
    index = next_body(bodies, -1)
    while index < len(bodies):
        if bodies[index].leader >= 0:
            take_seat(bodies[index], bodies[bodies[index].leader])
        index = next_body(bodies, index)
    clock.last_substep = clock.substep
    return -1
