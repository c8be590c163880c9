"""Sums the force fields on each body."""

from __future__ import annotations

from ..dynamics.state import Rigid
from ..jit import Array, Record, helper, kernel
from ..math.rotations import rotate
from ..math.vectors import Z_AXIS, ZERO, Quat, Vec3, Vec6, dot, length

_POINT, _LINE, _PLANE = range(3)


class FieldRecord(Record):
    position: Vec3
    orientation: Quat
    strength: float
    is_wind: bool
    shape: int
    power: float
    falloff_length: float
    min_distance: float
    max_distance: float
    side: int


@helper
def _force_at(field: FieldRecord, point: Vec3) -> Vec3:
    axis, away = rotate(field.orientation, Z_AXIS), point - field.position
    height = dot(away, axis)
    if field.shape != _POINT:
        away = axis * height if field.shape == _PLANE else away - axis * height
    distance = length(away)
    if distance > field.max_distance or height * field.side < 0.0:
        return ZERO
    falloff = (1.0 + max(distance - field.min_distance, 0.0) / field.falloff_length) ** field.power
    return (axis if field.is_wind else away / max(distance, 1e-12)) * (field.strength / falloff)


@kernel
def write_field_loads(bodies: Array[Rigid], weights: Array[float], fields: Array[FieldRecord]) -> None:
    for index in range(len(weights)):
        force = ZERO
        for number in range(len(fields) if bodies[index].is_dynamic or bodies[index].is_resting else 0):
            force += _force_at(fields[number], bodies[index].position)
        bodies[index].outer_loads += Vec6(force * weights[index], ZERO)
