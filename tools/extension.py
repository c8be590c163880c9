"""Builds the extension zips, each with the wheels for one platform."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from platform import machine, system

from environments import ROOT, run

_SOURCES = (
    "__init__.py",
    "_registration.py",
    "api.py",
    "archive.py",
    "formats.py",
    "addon",
    "operators",
    "panels",
    "solver",
)
_PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_14_0_arm64",),
}
_BUNDLED = ("numba", "llvmlite", "coacd", "xacro", "pyyaml", "pycollada", "python-dateutil", "tzdata")
PLATFORMS = tuple(_PLATFORMS)
THIS_PLATFORM = {
    ("Linux", "x86_64"): "linux-x64",
    ("Windows", "AMD64"): "windows-x64",
    ("Darwin", "arm64"): "macos-arm64",
}.get((system(), machine()))
# Those of Blender 4.5 and 5.0, and of 5.1 on. A distribution's Blender may have another.
PYTHONS = ("3.11", "3.13")


def copy_sources(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in _SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)


def _extension_tool(python: Path) -> Path:
    probe = "import importlib.util as util; print(util.find_spec('bpy').origin)"
    package = Path(subprocess.check_output([python, "-c", probe], text=True).strip()).parent
    return next(package.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))


def _fetch_wheels(python: Path, folder: Path, platform: str, version: str) -> None:
    tags = [f"--platform={tag}" for tag in _PLATFORMS[platform]]
    pins = ("--constraint", ROOT / "requirements" / "common.txt")
    options = (
        "--quiet",
        "--quiet",
        "--no-deps",
        "--only-binary=:all:",
        f"--python-version={version}",
        f"--dest={folder}",
    )
    run(python, "-m", "pip", "download", *options, *tags, *pins, *_BUNDLED)


def build(
    python: Path, output: Path, platform: str, pythons: tuple[str, ...] = PYTHONS, *, with_kernels: bool = True
) -> Path:
    """`python` must have bpy, whose own tool builds and validates the zip.

    Kernels can be compiled only for the platform that this runs on. Other zips compile theirs on first use.
    """
    tool, archive = _extension_tool(python), output / f"drawbar-{platform}.zip"
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        copy_sources(stage)
        shutil.copy(ROOT / "LICENSE", stage)
        if with_kernels and platform == THIS_PLATFORM:
            run(python, ROOT / "tools" / "kernels.py", stage)
        for version in pythons:
            _fetch_wheels(python, stage / "wheels", platform, version)
        wheels = sorted(f"./wheels/{wheel.name}" for wheel in (stage / "wheels").iterdir())
        manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
        manifest += f'platforms = ["{platform}"]\nwheels = {json.dumps(wheels)}\n'
        (stage / "blender_manifest.toml").write_text(manifest, encoding="utf-8")
        run(python, tool, "build", "--source-dir", stage, "--output-filepath", archive)
    run(python, tool, "validate", archive)
    return archive
