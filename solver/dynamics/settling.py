"""Brings stacks to rest.

Sweeps leave a tall stack swaying like jelly. A wall's matrix is thin, so at the start, and when it
has been nearly still for a while without converging, direct substeps stop it and find the forces
that hold it. From those, the sweeps have nothing left to do.
"""

from __future__ import annotations

from ..collision.records import Contact, ContactPoint, Pairs
from ..jit import Array, Small, helper
from .islands import Island
from .state import Clock

# What tells a wall from a heap.
_MAX_CONTACTS = 2000
_MAX_CONTACTS_PER_BODY = 3.2
_MIN_POINTS_PER_CONTACT = 3.0
_STILL_SPEED, _REST_SPEED = 0.3, 3e-6
# In substeps: how long to wait, how long to try, and how much longer to wait after a failure.
_PATIENCE, _MAX_TRY, _BACKOFF = 60, 480, 120


@helper
def _restore_swept_forces(contact: Contact, points: Array[ContactPoint]) -> None:
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = points[index]
        point.normal_force, point.friction_force = point.swept_normal_force, point.swept_friction_force


@helper
def is_settling(
    island: Island, pairs: Pairs, order: Array[Small], point_count: int, clock: Clock, is_tall: bool, was_direct: bool
) -> bool:
    first, count, contacts = island.first_contact, island.contact_count, pairs.contacts
    if count > min(_MAX_CONTACTS, _MAX_CONTACTS_PER_BODY * island.body_count):
        return False
    island.may_settle = point_count >= _MIN_POINTS_PER_CONTACT * count
    waited = left = 0
    for place in range(first, first + count if island.may_settle or was_direct else first):
        contact = contacts[order[place]]
        waited += contact.unconverged_substeps
        left = max(left, contact.direct_substeps_left)
    # Forces that still brake a stack would launch it once the sweeps took them for its weight, so
    # they are handed over only at rest.
    has_failed = False
    if left == 0:
        is_due = clock.last_substep == 0.0 or (is_tall and waited >= _PATIENCE * count)
        if not is_due or not island.may_settle or island.top_speed > _STILL_SPEED:
            return False
        left = _MAX_TRY
    elif island.top_speed < _REST_SPEED:
        left //= 4
    else:
        has_failed = left == 1 or island.top_speed > 2.0 * _STILL_SPEED
        left = 0 if has_failed else left - 1
    for place in range(first, first + count):
        contact = contacts[order[place]]
        contact.direct_substeps_left, contact.unconverged_substeps = left, -_BACKOFF * int(has_failed)
        if has_failed:
            _restore_swept_forces(contact, pairs.points)
    return left > 0
