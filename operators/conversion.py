"""Converting to and from Blender's own rigs."""

from . import bone

CLASSES = bone.CLASSES
