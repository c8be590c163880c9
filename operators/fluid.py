"""Add and remove waters and waves, and make bodies float."""

import bpy
from bpy.props import EnumProperty, FloatProperty

from ..addon.deferred import floating, waters
from ..addon.properties import body_settings, is_body, is_drawn, is_level_water, is_water, water_settings
from ..addon.properties.fluid import WATER_TYPES
from ..addon.units import format_mass
from .base import DrawbarOperator, select_only

_AUTO = ("AUTO", "Automatic", "Shapes if it is closed, Level if it is a plain plane, else Surface", 3)


class DRAWBAR_OT_sea_add(DrawbarOperator):
    """Add endless water with waves"""

    bl_idname = "drawbar.sea_add"
    bl_label = "Add Sea"

    size: FloatProperty(
        name="Size", description="How wide a square the waves are drawn in. Zero is 100 m", min=0, subtype="DISTANCE"
    )
    wave_height: FloatProperty(
        name="Wave Height", description="From trough to crest, at most. Zero is 0.5 m", min=0, subtype="DISTANCE"
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"

    def run(self, context: bpy.types.Context) -> None:
        place = context.scene.cursor.location[:]
        select_only(
            context, waters.add_sea(size=self.size or None, wave_height=self.wave_height or None, location=place)
        )


class DRAWBAR_OT_water_add(DrawbarOperator):
    """Make the active object water, in which bodies, wires and cables float and drag"""

    bl_idname = "drawbar.water_add"
    bl_label = "Make Water"

    type: EnumProperty(
        name="Type",
        description="Where the water is",
        items=(_AUTO, *WATER_TYPES),
        default="AUTO",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and not is_drawn(context.object)

    def run(self, context: bpy.types.Context) -> None:
        waters.add_water(context.object, self.type)


class DRAWBAR_OT_water_remove(DrawbarOperator):
    """Make the active object no longer water"""

    bl_idname = "drawbar.water_remove"
    bl_label = "Remove Water"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_water(context.object)

    def run(self, context: bpy.types.Context) -> None:
        waters.remove_water(context.object)


class DRAWBAR_OT_wave_add(DrawbarOperator):
    """Add a regular wave to the active water"""

    bl_idname = "drawbar.wave_add"
    bl_label = "Add Wave"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_level_water(context.object)

    def run(self, context: bpy.types.Context) -> None:
        waters.add_wave(context.object)


class DRAWBAR_OT_wave_remove(DrawbarOperator):
    """Remove the active wave"""

    bl_idname = "drawbar.wave_remove"
    bl_label = "Remove Wave"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_water(context.object) and bool(water_settings(context.object).waves)

    def run(self, context: bpy.types.Context) -> None:
        waters.remove_wave(context.object, water_settings(context.object).active_wave_index)


class _OnFloater(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a dynamic body")
        obj = context.object
        return obj is not None and is_body(obj) and body_settings(obj).motion == "DYNAMIC"


class DRAWBAR_OT_mass_from_draught(_OnFloater):
    """Give the active body the mass at which it floats as deep as it starts"""

    bl_idname = "drawbar.mass_from_draught"
    bl_label = "Set Mass from Draught"

    def run(self, context: bpy.types.Context) -> None:
        mass = floating.set_mass_from_draught(context.object)
        self.report({"INFO"}, f"{context.object.name} now weighs {format_mass(context.scene, mass)}")


class DRAWBAR_OT_hull_seal(_OnFloater):
    """Keep water out of the convex wrap of the active body's shapes, as if it had a deck"""

    bl_idname = "drawbar.hull_seal"
    bl_label = "Seal Hull"

    def run(self, context: bpy.types.Context) -> None:
        floating.seal_hull(context.object)


CLASSES = (
    DRAWBAR_OT_sea_add,
    DRAWBAR_OT_water_add,
    DRAWBAR_OT_water_remove,
    DRAWBAR_OT_wave_add,
    DRAWBAR_OT_wave_remove,
    DRAWBAR_OT_mass_from_draught,
    DRAWBAR_OT_hull_seal,
)
