"""`drawbar import`"""

from __future__ import annotations

import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..xacro_arguments import parse_arguments
from . import console

HELP = "import a URDF, xacro or STL file, or an archive, into a new .blend file"
NEEDS_BLENDER = True
# For each kind of file: its options, by their names in the API and on the command line.
_OPTIONS = {
    "robot": {
        "fixed_base": "--free-base",
        "package_root": "--package-root",
        "arguments": "--arg",
        "self_collision": "--self-collision",
        "convex_hulls": "--convex-hulls",
        "raise_efforts": "--keep-efforts",
        "up_axis": "--up-axis",
    },
    "STL": {"unit": "--unit", "smoothing_angle": "--smoothing-angle", "motion": "--body"},
    "archive": {"use_state": "--no-state"},
}


def _argument(word: str) -> tuple[str, str]:
    try:
        return parse_arguments([word]).popitem()
    except ValueError as error:
        raise ArgumentTypeError(error) from None


def _degrees(word: str) -> float:
    if not (word.replace(".", "", 1).isdecimal() and float(word) <= 180):
        raise ArgumentTypeError(f"{word!r} is not an angle from 0 to 180")
    return math.radians(float(word))


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    console.add_blend_output(parser)
    groups = {kind: parser.add_argument_group(f"for {kind} files") for kind in _OPTIONS}

    def add(name: str, help: str, **options: Any) -> None:
        kind = next(kind for kind in _OPTIONS if name in _OPTIONS[kind])
        groups[kind].add_argument(_OPTIONS[kind][name], dest=name, default=None, help=help, **options)

    add("fixed_base", "let the first link move", action="store_false")
    add("package_root", "a package's folder, or a folder of packages", type=Path, metavar="FOLDER")
    add("arguments", "an argument for xacro; may be repeated", type=_argument, action="append", metavar="NAME:=VALUE")
    add("self_collision", "let links that are not neighbours collide", action="store_true")
    add("convex_hulls", "fill the hollows of collision meshes", action="store_true")
    add("raise_efforts", "keep effort limits that cannot hold the robot up", action="store_false")
    add("up_axis", "which way is up in DAE and glTF meshes", type=str.upper, choices=("AUTO", "FILE", "Z"))
    add("unit", "for solids that name none: M (default), DM, CM, MM, UM, IN or FT", type=str.upper)
    add("smoothing_angle", "edges are sharp above this (default: 26)", type=_degrees, metavar="DEGREES")
    add("motion", "make each solid a body", type=str.upper, choices=("DYNAMIC", "KINEMATIC", "STATIC"))
    add("use_state", "build the rig at its start, even if it holds a state", action="store_false")


def _options_for(kind: str, options: Namespace) -> dict[str, Any]:
    given = {
        name: flag for own in _OPTIONS.values() for name, flag in own.items() if getattr(options, name) is not None
    }
    if foreign := [flag for name, flag in given.items() if name not in _OPTIONS[kind]]:
        raise console.fail(options.file, f"{foreign[0]} is not for {kind} files. Leave it out.")
    return {name: getattr(options, name) for name in given}


def _import_robot(options: Namespace) -> dict[str, Any]:
    from ..importing import import_urdf

    given = _options_for("robot", options)
    given["arguments"] = dict(options.arguments or ())
    robot = import_urdf(options.file, **given)
    console.print_problems(robot.report, sys.stderr)
    return {"links": [*robot.links], "joints": [*robot.joints], "problems": [*map(asdict, robot.report)]}


def _import_stl(options: Namespace) -> dict[str, Any]:
    from ..importing import import_stl

    objects: list[Any] = import_stl(options.file, **_options_for("STL", options))
    return {"solids": [obj.name for obj in objects], "triangle_count": sum(len(obj.data.polygons) for obj in objects)}


def _import_archive(options: Namespace) -> dict[str, Any]:
    from ..archive_import import import_archive

    rig = import_archive(options.file, **_options_for("archive", options))
    console.print_problems(rig.problems, sys.stderr)
    return {"objects": [obj.name for obj in rig.collection.objects], "problems": [*map(asdict, rig.problems)]}


def run(options: Namespace) -> int:
    from . import blend_files

    blend_files.start_empty()
    suffix = options.file.suffix.lower()
    is_archive = suffix in (".drawbar", ".json", ".zip") or options.file.is_dir()
    result = (_import_archive if is_archive else _import_stl if suffix == ".stl" else _import_robot)(options)
    console.check_output(options.output)
    blend_files.save_blend(options.output)
    return console.report(options, result)
