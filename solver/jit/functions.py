"""The two decorators for compiled code. Types come from the annotations; compiling waits for first use."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

from . import store
from .stamps import source_stamp

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Compiled:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.module = function.__module__
        self.name = function.__name__
        self.stamp = source_stamp(Path(function.__code__.co_filename))
        # Machine code is looked up by symbol, so two versions loaded into one process must not share one.
        function.__qualname__ = f"{self.name}_{self.stamp}"


class Kernel(_Compiled, Generic[_Parameters, _Result]):
    """A function called from Python with positional arguments. It cannot allocate."""

    def __init__(self, function: Callable[_Parameters, _Result]) -> None:
        super().__init__(function)
        self._entry_point: Callable[..., _Result] | None = None

    def __call__(self, *arguments: _Parameters.args, **_: _Parameters.kwargs) -> _Result:
        return (self._entry_point or self.load())(*arguments)

    @property
    def is_compiled(self) -> bool:
        return self._entry_point is not None or store.read(self._cache_path()) is not None

    def load(self) -> Callable[..., _Result]:
        """Fetch the machine code from the cache, compiling it first if it is not there."""
        if self._entry_point is None:
            from . import compiler

            path = self._cache_path()
            if stored := store.read(path):
                self._entry_point = compiler.restore_kernel(stored)
            else:
                self._entry_point, stored = compiler.compile_kernel(self.function)
                store.write(path, stored)
        return self._entry_point

    def _cache_path(self) -> Path:
        return store.entry_path(self.name, self.stamp)


class _Helper(_Compiled):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._type: Any = None

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @property
    def _numba_type_(self) -> Any:
        if self._type is None:
            from . import compiler

            self._type = compiler.compile_helper(self.function)
        return self._type


def kernel(function: Callable[_Parameters, _Result]) -> Kernel[_Parameters, _Result]:
    return Kernel(function)


def helper(function: _Function) -> _Function:
    """A function that kernels and other helpers call. From Python it runs as plain Python."""
    return cast(_Function, _Helper(function))
