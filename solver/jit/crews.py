"""How the threads that run one kernel share its tasks. Which thread does which never changes a result.

A task is claimed by counting up. One that needs others waits until as many are finished as came before
its stage, so any number of threads will do, and one that arrives late finds nothing left.
"""

from __future__ import annotations

from .atomics import call_address, count_up, read_count
from .functions import helper
from .records import Record

_SPINS_BEFORE_YIELDING = 2000


class Crew(Record):
    is_shared: bool
    claimed: int
    finished: int
    # The system's function that lets other threads run.
    yield_address: int


@helper
def next_task(crew: Crew, task: int) -> int:
    """Start from −1."""
    return count_up(crew, "claimed") if crew.is_shared else task + 1


@helper
def finish_task(crew: Crew) -> None:
    if crew.is_shared:
        count_up(crew, "finished")


@helper
def wait_for(crew: Crew, finished: int) -> None:
    spins = 0
    while crew.is_shared and read_count(crew, "finished") < finished:
        spins += 1
        if spins > _SPINS_BEFORE_YIELDING:
            call_address(crew.yield_address)
