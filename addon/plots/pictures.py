"""Writes a plot to a file."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from pathlib import Path

from ...solver import DrawbarError, Problem
from ...solver.atomic import replacing
from ...solver.measure.recording import Column
from .figure import lay_out
from .svg import to_svg

MAX_CURVES = 100


def check_picture(path: Path, curve_count: int) -> None:
    message = ""
    if path.suffix.lower() not in (".svg", ".png"):
        message = "give a picture name that ends in .svg or .png."
    elif path.suffix.lower() == ".png" and "bpy" not in sys.modules and find_spec("bpy") is None:
        message = "a .png needs Blender's bpy module. Write an .svg instead."
    elif not 0 < curve_count <= MAX_CURVES:
        message = f"it would have {curve_count:,} curves. Plot from 1 to {MAX_CURVES}, with `drawbar plot -y`."
    if message:
        raise DrawbarError([Problem(str(path), message)])


def write_plot(path: Path, x: Column, columns: list[Column], title: str, *, is_joined: bool = True) -> None:
    check_picture(path, len(columns))
    figure = lay_out(x, columns, title, is_joined=is_joined)
    with replacing(path) as file:
        if path.suffix.lower() == ".png":
            from .png import to_png

            file.write(to_png(figure))
        else:
            file.write(to_svg(figure))
