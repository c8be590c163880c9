"""What is drawn over the viewport."""

import bpy


class DrawbarOverlays(bpy.types.PropertyGroup):
    pass


CLASSES = (DrawbarOverlays,)
