"""Chooses the order in which the direct solver eliminates bodies, and lays out its sparse matrix."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record, helper, kernel
from ..math.vectors import Vec3, Vec6
from .islands import Island
from .merging import is_within_group, leader_of
from .rows import Rows
from .state import ITERATIVE, Rigid


class Node(Record):
    """Per body. Its 6 × 6 tiles are the diagonal one, then one per neighbour eliminated later."""

    first_tile: int
    tile_count: int
    rank: int
    inverse_pivots: Vec6
    residual: Vec6
    # The motion the body would have without its rows, and the one the last solve left it with.
    free: Vec6
    solved: Vec6
    stiffness: Vec3
    added_inertia: Vec3
    first_edge: int
    degree: int
    seen_by: int


class Edge(Record):
    other: int
    next: int


class Matrix(NamedTuple):
    nodes: Array[Node]
    # Bodies in the order of elimination, island by island. The members of merged groups follow each island's others.
    sequence: Array[int]
    tile_bodies: Array[int]
    # Six lines per tile.
    lines: Array[Vec6]


@helper
def _link(nodes: Array[Node], edges: Array[Edge], count: int, a: int, b: int) -> int:
    for _ in range(2):
        edges[count].other, edges[count].next = b, nodes[a].first_edge
        nodes[a].first_edge = count
        nodes[a].degree += 1
        a, b, count = b, a, count + 1
    return count


@helper
def _join_all(matrix: Matrix, edges: Array[Edge], count: int, first: int, end: int) -> int:
    """Make the bodies of tiles first…end neighbours of each other. Returns the edge count, or −1 if out of room."""
    nodes, members = matrix.nodes, matrix.tile_bodies
    # The busiest goes last, where its long list need not be read.
    for place in range(first, end - 1):
        if nodes[members[place]].degree > nodes[members[end - 1]].degree:
            members[place], members[end - 1] = members[end - 1], members[place]
    for place in range(first, end - 1):
        body = members[place]
        edge, previous = nodes[body].first_edge, -1
        while edge >= 0:
            nodes[edges[edge].other].seen_by = body
            if nodes[edges[edge].other].rank < 0:
                previous = edge
            elif previous < 0:
                nodes[body].first_edge = edges[edge].next
            else:
                edges[previous].next = edges[edge].next
            edge = edges[edge].next
        for later in range(place + 1, end):
            if nodes[members[later]].seen_by != body:
                if count + 2 > len(edges):
                    return -1
                count = _link(nodes, edges, count, body, members[later])
    return count


@helper
def _is_listed(matrix: Matrix, first: int, end: int, body: int) -> bool:
    while first < end and matrix.tile_bodies[first] != body:
        first += 1
    return first < end


@helper
def _list_members(bodies: Array[Rigid], island: Island, matrix: Matrix) -> None:
    island.leader_count = island.node_count
    for place in range(island.first_node, island.first_node + island.leader_count):
        member = bodies[matrix.sequence[place]].next_member
        while member >= 0:
            matrix.sequence[island.first_node + island.node_count] = member
            island.node_count += 1
            bodies[member].is_solved_directly, member = True, bodies[member].next_member


@helper
def _connect_island(
    bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, edges: Array[Edge], spare_tile: int
) -> int:
    count, index = 0, island.first_block
    while index >= 0 and count >= 0:
        block = system.blocks[index]
        index, end = block.next_in_island, spare_tile
        if spare_tile + block.slot_count > len(matrix.tile_bodies):
            return -1
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            body_index = leader_of(bodies, system.slots[slot].body)
            body, node = bodies[body_index], matrix.nodes[body_index]
            if not body.is_dynamic or (body.next_member >= 0 and _is_listed(matrix, spare_tile, end, body_index)):
                continue
            matrix.tile_bodies[end] = body_index
            end += 1
            if not body.is_solved_directly:
                body.is_solved_directly = True
                node.first_edge = node.rank = node.seen_by = -1
                node.degree = 0
                matrix.sequence[island.first_node + island.node_count] = body_index
                island.node_count += 1
        count = _join_all(matrix, edges, count, spare_tile, end)
    return count


@helper
def _eliminate_island(island: Island, matrix: Matrix, edges: Array[Edge], edge_count: int, tile: int) -> int:
    """Minimum degree, taking every body of the least degree in one pass. Returns the next free tile, or −1."""
    nodes, sequence = matrix.nodes, matrix.sequence
    done, end = island.first_node, island.first_node + island.node_count
    while done < end:
        least = end
        for place in range(done, end):
            least = min(least, nodes[sequence[place]].degree)
        for place in range(done, end):
            body = sequence[place]
            node = nodes[body]
            if node.degree > max(least, 2):
                continue
            if tile + node.degree >= len(matrix.tile_bodies):
                return -1
            sequence[place], sequence[done] = sequence[done], body
            node.rank, node.first_tile, node.tile_count = done, tile, node.degree + 1
            matrix.tile_bodies[tile] = body
            done, tile, edge = done + 1, tile + 1, node.first_edge
            while edge >= 0:
                other = edges[edge].other
                if nodes[other].rank < 0:
                    nodes[other].degree -= 1
                    matrix.tile_bodies[tile] = other
                    tile += 1
                edge = edges[edge].next
            edge_count = _join_all(matrix, edges, edge_count, node.first_tile + 1, tile)
            if edge_count < 0:
                return -1
    return tile


@kernel
def order_bodies(
    bodies: Array[Rigid],
    system: Rows,
    block_count: int,
    islands: Array[Island],
    island_count: int,
    matrix: Matrix,
    edges: Array[Edge],
) -> bool:
    """Returns False if the tiles or edges need more room."""
    for index in range(island_count):
        islands[index].first_block, islands[index].node_count = -1, 0
    # Each island's list has its contacts last.
    for place in range(2 * block_count - 1, -1, -1):
        index = place - block_count if place >= block_count else place
        block = system.blocks[index]
        if block.is_contact != (place >= block_count):
            continue
        owner = -1
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            bodies[leader_of(bodies, system.slots[slot].body)].is_solved_directly = False
            owner = max(owner, bodies[system.slots[slot].body].island)
        if owner >= 0 and block.solve_type != ITERATIVE and not is_within_group(bodies, system, block):
            block.next_in_island, islands[owner].first_block = islands[owner].first_block, index
            islands[owner].has_contacts |= block.is_contact
    node_count = tile = 0
    for index in range(island_count):
        island = islands[index]
        island.first_node = node_count
        edge_count = _connect_island(bodies, system, island, matrix, edges, tile)
        if edge_count >= 0:
            tile = _eliminate_island(island, matrix, edges, edge_count, tile)
        if edge_count < 0 or tile < 0:
            return False
        _list_members(bodies, island, matrix)
        node_count += island.node_count
    return True
