"""The settings of a rigid body."""

import bpy

from ..units import metres_per_unit
from .fields import choice, collection, flag, flags, integer, number, pointer, vector
from .live import DrawbarMouseSpring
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

    attach_children: flag("Attach Children", "Give a shape to each child that has geometry and no body", default=True)

    lock_translation: flags("Lock Location", "The world's axes that the body cannot move along", subtype="XYZ")
    lock_rotation: flags("Lock Rotation", "The world's axes that the body cannot turn about", subtype="XYZ")
    is_particle: flag("Particle", "The body never turns")
    linear_damping: vector(
        "Damping (per s)", "How fast speed decays along each of the body's axes", min=0, subtype="XYZ"
    )
    angular_damping: vector(
        "Angular (per s)", "How fast spin decays about each of the body's axes", min=0, subtype="XYZ"
    )

    force: vector("Force (N)", "Acts on the centre of mass", subtype="XYZ", step=1000, keyable=True)
    torque: vector("Torque (N·m)", "Acts on the body", subtype="XYZ", step=1000, keyable=True)
    local_loads: flag("Local Axes", "Forces, torques and impulses turn with the body")
    use_impulse: flag(
        "Impulse", "Strikes the body each time that this comes on, and at the start if it is on", keyable=True
    )
    impulse: vector("Linear (N·s)", "The blow on the centre of mass", subtype="XYZ", step=1000, keyable=True)
    angular_impulse: vector("Angular (N·m·s)", "The blow's turning part", subtype="XYZ", step=1000, keyable=True)
    mouse_spring: pointer("Mouse Spring", "The drags that live mode has recorded", type=DrawbarMouseSpring)
    field_weight: number(
        "Force Fields", "Scales Blender's Wind and Force fields for this body", default=1, soft_min=0, soft_max=1
    )
