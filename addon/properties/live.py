"""Settings of live mode."""

import math
from typing import Any

import bpy

from .fields import choice, collection, flag, integer, number, pointer, text, vector

MOUSE_SPRING_PATH = "drawbar.body.mouse_spring."
# With Blender's own numbers, so that a button can take the key that is pressed on it.
_EVENTS: Any = bpy.types.Event.bl_rna.properties["type"]
KEYS = tuple((item.identifier, item.name, "", item.value) for item in _EVENTS.enum_items)
BINDING_TYPES = (
    ("MOTOR", "Motor", "Run the joint at a speed while the key is down", 0),
    ("SERVO", "Servo", "Move the joint's target position while the key is down, and then hold it", 1),
    ("ELECTRIC_MOTOR", "Electric Motor", "Put a voltage on the joint's electric motor while the key is down", 2),
    ("WHEEL", "Wheel Motor", "Spin the wheel while the key is down", 3),
    ("WINCH", "Winch", "Haul in while the key is down, and pay out with the reverse key", 4),
    ("IMPULSE", "Impulse", "Strike the body each time that the key is pressed", 5),
    ("SETTING", "Setting", "Hold any keyable number at a value, or flip a checkbox", 6),
)
_AXES = (("TURN", "Turn", "The angle", 0), ("SLIDE", "Slide", "The travel", 1))


def _key(name: str, description: str, default: str = "NONE") -> Any:
    return choice(name, description, items=KEYS, default=default)


def _is_vehicle(_: Any, obj: Any) -> bool:
    return obj.is_property_set("drawbar", ghost=False) and obj.drawbar.vehicle.enabled


class DrawbarMouseSpring(bpy.types.PropertyGroup):
    enabled: flag("Pulls", "Whether the spring acts", keyable=True)
    anchor: vector("Anchor", "Where it holds the body, in the object's space", subtype="TRANSLATION", keyable=True)
    target: vector("Target", "Where it pulls to, in the world", subtype="TRANSLATION", keyable=True)
    stiffness: number("Stiffness (N/m)", "Force per stretch", default=300, min=0, max=1e18, step=1000, keyable=True)
    damping: number(
        "Damping (N·s/m)", "Force per speed of stretching", default=100, min=0, max=1e18, step=1000, keyable=True
    )


class DrawbarLive(bpy.types.PropertyGroup):
    use_mouse_spring: flag(
        "Mouse Spring",
        "Drag bodies with the left mouse button. Turn this off to let earlier drags replay",
        default=True,
    )
    scale_with_mass: flag(
        "Scale with Mass",
        "Stiffness and damping are for each kilogram of the body and of all that is joined to it",
        default=True,
    )
    stiffness: number("Stiffness (N/m)", "The mouse spring's force per stretch", default=100, min=0, max=1e12, step=100)
    damping: number(
        "Damping (N·s/m)", "The mouse spring's force per speed of stretching", default=20, min=0, max=1e12, step=100
    )

    use_driving: flag("Drive", "Drive a vehicle with the keys. Turn this off to let its own keys play", default=True)
    vehicle: pointer(
        "Vehicle",
        "The one to drive. Without one, the active or else the first",
        type=bpy.types.Object,
        poll=_is_vehicle,
    )
    forward_key: _key("Forward", "Full throttle", "W")
    backward_key: _key("Backward", "Full throttle in reverse", "S")
    left_key: _key("Left", "Steer to the left", "A")
    right_key: _key("Right", "Steer to the right", "D")
    brake_key: _key("Brake", "Full brake", "SPACE")
    throttle: number("Throttle", "What the forward and backward keys give", default=1, min=0, max=1, subtype="FACTOR")
    steering_time: number(
        "Steering Time", "From straight to full lock", default=0.6, min=0, soft_max=5, unit="TIME_ABSOLUTE"
    )
    use_centering: flag("Centres Itself", "The steering returns when its keys are let go", default=True)
    centering_time: number(
        "Centring Time", "From full lock back to straight", default=0.4, min=0, soft_max=5, unit="TIME_ABSOLUTE"
    )

    use_chase: flag("Chase Camera", "The view trails behind an object while live mode runs")
    chased: pointer("Follow", "What the view trails. Without one, the vehicle that is driven", type=bpy.types.Object)
    min_distance: number("Min Distance", "The view backs away to keep this", default=8, min=1e-4, subtype="DISTANCE")
    max_distance: number("Max Distance", "The view is towed to keep this", default=14, min=1e-4, subtype="DISTANCE")


class DrawbarBinding(bpy.types.PropertyGroup):
    enabled: flag("Enabled", "Whether the keys act. Turn this off to let the setting's own keys play", default=True)
    type: choice("Works", "What the keys work", items=BINDING_TYPES)
    key: _key("Key", "The key that works it")
    reverse_key: _key("Reverse Key", "The key that works it the other way")
    axis: choice("Axis", "Which of a cylindrical joint's motions", items=_AXES)
    node: integer("Node", "The winch's number in the route. Zero takes the first winch", min=0)
    speed: number("Speed", "While the key is down", default=0.5, unit="VELOCITY")
    angular_speed: number("Speed (per s)", "While the key is down", default=math.radians(30), unit="ROTATION", step=100)
    voltage: number("Voltage (V)", "While the key is down", default=24, step=100)
    impulse: vector("Linear (N·s)", "The blow on the centre of mass", subtype="XYZ", step=1000)
    angular_impulse: vector("Angular (N·m·s)", "The blow's turning part", subtype="XYZ", step=1000)
    data_path: text("Path", "The setting on this object, as Copy Data Path gives it")
    value: number("Value", "What a number is while the key is down. The reverse key gives its negative", default=1)


class DrawbarBindings(bpy.types.PropertyGroup):
    bindings: collection("Keys", "What keys do to the object in live mode", DrawbarBinding)


CLASSES = (DrawbarLive, DrawbarBinding, DrawbarBindings)
