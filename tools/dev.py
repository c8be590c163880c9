#!/usr/bin/env python3
"""Development commands. Each makes the environments that it needs, under .venvs."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

import extension
import window
from environments import ROOT, blender_environment, environment, run, run_queued

_OUTPUT = ROOT / "out"
# The kernels are the same under every Blender, so the second runs only the solver tests that lean on numpy or Python.
_PORTABLE_TESTS = [
    f"tests/test_{name}.py"
    for name in ("geometry", "hulls", "kernel_cache", "kernel_list", "mixed_scenes", "soil_files", "state")
]
_SMOKE_TESTS = ["blender_tests/test_rigging.py", "blender_tests/test_bake.py"]


def demo(_: argparse.Namespace) -> None:
    """bake the wrecking ball and render a picture, into out/"""
    blend, picture = _OUTPUT / "wrecking_ball.blend", _OUTPUT / "wrecking_ball.png"
    run(blender_environment(), "-m", "drawbar.addon.cli", "example", "wrecking_ball", "-o", blend, "--render", picture)
    print(f"Rendered {picture}")


def _shares(folder: str, count: int) -> list[list[str]]:
    files = [path.relative_to(ROOT).as_posix() for path in sorted(ROOT.glob(f"{folder}/test_*.py"))]
    return [files[first::count] for first in range(count)]


def test(options: argparse.Namespace) -> None:
    """run all tests on Blender 4.5, those that could differ on 5.2, and a smoke test on the newest"""
    # The last shares are the smallest, so that no core waits long for another.
    suites = {
        "4.5": [*_shares("tests", 2), *_shares("blender_tests", 2)],
        "5.2": [_PORTABLE_TESTS, *_shares("blender_tests", 6)],
        "newest": [_SMOKE_TESTS],
    }
    versions = [options.blender] if options.blender else list(suites)
    if not options.pytest:  # every Python then uses these kernels
        run(blender_environment(f"blender-{versions[0]}"), ROOT / "tools" / "kernels.py")
    run_queued(
        (f"blender-{version}", ["-m", "pytest", "--quiet", *paths])
        for version in versions
        for paths in ([options.pytest] if options.pytest else suites[version])
    )


def lint(_: argparse.Namespace) -> None:
    """run ruff on all code, and mypy on the source"""
    python = environment("lint")
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    # mypy names a package after its folder, and a checkout's folder may be called anything.
    with tempfile.TemporaryDirectory() as folder:
        extension.copy_sources(Path(folder) / "drawbar")
        for scripts in ("tools", "benchmarks"):
            shutil.copytree(ROOT / scripts, Path(folder) / scripts)
        options = ("--config-file", ROOT / "pyproject.toml", "--cache-dir", ROOT / ".mypy_cache")
        run(python, "-m", "mypy", *options, "drawbar", "tools", "benchmarks", cwd=Path(folder))


def build(options: argparse.Namespace) -> None:
    """build and validate the extension zips, into dist/"""
    python = blender_environment()
    for platform in [options.platform] if options.platform else extension.PLATFORMS:
        extension.build(python, ROOT / "dist", platform)


def bench(options: argparse.Namespace) -> None:
    """measure accuracy and cost beside Blender's rigid bodies, MuJoCo, Jolt and Rapier"""
    run(blender_environment(), ROOT / "benchmarks" / "run.py", "--peers", environment("peers"), *options.names)


def validate(_: argparse.Namespace) -> None:
    """run the validation cases, and rewrite the table in docs/validation.md"""
    run(blender_environment(), ROOT / "benchmarks" / "validate.py")


def gui(options: argparse.Namespace) -> None:
    """click through the add-on in a real window, and save screenshots into out/gui/"""
    every = sorted(path.stem for path in ROOT.glob("blender_tests/gui/click_*.py"))
    for script in options.scripts or every:
        window.click_through(blender_environment(), options.blender, options.chroot, _OUTPUT / "gui", script)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {
        command: commands.add_parser(command.__name__, help=command.__doc__)
        for command in (demo, test, lint, build, bench, validate, gui)
    }
    for command, subparser in parsers.items():
        subparser.set_defaults(command=command)
    parsers[test].add_argument("--blender", choices=("4.5", "5.2", "newest"), help="test on this one only")
    parsers[test].add_argument("pytest", nargs="*", help="arguments for pytest, after --")
    parsers[build].add_argument("--platform", choices=extension.PLATFORMS, help="build this one only")
    parsers[bench].add_argument("names", nargs="*", help="scenes or benchmarks (default: all)")
    parsers[gui].add_argument("scripts", nargs="*", help="names from blender_tests/gui/click_*.py (default: all)")
    parsers[gui].add_argument("--blender", default="blender", help="the Blender program")
    parsers[gui].add_argument("--chroot", type=Path, help="a Linux system, unpacked here, that has Blender and xvfb")
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
