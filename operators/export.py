"""Export a bake."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.properties import is_baked
from .base import DrawbarOperator

_FORMATS = (
    ("GLTF", "glTF (.glb)", "Bodies, bones, shoes, wires and emitted bodies, for the web and game engines", 0),
    ("FBX", "FBX (.fbx)", "Bodies, bones, shoes, wires and emitted bodies, for game engines", 1),
    ("ALEMBIC", "Alembic (.abc)", "Everything, as a mesh for each frame", 2),
    ("USD", "USD (.usdc)", "Everything, as a mesh for each frame, with materials", 3),
)
_SUFFIXES = {
    "GLTF": (".glb", ".gltf"),
    "FBX": (".fbx",),
    "ALEMBIC": (".abc",),
    "USD": (".usdc", ".usd", ".usda", ".usdz"),
}
_ALL_SUFFIXES = [suffix for suffixes in _SUFFIXES.values() for suffix in suffixes]


class DRAWBAR_OT_export_bake(DrawbarOperator, ExportHelper):  # type: ignore[misc]
    """Export the baked scene so that its wires, tracks and emitted bodies move in other programs too"""

    bl_idname = "drawbar.export_bake"
    bl_label = "Export Bake"
    bl_options: ClassVar[Any] = {"REGISTER"}  # type: ignore[misc]

    filepath: StringProperty(name="File Path", description="The file to write", subtype="FILE_PATH")
    filter_glob: StringProperty(
        description="The files to list", default=";".join(f"*{each}" for each in _ALL_SUFFIXES), options={"HIDDEN"}
    )
    format: EnumProperty(name="Format", description="The kind of file to write", items=_FORMATS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Bake the scene first")
        return any(map(is_baked, context.scene.objects))

    @property
    def filename_ext(self) -> str:
        return _SUFFIXES[self.format][0]

    def check(self, context: bpy.types.Context) -> Any:
        """The file browser keeps the suffix in step with the format."""
        before, path = self.filepath, Path(self.filepath)
        if path.name and path.suffix.lower() not in _SUFFIXES[self.format]:
            stem = before.removesuffix(path.suffix) if path.suffix.lower() in _ALL_SUFFIXES else before
            self.filepath = stem + self.filename_ext
        return self.filepath != before

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.bake.export import export_bake  # which brings in the solver

        if Path(self.filepath).suffix.lower() not in _ALL_SUFFIXES:
            self.check(context)
        for problem in export_bake(self.filepath):
            self.report({"WARNING"}, str(problem))
        self.report({"INFO"}, f"Exported {Path(self.filepath).name}")


CLASSES = (DRAWBAR_OT_export_bake,)
