"""Translates emitters and sinks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...solver import Emitter, Quantity, Simulation, Sink, Template
from ...solver.emitter.checks import check_rate
from ...solver.problems import Checker
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..emitter_readings import read_sink
from ..properties import emitter_settings, is_emitter, is_sink, object_settings
from ..sampling import Source, sampler
from ..templates import contains_emitter, roots_of, source_of
from ..timeline import time_stretch
from ..transforms import rigid_part
from .conveyors import seen_axes
from .emission import Emission, Kind
from .rig import Rig
from .start import Start
from .templates import TemplateReader

# The most bodies that room is made for unasked: where all stay, and where a sink may take some.
MAX_GUESSED_BODIES, MAX_GUESSED_WITH_SINK = 100_000, 20_000
_MIN_ROOM, _SPARE_ROOM = 1000, 1.2
_MAX_RATE_SAMPLES = 2000
_KEYABLE = _RATE, _SPREAD, _VELOCITY = tuple(f"drawbar.emitter.{name}" for name in ("rate", "spread", "velocity"))
_OPEN = "drawbar.sink.is_open"


@dataclass
class _EmitterControls:
    obj: bpy.types.Object
    emitter: Emitter
    metres_per_unit: float
    to_body: np.ndarray
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        own = emitter_settings(self.obj.evaluated_get(depsgraph))
        return (own.rate, own.spread * self.metres_per_unit, *own.velocity)

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.emitter(self.emitter).set(rate=before[0], spread=before[1], velocity=self.to_body @ before[2:])


@dataclass
class _SinkSwitch:
    obj: bpy.types.Object
    sink: Sink
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        return [object_settings(self.obj.evaluated_get(depsgraph)).sink.is_open]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.sink(self.sink).enabled = bool(before[0])


def _listed_roots(check: Checker, number: int, entry: Any) -> list[bpy.types.Object]:
    source, roots = source_of(entry), roots_of(entry)
    if check.require(source, f"its template {number} is not set, or was deleted. Choose one, or remove it."):
        check.require(roots, f"its template {source.name} holds nothing to copy. Choose another, or remove it.")
    return roots


def _weighted_kinds(check: Checker, obj: bpy.types.Object, reader: TemplateReader) -> list[tuple[Kind | None, float]]:
    entries, found = emitter_settings(obj).templates, list[tuple[Kind | None, float]]()
    check.require(entries, "it has no templates, so there is nothing to emit. Add one.")
    for number, entry in enumerate(entries, 1):
        roots = _listed_roots(check, number, entry)
        if roots and check.require(
            not contains_emitter(entry), f"it is itself a part of its template {source_of(entry).name}. Move it out."
        ):
            found += [(reader.read(root, entry), entry.weight / len(roots)) for root in roots]
    return found


def _rates(rig: Rig, start: Start, obj: bpy.types.Object) -> tuple[np.ndarray, np.ndarray]:
    """Frames over the scene's range, and the rate on each."""
    first, last = rig.timeline.start, max(rig.scene.frame_end * time_stretch(rig.scene), rig.timeline.start)
    frames = np.linspace(first, last, min(math.ceil(last - first) + 1, _MAX_RATE_SAMPLES))
    if not (sources := start.sources(obj, _RATE)):
        return frames, np.full(len(frames), emitter_settings(obj).rate)
    with sampler(rig.scene, rig.blocks, sources) as evaluate:
        rates = [emitter_settings(obj.evaluated_get(evaluate(frame))).rate for frame in frames.tolist()]
    return frames, np.nan_to_num(rates)


def _forecast(
    rig: Rig, start: Start, check: Checker, obj: bpy.types.Object, emitter: Emitter
) -> tuple[np.ndarray, np.ndarray]:
    """Frames, and the bodies that are due by each. A keyed rate is checked here, before it is reached."""
    (frames, rates), mean = _rates(rig, start, obj), float(emitter._shares() @ emitter._amounts())
    check_rate(check, rates.max(), mean)
    spans = np.diff(rig.timeline.steps_at(frames), prepend=0) * rig.model.step
    amounts = np.cumsum(spans * (rates + np.append(rates[0], rates[:-1])) / 2)
    return frames, np.minimum(amounts, emitter.maximum) / mean


