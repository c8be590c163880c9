"""Routes, wheels and shovels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ... import solver
from ...solver.wheel.outline import RoundPart
from .strokes import NO_STROKES, Color, Label, arrows, circle, dots, joined, pointer, strokes
from .survey import Survey

ROUTE_COLOR, _FAULT = (0.3, 0.95, 0.95), (1.0, 0.2, 0.2)
_WHEEL_COLORS = {"SPROCKET": (1.0, 0.3, 0.25), "IDLER": (0.35, 0.6, 1.0), "ROLLER": (0.35, 0.9, 0.4)}
_WHEEL_JOINT = (1.0, 0.75, 0.15)
_SHOVEL_COLORS = {
    "Cutting edge": (1.0, 0.25, 0.2),
    "Top edge": (0.3, 0.6, 1.0),
    "Cutting direction": (1.0, 0.85, 0.2),
    "Front": (0.4, 0.9, 0.4),
}
Marks = tuple[np.ndarray, list[Label]]


def route_marks(survey: Survey, line: solver.Wire | solver.Cable) -> Marks:
    """Each node rides on its body. Straight lines between them show their order, and not the way that is laid."""
    riders = list(zip(line.route, survey.node_carriers[line], strict=True))
    frames = [survey.local_frame(body, node.position, node.orientation) for node, body in riders]
    slots = [survey.slot_of(body) for _, body in riders]
    parts, labels = [], []
    for index, (node, frame, slot) in enumerate(zip(line.route, frames, slots, strict=True)):
        color, place = _FAULT if (line.name, index) in survey.faulty_nodes else ROUTE_COLOR, frame[:3, 3]
        parts.append(dots(place, color, 8, slot))
        if index:
            parts.append(strokes([[frames[index - 1][:3, 3], place]], ROUTE_COLOR, 1.0, slot=(slots[index - 1], slot)))
        if isinstance(node, solver.AroundNode):
            parts.append(circle(place, frame[:3, 2], node.radius / survey.metres_per_unit, color, slot))
        elif isinstance(node, solver.ConnectingNode) or getattr(node, "is_oriented", False):
            parts.append(pointer(place, frame[:3, 2], 30, color, slot))
        kind = getattr(node, "attachment", type(node).__name__.removesuffix("Node"))
        labels.append(Label(f"{index + 1} {kind.title()}", color, slot, place))
    return joined(parts), labels


def _wheel_marks(survey: Survey, wheel: RoundPart, color: Color, text: str) -> Marks:
    if not (wheel.position and wheel.axle and wheel.radius):
        return NO_STROKES, []
    frame, slot = survey.local_frame(wheel.body, wheel.position), survey.slot_of(wheel.body)
    centre, axle, radius = frame[:3, 3], frame[:3, :3] @ wheel.axle, wheel.radius / survey.metres_per_unit
    rim = circle(centre, axle, radius, color, slot)
    spoke = strokes([[centre, rim["ends"]["point"][0, 0]]], color, slot=slot)
    axis = strokes([[centre - radius / 2 * axle, centre + radius / 2 * axle]], color, slot=slot)
    return joined([rim, spoke, axis]), [Label(text, color, slot, centre)] * bool(text)


def wheel_marks(survey: Survey, subject: solver.Track | solver.Wheel) -> Marks:
    if isinstance(subject, solver.Wheel):
        return _wheel_marks(survey, subject, _WHEEL_JOINT, "")
    models = [wheel._model() for wheel in subject.wheels]
    marks = [
        _wheel_marks(survey, wheel, _WHEEL_COLORS[model], model.title() * (model != "ROLLER"))
        for wheel, model in zip(subject.wheels, models, strict=True)
    ]
    return joined(made for made, _ in marks), [label for _, labels in marks for label in labels]


def _shovel_arrows(shovel: solver.Shovel) -> Iterator[tuple[str, Any, Any]]:
    cutting, top = np.array(shovel.cutting_edge), np.array(shovel.top_edge)
    yield "Cutting edge", cutting[0], cutting[1]
    yield "Top edge", top[0], top[1]
    middle, across = cutting.mean(0), cutting[1] - cutting[0]
    rise = top.mean(0) - middle
    reach = 0.25 * (np.linalg.norm(across) + np.linalg.norm(rise))
    for name, tail, way in (
        ("Cutting direction", middle, np.array(shovel.cutting_direction)),
        ("Front", middle + rise / 2, np.cross(rise, across)),
    ):
        yield name, tail, tail + reach * way / max(float(np.linalg.norm(way)), 1e-30)


def shovel_marks(survey: Survey, shovel: solver.Shovel) -> Marks:
    slot, parts, labels = survey.slot_of(shovel.body), [], []
    for name, *ends in _shovel_arrows(shovel):
        tail, head = np.divide(ends, survey.metres_per_unit)
        parts.append(arrows(tail, head, _SHOVEL_COLORS[name], slot, 3.0))
        labels.append(Label(name, _SHOVEL_COLORS[name], slot, head))
    return joined(parts), labels
