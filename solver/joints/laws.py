"""Gives each controller's row its law, in the terms of dynamics/rows.py."""

from __future__ import annotations

import math

from ..dynamics.rows import DRIVE, HOLD, OFF, SLOP, SPRING, STOP, Block, Row, Rows
from ..dynamics.state import Clock
from ..jit import helper
from ..math.rotations import clamp
from .records import ELECTRIC_MOTOR, FRICTION, TARGET_POSITION, TARGET_SPEED, AxisRecord, ControllerRecord

# Per second: how fast a servo of unlimited force approaches.
_APPROACH_METRES, _APPROACH_RADIANS = 1.0, math.tau
# Per second: how fast a servo may bring a joint into a range that it starts outside.
_ENTRY_METRES, _ENTRY_RADIANS = 0.25, 1.0
# A servo that gains less than this share of its distance per second squared is stalled.
_STALLED = 1e-3


@helper
def _given(value: float, otherwise: float) -> float:
    return otherwise if math.isnan(value) else value


@helper
def elasticity(controller: ControllerRecord) -> tuple[float, float]:
    """Stiffness, which is infinite if rigid, and damping."""
    if math.isnan(controller.stiffness):
        compliance = _given(controller.compliance, controller.default_compliance)
        stiffness = 1.0 / compliance if compliance > 0.0 else math.inf
        time = _given(controller.damping_time, controller.default_damping_time)
    else:
        stiffness, time = controller.stiffness, _given(controller.damping_time, 0.0)
    return stiffness, _given(controller.damping, stiffness * time if stiffness < math.inf else 0.0)


@helper
def bound_force(row: Row, controller: ControllerRecord) -> None:
    row.min_force, row.max_force = _given(controller.min_force, -controller.max_force), controller.max_force


@helper
def hold(row: Row, controller: ControllerRecord) -> None:
    row.stiffness, row.damping = elasticity(controller)
    row.law = HOLD if row.stiffness == math.inf else SPRING if row.stiffness + row.damping > 0.0 else OFF
    row.speed = 0.0
    bound_force(row, controller)


@helper
def set_range(controller: ControllerRecord, axis: AxisRecord, system: Rows, block: Block, clock: Clock) -> None:
    lower, upper = system.rows[controller.row], system.rows[controller.row + 1]
    stiffness, damping = elasticity(controller)
    lower.law = STOP if controller.lower > -math.inf and stiffness > 0.0 else OFF
    upper.law = STOP if controller.upper < math.inf and stiffness > 0.0 else OFF
    lower.stiffness = upper.stiffness = stiffness if stiffness < math.inf else 0.0
    lower.damping = upper.damping = damping
    lower.min_force = upper.min_force = 0.0
    lower.max_force = max(controller.max_force, 0.0)
    upper.max_force = max(-_given(controller.min_force, -controller.max_force), 0.0)
    axis.least_speed = max(axis.least_speed, -lower.violation / clock.substep)
    axis.most_speed = min(axis.most_speed, upper.violation / clock.substep)
    if controller.slack > 0.0:
        gently = _ENTRY_RADIANS if lower.is_angular else _ENTRY_METRES
        axis.least_speed, axis.most_speed = max(axis.least_speed, -gently), min(axis.most_speed, gently)
    axis.stop_force = min(axis.stop_force, lower.max_force, upper.max_force)
    axis.is_range_soft |= stiffness < math.inf


@helper
def _drive(row: Row, speed: float, axis: AxisRecord, block: Block, clock: Clock) -> None:
    """The stops win, even against unlimited force. A limited one may lean on them."""
    row.law, row.speed, force = DRIVE, speed, max(row.max_force, -row.min_force)
    if axis.stop_force >= force and not (axis.is_range_soft and force < math.inf):
        slop = SLOP * (1.0 if row.is_angular else block.size) / clock.substep
        lean = 0.0 if force == math.inf else slop
        row.speed = clamp(speed, axis.least_speed - lean, axis.most_speed + lean)
        if max(axis.least_speed, -axis.most_speed) > 2.0 * slop:
            row.law = OFF


@helper
def _damp(row: Row, speed: float, damping: float) -> None:
    row.law, row.speed, row.stiffness, row.damping = SPRING if damping > 0.0 else OFF, speed, 0.0, damping


@helper
def approach_speed(row: Row) -> float:
    return _APPROACH_RADIANS if row.is_angular else _APPROACH_METRES


