"""Operators only poll, call the add-on and report."""

from . import (
    archive,
    bake,
    body,
    collision_mesh,
    conversion,
    emitter,
    example,
    fluid,
    groups,
    joint,
    line,
    live,
    material,
    recording,
    robot,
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
        robot,
        archive,
        live,
        conversion,
        recording,
    )
    for cls in module.CLASSES
)
