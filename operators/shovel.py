"""Add and remove shovels, and set their edges."""

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import shovels
from ..addon.parts import owner_of, shovel_of
from ..addon.properties import is_body, is_drawn, is_shovel
from ..addon.properties.shovel import SHOVEL_EDGES
from ..addon.transforms import lineage
from .base import DrawbarOperator, select_only


def _candidates(context: bpy.types.Context) -> list[bpy.types.Object]:
    """A part stands for its body, or for a selected object above it."""
    selected = context.selected_objects or [*filter(None, [context.object])]
    objects = [owner_of(obj) or obj for obj in selected if not is_drawn(obj) and obj.type not in {"CAMERA", "LIGHT"}]
    wholes = [obj for obj in objects if is_body(obj) or set(objects).isdisjoint(lineage(obj.parent))]
    return [obj for obj in dict.fromkeys(wholes) if not is_shovel(obj)]


class DRAWBAR_OT_shovel_add(DrawbarOperator):
    """Let the selected objects dig in terrains, with edges guessed from their meshes"""

    bl_idname = "drawbar.shovel_add"
    bl_label = "Add Shovel"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and bool(_candidates(context))

    def run(self, context: bpy.types.Context) -> None:
        tools = _candidates(context)
        for obj in tools:
            shovels.add_shovel(obj)
        if context.object not in tools:
            select_only(context, tools[0])


class _OnShovel(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return shovel_of(context.object) is not None


class DRAWBAR_OT_shovel_remove(_OnShovel):
    """Stop the active body from digging"""

    bl_idname = "drawbar.shovel_remove"
    bl_label = "Remove Shovel"

    def run(self, context: bpy.types.Context) -> None:
        shovels.remove_shovel(shovel_of(context.object))


class DRAWBAR_OT_shovel_guess(_OnShovel):
    """Find the edges and the cutting direction from the body's shapes"""

    bl_idname = "drawbar.shovel_guess"
    bl_label = "Guess"

    def run(self, context: bpy.types.Context) -> None:
        shovels.guess_shovel_edges(shovel_of(context.object))


class DRAWBAR_OT_shovel_swap(_OnShovel):
    """Exchange the cutting edge and the top edge"""

    bl_idname = "drawbar.shovel_swap"
    bl_label = "Swap"

    def run(self, context: bpy.types.Context) -> None:
        shovels.swap_shovel_edges(shovel_of(context.object))


class DRAWBAR_OT_shovel_turn_round(_OnShovel):
    """Make the other face of a flat blade its front"""

    bl_idname = "drawbar.shovel_turn_round"
    bl_label = "Turn Round"

    def run(self, context: bpy.types.Context) -> None:
        shovels.turn_shovel_round(shovel_of(context.object))


class DRAWBAR_OT_shovel_fix(_OnShovel):
    """Reverse the edges and the cutting direction where they are the wrong way round"""

    bl_idname = "drawbar.shovel_fix"
    bl_label = "Fix Directions"

    def run(self, context: bpy.types.Context) -> None:
        shovels.fix_shovel_directions(shovel_of(context.object))


class DRAWBAR_OT_shovel_edge_set(_OnShovel):
    """Take one of the shovel's edges, or its cutting direction, from the edges that are selected in Edit Mode"""

    bl_idname = "drawbar.shovel_edge_set"
    bl_label = "Set Shovel Edge"

    edge: EnumProperty(name="Edge", description="What the selection is", items=SHOVEL_EDGES)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select edges of the shovel's mesh in Edit Mode")
        return context.mode == "EDIT_MESH" and shovel_of(context.object) is not None

    def run(self, context: bpy.types.Context) -> None:
        shovel = shovel_of(context.object)
        shovels.set_shovel_edge(shovel, self.edge, shovels.selected_edge(shovel, context.object))


CLASSES = (
    DRAWBAR_OT_shovel_add,
    DRAWBAR_OT_shovel_remove,
    DRAWBAR_OT_shovel_guess,
    DRAWBAR_OT_shovel_swap,
    DRAWBAR_OT_shovel_turn_round,
    DRAWBAR_OT_shovel_fix,
    DRAWBAR_OT_shovel_edge_set,
)