@helper
def _learn_response(row: Row, servo: ControllerRecord, rate: float, clock: Clock) -> None:
    """The load is what it carries on target. At its limit, the rest of its force shows its inertia."""
    if row.min_force < row.force < row.max_force:
        servo.load = row.force if abs(row.violation) < SLOP else servo.load
        return
    acceleration = (rate - row.earlier_rate) / clock.last_substep
    response = acceleration / (row.force - servo.load)
    if 0.0 < response < math.inf and abs(acceleration) > _STALLED * abs(row.violation):
        # Drag and obstacles make speeding up look harder than braking will be.
        is_braking = row.force * rate < 0.0 < row.force * row.violation
        if is_braking or servo.response == math.inf or response > servo.response:
            servo.response = response


# To stop within a distance d at a deceleration a, a servo must go slower than √(2 a d). It plans with half its a.
@helper
def _closing_speed(row: Row, servo: ControllerRecord, rate: float, clock: Clock) -> float:
    distance, speed = abs(row.violation), 0.5 * abs(row.violation) / clock.substep
    if row.max_force == math.inf and row.min_force == -math.inf:
        return math.copysign(min(speed, approach_speed(row)), -row.violation)
    if row.has_history:
        _learn_response(row, servo, rate, clock)
    spare = row.max_force - servo.load if row.violation > 0.0 else servo.load - row.min_force
    if distance > 0.0 and spare > 0.0:
        speed = min(speed, math.sqrt(servo.response * spare * distance))
    return math.copysign(speed, -row.violation)


@helper
def _seek(row: Row, controller: ControllerRecord, axis: AxisRecord, block: Block, rate: float, clock: Clock) -> None:
    hold(row, controller)
    row.speed = controller.target_rate
    if row.law == HOLD:
        speed = controller.target_rate + _closing_speed(row, controller, rate, clock)
        _drive(row, clamp(speed, -controller.max_speed, controller.max_speed), axis, block, clock)


@helper
def _carried_across(system: Rows, block: Block, held: int) -> float:
    """In the last substep. Where X and Y are held, they are the first two rows."""
    return math.hypot(system.rows[block.first_row].force, system.rows[block.first_row + 1].force) if held & 3 else 0.0


@helper
def target_of(controller: ControllerRecord, axis: AxisRecord, clock: Clock) -> float:
    """Where the row measures from. Those that hold on to wherever the joint is take note of it here."""
    if controller.kind == TARGET_POSITION:
        return controller.position - controller.target_rate * clock.step_left
    is_holding = controller.enabled
    if controller.kind == TARGET_SPEED:
        is_holding &= controller.lock_at_zero and controller.speed == 0.0
    elif controller.kind != FRICTION:
        is_holding = not axis.is_controlled
    if not is_holding:
        controller.anchor = axis.position
    return controller.anchor


@helper
def set_controller(
    controller: ControllerRecord, axis: AxisRecord, system: Rows, block: Block, held: int, rate: float, clock: Clock
) -> None:
    """Any of an axis's but the range. `rate` is the axis's in the last substep."""
    row = system.rows[controller.row]
    bound_force(row, controller)
    if controller.kind == TARGET_POSITION or (controller.lock_at_zero and controller.speed == 0.0):
        _seek(row, controller, axis, block, rate, clock)
    elif controller.kind == TARGET_SPEED:
        loss = _given(controller.compliance, controller.default_velocity_loss)
        damping = _given(controller.damping, _given(controller.stiffness, 1.0 / loss))
        if damping < math.inf:
            _damp(row, controller.speed, damping)
        else:
            _drive(row, controller.speed, axis, block, clock)
    elif controller.kind == ELECTRIC_MOTOR:
        own = 1.0 / (controller.resistance / controller.torque_constant**2 + _given(controller.compliance, 0.0))
        total = own + _given(controller.damping, 0.0)
        _damp(row, controller.voltage / controller.torque_constant * own / total, total)
    elif controller.kind == FRICTION:
        hold(row, controller)
        limit = controller.constant_force + controller.coefficient * _carried_across(system, block, held)
        row.min_force, row.max_force = (
            clamp(-limit, row.min_force, row.max_force),
            clamp(limit, row.min_force, row.max_force),
        )
        if row.law == HOLD:
            row.law = DRIVE
        elif row.stiffness * abs(row.violation) > limit:
            slip = row.violation - math.copysign(limit / row.stiffness, row.violation)
            controller.anchor += slip
            row.violation -= slip
    elif axis.is_controlled:
        row.law = OFF
    else:
        hold(row, controller)
