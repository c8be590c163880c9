"""The settings that wires and cables share. Both are lines: a round section along a route."""

import math
from typing import Any

import bpy

from .fields import choice, flag, integer, number, pointer, vector

_STYLES = (
    ("TUBE", "Tube", "A smooth tube whose texture stays with the material", 0),
    ("LINKS", "Links", "Copies of an object of yours, as in a chain", 1),
)


def _note_parent(node: Any, _: bpy.types.Context) -> None:
    node.has_parent = node.parent is not None


def restyle(settings: Any, _: bpy.types.Context) -> None:
    from ..renderers.modifier import ensure_modifier  # which needs this module

    ensure_modifier(settings.id_data)


class RouteNodeFields:
    parent: pointer(
        "Parent",
        "What the node rides on. Without one, it stays with the wire or cable object",
        type=bpy.types.Object,
        update=_note_parent,
    )
    # Deleting an object empties the pointer without an update, and that must not pass for a choice.
    has_parent: flag("Has a Parent", "Turn this off to do without the parent that was deleted")
    location: vector("Location", "In the parent's space", subtype="TRANSLATION", precision=3)
    rotation: vector("Rotation", "In the parent's space", subtype="EULER")


class DrawbarLineRenderer(bpy.types.PropertyGroup):
    style: choice("Style", "What is drawn along the line", items=_STYLES, update=restyle)
    sides: integer("Sides", "The number of faces round the tube", default=12, min=3, max=256, update=restyle)
    link: pointer("Link", "The object to repeat. Its longest side is laid along", type=bpy.types.Object, update=restyle)
    link_pitch: number(
        "Pitch",
        "From one link to the next. Zero lets rings bear on each other",
        min=0,
        subtype="DISTANCE",
        precision=3,
        step=0.1,
        update=restyle,
    )
    link_twist: number(
        "Twist", "How far each link is turned from the last", default=math.pi / 2, subtype="ANGLE", update=restyle
    )


def grip_fields(friction: float, shared: str) -> Any:
    """A base class with this default. `shared` says what a material gives."""
    grip: dict[str, Any] = {"default": friction, "min": 0, "soft_max": 2, "max": 1000}
    fields = {
        "material": pointer("Material", f"Take {shared} from this material", type=bpy.types.Material),
        "friction": number("Friction", "Coulomb's coefficient. Against a shape, the geometric mean is used", **grip),
        "use_static_friction": flag("Set Static Friction", "Hold harder at rest than while sliding"),
        "static_friction": number("Static Friction", "Coulomb's coefficient at rest", **grip),
    }
    return type("GripFields", (), {"__annotations__": fields})


def substance_fields(density: float, friction: float, volume: str) -> Any:
    """A base class with these defaults. `volume` says what the density is over."""
    fields = {"density": number("Density (kg/m³)", volume, default=density, min=0, step=1000, precision=1)}
    return type("SubstanceFields", (grip_fields(friction, "density and friction"),), {"__annotations__": fields})


def line_fields(radius: float, resolution: float, density: float, friction: float) -> Any:
    """A base class with these defaults."""
    size: dict[str, Any] = {"min": 0, "subtype": "DISTANCE", "precision": 4, "step": 0.1}
    fields = {
        "active_node_index": integer("Active Node", "The node whose settings are shown", min=0),
        "radius": number("Radius", "Half the diameter", default=radius, **size),
        "diameter": number(
            "Diameter",
            "The thickness that collides, weighs and is drawn",
            default=2 * radius,
            get=lambda line: 2 * line.radius,
            set=lambda line, diameter: setattr(line, "radius", diameter / 2),
            **size,
        ),
        "resolution": number(
            "Resolution (per m)",
            "How many pieces it is simulated in. A wire has fewer under tension",
            default=resolution,
            min=1e-6,
            soft_min=0.1,
            soft_max=100,
        ),
        "linear_damping": number("Damping (per s)", "How fast its speed decays", min=0, soft_max=10),
        "renderer": pointer("Renderer", "How it is drawn", type=DrawbarLineRenderer),
    }
    substance = substance_fields(density, friction, "Over the full circle of its section")
    return type("LineFields", (substance,), {"__annotations__": fields})


def modulus(name: str, description: str, default: float) -> Any:
    return number(f"{name} (Pa)", description, default=default, min=0, step=1e6, precision=0)


def damping_time(name: str, default: float) -> Any:
    return number(name, "Damping over stiffness", default=default, min=0, max=1000, unit="TIME_ABSOLUTE", precision=3)
