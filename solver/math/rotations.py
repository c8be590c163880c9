"""Unit quaternions (w, x, y, z) and the frames they span, for kernels."""

from __future__ import annotations

import math

from ..jit import helper
from .vectors import Quat, Vec3, add_scaled, cross, dot, length


@helper
def rotate(rotation: Quat, vector: Vec3) -> Vec3:
    twice = cross(rotation.xyz, vector) * 2.0
    return add_scaled(vector, rotation.w, twice) + cross(rotation.xyz, twice)


@helper
def inverse(rotation: Quat) -> Quat:
    return rotation * Quat(1.0, -1.0, -1.0, -1.0)


@helper
def unrotate(rotation: Quat, vector: Vec3) -> Vec3:
    return rotate(inverse(rotation), vector)


@helper
def compose(outer: Quat, inner: Quat) -> Quat:
    """The rotation that applies `inner`, then `outer`."""
    vector = inner.xyz * outer.w + outer.xyz * inner.w + cross(outer.xyz, inner.xyz)
    return Quat(outer.w * inner.w - dot(outer.xyz, inner.xyz), vector.x, vector.y, vector.z)


@helper
def turned(orientation: Quat, turn: Vec3) -> Quat:
    """`orientation` after the rotation vector `turn`, given in the world."""
    squared = dot(turn, turn)
    if squared < 1e-3:  # the series is exact to rounding here, and much cheaper
        cosine = 1.0 - squared * (1 / 8 - squared * (1 / 384 - squared / 46080))
        half = turn * (0.5 - squared * (1 / 48 - squared * (1 / 3840 - squared / 645120)))
    else:
        angle = math.sqrt(squared)
        cosine = math.cos(0.5 * angle)
        half = turn * (math.sin(0.5 * angle) / angle)
    result = compose(Quat(cosine, half.x, half.y, half.z), orientation)
    return result / length(result)


@helper
def rotation_vector(rotation: Quat) -> Vec3:
    """Axis times angle, the short way round."""
    sine = length(rotation.xyz)
    scale = 2.0 if sine < 1e-9 else 2.0 * math.atan2(sine, abs(rotation.w)) / sine
    return rotation.xyz * math.copysign(scale, rotation.w)


@helper
def from_axes(x: Vec3, y: Vec3, z: Vec3) -> Quat:
    """Shepperd's method: of the four rows of 4·q·qᵀ, normalise the one with the largest diagonal."""
    if x.x + y.y + z.z >= max(x.x, y.y, z.z):
        row = Quat(1.0 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x)
    elif x.x >= max(y.y, z.z):
        row = Quat(y.z - z.y, 1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z)
    elif y.y >= z.z:
        row = Quat(z.x - x.z, x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y)
    else:
        row = Quat(x.y - y.x, z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z)
    return row / length(row)


@helper
def perpendicular(direction: Vec3) -> Vec3:
    """A unit vector across the unit vector `direction` (Duff et al. 2017)."""
    sign = math.copysign(1.0, direction.z)
    scale = -direction.x / (sign + direction.z)
    return Vec3(1.0 + sign * direction.x * scale, sign * direction.y * scale, -sign * direction.x)


@helper
def clamp(value: float, lower: float, upper: float) -> float:
    return lower if value < lower else upper if value > upper else value
