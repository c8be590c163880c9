"""The readings to record."""

import bpy

from ..reading_list import READING_ITEMS
from .fields import choice, collection, flag, integer, number, pointer, text

COMPONENTS = (
    ("ALL", "All", "A curve for each of X, Y and Z", 0),
    ("X", "X", "Along the world's X", 1),
    ("Y", "Y", "Along the world's Y", 2),
    ("Z", "Z", "Along the world's Z", 3),
    ("LENGTH", "Length", "Its size, whatever its direction", 4),
)
AXES = (
    ("FIRST", "First", "The joint's first free axis", 0),
    ("TURN", "Turn", "About the joint's axis", 1),
    ("SLIDE", "Slide", "Along the joint's axis", 2),
    ("CONE", "Cone", "The swing of a ball joint that has a cone limit", 3),
    ("TWIST", "Twist", "The twist of a ball joint that has a twist limit", 4),
)
WINCHES = (
    ("FIRST", "First", "The first winch on the wire's route", 0),
    ("LAST", "Last", "The last winch on the wire's route", 1),
)
SAMPLINGS = (
    ("FRAMES", "Every Frame", "A key and a row for each frame", 0),
    ("STEPS", "Every Step", "A key and a row for each of the solver's steps, which shows short peaks", 1),
)


class DrawbarProbe(bpy.types.PropertyGroup):
    name: text("Name", "Of its curve and its column")
    enabled: flag("Record", "Whether the probe is recorded", default=True)
    object: pointer("Object", "What is measured", type=bpy.types.Object)
    reading: choice("Reading", "What is read on the object", items=READING_ITEMS, default="POSITION")
    component: choice("Component", "Which part of a vector is recorded", items=COMPONENTS)
    other: pointer("Only With", "Count only what involves this object", type=bpy.types.Object)
    axis: choice("Axis", "Which of the joint's free axes is read", items=AXES)
    winch: choice("Winch", "Which is read, if the wire has two", items=WINCHES)
    use_station: flag("At a Station", "Read at one place along the line, instead of where the value is largest")
    station: number(
        "Station",
        "How much unstretched line lies before the place, with what a winch at its start holds",
        min=0,
        unit="LENGTH",
    )


class DrawbarRecording(bpy.types.PropertyGroup):
    probes: collection("Probes", "The readings that are recorded", DrawbarProbe)
    active_probe_index: integer("Active Probe", "The one whose settings are shown", min=0)
    sampling: choice("Samples", "How densely readings are keyed and exported", items=SAMPLINGS)
    target: pointer("Keyed On", "The empty whose custom properties get the readings' F-curves", type=bpy.types.Object)


CLASSES = (DrawbarProbe, DrawbarRecording)
