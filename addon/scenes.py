"""Checks, bakes and reads whole scenes, for scripts."""

from __future__ import annotations

from collections.abc import Callable

import bpy

from ..solver import Model, ModelError, Problem
from .bake import job
from .bake.job import BakeResult, BakeState
from .fingerprint import fingerprint
from .playback.copies import refresh_copies
from .playback.player import Player, player_of
from .slices import run_slices
from .translate import translate


def _synced_player(scene: bpy.types.Scene | None) -> Player:
    player = player_of(scene or bpy.context.scene)
    player.sync()
    return player


def check(scene: bpy.types.Scene | None = None) -> list[Problem]:
    """The scene's problems, errors first."""
    player = _synced_player(scene)
    if job.bake_state(player) == "OUTDATED":
        return [*player.problems, Problem(player.scene.name, "the bake is out of date. Bake again.", is_error=False)]
    return player.problems


def bake(
    scene: bpy.types.Scene | None = None,
    *,
    frames: tuple[int, int] | None = None,
    progress: Callable[[float], object] | None = None,
) -> BakeResult:
    """Simulate from the scene's first frame and key `frames`, by default the scene's range.

    `progress` is called with the share done; an exception from it cancels. On any error the
    scene, and an earlier bake, stay as they were.
    """
    return run_slices(job.bake_in_slices(scene or bpy.context.scene, frames), progress)


def clear_bake(scene: bpy.types.Scene | None = None) -> None:
    """Restore the authored scene. Keys that were added while it was baked stay."""
    job.clear_bake(scene or bpy.context.scene)


def bake_state(scene: bpy.types.Scene | None = None) -> BakeState:
    """NONE, CURRENT or OUTDATED."""
    return job.bake_state(_synced_player(scene))


def to_model(scene: bpy.types.Scene | None = None) -> Model:
    """The scene's start as a model for `drawbar.solver`, named as the objects are, without its animation."""
    scene = scene or bpy.context.scene
    refresh_copies(scene)
    rig = translate(scene, fingerprint(scene).blocks)
    if rig.errors:
        raise ModelError(rig.errors)
    return rig.model
