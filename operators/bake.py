"""Bake and clear."""

from __future__ import annotations

from collections.abc import Generator

import bpy

from ..addon.deferred import compiling, job, scenes
from .base import DrawbarOperator, SlicedOperator


class DRAWBAR_OT_bake(SlicedOperator):
    """Simulate the scene's frame range and store it as keyframes, which play without Drawbar"""

    bl_idname = "drawbar.bake"
    bl_label = "Bake to Keyframes"
    activity = "Baking"

    def slices(self, context: bpy.types.Context) -> Generator[float, None, job.BakeResult]:
        return job.bake_in_slices(context.scene)

    def waiting_status(self) -> str | None:
        return None if compiling.is_ready() else f"Compiling the solver: {compiling.progress() or 0:.0%}"

    def report_result(self, result: job.BakeResult) -> None:
        summary = f"Baked frames {result.frame_start} to {result.frame_end}"
        for problem in result.problems:
            self.report({"WARNING"}, str(problem))
        if not result.problems:
            self.report({"INFO"}, summary)


class DRAWBAR_OT_bake_clear(DrawbarOperator):
    """Remove the baked keyframes and restore the scene. Your own keys stay"""

    bl_idname = "drawbar.bake_clear"
    bl_label = "Clear Bake"

    def run(self, context: bpy.types.Context) -> None:
        scenes.clear_bake(context.scene)


CLASSES = (DRAWBAR_OT_bake, DRAWBAR_OT_bake_clear)
