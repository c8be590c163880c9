"""The one thread that fills a frame cache ahead of the playhead. It never touches Blender's data."""

from __future__ import annotations

import atexit
import threading
from collections.abc import Callable

_stopping = threading.Event()
# With the function that it calls.
_running: list[tuple[threading.Thread, Callable[[], bool]]] = []


def _work(step: Callable[[], bool]) -> None:
    while not _stopping.is_set() and step():
        pass


def is_running(step: Callable[[], bool]) -> bool:
    return any(own == step and thread.is_alive() for thread, own in _running)


def start(step: Callable[[], bool]) -> None:
    """Call `step` until it returns False, in place of any earlier one."""
    stop()
    thread = threading.Thread(target=_work, args=(step,), name="Drawbar frame cache", daemon=True)
    _running.append((thread, step))
    thread.start()


@atexit.register
def stop() -> None:
    """Waits for the step that is under way."""
    if _running:
        _stopping.set()
        for thread, _ in _running:
            thread.join()
        _running.clear()
        _stopping.clear()
