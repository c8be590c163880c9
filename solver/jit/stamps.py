"""Content hashes that change when a module, or anything it imports, changes."""

from __future__ import annotations

import hashlib
import re
from functools import cache
from pathlib import Path

_RELATIVE_IMPORT = re.compile(r"^[ \t]*from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# They have no effect on the machine code, though what they import may have.
_BOOKKEEPING = {
    Path(__file__).with_name(f"{name}.py") for name in ("functions", "loader", "locks", "stamps", "store", "targets")
}


def _module_file(path: Path) -> Path | None:
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


@cache
def _scan(file: Path) -> tuple[bytes, tuple[Path, ...]]:
    """A file's hash and its imports. Read once, so that it describes the code that was loaded."""
    source = file.read_text(encoding="utf-8")
    imported: list[Path | None] = []
    for dots, module, names in _RELATIVE_IMPORT.findall(source):
        target = file.parents[len(dots) - 1].joinpath(*module.split("."))
        submodules = [_module_file(target / name) for name in re.findall(r"(?<!as )\b(?!as\b)\w+", names)]
        imported += submodules
        if not all(submodules):
            imported.append(_module_file(target))
    return hashlib.sha256(source.encode()).digest(), tuple(path for path in imported if path)


@cache
def source_stamp(file: Path) -> str:
    """The hash of a module and of all it reaches through relative imports."""
    reached, waiting = {file}, [file]
    while waiting:
        for imported in _scan(waiting.pop())[1]:
            if imported not in reached:
                reached.add(imported)
                waiting.append(imported)
    return hashlib.sha256(b"".join(sorted(_scan(path)[0] for path in reached - _BOOKKEEPING))).hexdigest()[:16]
