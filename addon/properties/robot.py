"""What an imported robot file said of the object."""

import bpy


class DrawbarRobot(bpy.types.PropertyGroup):
    pass


CLASSES = (DrawbarRobot,)
