"""The settings of a track."""

import math
from typing import Any

import bpy

from .fields import choice, collection, flag, integer, number, pointer, rescaled, vector
from .line import damping_time, restyle, substance_fields
from .wheel import amount

TRACK_WHEEL_MODELS = (
    ("AUTO", "By Name", "A sprocket or an idler if its name says so, and otherwise a roller", "SHADERFX", 0),
    ("SPROCKET", "Sprocket", "Has teeth, which hold and guide the track. A vehicle drives it", "PREFERENCES", 1),
    ("IDLER", "Idler", "Has teeth, and runs free", "PROP_ON", 2),
    ("ROLLER", "Roller", "Only touches the track", "MESH_CIRCLE", 3),
)
_TENSIONS = (
    ("AUTO", "Automatic", "A tenth of the machine's weight", 0),
    ("FORCE", "Force", "In newtons", 1),
    ("DISTANCE", "Distance", "By how much each shoe is too short for the route. Negative is slack", 2),
)
_LENGTH: dict[str, Any] = {"subtype": "DISTANCE", "precision": 4, "step": 0.1}
COMPLIANCES = {
    "stretch": ("Stretch", "µm/kN", "along the track"),
    "side": ("Side", "µm/kN", "across the track"),
    "twist": ("Twist", "µrad/(kN·m)", "about the track's length"),
    "side_bend": ("Side Bend", "µrad/(kN·m)", "in bending sideways"),
}


class DrawbarTrackWheel(bpy.types.PropertyGroup):
    object: pointer("Wheel", "The body that the track runs round", type=bpy.types.Object)
    model: choice("Model", "How the wheel meets the track", items=TRACK_WHEEL_MODELS)
    offset: number(
        "Offset", "From the wheel's centre along its axle, for a drum that carries several tracks", **_LENGTH
    )


def _compliance_fields() -> Any:
    fields = {}
    for name, (title, unit, where) in COMPLIANCES.items():
        description = f"How much one hinge gives {where}"
        fields[f"use_{name}_compliance"] = flag(f"Set {title}", f"{description}. Otherwise it is sized from the weight")
        fields[f"{name}_compliance"] = number(f"{title} Compliance", description, default=1e-8, min=1e-15, max=1e6)
        fields[f"shown_{name}_compliance"] = rescaled(f"{title} ({unit})", description, f"{name}_compliance", 1e9)
    return type("ComplianceFields", (), {"__annotations__": fields})


def _angle(name: str, description: str, degrees: float, most: float = math.pi) -> Any:
    return number(name, description, default=math.radians(degrees), min=0, max=most, subtype="ANGLE")


class DrawbarTrackProperties(_compliance_fields(), bpy.types.PropertyGroup):  # type: ignore[misc]
    damping_time: damping_time("Damping Time", 0.01)
    max_wrap: _angle("Max Wrap", "How far a hinge folds round a wheel", 120)
    max_back_bend: _angle("Max Back Bend", "How far a hinge folds the other way", 20)
    hinge_friction: number(
        "Friction",
        "A hinge's friction torque, over the tension times a hundredth of the pitch",
        default=1,
        min=0,
        max=1000,
    )
    min_friction_tension: amount("Least Tension (N)", "The friction takes the tension to be at least this", 0)
    engagement: number(
        "Engagement",
        "The share of a sprocket's or idler's wrap in which teeth hold the pins",
        default=0.8,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    merge_shoes: flag("Merge Shoes", "Solve straight runs of shoes as one body each, which is faster")
    shoes_per_segment: integer("Shoes per Segment", "The most that are merged into one", default=16, min=2, max=32)
    merge_angle: _angle(
        "Merge Angle", "Shoes may merge within this of straight, and split where they must bend by twice that", 4, 0.5
    )
    reduce_contacts: flag("Reduce Contacts", "Leave out points on the ground that others stand in for", default=True)


def _placement(name: str, description: str, **options: Any) -> Any:
    return vector(name, description, update=restyle, **options)


class DrawbarTrackRenderer(bpy.types.PropertyGroup):
    shoe: pointer(
        "Shoe", "The object to repeat. Without one, a plain shoe is drawn", type=bpy.types.Object, update=restyle
    )
    rotation: _placement("Rotation", "Turns the shoe so that X runs along the track and Z points out", subtype="EULER")
    use_auto_fit: flag("Automatic Fit", "Scale and move the shoe to fill its place", default=True, update=restyle)
    use_bounds: flag(
        "Set Bounds", "Fit only a part of the shoe, so that the rest overlaps its neighbours", update=restyle
    )
    bounds_min: _placement(
        "Bounds Min", "Of the part to fit, after rotation", default=(-0.5,) * 3, subtype="TRANSLATION"
    )
    bounds_max: _placement(
        "Bounds Max", "Of the part to fit, after rotation", default=(0.5,) * 3, subtype="TRANSLATION"
    )
    scale: _placement("Scale", "Of the shoe's mesh, after rotation", default=(1, 1, 1), subtype="XYZ")
    offset: _placement("Offset", "Of the shoe's origin from the middle of its place", subtype="TRANSLATION")
    use_preview: flag("Live Preview", "Draw the track anew after every edit", default=True)
    use_debug_colors: flag(
        "Debug Colours",
        "Show sprockets red, idlers blue, rollers green, and merged shoes yellow and orange",
        update=restyle,
    )


class DrawbarTrack(substance_fields(7800, 0.8, "Over each shoe's whole box"), bpy.types.PropertyGroup):  # type: ignore[misc]
    enabled: flag("Track", "Whether the object is a track")
    wheels: collection("Wheels", "What the track runs round, in any order", DrawbarTrackWheel)
    active_wheel_index: integer("Active Wheel", "The wheel whose settings are shown", min=0)
    shoe_count: integer("Shoes", "The number of shoes", default=64, min=3, soft_max=200, max=2000)
    width: number("Width", "Of a shoe", default=0.35, min=0, update=restyle, **_LENGTH)
    thickness: number(
        "Thickness", "Of a shoe, outwards from the wheels", default=0.05, min=0, update=restyle, **_LENGTH
    )
    sideways_grip: number(
        "Sideways Grip", "Friction across the track, over that along it", default=0.6, min=0.001, soft_max=1, max=1000
    )
    tension_type: choice("Tension", "How the tension at the start is given", items=_TENSIONS)
    tension: amount("Force (N)", "The tension at the start", 10_000)
    tension_distance: number("Distance", "By how much each shoe is too short. Negative is slack", **_LENGTH)
    shared_from: pointer("Shared", "Take the hinge and merge properties from another track", type=bpy.types.Object)
    properties: pointer("Properties", "How the shoes are hinged, held and merged", type=DrawbarTrackProperties)
    renderer: pointer("Renderer", "How it is drawn", type=DrawbarTrackRenderer)
