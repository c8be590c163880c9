"""Reads and writes archives."""

from __future__ import annotations

import os
from pathlib import Path

from .checks import check_archive
from .container import open_container, write_container
from .contents import Archive, ArchiveError, refusal
from .decoding import Decoder
from .encoding import Encoder, to_text
from .exact import check_undamaged
from .schema import Mismatch

FORMAT, VERSION = "drawbar-archive", 1


def _check(archive: Archive, path: Path) -> None:
    if problems := check_archive(archive, str(path)):
        raise ArchiveError(problems)
    if archive.state and archive.state.exact:
        check_undamaged(archive.state.exact, path)


def check_destination(path: Path) -> None:
    """Before the work, not after it."""
    if path.is_dir() or not path.stem:
        raise refusal(path, "it is a folder. Give a file name.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise refusal(path, "its folder does not exist, or cannot be written to.")


def write_archive(archive: Archive, path: str | os.PathLike[str]) -> None:
    """An older file of that name stays as it was unless the new one is complete."""
    path = Path(path)
    if not isinstance(archive, Archive):
        raise refusal(path, f"a {type(archive).__name__} is no Archive. Give Archive(model=…).")
    encoder = Encoder(archive.model)
    try:
        document = {"format": FORMAT, "version": VERSION} | encoder.encode(archive, Archive)
    except Mismatch as mismatch:
        raise refusal(path, f"it was not written, since {mismatch}") from None
    _check(archive, path)
    write_container(path, to_text(document) + "\n", encoder.arrays)


def read_archive(path: str | os.PathLike[str]) -> Archive:
    """The model's values are not judged here, so that a script can mend them. `Model.check` does that."""
    path = Path(path)
    with open_container(path) as container:
        document = container.document()
        if document.pop("format", None) != FORMAT:
            raise refusal(path, f'it is no Drawbar archive, since its "format" is not "{FORMAT}".')
        version = document.pop("version", None)
        if type(version) is not int or version < 1:
            raise refusal(path, f'its "version" is {version!r:.20}. Give a whole number from 1 on.')
        if version > VERSION:
            raise refusal(
                path, f"a newer Drawbar wrote it (format {version}; this one reads up to {VERSION}). Update Drawbar."
            )
        try:
            archive: Archive = Decoder(document, container.array).decode(document, Archive)
        except Mismatch as mismatch:
            raise refusal(path, str(mismatch)) from None
    _check(archive, path)
    return archive
