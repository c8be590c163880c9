"""Add an example."""

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import examples
from ..addon.example_list import EXAMPLES
from .base import DrawbarOperator


class DRAWBAR_OT_example_add(DrawbarOperator):
    """Add a rigged example machine, ready to play"""

    bl_idname = "drawbar.example_add"
    bl_label = "Add Example"

    name: EnumProperty(name="Example", description="The example to add", items=EXAMPLES)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"

    def run(self, context: bpy.types.Context) -> None:
        examples.add_example(self.name)


CLASSES = (DRAWBAR_OT_example_add,)
