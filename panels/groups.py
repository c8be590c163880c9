"""An object's collision groups, and the scene's matrix of them."""

from __future__ import annotations

import bpy

from ..addon.deferred import groups
from ..addon.properties import has_settings, is_instances, is_joint, object_settings
from .common import ClosedPanel, draw_text

# Beyond this many groups, only the disabled pairs are listed.
_MAX_MATRIX = 14


class DRAWBAR_PT_groups(ClosedPanel):
    bl_label = "Collision Groups"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return not is_instances(context.object) and (context.object.type != "EMPTY" or not is_joint(context.object))

    def draw(self, context: bpy.types.Context) -> None:
        for entry in object_settings(context.object).groups if has_settings(context.object) else ():
            row = self.layout.row(align=True)
            row.prop(entry, "group", text="")
            row.prop(entry, "propagate", toggle=True)
            row.operator("drawbar.group_remove", text="", icon="X").group = entry.group.name if entry.group else ""
        self.layout.operator("drawbar.group_add", icon="ADD")
        self.layout.operator("drawbar.collisions_disable")


def _draw_switch(layout: bpy.types.UILayout, first: bpy.types.ID, second: bpy.types.ID, collide: bool) -> None:
    icon = "CHECKBOX_HLT" if collide else "CHECKBOX_DEHLT"
    button = layout.operator("drawbar.group_pair_set", text="", icon=icon, emboss=False)  # type: ignore[arg-type]
    button.first, button.second, button.enabled = first.name, second.name, not collide


class DRAWBAR_PT_group_matrix(ClosedPanel):
    bl_label = "Collision Groups"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        known, disabled = groups.known_groups(context.scene), groups.disabled_pairs(context.scene)
        if not known:
            draw_text(self.layout, context, "Put objects in groups in the Physics tab. Then untick the pairs here.")
        elif len(known) > _MAX_MATRIX:
            for first, second in disabled:
                row = self.layout.row()
                _draw_switch(row, first, second, False)
                row.label(text=f"{first.name} and {second.name}", translate=False)
            self.layout.operator("drawbar.group_pair_set", text="Disable a Pair", icon="ADD").enabled = False
        else:
            self._draw_matrix(known, {frozenset(pair) for pair in disabled})

    def _draw_matrix(self, known: list[bpy.types.Collection], disabled: set[frozenset[bpy.types.Collection]]) -> None:
        table = self.layout.row(align=True)
        names = table.column(align=True)
        names.label(text="")
        for number, group in enumerate(known, 1):
            names.label(text=f"{number}  {group.name}", translate=False)
        for number, second in enumerate(known, 1):
            column = table.column(align=True)
            column.ui_units_x = 1.1
            column.label(text=f" {number}")
            for first in known:
                _draw_switch(column, first, second, frozenset((first, second)) not in disabled)


CLASSES = (DRAWBAR_PT_groups, DRAWBAR_PT_group_matrix)
