"""Tells Blender about the add-on's classes, menus, overlays and handlers."""

import atexit
from typing import Any

import bpy

from . import operators, panels
from .addon.playback import handlers
from .addon.properties import roots
from .addon.properties.fields import pointer

_CLASSES: tuple[Any, ...] = (*roots.CLASSES, *operators.CLASSES, *panels.CLASSES)
_overlays: list[Any] = []
_commands: list[Any] = []


def _run_command(arguments: list[str]) -> int:
    from .addon.cli import main

    return main(arguments)


def register() -> None:
    if _CLASSES[0].is_registered:
        return
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for owner, settings in roots.OWNERS:
        owner.drawbar = pointer("Drawbar", "Drawbar's settings", type=settings)
    for menu, draw in panels.MENU_ENTRIES:
        menu.append(draw)
    for draw, stage in panels.OVERLAYS:
        _overlays.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))
    handlers.register()
    _commands.append(bpy.utils.register_cli_command("drawbar", _run_command))
    # The bpy module hangs at exit while an add-on is still registered.
    atexit.register(unregister)


def unregister() -> None:
    if not _CLASSES[0].is_registered:
        return
    atexit.unregister(unregister)
    handlers.unregister()
    bpy.utils.unregister_cli_command(_commands.pop())
    while _overlays:
        bpy.types.SpaceView3D.draw_handler_remove(_overlays.pop(), "WINDOW")
    for menu, draw in panels.MENU_ENTRIES:
        menu.remove(draw)
    for owner, _ in roots.OWNERS:
        del owner.drawbar
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
