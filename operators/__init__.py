"""Operators only poll, call the add-on and report."""

from . import bake, body, example, joint

CLASSES = (*body.CLASSES, *joint.CLASSES, *bake.CLASSES, *example.CLASSES)
