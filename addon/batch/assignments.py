"""The text of `--set`, `--vary` and `--seeds`."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

MAX_VARIANTS = 100_000
MAX_SEED = 2**31 - 1
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
_ASSIGNMENT = re.compile(rf"((?:\[{_QUOTED}\]|[^=])+?)=(.*)", re.DOTALL)
_ITEM = re.compile(rf"\s*({_QUOTED}|\([^()]*\)|\[[^\[\]]*\]|[^,]*?)\s*(,|\Z)", re.DOTALL)
_NUMBER = r"\s*([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?(deg|°)?")


class Assignment(NamedTuple):
    path: str
    value: str

    def __str__(self) -> str:
        return f"{self.path}={self.value}"


class Variation(NamedTuple):
    path: str
    values: list[str]


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def parse_assignment(text: str) -> Assignment:
    """These all raise ValueError with words for the user."""
    match = _ASSIGNMENT.fullmatch(text)
    if not match or not match[1].strip():
        raise ValueError(f"{text!r} is not a property and its value, such as Load.mass=500")
    return Assignment(match[1].strip(), match[2].strip())


def split_items(text: str) -> list[str]:
    """At the commas that are not in quotes or brackets."""
    items = []
    for match in _ITEM.finditer(text):
        items.append(match[1])
        if not match[2]:
            break
    return items


def _check_count(count: int | Decimal) -> None:
    if count > MAX_VARIANTS:
        raise ValueError(f"that gives {count:,.0f} variants; the limit is {MAX_VARIANTS:,}")


def _expanded(item: str, room: int) -> list[str]:
    if not (match := _RANGE.fullmatch(item)):
        return [item]
    first, last, step = (Decimal(text or 1) for text in match.groups()[:3])
    if not step or (last - first) / step < 0:
        raise ValueError(f"{item!r} never gets from its first value to its last. Write FIRST:LAST:STEP")
    _check_count(MAX_VARIANTS - room + (last - first) / step + 1)
    return [f"{first + index * step:f}{match[4] or ''}" for index in range(int((last - first) / step) + 1)]


def parse_variation(text: str) -> Variation:
    path, listed = parse_assignment(text)
    values: list[str] = []
    for item in split_items(listed):
        if not item:
            raise ValueError(f"{text!r} has an empty value. Write a list such as 1,2,5 or a range such as 0:10:2")
        values += _expanded(item, MAX_VARIANTS - len(values))
    return Variation(path, list(dict.fromkeys(values)))


def parse_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for item in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,10})\s*(?:[-:]\s*(\d{1,10})\s*)?", item)
        if not match or not int(match[1]) <= int(match[2] or match[1]) <= MAX_SEED:
            raise ValueError(f"{text!r} is not a list of seeds such as 1-10 or 3,7, from 0 to {MAX_SEED:,}")
        span = range(int(match[1]), int(match[2] or match[1]) + 1)
        _check_count(len(seeds) + len(span))
        seeds += span
    return list(dict.fromkeys(seeds))
