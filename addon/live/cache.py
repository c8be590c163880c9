"""The frame cache of a live run, which can go on from that of an earlier translation."""

from __future__ import annotations

from typing import Literal

from ...solver import ModelError
from ...solver.handover import hand_over
from ..playback.frame_cache import FrameCache
from ..translate.rig import Rig
from .steering import LiveSteering
from .take import Take

Handover = Literal["EXACT", "CLOSE", "REFUSED"]


def _layout(rig: Rig) -> list[object]:
    return [rig.timeline, rig.metres_per_unit, [*rig.simulated], [*rig.lines], [*rig.terrains], [*rig.emitters]]


class LiveCache(FrameCache):
    def __init__(self, rig: Rig, take: Take) -> None:
        self.steering = LiveSteering(rig, take)
        super().__init__(rig, self.steering)
        self.can_fill_ahead = False
        self._start = None if self.failure else self._simulation.snapshot()

    def await_input_after(self, frame: float, has_changed: bool) -> None:
        self.steering.note_input(self._steps_to(frame), has_changed)

    def take_over(self, old: LiveCache, is_same_model: bool) -> Handover:
        """EXACT if it is where it would have been, had it been simulated from the start."""
        if self._start is None or old._start is None or _layout(old.rig) != _layout(self.rig):
            return "REFUSED"
        is_exact = is_same_model and not old.failure and self._restores(old)
        if not is_exact:
            if not hand_over(old._simulation, old._start, self._simulation, self._start):
                return "REFUSED"
            self.steering.apply_all_on(old.steps)
        self.steps, self.solve_seconds = old.steps, old.solve_seconds
        self.store, self._poses, self._gauged = old.store, old._poses, old._gauged
        self.lines, self.terrains, self.instances = old.lines, old.terrains, old.instances
        for history in (self.lines, self.terrains, self.instances):
            history.follow(self.rig)
        self._inherit_switches(old.rig)
        return "EXACT" if is_exact else "CLOSE"

    def _restores(self, old: LiveCache) -> bool:
        try:
            self._simulation.restore(old._simulation.snapshot())
        except ModelError:
            return False
        return True

    def _inherit_switches(self, old: Rig) -> None:
        """Or an impulse or a cut that is on would happen again."""
        switched = {(type(each), vars(each)["obj"]) for each in old.controls if getattr(each, "was_on", False)}
        for control in self.rig.controls:
            if hasattr(control, "was_on"):
                control.was_on = (type(control), vars(control)["obj"]) in switched
