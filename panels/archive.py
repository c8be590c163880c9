"""Exporting and importing archives."""

from typing import Any

CLASSES: tuple[type, ...] = ()
MENU_ENTRIES: tuple[tuple[Any, Any], ...] = ()
OVERLAYS: tuple[tuple[Any, str], ...] = ()
