"""Stores the scene with every feature as this release saves it, for later releases to be tested on.

Run it on the oldest Blender whenever a format's version rises. It never replaces a folder.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import drawbar
import every_feature
from drawbar import api
from drawbar.addon.archive.files import VERSION
from drawbar.addon.properties import FORMAT_VERSION
from environments import ROOT
from surface import INTERNAL_SETTING

RELEASED = ROOT / "blender_tests" / "released"
STATE_FRAME = 7


def _stored(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, bpy.types.PropertyGroup):
        names = {*value.keys()} & {*value.bl_rna.properties.keys()} - {"format_version"}
        return {name: _stored(getattr(value, name)) for name in sorted(names) if not INTERNAL_SETTING.fullmatch(name)}
    return value if isinstance(value, str) or not hasattr(value, "__len__") else list(map(_stored, value))


def _freeze(folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    every_feature.build()
    api.export_archive(folder / "every_feature.drawbar", frame=STATE_FRAME)
    scene: Any = bpy.context.scene
    scene.frame_set(1)
    settings = {
        kind: {block.name: _stored(block.drawbar) for block in getattr(bpy.data, kind)}
        for kind in ("scenes", "objects", "materials")
    }
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    api.bake()
    for space in (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces):
        if browser := getattr(space, "params", None):  # it starts in the home folder
            browser.directory = b"//"
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "every_feature.blend"), compress=True)


if __name__ == "__main__":
    if (target := RELEASED / f"blend{FORMAT_VERSION}_archive{VERSION}").exists():
        sys.exit(f"{target} holds released files, which must stay as they are.")
    drawbar.register()
    with tempfile.TemporaryDirectory() as temporary:  # a .blend remembers where it was saved
        _freeze(Path(temporary))
        shutil.copytree(temporary, target)
    os._exit(0)  # bpy 4.5 may hang at exit
