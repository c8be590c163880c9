"""Teaches numba our records and flat arrays: a pointer, and a pointer with a length."""

from __future__ import annotations

import operator
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, register_model, type_callable, unbox

from ..math.packs import Pack3
from ..math.vectors import Vec3, Vec6
from . import atomics
from .numba_packs import PACK3, declare
from .numba_vectors import VectorType, from_halves, halves, place_of
from .records import Array, Record, Small, field_types, layout

_BYTES = ir.IntType(8).as_pointer()
_SCALARS = {
    float: types.float64,
    int: types.int64,
    Small: types.int64,
    bool: types.boolean,
    type(None): types.none,
    Pack3: PACK3,
}
_NUMPY_MAX_DIMENSIONS = 64


class RecordType(types.Type):
    def __init__(self, record: type) -> None:
        self.record = record
        super().__init__(f"{record.__module__}.{record.__name__}")


class ArrayType(types.Type):
    def __init__(self, item: type) -> None:
        self.item = item
        super().__init__(f"{__package__}.Array[{item.__module__}.{item.__name__}]")


@cache
def numba_type(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is Array:
        return ArrayType(get_args(annotation)[0])
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([numba_type(member) for member in get_args(annotation)])
    if issubclass(annotation, Record):
        return RecordType(annotation)
    if hasattr(annotation, "_fields"):
        return types.BaseTuple.from_types([numba_type(kind) for kind in field_types(annotation).values()], annotation)
    return VectorType(annotation)


@register_model(RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, record: RecordType) -> None:
        super().__init__(manager, record, _BYTES)


@register_model(ArrayType)
class _ArrayModel(models.StructModel):
    def __init__(self, manager: Any, array: ArrayType) -> None:
        super().__init__(manager, array, [("data", types.voidptr), ("length", types.int64)])


class _Place(NamedTuple):
    annotation: Any
    address: Any
    # Places with different names never overlap.
    name: str


def _mark(builder: Any, access: Any, place: _Place) -> Any:
    """Without knowing that fields differ, LLVM would read everything anew after each write."""
    add, zero = builder.module.add_metadata, cgutils.intp_t(0)
    kind = add([place.name, add(["places"]), zero])
    access.set_metadata("tbaa", add([kind, kind, zero]))
    return access


def _alignment(kind: Any) -> int:
    return 1 if kind == types.boolean else 8


def _load(context: Any, builder: Any, place: _Place) -> Any:
    kind = numba_type(place.annotation)
    if isinstance(kind, RecordType):
        return place.address
    if place.annotation is Small:
        small = builder.load(builder.bitcast(place.address, cgutils.int32_t.as_pointer()))
        return builder.sext(_mark(builder, small, place), cgutils.intp_t)
    data = builder.load(
        builder.bitcast(place.address, context.get_data_type(kind).as_pointer()), align=_alignment(kind)
    )
    return context.data_model_manager[kind].from_data(builder, _mark(builder, data, place))


def _store(context: Any, builder: Any, place: _Place, value: Any, given: Any) -> None:
    kind = numba_type(place.annotation)
    value = context.cast(builder, value, given, kind)
    if isinstance(kind, RecordType):
        cgutils.raw_memmove(builder, place.address, value, cgutils.intp_t(layout(kind.record).itemsize), 1)
        return
    if place.annotation is Small:
        data, alignment = builder.trunc(value, cgutils.int32_t), 4
    else:
        data, alignment = context.data_model_manager[kind].as_data(builder, value), _alignment(kind)
    _mark(builder, builder.store(data, builder.bitcast(place.address, data.type.as_pointer()), alignment), place)


def _field(builder: Any, kind: RecordType, record: Any, name: str) -> _Place:
    offset = layout(kind.record).fields[name][1]  # type: ignore[index]
    address = builder.gep(record, [cgutils.intp_t(offset)], inbounds=True)
    return _Place(field_types(kind.record)[name], address, f"{kind.record.__name__}.{name}")


def _packed_halves(builder: Any, place: _Place) -> tuple[_Place, _Place]:
    """In a record, a Vec6 has no spare lanes."""
    second = builder.gep(place.address, [cgutils.intp_t(layout(Vec3).itemsize)], inbounds=True)
    return _Place(Vec3, place.address, place.name), _Place(Vec3, second, place.name)


@infer_getattr
class _RecordFields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> Any:
        fields = field_types(kind.record)
        return numba_type(fields[name]) if name in fields else None


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, kind: RecordType, record: Any, name: str) -> Any:
    place = _field(builder, kind, record, name)
    if place.annotation is Vec6:
        return from_halves(builder, *(_load(context, builder, half) for half in _packed_halves(builder, place)))
    return _load(context, builder, place)


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    place = _field(builder, signature.args[0], arguments[0], name)
    if place.annotation is Vec6:
        for half, value in zip(_packed_halves(builder, place), halves(builder, arguments[1]), strict=True):
            _store(context, builder, half, value, numba_type(Vec3))
    else:
        _store(context, builder, place, arguments[1], signature.args[1])


