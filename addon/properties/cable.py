"""The settings of a cable and of its nodes."""

import bpy

from .fields import choice, collection, flag, number, pointer, rescaled
from .line import RouteNodeFields, damping_time, line_fields, modulus

CABLE_NODE_TYPES = (
    ("CLAMPED", "Clamped", "Held in place and direction, and against twisting", "LOCKED", 0),
    ("PINNED", "Pinned", "Held in place, and free to turn", "PINNED", 1),
    ("FREE", "Free", "The cable starts out through here, and is not held", "UNPINNED", 2),
)
_REST_SHAPES = (
    ("STRAIGHT", "Straight", "Left alone, the cable would straighten", 0),
    ("AS_ROUTED", "As Routed", "The cable is at rest as it is drawn, like a bent pipe or a coiled lead", 1),
)


class DrawbarCableNode(RouteNodeFields, bpy.types.PropertyGroup):
    type: choice("Type", "How the node holds the cable", items=CABLE_NODE_TYPES)
    is_oriented: flag("Along Z", "Run the cable along the node's Z axis. Otherwise the route gives the direction")


class DrawbarElasticity(bpy.types.PropertyGroup):
    youngs_modulus: modulus("Young's Modulus", "The stiffness of a solid rod of this diameter", 1e9)
    shown_youngs_modulus: rescaled("Modulus (MPa)", "Young's modulus of a solid rod", "youngs_modulus", 1e-6)
    damping_time: damping_time("Damping Time", 0.04)
    use_yield: flag("Yields", "Stay deformed beyond a stress")
    yield_stress: modulus("Yield Stress", "The stress at the surface beyond which it stays deformed", 1e7)
    shown_yield_stress: rescaled("Stress (MPa)", "The stress beyond which it stays deformed", "yield_stress", 1e-6)


class DrawbarCable(line_fields(0.05, 5, 1000, 0.5), bpy.types.PropertyGroup):  # type: ignore[misc]
    enabled: flag("Cable", "Whether the object is a cable")
    route: collection("Route", "The nodes that the cable curves through, in order", DrawbarCableNode)
    rest_shape: choice("Rest Shape", "The shape in which the cable has no stress", items=_REST_SHAPES)
    is_closed: flag("Closed", "Go on from the last node to the first, as a ring")
    initial_twist: number("Initial Twist", "The twist in the whole cable at the start", subtype="ANGLE", step=100)
    stretch: pointer("Stretch", "How it resists stretching", type=DrawbarElasticity)
    bend: pointer("Bend", "How it resists bending", type=DrawbarElasticity)
    twist: pointer("Twist", "How it resists twisting", type=DrawbarElasticity)
    poissons_ratio: number(
        "Poisson's Ratio", "Gives the shear modulus, for twisting, from Young's", default=1 / 3, min=-0.99, max=0.5
    )
    angular_damping: number("Angular (per s)", "How fast its spin decays", min=0, soft_max=10)
