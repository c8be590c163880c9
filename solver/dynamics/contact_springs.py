"""The stiffness of a contact that has a Young's modulus E.

With L the thinner shape's thickness and δ the overlap, the whole contact has the stiffness

    E L                  without the contact area
    E A / L              for a face of area A
    π/4 E l              for a line of length l (Johnson 1985)
    4/3 E √(R δ)         for a point, as Hertz's force over δ;  1/R = 1/Rₐ + 1/R_b,  with half thicknesses for radii
"""

from __future__ import annotations

import math

from ..collision.records import Collider, Contact, ContactPoint, ContactRule
from ..jit import Array, helper
from ..math.vectors import cross, dot, length


@helper
def _spanned(contact: Contact, points: Array[ContactPoint], reach: float) -> tuple[float, float]:
    """The longest distance between the points with a gap under `reach`, and the area of their outline."""
    first, end = contact.first_point, contact.first_point + contact.point_count
    longest = area = 0.0
    for start in range(first, end):
        for tip in range(first, end):
            if max(points[start].gap, points[tip].gap) > reach or start == tip:
                continue
            origin, normal = points[start].arm_b - points[first].arm_b, points[first].normal
            edge, is_outline = points[tip].arm_b - points[start].arm_b, True
            for other in range(first, end):
                offset = points[other].arm_b - points[start].arm_b
                if other != start and other != tip and points[other].gap <= reach:
                    side = dot(cross(edge, offset), normal)
                    is_between = 0.0 <= dot(offset, edge) <= dot(edge, edge)
                    is_outline &= side > 1e-9 * dot(edge, edge) or (side > -1e-9 * dot(edge, edge) and is_between)
            longest = max(longest, length(edge))
            area += 0.5 * dot(cross(origin, edge), normal) if is_outline else 0.0
    return longest, area


@helper
def point_stiffness(
    contact: Contact, points: Array[ContactPoint], rule: ContactRule, a: Collider, b: Collider
) -> float:
    """Shared so that the whole force is the stiffness times the deepest overlap, however many points there are."""
    first, end = contact.first_point, contact.first_point + contact.point_count
    least_gap, shares = math.inf, 0.0
    for index in range(first, end):
        least_gap = min(least_gap, points[index].gap)
    overlap = max(-least_gap - rule.adhesive_overlap, 1e-4 * contact.size)
    for index in range(first, end):
        shares += max(0.0, 1.0 - (points[index].gap - least_gap) / overlap)
    stiffness = 2.0 * contact.size
    if rule.use_contact_area:
        longest, area = _spanned(contact, points, least_gap + overlap)
        radius = 1.0 / (1.0 / a.thickness + 1.0 / b.thickness)
        stiffness = area / (2.0 * contact.size) if area > 1e-3 * longest * longest else 0.25 * math.pi * longest
        stiffness = max(stiffness, 4.0 / 3.0 * math.sqrt(radius * overlap))
    return rule.youngs_modulus * stiffness / shares
