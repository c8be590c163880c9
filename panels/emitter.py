"""The emitter and sink panels of the Physics tab."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import readings
from ..addon.properties import emitter_settings, is_body, is_emitter, is_sink, material_settings, object_settings
from ..addon.renderers.attributes import GROUP, ID
from ..addon.templates import emitter_of, roots_of, source_of
from ..addon.units import format_mass, format_volume
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_reading,
    draw_text,
    shown_player,
)

_UNITS = {"COUNT": "bodies", "VOLUME": "m³", "MASS": "kg"}


class DRAWBAR_UL_templates(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        source, split = source_of(item), layout.split(factor=0.7)
        name = split.row()
        name.alert = source is None
        name.label(
            text=source.name if source else "Not set",
            icon_value=layout.enum_item_icon(item, "type", item.type),
            translate=False,
        )
        if hasattr(item, "weight"):
            split.prop(item, "weight", text="", emboss=False)


def _draw_templates(layout: bpy.types.UILayout, settings: Any, role: str) -> Any:
    """Returns the active one, if any."""
    row = layout.row()
    row.template_list("DRAWBAR_UL_templates", role, settings, "templates", settings, "active_template_index", rows=2)
    buttons = row.column(align=True)
    buttons.operator("drawbar.template_add", text="", icon="ADD").role = role
    buttons.operator("drawbar.template_remove", text="", icon="REMOVE").role = role
    if settings.active_template_index >= len(settings.templates):
        return None
    entry = settings.templates[settings.active_template_index]
    draw_fields(layout, entry, "type", entry.type.lower())
    return entry


def draw_instances(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """For the object that draws an emitter's bodies."""
    if (emitter := emitter_of(context.object)) and emitter.users_scene:
        draw_text(layout, context, f"This draws the bodies of {emitter.name}, which has their settings.")
        layout.operator("drawbar.instances_make_real", icon="DUPLICATE")
    else:
        draw_text(layout, context, "The emitter whose bodies this drew is gone, so you can delete it.")


class DRAWBAR_PT_emitter(PropertiesPanel):
    bl_label = "Emitter"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_emitter(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, emitter = self.split_layout(), emitter_settings(context.object)
        row, unit = layout.row(), _UNITS[emitter.quantity]
        row.operator("drawbar.emitter_remove", icon="X")
        row.operator("drawbar.instances_make_real", icon="DUPLICATE")
        layout.prop(emitter, "quantity")
        layout.prop(emitter, "rate", text=f"Rate ({unit}/s)")
        layout.prop(emitter, "use_maximum")
        if emitter.use_maximum:
            layout.prop(emitter, "maximum", text=f"Maximum ({unit})")
        draw_fields(layout, emitter, "velocity", "spread", "turns", "seed")
        draw_optional(layout, emitter, "use_max_bodies", "max_bodies")


class DRAWBAR_PT_templates(PropertiesPanel):
    bl_label = "Templates"
    bl_parent_id = "DRAWBAR_PT_emitter"

    def draw(self, context: bpy.types.Context) -> None:
        layout, emitter = self.split_layout(), emitter_settings(context.object)
        layout.use_property_decorate = False
        if entry := _draw_templates(layout, emitter, "EMITTER"):
            layout.prop(entry, "weight")
        layout.prop(emitter, "weight_quantity")
        if entry and not all(map(is_body, roots_of(entry))):
            layout.prop(entry, "material", text="Shared Material")
            values = material_settings(entry.material) if entry.material else entry
            draw_fields(layout, values, "density", "friction")
            draw_optional(layout, values, "use_static_friction", "static_friction")
            layout.prop(values, "restitution")


class DRAWBAR_PT_emitter_readings(ClosedPanel):
    bl_label = "Readings"
    bl_parent_id = "DRAWBAR_PT_emitter"

    def draw(self, context: bpy.types.Context) -> None:
        layout, player, emitter = (
            self.layout.column(align=True),
            shown_player(context),
            emitter_settings(context.object),
        )
        moment = readings.cached_emitter_moment(player, context.object, player.frame)
        if moment is None:
            draw_text(layout, context, NOT_SIMULATED)
            return
        digits = 3 if emitter.quantity == "VOLUME" else int(emitter.quantity == "MASS")
        for label, amount in (("Emitted", moment.emitted), ("Waiting", moment.backlog)):
            draw_reading(layout, label, f"{amount:,.{digits}f} {_UNITS[emitter.quantity]}")
        room = player.rig.emitters[context.object].emitter.max_bodies
        draw_reading(layout, "Alive", f"{len(moment.row[ID]):,} of at most {room:,}")
        if player.rig.model.merging:
            draw_reading(layout, "Merged", f"{(moment.row[GROUP] > 0).sum():,}")


class DRAWBAR_PT_sink(PropertiesPanel):
    bl_label = "Sink"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_sink(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, player, sink = self.split_layout(), shown_player(context), object_settings(context.object).sink
        layout.operator("drawbar.sink_remove", icon="X")
        draw_fields(layout, sink, "is_open", "takes_all")
        if not sink.takes_all:
            _draw_templates(layout, sink, "SINK")
        if reading := readings.cached_reading("sinks", player, context.object, player.frame):
            column = layout.column(align=True)
            draw_reading(column, "Taken", f"{reading.count:,} bodies")
            draw_reading(column, "Their Mass", format_mass(context.scene, reading.mass))
            draw_reading(column, "Their Volume", format_volume(context.scene, reading.volume))
        else:
            draw_text(layout, context, NOT_SIMULATED)


CLASSES = (DRAWBAR_UL_templates, DRAWBAR_PT_emitter, DRAWBAR_PT_templates, DRAWBAR_PT_emitter_readings, DRAWBAR_PT_sink)
