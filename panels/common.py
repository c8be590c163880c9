"""What the panels share."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import bpy

from ..addon.deferred import players, remedies, solver
from ..addon.playback.handlers import catch_up_soon

NOT_SIMULATED = "Readings show while an unbaked simulation plays, after its first frame."
_MAX_LISTED = 12
_PIXELS_PER_CHARACTER = 6.2
_MARGIN_PIXELS = 85


class PropertiesPanel(bpy.types.Panel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "physics"

    def split_layout(self) -> bpy.types.UILayout:
        self.layout.use_property_split = True
        return self.layout


class ClosedPanel(PropertiesPanel):
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


def shown_player(context: bpy.types.Context) -> players.Player:
    """Drawing may not evaluate the scene, so it shows what is known and asks for the rest."""
    player = players.player_of(context.scene)
    if player.is_dirty:
        catch_up_soon()
    return player


def translated_body(context: bpy.types.Context) -> solver.Body | None:
    """The active object as the solver last saw it, unless it has errors."""
    rig = shown_player(context).rig
    if rig is None or any(problem.subject == context.object.name for problem in rig.errors):
        return None
    templates = (kind.body for each in rig.emitters.values() for kind in each.kinds if kind.root == context.object)
    return rig.bodies.get(context.object) or next(templates, None)


def format_vector(vector: Sequence[float], unit: str) -> str:
    """To four digits of its largest part."""
    largest = max(map(abs, vector))
    decimals = max(0, min(7, 3 - math.floor(math.log10(largest)))) if largest > 1e-7 else 0
    return "  ".join(f"{part:z,.{decimals}f}" for part in vector) + f" {unit}"


def draw_reading(layout: bpy.types.UILayout, label: str, value: str) -> None:
    split = layout.split(factor=0.4)
    name = split.row()
    name.alignment = "RIGHT"
    name.label(text=label)
    split.label(text=value, translate=False)


def draw_fields(layout: bpy.types.UILayout, settings: Any, *names: str) -> None:
    for name in names:
        layout.prop(settings, name)


def draw_text(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: Any = "INFO") -> None:
    width = (context.region.width / context.preferences.system.ui_scale - _MARGIN_PIXELS) / _PIXELS_PER_CHARACTER
    column = layout.column(align=True)
    column.scale_y = 0.8
    for index, line in enumerate(textwrap.wrap(text, max(20, int(width)))):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)


def _draw_problem_buttons(
    layout: bpy.types.UILayout, context: bpy.types.Context, problem: solver.Problem, *, can_select: bool
) -> None:
    can_select = can_select and remedies.object_at_fault(context.scene, problem) is not None
    remedy = remedies.remedy_for(context.scene, problem)
    if not (can_select or remedy):
        return
    row = layout.row()
    row.alert, row.alignment = False, "RIGHT"
    if can_select:
        options = row.operator("drawbar.problem_select", icon="RESTRICT_SELECT_OFF")
        options.subject, options.node = problem.subject, getattr(problem, "node", -1)
    if remedy:
        options = row.operator("drawbar.problem_fix", text=remedy.label, icon="MODIFIER")
        options.subject, options.message = problem.subject, problem.message


def draw_problems(
    layout: bpy.types.UILayout, context: bpy.types.Context, problems: Sequence[solver.Problem], *, named: bool
) -> None:
    for problem in problems[:_MAX_LISTED]:
        box = layout.box()
        box.alert = problem.is_error
        text = str(problem) if named else problem.message[0].upper() + problem.message[1:]
        draw_text(box, context, text, "CANCEL" if problem.is_error else "ERROR")
        _draw_problem_buttons(box, context, problem, can_select=named)
    if len(problems) > _MAX_LISTED:
        layout.label(text=f"…and {len(problems) - _MAX_LISTED} more")


def draw_object_problems(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    problems = [problem for problem in shown_player(context).problems if problem.subject == context.object.name]
    draw_problems(layout, context, problems, named=False)


def draw_pickable(layout: bpy.types.UILayout, settings: Any, name: str, kind: str, target: str, **looks: Any) -> Any:
    """A field, and a button that sets it by a click on a frame or an object. Returns their row."""
    row = layout.row(align=True)
    row.prop(settings, name, **looks)
    row.operator(
        f"drawbar.{kind}_pick", text="", icon="RESTRICT_SELECT_OFF" if kind == "object" else "SNAP_ON"
    ).target = target
    return row


def draw_optional(layout: bpy.types.UILayout, settings: Any, switch: str, *values: str) -> None:
    """A checkbox, and the values that it switches on."""
    layout.prop(settings, switch)
    if getattr(settings, switch):
        draw_fields(layout, settings, *values)
