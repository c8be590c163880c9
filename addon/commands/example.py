"""`drawbar example`"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from . import console

HELP = "build an example scene and bake it"
NEEDS_BLENDER = True
_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="the example, such as wrecking_ball")
    console.add_blend_output(parser)
    parser.add_argument("--render", type=Path, metavar="FILE", help="also render a picture (.png or .jpg)")
    parser.add_argument("--no-bake", action="store_true", help="save only the rig")


def _render(path: Path, seconds: float) -> None:
    import bpy

    from ..examples.workshop import frame_after
    from .blend_files import reason

    scene: Any = bpy.context.scene
    # Cycles on the CPU is the one renderer that needs no graphics driver.
    scene.render.engine, scene.cycles.samples = "CYCLES", 24
    scene.render.resolution_x, scene.render.resolution_y = 960, 540
    scene.render.image_settings.file_format = _PICTURE_FORMATS[path.suffix.lower()]
    scene.frame_set(round(frame_after(scene, seconds)))
    unfinished = path.resolve().with_name(f".{os.getpid()}-{path.name}")
    try:
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(unfinished))
        unfinished.replace(path)
    except (RuntimeError, OSError) as error:
        raise console.fail(path, f"it could not be rendered. {reason(error)}.") from None


def run(options: Namespace) -> int:
    from ..examples import add_example, find_example
    from . import blend_files

    if options.render and options.render.suffix.lower() not in _PICTURE_FORMATS:
        raise console.fail(options.render, f"give a picture name that ends in {' or '.join(_PICTURE_FORMATS)}.")
    blend_files.start_empty()
    add_example(options.name)
    for path in filter(None, (options.output, options.render)):
        console.check_output(path)
    result = {"simulated_s": 0.0, "solve_s": 0.0} if options.no_bake else blend_files.bake_scene()
    blend_files.save_blend(options.output)
    if options.render:
        _render(options.render, find_example(options.name).picture_seconds)
    return console.report(options, result)
