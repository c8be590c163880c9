"""The joint panels of the Physics tab."""

from __future__ import annotations

import bpy

from ..addon.properties import is_joint, joint_settings
from ..addon.properties.joint import CONTROLLER_FIELDS
from .common import PropertiesPanel, draw_optional


class DRAWBAR_PT_joint(PropertiesPanel):
    bl_label = "Joint"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_joint(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, joint = self.split_layout(), joint_settings(context.object)
        layout.prop(joint, "type")
        layout.prop(joint, "body")
        if not joint.to_world:
            layout.prop(joint, "base")
        layout.prop(joint, "to_world")
        if not joint.to_world:
            layout.prop(joint, "collide")


class _ControllerPanel(PropertiesPanel):
    bl_parent_id = "DRAWBAR_PT_joint"
    controller: str

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return joint_settings(context.object).type in {"HINGE", "PRISMATIC"}

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(getattr(joint_settings(context.object), self.controller), "enabled", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, joint = self.split_layout(), joint_settings(context.object)
        settings, turns = getattr(joint, self.controller), joint.type == "HINGE"
        layout.active = settings.enabled
        for angular, linear, _ in CONTROLLER_FIELDS[self.controller].values():
            layout.prop(settings, angular if turns else linear)
        draw_optional(layout, settings, "use_limit", "max_torque" if turns else "max_force")


class DRAWBAR_PT_motor(_ControllerPanel):
    bl_label = "Motor"
    controller = "target_speed"


class DRAWBAR_PT_range(_ControllerPanel):
    bl_label = "Range"
    controller = "range"


class DRAWBAR_PT_spring(_ControllerPanel):
    bl_label = "Spring"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012
    controller = "spring"


CLASSES = (DRAWBAR_PT_joint, DRAWBAR_PT_motor, DRAWBAR_PT_range, DRAWBAR_PT_spring)
