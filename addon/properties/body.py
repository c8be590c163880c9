"""The settings of a rigid body."""

import bpy

from ..units import metres_per_unit
from .fields import choice, collection, flag, integer, number, vector
from .shape import DrawbarShape

MOTIONS = (
    ("DYNAMIC", "Dynamic", "Moved by gravity, contacts and joints", 0),
    ("KINEMATIC", "Kinematic", "Follows its keys, drivers and constraints, or keeps its velocity. Pushes anything", 1),
    ("STATIC", "Static", "Stays where it is, unless something animates it", 2),
)


# Blender shows a mass multiplied by the cube of the unit scale. A mass here is in kilograms at any scale.
def _get_shown_mass(body: "DrawbarBody") -> float:
    return body.mass / metres_per_unit(bpy.context.scene) ** 3


def _set_shown_mass(body: "DrawbarBody", shown: float) -> None:
    body.mass = shown * metres_per_unit(bpy.context.scene) ** 3


class DrawbarBody(bpy.types.PropertyGroup):
    enabled: flag("Body", "Whether the object is a rigid body")
    motion: choice("Motion", "What moves the body", items=MOTIONS)
    follow_animation: flag(
        "Follow Animation",
        "While on, the body follows its keys. Key it off to hand the body to physics at the speed it has",
        keyable=True,
    )
    shapes: collection("Shapes", "What the body collides with, and takes its mass from", DrawbarShape)
    active_shape_index: integer("Active Shape", "The shape whose settings are shown", min=0)

    use_mass: flag("Set Mass", "Give the mass yourself, instead of taking it from the shapes' densities")
    mass: number("Mass (kg)", "The body's mass in kilograms", default=1, min=0)
    shown_mass: number("Mass", "The body's mass", min=0, unit="MASS", get=_get_shown_mass, set=_set_shown_mass)
    use_center_of_mass: flag("Set Centre of Mass", "Give the centre of mass yourself")
    center_of_mass: vector("Centre of Mass", "In the object's local space", subtype="TRANSLATION")
    use_inertia: flag("Set Inertia", "Give the inertia yourself")
    inertia: vector(
        "Inertia (kg·m²)",
        "Moments about the centre of mass, along the object's axes",
        default=(1, 1, 1),
        min=0,
        subtype="XYZ",
    )
    inertia_products: vector("Products (kg·m²)", "The XY, XZ and YZ elements of the inertia tensor")

    velocity: vector("Linear", "The velocity of the centre of mass at the start, in the world", subtype="VELOCITY")
    angular_velocity: vector(
        "Angular (per s)", "The spin at the start, about the world's axes", subtype="XYZ", unit="ROTATION"
    )
