"""Add and remove joints and actuators."""

import bpy
from bpy.props import EnumProperty, FloatProperty

from ..addon.deferred import actuators, joining
from ..addon.properties import is_joint, joint_settings
from ..addon.properties.joint import JOINT_TYPES
from .base import DrawbarOperator, select_only

_PIVOTS = (
    ("ORIGIN", "Body's Origin", "At the origin of the body that moves", 0),
    ("CURSOR", "3D Cursor", "At the 3D cursor", 1),
)
_AXES = tuple((name, name, f"The moving body's own {name} axis", index) for index, name in enumerate("XYZ"))


class DRAWBAR_OT_joint_add(DrawbarOperator):
    """Join the other selected object to the active one, or a single selected object to the world"""

    bl_idname = "drawbar.joint_add"
    bl_label = "Add Joint"

    type: EnumProperty(name="Type", description="How the body may move", items=JOINT_TYPES)
    pivot: EnumProperty(name="Pivot", description="Where to put the joint", items=_PIVOTS)
    axis: EnumProperty(name="Axis", description="What the joint turns about or slides along", items=_AXES, default="Z")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the body, and then its base if it has one")
        selected = context.selected_objects
        return context.mode == "OBJECT" and (
            len(selected) == 1 or (len(selected) == 2 and context.active_object in selected)
        )

    def run(self, context: bpy.types.Context) -> None:
        selected = context.selected_objects
        base = context.active_object if len(selected) == 2 else None
        body = next(obj for obj in selected if obj != base)
        if self.type == "PATH" and base and base.type != "CURVE":
            body, base = base, body
        cursor = context.scene.cursor.location[:]
        far_end = cursor if self.type == "DISTANCE" and base is None else None
        location = cursor if self.pivot == "CURSOR" and not far_end else None
        select_only(
            context, joining.add_joint(self.type, body, base, location=location, axis=self.axis, base_location=far_end)
        )


class DRAWBAR_OT_joint_remove(DrawbarOperator):
    """Remove the active joint"""

    bl_idname = "drawbar.joint_remove"
    bl_label = "Remove Joint"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_joint(context.object)

    def run(self, context: bpy.types.Context) -> None:
        joining.remove_joint(context.object)


class DRAWBAR_OT_joint_separate_frames(DrawbarOperator):
    """Give the base a frame of its own, which you can move or animate"""

    bl_idname = "drawbar.joint_separate_frames"
    bl_label = "Separate Frames"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_joint(context.object) and not joint_settings(context.object).base_frame

    def run(self, context: bpy.types.Context) -> None:
        select_only(context, joining.separate_frames(context.object))


class DRAWBAR_OT_actuator_add(DrawbarOperator):
    """Put a cylinder and its rod between two selected pins. The active one holds the cylinder"""

    bl_idname = "drawbar.actuator_add"
    bl_label = "Add Linear Actuator"

    stroke: FloatProperty(
        name="Stroke",
        description="The whole travel. Zero takes half the pins' distance",
        min=0,
        subtype="DISTANCE",
        options={"SKIP_SAVE"},
    )
    extension: FloatProperty(
        name="Extension",
        description="The share of the stroke that is out at the start",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    speed: FloatProperty(name="Speed", description="Positive extends. Key it on the joint afterwards", unit="VELOCITY")
    max_force: FloatProperty(
        name="Max Force (N)", description="The most that it pushes or pulls with", default=100_000, min=0
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the rod's pin, and then the cylinder's")
        return (
            context.mode == "OBJECT"
            and len(context.selected_objects) == 2
            and context.active_object in context.selected_objects
        )

    def run(self, context: bpy.types.Context) -> None:
        rod_pin = next(obj for obj in context.selected_objects if obj != context.active_object)
        options = {name: getattr(self, name) for name in ("extension", "speed", "max_force")}
        select_only(
            context, actuators.add_actuator(context.active_object, rod_pin, stroke=self.stroke or None, **options)
        )


CLASSES = (DRAWBAR_OT_joint_add, DRAWBAR_OT_joint_remove, DRAWBAR_OT_joint_separate_frames, DRAWBAR_OT_actuator_add)
