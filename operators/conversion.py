"""Convert from Blender's own rigid bodies."""

from __future__ import annotations

import bpy

from ..addon.conversion.report import write_report
from .base import DrawbarOperator


class DRAWBAR_OT_rigid_bodies_convert(DrawbarOperator):
    """Make bodies and joints of Blender's own rigid bodies and constraints, and list what does not carry over"""

    bl_idname = "drawbar.rigid_bodies_convert"
    bl_label = "Convert Blender's Rigid Bodies"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("The scene has no rigid body world")
        return context.scene.rigidbody_world is not None

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.conversion.scenes import convert_rigid_bodies  # which brings in the solver

        result = convert_rigid_bodies()
        summary = f"Bodies converted: {len(result.bodies)}. Joints: {len(result.joints)}."
        write_report((summary, *map(str, result.problems)))
        if result.problems:
            self.report({"WARNING"}, f"{summary} Scene > Drawbar Simulation > Conversion lists what did not carry over")
        else:
            self.report({"INFO"}, summary)


CLASSES = (DRAWBAR_OT_rigid_bodies_convert,)
