"""A live run: it takes input, goes on frame by frame, and may leave its input behind as keys."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import bpy
from mathutils import Vector

from ...solver import ModelError, Problem
from ...solver.limits import MAX_COORDINATE
from ...solver.problems import Checker
from ..playback.player import Player, player_of, replace_player
from ..properties import is_baked, scene_settings
from ..properties.live import KEYS
from ..timeline import time_stretch
from ..translate.mouse_springs import pullable_objects
from ..versions import mark_version
from .channels import Channel
from .dragging import Dragging
from .inputs import Input, Keyboard, Values, driven_vehicle, inputs_of
from .player import LivePlayer
from .take import check_keyable, remove_take_of

_KEY_NAMES = {name for name, *_ in KEYS} - {"NONE"}
# Blender would take keys that are nearer than this, in frames, for one.
_LEAST_KEY_SPACING = 0.01
_LAST_FRAME = 1_048_574
_runs: dict[int, LiveRun] = {}


class LiveRun:
    """Made by `start_live`. Input takes effect over the next frame."""

    def __init__(self, scene: bpy.types.Scene, record: bool) -> None:
        self.scene, self.is_recording = scene, record
        self._uid = scene.session_uid
        self._keyboard = Keyboard()
        self._vehicle = bpy.context.view_layer.objects.active
        # How often an edit has made it begin again.
        self._restarts = 0
        self._begin()
        player = self._player
        errors = [*player.input_problems, *(problem for problem in player.problems if problem.is_error)]
        if errors or not player.can_play:
            self._end()
            nothing = Problem(scene.name, "there is nothing to play. Add dynamic bodies, wires or an emitter.")
            raise ModelError([replace(problem, is_error=True) for problem in errors] or [nothing])

    @property
    def is_running(self) -> bool:
        """False after `stop`, an undo, or loading a file."""
        scenes = {scene.session_uid: scene for scene in bpy.data.scenes}
        return self._uid in scenes and player_of(scenes[self._uid]) is self._player

    @property
    def frame(self) -> int:
        return self._player.horizon

    def press(self, key: str) -> None:
        """Keys are named as the types of Blender's events are: W, SPACE, UP_ARROW."""
        self._check_key(key)
        if key not in self._keyboard.down:
            self._keyboard.down.add(key)
            self._keyboard.struck.add(key)

    def release(self, key: str) -> None:
        self._check_key(key)
        self._keyboard.down.discard(key)

    def grab(self, obj: bpy.types.Object, point: Sequence[float] | None = None) -> None:
        """Hook the mouse spring to a dynamic body, at a point in the world or else at its origin."""
        self._require_running()
        self._refresh()
        check = Checker(getattr(obj, "name", repr(obj)))
        check.require(obj in self._pullable(), "it is no dynamic body of a scene that plays, so it cannot be dragged.")
        check.require(
            scene_settings(self.scene).live.use_mouse_spring, "the mouse spring is switched off. Switch it on."
        )
        check.raise_if_failed()
        check_keyable(check, Channel(obj, "drawbar.body.mouse_spring.enabled"))
        check.raise_if_failed()
        self._dragging.grab(obj, self._dragging.matrix_of(obj).translation if point is None else self._point(point))

    def drag(self, point: Sequence[float]) -> None:
        """Move the spring's other end to a point in the world."""
        if self._dragging.grip is None:
            raise ModelError([Problem(self.scene.name, "the mouse spring holds nothing. Grab a body first.")])
        self._dragging.grip.target = self._point(point)

    def let_go(self) -> None:
        self._dragging.grip = None

    def advance(self, frames: int = 1) -> None:
        """Simulate so many frames, however long that takes, and show the last. Raises what stops the simulation."""
        self._require_running()
        check = Checker(self.scene.name)
        check.require(isinstance(frames, int) and frames >= 0, f"cannot advance by {frames!r} frames. Give a count.")
        check.raise_if_failed()
        self._player.is_dirty = True  # a script's edits fire no event
        is_stopped = not all(self._work(math.inf) for _ in range(frames))
        self._show()
        if is_stopped:
            errors = [problem for problem in self._player.problems if problem.is_error]
            raise ModelError(errors or [Problem(self.scene.name, "there is nothing left to play.")])

    def stop(self) -> list[Problem]:
        """Go back to the first frame. A recording is written as keys; the result is what to know about that."""
        if not self.is_running:
            return []
        try:
            return self._keep_take() if self.is_recording and self.frame > self.scene.frame_start else []
        finally:
            self._end()

    def _keep_take(self) -> list[Problem]:
        player, scene = self._player, self.scene
        player.is_dirty = True
        player.sync()
        messages = [
            f"the take replaces keys of {action.name}. That action stays in the file." for action in player.take.keep()
        ]
        if not player.is_exact:
            messages.append("a setting that takes no keys was changed. The replay has it from the start, and differs.")
        mark_version(scene, scene.objects)
        scene.frame_end = max(scene.frame_end, self.frame)
        return [Problem(scene.name, message, is_error=False) for message in messages]

    def _begin(self) -> None:
        scene = self.scene
        player_of(scene).remove_display()
        scene.frame_set(scene.frame_start)
        self._player, self._inputs = LivePlayer(scene), list[Input]()
        self._dragging = Dragging(self._player)
        if scene_settings(scene).live.use_mouse_spring:
            self._dragging.silence_earlier_drags()
        self._gather_inputs(is_at_start=True)
        replace_player(self._player)
        self._player.sync()
        self._revision = self._player.revision

    def _end(self) -> None:
        self._player.remove_display()
        replace_player(Player(self.scene))
        _runs.pop(self._uid, None)
        self.scene.frame_set(self.scene.frame_start)

    def _gather_inputs(self, is_at_start: bool) -> None:
        player, take = self._player, self._player.take
        take.drop_deleted()
        before = {channel for each in self._inputs for channel in each.rest if channel.is_alive}
        self._vehicle = driven_vehicle(self.scene, self._vehicle)
        self._inputs, problems = inputs_of(self.scene, self._vehicle)
        player.input_problems = [replace(problem, is_error=False) for problem in problems]
        for each in self._inputs:
            for channel, rest in each.rest.items():
                before.discard(channel)
                if channel not in take.tracks:
                    is_resting = is_at_start and not math.isnan(rest)
                    take.add(channel, rest if is_resting else channel.read(), is_stepped=each.is_stepped)
                    player.is_exact &= is_at_start or not channel.curves()
                    player.note_new_tracks()
        player.edits |= {channel: channel.read() for channel in before}

    def _refresh(self) -> None:
        """Follow what was edited."""
        player = self._player
        player.sync()
        if self._revision != player.revision:
            self._gather_inputs(is_at_start=False)
            player.sync()
            self._revision = player.revision
        if player.can_play:
            player.ensure_cache()
        if player.must_restart:
            self._restarts += 1
            self._begin()

    def _work(self, seconds: float) -> bool:
        """Simulate the next frame, or go on with it. Returns whether it is done."""
        self._refresh()
        player = self._player
        if not player.can_play or (cache := player.ensure_cache()).failure or player.horizon >= _LAST_FRAME:
            return False
        if not cache.steps and not cache.advance_to(player.last_frame, seconds):
            return False
        if cache.progress_to(player.last_frame) == 1:
            self._take_input()
        return cache.advance_to(player.last_frame, seconds) and not cache.failure

    def _take_input(self) -> None:
        player, cache = self._player, self._player.ensure_cache()
        timeline, has_changed = cache.rig.timeline, False
        player.horizon += 1
        start, end = timeline.frame_at(cache.steps), player.last_frame
        if end - start > _LEAST_KEY_SPACING:
            seconds = max(time_stretch(self.scene) * timeline.steps_per_frame, 1) * cache.rig.model.step
            has_changed = player.take.move(self._next_values(seconds), start, end)
        cache.await_input_after(end, has_changed)

    def _next_values(self, seconds: float) -> Values:
        player = self._player
        values, player.edits = player.edits, {}
        values |= {
            channel: rest for each in self._inputs for channel, rest in each.rest.items() if not math.isnan(rest)
        }
        for each in self._inputs:
            values |= each.act(self._keyboard, player.take, seconds)
        self._keyboard.struck.clear()
        values |= self._dragging.next_values()
        return {channel: value for channel, value in values.items() if channel in player.take.tracks}

    def _show(self) -> None:
        player = self._player
        is_done = not player.cache or player.cache.progress_to(player.last_frame) == 1
        self.scene.frame_set(player.horizon if is_done else max(player.horizon - 1, self.scene.frame_start))

    def _pullable(self) -> list[bpy.types.Object]:
        return pullable_objects(self._player.rig) if self._player.can_play else []

    def _bound_keys(self) -> set[str]:
        return {key for each in self._inputs for key in each.keys} - {"NONE"}

    def _point(self, point: Sequence[float]) -> Vector:
        check, reach = Checker(self.scene.name), MAX_COORDINATE / self._player.rig.metres_per_unit
        check.vector("the mouse spring's point", point, -reach, reach)
        check.raise_if_failed()
        return Vector(point)

    def _check_key(self, key: str) -> None:
        if key not in _KEY_NAMES:
            raise ModelError([Problem(repr(key), "it is not a key. Give a name such as W, SPACE or UP_ARROW.")])

    def _require_running(self) -> None:
        if not self.is_running:
            raise ModelError([Problem("Live mode", "this run has ended. Start another.")])


def run_of(scene: bpy.types.Scene) -> LiveRun | None:
    run = _runs.get(scene.session_uid)
    return run if run and run.is_running else None


def start_live(scene: bpy.types.Scene | None = None, *, record: bool = False) -> LiveRun:
    """Begin a live run on the scene's first frame. With `record`, its `stop` writes the input as keys."""
    scene = scene or bpy.context.scene
    check = Checker(scene.name)
    check.require(run_of(scene) is None, "live mode is running already. Stop it first.")
    check.require(not any(map(is_baked, scene.objects)), "it is baked. Clear the bake to play it live.")
    check.require(not player_of(scene).is_baking, "it is being baked. Wait for that.")
    check.raise_if_failed()
    run = _runs[scene.session_uid] = LiveRun(scene, record)
    return run


def remove_take(scene: bpy.types.Scene | None = None) -> None:
    """Delete the keys that recordings have written. Their settings go back to what they were."""
    scene = scene or bpy.context.scene
    check = Checker(scene.name)
    check.require(run_of(scene) is None, "live mode is running. Stop it first.")
    check.require(not any(map(is_baked, scene.objects)), "it is baked. Clear the bake first.")
    check.raise_if_failed()
    remove_take_of([*scene.objects, scene])
