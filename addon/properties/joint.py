"""The settings of a joint."""

from typing import Any

import bpy

from .controllers import (
    DrawbarCone,
    DrawbarCoupling,
    DrawbarRotation,
    DrawbarScrew,
    DrawbarSlide,
    DrawbarTranslation,
    DrawbarTurn,
    DrawbarTwist,
)
from .fields import choice, flag, number, pointer
from .material import SOLVE_TYPES

JOINT_TYPES = (
    ("HINGE", "Hinge", "Turns about the joint object's Z axis", "DRIVER_ROTATIONAL_DIFFERENCE", 0),
    ("PRISMATIC", "Prismatic", "Slides along the joint object's Z axis", "DRIVER_DISTANCE", 1),
    ("CYLINDRICAL", "Cylindrical", "Turns about Z and slides along it", "MOD_SCREW", 4),
    ("BALL", "Ball", "Turns about the joint object's origin", "SPHERE", 2),
    ("UNIVERSAL", "Universal", "Turns about X and Y, and passes on the turn of a shaft along Z", "EMPTY_AXIS", 8),
    ("PLANE", "Plane", "Slides in the XY plane and turns about Z", "MESH_PLANE", 7),
    ("DISTANCE", "Distance", "A rod, a rope or a spring between two points", "CON_DISTLIMIT", 5),
    ("PATH", "Path", "Follows a curve", "CON_FOLLOWPATH", 9),
    ("ANGULAR_LOCK", "Angular Lock", "Allows no turning, and any translation", "CON_ROTLIKE", 6),
    ("LOCK", "Lock", "Allows no motion", "LOCKED", 3),
)
# For each type: its free axes, and the axes that it holds in translation and in rotation.
JOINT_LAYOUTS = {
    "HINGE": (("turn",), "xyz", "xy"),
    "PRISMATIC": (("slide",), "xy", "xyz"),
    "CYLINDRICAL": (("turn", "slide"), "xy", "xy"),
    "BALL": ((), "xyz", ""),
    "UNIVERSAL": ((), "xyz", "z"),
    "PLANE": ((), "z", "xy"),
    "DISTANCE": (("slide",), "z", ""),
    "PATH": (("slide",), "xy", "xyz"),
    "ANGULAR_LOCK": ((), "", "xyz"),
    "LOCK": ((), "xyz", "xyz"),
}


def _is_curve(_: Any, obj: bpy.types.Object) -> bool:
    return obj.type == "CURVE"


class DrawbarJoint(bpy.types.PropertyGroup):
    enabled: flag("Joint", "Whether the object is a joint")
    engaged: flag("Engaged", "Whether the joint holds. Key it off to let go of a load", default=True, keyable=True)
    type: choice("Type", "How the body may move relative to the base", items=JOINT_TYPES)
    body: pointer("Body", "The body that the joint moves", type=bpy.types.Object)
    base: pointer("Base", "The body that it is joined to", type=bpy.types.Object)
    to_world: flag("Join to World", "Join the body to the world instead of to a base")
    base_frame: pointer(
        "Base Frame", "Where the joint sits on the base, if not where it sits on the body", type=bpy.types.Object
    )
    path: pointer(
        "Curve", "The curve to follow. It rides on the nearest body above it", type=bpy.types.Object, poll=_is_curve
    )
    follow_rotation: flag("Turn with Curve", "Turn the body as the curve bends and tilts", default=True)
    collide: flag("Bodies Collide", "Let the two joined bodies collide with each other")
    solve_type: choice(
        "Solve Type", "Which solver takes the joint", items=[item for item in SOLVE_TYPES if item[0] != "SPLIT"]
    )

    use_break_force: flag("Break by Force", "Let go for good above a force")
    break_force: number("Force (N)", "The force that breaks the joint", default=10_000, min=0, step=1000)
    use_break_torque: flag("Break by Torque", "Let go for good above a torque")
    break_torque: number("Torque (N·m)", "The torque that breaks the joint", default=10_000, min=0, step=1000)

    turn: pointer("Turn", "The controllers of the angle", type=DrawbarTurn)
    slide: pointer("Slide", "The controllers of the travel", type=DrawbarSlide)
    cone: pointer("Cone", "Limits how far a ball joint leans", type=DrawbarCone)
    twist: pointer("Twist", "Limits how far a ball joint turns about Z", type=DrawbarTwist)
    screw: pointer("Screw", "Ties a cylindrical joint's travel to its angle", type=DrawbarScrew)
    coupling: pointer("Coupling", "Ties this joint's position to another's", type=DrawbarCoupling)

    translation_x: pointer("Along X", "How the joint gives along X", type=DrawbarTranslation)
    translation_y: pointer("Along Y", "How the joint gives along Y", type=DrawbarTranslation)
    translation_z: pointer("Along Z", "How the joint gives along Z", type=DrawbarTranslation)
    rotation_x: pointer("About X", "How the joint gives about X", type=DrawbarRotation)
    rotation_y: pointer("About Y", "How the joint gives about Y", type=DrawbarRotation)
    rotation_z: pointer("About Z", "How the joint gives about Z", type=DrawbarRotation)


def held_directions(joint: DrawbarJoint) -> list[str]:
    _, along, about = JOINT_LAYOUTS[joint.type]
    about = "" if joint.type == "PATH" and not joint.follow_rotation else about
    return [f"translation_{axis}" for axis in along] + [f"rotation_{axis}" for axis in about]
