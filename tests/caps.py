"""Caps on memory and processor time, for tests which show that something is refused before it is attempted."""

import signal
import sys
from contextlib import contextmanager
from pathlib import Path


def _give_up(*_):
    raise TimeoutError("this took too much processor time")


@contextmanager
def capped(gigabytes=1, seconds=20):
    """Beyond what the process has used so far. Only Linux enforces it."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    resource.setrlimit(resource.RLIMIT_AS, (used + gigabytes * 2**30, before[1]))
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        resource.setrlimit(resource.RLIMIT_AS, before)
        signal.signal(signal.SIGVTALRM, handler)