def _room_for(rig: Rig, check: Checker, due: float) -> int:
    has_sink = any(map(is_sink, rig.objects))
    check.require(
        has_sink or due <= MAX_GUESSED_BODIES or check.problems,
        f"its rate comes to {due:,.0f} bodies by the last frame, and there is room for {MAX_GUESSED_BODIES:,}. "
        "Lower it, give it a maximum or a sink, or set its max bodies.",
    )
    return round(min(_SPARE_ROOM * due + _MIN_ROOM, MAX_GUESSED_WITH_SINK if has_sink else MAX_GUESSED_BODIES))


def _translate_emitter(rig: Rig, start: Start, obj: bpy.types.Object, reader: TemplateReader) -> list[Any]:
    """Returns its problems."""
    settings, check, metres = emitter_settings(obj), Checker(obj.name), rig.metres_per_unit
    weighted = _weighted_kinds(check, obj, reader)
    kinds = [kind for kind, _ in weighted if kind]
    if check.problems or len(kinds) < len(weighted):
        return check.problems
    if not check.require(any(weight for _, weight in weighted), "its templates all have a weight of zero. Raise one."):
        return check.problems
    to_body = seen_axes(start.matrices[obj], rigid_part(start.matrices[obj])) * metres
    emitter = Emitter(
        body=rig.bodies[obj],
        templates=[Template(body=kind.body, weight=weight) for kind, weight in weighted if kind],
        quantity=Quantity(settings.quantity),
        weight_quantity=Quantity(settings.weight_quantity),
        rate=start.value(obj, _RATE),
        maximum=settings.maximum if settings.use_maximum else math.inf,
        velocity=tuple(to_body @ start.value(obj, _VELOCITY)[:]),
        spread=start.value(obj, _SPREAD) * metres,
        turns=settings.turns,
        seed=settings.seed,
    )
    frames, due = _forecast(rig, start, check, obj, emitter)
    emitter.max_bodies = settings.max_bodies if settings.use_max_bodies else _room_for(rig, check, due[-1])
    if not check.problems:
        rig.model.emitters.append(emitter)
        rig.emitters[obj] = Emission(emitter, kinds, frames, due)
    if sources := start.sources(obj, _KEYABLE):
        rig.controls.append(_EmitterControls(obj, emitter, metres, to_body, sources))
        rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, _KEYABLE)))
    return check.problems


def _translate_sink(rig: Rig, start: Start, obj: bpy.types.Object) -> Sink:
    settings, check = object_settings(obj).sink, Checker(obj.name, rig.problems)
    sink = Sink(body=rig.bodies[obj], enabled=bool(start.value(obj, _OPEN)))
    if not settings.takes_all:
        roots = {root for item in enumerate(settings.templates, 1) for root in _listed_roots(check, *item)}
        sink.templates = [kind.body for each in rig.emitters.values() for kind in each.kinds if kind.root in roots]
    if sources := start.sources(obj, _OPEN):
        rig.controls.append(_SinkSwitch(obj, sink, sources))
        rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, _OPEN)))
    return sink


def translate_emitters(rig: Rig, start: Start) -> None:
    if emitters := list(filter(is_emitter, rig.bodies)):
        reader = TemplateReader(rig)
        for obj in emitters:
            rig.problems += _translate_emitter(rig, start, obj, reader)
    if sinks := {obj: _translate_sink(rig, start, obj) for obj in filter(is_sink, rig.bodies)}:
        rig.model.sinks += sinks.values()
        rig.gauges["sinks"] = lambda simulation: {obj: read_sink(simulation.sink(each)) for obj, each in sinks.items()}
