"""Evaluates authored animation at any time, without touching what the user sees."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from mathutils import Matrix

from .animation import drivers
from .bones import pose_bones, with_owner
from .dependencies import reads_the_scene
from .timeline import start_frame, time_stretch
from .transforms import PLAYBACK_CONSTRAINT, still_matrix

# An object with the path of a property to evaluate, or with POSE or GEOMETRY. Or the scene with a path, which is
# then read from the depsgraph's own scene.
Source = tuple[bpy.types.Object | bpy.types.Scene, str]
POSE, GEOMETRY = "", "dimensions[0]"
_NAME = ".Drawbar Sampling"
_depth = 0


def is_sampling() -> bool:
    """Sampling fires frame handlers, which must then do nothing."""
    return _depth > 0


@contextmanager
def handlers_paused() -> Iterator[None]:
    global _depth
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


def _make_probe(sources: Iterable[Source]) -> bpy.types.Object:
    """An empty with a driver for each source. That has Blender evaluate them, even if they are hidden."""
    probe = bpy.data.objects.new(_NAME, None)
    for index, (obj, path) in enumerate(dict.fromkeys(sources)):
        probe[str(index)] = 0.0
        curve: Any = probe.driver_add(f'["{index}"]')
        curve.driver.type = "SUM"
        variable = curve.driver.variables.new()
        variable.type = "TRANSFORMS" if path == POSE else "SINGLE_PROP"
        variable.targets[0].id, variable.targets[0].data_path = obj, path
    return probe


def _lend_animation(scene: bpy.types.Scene, stage: bpy.types.Scene, paths: list[str]) -> None:
    """A scene's own animation is evaluated only when its frame changes, so the stage plays it instead."""
    lent: Any = stage.animation_data_create()
    if scene.animation_data.action:
        lent.action, lent.action_slot = scene.animation_data.action, scene.animation_data.action_slot
    for curve in drivers(scene):
        if any(path.startswith(curve.data_path) for path in paths):
            lent.drivers.from_existing(src_driver=curve)


def _set_frame(scene: bpy.types.Scene, frame: float) -> None:
    scene.frame_set(math.floor(frame), subframe=frame % 1)


@contextmanager
def sampler(
    scene: bpy.types.Scene, blocks: Sequence[bpy.types.ID], sources: Iterable[Source]
) -> Iterator[Callable[[float], bpy.types.Depsgraph]]:
    """Yields a function from an animation frame to a depsgraph in which the sources are evaluated.

    `blocks` are all the data-blocks that the sources may depend on.
    """
    sources = list(sources)
    scene_paths = [path for block, path in sources if block == scene]
    with handlers_paused(), ExitStack() as undo:
        if reads_the_scene(blocks) or (scene_paths and (scene.animation_data.nla_tracks or reads_the_scene([scene]))):
            stage, stretch = scene, time_stretch(scene)
            undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        else:
            stage, stretch = bpy.data.scenes.new(_NAME), 1.0
            undo.callback(bpy.data.scenes.remove, stage)
            stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
            if scene_paths:
                _lend_animation(scene, stage, scene_paths)
        objects = [block for block in blocks if isinstance(block, bpy.types.Object)]
        for owner in (owner for obj in objects for owner in with_owner(obj, pose_bones(obj))):
            shown: Any = owner.constraints.get(PLAYBACK_CONSTRAINT)
            if shown and shown.influence:
                shown.influence = 0.0
                undo.callback(setattr, shown, "influence", 1.0)
        probe = _make_probe(source for source in sources if source[0] != scene)
        undo.callback(bpy.data.objects.remove, probe)
        stage.collection.objects.link(probe)
        if stage == scene:  # hidden objects keep the last values that were evaluated for them
            undo.callback(scene.frame_set, scene.frame_start)

        def evaluate(frame: float) -> bpy.types.Depsgraph:
            _set_frame(stage, frame / stretch)
            return stage.view_layers[0].depsgraph

        yield evaluate


def start_matrices(
    scene: bpy.types.Scene, blocks: Sequence[bpy.types.ID], objects: Iterable[bpy.types.Object]
) -> dict[bpy.types.Object, Matrix]:
    """The authored world matrices on the first frame, whichever frame is shown."""
    still = {obj: still_matrix(obj) for obj in objects}
    matrices = {obj: matrix for obj, matrix in still.items() if matrix is not None}
    if moving := [obj for obj in still if obj not in matrices]:
        with sampler(scene, blocks, ((obj, POSE) for obj in moving)) as evaluate:
            depsgraph = evaluate(start_frame(scene))
            matrices.update((obj, obj.evaluated_get(depsgraph).matrix_world.copy()) for obj in moving)
    return matrices
