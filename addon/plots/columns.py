"""Reads the numeric columns of a CSV table, also after a spreadsheet has saved it."""

from __future__ import annotations

import csv
import json
import math
import re
from array import array
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from ...solver import DrawbarError, Problem
from ...solver.measure.recording import Column
from ...solver.measure.tables import FORMULA_STARTS, heading

MAX_TABLE_BYTES = 2**31
_SAMPLE_BYTES = 2**18
_BLANKS = {"", "-", "n/a", "#n/a", "na", "null", "none"}
_HEADING = re.compile(r"(.*?)\s*\[([^\[\]]*[^\[\]\d][^\[\]]*)\]", re.DOTALL)


def _refusal(path: Path, message: str) -> DrawbarError:
    return DrawbarError([Problem(str(path), message)])


def _number(cell: str, has_decimal_comma: bool) -> float | None:
    text = cell.strip().replace("−", "-")
    try:
        return float(text.replace(",", ".") if has_decimal_comma else text)
    except ValueError:
        return math.nan if text.lower() in _BLANKS else None


def _delimiter(sample: str) -> str:
    """Commas may be decimal, so the others come first."""
    lines = [line for line in re.sub(r'"[^"]*"', "", sample).splitlines() if line.strip()]
    return next((mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)), ",")


def _rows(path: Path) -> Iterator[tuple[int, list[str], list[float | None]]]:
    """Those that are not blank or comments: the number of the line, its cells, and those as numbers."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    encoding = json.detect_encoding(sample)
    delimiter = _delimiter(sample.decode(encoding, "replace"))
    with path.open(encoding=encoding, errors="replace", newline="") as text:
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if "".join(row).strip(" \t\x1a\0") and not row[0].startswith("#"):
                    yield reader.line_num, row, [_number(cell, delimiter != ",") for cell in row]
        except csv.Error as error:
            raise _refusal(path, f"line {reader.line_num} is not CSV: {error}.") from None


def _column(title: str, values: array[float]) -> Column:
    title = title.strip()
    title = title[1:] if title.startswith("'") and title[1:].lstrip(" ").startswith(FORMULA_STARTS) else title
    match = _HEADING.fullmatch(title)
    return Column(match[1] if match else title, match[2] if match else "", np.array(values))


def read_columns(path: Path) -> list[Column]:
    """The header is the last row before the numbers begin. Columns of text are left out, and empty cells are NaN."""
    if not path.is_file():
        raise _refusal(path, "there is no such file.")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise _refusal(path, f"it has {path.stat().st_size:,} bytes; the limit is {MAX_TABLE_BYTES:,}.")
    header: list[str] = []
    columns: list[array[float]] = []
    first_texts: dict[int, tuple[int, str]] = {}
    for line, row, numbers in _rows(path):
        if not columns and not any(number is not None and math.isfinite(number) for number in numbers):
            header = row
            continue
        if not header or "".join(row[len(header) :]).strip():
            raise _refusal(path, f"line {line} has cells without a heading. Name each column in a row above.")
        columns = columns or [array("d") for _ in header]
        for index, values in enumerate(columns):
            number = numbers[index] if index < len(row) else math.nan
            if number is None:
                first_texts.setdefault(index, (line, row[index]))
            values.append(math.nan if number is None else number)
    numeric = [index for index, values in enumerate(columns) if np.isfinite(values).any()]
    for index in (index for index in numeric if index in first_texts):
        line, cell = first_texts[index]
        raise _refusal(path, f"line {line} has {cell:.40} under {header[index]:.80}. Give a plain number there.")
    if len(numeric) < 2:
        raise _refusal(path, "it is no CSV table with two or more columns of numbers under a header.")
    return [_column(header[index], columns[index]) for index in numeric]


def matching(columns: list[Column], pattern: str, path: Path) -> list[Column]:
    """By heading, by name, by the probe's name, or by a pattern with * and ?, in any case."""
    wanted = pattern.casefold()
    found = [
        column
        for column in columns
        if wanted in (heading(column.name, column.unit).casefold(), re.sub(r"\.[wxyz]$", "", column.name.casefold()))
        or fnmatchcase(column.name.casefold(), wanted.replace("[", "[[]"))
    ]
    if not found:
        raise _refusal(path, f"it has no column {pattern!r}. It has: {', '.join(each.name for each in columns):.2000}.")
    return found
