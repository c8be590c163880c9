"""Teaches numba Pack3, and how to move records' fields into lanes and back."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_getattr_generic
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import register_model

from ..math import packs
from ..math.packs import WIDTH, Pack
from .numba_vectors import VectorType, call_intrinsic, shuffle
from .records import field_types, layout

_PACK = VectorType(Pack)
_LANES = ir.VectorType(ir.DoubleType(), WIDTH)


class Pack3Type(types.Type):
    def __init__(self) -> None:
        super().__init__(f"{packs.__name__}.Pack3")


PACK3 = Pack3Type()


@register_model(Pack3Type)
class _Pack3Model(models.StructModel):
    def __init__(self, manager: Any, kind: Pack3Type) -> None:
        super().__init__(manager, kind, [(name, _PACK) for name in "xyz"])


@infer_getattr
class _Pack3Parts(AttributeTemplate):
    key = Pack3Type

    def generic_resolve(self, kind: Pack3Type, name: str) -> Any:
        return _PACK if name in ("x", "y", "z") else None


@lower_getattr_generic(Pack3Type)
def _get_part(context: Any, builder: Any, kind: Pack3Type, value: Any, name: str) -> Any:
    return builder.extract_value(value, "xyz".index(name))


def _parts(builder: Any, value: Any) -> list[Any]:
    """A Pack stands for the same in all three."""
    return [value] * 3 if value.type == _LANES else cgutils.unpack_tuple(builder, value, 3)


def declare(function: Any, result_of: Callable[..., Any], *operands: Any) -> Callable[[Any], Any]:
    """Decorates the lowering of `function`. `result_of` gives its result type, or None to decline."""

    class Template(AbstractTemplate):
        key = function
        prefer_literal = types.StringLiteral in operands

        def generic(self, given: Any, _: Any) -> Any:
            fits = len(given) == len(operands) and all(map(isinstance, given, operands))
            result = result_of(*given) if fits else None
            return None if result is None else signature(result, *given)

    infer_global(function)(Template)
    return lower_builtin(function, *operands)


def _define(function: Any, operands: Sequence[Any], emit: Callable[..., Any], result: Any = PACK3) -> None:
    """`emit` is given three LLVM vectors for each operand."""

    @declare(function, lambda *given: result if given == tuple(operands) else None, *map(type, operands))
    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = emit(builder, *(_parts(builder, argument) for argument in arguments))
        return cgutils.make_anonymous_struct(builder, list(value)) if result == PACK3 else value


def _fused(builder: Any, a: Any, b: Any, base: Any) -> Any:
    return call_intrinsic(builder, "fmuladd", a, b, base)


def _dots(builder: Any, a: Any, b: Any) -> Any:
    return _fused(builder, a[2], b[2], _fused(builder, a[1], b[1], builder.fmul(a[0], b[0])))


def _crosses(builder: Any, a: Any, b: Any) -> Any:
    return [_fused(builder, a[i], b[j], builder.fneg(builder.fmul(a[j], b[i]))) for i, j in ((1, 2), (2, 0), (0, 1))]


def _where_positive(builder: Any, test: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test[0], _LANES(None)), chosen[0], otherwise[0])


def _define_all() -> None:
    for add in (operator.add, operator.iadd):
        _define(add, (PACK3, PACK3), lambda builder, a, b: map(builder.fadd, a, b))
    for subtract in (operator.sub, operator.isub):
        _define(subtract, (PACK3, PACK3), lambda builder, a, b: map(builder.fsub, a, b))
    for factor in (PACK3, _PACK):
        _define(operator.mul, (PACK3, factor), lambda builder, a, b: map(builder.fmul, a, b))
        _define(
            packs.plus_product,
            (PACK3, factor, PACK3),
            lambda builder, base, a, b: [_fused(builder, *each) for each in zip(a, b, base, strict=True)],
        )
    _define(packs.dots, (PACK3, PACK3), _dots, _PACK)
    _define(packs.crosses, (PACK3, PACK3), _crosses)
    _define(packs.roots, (_PACK,), lambda builder, a: call_intrinsic(builder, "sqrt", a[0]), _PACK)
    _define(packs.where_positive, (_PACK,) * 3, _where_positive, _PACK)
    _define(packs.Pack3, (_PACK,) * 3, lambda builder, x, y, z: (x[0], y[0], z[0]))


_define_all()


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Swaps blocks of 1, 2 and 4 across the diagonal. LLVM drops the work on lanes that nothing uses."""
    rows = list(rows)
    for bit in (1, 2, 4):
        for low in (row for row in range(WIDTH) if not row & bit):
            a, b = rows[low], rows[low + bit]
            rows[low] = shuffle(builder, a, [WIDTH + i - bit if i & bit else i for i in range(WIDTH)], b)
            rows[low + bit] = shuffle(builder, a, [WIDTH + i if i & bit else i + bit for i in range(WIDTH)], b)
    return rows


