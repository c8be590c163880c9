"""The settings of a body that serves as a wheel: its circle, its wheel joint and its tyre."""

from typing import Any

import bpy

from .fields import choice, flag, number, pointer, vector

WHEEL_CONTACTS = (
    ("SHAPES", "Shapes", "The wheel collides like any other body", 0),
    ("RAY", "Ray", "It touches only what is below its centre. Cheaper on meshes, but it feels no kerb ahead", 1),
)
TIRE_MODELS = (
    ("ONE_BODY", "One Body", "A rigid tyre", 0),
    ("TWO_BODY", "Two Bodies", "A tyre that hangs on its rim by springs", 1),
)
_AXLES = (
    ("AUTO", "Automatic", "The axis of its largest round shape", 0),
    ("X", "X", "The object's X axis", 1),
    ("Y", "Y", "The object's Y axis", 2),
    ("Z", "Z", "The object's Z axis", 3),
    ("CUSTOM", "Custom", "A direction that you give or pick", 4),
)
_LENGTH: dict[str, Any] = {"min": 0, "subtype": "DISTANCE", "precision": 3, "step": 0.1}


def amount(name: str, description: str, default: float, **options: Any) -> Any:
    return number(name, description, default=default, min=0, step=1000, precision=1, **options)


class DrawbarCircle(bpy.types.PropertyGroup):
    axle: choice("Axle", "What the wheel spins about", items=_AXLES)
    direction: vector("Direction", "Of the axle, along the object's axes", default=(0, 1, 0), subtype="XYZ")
    use_radius: flag("Set Radius", "Give the radius yourself, instead of taking it from the shapes")
    radius: number("Radius", "To the ground, or to the inner face of a track", default=0.3, **_LENGTH)
    use_center: flag("Set Centre", "Give the centre yourself, instead of taking it from the shapes")
    center: vector("Centre", "In the object's local space", subtype="TRANSLATION")


class DrawbarSuspension(bpy.types.PropertyGroup):
    enabled: flag("Suspension", "Spring the wheel. Otherwise its axle is rigid", default=True)
    use_stiffness: flag("Set Stiffness", "Give the stiffness yourself, instead of sizing it from the weight")
    stiffness: amount("Stiffness (N/m)", "Force per travel", 30_000)
    use_damping: flag("Set Damping", "Give the damping yourself, instead of sizing it from the stiffness")
    damping: amount("Damping (N·s/m)", "Force per speed", 3_000)
    use_preload: flag("Set Preload", "Give the preload yourself. Otherwise the vehicle rests as it is built")
    preload: number("Preload (N)", "The spring's force at the start", step=1000, precision=1)
    use_travel: flag("Set Travel", "Give the travel yourself, instead of sizing it from the radius")
    compression: number("Compression", "How far the wheel can go up from the start", default=0.2, **_LENGTH)
    extension: number("Extension", "How far the wheel can go down from the start", default=0.1, **_LENGTH)


class DrawbarWheel(bpy.types.PropertyGroup):
    enabled: flag("Wheel", "Whether the body is held on a chassis by a wheel joint")
    chassis: pointer("Chassis", "The body that the wheel is mounted on", type=bpy.types.Object)
    contact: choice("Contact", "How the wheel finds the ground", items=WHEEL_CONTACTS)
    use_up: flag("Set Direction", "Give the direction of springing and steering. Otherwise it is the vehicle's up")
    up: vector("Direction", "In which it compresses, along the chassis's axes", default=(0, 0, 1), subtype="XYZ")
    suspension: pointer("Suspension", "The spring, the damper and the stops", type=DrawbarSuspension)
    steering_angle: number("Steering", "The angle to the left", subtype="ANGLE", keyable=True)
    speed: number("Speed (per s)", "The spin that the motor tries for", unit="ROTATION", step=100, keyable=True)
    max_torque: amount("Max Torque (N·m)", "The motor's most. At zero the wheel runs free", 0, keyable=True)
    brake_torque: amount("Brake (N·m)", "The torque with which the brake holds", 0, keyable=True)


def _grip(direction: str) -> Any:
    return number(
        f"{direction} Grip", f"Scales the {direction.lower()} friction", default=1, min=0.001, soft_max=2, max=1000
    )


class DrawbarTire(bpy.types.PropertyGroup):
    enabled: flag("Tire", "Whether the body is a tyre")
    model: choice("Model", "Whether the tyre gives", items=TIRE_MODELS)
    rim: pointer("Rim", "The body that the tyre is on. Without one, it gets an unseen rim", type=bpy.types.Object)
    forward_grip: _grip("Forward")
    sideways_grip: _grip("Sideways")
    radial_stiffness: amount("Radial (N/m)", "Stiffness across the axle", 3.5e5)
    radial_damping: amount("Radial (N·s/m)", "Damping across the axle", 7e3)
    lateral_stiffness: amount("Lateral (N/m)", "Stiffness along the axle", 3e5)
    lateral_damping: amount("Lateral (N·s/m)", "Damping along the axle", 5e3)
    bending_stiffness: amount("Bending (N·m/rad)", "Stiffness against tilting on the rim", 3e5)
    bending_damping: amount("Bending (N·m·s/rad)", "Damping against tilting on the rim", 5e3)
    torsional_stiffness: amount("Torsional (N·m/rad)", "Stiffness against winding up about the axle", 3e5)
    torsional_damping: amount("Torsional (N·m·s/rad)", "Damping against winding up about the axle", 5e3)
