"""Assembles, factorises and solves  H = M + Σ Jᵀ W J  for one island, in 6 × 6 tiles.

The unknowns are the bodies' velocities, so the work does not grow with the number of rows, and
redundant rows need no care. A tile of body p and neighbour q has p's freedoms as its lines.
"""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, helper
from ..jit.atomics import lane_at
from ..math.rotations import rotate
from ..math.vectors import ONES, X_AXIS, Y_AXIS, Z_AXIS, ZERO, ZERO6, Vec3, Vec6, add_scaled, cross, dot, with_lane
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


class Tile(NamedTuple):
    """Held in registers while it is added to."""

    a: Vec6
    b: Vec6
    c: Vec6
    d: Vec6
    e: Vec6
    f: Vec6


@helper
def _load(lines: Array[Vec6], first: int) -> Tile:
    return Tile(lines[first], lines[first + 1], lines[first + 2], lines[first + 3], lines[first + 4], lines[first + 5])


@helper
def _store(lines: Array[Vec6], first: int, tile: Tile) -> None:
    lines[first], lines[first + 1], lines[first + 2], lines[first + 3], lines[first + 4], lines[first + 5] = tile


@helper
def _plus_outer(tile: Tile, left: Array[Vec6], index: int, right: Vec6) -> Tile:
    """The left factor comes from memory, where its lanes are cheapest to spread."""
    return Tile(
        add_scaled(tile.a, lane_at(left, index, 0), right),
        add_scaled(tile.b, lane_at(left, index, 1), right),
        add_scaled(tile.c, lane_at(left, index, 2), right),
        add_scaled(tile.d, lane_at(left, index, 3), right),
        add_scaled(tile.e, lane_at(left, index, 4), right),
        add_scaled(tile.f, lane_at(left, index, 5), right),
    )


@helper
def _add_rows(system: Rows, block: Block, slot: int, other_slot: int, tile: Tile) -> Tile:
    for index in range(block.row_count):
        row = system.rows[block.first_row + index]
        if row.weight == 0.0:
            continue
        entry = block.first_entry + index * block.slot_count
        weighted = system.jacobian[entry + other_slot] * row.weight
        if row.law >= GRIP:
            partner = entry + (-block.slot_count if row.law == GRIP_ACROSS else block.slot_count)
            weighted = add_scaled(weighted, row.coupling, system.jacobian[partner + other_slot])
        tile = _plus_outer(tile, system.jacobian, entry + slot, weighted)
    return tile


# A tile T between two members adds  Xᵀ T X  to that between their leaders;  see merging.py.
@helper
def _add_for_leaders(lines: Array[Vec6], first: int, tile: Tile, arm: Vec3, other_arm: Vec3) -> None:
    a, b, c = on_leader(other_arm, tile.a), on_leader(other_arm, tile.b), on_leader(other_arm, tile.c)
    lines[first] += a
    lines[first + 1] += b
    lines[first + 2] += c
    lines[first + 3] += on_leader(other_arm, tile.d) + c * arm.y - b * arm.z
    lines[first + 4] += on_leader(other_arm, tile.e) + a * arm.z - c * arm.x
    lines[first + 5] += on_leader(other_arm, tile.f) + b * arm.x - a * arm.y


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
            first, has_member = _first_line(matrix, matrix.nodes[body], other), own != body or other_own != other
            tile = Tile(ZERO6, ZERO6, ZERO6, ZERO6, ZERO6, ZERO6) if has_member else _load(matrix.lines, first)
            tile = _add_rows(system, block, slot, other_slot, tile)
            if has_member:
                arm = bodies[own].position - bodies[body].position
                _add_for_leaders(matrix.lines, first, tile, arm, bodies[other_own].position - bodies[other].position)
            else:
                _store(matrix.lines, first, tile)


@helper
def _add_to_tile(system: Rows, block: Block, slot: int, other_slot: int, lines: Array[Vec6], first: int) -> None:
    _store(lines, first, _add_rows(system, block, slot, other_slot, _load(lines, first)))


@helper
def _add_pair(bodies: Array[Rigid], system: Rows, block: Block, matrix: Matrix) -> bool:
    """The same, faster, for the usual block of two bodies that ride on no others. Returns whether it is one."""
    if block.slot_count != 2:
        return False
    a, b = system.slots[block.first_slot].body, system.slots[block.first_slot + 1].body
    if a == b or max(bodies[a].leader, bodies[b].leader) >= 0:
        return False
    if bodies[a].is_dynamic:
        _add_to_tile(system, block, 0, 0, matrix.lines, 6 * matrix.nodes[a].first_tile)
    if bodies[b].is_dynamic:
        _add_to_tile(system, block, 1, 1, matrix.lines, 6 * matrix.nodes[b].first_tile)
    if bodies[a].is_dynamic and bodies[b].is_dynamic:
        slot = int(matrix.nodes[b].rank < matrix.nodes[a].rank)
        first = _first_line(matrix, matrix.nodes[b if slot else a], a if slot else b)
        _add_to_tile(system, block, slot, 1 - slot, matrix.lines, first)
    return True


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
def _mass_tile(body: Rigid, node: Node) -> Tile:
    held = (Vec6(ONES, ONES) - body.freedom) * _LOCKED_MASS if body.is_locked else ZERO6
    mass, inertia = ONES * body.mass + held.linear, body.inertia + node.added_inertia
    x, y = rotate(body.orientation, X_AXIS), rotate(body.orientation, Y_AXIS)
    z = cross(x, y)
    about_x, about_y, about_z = x * inertia.x, y * inertia.y, z * inertia.z
    return Tile(
        Vec6(X_AXIS * mass, ZERO),
        Vec6(Y_AXIS * mass, ZERO),
        Vec6(Z_AXIS * mass, ZERO),
        Vec6(ZERO, about_x * x.x + about_y * y.x + about_z * z.x + X_AXIS * held.angular),
        Vec6(ZERO, about_x * x.y + about_y * y.y + about_z * z.y + Y_AXIS * held.angular),
        Vec6(ZERO, about_x * x.z + about_y * y.z + about_z * z.z + Z_AXIS * held.angular),
    )


