"""Panels and menus only draw."""

from . import body, joint, menus, simulation

CLASSES = (*body.CLASSES, *joint.CLASSES, *simulation.CLASSES, *menus.CLASSES)
MENU_ENTRIES = menus.ENTRIES
