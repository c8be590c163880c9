"""A sweep's variants, what has become of each, and the table of that."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
from collections.abc import Sequence
from pathlib import Path

from ...solver.atomic import replacing
from ...solver.measure.tables import heading, write_table
from .assignments import Assignment, Variation, unquoted
from .variants import Outcome, Variant

_VERSION = 1
_FIGURES = ("final", "min", "max", "mean")


def _plain(text: str) -> float | str:
    try:
        number = float(text)
    except ValueError:
        return unquoted(text)
    return text if not math.isfinite(number) else int(number) if number.is_integer() and abs(number) < 1e15 else number


def make_variants(shared: object, variations: Sequence[Variation], seeds: Sequence[int | None]) -> list[Variant]:
    """Every combination. `shared` is all else that decides a result."""
    variants = {}
    for *values, seed in itertools.product(*(variation.values for variation in variations), seeds):
        assignments = tuple(Assignment(each.path, str(value)) for each, value in zip(variations, values, strict=True))
        settings = {path: _plain(value) for path, value in assignments}
        key = hashlib.sha256(json.dumps([shared, settings, seed], sort_keys=True).encode()).hexdigest()[:16]
        variants[key] = Variant(key, assignments, seed)  # type: ignore[arg-type]
    return list(variants.values())


def label_of(variant: Variant) -> str:
    return " ".join([*map(str, variant.assignments), *([] if variant.seed is None else [f"seed={variant.seed}"])])


class Results:
    """Each finished variant has its files in a folder beside the table, which is how a rerun knows of it."""

    def __init__(self, table: Path, variants: Sequence[Variant], suffixes: Sequence[str]) -> None:
        self._table, self._variants, self._suffixes = table, variants, suffixes
        self.folder = table.resolve().with_name(f"{table.stem}.variants")
        self.outcomes = {variant: outcome for variant in variants if (outcome := self._finished(variant))}

    def _finished(self, variant: Variant) -> Outcome | None:
        try:
            stored = json.loads((self.folder / f"{variant.key}.json").read_bytes())
            has_files = all((self.folder / f"{variant.key}{suffix}").is_file() for suffix in self._suffixes)
            return stored["outcome"] if has_files and stored["version"] == _VERSION else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def add(self, variant: Variant, outcome: Outcome) -> None:
        self.outcomes[variant] = outcome
        if outcome["status"] == "ok":
            stored = {"version": _VERSION, "settings": label_of(variant), "outcome": outcome}
            with replacing(self.folder / f"{variant.key}.json") as file:
                file.write(json.dumps(stored, indent=1).encode())

    def _row(self, number: int, variant: Variant) -> dict[str, object]:
        outcome = self.outcomes.get(variant, {"status": "pending", "message": ""})
        row: dict[str, object] = {"variant": number}
        for path, value in variant.assignments:
            degrees = _plain(value.removesuffix("deg").removesuffix("°"))
            is_angle = isinstance(_plain(value), str) and not isinstance(degrees, str)
            row |= {heading(path, "deg"): degrees} if is_angle else {path: _plain(value)}
        row |= {} if variant.seed is None else {"seed": variant.seed}
        row["status"] = outcome["status"]
        if outcome["status"] == "ok":
            for name, summary in outcome["readings"].items():
                row |= {heading(f"{name} {figure}", summary["unit"]): summary[figure] for figure in _FIGURES}
            row |= {"simulated [s]": outcome["simulated_s"], "solve [s]": outcome["solve_s"]}
            row |= {suffix[1:]: f"{self.folder.name}/{variant.key}{suffix}" for suffix in self._suffixes}
        return row | {"message": outcome["message"]}

    def write_table(self) -> None:
        rows = [self._row(number, variant) for number, variant in enumerate(self._variants, 1)]
        header = list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))
        write_table(self._table, header, ([row.get(name, "") for name in header] for row in rows))
