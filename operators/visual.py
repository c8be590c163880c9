"""Make shapes from visuals, and visuals from shapes."""

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import visuals
from ..addon.parts import GEOMETRY_TYPES
from ..addon.properties import is_body, is_drawn, is_water
from ..addon.properties.shape import SHAPE_TYPES
from .base import DrawbarOperator


def _chosen(context: bpy.types.Context) -> list[bpy.types.Object]:
    objects = context.selected_objects or ([context.object] if context.object else [])
    return [obj for obj in objects if obj.is_editable and not (is_drawn(obj) or is_water(obj))]


def _with_geometry(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in _chosen(context) if obj.type in GEOMETRY_TYPES or _has_geometry_below(obj)]


def _has_geometry_below(obj: bpy.types.Object) -> bool:
    return any(child.type in GEOMETRY_TYPES for child in obj.children_recursive)


class DRAWBAR_OT_shapes_from_visuals(DrawbarOperator):
    """Fit a shape of one type to each selected object, and to each part below it"""

    bl_idname = "drawbar.shapes_from_visuals"
    bl_label = "Shapes from Visuals"

    type: EnumProperty(name="Type", description="The kind of shape", items=SHAPE_TYPES)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select objects, in Object Mode")
        return context.mode == "OBJECT" and bool(_chosen(context))

    def run(self, context: bpy.types.Context) -> None:
        visuals.shapes_from_visuals(_with_geometry(context) or _chosen(context), self.type)


class DRAWBAR_OT_visuals_from_shapes(DrawbarOperator):
    """Give each shape of the selected bodies a mesh that renders and does not collide"""

    bl_idname = "drawbar.visuals_from_shapes"
    bl_label = "Visuals from Shapes"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a body, in Object Mode")
        return context.mode == "OBJECT" and any(map(is_body, _chosen(context)))

    def run(self, context: bpy.types.Context) -> None:
        made = visuals.visuals_from_shapes([*filter(is_body, _chosen(context))])
        self.report({"INFO"}, f"Made {len(made)} from shapes")


CLASSES = (DRAWBAR_OT_shapes_from_visuals, DRAWBAR_OT_visuals_from_shapes)
