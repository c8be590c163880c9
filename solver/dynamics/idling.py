"""Takes bodies out of the step, and brings them back."""

from __future__ import annotations

from ..collision.records import Collider
from ..jit import Array, helper
from .state import Clock, Rigid


@helper
def set_idle(body: Rigid, is_idle: bool) -> None:
    """`count_idle_runs` must follow."""
    body.idle_run, body.island, body.is_solved_directly = int(is_idle), -1, False


@helper
def count_idle_runs(bodies: Array[Rigid], colliders: Array[Collider], clock: Clock) -> None:
    """The colliders follow their bodies."""
    run = 0
    for index in range(len(bodies) - 1, -1, -1):
        run = bodies[index].idle_run = run + 1 if bodies[index].idle_run else 0
    run = 0
    for index in range(len(colliders) - 1, -1, -1):
        collider = colliders[index]
        run = collider.idle_run = run + 1 if bodies[collider.body].idle_run else 0
        collider.first_contact = -1 if run else collider.first_contact
    clock.are_pairs_stale = True
