"""Add and remove emitters, sinks and their templates, and make emitted bodies real."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import emitters, real_instances
from ..addon.properties import is_drawn, is_emitter, is_joint, is_sink, object_settings
from ..addon.templates import emitter_of, topmost
from .base import DrawbarOperator

_ROLES = (("EMITTER", "Emitter", "The list of what it emits", 0), ("SINK", "Sink", "The list of what it takes", 1))


def _other_selected(context: bpy.types.Context) -> list[bpy.types.Object]:
    return topmost(obj for obj in context.selected_objects if obj != context.object)


def _can_take_role(context: bpy.types.Context) -> bool:
    obj = context.object
    is_able = obj is not None and obj.type not in {"CAMERA", "LIGHT"} and not (is_drawn(obj) or is_joint(obj))
    return is_able and context.mode == "OBJECT"


class DRAWBAR_OT_emitter_add(DrawbarOperator):
    """Have the active object emit bodies inside its shape. The other selected objects are the templates"""

    bl_idname = "drawbar.emitter_add"
    bl_label = "Add Emitter"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _can_take_role(context) and not is_emitter(context.object)

    def run(self, context: bpy.types.Context) -> None:
        emitters.add_emitter(context.object, _other_selected(context))


class DRAWBAR_OT_emitter_remove(DrawbarOperator):
    """Stop the active object being an emitter, and delete what draws its bodies"""

    bl_idname = "drawbar.emitter_remove"
    bl_label = "Remove Emitter"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_emitter(context.object)

    def run(self, context: bpy.types.Context) -> None:
        emitters.remove_emitter(context.object)


class DRAWBAR_OT_sink_add(DrawbarOperator):
    """Have the active object remove the emitted bodies that touch it"""

    bl_idname = "drawbar.sink_add"
    bl_label = "Add Sink"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _can_take_role(context) and not is_sink(context.object)

    def run(self, context: bpy.types.Context) -> None:
        emitters.add_sink(context.object)


class DRAWBAR_OT_sink_remove(DrawbarOperator):
    """Stop the active object being a sink"""

    bl_idname = "drawbar.sink_remove"
    bl_label = "Remove Sink"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_sink(context.object)

    def run(self, context: bpy.types.Context) -> None:
        emitters.remove_sink(context.object)


class _OnTemplates(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and (is_emitter(context.object) or is_sink(context.object))


class DRAWBAR_OT_template_add(_OnTemplates):
    """Add the other selected objects to the list, or else an item in which to choose an object or a collection"""

    bl_idname = "drawbar.template_add"
    bl_label = "Add Template"

    role: EnumProperty(name="List", description="Which list is meant", items=_ROLES, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        sources: list[Any] = _other_selected(context)
        for source in sources or [None]:
            emitters.add_template(context.object, source, role=self.role)


class DRAWBAR_OT_template_remove(_OnTemplates):
    """Remove the active template from the list"""

    bl_idname = "drawbar.template_remove"
    bl_label = "Remove Template"

    role: EnumProperty(name="List", description="Which list is meant", items=_ROLES, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        index = getattr(object_settings(context.object), self.role.lower()).active_template_index
        emitters.remove_template(context.object, index, role=self.role)


class DRAWBAR_OT_instances_make_real(DrawbarOperator):
    """Put a still object where each of the emitter's bodies is on this frame, in a new collection"""

    bl_idname = "drawbar.instances_make_real"
    bl_label = "Make Bodies Real"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and emitter_of(context.object) is not None

    def run(self, context: bpy.types.Context) -> None:
        copies = real_instances.make_instances_real(context.object)
        self.report({"INFO"}, f"Made {len(copies):,} objects in {copies[0].users_collection[0].name}")


CLASSES = (
    DRAWBAR_OT_emitter_add,
    DRAWBAR_OT_emitter_remove,
    DRAWBAR_OT_sink_add,
    DRAWBAR_OT_sink_remove,
    DRAWBAR_OT_template_add,
    DRAWBAR_OT_template_remove,
    DRAWBAR_OT_instances_make_real,
)