def _span(records: Any, fields: Any) -> tuple[int, list[int]]:
    """The offset of the first field, and how many numbers each holds."""
    names, known = fields.literal_value.split(), layout(records.item).fields
    widths = [getattr(field_types(records.item)[name], "width", 1) for name in names]
    offsets = [known[name][1] for name in names]  # type: ignore[index]
    if sum(widths) > WIDTH or any(offsets[i] != offsets[0] + 8 * sum(widths[:i]) for i in range(len(names))):
        raise TypeError(f"{names} are not a run of at most {WIDTH} numbers")
    return offsets[0], widths


def _packs_of(records: Any, places: Any, first: Any, fields: Any) -> Any:
    return types.BaseTuple.from_types([PACK3 if width == 3 else _PACK for width in _span(records, fields)[1]])


def _addresses(context: Any, builder: Any, kinds: Any, arguments: Any, spare: Any, count: int) -> list[Any]:
    offset, addresses = _span(kinds[0], kinds[3])[0], []
    get = context.get_function(operator.getitem, signature(types.int64, kinds[1], types.int64))
    first = context.cast(builder, arguments[2], kinds[2], types.int64)
    for lane in range(WIDTH):
        place = get(builder, (arguments[1], builder.add(first, first.type(lane))))
        if context.enable_boundscheck:
            with builder.if_then(builder.icmp_signed(">=", place, builder.extract_value(arguments[0], 1))):
                context.call_conv.return_user_exc(builder, IndexError, ("a lane's place is outside its array",))
        byte = builder.add(builder.mul(place, place.type(layout(kinds[0].item).itemsize)), place.type(offset))
        own = builder.gep(builder.extract_value(arguments[0], 0), [byte])
        chosen = builder.select(builder.icmp_signed("<", place, place.type(0)), builder.bitcast(spare, own.type), own)
        addresses.append(builder.bitcast(chosen, ir.VectorType(ir.DoubleType(), count).as_pointer()))
    return addresses


@declare(packs.gather, _packs_of, types.Type, types.Type, types.Integer, types.StringLiteral)
def _gather(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    widths = _span(typed.args[0], typed.args[3])[1]
    count, zeros = sum(widths), context.insert_unique_const(builder.module, ".no_lanes", _LANES(None))
    loaded = (builder.load(each, align=8) for each in _addresses(context, builder, typed.args, arguments, zeros, count))
    rows = [
        shuffle(builder, row, [min(lane, count) for lane in range(WIDTH)], row.type(ir.Undefined)) for row in loaded
    ]
    columns = iter(_transposed(builder, rows))
    values = [
        next(columns) if width == 1 else cgutils.make_anonymous_struct(builder, [next(columns) for _ in range(3)])
        for width in widths
    ]
    return context.make_tuple(builder, typed.return_type, values)


@declare(
    packs.scatter,
    lambda *given: types.none if _packs_of(*given[:4]) == given[4] else None,
    *(types.Type, types.Type, types.Integer, types.StringLiteral, types.BaseTuple),
)
def _scatter(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    values = cgutils.unpack_tuple(builder, arguments[4], len(typed.args[4]))
    columns = [part for value in values for part in ([value] if value.type == _LANES else _parts(builder, value))]
    rows = _transposed(builder, columns + [_LANES(ir.Undefined)] * (WIDTH - len(columns)))
    addresses = _addresses(context, builder, typed.args, arguments, cgutils.alloca_once(builder, _LANES), len(columns))
    for row, address in zip(rows, addresses, strict=True):
        builder.store(shuffle(builder, row, range(len(columns))), address, align=8)
    return context.get_dummy_value()
