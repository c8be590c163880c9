"""The text that says what a conversion left out. It is saved with the file, until the user deletes it."""

from collections.abc import Iterable

import bpy

_NAME = "Drawbar Conversion"


def write_report(lines: Iterable[str]) -> None:
    (bpy.data.texts.get(_NAME) or bpy.data.texts.new(_NAME)).from_string("\n".join(lines))


def report_lines() -> list[str]:
    return bpy.data.texts[_NAME].as_string().splitlines() if _NAME in bpy.data.texts else []
