"""Go to the object that a problem is about, and fix the problem."""

import contextlib
from collections.abc import Generator
from typing import Any, ClassVar

import bpy
from bpy.props import IntProperty, StringProperty

from ..addon.deferred import remedies, solver
from ..addon.properties import is_line, line_settings
from .base import DrawbarOperator, SlicedOperator, select_only


class DRAWBAR_OT_problem_select(DrawbarOperator):
    """Select the object at fault, and show its settings"""

    bl_idname = "drawbar.problem_select"
    bl_label = "Select"
    bl_options: ClassVar[Any] = {"UNDO", "INTERNAL"}  # type: ignore[misc]

    subject: StringProperty(name="Subject", description="The name of the object at fault")
    node: IntProperty(name="Node", description="The index of the route's node at fault, or -1", default=-1, min=-1)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Go to Object Mode")
        return context.mode == "OBJECT"

    def run(self, context: bpy.types.Context) -> None:
        obj: Any = context.view_layer.objects.get(self.subject)
        if obj is None:
            message = "it is not in this view layer. Include its collection in the Outliner."
            raise solver.ModelError([solver.Problem(self.subject, message)])
        obj.hide_set(False)
        select_only(context, obj)
        if self.node >= 0 and is_line(obj) and obj.is_editable:
            line_settings(obj).active_node_index = self.node
        if context.area and context.area.type == "PROPERTIES":
            space: Any = context.space_data
            with contextlib.suppress(TypeError):  # without an active object, there was no such tab
                space.context = "PHYSICS"


class DRAWBAR_OT_problem_fix(SlicedOperator):
    """Do what the problem advises"""

    bl_idname = "drawbar.problem_fix"
    bl_label = "Fix Problem"
    bl_options: ClassVar[Any] = {"UNDO", "INTERNAL"}  # type: ignore[misc]
    activity = "Fixing"

    subject: StringProperty(name="Subject", description="The name of the object at fault")
    message: StringProperty(name="Message", description="The problem, in the words of the list")

    def slices(self, context: bpy.types.Context) -> Generator[float, None, None]:
        return remedies.fix_in_slices(context.scene, solver.Problem(self.subject, self.message))

    def report_result(self, result: None) -> None:
        """The problem leaves the list, which says enough."""


CLASSES = (DRAWBAR_OT_problem_select, DRAWBAR_OT_problem_fix)
