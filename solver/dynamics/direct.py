"""The direct solver: an active-set Newton method over each island's rows."""

from __future__ import annotations

import math

from ..jit import Array, helper, kernel
from ..jit.crews import Crew, next_task, tasks_for
from ..math.rotations import clamp, rotate, unrotate
from ..math.vectors import ONES, ZERO, ZERO6, Vec3, Vec6, add_scaled, dot, length
from .added_inertia import inertia_for, keep_added_inertia, raise_added_inertia, smooth_spin
from .factorisation import assemble, factorise, substitute
from .friction import begin_friction, capacity, keep_friction, lawful_impulse, linearise_friction
from .grading import contact_give, grade_block
from .inertia import can_tumble, gyroscopic_rate, look_ahead
from .islands import Island
from .merging import follow_leader
from .ordering import Matrix
from .passivity import limit_energy
from .row_laws import begin_rows, is_bounded, linearise, pivot
from .rows import DRIVE, FREE, GRIP, GRIP_ACROSS, OFF, SPRING, Block, Rows, friction_rows, keep_history, row_rate
from .state import REFERENCE_GRAVITY, SPLIT, Clock, Rigid
from .strain import RINGING_SECONDS, motion_strain

# A substep calls START once, REFINE until it reports no work, and FINISH if it is accepted.
START, REFINE, FINISH = range(3)

_MAX_TASKS = 128
_NEWTON_FRICTION_SOLVES = 6
_LOOSENING_SOLVES = 10
_SOLVES_PER_INERTIA_CHECK = 3
# An error above this share of the island's largest radius is too large.
_ACCEPTABLE_ERROR = 2e-4
_MAX_LOAD_OVER_WEIGHT = 1e4
# In coarse blocks: what errors of position and of friction count for, and what a stop may miss, as shares of
# the island's load and of its own lighter body's weight.
_COARSE_POSITION, _COARSE_FRICTION, _COARSE_FORCE, _COARSE_WEIGHTS = 0.05, 0.1, 2e-3, 2.0


@helper
def _is_grip(system: Rows, block: Block, place: int) -> bool:
    return system.rows[place].law == GRIP and block.solve_type != SPLIT


@helper
def _measure_load(system: Rows, island: Island) -> None:
    """The island's weight, or what its springs and limited motors push with, if that is more."""
    weight = island.load = island.mass * REFERENCE_GRAVITY
    index = island.first_block
    while index >= 0 and not system.blocks[index].is_contact:
        block = system.blocks[index]
        index = block.next_in_island
        for row_index in range(block.first_row, block.first_row + block.row_count):
            row = system.rows[row_index]
            if row.law == SPRING or (row.law == DRIVE and is_bounded(row)):
                force = abs(row.force) / (block.size if row.is_angular else 1.0)
                island.load = clamp(force, island.load, _MAX_LOAD_OVER_WEIGHT * weight)


@helper
def _start(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock) -> None:
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        node.free = Vec6(body.velocity, body.spin)
        node.added_inertia = inertia_for(body, body.held_stiffness, clock)
    _measure_load(system, island)
    island.needs_recovery = island.is_unresolved = False
    island.last_error, island.strain, island.factorisations = math.inf, 0.0, 0
    index = island.first_block
    while index >= 0:
        block = system.blocks[index]
        index = block.next_in_island
        grade_block(bodies, system, block, island, clock)
        island.needs_recovery |= begin_rows(bodies, system, block, island, clock)
        for place in range(block.first_row, block.first_row + block.row_count):
            if _is_grip(system, block, place):
                stop, grip, across = friction_rows(system, place)
                begin_friction(stop, grip, across, contact_give(island, block), block.resting_impulse, clock)


