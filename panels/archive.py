"""Exporting and importing archives."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.properties.archive import SUFFIX, origin_of
from .common import ClosedPanel, draw_reading


class DRAWBAR_PT_archive(ClosedPanel):
    bl_label = "Archive"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        for state, text in (("INITIAL", "Initial State"), ("CURRENT", "Current State"), ("FRAMES", "Every Nth Frame")):
            column.operator("drawbar.export_archive", text=f"Export {text}…", icon="EXPORT").state = state
        self.layout.operator("drawbar.import_archive", text="Import…", icon="IMPORT")


class DRAWBAR_PT_archived(ClosedPanel):
    bl_label = "Drawbar Archive"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and origin_of(context.object))

    def draw(self, context: bpy.types.Context) -> None:
        origin = origin_of(context.object)
        draw_reading(self.layout, "Rig", origin.rig)
        draw_reading(self.layout, "File", bpy.path.basename(origin.filepath))
        self.layout.operator("drawbar.archive_update", text="Update from Archive…", icon="FILE_REFRESH")


def _draw_import(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator("drawbar.import_archive", text=f"Drawbar Archive ({SUFFIX})")


def _draw_export(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator("drawbar.export_archive", text=f"Drawbar Archive ({SUFFIX})")


CLASSES = (DRAWBAR_PT_archive, DRAWBAR_PT_archived)
MENU_ENTRIES = ((bpy.types.TOPBAR_MT_file_import, _draw_import), (bpy.types.TOPBAR_MT_file_export, _draw_export))
OVERLAYS: tuple[tuple[Any, str], ...] = ()