@helper
def assemble(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix) -> None:
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        if body.leader >= 0:
            _add_member(body, node, bodies[body.leader], matrix.lines, 6 * matrix.nodes[body.leader].first_tile)
            continue
        first = 6 * node.first_tile
        _store(matrix.lines, first, _mass_tile(body, node))
        for line in range(first + 6, first + 6 * node.tile_count):
            matrix.lines[line] = ZERO6
    index = island.first_block
    while index >= 0:
        if not _add_pair(bodies, system, system.blocks[index], matrix):
            _add_block(bodies, system, system.blocks[index], matrix)
        index = system.blocks[index].next_in_island


@helper
def _factorise_diagonal(lines: Array[Vec6], first: int, least_pivot: float) -> Vec6:
    """Returns D⁻¹."""
    below, inverse_pivots, rest = Vec6(ONES, ONES), ZERO6, _load(lines, first)
    for pivot in range(6):
        line = rest.a
        inverse_pivot = 1.0 / max(line[pivot], least_pivot)
        inverse_pivots, below = with_lane(inverse_pivots, pivot, inverse_pivot), with_lane(below, pivot, 0.0)
        lines[first + pivot] = line * below * inverse_pivot
        rest = Tile(
            add_scaled(rest.b, -line[min(pivot + 1, 5)] * inverse_pivot, line),
            add_scaled(rest.c, -line[min(pivot + 2, 5)] * inverse_pivot, line),
            add_scaled(rest.d, -line[min(pivot + 3, 5)] * inverse_pivot, line),
            add_scaled(rest.e, -line[min(pivot + 4, 5)] * inverse_pivot, line),
            add_scaled(rest.f, -line[5] * inverse_pivot, line),
            ZERO6,
        )
    return inverse_pivots


@helper
def _less(line: Vec6, lines: Array[Vec6], column: int, lane: int, earlier: Vec6) -> Vec6:
    return add_scaled(line, -lane_at(lines, column, lane), earlier)


@helper
def _forward(lines: Array[Vec6], first: int, tile: Tile) -> Tile:
    """L⁻¹ times the tile."""
    a, b, c, d, e, f = tile
    b = _less(b, lines, first, 1, a)
    c = _less(_less(c, lines, first, 2, a), lines, first + 1, 2, b)
    d = _less(_less(_less(d, lines, first, 3, a), lines, first + 1, 3, b), lines, first + 2, 3, c)
    e = _less(_less(e, lines, first, 4, a), lines, first + 1, 4, b)
    e = _less(_less(e, lines, first + 2, 4, c), lines, first + 3, 4, d)
    f = _less(_less(_less(f, lines, first, 5, a), lines, first + 1, 5, b), lines, first + 2, 5, c)
    return Tile(a, b, c, d, e, _less(_less(f, lines, first + 3, 5, d), lines, first + 4, 5, e))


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
        inverse_pivots = node.inverse_pivots = _factorise_diagonal(lines, first, least_pivot)
        for tile in range(first + 6, end, 6):
            _store(lines, tile, _forward(lines, first, _load(lines, tile)))
        for other_tile in range(first + 6, end, 6):
            other, upper, scales = matrix.tile_bodies[other_tile // 6], _load(lines, other_tile), -inverse_pivots
            a, b, c = upper.a * scales[0], upper.b * scales[1], upper.c * scales[2]
            d, e, f = upper.d * scales[3], upper.e * scales[4], upper.f * scales[5]
            for tile in range(first + 6, end, 6):
                neighbour = matrix.nodes[matrix.tile_bodies[tile // 6]]
                if matrix.nodes[other].rank >= neighbour.rank:
                    target = _first_line(matrix, neighbour, other)
                    total = _plus_outer(_plus_outer(_load(lines, target), lines, tile, a), lines, tile + 1, b)
                    total = _plus_outer(_plus_outer(total, lines, tile + 2, c), lines, tile + 3, d)
                    _store(lines, target, _plus_outer(_plus_outer(total, lines, tile + 4, e), lines, tile + 5, f))


@helper
def _sums(a: Vec6, b: Vec6, c: Vec6) -> Vec3:
    ones = Vec6(ONES, ONES)
    return Vec3(dot(a, ones), dot(b, ones), dot(c, ones))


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
            pull = lines[6 * tile] * value[0]
            for pivot in range(1, 6):
                pull = add_scaled(pull, value[pivot], lines[6 * tile + pivot])
            neighbour.residual -= pull
    for place in range(end_place - 1, first_place - 1, -1):
        node = matrix.nodes[matrix.sequence[place]]
        value = node.residual
        a = b = c = d = e = f = ZERO6
        for tile in range(node.first_tile + 1, node.first_tile + node.tile_count):
            known, upper = matrix.nodes[matrix.tile_bodies[tile]].residual, _load(lines, 6 * tile)
            a, b, c = a + upper.a * known, b + upper.b * known, c + upper.c * known
            d, e, f = d + upper.d * known, e + upper.e * known, f + upper.f * known
        value -= Vec6(_sums(a, b, c), _sums(d, e, f)) * node.inverse_pivots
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
