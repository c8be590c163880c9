"""Steers a simulation by a take that is still being made, exactly as its keys will."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import bpy

from ..animation import drivers
from ..dependencies import reads_the_scene
from ..playback.steering import RigSteering
from ..translate.rig import Rig
from .channels import Channel, restoring
from .take import Take, curve_time


class LiveSteering(RigSteering):
    """A control that only the take animates is read from the viewport's copies, since a sampler is slow to set up."""

    def __init__(self, rig: Rig, take: Take) -> None:
        super().__init__(rig)
        self._take = take
        # Input is known up to this step.
        self._horizon = 0
        self._is_changing = False
        curves = (curve for block in (*rig.blocks, rig.scene) for curve in drivers(block))
        self._driving = {target.id for curve in curves for each in curve.driver.variables for target in each.targets}
        self._needs_sampler = reads_the_scene([*rig.blocks, rig.scene]) or rig.timeline.stretch != 1

    def note_input(self, horizon: int, has_changed: bool) -> None:
        self._horizon, self._is_changing = horizon, has_changed
        if has_changed:
            for place in self._reached_by_take(list(self._readings)):
                del self._readings[place]

    def apply_all_on(self, step: int) -> None:
        self._first_step = step

    def _played(self) -> dict[tuple[object, str], Channel]:
        return {(channel.owner, channel.element_path): channel for channel in self._take.tracks}

    def _is_passed_on(self) -> bool:
        owners = {channel.owner for channel in self._take.tracks}
        return self._needs_sampler or self._rig.scene in owners or not owners.isdisjoint(self._driving)

    def _reached_by_take(self, places: Sequence[int]) -> list[int]:
        if self._is_passed_on():
            return list(places)
        played = self._played()
        return [place for place in places if not played.keys().isdisjoint(self._rig.controls[place].sources)]

    def _read(self, places: Sequence[int], steps: range) -> None:
        controls, played, reached = self._rig.controls, self._played(), self._reached_by_take(places)
        candidates = [] if self._is_passed_on() else reached
        direct = [place for place in candidates if all(source in played for source in controls[place].sources)]
        soon = steps[: max(self._horizon - steps.start, 1)]
        if others := [place for place in places if place not in reached]:
            super()._read(others, steps)
        if direct:
            channels = {played[source] for place in direct for source in controls[place].sources}
            self._keep(direct, soon, self._overwritten_copies(list(channels), soon))
        if sampled := [place for place in reached if place not in direct]:
            with self._take.applied():
                super()._read(sampled, soon if self._is_changing else steps)

    def _overwritten_copies(self, channels: list[Channel], steps: range) -> Iterator[bpy.types.Depsgraph]:
        depsgraph = _viewport_depsgraph(self._rig.scene)
        copies = [channel._replace(owner=channel.owner.evaluated_get(depsgraph)) for channel in channels]
        tracks = [self._take.tracks[channel] for channel in channels]
        # A hidden object is its own copy.
        with restoring(copies):
            for frame in self._frames_around(steps):
                time = curve_time(frame)
                for copy, track in zip(copies, tracks, strict=True):
                    copy.write(track.value_at(time))
                yield depsgraph


def _viewport_depsgraph(scene: bpy.types.Scene) -> bpy.types.Depsgraph:
    layer = bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]
    if layer.depsgraph is None:
        layer.update()
    return layer.depsgraph
