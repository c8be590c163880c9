"""Installs Drawbar the ways that users do, outside the checkout, and bakes."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import extension
import pytest
from environments import ROOT, venv_python
from stage import python

BAKE_A_FALL = """
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.mesh.primitive_cube_add()
bpy.ops.drawbar.body_add(motion="DYNAMIC")
bpy.ops.drawbar.bake()
bpy.context.scene.frame_set(25)
assert abs(bpy.context.object.location.z + 9.81 / 2) < 1e-4
print("BAKED")
"""


def borrow(folder, *modules):
    """A folder with only these of the installed packages, to save downloading them again."""
    folder.mkdir()
    for path in {path for module in modules for path in Path(sysconfig.get_path("platlib")).glob(f"{module}*")}:
        (folder / path.name).symlink_to(path)
    return folder


def new_python(folder, packages):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(str(packages))
    return venv_python(folder)


def run(*command, **environment):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(
        command,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
        cwd=Path(command[0]).parent,
        env=clean | environment,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("delivery") / "checkout"
    extension.copy_sources(folder)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "All")):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="installs the Linux zip")
def test_the_zip_bakes_in_a_clean_blender_without_numba_and_compiles_only_what_is_damaged(tmp_path):
    archive = extension.build(Path(sys.executable), tmp_path, "linux-x64")
    clean = new_python(
        tmp_path / "venv",
        borrow(
            tmp_path / "packages",
            "bpy",
            "numpy",
            "requests",
            "urllib3",
            "idna",
            "certifi",
            "charset_normalizer",
            "cattr",
            "attr",
            "typing_extensions",
        ),
    )
    script = f"""
import importlib.util, os, pathlib, sys, bpy
assert importlib.util.find_spec("numba") is None
bpy.ops.extensions.package_install_files(filepath={str(archive)!r}, repo="user_default", enable_on_install=True)
assert "numba" not in sys.modules
for shipped in pathlib.Path(bpy.utils.user_resource("EXTENSIONS")).rglob("write_origin_poses-*.kernel"):
    shipped.write_bytes(shipped.read_bytes()[:-1])
{BAKE_A_FALL}
"""
    assert "BAKED" in run(clean, "-c", script, BLENDER_USER_RESOURCES=str(tmp_path / "user"), DRAWBAR_CACHE_DIR="")
    compiled = (tmp_path / "user").glob("extensions/.user/user_default/drawbar/kernels/*")
    assert [entry.name.split("-")[0] for entry in compiled] == ["write_origin_poses"]


@pytest.mark.skipif(os.name == "nt", reason="borrows packages by symbolic link")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_pip_install_bakes(tmp_path, checkout, source):
    target = f"git+{checkout.as_uri()}"
    if source == "wheel":
        assert python("-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout).returncode == 0
        (target,) = tmp_path.glob("*.whl")
        packed = {name.removeprefix("drawbar/") for name in zipfile.ZipFile(target).namelist() if name.endswith(".py")}
        assert packed == set(subprocess.check_output(["git", "ls-files", "*.py"], cwd=checkout, text=True).split())
    installed = new_python(tmp_path / "venv", borrow(tmp_path / "packages", "bpy", "numpy", "numba", "llvmlite"))
    result = python("-m", "pip", "--python", installed, "install", "--no-deps", target)
    assert result.returncode == 0, result.stderr
    report = run(installed.with_name("drawbar"), "example", "wrecking_ball", "-o", tmp_path / "example.blend", "--json")
    assert json.loads(report.splitlines()[-1])["simulated_s"] == pytest.approx(8)
    assert "BAKED" in run(
        installed,
        "-c",
        f"import bpy, drawbar\nassert 'site-packages' in drawbar.__file__\ndrawbar.register()\n{BAKE_A_FALL}",
    )


def test_the_extension_and_the_package_have_one_version():
    manifest, project = (
        tomllib.loads((ROOT / name).read_text()) for name in ("blender_manifest.toml", "pyproject.toml")
    )
    assert manifest["version"] == project["project"]["version"]
