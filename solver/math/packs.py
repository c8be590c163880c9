"""Eight numbers or vectors at once, one in each lane. Only kernels compute with them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..jit import Array
from .vectors import Lanes

WIDTH = 8


class Pack(Lanes):
    width = WIDTH


class Pack3:
    width = 3 * WIDTH
    x: Pack
    y: Pack
    z: Pack

    if TYPE_CHECKING:

        def __init__(self, x: Pack, y: Pack, z: Pack) -> None: ...
        def __add__(self, other: Pack3) -> Pack3: ...
        def __sub__(self, other: Pack3) -> Pack3: ...
        def __mul__(self, other: Pack3 | Pack) -> Pack3: ...


NOUGHTS, UNITS = Pack.of([0] * WIDTH), Pack.of([1] * WIDTH)


def _for_kernels() -> Any:
    raise TypeError("packs exist only inside kernels")


def dots(a: Pack3, b: Pack3) -> Pack:
    return _for_kernels()


def crosses(a: Pack3, b: Pack3) -> Pack3:
    return _for_kernels()


def plus_product(base: Pack3, factor: Pack3 | Pack, step: Pack3) -> Pack3:
    """base + factor · step, fused where the processor can."""
    return _for_kernels()


def roots(squares: Pack) -> Pack:
    return _for_kernels()


def where_positive(test: Pack, chosen: Pack, otherwise: Pack) -> Pack:
    return _for_kernels()


def gather(records: Array[Any], places: Array[Any], first: int, fields: str) -> Any:
    """A Pack or a Pack3 for each of these fields, from the records at `places[first : first + WIDTH]`.

    The fields are named with spaces between, follow each other in the record, and hold up to eight numbers
    in all. A negative place reads as zeros.
    """
    return _for_kernels()


def scatter(records: Array[Any], places: Array[Any], first: int, fields: str, values: tuple[Any, ...]) -> None:
    """The reverse of `gather`. A negative place is not written to."""
    _for_kernels()
