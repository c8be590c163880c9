"""Assembles, factorises and solves  H = M + Σ Jᵀ W J  for one island, in 6 × 6 tiles.

The unknowns are the bodies' velocities, so the work does not grow with the number of rows, and
redundant rows need no care. A tile of body p and neighbour q has p's freedoms as its lines.
"""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import rotate
from ..math.vectors import ONES, X_AXIS, Y_AXIS, ZERO, ZERO6, Vec6, add_scaled, cross, dot, with_lane
from .inertia import along_axes
from .islands import Island
from .merging import leader_of, of_member, on_leader
from .ordering import Matrix, Node
from .rows import GRIP, GRIP_ACROSS, Block, Rows
from .state import Rigid

_LOCKED_MASS = 1e100


@helper
def _first_line(matrix: Matrix, node: Node, other: int) -> int:
    tile = node.first_tile
    while matrix.tile_bodies[tile] != other:
        tile += 1
    return 6 * tile


@helper
def _add_outer(lines: Array[Vec6], first: int, left: Vec6, right: Vec6) -> None:
    for line in range(6):
        lines[first + line] = add_scaled(lines[first + line], left[line], right)


@helper
def _add_block(bodies: Array[Rigid], system: Rows, block: Block, matrix: Matrix) -> None:
    for slot in range(block.slot_count):
        own = system.slots[block.first_slot + slot].body
        body = leader_of(bodies, own)
        if not bodies[body].is_dynamic:
            continue
        for other_slot in range(block.slot_count):
            other_own = system.slots[block.first_slot + other_slot].body
            other = leader_of(bodies, other_own)
            if not bodies[other].is_dynamic or matrix.nodes[other].rank < matrix.nodes[body].rank:
                continue
            first = _first_line(matrix, matrix.nodes[body], other)
            arm = bodies[own].position - bodies[body].position
            other_arm = bodies[other_own].position - bodies[other].position
            for index in range(block.row_count):
                row = system.rows[block.first_row + index]
                if row.weight == 0.0:
                    continue
                entry = block.first_entry + index * block.slot_count
                weighted = system.jacobian[entry + other_slot] * row.weight
                if row.law >= GRIP:
                    partner = entry + (-block.slot_count if row.law == GRIP_ACROSS else block.slot_count)
                    weighted = add_scaled(weighted, row.coupling, system.jacobian[partner + other_slot])
                direction = system.jacobian[entry + slot]
                if own != body or other_own != other:
                    direction, weighted = on_leader(arm, direction), on_leader(other_arm, weighted)
                _add_outer(matrix.lines, first, direction, weighted)


# H gains  Xᵀ M X;  see merging.py.
@helper
def _add_member(member: Rigid, node: Node, leader: Rigid, lines: Array[Vec6], first: int) -> None:
    arm = member.position - leader.position
    x, y = rotate(member.orientation, X_AXIS), rotate(member.orientation, Y_AXIS)
    z, inertia = cross(x, y), member.inertia + node.added_inertia
    for axis in range(3):
        unit = with_lane(ZERO, axis, 1.0)
        turning = x * (inertia.x * dot(x, unit)) + y * (inertia.y * dot(y, unit)) + z * (inertia.z * dot(z, unit))
        lines[first + axis] += on_leader(arm, Vec6(unit * member.mass, ZERO))
        lines[first + 3 + axis] += on_leader(arm, Vec6(cross(unit, arm) * member.mass, turning))


@helper
def assemble(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix) -> None:
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        if body.leader >= 0:
            _add_member(body, node, bodies[body.leader], matrix.lines, 6 * matrix.nodes[body.leader].first_tile)
            continue
        first = 6 * node.first_tile
        for axis in range(3):
            unit = with_lane(ZERO, axis, 1.0)
            held = (Vec6(ONES, ONES) - body.freedom) * _LOCKED_MASS if body.is_locked else ZERO6
            matrix.lines[first + axis] = Vec6(unit * (body.mass + held[axis]), ZERO)
            turning = along_axes(body.orientation, body.inertia + node.added_inertia, unit)
            matrix.lines[first + 3 + axis] = Vec6(ZERO, add_scaled(turning, held[3 + axis], unit))
        for line in range(first + 6, first + 6 * node.tile_count):
            matrix.lines[line] = ZERO6
    index = island.first_block
    while index >= 0:
        _add_block(bodies, system, system.blocks[index], matrix)
        index = system.blocks[index].next_in_island


