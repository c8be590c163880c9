"""Exporting and importing archives."""

CLASSES: tuple[type, ...] = ()
