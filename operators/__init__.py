"""Operators only poll, call the add-on and report."""

from . import bake, body, collision_mesh, example, groups, joint, line, material, route, track, vehicle

CLASSES = tuple(
    cls
    for module in (body, collision_mesh, material, groups, joint, line, route, track, vehicle, bake, example)
    for cls in module.CLASSES
)
