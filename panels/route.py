"""The route of a wire or a cable, and the settings of its active node."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.parts import GEOMETRY_TYPES
from ..addon.properties import is_line, line_settings
from .common import PropertiesPanel, draw_fields, draw_optional, draw_pickable, draw_problems, shown_player


def _node_problems(context: bpy.types.Context, index: int) -> list[Any]:
    problems = shown_player(context).problems
    return [each for each in problems if each.subject == context.object.name and getattr(each, "node", None) == index]


class DRAWBAR_UL_route(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active: str, index: int
    ) -> None:
        problems, kind = _node_problems(context, index), layout.enum_item_name(item, "type", item.type)
        row = layout.row()
        row.alert = any(problem.is_error for problem in problems)
        row.label(text=f"{index + 1}  {kind}", icon_value=layout.enum_item_icon(item, "type", item.type))
        row.label(text=item.parent.name if item.parent else "", translate=False)
        row.label(text="", icon="CANCEL" if row.alert else "ERROR" if problems else "BLANK1")

    def draw_filter(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        """Nodes have no names, and their order is the route."""


class DRAWBAR_MT_route(bpy.types.Menu):
    bl_label = "Route"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_enum("drawbar.route_node_add", "place")
        self.layout.separator()
        self.layout.operator("drawbar.route_node_place", icon="CURSOR")
        self.layout.operator("drawbar.route_node_parent_set", icon="OBJECT_DATA")


def _draw_winch(layout: bpy.types.UILayout, node: Any) -> None:
    draw_fields(layout, node, "stored_length", "use_motor")
    motor = layout.column()
    motor.active = node.use_motor
    motor.prop(node, "speed")
    draw_optional(motor, node, "use_limit", "max_force", "use_min_force", *["min_force"] * node.use_min_force)
    draw_optional(layout, node, "use_brake", "brake_force")
    layout.separator()


def _draw_node(layout: bpy.types.UILayout, node: Any) -> None:
    layout.prop(node, "type")
    if node.type == "WINCH":
        _draw_winch(layout, node)
    draw_pickable(layout, node, "parent", "object", "NODE")
    if node.has_parent and node.parent is None:
        layout.prop(node, "has_parent")
    can_fit = node.type == "AROUND" and node.parent is not None and node.parent.type in GEOMETRY_TYPES
    is_circle = node.type == "AROUND" and not (can_fit and node.use_fit)
    draw_fields(layout, node, *["use_fit"] * can_fit)
    layout.prop(node, "location", text="Offset" if can_fit and node.use_fit else None)
    if hasattr(node, "is_oriented"):
        draw_optional(layout, node, "is_oriented", "rotation")
    elif is_circle or node.type == "CONNECTING":
        draw_fields(layout, node, "rotation", *["radius"] * is_circle)
    draw_fields(layout, node, *{"AROUND": ("turns", "flip", "has_flanges"), "EYE": ("friction",)}.get(node.type, ()))


class DRAWBAR_PT_route(PropertiesPanel):
    bl_label = "Route"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_line(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, line = self.split_layout(), line_settings(context.object)
        row = layout.row()
        row.template_list("DRAWBAR_UL_route", "", line, "route", line, "active_node_index", rows=4)
        buttons = row.column(align=True)
        buttons.operator("drawbar.route_node_add", text="", icon="ADD")
        buttons.operator("drawbar.route_node_remove", text="", icon="REMOVE")
        buttons.separator()
        buttons.menu("DRAWBAR_MT_route", text="", icon="DOWNARROW_HLT")
        buttons.separator()
        buttons.operator("drawbar.route_node_move", text="", icon="TRIA_UP").direction = "UP"
        buttons.operator("drawbar.route_node_move", text="", icon="TRIA_DOWN").direction = "DOWN"
        row = layout.row()
        row.operator("drawbar.route_extend", text="Click to Add", icon="ADD")
        if line.active_node_index < len(line.route):
            row.operator("drawbar.frame_pick", text="Pick Place", icon="SNAP_ON").target = "NODE"
            draw_problems(layout, context, _node_problems(context, line.active_node_index), named=False)
            _draw_node(layout, line.route[line.active_node_index])


CLASSES = (DRAWBAR_UL_route, DRAWBAR_MT_route, DRAWBAR_PT_route)
