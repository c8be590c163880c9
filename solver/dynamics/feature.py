"""The interface between the core and a feature such as joints."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from ..jit.functions import Kernel

if TYPE_CHECKING:
    from ..model import Model
    from .world import World


class Feature(ABC):
    """Built once from the model, when it adds its blocks of rows to the world."""

    kernels: ClassVar[tuple[Kernel[..., Any], ...]]

    @staticmethod
    @abstractmethod
    def is_used_by(model: Model) -> bool: ...

    @abstractmethod
    def __init__(self, model: Model, world: World) -> None: ...

    @abstractmethod
    def state(self) -> Iterator[Any]:
        """The arrays that a snapshot must hold."""

    def restored(self) -> None:  # noqa: B027
        """Those arrays have just been overwritten from a snapshot."""

    def begin_step(self) -> None:  # noqa: B027
        """Once a step, before its substeps."""

    def write_loads(self) -> None:  # noqa: B027
        """Set the bodies' `outer_loads`, from their poses and last velocities."""

    def write_rows(self) -> None:  # noqa: B027
        """Describe the rows at the bodies' poses, and then do as `look_ahead`. A substep may be tried again."""

    def look_ahead(self) -> None:  # noqa: B027
        """Set the rows' `next_violation` from the bodies' next poses."""

    def rejects_substep(self) -> bool:
        """After a solve: whether the feature has changed by it, so that the substep must be solved again."""
        return False
