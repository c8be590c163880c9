"""How the threads that run one kernel share its tasks. Which thread does which never changes a result.

Work is claimed by counting up, so any number of threads will do, and one that arrives late finds nothing left.
Tickets go out in order, and one that needs others waits until as many are finished as came before its stage.
Tasks need no order. They go out from both ends, so that a thread mostly meets data that is in its own cache.
"""

from __future__ import annotations

from .atomics import call_address, count_up, read_count
from .functions import helper, kernel
from .records import Record

_SPINS_BEFORE_YIELDING = 2000
# About a millisecond. Waking a thread that sleeps takes as long as many a kernel does.
_YIELDS_BEFORE_SLEEPING = 3000


class Crew(Record):
    is_shared: bool
    claimed: int
    finished: int
    # The threads that have asked for tasks, and how many tasks have gone from each end.
    arrived: int
    from_front: int
    from_back: int
    # The threads that are leaving the kernel, those that have been back in Python since, and the number of this call.
    left: int
    returned: int
    call: int
    # The system's function that lets other threads run.
    yield_address: int


@helper
def next_ticket(crew: Crew, ticket: int) -> int:
    """Start from −1."""
    return count_up(crew, "claimed") if crew.is_shared else ticket + 1


@helper
def _stay_awake_until(crew: Crew, returned: int) -> None:
    """It only saves time: nothing relies on what it has waited for."""
    for _ in range(_YIELDS_BEFORE_SLEEPING):
        if read_count(crew, "returned") >= returned:
            return
        call_address(crew.yield_address)


@helper
def leave(crew: Crew) -> None:
    """At the end of a kernel. Threads go one by one, since one that found the GIL taken would fall asleep."""
    if crew.is_shared:
        _stay_awake_until(crew, count_up(crew, "left"))


@helper
def tasks_for(items: int, items_per_task: int) -> int:
    return (items + items_per_task - 1) // items_per_task


@helper
def next_task(crew: Crew, task: int, count: int) -> int:
    """Start from −1. When none is left, one thread gets `count`, and the others more. This includes `leave`."""
    ticket = next_ticket(crew, task)
    if ticket >= count:
        leave(crew)
    if ticket >= count or not crew.is_shared:
        return ticket
    if count_up(crew, "arrived") % 2 == 0 if task < 0 else task < read_count(crew, "from_front"):
        return count_up(crew, "from_front")
    return count - 1 - count_up(crew, "from_back")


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


@kernel
def linger(crew: Crew, call: int) -> None:
    """For a helping thread: stay awake until the next call's kernel runs, since the GIL is free by then."""
    count_up(crew, "returned")
    for _ in range(_YIELDS_BEFORE_SLEEPING):
        if read_count(crew, "call") != call and read_count(crew, "claimed") > 0:
            return
        call_address(crew.yield_address)


@kernel
def await_returns(crew: Crew, count: int) -> None:
    """For the caller, once it has left the kernel."""
    count_up(crew, "returned")
    _stay_awake_until(crew, count + 1)
