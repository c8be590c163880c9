"""Entries in Blender's Add, Object and Edge menus."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.parts import shovel_of


class DRAWBAR_MT_examples(bpy.types.Menu):
    bl_label = "Drawbar Example"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_enum("drawbar.example_add", "name")


class DRAWBAR_MT_object(bpy.types.Menu):
    bl_label = "Drawbar"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_menu_enum("drawbar.body_add", "motion")
        layout.operator("drawbar.body_remove")
        layout.operator_menu_enum("drawbar.joint_add", "type")
        layout.operator("drawbar.actuator_add")
        layout.operator("drawbar.wire_add")
        layout.operator("drawbar.cable_add")
        layout.operator_menu_enum("drawbar.vehicle_add", "type")
        layout.operator("drawbar.wheel_add")
        layout.operator_menu_enum("drawbar.tire_add", "model")
        layout.operator("drawbar.track_add")
        layout.operator("drawbar.terrain_add", text="Make Terrain").use_active = True
        layout.operator("drawbar.shovel_add")
        layout.operator_menu_enum("drawbar.water_add", "type")
        layout.operator("drawbar.mass_from_draught")
        layout.operator("drawbar.emitter_add")
        layout.operator("drawbar.sink_add")
        layout.operator("drawbar.instances_make_real")
        layout.operator("drawbar.collisions_disable")
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("drawbar.bake")
        layout.operator("drawbar.bake_clear")


def _draw_add(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.operator("drawbar.wire_add", text="Drawbar Wire", icon="CURVE_PATH")
    menu.layout.operator("drawbar.cable_add", text="Drawbar Cable", icon="CURVE_BEZCURVE")
    menu.layout.operator("drawbar.track_add", text="Drawbar Track", icon="MOD_THICKNESS")
    menu.layout.operator("drawbar.terrain_add", text="Drawbar Terrain", icon="RNDCURVE")
    menu.layout.operator("drawbar.sea_add", text="Drawbar Sea", icon="MOD_OCEAN")
    menu.layout.menu("DRAWBAR_MT_examples", icon="PHYSICS")


def _draw_object(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.menu("DRAWBAR_MT_object")


def _draw_edge(menu: Any, context: bpy.types.Context) -> None:
    if shovel_of(context.object):
        menu.layout.separator()
        menu.layout.operator_menu_enum("drawbar.shovel_edge_set", "edge")


CLASSES = (DRAWBAR_MT_examples, DRAWBAR_MT_object)
ENTRIES: tuple[tuple[Any, Any], ...] = (
    (bpy.types.VIEW3D_MT_add, _draw_add),
    (bpy.types.VIEW3D_MT_object, _draw_object),
    (bpy.types.VIEW3D_MT_edit_mesh_edges, _draw_edge),
)
