"""Settings of live mode."""

import bpy


class DrawbarLive(bpy.types.PropertyGroup):
    pass


class DrawbarBindings(bpy.types.PropertyGroup):
    pass


CLASSES = (
    DrawbarLive,
    DrawbarBindings,
)
