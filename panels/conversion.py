"""Converting from Blender's own rigid bodies, and exporting a bake."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.conversion.report import report_lines
from .common import PropertiesPanel, draw_text

_MAX_LISTED = 12


class DRAWBAR_PT_conversion(PropertiesPanel):
    bl_label = "Conversion"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        world = context.scene.rigidbody_world
        return bool(world and (world.enabled or report_lines()))

    def draw(self, context: bpy.types.Context) -> None:
        if context.scene.rigidbody_world.enabled:
            self.layout.operator("drawbar.rigid_bodies_convert", icon="RIGID_BODY")
            return
        lines = report_lines()
        for number, line in enumerate(lines[:_MAX_LISTED]):
            draw_text(self.layout, context, line, "ERROR" if number else "CHECKMARK")
        if len(lines) > _MAX_LISTED:
            draw_text(self.layout, context, f"The text Drawbar Conversion has {len(lines) - _MAX_LISTED} more.")


def _draw_export(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.operator("drawbar.export_bake", text="Drawbar Bake (.glb, .fbx, .abc, .usdc)")


def _draw_rigid_body(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.operator("drawbar.rigid_bodies_convert", text="Convert to Drawbar")


CLASSES = (DRAWBAR_PT_conversion,)
MENU_ENTRIES: tuple[tuple[Any, Any], ...] = (
    (bpy.types.TOPBAR_MT_file_export, _draw_export),
    (bpy.types.VIEW3D_MT_object_rigid_body, _draw_rigid_body),
)
OVERLAYS: tuple[tuple[Any, str], ...] = ()
