"""Edit the route of the active wire or cable."""

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import routing
from ..addon.properties import is_line, line_settings
from .base import DrawbarOperator

_PLACES = (
    ("END", "Append", "After the last node", 0),
    ("BEFORE", "Insert Before", "Before the active node", 1),
    ("AFTER", "Insert After", "After the active node", 2),
)
_DIRECTIONS = (("UP", "Up", "Towards the first node", 0), ("DOWN", "Down", "Towards the last node", 1))


def _active_index(context: bpy.types.Context) -> int:
    settings = line_settings(context.object)
    return max(0, min(settings.active_node_index, len(settings.route) - 1))


def _other_selected(context: bpy.types.Context) -> bpy.types.Object | None:
    others = [obj for obj in context.selected_objects if not is_line(obj)]
    return others[0] if len(others) == 1 else None


class DRAWBAR_OT_route_node_add(DrawbarOperator):
    """Add a node to the route. If one other object is selected, the node is on that"""

    bl_idname = "drawbar.route_node_add"
    bl_label = "Add Node"

    place: EnumProperty(name="Place", description="Where in the list", items=_PLACES, options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_line(context.object)

    def run(self, context: bpy.types.Context) -> None:
        count = len(line_settings(context.object).route)
        index = count if self.place == "END" else min(_active_index(context) + (self.place == "AFTER"), count)
        routing.add_route_node(context.object, parent=_other_selected(context), index=index)


class _OnActiveNode(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_line(context.object) and bool(line_settings(context.object).route)


class DRAWBAR_OT_route_node_remove(_OnActiveNode):
    """Remove the active node, and its keys"""

    bl_idname = "drawbar.route_node_remove"
    bl_label = "Remove Node"

    def run(self, context: bpy.types.Context) -> None:
        routing.remove_route_node(context.object, _active_index(context))


class DRAWBAR_OT_route_node_move(_OnActiveNode):
    """Move the active node in the list"""

    bl_idname = "drawbar.route_node_move"
    bl_label = "Move Node"

    direction: EnumProperty(name="Direction", description="Which way in the list", items=_DIRECTIONS)

    def run(self, context: bpy.types.Context) -> None:
        index, last = _active_index(context), len(line_settings(context.object).route) - 1
        routing.move_route_node(
            context.object, index, max(index - 1, 0) if self.direction == "UP" else min(index + 1, last)
        )


class DRAWBAR_OT_route_node_place(_OnActiveNode):
    """Put the active node at the 3D cursor, as the scene is on its first frame"""

    bl_idname = "drawbar.route_node_place"
    bl_label = "Node to Cursor"

    def run(self, context: bpy.types.Context) -> None:
        routing.place_route_node(context.object, _active_index(context), context.scene.cursor.location[:])


class DRAWBAR_OT_route_node_parent_set(_OnActiveNode):
    """Have the active node ride on the other selected object, and keep its place"""

    bl_idname = "drawbar.route_node_parent_set"
    bl_label = "Parent Node to Selected"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the parent, and then the wire or cable")
        return _OnActiveNode.poll(context) and _other_selected(context) is not None

    def run(self, context: bpy.types.Context) -> None:
        routing.set_route_node_parent(context.object, _active_index(context), _other_selected(context))


CLASSES = (
    DRAWBAR_OT_route_node_add,
    DRAWBAR_OT_route_node_remove,
    DRAWBAR_OT_route_node_move,
    DRAWBAR_OT_route_node_place,
    DRAWBAR_OT_route_node_parent_set,
)
