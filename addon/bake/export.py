"""Writes a baked scene with one of Blender's exporters, and gives it stand-ins for what it cannot read."""

from __future__ import annotations

import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import bpy

from ...solver import ModelError, Problem
from ...solver.problems import Checker
from ..instancing import shown_objects
from ..playback.player import player_of
from ..properties import is_drawn, is_terrain, is_water, water_settings
from ..sampling import handlers_paused
from ..timeline import time_stretch
from .curves import finest_key_spacing
from .job import bake_state
from .stand_ins import add_stand_ins, realize_instances

_FORMATS = {
    ".glb": "glTF",
    ".gltf": "glTF",
    ".fbx": "FBX",
    ".abc": "Alembic",
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), "USD"),
}
_EXPORTERS = {
    "glTF": ("export_scene", "gltf"),
    "FBX": ("export_scene", "fbx"),
    "Alembic": ("wm", "alembic_export"),
    "USD": ("wm", "usd_export"),
}
_MADE_FOR_EXPORT = ("objects", "collections", "meshes", "armatures", "actions", "node_groups")
# A bake has a key for each 30° of a turn, and a sample for each 120° leaves no doubt about its direction.
_KEYS_PER_SAMPLE = 4
_MAX_SAMPLES = 16
_MAX_FRAME_MAP = 900


def _set_for_now(undo: ExitStack, owner: Any, **values: Any) -> None:
    for name, value in values.items():
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def _blocks() -> list[bpy.types.ID]:
    return [block for kind in _MADE_FOR_EXPORT for block in getattr(bpy.data, kind)]


def _delete_new_blocks(known: set[int]) -> None:
    bpy.data.batch_remove([block for block in _blocks() if block.session_uid not in known])


def _rendered_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    shown = shown_objects(scene.collection, "hide_render")
    return [obj for obj in bpy.context.view_layer.objects if obj in shown and not obj.hide_render]


def _samples_per_frame(scene: bpy.types.Scene) -> int:
    actions = (obj.animation_data.action for obj in scene.objects if obj.animation_data)
    spacing = min(map(finest_key_spacing, filter(None, actions)), default=math.inf)
    return min(max(math.ceil(time_stretch(scene) / spacing / _KEYS_PER_SAMPLE - 1e-3), 1), _MAX_SAMPLES)


def _multiply_frames(undo: ExitStack, scene: bpy.types.Scene, factor: int) -> None:
    """The same seconds in more frames, for an exporter that takes only whole ones."""
    render = scene.render
    ratio = Fraction(render.frame_map_old, render.frame_map_new * factor).limit_denominator(_MAX_FRAME_MAP)
    _set_for_now(undo, render, frame_map_old=ratio.numerator, frame_map_new=ratio.denominator, fps=render.fps * factor)
    _set_for_now(undo, scene, frame_end=scene.frame_end * factor, frame_start=scene.frame_start * factor)


def _options(kind: str, path: Path, scene: bpy.types.Scene, samples: int) -> dict[str, Any]:
    """Those that give one animation of the whole scene, and textures that can be moved with the file."""
    options: dict[str, dict[str, Any]] = {
        "glTF": {
            "export_format": "GLB" if path.suffix.lower() == ".glb" else "GLTF_SEPARATE",
            "export_apply": True,
            "export_animation_mode": "SCENE",
            "export_anim_scene_split_object": False,
            "use_active_scene": True,
        },
        "FBX": {
            "bake_anim_use_all_actions": False,
            "bake_anim_use_nla_strips": False,
            "bake_anim_simplify_factor": 0.0,
            "bake_anim_step": 1 / samples,
            "add_leaf_bones": False,
            "path_mode": "COPY",
            "embed_textures": True,
        },
        "Alembic": {"start": scene.frame_start, "end": scene.frame_end, "xsamples": samples, "face_sets": True},
        "USD": {"export_animation": True},
    }
    return options[kind]


def _losses(kind: str, objects: list[bpy.types.Object], samples: int) -> list[Problem]:
    found = []
    for obj in objects if kind in {"glTF", "FBX"} else ():
        if is_terrain(obj) or (is_water(obj) and water_settings(obj).waves):
            found.append((obj.name, f"in {kind} its surface stays as it starts. Use Alembic or USD to have it move."))
    if kind == "USD" and samples > 1:
        message = "USD has one pose a frame, so its fastest parts may turn the wrong way between two. Use Alembic."
        found.append((bpy.context.scene.name, message))
    return [Problem(*each, is_error=False) for each in found]


