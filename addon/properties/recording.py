"""The readings to record."""

import bpy


class DrawbarRecording(bpy.types.PropertyGroup):
    pass


CLASSES = (DrawbarRecording,)
