"""Sums what one fluid does to the part of a hull that is in it. All is in the hull's frame.

On a wet triangle with the heads hᵢ at its corners xᵢ, and H their sum, the pressure gives the force −ρ g A H n / 3
at Σ xᵢ (hᵢ + H) / 4H. With w the fluid's velocity past it, of which wₙ is along n and wₜ across:

    pressure drag  ½ ρ Cₚ A |wₙ| wₙ n       viscous drag  ½ ρ Cᵥ A |wₜ| wₜ       lift  ½ ρ Cₗ A |wₜ| wₙ n
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import Array, helper
from ..math.vectors import ONES, ZERO, ZERO6, Vec3, Vec6, add_scaled, cross, dot, with_lane
from .records import Floater, Hulls

# In `Hulls.sums`: the added mass and the drag's damping, both per density.
MASS_SUMS, DRAG_SUMS, SUM_LINES = 0, 6, 12


class Moments(NamedTuple):
    """Of weights at points r: their sum, that of r, and those of its squares and of r.x r.y, r.y r.z and r.z r.x."""

    total: float
    first: Vec3
    squares: Vec3
    products: Vec3


class Wetting(NamedTuple):
    """Per density, and the buoyancy also per gravity."""

    buoyancy: Vec6
    drag: Vec6
    volume: float
    area: float
    # The share of that which is inside the pool, and the fluid's mean velocity there.
    share: float
    velocity: Vec3
    waterplane: Moments


@helper
def _with_point(moments: Moments, weight: float, point: Vec3) -> Moments:
    weighted = point * weight
    products = moments.products + weighted * Vec3(point.y, point.z, point.x)
    return Moments(moments.total + weight, moments.first + weighted, moments.squares + weighted * point, products)


@helper
def spread_along(moments: Moments, way: Vec3) -> Vec3:
    """Σ r (r · way)."""
    squares, products = moments.squares, moments.products
    crossed = products * Vec3(way.y, way.z, way.x) + Vec3(products.z * way.z, products.x * way.x, products.y * way.y)
    return squares * way + crossed


@helper
def _with_waterline(moments: Moments, start: Vec3, end: Vec3, up: Vec3) -> Moments:
    """Adds the triangle between it and the origin. Three points at the sides' middles integrate squares exactly."""
    third = dot(cross(start, end), up) / 6.0
    return _with_point(
        _with_point(_with_point(moments, third, start * 0.5), third, end * 0.5), third, (start + end) * 0.5
    )


@helper
def _head_sums(a: Vec3, b: Vec3, c: Vec3, heads: Vec3, area: float) -> tuple[float, Vec3]:
    """The integrals of the head, and of the head times the place."""
    total = dot(heads, ONES)
    return area * total / 3.0, (a * (heads.x + total) + b * (heads.y + total) + c * (heads.z + total)) * (area / 12.0)


@helper
def _add_outer(sums: Array[Vec6], first: int, left: Vec6, right: Vec6) -> None:
    for lane in range(6):
        sums[first + lane] = add_scaled(sums[first + lane], left[lane], right)


@helper
def _add_point_dampers(sums: Array[Vec6], dampers: Moments) -> None:
    """Ones that resist motion in all directions alike."""
    for axis in range(3):
        way = with_lane(ZERO, axis, 1.0)
        sums[DRAG_SUMS + axis] += Vec6(way * dampers.total, cross(dampers.first, way))
        turning = way * dot(dampers.squares, ONES) - spread_along(dampers, way)
        sums[DRAG_SUMS + 3 + axis] += Vec6(cross(way, dampers.first), turning)


