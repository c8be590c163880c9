"""Evaluates xacro's Python expressions by walking their syntax, so that they reach nothing but what is listed here.

An expression sees numbers, text, lists and dictionaries. It never gets an attribute of a Python object, and each
value is weighed, so that it can neither fill the memory nor run for long.
"""

from __future__ import annotations

import ast
import math
import operator
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from .limits import MAX_EVALUATION_STEPS, MAX_VALUE_SIZE

_MAX_BITS = 1024
_STEPS_PER_LOOP = 20
_TYPES = (bool, dict, float, int, list, set, str, tuple)
_SEQUENCES = (list, str, tuple)
_METHODS: dict[type, set[str]] = {
    str: {"capitalize", "count", "endswith", "find", "index", "isalpha", "isdigit", "isnumeric", "join", "lower"}
    | {"lstrip", "partition", "removeprefix", "removesuffix", "replace", "rfind", "rpartition", "rsplit", "rstrip"}
    | {"split", "startswith", "strip", "title", "upper"},
    list: {"append", "copy", "count", "extend", "index", "insert", "pop", "remove", "reverse"},
    tuple: {"count", "index"},
    dict: {"copy", "get", "items", "keys", "pop", "setdefault", "update", "values"},
}
# These take as long as their arguments are large.
_SLOW_MATH = {"comb", "factorial", "lcm", "perm", "prod", "sumprod"}


class ExpressionError(ValueError):
    pass


def _check_size(size: float) -> None:
    if size > MAX_VALUE_SIZE:
        raise ExpressionError(f"a value has more than {MAX_VALUE_SIZE:,} items or characters, which is the limit")


def _power(base: Any, exponent: Any) -> Any:
    is_large = isinstance(base, int) and isinstance(exponent, int) and exponent * base.bit_length() > _MAX_BITS
    return math.pow(base, exponent) if is_large else base**exponent


def _multiply(left: Any, right: Any) -> Any:
    for items, times in ((left, right), (right, left)):
        if isinstance(items, _SEQUENCES) and isinstance(times, int):
            _check_size(len(items) * times)
    return left * right


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str) and re.search(r"%(\([^)]*+\))?[-+ #.\d]*?(\*|\d{3})|%\([^)]*\(", left):
        raise ExpressionError("a format's width must be a number below 100")
    if isinstance(left, str):
        _check_size(left.count("%(") * len(str(right)))
    return left % right


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _remainder,
    ast.Pow: _power,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


def _range(*bounds: int) -> range:
    _check_size(len(range(*bounds)[: MAX_VALUE_SIZE + 1]))
    return range(*bounds)


def _call_method(owner: Any, name: str, *arguments: Any, **keywords: Any) -> Any:
    if name == "replace" and len(arguments) > 1:
        _check_size(owner.count(arguments[0]) * len(arguments[1]))
    elif name == "join" and arguments:
        _check_size(len(owner) * len(arguments[0]))
    return getattr(owner, name)(*arguments, **keywords)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (abs, all, any, divmod, enumerate, filter, isinstance, len, map, max, min)},
    **{each.__name__: each for each in (ord, repr, reversed, sorted, zip)},
    "range": _range,
    "round": lambda number, ndigits=None: round(number, ndigits and max(-400, min(ndigits, 400))),
    "sum": lambda numbers, start=0: sum(numbers, start + 0),  # "+ 0" refuses lists, whose sum takes quadratic time
    "type": lambda value: next((kind for kind in _TYPES if isinstance(value, kind)), None),
}


@lru_cache(maxsize=2048)
def _parse(expression: str) -> ast.expr:
    try:
        return ast.parse(expression.strip(), mode="eval").body
    except (SyntaxError, MemoryError, ValueError):
        raise ExpressionError("it is not a valid expression") from None


