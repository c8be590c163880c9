"""Runs a kernel on several threads at once. All simulations of a process share the threads."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Any

from .crews import Crew
from .records import zeros

# More gain little, since part of every step is serial.
MAX_AUTOMATIC_THREADS = 8
# For a kernel's last parameter, where the caller does all the work.
ALONE = zeros(Crew, 1)


class _Pool:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.jobs: SimpleQueue[Any] = SimpleQueue()
        self.lock, self.size = threading.Lock(), 0

    def grow(self, size: int) -> None:
        while self.size < size:
            threading.Thread(target=_serve, args=(self.jobs,), name="Drawbar", daemon=True).start()
            self.size += 1


def _serve(jobs: SimpleQueue[Any]) -> None:
    while True:
        _do(*jobs.get())


def _do(kernel: Callable[..., Any], arguments: tuple[Any, ...], results: SimpleQueue[Any]) -> None:
    try:
        results.put(kernel(*arguments))
    except Exception as error:
        results.put(error)


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.reset)


def _yield_address() -> int:
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Team:
    def __init__(self, threads: int) -> None:
        """Zero threads means one for each core."""
        self.size = threads or min(_core_count(), MAX_AUTOMATIC_THREADS)
        self._crew, self._fresh = zeros(Crew, 1), (True, 0, 0, _yield_address())

    def run(self, threads: int, kernel: Callable[..., Any], *arguments: Any, own: Sequence[Any] = ()) -> Any:
        """Call the kernel on up to this many threads, with each one's item of `own` and a Crew added.

        Returns the largest result, item by item for tuples.
        """
        if threads < 2 or self.size < 2 or not _pool.lock.acquire(blocking=False):
            return kernel(*arguments, own[0], ALONE) if own else kernel(*arguments, ALONE)
        return self._run_shared(threads, kernel, arguments, own)

    def _run_shared(
        self, threads: int, kernel: Callable[..., Any], arguments: tuple[Any, ...], own: Sequence[Any]
    ) -> Any:
        try:
            self._crew[0] = self._fresh
            calls = [(*arguments, *own[each : each + 1], self._crew) for each in range(min(threads, self.size))]
            results = _share(kernel, calls)
        finally:
            _pool.lock.release()
        return tuple(map(max, zip(*results, strict=True))) if isinstance(results[0], tuple) else max(results)


def _share(kernel: Callable[..., Any], calls: list[tuple[Any, ...]]) -> list[Any]:
    answers: SimpleQueue[Any] = SimpleQueue()
    _pool.grow(len(calls) - 1)
    for call in calls[1:]:
        _pool.jobs.put((kernel, call, answers))
    results = []
    try:
        results.append(kernel(*calls[0]))
    finally:
        for _ in calls[1:]:
            try:
                _pool.jobs.get_nowait()  # no thread has come for it, and the work is done
            except Empty:
                results.append(answers.get())
    for result in results:
        if isinstance(result, Exception):
            raise result
    return [result or 0 for result in results]
