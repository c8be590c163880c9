"""What is drawn over the viewport. None of it changes the simulation."""

from typing import Any

import bpy

from .fields import choice, flag, number

_SCOPES = (
    ("SELECTED", "Selected", "Draw these for the selected objects, and for the joints and routes that they are in", 0),
    ("ALL", "All", "Draw these for every object in view", 1),
)


def _measure_anew(_: Any, context: bpy.types.Context) -> None:
    from ..overlays.switching import measure_anew  # which brings in the solver

    measure_anew(context.scene)


def _full_scale(name: str, description: str) -> Any:
    return number(name, f"{description}. Zero takes the highest on each frame", min=0, step=10_000, precision=0)


class DrawbarOverlays(bpy.types.PropertyGroup):
    enabled: flag("Drawbar", "Draw Drawbar's overlays", default=True)
    scope: choice("For", "Whose rigging is drawn", items=_SCOPES)
    show_shapes: flag("Shapes", "Outline what each body collides with, as the solver has it", default=True)
    show_centers: flag("Centres of Mass", "Mark the centre of mass of each dynamic body", default=True)
    show_joints: flag("Joints", "Draw the axes and the limits of joints", default=True)
    show_routes: flag("Routes", "Draw the nodes of wires and cables", default=True)
    show_wheels: flag("Wheels", "Ring the wheels of tracks, and those on wheel joints", default=True)
    show_shovels: flag("Shovel Edges", "Draw the edges and the directions of shovels", default=True)

    show_contacts: flag("Contacts", "Mark contact points and their normals", update=_measure_anew)
    show_forces: flag("Forces", "Draw the forces of contacts and of joints as arrows", update=_measure_anew)
    show_tension: flag("Tension", "Colour wires, cables and tracks from blue, when slack, to red")
    show_statistics: flag("Statistics", "List what the solver holds, and where its time goes", update=_measure_anew)
    full_force: _full_scale("Full Force (N)", "The force that gets the longest arrow")
    full_tension: _full_scale("Full Tension (N)", "The tension that is red")

    show_shape_gizmo: flag("Resize Shape", "Show handles that resize the active shape, if it is a primitive")
    show_limit_gizmo: flag("Joint Limits", "Show handles that move the limits of the active joint", default=True)


CLASSES = (DrawbarOverlays,)
