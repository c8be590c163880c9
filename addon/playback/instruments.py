"""Hangs a scene's probes and callbacks on its simulation."""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...solver import DrawbarError, Problem, Recorder, Recording, Simulation
from ..properties import scene_settings
from ..scene_simulation import SceneSimulation
from ..translate.rig import Rig

_ROUNDING = 1e-6
# By the scene's session_uid: each callback with its moment. They last until another file is loaded.
callbacks: dict[int, list[tuple[str, Callable[..., object]]]] = {}


def has_callbacks(scene: bpy.types.Scene) -> bool:
    return bool(callbacks.get(scene.session_uid))


def _call(function: Callable[..., object], *arguments: Any) -> None:
    """Blender only prints what a handler raises, so a script's mistake becomes one of the scene's problems."""
    try:
        function(*arguments)
    except DrawbarError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[:2][-1]
        message = f"this callback raised {error!r} on line {place.lineno} of {Path(place.filename).name}."
        raise DrawbarError([Problem(getattr(function, "__name__", "Callback"), message)]) from error


def _bound(function: Callable[..., object], view: SceneSimulation) -> Callable[..., None]:
    """It is given the scene's objects in place of the solver's bodies."""

    def call(_: Simulation, *events: Any) -> None:
        _call(function, view, *map(view._in_scene_terms, events))

    return call


def attach_instruments(rig: Rig, simulation: Simulation) -> Recorder | None:
    own = tuple(callbacks.get(rig.scene.session_uid, ()))
    view = SceneSimulation(rig, simulation)
    for moment, function in own:
        if moment == "START":
            _call(function, view)
        else:
            simulation.add_callback(moment, _bound(function, view))
    return Recorder(simulation, rig.probes) if rig.probes else None


def scene_recording(rig: Rig, recorder: Recorder, first: float, last: float, sampling: str | None = None) -> Recording:
    """From one of the scene's frames to another. Time is zero on its first, after any warm-up."""
    timeline, step = rig.timeline, rig.model.step
    if (sampling or scene_settings(rig.scene).recording.sampling) == "FRAMES":
        frames = np.arange(first, math.floor(last + _ROUNDING) + 1, dtype=float)
        steps = timeline.steps_at(frames * timeline.stretch)
    else:
        begin, end = timeline.steps_at(np.array([first, last]) * timeline.stretch)
        steps = np.arange(math.floor(begin + _ROUNDING), math.ceil(end - _ROUNDING) + 1)
        frames = (timeline.start + (steps - timeline.warm_up_steps) / timeline.steps_per_frame) / timeline.stretch
    return Recording((steps - timeline.warm_up_steps) * step, frames, recorder.recording().at(steps * step)._series)
