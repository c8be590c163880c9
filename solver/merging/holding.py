"""Whether bonds can take a change of load, were all on their other sides fixed.

From their stored forces, a few sweeps look for ones that balance the change within their friction cones.
"""

from __future__ import annotations

import math

from ..dynamics.state import REFERENCE_GRAVITY, Rigid
from ..jit import helper
from ..math.rotations import unrotate
from ..math.vectors import Vec3, Vec6, add_scaled, cross, dot, length
from .bonds import next_bond
from .motion import TOUCHING
from .records import Merged

_SWEEPS = 40
# What may stay unbalanced: a share of gravity, and one of the change.
_LEFT_OF_GRAVITY, _LEFT_OF_CHANGE = 0.01, 0.02


@helper
def add_props(merged: Merged, bond: int, body: int, centre: Vec3, count: int) -> int:
    """Those of a bond under one of its bodies, with arms from a centre in the host's frame."""
    contact, turn, rest = merged.contacts[bond], merged.bonds[bond].turn, merged.rests[body]
    sign, other = 1.0 if body == contact.body_b else -1.0, merged.rests[contact.body_a + contact.body_b - body]
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point, prop = merged.points[index], merged.props[count]
        if point.normal_force != 0.0 or point.gap < TOUCHING * contact.size:
            prop.arm = rest.seat_position - centre + unrotate(turn, point.arm_b if sign > 0.0 else point.arm_a)
            prop.normal, prop.drag = unrotate(turn, point.normal) * sign, unrotate(turn, point.friction_force) * sign
            prop.friction, prop.push = point.friction, point.normal_force
            prop.adhesion = max(rest.normal_adhesion, other.normal_adhesion) / contact.point_count - min(prop.push, 0.0)
            prop.grip = max(rest.tangential_adhesion, other.tangential_adhesion) / contact.point_count
            count += 1
    return count


@helper
def can_take(merged: Merged, count: int, mass: float, radius: float, change: Vec6) -> bool:
    """The props, for a body that is taken as a ball, since its inertia has no bearing on the answer."""
    force, torque, squared = change.linear, change.angular, radius * radius
    allowed = _LEFT_OF_GRAVITY * mass * REFERENCE_GRAVITY + _LEFT_OF_CHANGE * (length(force) + length(torque) / radius)
    for _ in range(_SWEEPS):
        if length(force) + length(torque) / radius <= allowed:
            return True
        for index in range(count):
            prop = merged.props[index]
            lever, unbalanced = cross(prop.arm, prop.normal), force + cross(torque, prop.arm) / squared
            lifting = dot(unbalanced, prop.normal)
            push = max(prop.push - lifting / (1.0 + dot(lever, lever) / squared), -prop.adhesion)
            drag = prop.drag - add_scaled(unbalanced, -lifting, prop.normal) / (1.0 + dot(prop.arm, prop.arm) / squared)
            limit = prop.friction * max(push, 0.0) + prop.grip
            drag *= min(1.0, limit / max(length(drag), 1e-300))
            step = add_scaled(drag - prop.drag, push - prop.push, prop.normal)
            prop.push, prop.drag, force, torque = push, drag, force + step, torque + cross(prop.arm, step)
    return length(force) + length(torque) / radius <= allowed


@helper
def member_holds(merged: Merged, index: int, body: Rigid, change: Vec6) -> bool:
    rest, count = merged.rests[index], 0
    bond = rest.first_bond
    while bond >= 0:
        if merged.bonds[bond].is_alive:
            count = add_props(merged, bond, index, rest.seat_position, count)
        bond = next_bond(merged, bond, index)
    return can_take(merged, count, body.mass, rest.reach, change)


@helper
def bond_strength(merged: Merged, index: int) -> tuple[float, float]:
    """The sum of a member's normal forces, and the least friction under any."""
    total, friction, bond = 0.0, math.inf, merged.rests[index].first_bond
    while bond >= 0:
        contact = merged.contacts[bond]
        for place in range(
            contact.first_point, contact.first_point + (contact.point_count if merged.bonds[bond].is_alive else 0)
        ):
            if merged.points[place].normal_force > 0.0:
                total, friction = (
                    total + merged.points[place].normal_force,
                    min(friction, merged.points[place].friction),
                )
        bond = next_bond(merged, bond, index)
    return total, min(friction, 1.0)
