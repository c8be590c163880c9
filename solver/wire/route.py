"""The line that a wire's route describes, before any shape has a say."""

from __future__ import annotations

import math

import numpy as np

from .model import AroundNode, Wire

_ARC_STEP = 0.4
# A wire that would turn this little the wrong way merely passes the circle.
_PASSING_BY = 0.2
# In radii of the wire: how far the turns round one node lie from each other.
_PITCH = 2.1


def _signed_radius(wire: Wire, index: int, sides: dict[int, np.ndarray], axis: np.ndarray) -> float:
    node = wire.route[index]
    return node.radius * float(sides[index] @ axis) if isinstance(node, AroundNode) else 0.0


def _turning(wire: Wire, index: int, axis: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The steps into and out of a node as seen along the axis, and the angle from one to the other."""
    into, out = np.diff([node.position for node in wire.route[index - 1 : index + 2]], axis=0)
    into, out = into - (into @ axis) * axis, out - (out @ axis) * axis
    return into, out, math.atan2(np.cross(into, out) @ axis, into @ out)


def _wrap_axes(wire: Wire) -> dict[int, np.ndarray]:
    """For each node that the wire goes round, the axis about which it goes anticlockwise."""
    axes: dict[int, np.ndarray] = {}
    for index, node in enumerate(wire.route):
        if isinstance(node, AroundNode):
            axis = node._axis()
            into, out, angle = _turning(wire, index, axis)
            aside = abs(math.sin(angle)) * min(np.linalg.norm(into), np.linalg.norm(out))
            # Side by side in a block, the sheaves all turn one way.
            if into @ out < 0 and aside < 0.5 * node.radius and index - 1 in axes:
                angle = float(axes[index - 1] @ axis)
            elif into @ out > 0 and aside < 1e-6 * node.radius:
                angle = float(np.cross(into, axis)[2])
            axes[index] = axis * math.copysign(1.0, angle) * (-1 if node.flip else 1)
    return axes


def _arc(wire: Wire, index: int, node: AroundNode, axes: dict[int, np.ndarray], margin: float) -> np.ndarray:
    axis = axes[index]
    into, out, angle = _turning(wire, index, axis)
    if node.radius == 0 or min(np.linalg.norm(into), np.linalg.norm(out)) < 1e-9 * node.radius:
        return np.array([node.position], float)
    # A tangent between two circles leans by the difference of their signed radii over their distance.
    leans = [
        math.asin(np.clip((node.radius - _signed_radius(wire, other, axes, axis)) / np.linalg.norm(step), -1, 1))
        for other, step in ((index - 1, into), (index + 1, out))
    ]
    turn = angle + sum(leans)
    turn = max(turn + math.tau * (node.turns + (turn < -_PASSING_BY)), 0.0)
    ahead = into / np.linalg.norm(into)
    shares = np.linspace(0, 1, 2 + int(turn / _ARC_STEP))[:, None]
    angles = shares * turn - leans[0]
    onward = np.subtract(wire.route[index + 1].position, wire.route[index - 1].position) @ axis
    rise = math.copysign(_PITCH * wire.radius * node.turns, onward) * (shares - 0.5) * axis
    radius = (node.radius + wire.radius) * (1 + margin)
    return node.position + radius * (np.cross(ahead, axis) * np.cos(angles) + ahead * np.sin(angles)) + rise


def route_line(wire: Wire, margin: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Its corners, and the node that each comes from. Circles are wider by the share `margin`."""
    axes = _wrap_axes(wire)
    parts = [
        _arc(wire, index, node, axes, margin) if isinstance(node, AroundNode) else np.array([node.position], float)
        for index, node in enumerate(wire.route)
    ]
    return np.concatenate(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])
