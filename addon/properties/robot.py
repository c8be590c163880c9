"""What an imported robot file said of the object."""

import bpy

from .fields import choice, collection, flag, pointer, text

_KINDS = (
    ("NONE", "None", "Not from a robot file", 0),
    ("LINK", "Link", "A link of the robot", 1),
    ("JOINT", "Joint", "A joint of the robot", 2),
)


class DrawbarRobotNote(bpy.types.PropertyGroup):
    subject: text("Subject", "The file, and the line in it")
    message: text("Message", "What was wrong, and what was done about it")


class DrawbarRobot(bpy.types.PropertyGroup):
    kind: choice("Kind", "What the object is in the robot file", items=_KINDS)
    source_name: text("Name in File", "The name of the link or joint, whatever the object is called")
    source_xml: text("XML", "All that the file says of the link or joint, with what Drawbar does not use")
    root: pointer("Root", "The link that stands for the whole robot. Empty on that link", type=bpy.types.Object)

    # The rest are set on the root only.
    self_collision: flag("Self Collision", "Let the robot's links collide with each other, unless they are neighbours")
    other_xml: text("Other XML", "What the file says of no single link or joint")
    report: collection("Report", "What the import repaired or estimated", DrawbarRobotNote)


def robot_settings(obj: bpy.types.Object) -> DrawbarRobot:
    return obj.drawbar.robot  # type: ignore[attr-defined]


def robot_root(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """Of the robot that the object is a link or a joint of. Merely reading the settings would store them."""
    if obj is None or not obj.is_property_set("drawbar", ghost=False):
        return None
    if not obj.drawbar.is_property_set("robot", ghost=False):  # type: ignore[attr-defined]
        return None
    return None if robot_settings(obj).kind == "NONE" else robot_settings(obj).root or obj


CLASSES = (DrawbarRobotNote, DrawbarRobot)
