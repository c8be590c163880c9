"""The panels of an imported robot, and the entries in File > Import."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import solver
from ..addon.properties import is_joint, joint_settings
from ..addon.properties.joint import JOINT_LAYOUTS
from ..addon.properties.robot import robot_root, robot_settings
from .common import ClosedPanel, PropertiesPanel, draw_problems, draw_reading

_MAX_SERVOS, _MAX_XML_LINES = 100, 60


def _servos(scene: bpy.types.Scene, root: bpy.types.Object) -> list[tuple[str, Any]]:
    """Those that are on, by their joints' names in the file."""
    joints = [obj for obj in scene.objects if is_joint(obj) and robot_root(obj) == root]
    servos = (
        (robot_settings(obj).source_name, getattr(joint_settings(obj), axis).target_position)
        for obj in joints
        for axis in JOINT_LAYOUTS[joint_settings(obj).type][0]
    )
    return [(name, servo) for name, servo in servos if servo.enabled]


class DRAWBAR_PT_robot(PropertiesPanel):
    bl_label = "Robot"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return robot_root(context.object) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, root, own = self.split_layout(), robot_root(context.object), robot_settings(context.object)
        draw_reading(layout, own.kind.title(), own.source_name)
        layout.prop(robot_settings(root), "self_collision")
        column, servos = layout.column(align=True), _servos(context.scene, root)
        for name, servo in servos[:_MAX_SERVOS]:
            column.prop(servo, "position", text=name, translate=False)
        if len(servos) > _MAX_SERVOS:
            layout.label(text=f"…and {len(servos) - _MAX_SERVOS} more, on their joints")


class DRAWBAR_PT_robot_report(ClosedPanel):
    bl_label = "Import Report"
    bl_parent_id = "DRAWBAR_PT_robot"

    def draw(self, context: bpy.types.Context) -> None:
        report = robot_settings(robot_root(context.object)).report
        if not report:
            self.layout.label(text="Nothing had to be repaired or estimated", icon="CHECKMARK")
            return
        self.layout.operator("drawbar.robot_text_copy", text="Copy Report", icon="COPYDOWN").text = "REPORT"
        problems = [solver.Problem(note.subject, note.message, is_error=False) for note in report]
        draw_problems(self.layout, context, problems, named=True)


class DRAWBAR_PT_robot_source(ClosedPanel):
    bl_label = "In the File"
    bl_parent_id = "DRAWBAR_PT_robot"

    def draw(self, context: bpy.types.Context) -> None:
        own = robot_settings(context.object)
        self.layout.operator("drawbar.robot_text_copy", text="Copy XML", icon="COPYDOWN").text = "XML"
        column, lines = self.layout.box().column(align=True), f"{own.source_xml}\n{own.other_xml}".splitlines()
        column.scale_y = 0.8
        for line in lines[:_MAX_XML_LINES]:
            column.label(text=line, translate=False)
        if len(lines) > _MAX_XML_LINES:
            column.label(text=f"…and {len(lines) - _MAX_XML_LINES} more lines")


def _draw_import(menu: Any, _: bpy.types.Context) -> None:
    menu.layout.operator("drawbar.import_urdf", text="Drawbar Robot (.urdf, .xacro)")
    menu.layout.operator("drawbar.import_stl", text="Drawbar STL (.stl)")


CLASSES = (DRAWBAR_PT_robot, DRAWBAR_PT_robot_report, DRAWBAR_PT_robot_source)
MENU_ENTRIES: tuple[tuple[Any, Any], ...] = ((bpy.types.TOPBAR_MT_file_import, _draw_import),)
OVERLAYS: tuple[tuple[Any, str], ...] = ()