@helper
def wet_hull(hulls: Hulls, floater: Floater, motion: Vec6, up: Vec3) -> Wetting:
    """`hulls.flows` must hold the fluid at its vertices. Fills `hulls.sums`."""
    flows, sums, buoyancy, drag, mean_velocity = hulls.flows, hulls.sums, ZERO6, ZERO6, ZERO
    dampers = waterplane = Moments(0.0, ZERO, ZERO, ZERO)
    wet_area = inside_area = volume = 0.0
    for line in range(SUM_LINES):
        sums[line] = ZERO6
    for index in range(floater.first_panel, floater.first_panel + floater.panel_count):
        panel = hulls.panels[index]
        one, two, three = panel.a, panel.b, panel.c
        wet = int(flows[one].depth > 0.0) + int(flows[two].depth > 0.0) + int(flows[three].depth > 0.0)
        if wet == 0:
            continue
        while wet < 3 and (flows[one].depth > 0.0) != (wet == 1):
            one, two, three = two, three, one
        at_a, at_b, at_c, first = flows[one], flows[two], flows[three], floater.first_vertex
        a, b, c = hulls.vertices[first + one], hulls.vertices[first + two], hulls.vertices[first + three]
        area, middle, normal = panel.area, panel.middle, panel.entry.linear
        if wet == 3:
            head, moment = _head_sums(a, b, c, Vec3(at_a.head, at_b.head, at_c.head), area)
            depths = area * (at_a.depth + at_b.depth + at_c.depth)
        else:
            to_b, to_c = at_a.depth / (at_a.depth - at_b.depth), at_a.depth / (at_a.depth - at_c.depth)
            p, q = add_scaled(a, to_b, b - a), add_scaled(a, to_c, c - a)
            if wet == 1:
                area, middle, waterplane = area * to_b * to_c, (a + p + q) / 3.0, _with_waterline(waterplane, q, p, up)
                head, moment = _head_sums(a, p, q, Vec3(at_a.head, 0.0, 0.0), area)
                depths = area * at_a.depth
            else:
                near, far = area * (1.0 - to_b), area * to_b * (1.0 - to_c)
                head, moment = _head_sums(p, b, c, Vec3(0.0, at_b.head, at_c.head), near)
                more_head, more_moment = _head_sums(p, c, q, Vec3(0.0, at_c.head, 0.0), far)
                head, moment, area = head + more_head, moment + more_moment, near + far
                depths = near * at_b.depth + area * at_c.depth
                middle = ((p + b + c) * near + (p + c + q) * far) / max(3.0 * area, 1e-300)
                waterplane = _with_waterline(waterplane, p, q, up)
        buoyancy -= Vec6(normal * head, cross(moment, normal))
        volume -= depths * dot(normal, up) / 3.0
        velocity = (at_a.velocity + at_b.velocity + at_c.velocity) / 3.0
        wet_area, mean_velocity = wet_area + area, add_scaled(mean_velocity, area, velocity)
        inside_area += area * (int(at_a.is_inside) + int(at_b.is_inside) + int(at_c.is_inside)) / 3.0
        passing, entry = velocity - motion.linear - cross(motion.angular, middle), Vec6(normal, cross(middle, normal))
        head_on = dot(passing, normal)
        sliding = math.sqrt(max(dot(passing, passing) - head_on * head_on, 0.0))
        rubbing = 0.5 * area * panel.viscous_drag * sliding
        facing = 0.5 * area * (panel.pressure_drag * abs(head_on) + panel.lift * sliding) - rubbing
        force = add_scaled(passing * rubbing, facing * head_on, normal)
        # The fluid's own acceleration pushes the added mass along too.
        surge = floater.added_mass * area * dot(at_a.acceleration + at_b.acceleration + at_c.acceleration, normal) / 3.0
        drag = add_scaled(drag + Vec6(force, cross(middle, force)), surge, panel.potential)
        dampers = _with_point(dampers, rubbing, middle)
        _add_outer(sums, DRAG_SUMS, entry, entry * facing)
        _add_outer(sums, MASS_SUMS, entry, panel.potential * area)
    _add_point_dampers(sums, dampers)
    whole = max(wet_area, 1e-300)
    return Wetting(buoyancy, drag, max(volume, 0.0), wet_area, inside_area / whole, mean_velocity / whole, waterplane)
