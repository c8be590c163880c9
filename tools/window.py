"""Runs the click-through test in a real Blender window on a virtual screen. Linux only."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import extension
from environments import ROOT, run

_SECONDS = 900


def click_through(python: Path, blender: str, chroot: Path | None, output: Path, script: str) -> None:
    """`blender` is a program on the PATH of this system, or of the one unpacked in `chroot`."""
    if not chroot and not (shutil.which(blender) and shutil.which("xvfb-run")):
        sys.exit(f"This needs {blender} and xvfb-run on the PATH, or --chroot. See docs/development.md.")
    with tempfile.TemporaryDirectory(dir=chroot / "tmp" if chroot else None) as temporary:
        work = Path(temporary)
        inside = Path("/") / work.relative_to(chroot) if chroot else work
        enter = ["chroot", str(chroot), "env", "-i", "PATH=/usr/bin"] if chroot else ["env"]
        enter += [f"HOME={inside}", f"BLENDER_USER_RESOURCES={inside}/user"]
        probe = "import sys; print('Python=%d.%d' % sys.version_info[:2])"
        answer = subprocess.check_output([*enter, blender, "--background", "--python-expr", probe], text=True)
        pythons = (answer.split("Python=")[1].split()[0],)
        # That script tests compiling in the background too.
        archive = extension.build(python, work, "linux-x64", pythons, with_kernels=script != "click_through")
        shutil.copytree(ROOT / "blender_tests" / "gui", work / "gui")
        run(
            *enter, blender, "--command", "extension", "install-file", "-r", "user_default", "-e", inside / archive.name
        )
        screen = ("xvfb-run", "-a", "-s", f"-screen 0 1500x1100x24 -fbdir {inside}", "timeout", str(_SECONDS))
        window = (
            "--enable-event-simulate",
            "-p",
            "0",
            "0",
            "1500",
            "1100",
            "--python",
            f"{inside}/gui/{script}.py",
        )
        log = subprocess.run(
            [*enter, *screen, blender, *window],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        ).stdout
        output.mkdir(parents=True, exist_ok=True)
        for picture in work.glob("*.png"):
            shutil.copy(picture, output)
        report = work / "report.json"
        if "Traceback" in log or not report.is_file():
            sys.exit(f"{log}\nThe window test failed. Its screenshots so far are in {output}.")
        print(f"The window test passed: {json.loads(report.read_text())}\nScreenshots are in {output}.")
