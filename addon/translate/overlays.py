"""What the simulation measures for overlays alone. A rig has these gauges only while their overlays are on."""

from __future__ import annotations

from ...solver import Simulation
from ...solver.contact_reports import contact_points
from ..properties import scene_settings
from .rig import Rig


def _contact_points(simulation: Simulation) -> object:
    return contact_points(simulation._world)


def set_overlay_gauges(rig: Rig, *_: object) -> set[str]:
    """Returns the names of those that are on."""
    shown = scene_settings(rig.scene).overlays
    ours = {
        "contact_points": (shown.show_contacts or shown.show_forces) and _contact_points,
        "statistics": shown.show_statistics and Simulation.statistics,
    }
    rig.gauges = {name: gauge for name, gauge in (rig.gauges | ours).items() if gauge}
    return {name for name in ours if name in rig.gauges}