# Newton's method on g(q ⊕ h v) = 0 with the old factors: the rate of a row is J v + curvature,
#   curvature = (g(q ⊕ h v̂) − g(q))/h − J v̂,   v̂ the last solution.
# The gyroscopic torque is taken at the mean of the old and the solved spin, where it does no work.
@helper
def _update(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock) -> float:
    """Take in what has changed since the last solve. Returns the position error that this amounts to."""
    error = 0.0
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        change = Vec6(body.velocity, body.spin) - node.solved
        mean_spin = (body.last_spin + body.spin) * 0.5
        if length(mean_spin) * clock.kick < 1.0 and can_tumble(body):
            rate = gyroscopic_rate(body.inertia, unrotate(body.orientation, mean_spin))
            gyroscopic_spin = rotate(body.orientation, rate) * clock.kick
            change += Vec6(ZERO, gyroscopic_spin - body.gyroscopic_spin)
            body.gyroscopic_spin = gyroscopic_spin
        node.free += change
        node.solved = Vec6(body.velocity, body.spin)
        error = max(error, length(change.linear) + length(change.angular) * body.radius)
    index = island.first_block
    while index >= 0 and not system.blocks[index].is_contact:
        block = system.blocks[index]
        index = block.next_in_island
        for place in range(0 if block.is_linear else block.row_count):
            row = system.rows[block.first_row + place]
            if row.law == OFF:
                continue
            curvature = 0.0
            if not island.is_unresolved:
                curvature = (row.next_violation - row.violation) / clock.substep - row.rate
            if row.weight > 0.0:
                scale = (block.size if row.is_angular else 1.0) * (_COARSE_POSITION if block.is_coarse else 1.0)
                error = max(error, abs(curvature - row.curvature) * scale)
            row.curvature = curvature
            linearise(row, clock)
    return error * clock.substep


@helper
def _model_impulse(system: Rows, place: int) -> None:
    """In the order of the rows, since a pair of friction rows is completed by its second."""
    row = system.rows[place]
    row.impulse = row.offset - row.weight * row.rate if row.law != OFF else 0.0
    if row.law == GRIP_ACROSS:
        grip = system.rows[place - 1]
        row.impulse -= row.coupling * grip.rate
        grip.impulse -= row.coupling * row.rate


@helper
def _measure_rows(bodies: Array[Rigid], system: Rows, block: Block) -> None:
    """Their rates at the bodies' velocities, and the impulses that their models give for those."""
    if block.slot_count != 2:
        for place in range(block.row_count):
            system.rows[block.first_row + place].rate = row_rate(bodies, system, block, place)
            _model_impulse(system, block.first_row + place)
        return
    a, b = bodies[system.slots[block.first_slot].body], bodies[system.slots[block.first_slot + 1].body]
    of_a, of_b, ones = Vec6(a.velocity, a.spin), Vec6(b.velocity, b.spin), Vec6(ONES, ONES)
    first_row, first_entry = block.first_row, block.first_entry
    for place in range(block.row_count):
        entry = first_entry + 2 * place
        rate = dot(system.jacobian[entry] * of_a + system.jacobian[entry + 1] * of_b, ones)
        system.rows[first_row + place].rate = rate
        _model_impulse(system, first_row + place)


@helper
def _add_impulses(bodies: Array[Rigid], system: Rows, block: Block, matrix: Matrix) -> None:
    """Two bodies at a time, which is all of most blocks. An odd one out is taken twice, and added once."""
    for slot in range(0, block.slot_count, 2):
        other, on_first, on_second = min(slot + 1, block.slot_count - 1), ZERO6, ZERO6
        for place in range(block.row_count):
            entry, impulse = block.first_entry + place * block.slot_count, system.rows[block.first_row + place].impulse
            on_first = add_scaled(on_first, impulse, system.jacobian[entry + slot])
            on_second = add_scaled(on_second, impulse, system.jacobian[entry + other])
        first, second = system.slots[block.first_slot + slot].body, system.slots[block.first_slot + other].body
        if bodies[first].is_dynamic:
            matrix.nodes[first].residual += on_first
        if bodies[second].is_dynamic and other != slot:
            matrix.nodes[second].residual += on_second


