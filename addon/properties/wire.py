"""The settings of a wire and of its nodes."""

from typing import Any

import bpy

from .fields import choice, collection, flag, integer, number, rescaled
from .line import RouteNodeFields, damping_time, line_fields, modulus

WIRE_NODE_TYPES = (
    ("FIXED", "Fixed", "An end that is tied on, and swivels", "PINNED", 0),
    ("CONNECTING", "Connecting", "An end that is clamped. The wire leaves along the node's Z", "LOCKED", 3),
    ("WINCH", "Winch", "An end that pays wire out and hauls it in", "DRIVER_ROTATIONAL_DIFFERENCE", 4),
    ("EYE", "Eye", "The wire slides through here", "MESH_TORUS", 2),
    (
        "AROUND",
        "Around",
        "The wire is laid round a sheave, a drum or a post, whose shape then carries it",
        "MOD_SCREW",
        5,
    ),
    ("FREE", "Free", "The wire starts out through here, and is not held", "UNPINNED", 1),
)
WIRE_PRESETS = (
    ("STEEL_ROPE", "Steel Rope", "Stiff, heavy and a little springy", 0),
    ("FIBRE_ROPE", "Fibre Rope", "Light and limp, and stretches", 1),
    ("CHAIN", "Chain", "Heavy and limp. The diameter is the width of a link", 2),
)
_FORCE: dict[str, Any] = {"step": 1000, "keyable": True}


class DrawbarWireNode(RouteNodeFields, bpy.types.PropertyGroup):
    type: choice("Type", "What the node does with the wire", items=WIRE_NODE_TYPES)
    friction: number("Friction", "The capstan law's coefficient, over the wire's turn", min=0, soft_max=1, max=1000)

    use_fit: flag("Fit to Parent", "Take the centre, the axis and the radius from the parent's mesh", default=True)
    radius: number("Radius", "Of the circle about the node's Z that the wire is led round", min=0, subtype="DISTANCE")
    flip: flag("Other Side", "Go round the other way")
    turns: integer("Extra Turns", "Whole turns to add", min=0, max=200)
    has_flanges: flag("Flanges", "Keep the wire from sliding off a round shape that has no groove", default=True)

    stored_length: number("Stored Length", "The wire on the winch at the start", default=10, min=0, subtype="DISTANCE")
    use_motor: flag("Motor", "Drive the winch. Without the motor it runs free", default=True, keyable=True)
    speed: number("Speed", "Positive pays out, negative hauls in, and zero holds", unit="VELOCITY", keyable=True)
    use_limit: flag("Limit", "Give way above a force", keyable=True)
    max_force: number("Max Force (N)", "The most that the motor exerts", default=100_000, min=0, **_FORCE)
    use_min_force: flag("Differs by Direction", "Have another limit for hauling in")
    min_force: number(
        "Min Force (N)", "The hardest that it hauls in, as a negative force", default=-100_000, max=0, **_FORCE
    )
    use_brake: flag("Brake", "Resist any motion of the winch", keyable=True)
    brake_force: number("Brake Force (N)", "The most that the brake holds", default=1_000_000, min=0, **_FORCE)


class DrawbarWire(line_fields(0.015, 1.5, 7800, 0.3), bpy.types.PropertyGroup):  # type: ignore[misc]
    enabled: flag("Wire", "Whether the object is a wire")
    route: collection("Route", "The nodes that the wire runs through, in order", DrawbarWireNode)
    length: number(
        "Length",
        "Unstretched, and out of the winches, at the start. Zero takes the route's; more than that hangs slack",
        min=0,
        subtype="DISTANCE",
        precision=3,
    )
    stretch_modulus: modulus("Stretch Modulus", "Young's modulus for stretching, over the full circle", 9.8e10)
    shown_stretch_modulus: rescaled("Stretch (MPa)", "Young's modulus for stretching", "stretch_modulus", 1e-6)
    bend_modulus: modulus("Bend Modulus", "Young's modulus for bending", 1e9)
    shown_bend_modulus: rescaled("Bend (MPa)", "Young's modulus for bending", "bend_modulus", 1e-6)
    stretch_damping_time: damping_time("Stretch Damping", 0.05)
    bend_damping_time: damping_time("Bend Damping", 0.1)
    max_masses: integer("Max Masses", "The most masses in the whole wire", default=200, min=8, max=10_000)
    scale_constant: number("Scale Constant", "Higher keeps more masses under tension", default=0.35, min=0.01, max=0.7)

    use_break: flag("Break", "Part once, where the tension first gets too high")
    break_tension: number("Tension (N)", "The tension that breaks the wire", default=500_000, min=0, step=1000)
    use_cut: flag("Cut", "Cuts the wire each time that this comes on, and at the start if it is on", keyable=True)
    cut_position: number(
        "Position",
        "Where to cut, as a share of the wire that is out",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
        keyable=True,
    )
