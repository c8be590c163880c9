"""Stands in for a scene's player during a live run. An edit changes the simulation from now on, not from the start."""

from __future__ import annotations

from collections.abc import Sequence

import bpy

from ...solver import MouseSpring, Problem
from ..fingerprint import fingerprint
from ..playback import compiling
from ..playback.player import Player
from ..timeline import start_frame, time_stretch
from ..translate import translate
from ..translate.mouse_springs import add_mouse_spring, pullable_objects
from .cache import LiveCache
from .channels import Channel, default_of, restoring, unkeyed_values, write_all
from .take import Take, is_keyable


class LivePlayer(Player):
    is_live = True
    cache: LiveCache | None

    def __init__(self, scene: bpy.types.Scene) -> None:
        super().__init__(scene)
        self.take = Take(start_frame(scene))
        # The scene's frame up to which input is known.
        self.horizon = scene.frame_start
        # Keyable settings that the user has changed, and that the take has yet to follow.
        self.edits: dict[Channel, float] = {}
        # Springs that no control steers yet.
        self.spare_springs: dict[bpy.types.Object, MouseSpring] = {}
        self.input_problems: list[Problem] = []
        # Whether the take, once it is kept, gives the bits that were shown.
        self.is_exact = True
        # An edit has made another machine of it.
        self.must_restart = False
        # Counts the times that it has looked for edits.
        self.revision = 0
        self._values: dict[Channel, float] = {}
        self._translated_digest = ""
        self._has_new_tracks = False
        # What ran last. It outlasts a time in which the scene has errors.
        self._running: LiveCache | None = None
        self._is_same_model = True

    @property
    def problems(self) -> list[Problem]:
        return [*self.input_problems, *super().problems]

    @property
    def last_frame(self) -> float:
        return self.horizon * time_stretch(self.scene)

    @property
    def can_play(self) -> bool:
        is_sound = self.rig and self.rig.has_motion and not (self.rig.errors or self._size_problems)
        return bool(is_sound and not self.is_baked and not self.must_restart)

    def sync(self) -> None:
        if self.is_dirty:
            self.revision += 1
            super().sync()

    def note_new_tracks(self) -> None:
        """They need controls."""
        self._key, self._has_new_tracks, self.is_dirty = None, True, True

    def ensure_cache(self) -> LiveCache:
        assert self.rig, "sync comes first"
        if self.cache is None:
            compiling.choose_cache_folder()
            self.cache = LiveCache(self.rig, self.take)
            self.cache.await_input_after(self.last_frame, True)
            if self.cache.failure:
                return self.cache
            if self._running and self._running.steps:
                handover = self.cache.take_over(self._running, self._is_same_model)
                self.is_exact &= handover == "EXACT"
                if handover == "REFUSED":
                    self.must_restart, self.horizon = True, self.scene.frame_start
            self._running, self._is_same_model = self.cache, True
        return self.cache

    def _translate(self, blocks: Sequence[bpy.types.ID]) -> None:
        self.take.drop_deleted()
        has_same_blocks = self.rig is not None and blocks == self.rig.blocks
        is_same_model = self._follow_edits(blocks) and has_same_blocks
        self._translated_digest = self.digest
        if is_same_model and not self._has_new_tracks and self.cache and not self.cache.failure:
            return
        self._is_same_model &= is_same_model
        self._has_new_tracks = False
        if not has_same_blocks:
            self.remove_display()
        shown = list(self.rig.simulated) if self.rig else []
        self.drop_cache()
        with self.take.applied():
            self.rig = rig = translate(self.scene, blocks)
        if shown != list(rig.simulated):
            self.remove_display()
        steered = {spring.body for spring in rig.model.mouse_springs}
        self.spare_springs = {
            obj: add_mouse_spring(rig, obj) for obj in pullable_objects(rig) if rig.bodies[obj] not in steered
        }
        # In one order whichever are steered, so that the models are equal.
        places = {body: place for place, body in enumerate(rig.model.bodies)}
        rig.model.mouse_springs.sort(key=lambda spring: places[spring.body])

    def _follow_edits(self, blocks: Sequence[bpy.types.ID]) -> bool:
        """Give each keyable setting that was changed a track. Returns whether nothing else was changed."""
        before = {channel: value for channel, value in self._values.items() if channel.is_alive}
        self._values = unkeyed_values([*blocks, self.scene])
        if self.rig is None:
            return False
        reset = {channel: channel.read() for channel in before if channel not in self._values and not channel.curves()}
        known = {*self.rig.blocks, self.scene}
        former = {
            channel: old
            for channel, value in (self._values | reset).items()
            if channel.owner in known
            and value != (old := before[channel] if channel in before else default_of(channel))
            and is_keyable(channel)
        }
        for channel, old in former.items():
            self.edits[channel] = channel.read()
            if channel not in self.take.tracks:
                self.take.add(channel, old)
                self._has_new_tracks = True
        if not former:
            return self.digest == self._translated_digest
        with restoring(former):
            write_all(former)
            return fingerprint(self.scene).digest == self._translated_digest
