"""Runs a kernel on several threads at once. All simulations of a process share the threads."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from .crews import Crew, await_returns, linger
from .records import zeros

# More gain little, since part of every step is serial.
MAX_AUTOMATIC_THREADS = 8
# For a kernel's last parameter, where the caller does all the work.
ALONE = zeros(Crew, 1)
_NOTHING_COUNTED = (0,) * (len(ALONE.dtype) - 3)
KERNELS = (linger, await_returns)


def _yield_address() -> int:
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool:
    def __init__(self) -> None:
        self._yield_address = _yield_address()
        self.reset()

    def reset(self) -> None:
        self.jobs: SimpleQueue[Any] = SimpleQueue()
        self.lock, self.size = threading.Lock(), 0
        self.crew, self.call = zeros(Crew, 1), 0

    def begin_call(self, helpers: int) -> None:
        self.call += 1
        self.crew[0] = (True, *_NOTHING_COUNTED, self.call, self._yield_address)
        while self.size < helpers:
            threading.Thread(target=_serve, args=(self.jobs, self.crew), name="Drawbar", daemon=True).start()
            self.size += 1


def _serve(jobs: SimpleQueue[Any], crew: Any) -> None:
    while True:
        linger(crew, _do(*jobs.get()))


def _do(kernel: Callable[..., Any], arguments: tuple[Any, ...], results: SimpleQueue[Any], call: int) -> int:
    try:
        results.put(kernel(*arguments))
    except Exception as error:
        results.put(error)
    return call


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.reset)


class Team:
    def __init__(self, threads: int) -> None:
        """Zero threads means one for each core."""
        self.size = threads or min(_core_count(), MAX_AUTOMATIC_THREADS)

    def run(self, threads: int, kernel: Callable[..., Any], *arguments: Any, own: Sequence[Any] = ()) -> Any:
        """Call the kernel on up to this many threads, with each one's item of `own` and a Crew added.

        Returns the largest result, item by item for tuples.
        """
        if threads < 2 or self.size < 2 or not _pool.lock.acquire(blocking=False):
            return kernel(*arguments, own[0], ALONE) if own else kernel(*arguments, ALONE)
        try:
            results = _share(kernel, _calls(min(threads, self.size), arguments, own))
        finally:
            _pool.lock.release()
        return tuple(map(max, zip(*results, strict=True))) if isinstance(results[0], tuple) else max(results)


def _calls(count: int, arguments: tuple[Any, ...], own: Sequence[Any]) -> list[tuple[Any, ...]]:
    return [(*arguments, *own[each : each + 1], _pool.crew) for each in range(count)]


def _share(kernel: Callable[..., Any], calls: list[tuple[Any, ...]]) -> list[Any]:
    answers: SimpleQueue[Any] = SimpleQueue()
    helpers, results = len(calls) - 1, []
    _pool.begin_call(helpers)
    for call in calls[1:]:
        _pool.jobs.put((kernel, call, answers, _pool.call))
    try:
        results.append(kernel(*calls[0]))
    finally:
        with suppress(Empty):
            while helpers:
                _pool.jobs.get_nowait()  # no thread has come for it, and the work is done
                helpers -= 1
        if answers.qsize() < helpers:
            await_returns(_pool.crew, helpers)
        results += [answers.get() for _ in range(helpers)]
    for result in results:
        if isinstance(result, Exception):
            raise result
    return [result or 0 for result in results]
