"""A hollow cylinder or cone is tried as a solid one, and as a ring of convex sectors if the hole matters."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import clamp
from ..math.vectors import X_AXIS, Z_AXIS, Vec3, cross, dot, length, with_lane
from .records import BOX, HULL, SECTOR, SECTORS, TRIANGLE, Collider, Contact
from .separation import separation_along
from .support import SECTOR_SINE, flank_normal

_STEP_COSINE, _STEP_SINE = math.cos(math.tau / SECTORS), math.sin(math.tau / SECTORS)
# How far a normal may lean towards a neighbouring sector, for a face that lies nearly flat on the rim.
_LEAN = 0.02


@helper
def is_on_wall(shape: Collider, point: Vec3, gap: float) -> bool:
    """Whether a contact with the solid shape is also one with the hollow one."""
    share = clamp(0.5 + 0.5 * point.z / shape.half_size.z, 0.0, 1.0)
    hole = shape.bottom_radius + share * (shape.top_radius - shape.bottom_radius) - shape.wall
    return gap > -0.25 * shape.thickness and math.hypot(point.x, point.y) >= hole


@helper
def first_sector(shape: Collider, other: Collider, view: Contact, parts: Array[Collider], index: int) -> Collider:
    """It faces a round shape squarely, which then rolls in the hole as on the true surface."""
    parts[index] = shape
    sector, across = parts[index], with_lane(view.position, 2, 0.0)
    has_corners = BOX <= other.kind <= HULL or other.kind >= TRIANGLE
    sector.kind = SECTOR
    sector.spoke = X_AXIS if has_corners or length(across) < 1e-9 * shape.reach else across / length(across)
    return sector


@helper
def turn_sector(sector: Collider) -> None:
    sector.spoke = sector.spoke * _STEP_COSINE + cross(Z_AXIS, sector.spoke) * _STEP_SINE


@helper
def nearest_side(sector: Collider, other: Collider, view: Contact, vertices: Array[Vec3]) -> tuple[Vec3, bool]:
    """The sector's free side that the other shape is furthest beyond, and whether the two may touch at all."""
    outward, tangent = flank_normal(sector, sector.spoke), cross(Z_AXIS, sector.spoke)
    best, best_separation = outward, -math.inf
    for trial in range(6):
        side = (outward if trial < 2 else Z_AXIS if trial < 4 else tangent) * (2.0 * (trial & 1) - 1.0)
        separation = separation_along(sector, other, view, vertices, side)
        if separation > view.margin:
            return best, False
        if separation > best_separation and trial < 4:
            best, best_separation = side, separation
    return best, True


@helper
def is_exposed(sector: Collider, normal: Vec3) -> bool:
    """False for a normal that leaves the sector through one of its neighbours."""
    across = math.hypot(normal.x, normal.y)
    return abs(dot(normal, cross(Z_AXIS, sector.spoke))) <= 1.01 * SECTOR_SINE * across + _LEAN * abs(normal.z)
