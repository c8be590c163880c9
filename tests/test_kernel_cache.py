"""Runs small kernels from a copy of the compiling machinery, so that their sources can be edited."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from drawbar import solver

HEADER = "from __future__ import annotations\nfrom .jit import Array, helper, kernel\n"
MODULES = {
    "constants": "FACTOR = 2.0\n",
    "scaling": HEADER
    + "from .constants import FACTOR\n@helper\ndef scaled(x: float) -> float:\n    return FACTOR * x\n",
    "user": HEADER + "from .scaling import scaled\n@kernel\ndef use(x: float) -> float:\n    return scaled(x)\n",
    "other": HEADER + "@kernel\ndef last(values: Array[float]) -> float:\n    return values[len(values) - 1]\n",
}
REPORT = """
import numpy as np
from copied.solver import other, user
print(user.use.is_compiled, other.last.is_compiled, user.use(1.0), other.last(np.arange(8.0)))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "copied" / "solver"
    for part in ("jit", "math"):
        shutil.copytree(Path(solver.__file__).parent / part, folder / part)
    for name, source in MODULES.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package, script=REPORT, **environment):
    environment = (
        os.environ | {"DRAWBAR_CACHE_DIR": str(package.parent / "cache"), "PYTHONDONTWRITEBYTECODE": "1"} | environment
    )
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=package.parents[1],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    return (result.stdout + result.stderr).strip()


def test_an_edit_recompiles_what_it_reaches_and_nothing_else(package):
    assert run(package) == "False False 2.0 7.0"
    assert run(package) == "True True 2.0 7.0"
    (package / "constants.py").write_text("FACTOR = 3.0\n")
    assert run(package) == "False True 3.0 7.0"


def test_a_damaged_entry_is_compiled_again(package):
    run(package)
    (entry,) = (package.parent / "cache").glob("use-*")
    entry.write_bytes(entry.read_bytes()[:-10])
    assert run(package) == "False True 2.0 7.0"


def test_an_unwritable_cache_gives_a_warning_and_a_result(package):
    output = run(package, DRAWBAR_CACHE_DIR=str(package / "user.py" / "cache"))
    assert output.startswith("False False 2.0 7.0")
    assert "Set DRAWBAR_CACHE_DIR" in output


def test_another_process_fills_the_cache(package):
    script = """
import sys, time
from copied.solver import other, user
from copied.solver.jit.background import BackgroundCompilation
compilation = BackgroundCompilation([user.use, other.last])
while compilation.is_running:
    time.sleep(0.05)
print(compilation.progress, "numba" in sys.modules)
"""
    assert run(package, script) == "1.0 False"
    assert run(package) == "True True 2.0 7.0"


def test_wrong_arrays_and_indices_do_not_reach_memory(package):
    call = "import numpy as np\nfrom copied.solver.other import last\nlast({})"
    for wrong in ("np.zeros(4, np.float32)", "np.zeros(8)[::2]", "np.zeros((2, 2))", "[1.0]"):
        assert "expected a flat, contiguous array" in run(package, call.format(wrong))
    assert "IndexError" in run(package, call.format("np.zeros(0)"), NUMBA_BOUNDSCHECK="1")
