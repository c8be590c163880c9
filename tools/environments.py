"""Makes the virtual environments that the development commands run in. Standard library only."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_VENVS = ROOT / ".venvs"
_INSTALL = ("-m", "pip", "install", "--quiet", "--quiet")
# Each may hold a Blender and a few gigabytes.
_MOST_JOBS = 4
# Each bpy release exists for one Python only.
PYTHONS = {"blender-4.5": "3.11", "blender-5.2": "3.13", "blender-newest": "3.13", "lint": "3.13", "peers": "3.13"}


def run(*command: object, cwd: Path = ROOT, env: dict[str, str] | None = None) -> None:
    words = [str(word) for word in command]
    if status := subprocess.call(words, cwd=cwd, env=os.environ | (env or {})):
        sys.exit(f"Failed with status {status}: {' '.join(words)}")


def run_queued(jobs: Iterable[tuple[str, Sequence[object]]]) -> None:
    """Run each environment's Python with its arguments, as soon as a core is free. Output is shown when a job ends."""
    making, python_of = threading.Lock(), cache(blender_environment)

    def finish(job: tuple[str, Sequence[object]]) -> int:
        with making:
            words = [str(word) for word in (python_of(job[0]), *job[1])]
        began = time.monotonic()
        result = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        outcome = f"failed with status {result.returncode}" if result.returncode else "passed"
        summary = f"{job[0]} {outcome} in {time.monotonic() - began:.0f} s: {' '.join(words[1:])}\n\n"
        sys.stdout.buffer.write(result.stdout + summary.encode())
        sys.stdout.flush()
        return result.returncode

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_JOBS)) as pool:
        if any(list(pool.map(finish, jobs))):
            sys.exit(1)


def venv_python(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _candidates(version: str) -> Iterator[list[str]]:
    yield [sys.executable]
    yield [f"python{version}"]
    yield ["py", f"-{version}"]
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from ([str(path)] for path in sorted(pyenv.glob(f"versions/{version}.*/bin/python"), reverse=True))


def find_python(version: str) -> str | None:
    probe = "import ensurepip, sys; print('%d.%d' % sys.version_info[:2], sys.executable)"
    for command in _candidates(version):
        if shutil.which(command[0]):
            answer = subprocess.run([*command, "-c", probe], capture_output=True, text=True, check=False).stdout
            found, _, path = answer.strip().partition(" ")
            if found == version:
                return path
    return None


def _create(folder: Path, version: str) -> None:
    if python := find_python(version):
        run(python, "-m", "venv", "--clear", folder)
        return
    print(f"Python {version} was not found, so uv will download it.", flush=True)
    helper = _VENVS / f"uv-for-{folder.name}"
    run(sys.executable, "-m", "venv", helper)
    run(venv_python(helper), *_INSTALL, "uv")
    run(venv_python(helper), "-m", "uv", "venv", "--clear", "--seed", "--python", version, folder)


def environment(name: str) -> Path:
    """The Python of an environment with this name's requirements, made anew when they have changed."""
    folder, requirements = _VENVS / name, ROOT / "requirements" / f"{name}.txt"
    python, marker = venv_python(folder), folder / "made-from.txt"
    inputs = (requirements, requirements.with_name("common.txt"), ROOT / "pyproject.toml")
    wanted = "\n".join([str(ROOT), *(path.read_text(encoding="utf-8") for path in inputs)])
    if not (marker.is_file() and marker.read_text(encoding="utf-8") == wanted):
        print(f"Making the {name} environment.", flush=True)
        _create(folder, PYTHONS[name])
        run(python, *_INSTALL, "--requirement", requirements)
        if name.startswith("blender"):
            run(python, *_INSTALL, "--no-deps", "--editable", ROOT)
        marker.write_text(wanted, encoding="utf-8")
    return python


def blender_environment(name: str | None = None) -> Path:
    """By default, whichever long-term Blender needs no Python to be downloaded."""
    python = environment(name or ("blender-5.2" if not find_python("3.11") else "blender-4.5"))
    failure = subprocess.run([python, "-c", "import bpy"], capture_output=True, text=True, check=False)
    if failure.returncode:
        sys.exit(
            f"{failure.stderr}\nBlender cannot start. docs/development.md lists the system libraries that it needs."
        )
    return python
