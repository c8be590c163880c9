"""STL files, binary and ASCII."""

from __future__ import annotations

import os
import re
from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .files import Place, decode, line_at, quoted, read_bytes
from .limits import MAX_LENGTH, MAX_MESH_BYTES, MAX_SOLIDS, MAX_TRIANGLES
from .meshes import weld

METRES_PER_UNIT = {"M": 1.0, "DM": 0.1, "CM": 0.01, "MM": 0.001, "UM": 1e-6, "IN": 0.0254, "FT": 0.3048}
_HEADER_BYTES = 84
_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_UNIT = re.compile(r"<\s*+stl\s++unit\s*+=\s*+([^<>\s]*+)\s*+>", re.IGNORECASE)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\x1b-\x1f]")
# Normals are skipped unread: the winding says the same, and exporters write anything for a sliver's.
_FACET_PARTS = (
    ("facet", r"facet(?:\s++normal(?:\s++(?!outer)\S++){0,3})?"),
    ("outer loop", r"outer\s*+loop"),
    *[("vertex and three numbers", r"vertex\s++(\S++)\s++(\S++)\s++((?!vertex|end)\S++)")] * 3,
    ("endloop", r"end\s*+loop"),
    ("endfacet", r"end\s*+facet"),
)
_FACET = re.compile("".join(rf"\s*+{pattern}" for _, pattern in _FACET_PARTS), re.IGNORECASE)
_SOLID = re.compile(r"\s*+solid(.*?)(?=$|\sfacet\s++normal|\send\s?solid)", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"\s*+end\s?solid.*", re.IGNORECASE)
_WORD = re.compile(r"\s*+(.{0,100})")


@dataclass(frozen=True, eq=False)
class StlSolid:
    """Equal corners share a vertex. `metres_per_unit` is None unless the file names its unit."""

    name: str
    vertices: np.ndarray
    triangles: np.ndarray
    metres_per_unit: float | None


def _unit(title: str, place: Place) -> float | None:
    if not (named := _UNIT.search(title)):
        return None
    if named[1].upper() not in METRES_PER_UNIT:
        raise place.error(f"the unit {quoted(named[1])} is unknown. Write one of {', '.join(METRES_PER_UNIT)}.")
    return METRES_PER_UNIT[named[1].upper()]


def _check_count(place: Place, count: int) -> None:
    if count > MAX_TRIANGLES:
        raise place.error(f"it has more than {MAX_TRIANGLES:,} triangles, which is the limit. Export it coarser.")


def _read_binary(path: Path, data: bytes) -> list[StlSolid]:
    place = Place(path)
    if len(data) < _HEADER_BYTES:
        raise place.error("it is neither ASCII STL nor long enough to be binary STL. It may be cut short.")
    declared, (held, spare) = int.from_bytes(data[80:84], "little"), divmod(len(data) - _HEADER_BYTES, 50)
    # Writers that cannot go back to the header leave its count at zero.
    count = held if declared == spare == 0 else declared
    if count > held:
        raise place.error(f"it declares {count:,} triangles but holds only {held:,}. It is cut short, or is not STL.")
    if count < held and not spare and data[_HEADER_BYTES + 50 * count :].strip(b"\0"):
        raise place.error(f"it declares {count:,} triangles but holds {held:,}. Export it again.")
    _check_count(place, count)
    if not count:
        return []
    corners = np.frombuffer(data, _RECORD, count, _HEADER_BYTES)["corners"]
    with np.errstate(invalid="ignore"):
        vertices, triangles = weld(corners)
        if not np.abs(vertices).max() <= MAX_LENGTH:
            number = 1 + int(np.argmin((np.abs(corners) <= MAX_LENGTH).all((1, 2))))
            raise place.error(f"triangle {number:,} has a corner that is not a number, or is beyond {MAX_LENGTH:g}.")
    return [StlSolid("", vertices, triangles, _unit(data[:80].decode("latin-1"), place))]


def _unexpected(path: Path, text: str, offset: int, wanted: str) -> Exception:
    found = _WORD.match(text, offset)
    place = Place(path, line_at(text, found.start(1)))
    if text.find("\n", found.start(1)) < 0 and not _END.match(text, offset) and wanted != "solid":
        return place.error("the file ends before its endsolid. It may be cut short.")
    return place.error(f"{wanted} was expected, but it has {quoted(found[1])}.")


def _explain_facet(path: Path, text: str, offset: int) -> Exception:
    for index, (wanted, pattern) in enumerate(_FACET_PARTS):
        if not (part := re.compile(rf"\s*+{pattern}", re.IGNORECASE).match(text, offset)):
            return _unexpected(path, text, offset, wanted if index else "facet or endsolid")
        offset = part.end()
    return _unexpected(path, text, offset, "facet or endsolid")


def _coordinate(path: Path, facet: re.Match[str], group: int) -> float:
    """Some exporters write the decimal comma of their locale. STL never groups digits, so it can be nothing else."""
    try:
        value = float(facet[group].removesuffix(",").replace(",", ".").replace("−", "-").lower().replace("d", "e"))
    except ValueError:
        value = np.nan
    if not abs(value) <= MAX_LENGTH:
        place = Place(path, line_at(facet.string, facet.start(group)))
        raise place.error(f"the coordinate {quoted(facet[group])} is not a number, or is beyond {MAX_LENGTH:g}.")
    return value


def _read_facets(path: Path, text: str, offset: int) -> tuple[np.ndarray, int]:
    coordinates = array("f")
    while facet := _FACET.match(text, offset):
        try:
            values = [*map(float, facet.groups())]
        except ValueError:
            values = [np.nan]
        if not sum(map(abs, values)) <= MAX_LENGTH:
            values = [_coordinate(path, facet, group) for group in range(1, 10)]
        coordinates.extend(values)
        offset = facet.end()
    return np.frombuffer(coordinates, np.float32).reshape(-1, 3, 3), offset


def _read_ascii(path: Path, text: str) -> list[StlSolid]:
    solids: list[StlSolid] = []
    offset, line, count = 0, 1, 0
    for _ in range(MAX_SOLIDS):
        if not (start := _SOLID.match(text, offset)):
            raise _unexpected(path, text, offset, "solid")
        corners, stop = _read_facets(path, text, start.end())
        if not (end := _END.match(text, stop)):
            raise _explain_facet(path, text, stop)
        unit = _unit(start[1], Place(path, line + text.count("\n", offset, start.end())))
        if len(corners):
            solids.append(StlSolid(_UNIT.sub("", start[1]).strip().strip('"').strip(), *weld(corners), unit))
        offset, line, count = end.end(), line + text.count("\n", offset, end.end()), count + len(corners)
        _check_count(Place(path), count)
        if offset == len(text):
            return solids
    raise Place(path).error(f"it has more than {MAX_SOLIDS:,} solids, which is the limit.")


def _is_binary(data: bytes) -> bool:
    """Many binary files start with "solid" too, but their count and their numbers are not text."""
    if len(data) == _HEADER_BYTES + 50 * int.from_bytes(data[80:84], "little"):
        return True
    # A piece may end in the middle of a character.
    return all(_NOT_TEXT.search(decode(data[:length])) for length in (400, 404))


def read_stl(path: str | os.PathLike[str]) -> list[StlSolid]:
    """The solids that have triangles. Raises `ModelError` if there are none, or the file is damaged."""
    file = Path(path)
    data = read_bytes(file, MAX_MESH_BYTES)
    solids = _read_binary(file, data) if _is_binary(data) else _read_ascii(file, decode(data))
    if not solids:
        raise Place(file).error("it has no triangles.")
    return solids
