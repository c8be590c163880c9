"""The panel of the Bone tab."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.properties import bone_settings
from .common import PropertiesPanel, draw_object_problems


class DRAWBAR_PT_bone(PropertiesPanel):
    bl_label = "Drawbar"
    bl_context = "bone"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.bone and context.object and context.object.pose)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.split_layout()
        layout.prop(bone_settings(context.object.pose.bones[context.bone.name]), "body")
        layout.operator_menu_enum("drawbar.bone_bodies_add", "motion", icon="ADD")
        draw_object_problems(layout, context)


def _draw_pose(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.operator_menu_enum("drawbar.bone_bodies_add", "motion", text="Drawbar Bodies")


CLASSES = (DRAWBAR_PT_bone,)
MENU_ENTRIES: tuple[tuple[Any, Any], ...] = ((bpy.types.VIEW3D_MT_pose, _draw_pose),)
OVERLAYS: tuple[tuple[Any, str], ...] = ()
