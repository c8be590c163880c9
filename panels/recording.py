"""The probes' panel of the Scene tab."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import keyed_readings, probes
from ..addon.properties import scene_settings
from ..addon.reading_list import READINGS_BY_HEADING
from .common import ClosedPanel, draw_fields, draw_problems, draw_reading, draw_text, shown_player


class DRAWBAR_MT_probe_add(bpy.types.Menu):
    """Record a reading of the active object, or of the whole scene"""

    bl_label = "Add Probe"

    def draw(self, context: bpy.types.Context) -> None:
        row, fitting = self.layout.row(), probes.readings_of(context.object) if context.object else []
        for heading, items in READINGS_BY_HEADING.items():
            if own := [item for item in items if item[0] in fitting]:
                column = row.column()
                column.label(text=heading)
                for name, label, *_ in own:
                    column.operator("drawbar.probe_add", text=label).reading = name
        column = row.column()
        column.label(text="Whole Scene")
        for name, label, *_ in (item for item in READINGS_BY_HEADING["Body"] if item[0] in probes.readings_of(None)):
            button = column.operator("drawbar.probe_add", text=label)
            button.reading, button.whole_scene = name, True


class DRAWBAR_UL_probes(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        layout.prop(item, "name", text="", emboss=False, icon="FCURVE")
        layout.prop(item, "enabled", text="")


def _draw_probe(layout: bpy.types.UILayout, context: bpy.types.Context, probe: Any) -> None:
    draw_fields(layout, probe, "object", "reading", *probes.option_fields(probe))
    rig, target = shown_player(context).rig, scene_settings(context.scene).recording.target
    problems = [problem for problem in rig.probe_problems if problem.subject == probe.name] if rig else []
    draw_problems(layout, context, problems, named=False)
    translated = next((each for each in rig.probes if each.name == probe.name), None) if rig else None
    if translated and keyed_readings.has_keyed_readings(context.scene) and probe.name in target:
        value = target[probe.name]
        parts = value if hasattr(value, "__len__") else [value]
        text = f"{parts[0]:z,.6g}" if len(parts) == 1 else "  ".join(f"{part:z,.4g}" for part in parts)
        draw_reading(layout, "Recorded", f"{text} {translated._unit()}")


class DRAWBAR_PT_recording(ClosedPanel):
    bl_label = "Readings"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        layout, recording = self.split_layout(), scene_settings(context.scene).recording
        layout.use_property_decorate = False
        row = layout.row()
        row.template_list("DRAWBAR_UL_probes", "", recording, "probes", recording, "active_probe_index", rows=3)
        buttons = row.column(align=True)
        buttons.menu("DRAWBAR_MT_probe_add", text="", icon="ADD")
        buttons.operator("drawbar.probe_remove", text="", icon="REMOVE")
        if not recording.probes:
            draw_text(layout, context, "Select an object, and add a probe for what you want to record of it.")
            return
        if recording.active_probe_index < len(recording.probes):
            _draw_probe(layout, context, recording.probes[recording.active_probe_index])
        layout.separator()
        draw_fields(layout, recording, "sampling", "target")
        row = layout.row(align=True)
        row.operator("drawbar.readings_key", icon="REC")
        clear = row.row(align=True)
        clear.enabled = keyed_readings.has_keyed_readings(context.scene)
        clear.operator("drawbar.readings_clear", text="", icon="X")
        row = layout.row(align=True)
        row.operator("drawbar.readings_select", icon="GRAPH")
        row.operator("drawbar.readout_add", icon="FONT_DATA")
        layout.operator("drawbar.export_readings", icon="EXPORT")


def _draw_export_entry(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator("drawbar.export_readings", text="Drawbar Readings (.csv)")


CLASSES = (DRAWBAR_MT_probe_add, DRAWBAR_UL_probes, DRAWBAR_PT_recording)
MENU_ENTRIES = ((bpy.types.TOPBAR_MT_file_export, _draw_export_entry),)
OVERLAYS: tuple[tuple[Any, str], ...] = ()
