"""The settings of a joint. A hinge reads the angular values of its controllers, a prismatic joint the linear ones."""

import math

import bpy

from .fields import choice, flag, number, pointer

JOINT_TYPES = (
    ("HINGE", "Hinge", "Turns about the joint object's Z axis", "DRIVER_ROTATIONAL_DIFFERENCE", 0),
    ("PRISMATIC", "Prismatic", "Slides along the joint object's Z axis", "DRIVER_DISTANCE", 1),
    ("BALL", "Ball", "Turns freely about the joint object's origin", "SPHERE", 2),
    ("LOCK", "Lock", "Allows no motion", "LOCKED", 3),
)
# For each field of the solver's controllers: the property that a hinge reads, the one that a prismatic
# joint reads, and whether the latter holds a length.
CONTROLLER_FIELDS = {
    "target_speed": {"speed": ("angular_speed", "linear_speed", True)},
    "range": {"lower": ("lower_angle", "lower_distance", True), "upper": ("upper_angle", "upper_distance", True)},
    "spring": {
        "position": ("angle", "distance", True),
        "stiffness": ("angular_stiffness", "linear_stiffness", False),
        "damping": ("angular_damping", "linear_damping", False),
    },
}


class _Controller:
    enabled: flag("Enabled", "Whether this controller acts", keyable=True)
    use_limit: flag("Limit", "Give way above a force or torque", keyable=True)
    max_torque: number(
        "Max Torque (N·m)", "The most it exerts, either way", default=1000, min=0, step=1000, keyable=True
    )
    max_force: number("Max Force (N)", "The most it exerts, either way", default=1000, min=0, step=1000, keyable=True)


class DrawbarRange(_Controller, bpy.types.PropertyGroup):
    lower_angle: number(
        "Lower", "From the start pose. May be several turns", default=-math.pi / 4, subtype="ANGLE", keyable=True
    )
    upper_angle: number(
        "Upper", "From the start pose. May be several turns", default=math.pi / 4, subtype="ANGLE", keyable=True
    )
    lower_distance: number("Lower", "From the start pose", default=-1, subtype="DISTANCE", keyable=True)
    upper_distance: number("Upper", "From the start pose", default=1, subtype="DISTANCE", keyable=True)


class DrawbarTargetSpeed(_Controller, bpy.types.PropertyGroup):
    angular_speed: number(
        "Speed (per s)", "Of the body relative to the base. Zero brakes", subtype="ANGLE", step=100, keyable=True
    )
    linear_speed: number("Speed", "Of the body relative to the base. Zero brakes", unit="VELOCITY", keyable=True)


class DrawbarSpring(_Controller, bpy.types.PropertyGroup):
    angle: number("Rest Angle", "Where the spring is slack, from the start pose", subtype="ANGLE", keyable=True)
    distance: number(
        "Rest Position", "Where the spring is slack, from the start pose", subtype="DISTANCE", keyable=True
    )
    angular_stiffness: number(
        "Stiffness (N·m/rad)", "Torque per radian of turn", default=1000, min=0, step=1000, keyable=True
    )
    linear_stiffness: number(
        "Stiffness (N/m)", "Force per metre of travel", default=1000, min=0, step=1000, keyable=True
    )
    angular_damping: number("Damping (N·m·s/rad)", "Torque per unit of speed", min=0, step=100, keyable=True)
    linear_damping: number("Damping (N·s/m)", "Force per unit of speed", min=0, step=100, keyable=True)


class DrawbarJoint(bpy.types.PropertyGroup):
    enabled: flag("Joint", "Whether the object is a joint")
    type: choice("Type", "How the body may move relative to the base", items=JOINT_TYPES)
    body: pointer("Body", "The body that the joint moves", type=bpy.types.Object)
    base: pointer("Base", "The body that it is joined to", type=bpy.types.Object)
    to_world: flag("Join to World", "Join the body to the world instead of to a base")
    collide: flag("Bodies Collide", "Let the two joined bodies collide with each other")
    range: pointer("Range", "Stops at two positions", type=DrawbarRange)
    target_speed: pointer("Motor", "Drives at a speed", type=DrawbarTargetSpeed)
    spring: pointer("Spring", "Pulls towards a position", type=DrawbarSpring)
