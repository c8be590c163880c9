"""The version of the settings that a .blend file stores."""

from __future__ import annotations

from collections.abc import Iterable

import bpy

from ..solver import Problem
from .properties import FORMAT_VERSION, DrawbarObject, DrawbarScene, has_settings, object_settings, scene_settings


def mark_version(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    stored: list[DrawbarScene | DrawbarObject] = [scene_settings(scene), *map(object_settings, objects)]
    for settings in stored:
        if settings.format_version == 0 and settings.id_data.is_editable:
            settings.format_version = FORMAT_VERSION


def version_problems(scene: bpy.types.Scene) -> list[Problem]:
    stored: list[DrawbarScene | DrawbarObject] = [
        scene_settings(scene),
        *map(object_settings, filter(has_settings, scene.objects)),
    ]
    return [
        Problem(
            settings.id_data.name,
            f"it was saved by a newer Drawbar (format {settings.format_version}; this one reads up "
            f"to {FORMAT_VERSION}). "
            "Update Drawbar.",
        )
        for settings in stored
        if settings.format_version > FORMAT_VERSION
    ][:1]
