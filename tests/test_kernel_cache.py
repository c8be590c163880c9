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
from copied.solver.jit.background import missing_of
missing_of([user.use, other.last])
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
    (entry,), (another,) = ((package.parent / "cache").glob(pattern) for pattern in ("use-*", "last-*"))
    whole = entry.read_bytes()
    for damaged in (whole[:-10], whole[:900] + bytes([whole[900] ^ 1]) + whole[901:], another.read_bytes()):
        entry.write_bytes(damaged)
        output = run(package)
        assert output.startswith("False True 2.0 7.0")
        assert "damaged or unreadable, so they are compiled again" in output
    assert run(package) == "True True 2.0 7.0"


def test_an_entry_that_cannot_be_replaced_leaves_nothing_behind(package):
    run(package)
    (entry,) = (package.parent / "cache").glob("use-*")
    entry.unlink()
    entry.mkdir()
    output = run(package)
    assert output.startswith("False True 2.0 7.0")
    assert "Set DRAWBAR_CACHE_DIR" in output
    assert len(list(entry.parent.iterdir())) == 2


def test_an_unwritable_cache_gives_one_warning_and_a_result(package, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("spare")
    output = run(package, DRAWBAR_CACHE_DIR=str(package / "user.py" / "cache"), TMPDIR=str(temporary))
    assert output.startswith("False False 2.0 7.0")
    assert output.count("Set DRAWBAR_CACHE_DIR") == 1
    assert not list(temporary.iterdir())


def test_only_our_own_old_entries_are_removed(package):
    (cache := package.parent / "cache").mkdir()
    ours, theirs = cache / f"gone-{'0' * 16}-{'0' * 12}.kernel", cache / "linux.kernel"
    for path in (ours, theirs):
        path.touch()
        os.utime(path, (0, 0))
    run(package)
    assert theirs.exists()
    assert not ours.exists()


@pytest.mark.parametrize("cache", ["cache", "solver/user.py/unwritable"])
def test_another_process_fills_the_cache(package, cache):
    script = """
import sys, time
from copied.solver import user
from copied.solver.jit.background import BackgroundCompilation
compilation = BackgroundCompilation([user.use])
while compilation.is_running:
    time.sleep(0.05)
print(user.use.is_compiled, "numba" in sys.modules, user.use(1.0), "copied.solver.jit.compiler" in sys.modules)
"""
    assert run(package, script, DRAWBAR_CACHE_DIR=str(package.parent / cache)).startswith("True False 2.0 False")


def test_what_another_process_is_compiling_is_left_to_it(package):
    script = """
from copied.solver import user
from copied.solver.jit import store, targets
with store.claim(user.use.entry_name(targets.current()), waits=False):
    user.use.compile([targets.current()], waits=False)
    print(user.use.is_compiled)
"""
    assert run(package, script) == "False"
    assert not list((package.parent / "cache").iterdir())


def test_code_for_each_family_runs_from_the_package_under_any_name(package):
    script = """
from copied.solver import other, user
from copied.solver.jit import background, targets
background.compile_together([user.use, other.last], ["generic", *targets.FAMILIES])
print(*(name for name, needed in targets.FAMILIES.items() if needed.issubset(targets._host()[1])))
"""
    families = run(package, script, NUMBA_CPU_NAME="generic").split()
    (package.parent / "cache").rename(package / "jit" / "compiled")
    renamed = package.parent.rename(package.parents[1] / "renamed") / "solver"
    for family in ("generic", *families):
        assert run(renamed, REPORT.replace("copied", "renamed"), NUMBA_CPU_NAME=family) == "True True 2.0 7.0"
    assert not (renamed.parent / "cache").exists()


def test_wrong_arrays_and_indices_do_not_reach_memory(package):
    call = "import numpy as np\nfrom copied.solver.other import last\nlast({})"
    for wrong in ("np.zeros(4, np.float32)", "np.zeros(8)[::2]", "np.zeros((2, 2))", "[1.0]"):
        assert "expected a flat, contiguous array" in run(package, call.format(wrong))
    assert "IndexError" in run(package, call.format("np.zeros(0)"), NUMBA_BOUNDSCHECK="1")
