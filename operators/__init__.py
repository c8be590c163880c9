"""Operators only poll, call the add-on and report."""

from . import (
    bake,
    body,
    collision_mesh,
    emitter,
    example,
    fluid,
    groups,
    joint,
    line,
    material,
    route,
    shovel,
    terrain,
    track,
    vehicle,
)

CLASSES = tuple(
    cls
    for module in (
        body,
        collision_mesh,
        material,
        groups,
        joint,
        line,
        route,
        track,
        vehicle,
        terrain,
        shovel,
        fluid,
        emitter,
        bake,
        example,
    )
    for cls in module.CLASSES
)
