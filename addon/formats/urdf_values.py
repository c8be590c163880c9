"""Names and numbers in URDF's elements, in any letter case and spacing."""

from __future__ import annotations

import math
import re
import unicodedata
from typing import Any

from .files import quoted
from .limits import MAX_LENGTH
from .markup import Element
from .robot import Origin

_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|inf(?:inity)?|nan)", re.IGNORECASE)


def children(element: Element | None, tag: str) -> list[Element]:
    found: list[Any] = [] if element is None else list(element)
    return [each for each in found if each.tag.lower() == tag]


def child(element: Element | None, tag: str) -> Element | None:
    return next(iter(children(element, tag)), None)


def text(element: Element | None, name: str) -> str:
    pairs = () if element is None else element.items()
    return unicodedata.normalize("NFC", next((value.strip() for key, value in pairs if key.lower() == name), ""))


def required_text(element: Element, name: str) -> str:
    if not (value := text(element, name)):
        raise element.place.error(f"<{element.tag}> has no {name}. Give it one.")
    return value


def numbers(element: Element | None, name: str, *counts: int, limit: float | None = MAX_LENGTH) -> Any:
    """A tuple, or None if there is none. Without a `limit` they may be infinite, or not numbers."""
    if not (written := text(element, name)):
        return None
    shown = f"{name}={quoted(written)} of <{element.tag}>"
    # Lists from xacro's expressions come with brackets and commas.
    words = re.split(r"\s*[,;]\s+|\s+", written.replace("−", "-").strip("[]()").strip())
    if len(words) == 1 and words[0].count(",") + 1 in set(counts) - {1, 2}:
        words = words[0].split(",")
    if "$" in written:
        raise element.place.error(f"{shown} has a substitution that cannot be filled in. Write its value.")
    if any(re.search(r"\d,\d", word) for word in words):
        raise element.place.error(f"{shown} has a comma in a number. Write decimal points, and no digit groups.")
    if len(words) not in counts or not all(map(_NUMBER.fullmatch, words)):
        wanted = "a number" if counts == (1,) else f"{counts[0]} numbers"
        raise element.place.error(f"{shown} must be {wanted}.")
    values = tuple(map(float, words))
    if limit is not None and not all(math.fabs(value) <= limit for value in values):
        raise element.place.error(f"{shown} must be finite, and no more than {limit:g}.")
    return values


def number(element: Element | None, name: str, default: Any = None, limit: float | None = MAX_LENGTH) -> Any:
    return (numbers(element, name, 1, limit=limit) or (default,))[0]


def origin_of(element: Element) -> Origin:
    origin = child(element, "origin")
    xyz, rpy = (numbers(origin, name, 3) or (0.0, 0.0, 0.0) for name in ("xyz", "rpy"))
    if quaternion := numbers(origin, "quat_xyzw", 4):  # URDF 1.1
        x, y, z, w = quaternion
        # Half the sum and half the difference of roll and yaw stay well defined at a pitch of 90°.
        plus, minus = math.atan2(z + x, w - y), math.atan2(z - x, w + y)
        pitch = 2 * math.atan2(math.hypot(w + y, z - x), math.hypot(w - y, z + x)) - math.pi / 2
        rpy = (plus - minus, pitch, plus + minus) if any(quaternion) else rpy
    return Origin(xyz, rpy)
