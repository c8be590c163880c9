"""Bodies for bones."""

from __future__ import annotations

import bpy
from bpy.props import EnumProperty

from .base import DrawbarOperator

_MOTIONS = (
    ("DYNAMIC", "Bodies Drive Bones", "Each bone follows a dynamic body, jointed to its parent's", 0),
    ("KINEMATIC", "Bones Drive Bodies", "Each bone carries a kinematic body, which pushes what it meets", 1),
)


class DRAWBAR_OT_bone_bodies_add(DrawbarOperator):
    """Give each selected bone a capsule body"""

    bl_idname = "drawbar.bone_bodies_add"
    bl_label = "Add Bone Bodies"

    motion: EnumProperty(name="Motion", description="Which of the two moves the other", items=_MOTIONS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an armature, or some of its bones in Pose Mode")
        return bool(context.object and context.object.type == "ARMATURE" and context.object.mode != "EDIT")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.bone_rigging import add_bone_bodies  # which brings in the solver

        armature = context.object
        selected = [bone.name for bone in context.selected_pose_bones_from_active_object or ()]
        add_bone_bodies(armature, selected if armature.mode == "POSE" else None, self.motion)


CLASSES = (DRAWBAR_OT_bone_bodies_add,)
