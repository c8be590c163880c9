"""Panels and menus only draw."""

from . import body, groups, joint, material, menus, shape, simulation

# Panels show in this order.
CLASSES = (
    *body.CLASSES,
    *shape.CLASSES,
    *body.DETAIL_CLASSES,
    *joint.CLASSES,
    *simulation.CLASSES,
    *material.CLASSES,
    *groups.CLASSES,
    *simulation.DETAIL_CLASSES,
    *menus.CLASSES,
)
MENU_ENTRIES = menus.ENTRIES
