"""Teaches numba Vec3, Quat and Vec6 as LLVM vectors, which LLVM fits to whatever the processor has.

A Vec6 is held in eight lanes, with a spare one after each half. Short of AVX-512, LLVM would take a vector of
six apart into scalars at every branch.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_constant, lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import register_model, type_callable, typeof_impl

from ..math import vectors
from ..math.vectors import Lanes, Quat, Vec3, Vec6

_LANE = ir.IntType(32)
_HALF = 4


class VectorType(types.Type):
    def __init__(self, lanes: type[Lanes]) -> None:
        self.lanes = lanes
        super().__init__(f"{lanes.__module__}.{lanes.__name__}")


def _llvm_type(width: int) -> Any:
    return ir.VectorType(ir.DoubleType(), width)


def places_of(lanes: type[Lanes]) -> list[int]:
    """Where its lanes are in the LLVM vector."""
    return [lane + lane // 3 * (lanes is Vec6) for lane in range(lanes.width)]


def place_of(builder: Any, lanes: type[Lanes], lane: Any) -> Any:
    """The same for a lane that is not known yet."""
    if lanes is not Vec6:
        return lane
    return builder.add(lane, builder.zext(builder.icmp_signed(">=", lane, lane.type(3)), lane.type))


def halves(builder: Any, vector: Any) -> tuple[Any, Any]:
    return shuffle(builder, vector, range(3)), shuffle(builder, vector, range(_HALF, _HALF + 3))


def from_halves(builder: Any, linear: Any, angular: Any) -> Any:
    padded = [shuffle(builder, half, range(_HALF), half.type(None)) for half in (linear, angular)]
    return shuffle(builder, padded[0], range(2 * _HALF), padded[1])


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, _llvm_type(2 * _HALF if vector.lanes is Vec6 else vector.lanes.width))

    def get_return_type(self) -> Any:
        # numba's return slots do not promise a vector's alignment.
        return ir.ArrayType(ir.DoubleType(), self.be_type.count)

    def as_return(self, builder: Any, value: Any) -> Any:
        return cgutils.pack_array(builder, [_lane(builder, value, lane) for lane in range(self.be_type.count)])

    def from_return(self, builder: Any, value: Any) -> Any:
        return _gather(builder, cgutils.unpack_tuple(builder, value))


@typeof_impl.register(Lanes)
def _type_constant(value: Lanes, _: Any) -> VectorType:
    return VectorType(type(value))


@lower_constant(VectorType)
def _constant(context: Any, builder: Any, kind: VectorType, value: Lanes) -> Any:
    held, given = context.get_value_type(kind), dict(zip(places_of(kind.lanes), value.lanes, strict=True))
    return held([ir.DoubleType()(given.get(place, 0.0)) for place in range(held.count)])


def _lane(builder: Any, vector: Any, lane: int) -> Any:
    return builder.extract_element(vector, _LANE(lane))


def _gather(builder: Any, scalars: Sequence[Any]) -> Any:
    vector = _llvm_type(len(scalars))(ir.Undefined)
    for lane, scalar in enumerate(scalars):
        vector = builder.insert_element(vector, scalar, _LANE(lane))
    return vector


def shuffle(builder: Any, vector: Any, lanes: Sequence[int], other: Any = None) -> Any:
    mask = ir.VectorType(_LANE, len(lanes))([_LANE(lane) for lane in lanes])
    return builder.shuffle_vector(vector, vector if other is None else other, mask)


def call_intrinsic(builder: Any, name: str, *operands: Any) -> Any:
    kind = operands[0].type
    suffix = f"v{kind.count}f64" if isinstance(kind, ir.VectorType) else "f64"
    signature = ir.FunctionType(kind, [kind] * len(operands))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}"), operands)


@infer_getattr
class _VectorParts(AttributeTemplate):
    key = VectorType

    def generic_resolve(self, kind: VectorType, name: str) -> Any:
        part = vars(kind.lanes).get(name)
        if isinstance(part, vectors.Lane):
            return types.float64
        return VectorType(Vec3) if isinstance(part, vectors.ThreeLanes) else None


@lower_getattr_generic(VectorType)
def _get_part(context: Any, builder: Any, kind: VectorType, vector: Any, name: str) -> Any:
    part = vars(kind.lanes)[name]
    if isinstance(part, vectors.Lane):
        return _lane(builder, vector, part.index)
    return shuffle(builder, vector, places_of(kind.lanes)[part.first : part.first + 3])


def _define(
    function: Any, operands: Sequence[Any], emit: Callable[..., Any], result: Any = None, emit_six: Any = None
) -> None:
    """Let kernels call `function`. Operands are Lanes or float; `result` defaults to the vector operand's type.

    What combines lanes needs `emit_six`, to leave out a Vec6's spare ones.
    """
    classes = [VectorType if operand is Lanes else types.Number for operand in operands]

    def result_type(*given: Any) -> Any:
        kinds = {kind for kind in given if isinstance(kind, VectorType)}
        if len(given) != len(classes) or not all(map(isinstance, given, classes)) or len(kinds) > 1:
            return None
        return result or kinds.pop()

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            value if isinstance(kind, VectorType) else context.cast(builder, value, kind, types.float64)
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return (emit_six if emit_six and signature.args[0] == VectorType(Vec6) else emit)(builder, *values)

    typers = {
        1: lambda a: result_type(a),
        2: lambda a, b: result_type(a, b),
        3: lambda a, b, c: result_type(a, b, c),
        4: lambda a, b, c, d: result_type(a, b, c, d),
    }
    type_callable(function)(lambda _: typers[len(operands)])
    lower_builtin(function, *classes)(lower)


def _spread(builder: Any, scalar: Any, like: Any) -> Any:
    return _gather(builder, [scalar] * like.type.count)


def _scale(builder: Any, vector: Any, factor: Any) -> Any:
    return builder.fmul(vector, _spread(builder, factor, vector))


def _sum(builder: Any, vector: Any) -> Any:
    total = _lane(builder, vector, 0)
    for lane in range(1, vector.type.count):
        total = builder.fadd(total, _lane(builder, vector, lane))
    return total


def _dot(builder: Any, a: Any, b: Any) -> Any:
    return _sum(builder, builder.fmul(a, b))


def _dot_six(builder: Any, a: Any, b: Any) -> Any:
    return _sum(builder, builder.fadd(*halves(builder, builder.fmul(a, b))))


def _root_of(dot: Callable[..., Any]) -> Callable[..., Any]:
    return lambda builder, a: call_intrinsic(builder, "sqrt", dot(builder, a, a))


def _cross(builder: Any, a: Any, b: Any) -> Any:
    """A form with three shuffles exists, but its last has to wait for the products."""
    ahead, behind = (1, 2, 0), (2, 0, 1)
    return builder.fsub(
        builder.fmul(shuffle(builder, a, ahead), shuffle(builder, b, behind)),
        builder.fmul(shuffle(builder, a, behind), shuffle(builder, b, ahead)),
    )


def _select(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _is_below(builder: Any, a: Any, b: Any) -> Any:
    bits = ir.IntType(a.type.count)
    return builder.icmp_signed("==", builder.bitcast(builder.fcmp_ordered("<=", a, b), bits), bits(-1))


def _is_below_six(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(
        *(_is_below(builder, *pair) for pair in zip(halves(builder, a), halves(builder, b), strict=True))
    )


def _define_all() -> None:
    pair = (Lanes, Lanes)
    for add in (operator.add, operator.iadd):
        _define(add, pair, lambda builder, a, b: builder.fadd(a, b))
    for subtract in (operator.sub, operator.isub):
        _define(subtract, pair, lambda builder, a, b: builder.fsub(a, b))
    for multiply in (operator.mul, operator.imul):
        _define(multiply, pair, lambda builder, a, b: builder.fmul(a, b))
        _define(multiply, (Lanes, float), _scale)
    _define(operator.mul, (float, Lanes), lambda builder, factor, vector: _scale(builder, vector, factor))
    _define(operator.truediv, pair, lambda builder, a, b: builder.fdiv(a, b))
    _define(operator.truediv, (Lanes, float), lambda builder, a, b: _scale(builder, a, builder.fdiv(b.type(1), b)))
    _define(operator.neg, (Lanes,), lambda builder, a: builder.fneg(a))
    _define(abs, (Lanes,), lambda builder, a: call_intrinsic(builder, "fabs", a))
    _define(vectors.copy_signs, pair, lambda builder, a, b: call_intrinsic(builder, "copysign", a, b))
    _define(vectors.lowest, pair, lambda builder, a, b: _select(builder, "<", a, b))
    _define(vectors.highest, pair, lambda builder, a, b: _select(builder, ">", a, b))
    _define(vectors.is_below, pair, _is_below, types.boolean, _is_below_six)
    _define(vectors.cross, pair, _cross)
    _define(vectors.dot, pair, _dot, types.float64, _dot_six)
    _define(vectors.length, (Lanes,), _root_of(_dot), types.float64, _root_of(_dot_six))
    _define(
        vectors.add_scaled,
        (Lanes, float, Lanes),
        lambda builder, base, factor, step: call_intrinsic(
            builder, "fmuladd", _spread(builder, factor, step), step, base
        ),
    )
    _define(Vec3, (float,) * 3, lambda builder, *scalars: _gather(builder, scalars), VectorType(Vec3))
    _define(Quat, (float,) * 4, lambda builder, *scalars: _gather(builder, scalars), VectorType(Quat))
    _define(Vec6, pair, from_halves, VectorType(Vec6))


_define_all()


@type_callable(operator.getitem)
def _type_get_lane(_: Any) -> Any:
    return lambda vector, lane: types.float64 if isinstance(vector, VectorType) else None


@lower_builtin(operator.getitem, VectorType, types.Integer)
def _get_lane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_element(arguments[0], place_of(builder, signature.args[0].lanes, arguments[1]))


@type_callable(vectors.with_lane)
def _type_with_lane(_: Any) -> Any:
    return lambda vector, lane, value: vector


@lower_builtin(vectors.with_lane, VectorType, types.Integer, types.Float)
def _with_lane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector, lane, value = arguments
    return builder.insert_element(vector, value, place_of(builder, signature.args[0].lanes, lane))
