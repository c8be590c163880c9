"""Small immutable vectors. These definitions run in Python; kernels get the same operations as SIMD."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import ClassVar, Self, TypeVar


class Lanes:
    """Arithmetic is lane by lane."""

    width: ClassVar[int]
    lanes: tuple[float, ...]

    @classmethod
    def of(cls, lanes: Iterable[float]) -> Self:
        vector = object.__new__(cls)
        vector.lanes = tuple(map(float, lanes))
        return vector

    def __getitem__(self, lane: int) -> float:
        return self.lanes[lane]

    def __add__(self, other: Self) -> Self:
        return self.of(map(operator.add, self.lanes, other.lanes))

    def __sub__(self, other: Self) -> Self:
        return self.of(map(operator.sub, self.lanes, other.lanes))

    def __mul__(self, other: Self | float) -> Self:
        factors = other.lanes if isinstance(other, Lanes) else (other,) * self.width
        return self.of(map(operator.mul, self.lanes, factors))

    def __rmul__(self, factor: float) -> Self:
        return self * factor

    def __truediv__(self, other: Self | float) -> Self:
        return (
            self.of(map(operator.truediv, self.lanes, other.lanes)) if isinstance(other, Lanes) else self * (1 / other)
        )

    def __neg__(self) -> Self:
        return self * -1.0

    def __abs__(self) -> Self:
        return self.of(map(abs, self.lanes))


class Lane:
    def __init__(self, index: int) -> None:
        self.index = index

    def __get__(self, vector: Lanes, _: type) -> float:
        return vector.lanes[self.index]


class ThreeLanes:
    def __init__(self, first: int) -> None:
        self.first = first

    def __get__(self, vector: Lanes, _: type) -> Vec3:
        return Vec3.of(vector.lanes[self.first : self.first + 3])


class Vec3(Lanes):
    width = 3
    x, y, z = Lane(0), Lane(1), Lane(2)

    def __init__(self, x: float, y: float, z: float) -> None:
        self.lanes = (x, y, z)


class Quat(Lanes):
    width = 4
    w, x, y, z = Lane(0), Lane(1), Lane(2), Lane(3)
    xyz = ThreeLanes(1)

    def __init__(self, w: float, x: float, y: float, z: float) -> None:
        self.lanes = (w, x, y, z)


class Vec6(Lanes):
    """A velocity with its spin, a force with its torque, or a row of a Jacobian."""

    width = 6
    linear, angular = ThreeLanes(0), ThreeLanes(3)

    def __init__(self, linear: Vec3, angular: Vec3) -> None:
        self.lanes = linear.lanes + angular.lanes


_Vector = TypeVar("_Vector", bound=Lanes)

ZERO = Vec3(0.0, 0.0, 0.0)
ONES = Vec3(1.0, 1.0, 1.0)
X_AXIS = Vec3(1.0, 0.0, 0.0)
Y_AXIS = Vec3(0.0, 1.0, 0.0)
Z_AXIS = Vec3(0.0, 0.0, 1.0)
ZERO6 = Vec6(ZERO, ZERO)
IDENTITY = Quat(1.0, 0.0, 0.0, 0.0)


def dot(a: _Vector, b: _Vector) -> float:
    return sum((a * b).lanes)


def length(vector: Lanes) -> float:
    return math.sqrt(dot(vector, vector))


def cross(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


def add_scaled(base: _Vector, factor: float, step: _Vector) -> _Vector:
    """base + factor · step, fused where the processor can."""
    return base + step * factor


def copy_signs(magnitudes: _Vector, signs: _Vector) -> _Vector:
    return magnitudes.of(map(math.copysign, magnitudes.lanes, signs.lanes))


def lowest(a: _Vector, b: _Vector) -> _Vector:
    return a.of(map(min, a.lanes, b.lanes))


def highest(a: _Vector, b: _Vector) -> _Vector:
    return a.of(map(max, a.lanes, b.lanes))


def with_lane(vector: _Vector, lane: int, value: float) -> _Vector:
    return vector.of((*vector.lanes[:lane], value, *vector.lanes[lane + 1 :]))


def is_below(a: _Vector, b: _Vector) -> bool:
    """Whether no lane of `a` exceeds that of `b`."""
    return all(map(operator.le, a.lanes, b.lanes))
