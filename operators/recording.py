"""Recording readings over time."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, ClassVar

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.deferred import compiling, keyed_readings, probes, recordings
from ..addon.properties import scene_settings
from ..addon.reading_list import READING_ITEMS
from .base import DrawbarOperator, SlicedOperator, select_only


class _OnProbes(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Add a probe first")
        return bool(scene_settings(context.scene).recording.probes)


class DRAWBAR_OT_probe_add(DrawbarOperator):
    """Record this reading of the active object over time"""

    bl_idname = "drawbar.probe_add"
    bl_label = "Add Probe"

    reading: EnumProperty(name="Reading", description="What is read", items=READING_ITEMS, default="POSITION")
    whole_scene: BoolProperty(
        name="Whole Scene", description="Read an energy of all objects together", options={"SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        probes.add_probe(None if self.whole_scene else context.object, self.reading, scene=context.scene)


class DRAWBAR_OT_probe_remove(_OnProbes):
    """Remove the active probe and its F-curves"""

    bl_idname = "drawbar.probe_remove"
    bl_label = "Remove Probe"

    def run(self, context: bpy.types.Context) -> None:
        probes.remove_probe(scene_settings(context.scene).recording.active_probe_index, context.scene)


class DRAWBAR_OT_readings_key(_OnProbes, SlicedOperator):
    """Simulate the frame range and write the readings as F-curves. Baking does this too"""

    bl_idname = "drawbar.readings_key"
    bl_label = "Record to F-Curves"
    activity = "Recording"

    def slices(self, context: bpy.types.Context) -> Generator[float, None, Any]:
        return recordings.key_in_slices(context.scene)

    def waiting_status(self) -> str | None:
        return None if compiling.is_ready() else f"Compiling the solver: {compiling.progress() or 0:.0%}"

    def report_result(self, result: Any) -> None:
        self.report({"INFO"}, f"Recorded frames {result.frames[0]:.0f} to {result.frames[-1]:.0f}")


class DRAWBAR_OT_readings_clear(_OnProbes):
    """Remove the readings' F-curves. The probes stay"""

    bl_idname = "drawbar.readings_clear"
    bl_label = "Clear Readings"

    def run(self, context: bpy.types.Context) -> None:
        keyed_readings.clear_readings(context.scene)


class DRAWBAR_OT_readings_select(_OnProbes):
    """Select the empty that holds the readings, so that the Graph Editor shows their F-curves"""

    bl_idname = "drawbar.readings_select"
    bl_label = "Select Curves"

    def run(self, context: bpy.types.Context) -> None:
        keyed_readings.match_properties(context.scene)
        select_only(context, scene_settings(context.scene).recording.target)


class DRAWBAR_OT_readout_add(_OnProbes):
    """Add a text at the 3D cursor that shows the active probe's recorded reading"""

    bl_idname = "drawbar.readout_add"
    bl_label = "Add Readout"

    def run(self, context: bpy.types.Context) -> None:
        index = scene_settings(context.scene).recording.active_probe_index
        select_only(
            context, recordings.add_readout(index, location=context.scene.cursor.location[:], scene=context.scene)
        )


class DRAWBAR_OT_export_readings(_OnProbes, ExportHelper):  # type: ignore[misc]
    """Simulate the frame range and save the readings as a table, with their units in its header"""

    bl_idname = "drawbar.export_readings"
    bl_label = "Export CSV"
    bl_options: ClassVar[Any] = set()  # type: ignore[misc]

    filename_ext = ".csv"
    filter_glob: StringProperty(description="The files that are listed", default="*.csv", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        path = Path(bpy.path.abspath(self.filepath))  # type: ignore[attr-defined]
        recordings.record(context.scene).write_csv(path)
        self.report({"INFO"}, f"Wrote {path.name}")


CLASSES = (
    DRAWBAR_OT_probe_add,
    DRAWBAR_OT_probe_remove,
    DRAWBAR_OT_readings_key,
    DRAWBAR_OT_readings_clear,
    DRAWBAR_OT_readings_select,
    DRAWBAR_OT_readout_add,
    DRAWBAR_OT_export_readings,
)
