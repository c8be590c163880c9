"""Lets scripts steer a scene's simulation: from callbacks, or by stepping it themselves."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from typing import Any

import bpy

from ..solver import ModelError, Problem, Recording
from ..solver.measure.callbacks import MOMENTS
from ..solver.problems import Checker
from .bake import job
from .playback import compiling
from .playback.frame_cache import MAX_STEPS, FrameCache
from .playback.instruments import callbacks, scene_recording
from .playback.player import Player, all_players, player_of
from .scene_simulation import SceneSimulation
from .slices import run_slices
from .translate import translate


def _forget_callbacks(*_: Any) -> None:
    callbacks.clear()


def add_callback(moment: str, function: Callable[..., object], scene: bpy.types.Scene | None = None) -> None:
    """Call a function whenever the scene is simulated, until another file is loaded.

    At "START", "BEFORE_STEP" and "AFTER_STEP" it is given a `SceneSimulation`; at "CONTACT" and "SENSOR", an event too.
    """
    scene = scene or bpy.context.scene
    check = Checker(getattr(function, "__name__", "Callback"))
    check.choice("its moment", moment, ("START", *MOMENTS))
    check.require(callable(function), f"{function!r} cannot be called. Give a function.")
    check.raise_if_failed()
    if (moment, function) not in callbacks.setdefault(scene.session_uid, []):
        callbacks[scene.session_uid].append((moment, function))
    # Loading calls it and then drops it, since it is not persistent.
    if _forget_callbacks not in bpy.app.handlers.load_pre:
        bpy.app.handlers.load_pre.append(_forget_callbacks)
    player_of(scene).drop_cache()


def remove_callback(function: Callable[..., object], scene: bpy.types.Scene | None = None) -> None:
    scene = scene or bpy.context.scene
    own = callbacks.get(scene.session_uid, [])
    if all(function != other for _, other in own):
        raise ModelError([Problem(getattr(function, "__name__", "Callback"), f"it is no callback of {scene.name}.")])
    own[:] = [entry for entry in own if entry[1] != function]
    player_of(scene).drop_cache()


def clear_callbacks(scene: bpy.types.Scene | None = None) -> None:
    """A script that is run again calls this first, since it defines its functions anew."""
    scene = scene or bpy.context.scene
    if callbacks.pop(scene.session_uid, None):
        player_of(scene).drop_cache()


class ManualSimulation(SceneSimulation):
    """Made by `start_simulation`. Keys, drivers, probes and callbacks act in it as they do in a bake."""

    def __init__(self, player: Player) -> None:
        compiling.choose_cache_folder()
        self._player, self._players_rig = player, player.rig
        # Some controls remember their last value, so playing must not share them.
        self._cache = FrameCache(translate(player.scene, player.rig.blocks))
        if self._cache.failure:
            raise self._cache.failure
        super().__init__(self._cache.rig, self._cache.simulation)

    def step(self, count: int = 1) -> None:
        check = Checker("Simulation")
        check.whole_number("the count of steps", count, 0, MAX_STEPS)
        check.raise_if_failed()
        self._check_scene()
        self._cache.step_to(self._cache.steps + count)
        if self._cache.failure:
            raise self._cache.failure

    def recording(self, *, sampling: str | None = None) -> Recording:
        """Of the scene's probes, up to now."""
        self._check_scene()
        if self._cache.recorder is None:
            raise ModelError([Problem(self._rig.scene.name, "there is nothing to record. Add probes before starting.")])
        return scene_recording(self._rig, self._cache.recorder, self._rig.scene.frame_start, self.frame, sampling)

    def bake(self) -> job.BakeResult:
        """Key the motion up to the last whole frame that has been reached."""
        self._check_scene()
        self._player.sync()
        self._check_scene()
        scene = self._rig.scene

        def lend(player: Player, last: int) -> Generator[float, None, None]:
            player.drop_cache()
            player.cache = self._cache
            yield 0.0

        try:
            frames = (scene.frame_start, math.floor(self.frame + 1e-6))
            return run_slices(job.bake_in_slices(scene, frames, lend), None)
        finally:
            self._player.drop_cache()

    def _check_scene(self) -> None:
        if self._player not in all_players() or self._player.rig is not self._players_rig:
            message = "its scene has been edited, baked, undone or closed since it began. Start another."
            raise ModelError([Problem("Simulation", message)])


def start_simulation(scene: bpy.types.Scene | None = None) -> ManualSimulation:
    """A simulation of the scene from its start, which moves only when it is stepped."""
    player = player_of(scene or bpy.context.scene)
    player.sync()
    if player.rig is None or player.rig.errors:
        raise ModelError(player.rig.errors if player.rig else [Problem(player.scene.name, "it has no bodies.")])
    if player.is_baked:
        raise ModelError([Problem(player.scene.name, "it is baked, which hides its own keys. Clear the bake first.")])
    return ManualSimulation(player)
