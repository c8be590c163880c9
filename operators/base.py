"""What the operators share."""

from __future__ import annotations

from typing import Any, ClassVar

import bpy

from ..addon.deferred import solver

_MAX_REPORTED = 8


class DrawbarOperator(bpy.types.Operator):
    """Undoable. Subclasses implement `run`, and Drawbar's errors become reports."""

    bl_options: ClassVar[Any] = {"REGISTER", "UNDO"}  # type: ignore[misc]

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def report_error(self, error: solver.DrawbarError) -> Any:
        lines = [str(problem) for problem in error.problems[:_MAX_REPORTED]]
        if len(error.problems) > _MAX_REPORTED:
            lines.append(f"…and {len(error.problems) - _MAX_REPORTED} more.")
        self.report({"ERROR"}, "\n".join(lines))
        return {"CANCELLED"}

    def execute(self, context: bpy.types.Context) -> Any:
        try:
            self.run(context)
        except solver.DrawbarError as error:
            return self.report_error(error)
        return {"FINISHED"}
