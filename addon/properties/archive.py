"""Where in an archive the object came from."""

from typing import Any

import bpy

from .fields import text

SUFFIX = ".drawbar"


class DrawbarArchived(bpy.types.PropertyGroup):
    """What an update of an imported rig goes by. Not for scripts."""

    rig: text("Rig", "The name that all objects from one import share")
    filepath: text("Archive", "The file that the object was last imported from")
    key: text("Key", "Which part of the archive the object stands for")
    object_name: text("Object Name", "Its name at the last import, which tells it from its duplicates")
    record: text("Record", "What the last import wrote, as JSON")


def origin_of(obj: Any) -> Any:
    """Its `DrawbarArchived`, if it was imported. Merely reading that would store it on the object."""
    is_set = obj.is_property_set("drawbar", ghost=False) and obj.drawbar.is_property_set("archive", ghost=False)
    return obj.drawbar.archive if is_set and obj.drawbar.archive.rig else None


CLASSES = (DrawbarArchived,)
