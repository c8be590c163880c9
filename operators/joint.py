"""Add and remove joints."""

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import rigging
from ..addon.properties import is_joint
from ..addon.properties.joint import JOINT_TYPES
from .base import DrawbarOperator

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
        location = context.scene.cursor.location[:] if self.pivot == "CURSOR" else None
        joint = rigging.add_joint(self.type, body, base, location=location, axis=self.axis)
        for obj in selected:
            obj.select_set(False)
        joint.select_set(True)
        context.view_layer.objects.active = joint


class DRAWBAR_OT_joint_remove(DrawbarOperator):
    """Remove the active joint"""

    bl_idname = "drawbar.joint_remove"
    bl_label = "Remove Joint"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_joint(context.object)

    def run(self, context: bpy.types.Context) -> None:
        rigging.remove_joint(context.object)


CLASSES = (DRAWBAR_OT_joint_add, DRAWBAR_OT_joint_remove)
