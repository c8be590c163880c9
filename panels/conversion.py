"""Converting to and from Blender's own rigs."""

from typing import Any

CLASSES: tuple[type, ...] = ()
MENU_ENTRIES: tuple[tuple[Any, Any], ...] = ()
OVERLAYS: tuple[tuple[Any, str], ...] = ()