class Evaluator:
    """One for each file, since all of a file's expressions share one allowance of steps."""

    def __init__(self) -> None:
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_EVALUATION_STEPS:
            raise ExpressionError(f"expanding the file takes over {MAX_EVALUATION_STEPS:,} steps, which is the limit")

    def weighed(self, value: Any) -> Any:
        """The value, if it is small enough when written out in full. Lazy sequences become lists."""
        if isinstance(value, Iterator | range | type({}.keys()) | type({}.values()) | type({}.items())):
            value = list(value)
        size, waiting = 0, [value]
        while waiting:
            item = waiting.pop()
            size += 1 + len(item) if isinstance(item, str) else 1
            if isinstance(item, int) and item.bit_length() > _MAX_BITS:
                raise ExpressionError("a number is too large")
            if type(item) is dict:
                waiting += (*item, *item.values())
            elif isinstance(item, list | tuple | set):
                waiting += item
            _check_size(size + len(waiting))
        self.spend(1 + size // (50 if isinstance(value, str) else 4))
        return value

    def function(self, call: Callable[..., Any]) -> Callable[..., Any]:
        """Its results are weighed also where `map` or `sorted` calls it."""
        return lambda *arguments, **keywords: self.weighed(call(*arguments, **keywords))

    def builtins(self) -> dict[str, Any]:
        """Each is known by its own name, and in `math` or `python`."""
        maths = {name: getattr(math, name) for name in dir(math) if name[0] != "_" and name not in _SLOW_MATH}
        python: dict[str, Any] = {name: self.function(call) for name, call in _FUNCTIONS.items()}
        python |= {kind.__name__: kind for kind in _TYPES}
        return maths | python | {"math": maths, "python": python}

    def evaluate(self, expression: str, symbols: Any) -> Any:
        return self._value(_parse(expression), symbols)

    def _value(self, node: ast.expr | None, symbols: Any) -> Any:
        return None if node is None else self.weighed(self._compute(node, symbols))

    def _values(self, nodes: Sequence[ast.expr], symbols: Any) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            values += (
                self._value(node.value, symbols) if isinstance(node, ast.Starred) else [self._value(node, symbols)]
            )
        return self.weighed(values)

    def _member(self, owner: Any, name: str) -> Any:
        if isinstance(owner, dict) and name in owner:
            return owner[name]
        if name in _METHODS.get(type(owner), ()):
            return self.function(lambda *arguments, **keywords: _call_method(owner, name, *arguments, **keywords))
        is_key = isinstance(owner, dict) and not name.startswith("_")
        raise ExpressionError(f"there is no key {name!r}" if is_key else f"the attribute {name!r} is not allowed")

    def _bindings(self, loops: Sequence[ast.comprehension], symbols: Any) -> Iterator[Any]:
        if not loops:
            yield symbols
            return
        target = loops[0].target
        names = target.elts if isinstance(target, ast.Tuple) else [target]
        for item in list(self._value(loops[0].iter, symbols)):
            self.spend(_STEPS_PER_LOOP)
            pairs = zip(names, item if isinstance(target, ast.Tuple) else [item], strict=True)
            inner = ChainMap({ast.unparse(name): value for name, value in pairs}, symbols)
            if all(self._value(condition, inner) for condition in loops[0].ifs):
                yield from self._bindings(loops[1:], inner)

    def _compute(self, node: ast.expr, symbols: Any) -> Any:
        match node:
            case ast.Constant(value=bool() | int() | float() | str() | None):
                return node.value
            case ast.Name(id=name):
                if name not in symbols:
                    raise ExpressionError(f"{name!r} is not defined")
                return symbols[name]
            case ast.Attribute():
                return self._member(self._value(node.value, symbols), node.attr)
            case ast.UnaryOp() if type(node.op) in _OPERATORS:
                return _OPERATORS[type(node.op)](self._value(node.operand, symbols))
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return _OPERATORS[type(node.op)](self._value(node.left, symbols), self._value(node.right, symbols))
            case ast.BoolOp():
                for operand in node.values:
                    if bool(value := self._value(operand, symbols)) == isinstance(node.op, ast.Or):
                        break
                return value
            case ast.Compare():
                left = self._value(node.left, symbols)
                for comparison, operand in zip(node.ops, node.comparators, strict=True):
                    if not _OPERATORS[type(comparison)](left, left := self._value(operand, symbols)):
                        return False
                return True
            case ast.IfExp():
                return self._value(node.body if self._value(node.test, symbols) else node.orelse, symbols)
            case ast.List():
                return self._values(node.elts, symbols)
            case ast.Tuple():
                return tuple(self._values(node.elts, symbols))
            case ast.Slice():
                return slice(*(self._value(bound, symbols) for bound in (node.lower, node.upper, node.step)))
            case ast.Subscript():
                owner, key = self._value(node.value, symbols), self._value(node.slice, symbols)
                if not isinstance(owner, (*_SEQUENCES, dict)) or (isinstance(owner, dict) and key not in owner):
                    raise ExpressionError(f"there is no key {key!r}")
                return owner[key]
            case ast.ListComp() | ast.GeneratorExp():
                return [self._value(node.elt, inner) for inner in self._bindings(node.generators, symbols)]
            case ast.Call():
                keywords: dict[str, Any] = {}
                for keyword in node.keywords:
                    value = self._value(keyword.value, symbols)
                    keywords |= {keyword.arg: value} if keyword.arg else value
                return self._value(node.func, symbols)(*self._values(node.args, symbols), **keywords)
        raise ExpressionError(f"{ast.unparse(node)[:60]!r} is not allowed in a robot file")
