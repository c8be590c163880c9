"""Reading a user's file, and saying where in it something is wrong."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from ...solver.problems import ModelError, Problem

_SHOWN_CHARACTERS = 60


class Place(NamedTuple):
    """`line` is zero for the file as a whole."""

    file: Path
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else str(self.file)

    def error(self, message: str) -> ModelError:
        return ModelError([Problem(str(self), message)])

    def note(self, message: str) -> Problem:
        """Notes are saved with the robot, so they leave out the folder."""
        return Problem(str(Place(Path(self.file.name), self.line)), message, is_error=False)

    def file_note(self, message: str) -> Problem:
        return Place(self.file).note(message)


def quoted(text: str) -> str:
    """A piece of a file, fit to show in a message."""
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…")


def check_file(path: Path, max_bytes: int) -> None:
    try:
        if not path.is_file():
            raise Place(path).error("it is a folder. Choose a file." if path.is_dir() else "there is no such file.")
        size = path.stat().st_size
    except OSError as error:
        raise Place(path).error(f"it cannot be read. {error.strerror}.") from None
    if size > max_bytes:
        raise Place(path).error(f"it has {size:,} bytes, and the limit is {max_bytes:,}.")
    if size == 0:
        raise Place(path).error("it is empty.")


def read_bytes(path: Path, max_bytes: int) -> bytes:
    check_file(path, max_bytes)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Place(path).error(f"it cannot be read. {error.strerror}.") from None
    if data.startswith(b"version https://git-lfs"):
        raise Place(path).error("it is a Git LFS pointer, not the file itself. Run git lfs pull.")
    return data


def decode(data: bytes, code_page: str = "cp1252") -> str:
    """Unicode in any form, or else `code_page`. Lines end in LF, and what pads the end is dropped."""
    try:
        text = data.decode(json.detect_encoding(data)).encode().decode()
    except UnicodeError:
        text = data.removeprefix(b"\xef\xbb\xbf").decode(code_page, "replace")
    return text.lstrip("\ufeff").rstrip("\x00\x1a\r\n\t ").replace("\r\n", "\n").replace("\r", "\n")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
