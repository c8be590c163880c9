"""Records a rig's terrains on every frame."""

from __future__ import annotations

from ...solver import Simulation
from ..translate.rig import Rig
from .cache_store import CacheStore
from .terrain_history import TerrainHistory

_ROUNDING = 1e-6


class TerrainCache:
    """Frames are the scene's, counted from the start."""

    def __init__(self, rig: Rig, store: CacheStore) -> None:
        self._rig = rig
        self.frame_count = 0
        self.histories = {obj: TerrainHistory(terrain, store) for obj, terrain in rig.terrains.items()}

    def follow(self, rig: Rig) -> None:
        """Go on with another translation of the same objects."""
        self._rig = rig
        for obj, history in self.histories.items():
            history.follow(rig.terrains[obj])

    @property
    def byte_count(self) -> int:
        return sum(history.byte_count for history in self.histories.values())

    def record(self, simulation: Simulation, step: int) -> None:
        """Called at every step. A frame is taken from the first that is not before it."""
        timeline = self._rig.timeline
        while self.histories:
            lead = step - float(timeline.steps_at(timeline.frame_of_scene_frame(self.frame_count)))
            if lead < -_ROUNDING:
                return
            for history in self.histories.values():
                history.record(simulation.terrain(history.terrain), max(lead, 0.0) * self._rig.model.step)
            self.frame_count += 1
