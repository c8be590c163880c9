"""Runs numba's compiler on annotated functions.

Kernels are entered without numba's dispatcher, which would infer the type of every array on
every call. No fast-math is used, so results do not depend on what the optimiser inlines.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any, get_type_hints

from numba.core import codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import make_concrete_template

from .numba_types import numba_type

# Larger helpers are left to LLVM's judgement: forcing them inline costs seconds of compiling.
_ALWAYS_INLINE_BYTECODE_BYTES = 700


class _LinkOnlyLibrary(codegen.JITCodeLibrary):
    """A helper runs only inside kernels, so optimising and assembling it alone is wasted time."""

    def _optimize_final_module(self) -> None:
        return

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _compile(function: Callable[..., Any], *, is_kernel: bool) -> Any:
    hints = get_type_hints(function)
    result = numba_type(hints.pop("return"))
    flags: Any = compiler.Flags()
    flags.nrt = False
    flags.release_gil = is_kernel
    flags.error_model = "numpy"
    flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.no_cpython_wrapper = flags.no_compile = not is_kernel
    flags.forceinline = not is_kernel and len(function.__code__.co_code) < _ALWAYS_INLINE_BYTECODE_BYTES
    target = cpu_target.target_context
    library = None if is_kernel else _LinkOnlyLibrary(target.codegen(), function.__qualname__)
    arguments = tuple(numba_type(hint) for hint in hints.values())
    return compiler.compile_extra(cpu_target.typing_context, target, function, arguments, result, flags, {}, library)


@global_compiler_lock
def compile_helper(function: Callable[..., Any]) -> Any:
    """The numba type through which compiled code calls `function`."""
    compiled = _compile(function, is_kernel=False)
    cpu_target.target_context.insert_user_function(function, compiled.fndesc, [compiled.library])
    return types.Function(make_concrete_template(function.__qualname__, function, [compiled.signature]))


@global_compiler_lock
def compile_kernel(function: Callable[..., Any]) -> tuple[Callable[..., Any], bytes]:
    """The entry point, and the bytes from which `restore_kernel` rebuilds it."""
    compiled = _compile(function, is_kernel=True)
    return compiled.entry_point, pickle.dumps(compiled._reduce())


@global_compiler_lock
def restore_kernel(stored: bytes) -> Callable[..., Any]:
    # Only ever our own cache entries, never the content of a user's file.
    return compiler.CompileResult._rebuild(cpu_target.target_context, *pickle.loads(stored)).entry_point
