"""Turns an archive into a rig, the reverse of `translate`. It is drafted first, and then written."""

from __future__ import annotations

from ..archive.contents import Archive
from .bodies import draft_bodies, draft_mouse_springs
from .drafts import Plan
from .emitters import draft_emitters
from .fluids import draft_fluids
from .joints import draft_joints
from .lines import draft_lines
from .probes import draft_probes
from .surroundings import draft_surroundings
from .terrains import draft_terrains
from .vehicles import draft_vehicles

# In this order: later ones refer to what earlier ones added.
_FEATURES = (
    draft_bodies,
    draft_joints,
    draft_lines,
    draft_vehicles,
    draft_terrains,
    draft_emitters,
    draft_fluids,
    draft_mouse_springs,
    draft_probes,
)


def draft_rig(archive: Archive, metres_per_unit: float) -> Plan:
    """The model must have no errors."""
    plan = Plan(archive)
    for feature in _FEATURES:
        feature(plan)
    draft_surroundings(plan, metres_per_unit)
    for control in plan.left_over:
        plan.warn(control.target, f"a rig has no keys for its control {control.call}, so that is left out.")
    return plan
