"""The leapfrog: kick the velocities, and once the constraints have had their say, move the bodies."""

from __future__ import annotations

from ..jit import Array, helper, kernel
from ..jit.crews import Crew, finish_task, leave, next_task, next_ticket, tasks_for, wait_for
from ..math.rotations import compose, inverse, rotate, rotation_vector, turned, unrotate
from ..math.vectors import ONES, X_AXIS, Y_AXIS, Z_AXIS, ZERO, ZERO6, Vec3, Vec6, add_scaled, dot, length
from .inertia import can_tumble, crossed_products, gyroscopic_factors, look_ahead
from .loads import apply_loads, apply_locks
from .merging import follow_leader, take_seat
from .state import BODIES_PER_TASK, Clock, Rigid, bodies_of_task, next_body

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
    rates = gyroscopic_factors(inertia) * half_part
    for _ in range(parts):
        middle = local_spin
        for _iteration in range(16):
            change = local_spin + rates * crossed_products(middle) - middle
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
def set_clock(clock: Clock, substep: float, substeps_left: int, is_shortest: bool, is_double: bool) -> None:
    clock.substep, clock.step_left, clock.is_shortest = substep, substep * substeps_left, is_shortest
    clock.kick, clock.is_double = 0.5 * (clock.last_substep + substep), is_double


@helper
def _kick(body: Rigid, clock: Clock) -> None:
    orientation = body.orientation
    axis_x, axis_y, axis_z = rotate(orientation, X_AXIS), rotate(orientation, Y_AXIS), rotate(orientation, Z_AXIS)
    mobility = ONES / body.inertia
    share_x, share_y, share_z = axis_x * mobility.x, axis_y * mobility.y, axis_z * mobility.z
    body.inverse_inertia_x = share_x * axis_x.x + share_y * axis_y.x + share_z * axis_z.x
    body.inverse_inertia_y = share_x * axis_x.y + share_y * axis_y.y + share_z * axis_z.y
    body.inverse_inertia_z = share_x * axis_x.z + share_y * axis_y.z + share_z * axis_z.z
    body.inverse_mass = ONES / body.mass
    body.velocity = add_scaled(body.velocity, clock.kick, clock.gravity)
    is_round = body.inertia.x == body.inertia.y == body.inertia.z
    if can_tumble(body) and not is_round:
        body.spin = rotate(orientation, _tumble(body.inertia, unrotate(orientation, body.spin), clock.kick))
    body.gyroscopic_spin = body.spin - body.last_spin
    if body.is_locked:
        apply_locks(body)
    if body.is_loaded:
        apply_loads(body, clock)
    if body.is_jointed:
        look_ahead(body, body.last_velocity, body.last_spin, clock.substep)


@kernel
def kick_bodies(bodies: Array[Rigid], clock: Clock, crew: Crew) -> bool:
    """Start a substep from the last one's velocities, so that it can be tried again.

    Returns whether some bodies that are not dynamic ride on others.
    """
    has_passengers, tasks = False, tasks_for(len(bodies), BODIES_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        index, end = bodies_of_task(bodies, task)
        while index < end:
            body = bodies[index]
            body.drift = body.drift_spin = ZERO
            body.velocity, body.spin, body.is_stirred = body.last_velocity, body.last_spin, False
            if body.is_dynamic:
                _kick(body, clock)
            else:
                body.inverse_mass = body.inverse_inertia_x = body.inverse_inertia_y = body.inverse_inertia_z = ZERO
                if body.has_target:
                    _head_for_target(body, bodies[body.carrier], clock.step_left)
                look_ahead(body, body.velocity, body.spin, clock.substep)
                has_passengers |= body.leader >= 0
            index = next_body(bodies, index)
        task = next_task(crew, task, tasks)
    return has_passengers


@kernel
def carry_passengers(bodies: Array[Rigid], clock: Clock) -> None:
    index = next_body(bodies, -1)
    while index < len(bodies):
        body = bodies[index]
        if body.leader >= 0 and not body.is_dynamic:
            follow_leader(body, bodies[body.leader], clock.substep)
            look_ahead(body, body.velocity, body.spin, clock.substep)
        index = next_body(bodies, index)


@helper
def _is_finite(body: Rigid) -> bool:
    velocity, spin = body.velocity + body.drift, body.spin + body.drift_spin
    return dot(velocity, velocity) + dot(spin, spin) < _LARGEST_SQUARE


@helper
def _glide(body: Rigid, clock: Clock) -> None:
    duration = 0.5 * clock.substep if clock.is_double else clock.substep
    body.position = add_scaled(body.position, duration, body.velocity + body.drift)
    turn = (body.spin + body.drift_spin) * duration
    if dot(turn, turn) > 0.0:
        body.orientation = turned(body.orientation, turn)


@helper
def _move(body: Rigid, clock: Clock) -> None:
    if body.is_loaded:
        body.reaction = (Vec6(body.velocity, body.spin) - body.kicked) / clock.kick if body.is_dynamic else ZERO6
    turning = max(body.inertia.x, body.inertia.y, body.inertia.z) * dot(body.last_spin, body.last_spin)
    body.earlier_energy = 0.5 * (body.mass * dot(body.last_velocity, body.last_velocity) + turning)
    body.last_velocity, body.last_spin = body.velocity, body.spin
    _glide(body, clock)


@kernel
def move_bodies(bodies: Array[Rigid], clock: Clock, crew: Crew) -> int:
    """Returns zero, or, without moving anything, how far from the end the first body is whose motion is not finite.

    In three stages: check, move, and put the members of merged groups in their seats.
    """
    count, failed, ticket = tasks_for(len(bodies), BODIES_PER_TASK), 0, next_ticket(crew, -1)
    while ticket < 3 * count:
        stage = ticket // count
        wait_for(crew, stage * count)
        index, end = bodies_of_task(bodies, ticket - stage * count)
        while index < end and (stage == 0 or not clock.has_failed) and (stage < 2 or clock.has_leaders):
            body = bodies[index]
            if stage == 0 and not _is_finite(body):
                failed, clock.has_failed = max(failed, len(bodies) - index), True
            elif stage == 1:
                _move(body, clock)
            elif stage == 2 and body.leader >= 0:
                take_seat(body, bodies[body.leader])
            index = next_body(bodies, index)
        if stage == 2 and not clock.has_failed:
            clock.last_substep = 0.0 if clock.is_double else clock.substep
        finish_task(crew)
        ticket = next_ticket(crew, ticket)
    leave(crew)
    return failed


@kernel
def glide_bodies(bodies: Array[Rigid], clock: Clock, crew: Crew) -> None:
    """The second half of a double step."""
    tasks = tasks_for(len(bodies), BODIES_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        index, end = bodies_of_task(bodies, task)
        while index < end:
            _glide(bodies[index], clock)
            index = next_body(bodies, index)
        if task == 0:
            clock.last_substep = clock.substep
        task = next_task(crew, task, tasks)
