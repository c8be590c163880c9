"""Where in an archive the object came from."""

import bpy


class DrawbarArchived(bpy.types.PropertyGroup):
    pass


CLASSES = (DrawbarArchived,)
