"""The two decorators for compiled code. Types come from the annotations; compiling waits for first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, cast

from . import store, targets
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


class Kernel(_Compiled, partial[_Result], Generic[_Parameters, _Result]):
    """A function called from Python with positional arguments. It cannot allocate.

    As a partial, it passes a call on to the machine code without running any Python.
    """

    def __init__(self, function: Callable[_Parameters, _Result]) -> None:
        super().__init__(function)
        self._entry_point: Callable[..., _Result] | None = None
        # Kept, because a partial holds no reference of its own while it calls.
        self._first_call = lambda *arguments: self.load()(*arguments)
        self._lead_to(self._first_call)

    if TYPE_CHECKING:

        def __call__(self, *arguments: _Parameters.args, **_: _Parameters.kwargs) -> _Result: ...

    def _lead_to(self, function: Callable[..., _Result]) -> None:
        self.__setstate__((function, (), {}, vars(self)))  # type: ignore[attr-defined]

    @property
    def is_compiled(self) -> bool:
        return self._entry_point is not None or store.has(self.entry_name(targets.current()))

    def entry_name(self, target: str) -> str:
        return store.entry_name(self.name, self.stamp, targets.toolchain_stamp(target))

    def compile(self, wanted: Sequence[str], *, waits: bool = True) -> None:
        """Store machine code for these processors. Unless it waits, it leaves what another process is compiling."""

        def missing() -> list[str]:
            return [target for target in wanted if not store.has(self.entry_name(target))]

        if not missing():
            return
        with store.claim(self.entry_name(wanted[0]), waits=waits) as is_ours:
            if is_ours and (left := missing()):
                from . import compiler

                for target, code in zip(left, compiler.compile_kernel(self.function, left), strict=True):
                    store.write(self.entry_name(target), code)

    def load(self) -> Callable[..., _Result]:
        """Fetch the machine code from the cache, compiling it first if it is not there."""
        if self._entry_point is None:
            from . import loader

            while (code := store.read(self.entry_name(targets.current()))) is None:
                self.compile([targets.current()])
            self._entry_point = loader.load_kernel(self.name, code)
            self._lead_to(self._entry_point)
        return self._entry_point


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
