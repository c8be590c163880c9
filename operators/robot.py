"""Importing robots and STL files."""

CLASSES: tuple[type, ...] = ()
