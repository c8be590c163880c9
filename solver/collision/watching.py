"""Picks out the pairs that may be near to touching, and has their data fetched while earlier ones are worked on."""

from __future__ import annotations

from ..dynamics.state import Rigid
from ..jit import Array, helper
from ..jit.atomics import prefetch
from .records import CONTACTS_PER_TASK, Pairs

# In pairs: how far ahead a contact is fetched, and what it points to.
_FAR_AHEAD, _NEAR_AHEAD = 6, 3


@helper
def list_watched(pairs: Pairs, task: int, count: int, phase: int, watched: Array[int]) -> int:
    """Those of this task and narrow phase. Returns how many."""
    found = 0
    for index in range(task * CONTACTS_PER_TASK, min((task + 1) * CONTACTS_PER_TASK, count)):
        watch, watched[found] = pairs.watches[index], index
        is_near = pairs.leads[watch.collider_a] + pairs.leads[watch.collider_b] >= watch.quiet_until
        found += int(is_near) & int(watch.phase == phase)
    return found


@helper
def take_watched(bodies: Array[Rigid], pairs: Pairs, watched: Array[int], place: int, count: int) -> int:
    if place + _FAR_AHEAD < count:
        contact = pairs.contacts[watched[place + _FAR_AHEAD]]
        prefetch(contact, "collider_a")
        prefetch(contact, "orientation")
        prefetch(contact, "friction")
        prefetch(pairs.links[watched[place + _FAR_AHEAD]], "body_a")
    if place + _NEAR_AHEAD < count:
        contact = pairs.contacts[watched[place + _NEAR_AHEAD]]
        for index in range(contact.first_point, contact.first_point + contact.point_count):
            prefetch(pairs.points[index], "local_normal")
            prefetch(pairs.points[index], "normal")
            prefetch(pairs.points[index], "normal_force")
        for side in (contact.collider_a, contact.collider_b):
            prefetch(pairs.colliders[side], "position")
            prefetch(pairs.colliders[side], "rounding")
            prefetch(pairs.colliders[side], "odometer")
        for side in (contact.body_a, contact.body_b):
            prefetch(bodies[side], "velocity")
            prefetch(bodies[side], "position")
    return watched[place]
