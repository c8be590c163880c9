"""Entries in Blender's Add, Object, Edge and context menus."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.parts import shovel_of
from ..addon.setting_kinds import COPIED_KINDS


class DRAWBAR_MT_examples(bpy.types.Menu):
    bl_label = "Example"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_enum("drawbar.example_add", "name")


def _draw_clicking_tools(layout: bpy.types.UILayout) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    layout.operator_menu_enum("drawbar.joint_click", "type", icon="EYEDROPPER")
    layout.operator_menu_enum("drawbar.route_click", "kind", icon="EYEDROPPER")


class DRAWBAR_MT_add(bpy.types.Menu):
    bl_label = "Drawbar"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator("drawbar.wire_add", text="Wire", icon="CURVE_PATH")
        layout.operator("drawbar.cable_add", text="Cable", icon="CURVE_BEZCURVE")
        layout.operator("drawbar.track_add", text="Track", icon="MOD_THICKNESS")
        layout.operator("drawbar.terrain_add", text="Terrain", icon="RNDCURVE")
        layout.operator("drawbar.sea_add", text="Sea", icon="MOD_OCEAN")
        layout.separator()
        _draw_clicking_tools(layout)
        layout.separator()
        layout.menu("DRAWBAR_MT_examples", icon="PHYSICS")


class DRAWBAR_MT_copy(bpy.types.Menu):
    bl_label = "Copy to Selected"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("drawbar.settings_copy", text="All Settings").kind = "ALL"
        self.layout.separator()
        for name, kind in COPIED_KINDS.items():
            if context.object and kind.is_on(context.object):
                self.layout.operator("drawbar.settings_copy", text=kind.label).kind = name


class DRAWBAR_MT_object(bpy.types.Menu):
    bl_label = "Drawbar"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_menu_enum("drawbar.body_add", "motion", icon="RIGID_BODY")
        layout.operator("drawbar.body_remove")
        layout.operator_menu_enum("drawbar.shapes_from_visuals", "type")
        layout.operator("drawbar.visuals_from_shapes")
        layout.menu("DRAWBAR_MT_copy", icon="DUPLICATE")
        layout.operator("drawbar.collisions_disable")
        layout.separator()
        layout.operator_menu_enum("drawbar.joint_add", "type", icon="RIGID_BODY_CONSTRAINT")
        layout.operator("drawbar.actuator_add")
        layout.operator("drawbar.wire_add")
        layout.operator("drawbar.cable_add")
        _draw_clicking_tools(layout)
        layout.separator()
        layout.operator_menu_enum("drawbar.vehicle_add", "type", icon="AUTO")
        layout.operator("drawbar.wheel_add")
        layout.operator_menu_enum("drawbar.tire_add", "model")
        layout.operator("drawbar.track_add")
        layout.separator()
        layout.operator("drawbar.terrain_add", text="Make Terrain", icon="RNDCURVE").use_active = True
        layout.operator("drawbar.shovel_add")
        layout.operator_menu_enum("drawbar.water_add", "type")
        layout.operator("drawbar.mass_from_draught")
        layout.operator("drawbar.emitter_add")
        layout.operator("drawbar.sink_add")
        layout.operator("drawbar.instances_make_real")
        layout.separator()
        layout.operator("drawbar.binding_add")
        layout.operator("drawbar.bake", icon="KEYFRAME_HLT")
        layout.operator("drawbar.bake_clear")


def _draw_add(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.menu("DRAWBAR_MT_add", icon="PHYSICS")


def _draw_object(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu("DRAWBAR_MT_object")


def _draw_edge(menu: Any, context: bpy.types.Context) -> None:
    if shovel_of(context.object):
        menu.layout.separator()
        menu.layout.operator_menu_enum("drawbar.shovel_edge_set", "edge")


CLASSES = (DRAWBAR_MT_examples, DRAWBAR_MT_add, DRAWBAR_MT_copy, DRAWBAR_MT_object)
ENTRIES: tuple[tuple[Any, Any], ...] = (
    (bpy.types.VIEW3D_MT_add, _draw_add),
    (bpy.types.VIEW3D_MT_object, _draw_object),
    (bpy.types.VIEW3D_MT_object_context_menu, _draw_object),
    (bpy.types.OUTLINER_MT_object, _draw_object),
    (bpy.types.VIEW3D_MT_edit_mesh_edges, _draw_edge),
)
