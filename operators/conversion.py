"""Converting to and from Blender's own rigs."""

CLASSES: tuple[type, ...] = ()
