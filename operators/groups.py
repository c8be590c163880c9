"""Edit collision groups, and the pairs of them that do not collide."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..addon.deferred import groups
from .base import DrawbarOperator


def _collection_names(operator: Any, context: bpy.types.Context, typed: str) -> list[str]:
    return list(bpy.data.collections.keys())


class _OnObject(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None


class DRAWBAR_OT_group_add(_OnObject):
    """Put the selected objects in a collision group"""

    bl_idname = "drawbar.group_add"
    bl_label = "Add to Group"

    group: StringProperty(
        name="Group", description="A new name, or a collection's", default="Group", search=_collection_names
    )
    propagate: BoolProperty(name="Children Too", description="Put their descendants in the group as well")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        for obj in context.selected_objects or [context.object]:
            groups.add_to_group(obj, self.group, propagate=self.propagate)


class DRAWBAR_OT_group_remove(_OnObject):
    """Take the active object out of a collision group"""

    bl_idname = "drawbar.group_remove"
    bl_label = "Remove from Group"

    group: StringProperty(name="Group", description="The group's name")

    def run(self, context: bpy.types.Context) -> None:
        groups.remove_from_group(context.object, self.group or None)


class DRAWBAR_OT_group_pair_set(DrawbarOperator):
    """Switch whether the members of these two groups collide"""

    bl_idname = "drawbar.group_pair_set"
    bl_label = "Set Collisions"

    first: StringProperty(name="First", description="One group's name", search=_collection_names, options={"SKIP_SAVE"})
    second: StringProperty(name="Second", description="The other group's name", search=_collection_names)
    enabled: BoolProperty(name="Collide", description="Whether they collide")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return self.execute(context) if self.first else context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        groups.set_collisions(self.first, self.second, self.enabled, context.scene)


class DRAWBAR_OT_collisions_disable(DrawbarOperator):
    """Let the selected objects pass through each other, by a new collision group"""

    bl_idname = "drawbar.collisions_disable"
    bl_label = "Disable Collisions Between Selected"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select two or more objects")
        return len(context.selected_objects) > 1

    def run(self, context: bpy.types.Context) -> None:
        groups.disable_collisions(context.selected_objects, context.scene)


CLASSES = (DRAWBAR_OT_group_add, DRAWBAR_OT_group_remove, DRAWBAR_OT_group_pair_set, DRAWBAR_OT_collisions_disable)
