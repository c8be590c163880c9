import ast
from pathlib import Path

import drawbar
import pytest

ROOT = Path(drawbar.__file__).resolve().parent
FORBIDDEN = {
    "solver": {"addon", "operators", "panels", "bpy", "bmesh", "mathutils", "drawbar"},
    "addon": {"operators", "panels", "numba", "drawbar"},
    "operators": {"panels", "numba", "drawbar"},
    "panels": {"operators", "numba", "drawbar"},
}


def imported_names(file):
    """The first part of each import, counted from the package's root if it is relative."""
    package = file.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from ([*base, *filter(None, (node.module or "").split(".")), alias.name][0] for alias in node.names)


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    files = list((ROOT / layer).rglob("*.py"))
    assert files
    assert {(file.name, name) for file in files for name in imported_names(file) if name in FORBIDDEN[layer]} == set()