# H Δv = M (v_free − v) + A (ω̄ − ω) + Jᵀ λ(v)
@helper
def _solve_linear(
    bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock, has_rates: bool
) -> None:
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        if body.leader >= 0:
            follow_leader(body, bodies[body.leader], clock.substep)
        turning = body.inertia * unrotate(body.orientation, node.free.angular - body.spin)
        if dot(node.added_inertia, node.added_inertia) > 0.0:
            turning += node.added_inertia * (smooth_spin(body, node) - unrotate(body.orientation, body.spin))
        node.residual = Vec6((node.free.linear - body.velocity) * body.mass, rotate(body.orientation, turning))
    index = island.first_block
    while index >= 0:
        block = system.blocks[index]
        index = block.next_in_island
        if not has_rates:
            _measure_rows(bodies, system, block)
        for place in range(block.first_row, block.first_row + block.row_count * int(has_rates)):
            _model_impulse(system, place)
        _add_impulses(bodies, system, block, matrix)
    substitute(bodies, island, matrix)
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        body.velocity += node.residual.linear
        body.spin += node.residual.angular


@helper
def _check_rows(bodies: Array[Rigid], system: Rows, island: Island, clock: Clock, solves: int) -> bool:
    """Pivot the rows that break their bounds. Returns whether all were right, friction included."""
    is_right = True
    island_error = island_capacity = 0.0
    # Easy islands end exact after a solve or two; hard ones settle for less, the longer they take.
    lenience = float(1 << min(solves - 1, 40))
    index = island.first_block
    while index >= 0:
        block = system.blocks[index]
        index = block.next_in_island
        _measure_rows(bodies, system, block)
        resting = block.resting_impulse
        error = block_capacity = 0.0
        tolerance = min(1e-4 * lenience * lenience, 1.0) * resting
        if block.is_coarse:
            tolerance = min(2.0 * lenience, 8.0) * min(
                _COARSE_FORCE * island.load * clock.kick, _COARSE_WEIGHTS * resting
            )
        for place in range(block.first_row, block.first_row + block.row_count):
            row = system.rows[place]
            if _is_grip(system, block, place):
                stop, _, across = friction_rows(system, place)
                block_capacity += 1e-2 * resting
                if stop.bound == FREE or row.capacity > 0.0:
                    error += length(lawful_impulse(stop, row, across, clock) - Vec3(row.impulse, across.impulse, 0.0))
                    block_capacity += capacity(stop, row, clock)
            elif OFF < row.law < GRIP and is_bounded(row) and pivot(row, clock, tolerance, solves < _LOOSENING_SOLVES):
                is_right = False
        # The island's sum alone would overlook a light body on a heavy machine.
        is_right &= block.is_coarse or error <= 0.05 * lenience * block_capacity
        island_error += error * (_COARSE_FRICTION if block.is_coarse else 1.0)
        island_capacity += block_capacity
    return is_right and island_error <= 3e-3 * lenience * island_capacity


@helper
def _revise_friction(system: Rows, island: Island, clock: Clock, theta: float) -> None:
    index = island.first_block
    while index >= 0:
        block = system.blocks[index]
        index = block.next_in_island
        for place in range(block.first_row, block.first_row + block.row_count):
            if _is_grip(system, block, place):
                stop, grip, across = friction_rows(system, place)
                linearise_friction(stop, grip, across, contact_give(island, block), clock, theta)


@helper
def _solve(
    bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock, is_factorised: bool
) -> int:
    """Returns the number of factorisations."""
    factorisations = 0
    for solves in range(1, clock.max_direct_iterations + 1):
        if not is_factorised:
            assemble(bodies, system, island, matrix)
            factorise(bodies, island, matrix)
            factorisations += 1
        _solve_linear(bodies, system, island, matrix, clock, solves > 1)
        is_right = _check_rows(bodies, system, island, clock, solves)
        is_due = is_right or solves % _SOLVES_PER_INERTIA_CHECK == 0 or solves == clock.max_direct_iterations
        if is_due and not raise_added_inertia(bodies, system, island, matrix, clock) and is_right:
            break
        _revise_friction(system, island, clock, 0.999 if solves < _NEWTON_FRICTION_SOLVES else 0.0)
        is_factorised = False
    else:
        # The models have moved on, and a later pass must find factors that match them.
        assemble(bodies, system, island, matrix)
        factorise(bodies, island, matrix)
    return factorisations


