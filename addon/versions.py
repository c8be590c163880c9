"""The version of the settings that a .blend file stores."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy

from ..solver import Problem
from .properties import FORMAT_VERSION, has_settings


def _stored(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> list[Any]:
    blocks: list[Any] = [scene, *filter(has_settings, (*objects, *bpy.data.materials))]
    return [block.drawbar for block in blocks]


def mark_version(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    for settings in _stored(scene, objects):
        if settings.format_version == 0 and settings.id_data.is_editable:
            settings.format_version = FORMAT_VERSION


def version_problems(scene: bpy.types.Scene) -> list[Problem]:
    return [
        Problem(
            settings.id_data.name,
            f"it was saved by a newer Drawbar (format {settings.format_version}; this one reads up "
            f"to {FORMAT_VERSION}). Update Drawbar.",
        )
        for settings in _stored(scene, scene.objects)
        if settings.format_version > FORMAT_VERSION
    ][:1]
