"""Generate and reset the active shape's collision mesh."""

from collections.abc import Generator

import bpy

from ..addon.deferred import collision_meshes
from ..addon.properties import body_settings
from .base import SlicedOperator
from .body import OnActiveShape


class DRAWBAR_OT_shape_generate(OnActiveShape, SlicedOperator):
    """Reduce or decompose the active shape's mesh, and store the result in the file"""

    bl_idname = "drawbar.shape_generate"
    bl_label = "Generate"
    activity = "Generating"

    def slices(self, context: bpy.types.Context) -> Generator[float, None, None]:
        return collision_meshes.generate_in_slices(context.object, body_settings(context.object).active_shape_index)

    def report_result(self, result: None) -> None:
        self.report({"INFO"}, "Generated the collision mesh")


class DRAWBAR_OT_shape_reset(OnActiveShape):
    """Delete the active shape's generated mesh, and put its mesh options back to their defaults"""

    bl_idname = "drawbar.shape_reset"
    bl_label = "Reset"

    def run(self, context: bpy.types.Context) -> None:
        collision_meshes.reset_shape(context.object, body_settings(context.object).active_shape_index)


CLASSES = (DRAWBAR_OT_shape_generate, DRAWBAR_OT_shape_reset)