@helper
def _needs_refining(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock) -> bool:
    """Even the shortest substep may not resolve a motion, as when a slack chain snaps taut. The island
    is then solved without curvature or smoothed spin, which can only dissipate."""
    strain, is_gaining = motion_strain(bodies, system, island, matrix, clock)
    error = _update(bodies, system, island, matrix, clock) / island.largest_radius
    island.strain = max(strain, math.sqrt(error / _ACCEPTABLE_ERROR))
    is_diverging = error > max(_ACCEPTABLE_ERROR, 0.7 * island.last_error)
    island.last_error = error
    if island.is_unresolved or not (clock.is_shortest and (is_gaining or is_diverging)):
        was_swept, island.was_swept = island.was_swept, False
        return error > clock.position_tolerance or was_swept
    island.is_unresolved = True
    for place in range(island.first_node, island.first_node + island.node_count):
        bodies[matrix.sequence[place]].smooth_spin = ZERO
    _update(bodies, system, island, matrix, clock)
    return True


@helper
def _keep_forces(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock) -> None:
    """Store the solution, and turn the rows' targets to those that also remove large violations."""
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        keep_added_inertia(body, node)
        body.ringing_seconds = RINGING_SECONDS if island.has_contacts else body.ringing_seconds - clock.substep
        node.solved = Vec6(body.velocity, body.spin)
    index = island.first_block
    while index >= 0:
        block = system.blocks[index]
        index = block.next_in_island
        for place in range(block.first_row, block.first_row + block.row_count):
            row = system.rows[place]
            keep_history(row, clock)
            if row.law == OFF:
                row.force = 0.0
            elif _is_grip(system, block, place):
                stop, _, across = friction_rows(system, place)
                keep_friction(row, across, lawful_impulse(stop, row, across, clock), capacity(stop, row, clock), clock)
            elif row.law < GRIP:
                limit = row.max_force if row.bound > 0 else row.min_force
                row.force = limit if row.bound else clamp(row.impulse / clock.kick, row.min_force, row.max_force)
                if row.recovery != 0.0:
                    row.target += row.recovery
                    linearise(row, clock)


@helper
def _solve_stage(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock, stage: int) -> bool:
    if stage == START:
        _start(bodies, system, island, matrix, clock)
    elif stage == REFINE:
        if not _needs_refining(bodies, system, island, matrix, clock):
            return False
    else:
        limit_energy(bodies, system, island, matrix, clock)
        _keep_forces(bodies, system, island, matrix, clock)
        if not island.needs_recovery:
            return False
    island.factorisations += _solve(bodies, system, island, matrix, clock, stage != START)
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        if stage == FINISH:
            body.drift += body.velocity - node.solved.linear
            body.drift_spin += body.spin - node.solved.angular
            body.velocity, body.spin = node.solved.linear, node.solved.angular
        else:
            node.solved = Vec6(body.velocity, body.spin)
            look_ahead(body, body.velocity, body.spin, clock.substep)
    return True


@kernel
def solve_directly(
    bodies: Array[Rigid],
    system: Rows,
    islands: Array[Island],
    island_count: int,
    matrix: Matrix,
    clock: Clock,
    stage: int,
    crew: Crew,
) -> tuple[bool, float]:
    """Returns whether any island had to be solved, and the strain: above 1, a shorter substep is called for."""
    has_solved, strain, stride = False, 0.0, 1 + island_count // _MAX_TASKS
    tasks = tasks_for(island_count, stride)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        for index in range(task * stride, min((task + 1) * stride, island_count)):
            if islands[index].node_count:
                has_solved |= _solve_stage(bodies, system, islands[index], matrix, clock, stage)
                strain = max(strain, islands[index].strain)
        task = next_task(crew, task, tasks)
    return has_solved, strain
