"""A scene's runtime state: its translation, frame cache and display. None of it is saved."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import bpy
from mathutils import Matrix

from ...solver import Problem
from ..fingerprint import fingerprint
from ..properties import is_baked, rig_objects, scene_settings
from ..timeline import time_stretch
from ..transforms import pose_matrix
from ..translate import ignored_in, translate
from ..translate.rig import Rig
from ..versions import version_problems
from . import compiling, filling
from .applied_transforms import reclaim_applied_transforms
from .baked_edits import Sighting, absorb_edits, sight_baked
from .copies import refresh_copies
from .display import Display, detach
from .frame_cache import FrameCache, memory_limit, size_problems
from .instance_display import forget_instances, restyle_instances, show_instance_frames, show_no_instances
from .line_display import forget_lines, is_frozen, show_frames, show_routes
from .terrain_display import forget_terrains, restyle_terrains, show_terrain_frames, show_untouched_terrains
from .water_display import show_waters

# A frame that is within this of a whole one needs no other.
_WHOLE = 1e-4
# The disk is not filled with frames that may never be wanted.
_FRAMES_AHEAD_ON_DISK = 100
# In data-blocks. Hashing more than these on every frame would take several times as long as showing it.
_CROWD = 200


class Player:
    is_live = False

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.rig: Rig | None = None
        self.cache: FrameCache | None = None
        self.digest = ""
        self.is_baked = False
        # Something may have been edited since the last `sync`.
        self.is_dirty = True
        # The display does not show the scene's frame yet.
        self.is_behind = False
        self.is_baking = False
        self.missed_frames_in_render = False
        self._key: object = None
        self._ignored: list[Problem] = []
        self._sightings: dict[int, Sighting] = {}
        self._sighted_frame = 0.0
        self._shown_frame = math.inf
        self._size_problems: list[Problem] = []
        self._display: Display | None = None

    @property
    def problems(self) -> list[Problem]:
        failure = self.cache.failure if self.cache else None
        return [
            *(failure.problems if failure else ()),
            *self._size_problems,
            *(self.rig.problems if self.rig else ()),
            *self._ignored,
        ]

    @property
    def last_frame(self) -> float:
        return self.scene.frame_end * time_stretch(self.scene)

    @property
    def frame(self) -> float:
        """Past the end, poses hold, as a bake's keys do."""
        return min(self.scene.frame_current_final, self.last_frame)

    @property
    def last_cached_frame(self) -> int:
        frame = self.cache.rig.timeline.frame_at(self.cache.steps) / time_stretch(self.scene)
        return min(math.floor(frame + 1e-6), self.scene.frame_end)

    @property
    def can_play(self) -> bool:
        is_wanted = scene_settings(self.scene).use_playback and not self.is_baked and not self.is_baking
        return bool(is_wanted and self.rig and self.rig.has_motion and not self.rig.errors and not self._size_problems)

    @property
    def is_at_rest(self) -> bool:
        return self.rig is None or bool(self.rig.timeline.steps_at(self.frame) == 0)

    @property
    def is_stepping_through_crowd(self) -> bool:
        """A large rig goes on to its next frame. Only edits that Blender has tagged are then looked for."""
        ahead = self.scene.frame_current_final - self._shown_frame
        return bool(self.rig and len(self.rig.blocks) > _CROWD and 0 < ahead <= self.rig.timeline.stretch + _WHOLE)

    def sync(self) -> None:
        """Translate the scene again if it has changed."""
        scene, could_play = self.scene, self.can_play
        self.is_dirty = False
        if reclaim_applied_transforms(scene):
            self._key = None
        refresh_copies(scene)
        self.is_baked = any(map(is_baked, scene.objects))
        self.absorb_baked_edits()
        self.watch_baked()
        self._ignored = ignored_in(scene)
        if self.rig is None and not rig_objects(scene):
            show_no_instances(scene)
            return
        self.digest, blocks = fingerprint(scene)
        key = (self.digest, [(block.session_uid, block.name) for block in blocks], version_problems(scene))
        if key != self._key or self.rig is None:
            self._translate(blocks)
            self._key = key
        if self.cache and self.cache.store.limit != (limit := memory_limit(scene)):
            self.cache.store.limit = limit
            if self.cache.failure or self.cache.store.memory_bytes > limit:
                self.drop_cache()
        self._size_problems = size_problems(self.rig, self.last_frame)
        if not self.is_baking and not (self.can_play and self.cache):
            show_routes(self.rig)
            show_untouched_terrains(self.rig)
            show_no_instances(scene)
        restyle_terrains(self.rig)
        restyle_instances(self.rig)
        show_waters(scene)
        if self._display and not self._display.is_intact:
            self.remove_display()
        self.is_behind |= could_play != self.can_play or (self._display is None) == (
            self.can_play and not self.is_at_rest
        )

    def _translate(self, blocks: Sequence[bpy.types.ID]) -> None:
        self.remove_display()
        self.drop_cache()
        self.rig = translate(self.scene, blocks)

    def watch_baked(self) -> None:
        self._sightings, self._sighted_frame = sight_baked(self.scene), self.scene.frame_current_final

    def absorb_baked_edits(self) -> None:
        """Those since `watch_baked`."""
        absorb_edits(self.scene, self._sightings, self._sighted_frame)
        self._sightings = {}

    def ensure_cache(self) -> FrameCache:
        assert self.rig, "sync comes first"
        compiling.choose_cache_folder()
        self.cache = self.cache or FrameCache(self.rig)
        return self.cache

    def drop_cache(self) -> None:
        filling.stop()
        self.cache, self.is_behind = None, True

    def fill_ahead(self) -> bool:
        """Returns whether this must be called again."""
        if not (self.cache and self.can_play and scene_settings(self.scene).use_fill_ahead):
            filling.stop()
            return False
        reach = _FRAMES_AHEAD_ON_DISK if self.cache.store.disk_bytes else math.inf
        return self.cache.fill_ahead(min(self.frame + reach, self.last_frame))

    def ensure_display(self) -> Display:
        assert self.rig, "sync comes first"
        if self._display is None:
            detach(self.scene.objects)
            self._display = Display(self.rig)
        return self._display

    def ensure_display_at_rest(self) -> None:
        """An unlocked render cannot add it."""
        if self._display is None and self.is_at_rest:
            self.ensure_display().show_authored()

    def remove_display(self) -> None:
        self._display = None
        detach(self.scene.objects)

    def show_authored(self) -> None:
        if self._display:
            self._display.show_authored()

    def show(self, depsgraph: bpy.types.Depsgraph, *, keep_display: bool, seconds: float = math.inf) -> None:
        """Simulate up to the scene's frame, for at most `seconds`, and show the result."""
        self.is_behind, self._shown_frame = False, self.scene.frame_current_final
        is_editing = self.is_at_rest and not keep_display
        if self.can_play and self.rig.lines and not (is_editing and all(map(is_frozen, self.rig.lines))):
            self._show_lines(seconds, is_editing)
        if self.can_play and (self.rig.terrains or self.rig.emitters):
            self._show_recordings(0 if self.is_behind else seconds)
        if not self.can_play or is_editing:
            if self._display:
                self.remove_display()
        elif self.is_at_rest:
            self.show_authored()
        else:
            self.is_behind |= not self.ensure_cache().advance_to(self.frame, 0 if self.is_behind else seconds)
            self.ensure_display().show(self._matrices(depsgraph))

    def _show_lines(self, seconds: float, is_editing: bool) -> None:
        """A row says how its points move on, which takes the next frame too."""
        timeline, cache = self.rig.timeline, self.ensure_cache()
        frame, last = (round(timeline.scene_frames_to(each)) for each in (self.frame, self.last_frame))
        self.is_behind = not cache.advance_to(timeline.frame_of_scene_frame(min(frame + 1, last)), seconds)
        show_frames(self.rig, cache.lines, range(frame, frame + 1), last, is_editing=is_editing)

    def _show_recordings(self, seconds: float) -> None:
        """Of terrains and emitted bodies. Simulates one frame further, so that playing finds it cached."""
        if self.is_at_rest and not self.cache:
            show_untouched_terrains(self.rig)
            show_no_instances(self.scene)
        else:
            ahead = min(self.frame + self.rig.timeline.stretch, self.last_frame)
            self.is_behind |= not self.ensure_cache().advance_to(ahead, seconds)
            self.show_cached_terrains()
            self.show_cached_instances()

    def _frames_around(self) -> range:
        frame = self.rig.timeline.scene_frames_to(self.frame)
        return range(math.floor(frame + _WHOLE), math.ceil(frame - _WHOLE) + 1)

    def show_cached_terrains(self) -> None:
        if self.can_play and self.cache:
            show_terrain_frames(self.rig, self.cache.terrains, self._frames_around())

    def show_cached_instances(self) -> None:
        """It touches only objects that are in the scene now, so it is safe before a `sync`."""
        if self.cache and self.rig.emitters and self.can_play:
            show_instance_frames(self.rig, self.cache.instances, self._frames_around())

    def draw_all_cached_frames(self) -> None:
        """An unlocked render cannot write meshes, so they must hold every frame beforehand."""
        last = round(self.rig.timeline.scene_frames_to(self.last_frame))
        show_frames(self.rig, self.cache.lines, range(last + 1), last)
        show_terrain_frames(self.rig, self.cache.terrains, range(last + 1))
        show_instance_frames(self.rig, self.cache.instances, range(last + 1))

    def draw_at_rest(self) -> None:
        if self.can_play and self.cache and self.rig.lines:
            show_frames(self.rig, self.cache.lines, range(1), 0)
        if self.can_play:
            restyle_terrains(self.rig)
            show_untouched_terrains(self.rig)
            show_no_instances(self.scene)

    def show_cached(self, depsgraph: bpy.types.Depsgraph) -> bool:
        """Only writes poses, which is safe while the interface is in use. Returns whether the frame was there."""
        if self.is_at_rest:
            self.show_authored()
        elif self._display and self.cache:
            self._display.show(self._matrices(depsgraph))
            return self.cache.progress_to(self.frame) == 1
        return self.is_at_rest or not self.can_play

    def _matrices(self, depsgraph: bpy.types.Depsgraph) -> Iterator[Matrix]:
        assert self.cache, "only a cache has poses"
        for simulated, pose in zip(
            self.cache.rig.simulated.values(), self.cache.poses_at(self.frame).tolist(), strict=True
        ):
            matrix = pose_matrix(pose) @ simulated.stretch
            if simulated.has_animated_scale:
                scale = simulated.obj.evaluated_get(depsgraph).scale
                matrix @= Matrix.Diagonal(
                    [now / first for now, first in zip(scale[:], simulated.start_scale[:], strict=True)]
                ).to_4x4()
            yield matrix


_players: dict[int, Player] = {}


def player_of(scene: bpy.types.Scene) -> Player:
    if scene.session_uid not in _players:
        _players[scene.session_uid] = Player(scene)
    return _players[scene.session_uid]


def replace_player(player: Player) -> None:
    filling.stop()
    _players[player.scene.session_uid] = player


def all_players() -> list[Player]:
    for uid in _players.keys() - {scene.session_uid for scene in bpy.data.scenes}:
        del _players[uid]
    return list(_players.values())


def forget_players() -> None:
    """Loading and undoing invalidate every reference to Blender's data."""
    filling.stop()
    _players.clear()
    forget_lines()
    forget_terrains()
    forget_instances()
