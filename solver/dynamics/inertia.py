"""Products with a body's inertia."""

from __future__ import annotations

from ..jit import helper
from ..math.rotations import rotate, turned, unrotate
from ..math.vectors import ONES, Quat, Vec3, Vec6, add_scaled, cross, dot
from .state import Rigid


@helper
def along_axes(orientation: Quat, factors: Vec3, vector: Vec3) -> Vec3:
    """R · diag(factors) · Rᵀ · vector."""
    return rotate(orientation, factors * unrotate(orientation, vector))


@helper
def spin_from(body: Rigid, angular_impulse: Vec3) -> Vec3:
    spin = add_scaled(body.inverse_inertia_x * angular_impulse.x, angular_impulse.y, body.inverse_inertia_y)
    return add_scaled(spin, angular_impulse.z, body.inverse_inertia_z)


@helper
def response(body: Rigid, impulse: Vec6) -> Vec6:
    return Vec6(body.inverse_mass * impulse.linear, spin_from(body, impulse.angular))


@helper
def mobility(body: Rigid, direction: Vec6) -> float:
    return dot(response(body, direction), direction)


@helper
def can_tumble(body: Rigid) -> bool:
    """About a single free axis, the locks take all of the gyroscopic torque. A minor body's is negligible."""
    return not body.is_minor and (not body.is_locked or dot(body.freedom.angular, body.freedom.angular) > 1.0)


# Euler's equations in the principal frame:  ω̇ = −I⁻¹ (ω × I ω),  so  ω̇₁ = (I₂ − I₃)/I₁ · ω₂ω₃  and so on
@helper
def gyroscopic_factors(inertia: Vec3) -> Vec3:
    return cross(inertia, ONES) / inertia


@helper
def crossed_products(spin: Vec3) -> Vec3:
    return Vec3(spin.y, spin.z, spin.x) * Vec3(spin.z, spin.x, spin.y)


@helper
def gyroscopic_rate(inertia: Vec3, local_spin: Vec3) -> Vec3:
    return gyroscopic_factors(inertia) * crossed_products(local_spin)


@helper
def look_ahead(body: Rigid, velocity: Vec3, spin: Vec3, substep: float) -> None:
    body.lookahead = Vec6(velocity, spin)
    body.next_position = add_scaled(body.position, substep, velocity)
    body.next_orientation = turned(body.orientation, spin * substep)
