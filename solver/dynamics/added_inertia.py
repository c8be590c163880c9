"""Keeps light links stable under a tension that the substep is too long for.

A force F on a lever r gives a body the rotational stiffness K = |F| · (r across each axis). The
leapfrog is stable while h²K < 4I, so each principal axis gets A = max(0, h²K − I). The torque
−A (ω⁺ − ω̄)/h acts only on the difference from the smoothed spin ω̄, so slow motion hardly feels it.
"""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import unrotate
from ..math.vectors import ONES, ZERO, Vec3, add_scaled, dot, highest, is_below, length
from .islands import Island
from .ordering import Matrix, Node
from .rows import Rows
from .state import Clock, Rigid

_STIFFNESS_KEPT = 0.9
_SMOOTHING = 0.25
_RAISE_ABOVE = 3.0


@helper
def _root(vector: Vec3) -> Vec3:
    return Vec3(math.sqrt(vector.x), math.sqrt(vector.y), math.sqrt(vector.z))


@helper
def inertia_for(body: Rigid, stiffness: Vec3, clock: Clock) -> Vec3:
    return highest(ZERO, stiffness * (clock.substep * clock.substep) - body.inertia)


@helper
def smooth_spin(body: Rigid, node: Node) -> Vec3:
    """ω̄ in the principal frame, scaled down where A has grown, or the new inertia would bring energy."""
    tiny = body.inertia * 1e-12
    return body.smooth_spin * _root(
        (body.added_inertia + tiny) / (highest(node.added_inertia, body.added_inertia) + tiny)
    )


@helper
def raise_added_inertia(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock) -> bool:
    """Measure K from the rows' impulses. Returns whether some body needed more inertia than it had."""
    for place in range(island.first_node, island.first_node + island.node_count):
        matrix.nodes[matrix.sequence[place]].stiffness = ZERO
    index = island.first_block
    while index >= 0 and not system.blocks[index].is_contact:
        block = system.blocks[index]
        index = block.next_in_island
        for place in range(0 if block.is_coarse else block.slot_count):
            slot = system.slots[block.first_slot + place]
            pull = ZERO
            for row in range(block.row_count):
                direction = system.jacobian[block.first_entry + row * block.slot_count + place].linear
                pull = add_scaled(pull, system.rows[block.first_row + row].impulse, direction)
            arm = unrotate(bodies[slot.body].orientation, slot.arm)
            across = _root(abs(ONES * dot(arm, arm) - arm * arm))
            if bodies[slot.body].is_dynamic:
                matrix.nodes[slot.body].stiffness += across * (length(pull) / clock.kick)
    is_raised = False
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        limit = (body.inertia + node.added_inertia) * _RAISE_ABOVE
        if not is_below(node.stiffness * (clock.substep * clock.substep), limit):
            node.added_inertia = highest(node.added_inertia, inertia_for(body, node.stiffness, clock))
            is_raised = True
    return is_raised


@helper
def loss_and_work(body: Rigid, node: Node) -> tuple[float, float]:
    """The energy that the added inertia dissipates in this substep, and the work that it does on the body."""
    rough = unrotate(body.orientation, body.spin) - smooth_spin(body, node)
    braking = node.added_inertia * rough
    return dot(braking, rough), -0.5 * dot(braking, unrotate(body.orientation, body.spin + body.last_spin))


@helper
def keep_added_inertia(body: Rigid, node: Node) -> None:
    smooth = smooth_spin(body, node)
    body.smooth_spin = add_scaled(smooth, _SMOOTHING, unrotate(body.orientation, body.spin) - smooth)
    body.added_inertia = node.added_inertia
    body.held_stiffness = highest(node.stiffness, body.held_stiffness * _STIFFNESS_KEPT)