@contextmanager
def _folder_to_fill(path: Path) -> Iterator[Path]:
    """What is written there is moved beside `path` when all of it is done."""
    with tempfile.TemporaryDirectory(prefix=".drawbar-", dir=path.parent) as name:
        yield Path(name)
        for file in sorted(Path(name).rglob("*"), key=lambda file: file.name == path.name):
            if file.is_file():
                target = path.parent / file.relative_to(name)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)


def _check(scene: bpy.types.Scene, path: Path) -> str:
    """Returns the kind of file."""
    check, kind, player = Checker(path.name or str(path)), _FORMATS.get(path.suffix.lower()), player_of(scene)
    if check.require(kind, f"its type is not known. End its name with one of {', '.join(_FORMATS)}."):
        module, name = _EXPORTERS[kind]
        check.require(name in dir(getattr(bpy.ops, module)), f"Blender's {kind} exporter is not enabled. Enable it.")
    check.require(path.parent.is_dir(), f"there is no folder {path.parent}. Make it first.")
    player.sync()
    check.require(bake_state(player) != "NONE", f"{scene.name} is not baked. Bake it first.")
    check.require(bpy.context.mode == "OBJECT", "an object is being edited or posed. Go back to Object Mode.")
    check.raise_if_failed()
    return kind


def _stage(undo: ExitStack, scene: bpy.types.Scene, kind: str, objects: list[bpy.types.Object]) -> str:
    """Gathers what is to be exported in a collection, and returns its name."""
    undo.callback(_delete_new_blocks, {block.session_uid for block in _blocks()})
    home, drawn = bpy.data.collections.new(f"{scene.name} Export"), list(filter(is_drawn, objects))
    scene.collection.children.link(home)
    for obj in objects:
        home.objects.link(obj)
        if obj.hide_viewport and obj.is_editable:  # it would not be evaluated
            _set_for_now(undo, obj, hide_viewport=False)
    if kind in {"glTF", "FBX"}:
        add_stand_ins(undo, scene, drawn, home)
    else:
        realize_instances(undo, drawn)
    return home.name


def _run_exporter(kind: str, path: Path, options: dict[str, Any]) -> None:
    module, name = _EXPORTERS[kind]
    try:
        with _folder_to_fill(path) as folder:
            written = folder / f"{path.stem}{path.suffix.lower()}"
            outcome = getattr(getattr(bpy.ops, module), name)(**options | {"filepath": str(written)})
            if outcome != {"FINISHED"} or not written.exists():
                raise RuntimeError("the exporter gave up")
            written.rename(folder / path.name)
    except (OSError, RuntimeError, TypeError) as error:
        cause = getattr(error, "strerror", None) or str(error).strip().splitlines()[-1]
        raise ModelError([Problem(path.name, f"it was not written: {cause.rstrip('.')}.")]) from error


def export_bake(path: str | os.PathLike[str], **options: Any) -> list[Problem]:
    """Write what the baked scene renders as glTF, FBX, Alembic or USD, by the file's suffix. Returns what is lost.

    `options` go to Blender's exporter. The scene is left as it was, and so is an earlier file if this fails.
    """
    scene, path = bpy.context.scene, Path(bpy.path.abspath(os.fspath(path))).absolute()
    kind = _check(scene, path)
    objects, samples = _rendered_objects(scene), _samples_per_frame(scene)
    problems = _losses(kind, objects, samples)
    if bake_state(player_of(scene)) == "OUTDATED":
        problems.append(Problem(scene.name, "the bake is out of date. Bake again.", is_error=False))
    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        undo.callback(player_of(scene).watch_baked)
        undo.enter_context(handlers_paused())
        collection = _stage(undo, scene, kind, objects)
        if kind == "glTF" and samples > 1:
            _multiply_frames(undo, scene, samples)
        scene.frame_set(scene.frame_start)
        _run_exporter(kind, path, _options(kind, path, scene, samples) | {"collection": collection} | options)
    return problems
