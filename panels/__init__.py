"""Panels and menus only draw."""

from . import (
    body,
    emitter,
    fluid,
    groups,
    joint,
    line,
    material,
    menus,
    merging,
    merging_overlay,
    overlay,
    route,
    shape,
    shovel,
    simulation,
    terrain,
    track,
    vehicle,
    wheel,
)

# Panels show in this order.
CLASSES = (
    *body.MAIN_CLASSES,
    *fluid.WATER_CLASSES,
    *vehicle.CLASSES,
    *wheel.CLASSES,
    *shovel.CLASSES,
    *emitter.CLASSES,
    *body.CLASSES,
    *fluid.BODY_CLASSES,
    *shape.CLASSES,
    *body.DETAIL_CLASSES,
    *joint.CLASSES,
    *line.CLASSES,
    *route.CLASSES,
    *line.DETAIL_CLASSES,
    *track.CLASSES,
    *terrain.CLASSES,
    *simulation.CLASSES,
    *fluid.CLASSES,
    *material.CLASSES,
    *merging.CLASSES,
    *groups.CLASSES,
    *simulation.DETAIL_CLASSES,
    *menus.CLASSES,
)
MENU_ENTRIES = menus.ENTRIES
OVERLAYS = (*overlay.OVERLAYS, *merging_overlay.OVERLAYS)
