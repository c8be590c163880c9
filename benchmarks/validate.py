"""Runs the validation cases and rewrites the table in docs/validation.md."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from validation import CASES
from validation.case import Case

PAGE = Path(__file__).parents[1] / "docs" / "validation.md"
HEADING = "| Case | Source | Reference | Measured | Error | Allowed | Step (s) |"


def _shown(values: ArrayLike) -> str:
    return ", ".join(f"{value:z.5g}" for value in np.atleast_2d(values)[-1])


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share >= 1e-6 else "< 0.0001%"


def _rows(case: Case) -> Iterator[tuple[str, bool]]:
    for step in case.steps:
        measured, is_judged = case.measure(step), step == case.steps[-1]
        error = case.error(measured)
        cells = [case.name, case.source, _shown(case.reference), _shown(measured), _percent(error)]
        cells += [_percent(case.tolerance) if is_judged else "", f"1/{round(1 / step):,}"]
        yield f"| {' | '.join(cells)} |", error < case.tolerance or not is_judged


def main() -> None:
    rows, verdicts = zip(*(row for case in CASES for row in _rows(case)), strict=True)
    table = "\n".join([HEADING, "|---" * 7 + "|", *rows])
    print(table)
    unfinished = PAGE.with_suffix(".tmp")
    unfinished.write_text(PAGE.read_text(encoding="utf-8").partition(HEADING)[0] + table + "\n", encoding="utf-8")
    unfinished.replace(PAGE)
    sys.exit(None if all(verdicts) else "A case is outside what is allowed.")


if __name__ == "__main__":
    main()
