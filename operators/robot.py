"""Importing robots and STL files."""

import math
import shlex
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty
from bpy_extras.io_utils import ImportHelper, poll_file_object_drop

from ..addon.deferred import importing, solver
from ..addon.properties.body import MOTIONS
from ..addon.properties.robot import robot_root, robot_settings
from ..addon.xacro_arguments import parse_arguments
from .base import DrawbarOperator, select_only

_UP_AXES = (
    ("AUTO", "Automatic", "Whichever puts the visuals where the collision shapes are", 0),
    ("FILE", "From File", "Turn DAE and glTF meshes so that their up is Z", 1),
    ("Z", "Z", "Leave every mesh along its own axes, as RViz does", 2),
)
_UNIT_NAMES = {"M": "Metres", "DM": "Decimetres", "CM": "Centimetres", "MM": "Millimetres", "UM": "Micrometres"}
_UNIT_NAMES |= {"IN": "Inches", "FT": "Feet"}
_UNITS = [
    (unit, name, f"The numbers are {name.lower()}", place) for place, (unit, name) in enumerate(_UNIT_NAMES.items())
]
_BODIES = (("NONE", "None", "Only a mesh", 3), *MOTIONS)
_UNSAVED: Any = {"HIDDEN", "SKIP_SAVE"}


class _Importer(DrawbarOperator, ImportHelper):
    # If it were remembered, the menu would offer the last file again instead of the browser.
    filepath: StringProperty(name="File Path", description="The file to import", subtype="FILE_PATH", options=_UNSAVED)
    directory: StringProperty(name="Folder", description="Where the files are", subtype="DIR_PATH", options=_UNSAVED)
    files: CollectionProperty(
        name="Files", description="The files to import", type=bpy.types.OperatorFileListElement, options=_UNSAVED
    )
    check_extension = None

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return self.invoke_popup(context)

    def paths(self) -> list[Path]:
        names = [file.name for file in self.files if file.name and self.directory]
        return [Path(bpy.path.abspath(self.directory), name) for name in names] or [
            Path(bpy.path.abspath(self.filepath))
        ]


class DRAWBAR_OT_import_urdf(_Importer):
    """Import a robot from a URDF or xacro file, with a servo on each joint"""

    bl_idname = "drawbar.import_urdf"
    bl_label = "Import Robot"

    filter_glob: StringProperty(
        name="Filter", description="The files that are listed", default="*.urdf;*.xacro;*.xml", options={"HIDDEN"}
    )
    fixed_base: BoolProperty(
        name="Fixed Base",
        description="Hold the first link still. Turn off for a robot that drives or walks",
        default=True,
    )
    self_collision: BoolProperty(name="Self Collision", description="Let links that are not neighbours collide")
    convex_hulls: BoolProperty(
        name="Convex Hulls", description="Fill the hollows of collision meshes, which makes them faster"
    )
    raise_efforts: BoolProperty(
        name="Raise Weak Efforts", description="Raise effort limits that could not hold the robot up", default=True
    )
    up_axis: EnumProperty(name="Mesh Up Axis", description="Which way is up in DAE and glTF meshes", items=_UP_AXES)
    # Not a DIR_PATH, since its button cannot open a browser inside the browser.
    package_root: StringProperty(
        name="Package Root", description="A package's folder, or a folder of packages, if it is not near the file"
    )
    arguments: StringProperty(name="Arguments", description="For xacro, as name:=value with spaces between")

    def _import(self, path: Path) -> "importing.ImportedRobot":
        try:
            arguments = parse_arguments(shlex.split(self.arguments.replace("\\", "/")))
        except ValueError as error:
            raise solver.ModelError([solver.Problem("Arguments", f"{error}.")]) from None
        options = ("fixed_base", "self_collision", "convex_hulls", "raise_efforts", "up_axis")
        return importing.import_urdf(
            path,
            package_root=self.package_root and bpy.path.abspath(self.package_root),
            arguments=arguments,
            **{name: getattr(self, name) for name in options},
        )

    def run(self, context: bpy.types.Context) -> None:
        with importing.all_or_nothing():
            robots = [self._import(path) for path in self.paths()]
        select_only(context, robots[-1].root)
        for robot in robots:
            for problem in robot.report:
                self.report({"WARNING"}, str(problem))
            summary = f"Imported {robot.description.name} with {len(robot.links)} links"
            notes = f". Notes: {len(robot.report)}, in Physics > Drawbar > Robot > Import Report"
            self.report({"WARNING" if robot.report else "INFO"}, summary + notes * bool(robot.report))


class DRAWBAR_OT_import_stl(_Importer):
    """Import an STL file, with an object for each of its solids"""

    bl_idname = "drawbar.import_stl"
    bl_label = "Import STL"

    filter_glob: StringProperty(
        name="Filter", description="The files that are listed", default="*.stl", options={"HIDDEN"}
    )
    unit: EnumProperty(name="Unit", description="For solids that name no unit of their own", items=_UNITS)
    smoothing_angle: FloatProperty(
        name="Smoothing Angle",
        description="Edges are sharp where faces meet at more than this",
        default=math.radians(26),
        min=0,
        max=math.pi,
        subtype="ANGLE",
    )
    motion: EnumProperty(name="Body", description="Make each solid a body that collides as its mesh", items=_BODIES)

    def run(self, context: bpy.types.Context) -> None:
        motion: Any = None if self.motion == "NONE" else self.motion
        objects = importing.import_stl(
            self.paths(), unit=self.unit, smoothing_angle=self.smoothing_angle, motion=motion
        )
        select_only(context, objects[0])
        for obj in objects if objects[0].select_get() else ():
            obj.select_set(True)


class DRAWBAR_OT_robot_text_copy(bpy.types.Operator):
    """Copy the whole text to the clipboard"""

    bl_idname = "drawbar.robot_text_copy"
    bl_label = "Copy"

    text: EnumProperty(
        name="Text",
        description="What to copy",
        items=(("REPORT", "Report", "What the import repaired", 0), ("XML", "XML", "What the file says of it", 1)),
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return robot_root(context.object) is not None

    def execute(self, context: bpy.types.Context) -> Any:
        own, report = robot_settings(context.object), robot_settings(robot_root(context.object)).report
        lines = [own.source_xml, own.other_xml] if self.text == "XML" else [f"{n.subject}: {n.message}" for n in report]
        context.window_manager.clipboard = "\n".join(lines).strip()
        return {"FINISHED"}


class _DropHandler(bpy.types.FileHandler):
    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return bool(poll_file_object_drop(context))


class DRAWBAR_FH_urdf(_DropHandler):
    bl_label = "Robot"
    bl_import_operator = DRAWBAR_OT_import_urdf.bl_idname
    bl_file_extensions = ".urdf;.xacro"


class DRAWBAR_FH_stl(_DropHandler):
    bl_label = "STL (Drawbar)"
    bl_import_operator = DRAWBAR_OT_import_stl.bl_idname
    bl_file_extensions = ".stl"


CLASSES = (DRAWBAR_OT_import_urdf, DRAWBAR_OT_import_stl, DRAWBAR_OT_robot_text_copy, DRAWBAR_FH_urdf, DRAWBAR_FH_stl)
