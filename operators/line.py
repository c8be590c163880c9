"""Add and remove wires and cables."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ..addon.deferred import found_routes, lines
from ..addon.properties import is_line, is_wire, line_settings
from ..addon.properties.wire import WIRE_PRESETS
from .base import DrawbarOperator, select_only


def _diameter(default: str) -> Any:
    description = f"Zero takes {default}"
    return FloatProperty(name="Diameter", description=description, min=0, subtype="DISTANCE", precision=4, step=0.1)


class _AddLine(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"


class DRAWBAR_OT_wire_add(_AddLine):
    """Add a rope or a chain along the selected curve, or from the active object through the other selected ones"""

    bl_idname = "drawbar.wire_add"
    bl_label = "Add Wire"

    preset: EnumProperty(name="Preset", description="What it is made of", items=WIRE_PRESETS)
    diameter: _diameter("30 mm")
    use_winch: BoolProperty(name="Winch", description="Begin it with a winch")

    def run(self, context: bpy.types.Context) -> None:
        wire = lines.add_wire(found_routes.selected_route(context), diameter=self.diameter or None, preset=self.preset)
        if self.use_winch:
            line_settings(wire).route[0].type = "WINCH"
        select_only(context, wire)


class DRAWBAR_OT_cable_add(_AddLine):
    """Add a hose or a cable along the selected curve, or from the active object through the other selected ones"""

    bl_idname = "drawbar.cable_add"
    bl_label = "Add Cable"

    diameter: _diameter("100 mm")

    def run(self, context: bpy.types.Context) -> None:
        select_only(context, lines.add_cable(found_routes.selected_route(context), diameter=self.diameter or None))


class DRAWBAR_OT_wire_preset_set(DrawbarOperator):
    """Set the active wire's density, friction and stiffness"""

    bl_idname = "drawbar.wire_preset_set"
    bl_label = "Set Preset"

    preset: EnumProperty(name="Preset", description="What it is made of", items=WIRE_PRESETS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_wire(context.object)

    def run(self, context: bpy.types.Context) -> None:
        lines.set_wire_preset(context.object, self.preset)


class DRAWBAR_OT_line_remove(DrawbarOperator):
    """Remove the active wire or cable"""

    bl_idname = "drawbar.line_remove"
    bl_label = "Remove Wire or Cable"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_line(context.object)

    def run(self, context: bpy.types.Context) -> None:
        lines.remove_line(context.object)


CLASSES = (DRAWBAR_OT_wire_add, DRAWBAR_OT_cable_add, DRAWBAR_OT_wire_preset_set, DRAWBAR_OT_line_remove)
