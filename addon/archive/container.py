"""A zip file of one JSON document and its arrays. Sizes are checked before anything is unpacked."""

from __future__ import annotations

import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from ...solver.atomic import replacing
from .contents import ArchiveError, refusal

DOCUMENT = "archive.json"
MAX_DOCUMENT_BYTES = 2**29
MAX_DOCUMENT_VALUES = 25_000_000
MAX_UNPACKED_BYTES = 2**33
# Beyond the allowance, a file unpacks to at most this many times its size. At our level, zeros reach 230.
MAX_INFLATION, INFLATION_ALLOWANCE = 300, 2**25
_LEVEL = 1
_CHUNK_BYTES = 2**22
_NPY_FIELDS = (
    re.compile(r"'descr':\s*'([<>|=]?(?:b1|[iu][1248]|f[48]))'"),
    re.compile(r"'fortran_order':\s*(True|False)"),
    re.compile(r"'shape':\s*\(((?:\s*\d{1,12}\s*,?){0,6})\)"),
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


def _check_document(path: Path, size: int, content: bytes = b"") -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise refusal(path, f"its {DOCUMENT} has {size:,} bytes; the limit is {MAX_DOCUMENT_BYTES:,}.")
    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_DOCUMENT_VALUES:
        raise refusal(path, f"its {DOCUMENT} has over {MAX_DOCUMENT_VALUES:,} values. Put large arrays in .npy files.")


def _check_total(path: Path, size: int, most: int) -> None:
    if size > most:
        raise refusal(path, f"it unpacks to {size:,} bytes; the limit is {most:,}.")


def write_container(path: Path, text: str, arrays: Mapping[str, np.ndarray], most: int = MAX_UNPACKED_BYTES) -> None:
    """Equal contents give equal bytes."""
    content = text.encode("utf-8", "backslashreplace")
    _check_document(path, len(content), content)
    _check_total(path, len(content) + sum(array.nbytes + 128 for array in arrays.values()), most)
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_LEVEL) as packed:
        with packed.open(DOCUMENT, "w") as member:
            member.write(content)
        for name, array in arrays.items():
            with packed.open(name, "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


class Container:
    """A zip file, the folder that one was unpacked into, or the document alone with its arrays beside it."""

    def __init__(self, path: Path, closing: ExitStack, most: int) -> None:
        self._path, self._most, self._unpacked = path, most, 0
        self._arrays: dict[str, np.ndarray] = {}
        self._zip: zipfile.ZipFile | None = None
        self._folder, self._document = (path, DOCUMENT) if path.is_dir() else (path.parent, path.name)
        if not (self._folder / self._document).is_file():
            raise refusal(path, f"it holds no {DOCUMENT}." if path.is_dir() else "there is no such file.")
        if path.is_file():
            file = closing.enter_context(path.open("rb"))
            if file.read(2) == b"PK":
                self._open_zip(closing.enter_context(zipfile.ZipFile(file)))

    def _open_zip(self, packed: zipfile.ZipFile) -> None:
        self._zip, self._members = packed, {each.filename.replace("\\", "/"): each for each in packed.infolist()}
        size = sum(each.file_size for each in packed.infolist())
        _check_total(self._path, size, self._most)
        if size > INFLATION_ALLOWANCE + MAX_INFLATION * self._path.stat().st_size:
            raise refusal(self._path, f"it unpacks to {size:,} bytes, which is over {MAX_INFLATION} times its size.")
        # Zipping a folder puts everything one level down.
        found = sorted((name for name in self._members if PurePosixPath(name).name == DOCUMENT), key=len)
        if not found:
            raise refusal(self._path, f"it is a zip file without an {DOCUMENT}, so it is no Drawbar archive.")
        self._prefix, self._document = found[0].removesuffix(DOCUMENT), DOCUMENT

    def _open(self, name: str) -> tuple[IO[bytes], int]:
        if self._zip is None:
            file = (self._folder / name).resolve()
            is_inside = name == self._document or file.is_relative_to(self._folder.resolve())
            if not (is_inside and file.is_file()):
                raise refusal(self._path, f"{name:.100} is missing from its folder.")
            return file.open("rb"), file.stat().st_size
        if (member := self._members.get(self._prefix + name)) is None:
            raise refusal(self._path, f"{name:.100} is missing from it.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 0x41:
            raise refusal(self._path, f"its {name} is encrypted or oddly compressed. Zip it with plain Deflate.")
        return self._zip.open(member), member.file_size

    def document(self) -> Any:
        file, size = self._open(self._document)
        with file:
            start = file.read(1024)
            if not start.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
                raise refusal(self._path, "it is no Drawbar archive, which is a zip file or the JSON in one.")
            _check_document(self._path, size)
            content = start + file.read(max(size - len(start), 0))
        _check_document(self._path, size, content)
        try:
            text = content.decode(json.detect_encoding(content))
        except UnicodeDecodeError:
            raise refusal(self._path, f"its {DOCUMENT} is not in UTF-8. Save it in that encoding.") from None
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            raise refusal(self._path, f"line {error.lineno} of its {DOCUMENT} is not JSON: {error.msg}.") from None

    def array(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            file, size = self._open(name)
            with file:
                self._unpacked += size
                _check_total(self._path, self._unpacked, self._most)
                self._arrays[name] = self._read_array(name, file, size)
        return self._arrays[name]

    def _read_array(self, name: str, file: IO[bytes], size: int) -> np.ndarray:
        """numpy's own reader evaluates the header, and allocates whatever that asks for."""
        magic = file.read(8)
        length = file.read(2 if magic[6:7] == b"\1" else 4)
        header = file.read(min(int.from_bytes(length, "little"), 4096)).decode("latin-1")
        kind, order, sides = (pattern.search(header) for pattern in _NPY_FIELDS)
        if not (magic.startswith(b"\x93NUMPY") and kind and order and sides):
            raise refusal(self._path, f"its {name} is no .npy file of plain numbers.")
        dtype, shape = np.dtype(kind[1]), tuple(map(int, re.findall(r"\d+", sides[1])))
        count = math.prod(shape) * dtype.itemsize
        if len(magic + length) + len(header) + count != size or (not count and max(shape) > 2**16):
            raise refusal(self._path, f"its {name} is not as long as its header says, so it is damaged.")
        content = io.BytesIO()
        while chunk := file.read(_CHUNK_BYTES):
            content.write(chunk)
        array = np.frombuffer(content.getbuffer(), dtype).reshape(shape, order="F" if order[1] == "True" else "C")
        return array != 0 if dtype.kind == "b" else np.asarray(array, dtype.newbyteorder("="), order="C")


@contextmanager
def open_container(path: Path, most: int = MAX_UNPACKED_BYTES) -> Iterator[Container]:
    try:
        with ExitStack() as closing:
            yield Container(path, closing, most)
    except ArchiveError:
        raise
    except RecursionError:
        raise refusal(path, f"its {DOCUMENT} is nested too deeply.") from None
    except _DAMAGE as error:
        raise refusal(path, f"it is damaged or cut short ({error!s:.100}). Export or copy it again.") from None
    except OSError as error:
        raise refusal(path, f"it cannot be read: {error.strerror or error}.") from None
