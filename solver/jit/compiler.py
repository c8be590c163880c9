"""Runs numba's compiler on annotated functions.

Kernels are entered without numba's dispatcher, which would infer the type of every array on
every call. No fast-math is used, so results do not depend on what the optimiser inlines.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_type_hints

from numba.core import compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import make_concrete_template

from .libraries import HelperLibrary, KernelLibrary
from .numba_types import numba_type

# Larger helpers are left to LLVM's judgement: forcing them inline costs seconds of compiling.
_ALWAYS_INLINE_BYTECODE_BYTES = 700
_signatures: dict[Any, Any] = {}


@contextmanager
def _hurried() -> Iterator[None]:
    """Spares numba collecting garbage, and searching its templates anew for every `+` and `[]`."""
    context, was_collecting = cpu_target.typing_context, gc.isenabled()
    search = context.resolve_function_type

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return search(function, arguments, keywords)
        key = (function, *arguments)
        if _signatures.get(key) is None:
            _signatures[key] = search(function, arguments, keywords)
        return _signatures[key]

    context.resolve_function_type = resolve
    gc.disable()
    try:
        yield
    finally:
        del context.resolve_function_type
        if was_collecting:
            gc.enable()


def _lower(function: Callable[..., Any], *, is_kernel: bool) -> Any:
    hints = get_type_hints(function)
    result = numba_type(hints.pop("return"))
    flags: Any = compiler.Flags()
    flags.nrt = False
    flags.release_gil = is_kernel
    flags.error_model = "numpy"
    flags.no_cfunc_wrapper = flags.no_rewrites = flags.no_compile = True
    flags.no_cpython_wrapper = not is_kernel
    flags.forceinline = not is_kernel and len(function.__code__.co_code) < _ALWAYS_INLINE_BYTECODE_BYTES
    target = cpu_target.target_context
    library = (KernelLibrary if is_kernel else HelperLibrary)(target.codegen(), function.__qualname__)
    arguments = tuple(numba_type(hint) for hint in hints.values())
    return compiler.compile_extra(cpu_target.typing_context, target, function, arguments, result, flags, {}, library)


@global_compiler_lock
def compile_helper(function: Callable[..., Any]) -> Any:
    """The numba type through which compiled code calls `function`."""
    lowered = _lower(function, is_kernel=False)
    cpu_target.target_context.insert_user_function(function, lowered.fndesc, [lowered.library])
    return types.Function(make_concrete_template(function.__qualname__, function, [lowered.signature]))


@global_compiler_lock
def compile_kernel(function: Callable[..., Any], targets: Sequence[str]) -> list[bytes]:
    """For each processor, what `loader.load_kernel` takes."""
    with _hurried():
        lowered = _lower(function, is_kernel=True)
    if lowered.environment.consts:
        raise TypeError(f"{function.__name__} holds a Python object, which cannot be stored")
    symbols = lowered.fndesc.llvm_cpython_wrapper_name, lowered.fndesc.env_name
    return [b"\n".join([*map(str.encode, symbols), lowered.library.assemble(target, symbols)]) for target in targets]
