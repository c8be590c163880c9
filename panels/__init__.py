"""Panels and menus only draw."""

from . import body, groups, joint, line, material, menus, route, shape, simulation, track, vehicle, wheel

# Panels show in this order.
CLASSES = (
    *body.MAIN_CLASSES,
    *vehicle.CLASSES,
    *wheel.CLASSES,
    *body.CLASSES,
    *shape.CLASSES,
    *body.DETAIL_CLASSES,
    *joint.CLASSES,
    *line.CLASSES,
    *route.CLASSES,
    *line.DETAIL_CLASSES,
    *track.CLASSES,
    *simulation.CLASSES,
    *material.CLASSES,
    *groups.CLASSES,
    *simulation.DETAIL_CLASSES,
    *menus.CLASSES,
)
MENU_ENTRIES = menus.ENTRIES
