"""Stores a frame cache part of the way through, so that another process can go on from there to the same bits."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...solver import DrawbarError, Problem
from ...solver.jit.stamps import source_stamp
from ..archive import exact
from ..archive.container import open_container, write_container
from ..archive.contents import ExactState
from ..playback import instance_cache, terrain_history
from ..playback.frame_cache import FrameCache
from ..renderers.tape import Changes, Particles
from ..renderers.traces import Trace
from .packing import Packer, Unpacker

_FORMAT, _VERSION = "drawbar checkpoint", 1
# It is read into memory whole.
_MAX_BYTES = 2**33
_TUPLES = (Trace, Changes, Particles, terrain_history.Moment, instance_cache.Moment)
_HISTORY_FIELDS = ("moments", "byte_count", "_mark", "_latest", "_is_touched", "_touched", "_touched_counts")


def _fields(cache: FrameCache) -> Iterator[tuple[Any, str]]:
    """What the cache and the controls remember of the run, besides the poses. Gauges serve panels, and are left out."""
    holders: list[tuple[Any, tuple[str, ...]]] = [
        (cache, ("steps", "solve_seconds")),
        (cache.lines, ("_next_frame", "_last_step", "traces")),
        (cache.terrains, ("frame_count",)),
        *((history, _HISTORY_FIELDS) for history in cache.terrains.histories.values()),
        (cache.instances, ("frame_count", "byte_count", "moments")),
        *((control, ("was_on",)) for control in cache.rig.controls if hasattr(control, "was_on")),
    ]
    return ((holder, name) for holder, names in holders for name in names)


def save_checkpoint(path: Path, cache: FrameCache, digest: str) -> None:
    """`digest` is the scene's fingerprint."""
    packer = Packer(cache.rig.objects)
    document = {
        "format": _FORMAT,
        "version": _VERSION,
        "release": source_stamp(Path(__file__)),
        "scene": digest,
        "state": packer.pack(vars(exact.exact_state(cache.rig.model, cache.simulation))),
        "poses": packer.pack(cache._poses[: cache.steps + 1]),
        "readings": packer.pack(cache.recorder and cache.recorder._so_far()),
        "fields": [packer.pack(getattr(holder, name)) for holder, name in _fields(cache)],
    }
    write_container(path, json.dumps(document, separators=(",", ":")), packer.arrays(), _MAX_BYTES)


def _refusal(path: Path, reason: str) -> DrawbarError:
    return DrawbarError([Problem(str(path), f"{reason}.")])


def load_checkpoint(path: Path, cache: FrameCache, digest: str) -> None:
    """Into a new cache. Raises `DrawbarError` with the reason if it does not fit, and the cache is then of no use."""
    with open_container(path, _MAX_BYTES) as container:
        document, unpacker = (
            container.document(),
            Unpacker(cache.rig.objects, _TUPLES, container.array, cache.store.keep),
        )
        if document.get("format") != _FORMAT:
            raise _refusal(path, "it is no checkpoint")
        if (document.get("version"), document.get("release")) != (_VERSION, source_stamp(Path(__file__))):
            raise _refusal(path, "another release of Drawbar wrote it")
        if document.get("scene") != digest:
            raise _refusal(path, "the scene or its settings have changed since it was written")
        try:
            state = ExactState(**unpacker.unpack(document["state"]))
            if reason := exact.obstacle(state, cache.rig.model, trust=False):
                raise _refusal(path, reason)
            if not exact.restore(state, cache.simulation, path):
                raise _refusal(path, "it was written on another kind of machine")
            cache._poses = unpacker.unpack(document["poses"])
            if cache.recorder:
                cache.recorder._go_on_from(unpacker.unpack(document["readings"]))
            for (holder, name), packed in zip(_fields(cache), document["fields"], strict=True):
                setattr(holder, name, unpacker.unpack(packed))
        except (LookupError, TypeError, AttributeError):
            raise _refusal(path, "it is damaged") from None
