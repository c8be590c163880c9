"""xacro's arguments, as people type them."""

from __future__ import annotations

import re
from collections.abc import Iterable

_ARGUMENT = re.compile(r"([\w./-]+?):?=(.*)", re.DOTALL)


def parse_arguments(words: Iterable[str]) -> dict[str, str]:
    """Each is name:=value, or name=value."""
    arguments = {}
    for word in words:
        if not (match := _ARGUMENT.fullmatch(word)):
            raise ValueError(f"{word!r} is not an argument such as name:=value")
        arguments[match[1]] = match[2]
    return arguments
