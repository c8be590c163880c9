"""Drafts wires and cables."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...solver import AroundNode, Cable, EyeNode, WinchNode, Wire
from ..translate.wires import NODE_CLASSES
from .bodies import draft_merging
from .drafts import Draft, Items, Plan, Values, fields_of, local_pose
from .shapes import euler_of
from .signals import MIDDLE, force_limits, held, mapped, pulses, samples, steered

_ELSEWHERE = ("name", "route", "material", "groups", "merge_properties")


def draft_drawn(plan: Plan, role: str, part: Any, values: Values) -> Draft:
    draft = plan.objects[part] = plan.add(role, part.name, kind="DRAWN")
    own = () if role == "terrain" else ("density",)
    draft.settings[role] = {"enabled": True} | plan.substance(part.material, *own) | values
    plan.join_groups(draft, part.groups)
    return draft


def _place(plan: Plan, node: Any) -> Values:
    pose = local_pose(node.body, node.position, node.orientation)
    parent = {"parent": plan.objects.get(node.body), "has_parent": node.body is not None}
    return parent | {"location": pose[:3], "rotation": euler_of(pose[3:])}


def _route(nodes: list[Values]) -> Items:
    """The last node keeps its key when others are added, since that is where a load is tied on."""
    return Items((str(index if index < len(nodes) - 1 else "last"), node) for index, node in enumerate(nodes))


def _winch(plan: Plan, wire: Wire, node: WinchNode) -> Values:
    start = fields_of(node, "enabled", "speed", "min_force", "max_force", "brake_force")
    values = steered(plan.take(wire, "set", node), start, {"speed": MIDDLE})
    return force_limits(values) | {
        "stored_length": node.stored_length,
        "use_motor": values["enabled"],
        "speed": values["speed"],
        "brake_force": mapped(values["brake_force"], lambda force: np.minimum(force, 1e30)),
        "use_brake": mapped(values["brake_force"], lambda force: force > 0),
    }


def _wire_node(plan: Plan, wire: Wire, node: Any) -> Values:
    values = {"type": next(name for name, base in NODE_CLASSES.items() if isinstance(node, base))} | _place(plan, node)
    if isinstance(node, WinchNode):
        return values | _winch(plan, wire, node)
    if isinstance(node, AroundNode):
        return values | fields_of(node, "radius", "flip", "turns", "has_flanges") | {"use_fit": False}
    return values | (fields_of(node, "friction") if isinstance(node, EyeNode) else {})


def _draft_wire(plan: Plan, wire: Wire) -> Draft:
    values = fields_of(wire, without=(*_ELSEWHERE, "length", "break_tension"))
    values |= {"length": wire.length or 0.0, "use_break": wire.break_tension < np.inf}
    if values["use_break"]:
        values["break_tension"] = wire.break_tension
    if cuts := samples(plan.take(wire, "cut_at_share"), "share"):
        values |= {"use_cut": pulses(cuts[0]), "cut_position": held(*cuts)}
    values["route"] = _route([_wire_node(plan, wire, node) for node in wire.route])
    return draft_drawn(plan, "wire", wire, values)


def _draft_cable(plan: Plan, cable: Cable) -> Draft:
    values = fields_of(cable, without=_ELSEWHERE)
    for elasticity in (values[name] for name in ("stretch", "bend", "twist")):
        elasticity["use_yield"] = elasticity["yield_stress"] < np.inf
        if not elasticity["use_yield"]:
            del elasticity["yield_stress"]
    values["route"] = _route(
        [{"type": node.attachment, "is_oriented": node.is_oriented} | _place(plan, node) for node in cable.route]
    )
    return draft_drawn(plan, "cable", cable, values)


def draft_lines(plan: Plan) -> None:
    for wire in plan.model.wires:
        draft_merging(_draft_wire(plan, wire), wire)
    for cable in plan.model.cables:
        draft_merging(_draft_cable(plan, cable), cable)
