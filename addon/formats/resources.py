"""Finds the files that a robot or a mesh names, without ROS."""

from __future__ import annotations

import contextlib
import os
import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

_PACKAGE = re.compile(r"(?:package|model)://+([^/]+)/*(.*)", re.IGNORECASE | re.DOTALL)
_PACKAGE_NAME = re.compile(rb"<name>\s*([\w.-]+)\s*</name>")
# How far "near the file" reaches: levels up from it, levels down from each of those, and folders in all.
_LEVELS_UP, _LEVELS_DOWN, _MAX_FOLDERS = 4, 3, 3000
_MAX_PARTS = 64


def is_in_package(name: str) -> bool:
    return bool(_PACKAGE.search(name))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part not in ("", ".")][-_MAX_PARTS:]


class Finder:
    """Searches round `file`, and first in `package_root`, which is a package or a folder of packages."""

    def __init__(self, file: Path, package_root: Path | None = None) -> None:
        self._above = list(Path(os.path.normpath(file.absolute())).parents)
        self._roots = [package_root.absolute()] if package_root else []
        self._listings: dict[Path, dict[str, os.DirEntry[str]]] = {}
        self._found: dict[tuple[str, Path | None, bool], Path | None] = {}

    def _listing(self, folder: Path) -> dict[str, os.DirEntry[str]]:
        if folder not in self._listings:
            self._listings[folder] = {}
            with contextlib.suppress(OSError, ValueError), os.scandir(folder) as entries:
                self._listings[folder] = {_folded(each.name): each for each in sorted(entries, key=os.fspath)}
        return self._listings[folder]

    def _descend(self, folder: Path, parts: Sequence[str]) -> Path | None:
        """Files made on Windows or macOS often differ from their names in letter case."""
        for part in parts:
            if os.path.exists(folder / part):  # noqa: PTH110 (Path.exists raises for a name that is too long)
                folder /= part
            elif entry := self._listing(folder).get(_folded(part)):
                folder /= entry.name
            else:
                return None
        return folder

    def _names_of(self, folder: Path) -> Iterator[str]:
        yield folder.name
        with contextlib.suppress(OSError):
            if (manifest := folder / "package.xml").is_file():
                with manifest.open("rb") as stream:
                    yield from (name.decode() for name in _PACKAGE_NAME.findall(stream.read(20_000))[:1])

    @cached_property
    def _nearby(self) -> dict[str, list[Path]]:
        """Folders by their names and their packages' names, nearest first."""
        found: dict[str, list[Path]] = {}
        seen: set[Path] = set()
        # The top of a disk is near nothing.
        for top in (*self._roots, *self._above[:-1][:_LEVELS_UP]):
            waiting = deque([(top, 0)])
            while waiting and len(seen) < _MAX_FOLDERS:
                folder, depth = waiting.popleft()
                if folder not in seen:
                    seen.add(folder)
                    for name in set(self._names_of(folder)):
                        found.setdefault(name, []).append(folder)
                if depth < _LEVELS_DOWN:
                    entries = (each for each in self._listing(folder).values() if not each.name.startswith("."))
                    waiting += ((Path(each), depth + 1) for each in entries if each.is_dir(follow_symlinks=False))
        return found

    def _package_folders(self, package: str) -> Iterator[Path]:
        """Those that are the package, and then those that may be it under another name."""
        for root in self._roots:
            yield from (root / package, root)
            yield from (folder for folder in self._nearby.get(package, ()) if folder.is_relative_to(root))
        for folder in self._above:
            yield from [folder] if package in self._names_of(folder) else []
            yield folder / package
        for variable, below in (("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share")):
            yield from (Path(top, below, package) for top in os.environ.get(variable, "").split(os.pathsep) if top)
        yield from self._nearby.get(package, ())
        for folder in self._above[:_LEVELS_UP]:
            yield folder
            if self._descend(folder, ["package.xml"]):
                break

    def _candidates(self, name: str, beside: Path | None) -> Iterator[tuple[Path, Sequence[str]]]:
        near = [*([beside.parent] if beside else []), self._above[0], *self._roots, *self._above[1:_LEVELS_UP]]
        if packaged := _PACKAGE.search(name):
            parts = _parts(packaged[2])
            yield from ((folder, parts) for folder in self._package_folders(packaged[1]))
            return
        name = re.sub(r"^file:(//)?(/(?=[a-z]:))?", "", name, flags=re.IGNORECASE)
        parts = _parts(name)
        if Path(name).is_absolute():
            yield Path(Path(name).anchor), Path(name).parts[1:]
        # A path from another machine, or from another working folder, still ends as the real one does.
        is_foreign = bool(re.match(r"/|\.\./|[a-z]:", name, re.IGNORECASE))
        for first in range(len(parts) if is_foreign else 1):
            yield from (
                (folder, parts[first:]) for folder in near[: None if len(parts) - first > 1 or not first else 1]
            )
        if len(parts) > 1 and not is_foreign:
            yield from ((folder, parts[1:]) for folder in near[:1])

    def find(self, name: str, beside: Path | None = None, *, is_folder: bool = False) -> Path | None:
        """`beside` is the file that names it."""
        key = (name, beside, is_folder)
        if key not in self._found:
            written = name.strip().replace("\\", "/")
            spellings = dict.fromkeys((written, unquote(written)))
            paths = (self._descend(*each) for spelling in spellings for each in self._candidates(spelling, beside))
            is_wanted = os.path.isdir if is_folder else os.path.isfile
            self._found[key] = next((path for path in paths if path and is_wanted(path)), None)
        return self._found[key]
