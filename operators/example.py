"""Add an example."""

import bpy
from bpy.props import EnumProperty

from ..addon.examples import EXAMPLES, add_example
from .base import DrawbarOperator

_ITEMS = tuple(
    (name, example.title, example.description, index) for index, (name, example) in enumerate(EXAMPLES.items())
)


class DRAWBAR_OT_example_add(DrawbarOperator):
    """Add a rigged example machine, ready to play"""

    bl_idname = "drawbar.example_add"
    bl_label = "Add Example"

    name: EnumProperty(name="Example", description="The example to add", items=_ITEMS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"

    def run(self, context: bpy.types.Context) -> None:
        add_example(self.name)


CLASSES = (DRAWBAR_OT_example_add,)
