"""Drafts the scene's probes."""

from __future__ import annotations

from typing import Any

from ...solver.measure.readings import winches_of
from .drafts import Draft, Items, Plan


def _object_of(plan: Plan, part: Any) -> Draft | None:
    """A part that has no object of its own is a setting on another's."""
    holders = (part, *(getattr(part, name, None) for name in ("follower", "body", "chassis")))
    return next((plan.objects[holder] for holder in holders if holder in plan.objects), None)


def draft_probes(plan: Plan) -> None:
    items = Items()
    for probe in plan.archive.probes:
        items[probe._title()] = {
            "name": probe._title(),
            "reading": probe.reading,
            "object": _object_of(plan, probe.subject),
            "other": _object_of(plan, probe.other),
            "component": probe.component or "ALL",
            "axis": (probe.axis or "first").upper(),
            "winch": "LAST" if probe.winch and probe.winch is not winches_of(probe.subject)[0] else "FIRST",
            "station": probe.station,
        }
    plan.scene.settings["recording"] = {"probes": items}
