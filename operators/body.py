"""Add and remove bodies and their shapes."""

import bpy
from bpy.props import BoolProperty, EnumProperty

from ..addon.deferred import rigging
from ..addon.properties import body_settings, is_body, is_drawn, is_joint, is_water
from ..addon.properties.body import MOTIONS
from ..addon.properties.shape import SHAPE_TYPES
from .base import DrawbarOperator

_AUTO = ("AUTO", "Automatic", "Kinematic if animated, static if flat, else dynamic", 3)
_NO_BODIES = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}


def _candidates(context: bpy.types.Context) -> list[bpy.types.Object]:
    """Selecting everything also selects lamps, joints, wires and water, which are not meant."""
    objects = context.selected_objects or ([context.object] if context.object else [])
    return [
        obj
        for obj in objects
        if obj.is_editable
        and obj.type not in _NO_BODIES
        and not is_drawn(obj)
        and not (is_water(obj) and not is_body(obj))
        and not (is_joint(obj) and obj.type == "EMPTY")
    ]


class DRAWBAR_OT_body_add(DrawbarOperator):
    """Make the selected objects rigid bodies, with a fitting shape and mass"""

    bl_idname = "drawbar.body_add"
    bl_label = "Add Body"

    motion: EnumProperty(
        name="Motion",
        description="What moves the bodies",
        items=(_AUTO, *MOTIONS),
        default="AUTO",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the objects to simulate")
        return bool(_candidates(context))

    def run(self, context: bpy.types.Context) -> None:
        # Parts first, so that an empty above them does not take their geometry as well.
        for obj in sorted(_candidates(context), key=lambda obj: obj.type == "EMPTY"):
            rigging.add_body(obj, self.motion)


class DRAWBAR_OT_body_remove(DrawbarOperator):
    """Stop simulating the selected objects, and clear their bake"""

    bl_idname = "drawbar.body_remove"
    bl_label = "Remove Body"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a body")
        return any(map(is_body, _candidates(context)))

    def run(self, context: bpy.types.Context) -> None:
        for obj in filter(is_body, _candidates(context)):
            rigging.remove_body(obj)


class DRAWBAR_OT_shape_add(DrawbarOperator):
    """Add a collision shape to the active body"""

    bl_idname = "drawbar.shape_add"
    bl_label = "Add Shape"

    type: EnumProperty(name="Type", description="The kind of shape", items=SHAPE_TYPES)
    from_selected: BoolProperty(
        name="From Selected",
        description="Add a shape for each other selected object, fitted to it",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_body(context.object)

    def run(self, context: bpy.types.Context) -> None:
        others = [obj for obj in context.selected_objects if obj != context.object]
        if self.from_selected and not others:
            self.report({"WARNING"}, "Select the parts first, and the body last")
        for source in others if self.from_selected else [None]:
            rigging.add_shape(context.object, self.type, source=source)


class OnActiveShape(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_body(context.object) and bool(body_settings(context.object).shapes)


class DRAWBAR_OT_shape_remove(OnActiveShape):
    """Remove the active shape from the active body"""

    bl_idname = "drawbar.shape_remove"
    bl_label = "Remove Shape"

    def run(self, context: bpy.types.Context) -> None:
        rigging.remove_shape(context.object, body_settings(context.object).active_shape_index)


CLASSES = (DRAWBAR_OT_body_add, DRAWBAR_OT_body_remove, DRAWBAR_OT_shape_add, DRAWBAR_OT_shape_remove)
