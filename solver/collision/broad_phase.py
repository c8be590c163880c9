"""Finds the pairs of colliders whose padded boxes overlap.

A box that its collider leaves is grown, and its new pairs are those that its old extent missed. When
boxes have grown too often, or pairs have become too many, all are found anew.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..dynamics.state import Clock, Rigid
from ..jit import Array, Record, Small, helper, kernel
from ..jit.crews import Crew, next_task, tasks_for
from ..math.vectors import Vec3, highest, is_below, lowest
from .padding import padded_box
from .pairing import Pairing, begin_contact, may_collide, room_for
from .records import Collider, Contact, ContactPoint, Pairs, TreeNode, next_collider
from .tree import next_overlap

NODES_PER_TASK, FINDS_PER_TASK = 128, 1024
PAIRS_PER_TASK = 256
_MAX_GROWTHS = 6
_MAX_LEAVING_SHARE = 0.3
# Pairs may grow by a quarter before they are found anew. Past this many more, their memory matters most.
_AMPLE_PAIRS = 30_000


class Find(Record):
    collider_a: Small
    collider_b: Small
    # The contact that the pair has had, or −1.
    old: Small
    room: Small
    first_point: Small
    next_of_b: Small


class Search(NamedTuple):
    colliders: Array[Collider]
    nodes: Array[TreeNode]
    # FINDS_PER_TASK for each task, and how many it found. One that filled them is done again when they are listed.
    drafts: Array[Find]
    counts: Array[int]
    finds: Array[Find]


@helper
def _note(bodies: Array[Rigid], colliders: Array[Collider], pairing: Pairing, one: int, other: int, find: Find) -> bool:
    index_a, index_b = (one, other) if colliders[one].rank > colliders[other].rank else (other, one)
    if not may_collide(colliders[index_a], colliders[index_b], bodies, pairing):
        return False
    find.collider_a, find.collider_b, find.old = index_a, index_b, -1
    find.room = room_for(colliders[index_a], colliders[index_b], pairing)
    return True


@helper
def _enlist(colliders: Array[Collider], find: Find, contact: int, first_point: int) -> int:
    b = colliders[find.collider_b]
    find.first_point, find.next_of_b, b.first_contact = first_point, b.first_contact, contact
    return first_point + find.room


@helper
def _search(
    bodies: Array[Rigid],
    search: Search,
    pairing: Pairing,
    contacts: Array[Contact],
    task: int,
    finds: Array[Find],
    first: int,
    last: int,
) -> int:
    """Each leaf meets those that are stored after it. Finds beyond the last place are only counted."""
    nodes, count = search.nodes, 0
    for own in range(task * NODES_PER_TASK, min((task + 1) * NODES_PER_TASK, 2 * nodes[0].item_count - 1)):
        node = nodes[own]
        if node.item_count > 1:
            continue
        search.colliders[node.item].leaf = own
        leaf = next_overlap(nodes, 0, own + 1, node.lower, node.upper)
        while leaf >= 0:
            find = finds[min(first + count, last)]
            if _note(bodies, search.colliders, pairing, node.item, nodes[leaf].item, find):
                old = search.colliders[find.collider_b].first_contact
                while old >= 0 and contacts[old].collider_a != find.collider_a:
                    old = contacts[old].next_of_b
                find.old, count = old, count + 1
            leaf = next_overlap(nodes, 0, leaf + 1, node.lower, node.upper)
    return count


@kernel
def find_pairs(bodies: Array[Rigid], search: Search, pairing: Pairing, contacts: Array[Contact], crew: Crew) -> None:
    tasks = tasks_for(2 * search.nodes[0].item_count - 1, NODES_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        first = task * FINDS_PER_TASK
        last = first + FINDS_PER_TASK - 1
        search.counts[task] = _search(bodies, search, pairing, contacts, task, search.drafts, first, last)
        task = next_task(crew, task, tasks)


@kernel
def list_pairs(
    bodies: Array[Rigid], search: Search, pairing: Pairing, contacts: Array[Contact], task_count: int, clock: Clock
) -> tuple[int, int]:
    """Put the drafts in a row, and make them the colliders' contacts. Returns the counts of pairs and points."""
    count = point_count = 0
    for task in range(task_count):
        found = search.counts[task]
        if found >= FINDS_PER_TASK:
            _search(bodies, search, pairing, contacts, task, search.finds, count, count + found)
        for place in range(found if found < FINDS_PER_TASK else 0):
            search.finds[count + place] = search.drafts[task * FINDS_PER_TASK + place]
        count += found
    index = next_collider(search.colliders, -1)
    while index < len(search.colliders):
        search.colliders[index].first_contact = -1
        index = next_collider(search.colliders, index)
    for index in range(count):
        point_count = _enlist(search.colliders, search.finds[index], index, point_count)
    clock.pair_budget = count + min(count // 4, _AMPLE_PAIRS + count // 32) + 32
    return count, point_count


@helper
def _widen_path(nodes: Array[TreeNode], leaf: int, lower: Vec3, upper: Vec3) -> None:
    index = 0
    while True:
        node = nodes[index]
        node.lower, node.upper = lowest(node.lower, lower), highest(node.upper, upper)
        if index == leaf:
            return
        right = index + 2 * nodes[index + 1].item_count
        index = right if leaf >= right else index + 1


@kernel
def grow_boxes(
    bodies: Array[Rigid],
    search: Search,
    pairing: Pairing,
    is_leaving: Array[bool],
    clock: Clock,
    pair_count: int,
    point_count: int,
) -> tuple[int, int]:
    """Returns how many pairs it has added to `finds`, and the new count of points; or −1 to have all found anew."""
    colliders, nodes, count, leaving = search.colliders, search.nodes, 0, 0
    for index in range(len(colliders)):
        leaving += int(is_leaving[index])
    if leaving > _MAX_LEAVING_SHARE * nodes[0].item_count:
        return -1, 0
    for index in range(len(colliders)):
        if not is_leaving[index]:
            continue
        own = colliders[index]
        if own.growths == _MAX_GROWTHS:
            return -1, 0
        lower, upper = padded_box(own, bodies[own.body], clock)
        lower, upper = lowest(lower, own.padded_lower), highest(upper, own.padded_upper)
        leaf = next_overlap(nodes, 0, 0, lower, upper)
        while leaf >= 0:
            node = nodes[leaf]
            if not is_below(highest(node.lower, own.padded_lower), lowest(node.upper, own.padded_upper)):
                count += int(_note(bodies, colliders, pairing, index, node.item, search.finds[count]))
                if pair_count + count > clock.pair_budget:
                    return -1, 0
            leaf = next_overlap(nodes, 0, leaf + 1, lower, upper)
        own.padded_lower, own.padded_upper, own.growths, is_leaving[index] = lower, upper, own.growths + 1, False
        _widen_path(nodes, own.leaf, lower, upper)
    for index in range(count):
        point_count = _enlist(colliders, search.finds[index], pair_count + index, point_count)
    return count, point_count


@kernel
def begin_pairs(
    finds: Array[Find],
    count: int,
    pairing: Pairing,
    old_contacts: Array[Contact],
    old_points: Array[ContactPoint],
    pairs: Pairs,
    first: int,
    crew: Crew,
) -> None:
    """Make the finds the contacts from `first` on, carrying known ones over."""
    tasks = tasks_for(count, PAIRS_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        for index in range(task * PAIRS_PER_TASK, min((task + 1) * PAIRS_PER_TASK, count)):
            find, contact, watch = finds[index], pairs.contacts[first + index], pairs.watches[first + index]
            if find.old < 0:
                begin_contact(contact, pairs.colliders[find.collider_a], pairs.colliders[find.collider_b], pairing)
            else:
                pairs.contacts[first + index] = old_contacts[find.old]
                for point in range(contact.point_count):
                    pairs.points[find.first_point + point] = old_points[contact.first_point + point]
            contact.collider_a = watch.collider_a = find.collider_a
            contact.collider_b = watch.collider_b = find.collider_b
            contact.first_point, contact.next_of_b = find.first_point, find.next_of_b
            contact.quiet_until = watch.quiet_until = -math.inf
            watch.phase, watch.is_touching = contact.phase, False
        task = next_task(crew, task, tasks)