def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> _Place:
    item = signature.args[0].item
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    if context.enable_boundscheck:
        with builder.if_then(builder.icmp_unsigned(">=", index, builder.extract_value(arguments[0], 1)), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside Array[{item.__name__}]",))
    offset = builder.mul(index, index.type(layout(item).itemsize))
    return _Place(item, builder.gep(builder.extract_value(arguments[0], 0), [offset], inbounds=True), item.__name__)


@type_callable(operator.getitem)
def _type_get_item(_: Any) -> Any:
    return lambda array, index: numba_type(array.item) if isinstance(array, ArrayType) else None


@lower_builtin(operator.getitem, ArrayType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _load(context, builder, _item(context, builder, signature, arguments))


@type_callable(operator.setitem)
def _type_set_item(_: Any) -> Any:
    return lambda array, index, value: types.none if isinstance(array, ArrayType) else None


@lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    _store(context, builder, _item(context, builder, signature, arguments), arguments[2], signature.args[2])
    return context.get_dummy_value()


@type_callable(len)
def _type_length(_: Any) -> Any:
    return lambda array: types.int64 if isinstance(array, ArrayType) else None


@lower_builtin(len, ArrayType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


def _counter(builder: Any, signature: Any, arguments: Any) -> Any:
    address = _field(builder, signature.args[0], arguments[0], signature.args[1].literal_value).address
    return builder.bitcast(address, cgutils.intp_t.as_pointer())


@declare(atomics.count_up, lambda *_: types.int64, RecordType, types.StringLiteral)
def _count_up(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.atomic_rmw("add", _counter(builder, signature, arguments), cgutils.intp_t(1), "acq_rel")


@declare(atomics.read_count, lambda *_: types.int64, RecordType, types.StringLiteral)
def _read_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load_atomic(_counter(builder, signature, arguments), "acquire", 8, typ=cgutils.intp_t)


@declare(atomics.call_address, lambda *_: types.none, types.Integer)
def _call_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.call(builder.inttoptr(arguments[0], ir.FunctionType(cgutils.int32_t, []).as_pointer()), [])
    return context.get_dummy_value()


@declare(atomics.prefetch, lambda *_: types.none, RecordType, types.StringLiteral)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _field(builder, signature.args[0], arguments[0], signature.args[1].literal_value).address
    kind = ir.FunctionType(ir.VoidType(), [_BYTES, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])
    return context.get_dummy_value()


@declare(atomics.lane_at, lambda *_: types.float64, ArrayType, types.Integer, types.Integer)
def _lane_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    place = _item(context, builder, signature, arguments)
    lanes = builder.bitcast(place.address, ir.DoubleType().as_pointer())
    lane = builder.gep(lanes, [place_of(builder, place.annotation, arguments[2])])
    return _load(context, builder, _Place(float, lane, place.name))


def _unbox_flat(item: type, array: Any, call: Any, least_length: int) -> tuple[Any, Any, Any]:
    """Data pointer, length and failure flag of a numpy array that must be flat and of this item's size."""
    builder = call.builder
    # numba's array struct: meminfo, parent, item count, item size, data, then shape and strides.
    words = cgutils.alloca_once(builder, cgutils.intp_t, size=5 + 2 * _NUMPY_MAX_DIMENSIONS)
    status = call.pyapi.numba_array_adaptor(array, builder.bitcast(words, _BYTES))
    length, size, data, first_extent, stride = (
        builder.load(builder.gep(words, [cgutils.intp_t(word)])) for word in range(2, 7)
    )
    has_gaps = builder.and_(builder.icmp_signed(">", length, length.type(1)), builder.icmp_signed("!=", stride, size))
    failed = builder.or_(cgutils.is_not_null(builder, status), has_gaps)
    failed = builder.or_(failed, builder.icmp_signed("!=", size, size.type(layout(item).itemsize)))
    failed = builder.or_(failed, builder.icmp_signed("!=", first_extent, length))
    failed = builder.or_(failed, builder.icmp_signed("<", length, length.type(least_length)))
    with builder.if_then(failed, likely=False):
        call.pyapi.err_set_string("PyExc_TypeError", f"expected a flat, contiguous array of {item.__name__}")
    return builder.inttoptr(data, _BYTES), length, failed


@unbox(ArrayType)
def _unbox_array(kind: ArrayType, array: Any, call: Any) -> Any:
    data, length, failed = _unbox_flat(kind.item, array, call, least_length=0)
    return NativeValue(cgutils.make_anonymous_struct(call.builder, [data, length]), is_error=failed)


@unbox(RecordType)
def _unbox_record(kind: RecordType, array: Any, call: Any) -> Any:
    data, _, failed = _unbox_flat(kind.record, array, call, least_length=1)
    return NativeValue(data, is_error=failed)
