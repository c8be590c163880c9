"""Operators only poll, call the add-on and report."""

from . import bake, body, collision_mesh, example, groups, joint, line, material, route

CLASSES = tuple(
    cls
    for module in (body, collision_mesh, material, groups, joint, line, route, bake, example)
    for cls in module.CLASSES
)
