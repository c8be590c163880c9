"""Converting to and from Blender's own rigs."""

from typing import Any

from . import bone

CLASSES = bone.CLASSES
MENU_ENTRIES = bone.MENU_ENTRIES
OVERLAYS: tuple[tuple[Any, str], ...] = ()