# H = L D Lᵀ. Afterwards line k of a diagonal tile holds column k of L below the diagonal, and the
# other tiles hold U = L⁻¹ H. Each pair of neighbours then loses Uᵀ D⁻¹ U.
@helper
def factorise(bodies: Array[Rigid], island: Island, matrix: Matrix) -> None:
    lines = matrix.lines
    for place in range(island.first_node, island.first_node + island.leader_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        first, end = 6 * node.first_tile, 6 * (node.first_tile + node.tile_count)
        # No true pivot is smaller than this; rounding must not make one so.
        least_pivot = 0.5 * min(body.mass, body.inertia.x, body.inertia.y, body.inertia.z)
        below, inverse_pivots = Vec6(ONES, ONES), ZERO6
        for pivot in range(6):
            line = lines[first + pivot]
            inverse_pivot = 1.0 / max(line[pivot], least_pivot)
            inverse_pivots = with_lane(inverse_pivots, pivot, inverse_pivot)
            below = with_lane(below, pivot, 0.0)
            column = line * below * inverse_pivot
            for later in range(pivot + 1, 6):
                lines[first + later] = add_scaled(lines[first + later], -column[later], line)
            lines[first + pivot] = column
        node.inverse_pivots = inverse_pivots
        for tile in range(first + 6, end, 6):
            for pivot in range(5):
                for later in range(pivot + 1, 6):
                    lines[tile + later] = add_scaled(
                        lines[tile + later], -lines[first + pivot][later], lines[tile + pivot]
                    )
        for tile in range(first + 6, end, 6):
            neighbour = matrix.nodes[matrix.tile_bodies[tile // 6]]
            for other_tile in range(first + 6, end, 6):
                other = matrix.tile_bodies[other_tile // 6]
                if matrix.nodes[other].rank >= neighbour.rank:
                    target = _first_line(matrix, neighbour, other)
                    for pivot in range(6):
                        _add_outer(
                            lines, target, lines[tile + pivot], lines[other_tile + pivot] * -inverse_pivots[pivot]
                        )


@helper
def _substitute_leaders(island: Island, matrix: Matrix) -> None:
    lines, first_place, end_place = matrix.lines, island.first_node, island.first_node + island.leader_count
    for place in range(first_place, end_place):
        node = matrix.nodes[matrix.sequence[place]]
        value = node.residual
        for pivot in range(5):
            value = add_scaled(value, -value[pivot], lines[6 * node.first_tile + pivot])
        node.residual = value = value * node.inverse_pivots
        for tile in range(node.first_tile + 1, node.first_tile + node.tile_count):
            neighbour = matrix.nodes[matrix.tile_bodies[tile]]
            for pivot in range(6):
                neighbour.residual = add_scaled(neighbour.residual, -value[pivot], lines[6 * tile + pivot])
    for place in range(end_place - 1, first_place - 1, -1):
        node = matrix.nodes[matrix.sequence[place]]
        value = node.residual
        for tile in range(node.first_tile + 1, node.first_tile + node.tile_count):
            known, pull = matrix.nodes[matrix.tile_bodies[tile]].residual, ZERO6
            for pivot in range(6):
                pull = with_lane(pull, pivot, dot(lines[6 * tile + pivot], known))
            value -= pull * node.inverse_pivots
        for pivot in range(4, -1, -1):
            value = with_lane(value, pivot, value[pivot] - dot(lines[6 * node.first_tile + pivot], value))
        node.residual = value


@helper
def substitute(bodies: Array[Rigid], island: Island, matrix: Matrix) -> None:
    """Replace each node's residual impulse by the change of velocity that removes it."""
    first_member, end = island.first_node + island.leader_count, island.first_node + island.node_count
    for place in range(first_member, end):
        member, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        matrix.nodes[member.leader].residual += on_leader(
            member.position - bodies[member.leader].position, node.residual
        )
    _substitute_leaders(island, matrix)
    for place in range(first_member, end):
        member, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        node.residual = of_member(
            member.position - bodies[member.leader].position, matrix.nodes[member.leader].residual
        )
