"""Exporting and importing archives."""

from collections.abc import Generator
from typing import Any, ClassVar

import bpy
from bpy import props
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..addon.deferred import archive_export, archive_import, compiling
from ..addon.properties.archive import SUFFIX, origin_of
from .base import DrawbarOperator, SlicedOperator

_STATES = (
    ("INITIAL", "Initial", "The model and its controls, which is all that a run from the start needs", 0),
    ("CURRENT", "Current", "Also the full state on the current frame, to go on from", 1),
    ("FRAMES", "Every Nth Frame", "A numbered archive with the full state for every nth frame", 2),
)
_MAX_WARNINGS = 8


def _report(operator: bpy.types.Operator, summary: str, problems: Any) -> None:
    for problem in problems[:_MAX_WARNINGS]:
        operator.report({"WARNING"}, str(problem))
    count = f", with {len(problems)} warning{'s' * (len(problems) > 1)} in the Info editor" if problems else ""
    operator.report({"WARNING" if problems else "INFO"}, summary + count)


class DRAWBAR_OT_export_archive(SlicedOperator, ExportHelper):
    """Write the simulation to an archive, which runs without Blender and can be imported again"""

    bl_idname = "drawbar.export_archive"
    bl_label = "Export Drawbar Archive"
    bl_options: ClassVar[Any] = {"REGISTER"}  # type: ignore[misc]
    activity = "Exporting"
    filename_ext = SUFFIX

    filepath: props.StringProperty(name="File Path", description="The archive to write", subtype="FILE_PATH")
    filter_glob: props.StringProperty(
        name="Filter", description="The files to show", default=f"*{SUFFIX}", options={"HIDDEN"}
    )
    state: props.EnumProperty(name="State", description="Which state of the simulation to store", items=_STATES)
    every: props.IntProperty(name="Frame Step", description="Frames from one archive to the next", default=10, min=1)
    use_visuals: props.BoolProperty(
        name="Visuals", description="Store the bodies' meshes and colours, besides their shapes", default=True
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("state", *["every"] * (self.state == "FRAMES"), "use_visuals"):
            self.layout.prop(self, name)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        self._is_interactive = True
        return ExportHelper.invoke(self, context, event)

    def execute(self, context: bpy.types.Context) -> Any:
        if getattr(self, "_is_interactive", False) and not bpy.app.background:
            return SlicedOperator.invoke(self, context, None)
        return super().execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        """Also called when the file browser is closed, before any work."""
        if hasattr(self, "_slices"):
            super().cancel(context)

    def slices(self, context: bpy.types.Context) -> Generator[float, None, Any]:
        scene = context.scene
        frame = min(max(scene.frame_current, scene.frame_start), scene.frame_end) if self.state == "CURRENT" else None
        every = self.every if self.state == "FRAMES" else None
        return archive_export.export_in_slices(self.filepath, scene, frame, every, visuals=self.use_visuals)

    def waiting_status(self) -> str | None:
        is_ready = self.state == "INITIAL" or compiling.is_ready()
        return None if is_ready else f"Compiling the solver: {compiling.progress() or 0:.0%}"

    def report_result(self, result: Any) -> None:
        more = f" and {len(result.paths) - 1} more" * (len(result.paths) > 1)
        _report(self, f"Wrote {result.paths[0].name}{more}", result.problems)


class _Importing(DrawbarOperator, ImportHelper):  # type: ignore[misc]
    filepath: props.StringProperty(
        name="File Path", description="The archive", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"}
    )
    filter_glob: props.StringProperty(
        name="Filter", description="The files to show", default=f"*{SUFFIX};*.json;*.zip", options={"HIDDEN"}
    )
    use_state: props.BoolProperty(
        name="Start from State", description="If the archive holds a state, build the rig in it", default=True
    )
    use_scene_settings: props.BoolProperty(
        name="Scene Settings",
        description="Take over gravity, the air and the solver's settings, and make room for the run's frames",
        default=True,
    )

    def import_file(self, update: Any) -> None:
        result = archive_import.import_archive(
            self.filepath, update=update, use_state=self.use_state, use_scene_settings=self.use_scene_settings
        )
        _report(self, f"{'Updated' if result.is_update else 'Imported'} {result.collection.name}", result.problems)


class DRAWBAR_OT_import_archive(_Importing):
    """Build a rig from an archive, or update the rig that came from it"""

    bl_idname = "drawbar.import_archive"
    bl_label = "Import Drawbar Archive"

    use_update: props.BoolProperty(
        name="Update Rig",
        description="If this archive was imported before, update that rig instead of adding another",
        default=True,
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return self.invoke_popup(context)

    def run(self, context: bpy.types.Context) -> None:
        self.import_file(self.use_update)


class DRAWBAR_OT_archive_update(_Importing):
    """Update the active object's rig from an archive. Your materials and additions stay"""

    bl_idname = "drawbar.archive_update"
    bl_label = "Update from Archive"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and origin_of(context.object))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        self.filepath = origin_of(context.object).filepath
        return ImportHelper.invoke(self, context, event)

    def run(self, context: bpy.types.Context) -> None:
        self.filepath = self.filepath or origin_of(context.object).filepath
        self.import_file(context.object)


class DRAWBAR_FH_archive(bpy.types.FileHandler):
    bl_label = "Drawbar Archive"
    bl_import_operator = DRAWBAR_OT_import_archive.bl_idname
    bl_file_extensions = SUFFIX

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return bool(context.area and context.area.type in {"VIEW_3D", "OUTLINER"})


CLASSES = (DRAWBAR_OT_export_archive, DRAWBAR_OT_import_archive, DRAWBAR_OT_archive_update, DRAWBAR_FH_archive)
