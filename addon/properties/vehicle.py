"""The settings of a chassis that is driven, and of its driver."""

import math

import bpy

from .fields import choice, flag, number, pointer, vector
from .wheel import amount

VEHICLE_TYPES = (
    ("AUTO", "Automatic", "Tracked if a wheel is called a sprocket or an idler, and otherwise a car", 0),
    ("CAR", "Car", "On tyres, with steered wheels", 1),
    ("TRACKED", "Tracked", "With a track round the wheels of each side", 2),
)
_STEERING_TYPES = (
    ("ACKERMANN", "Ackermann", "Wheels turn so that all their axles meet in one point", 0),
    ("SKID", "Skid", "The two sides run at different speeds", 1),
)
_AXLES = (
    ("FRONT", "Front", "The wheels of the front half", 0),
    ("REAR", "Rear", "The wheels of the rear half", 1),
    ("ALL", "All", "All wheels", 2),
)
_THROTTLE_MODES = (
    ("SPEED", "Speed", "Throttle is the share of the top speed to hold. At zero the vehicle stops, and stays", 0),
    ("FORCE", "Force", "Throttle is the share of the drive force to use. At zero the vehicle coasts", 1),
)


def _is_curve(_: bpy.types.PropertyGroup, obj: bpy.types.Object) -> bool:
    return obj.type == "CURVE"


class DrawbarDriver(bpy.types.PropertyGroup):
    enabled: flag("Driver", "Work the throttle and the steering to follow the path", keyable=True)
    path: pointer("Path", "The curve to follow, in its own direction", type=bpy.types.Object, poll=_is_curve)
    speed: number("Speed", "Along the path. A negative one backs up", default=5, unit="VELOCITY", keyable=True)
    look_ahead: number(
        "Look Ahead",
        "How far along the path it aims. Zero goes by the vehicle's size and speed",
        min=0,
        subtype="DISTANCE",
    )


class DrawbarVehicle(bpy.types.PropertyGroup):
    enabled: flag("Vehicle", "Whether the body is a chassis whose wheels are driven together")
    throttle: number("Throttle", "Forwards, or backwards if negative", min=-1, max=1, subtype="FACTOR", keyable=True)
    brake: number(
        "Brake", "The share of the brake force. It overrides the throttle", min=0, max=1, subtype="FACTOR", keyable=True
    )
    steering: number(
        "Steering", "To the left, or to the right if negative", min=-1, max=1, subtype="FACTOR", keyable=True
    )
    forward: vector("Forward", "Along the chassis's axes", default=(1, 0, 0), subtype="XYZ")
    up: vector("Up", "Along the chassis's axes", default=(0, 0, 1), subtype="XYZ")
    steering_type: choice("Steering", "How the vehicle turns", items=_STEERING_TYPES)
    steered_axles: choice("Steered", "The wheels that steer", items=_AXLES)
    driven_axles: choice(
        "Driven", "The wheels that drive. Tracks are driven by their sprockets", items=_AXLES, default="ALL"
    )
    throttle_mode: choice("Throttle Sets", "What the throttle means", items=_THROTTLE_MODES)
    top_speed: number("Top Speed", "At full throttle", default=20, min=0, unit="VELOCITY")
    acceleration: number(
        "Acceleration", "How fast the speed follows the throttle", default=3, min=1e-6, unit="ACCELERATION"
    )
    max_steering_angle: number(
        "Max Angle",
        "At full steering, for the middle of the axle",
        default=math.radians(35),
        min=0,
        max=1.5,
        subtype="ANGLE",
    )
    max_turn_rate: number(
        "Max Turn (per s)", "At full steering, if nothing slipped", default=1, min=0, unit="ROTATION", step=100
    )
    use_drive_force: flag("Set Drive Force", "Give the drive force yourself, instead of sizing it from the weight")
    drive_force: amount("Drive Force (N)", "The most that all driven wheels pull with", 10_000)
    use_brake_force: flag("Set Brake Force", "Give the brake force yourself, instead of sizing it from the weight")
    brake_force: amount("Brake Force (N)", "What all wheels hold with at full brake", 30_000)
    driver: pointer("Driver", "Follows a curve", type=DrawbarDriver)
