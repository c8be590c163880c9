"""The interface between the core and a feature such as joints."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ..jit.functions import Kernel

if TYPE_CHECKING:
    from ..bodies import Body
    from ..model import Model
    from .world import World


class Feature(ABC):
    """Built once from the model, when it adds its blocks of rows to the world."""

    kernels: ClassVar[tuple[Kernel[..., Any], ...]]
    # Whether `write_rows` adds transient bodies or blocks.
    has_transients: bool = False
    # Whether it looks for bodies or colliders anywhere, so that none may be idle for being out of reach.
    looks_everywhere: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def is_used_by(model: Model) -> bool: ...

    @staticmethod
    def bodies_of(model: Model) -> list[Body]:
        """Rigid bodies of its own, which the world then holds like the model's, in `World.bodies_of`."""
        return []

    @abstractmethod
    def __init__(self, model: Model, world: World) -> None: ...

    @abstractmethod
    def state(self) -> Iterator[Any]:
        """The arrays that a snapshot must hold."""

    def copy_growing_state(self) -> list[Any]:
        """Copies of those that have no fixed size."""
        return []

    def restore(self, growing_state: list[Any]) -> None:  # noqa: B027
        """The arrays of `state` have just been overwritten from a snapshot. This is the rest, to be copied."""

    def start(self) -> None:  # noqa: B027
        """Once, when the world has its colliders."""

    def needs_every_step(self) -> bool:
        """If not, it must be idle until it calls `World.disturb`, and a crowd may take two steps as one."""
        return True

    def begin_step(self) -> None:  # noqa: B027
        """Once a step, before its substeps."""

    def write_loads(self) -> None:  # noqa: B027
        """Add to the `outer_loads` of dynamic bodies that are `is_loaded`, from their poses and last velocities."""

    def reacts_to_contacts(self) -> bool:
        """Before any rows: whether the feature has changed the bodies, and wants the substep begun again."""
        return False

    def write_rows(self) -> None:  # noqa: B027
        """Describe the rows at the bodies' poses, and then do as `look_ahead`. A substep may be tried again."""

    def look_ahead(self) -> None:  # noqa: B027
        """Set the rows' `next_violation` from the bodies' next poses."""

    def adapts(self) -> bool:
        """After any solve: whether the feature has changed its resolution, and wants the substep solved again."""
        return False

    def rejects_substep(self) -> bool:
        """After a solve that was short enough: whether the feature has changed by it, and wants the same."""
        return False

    def finish_substep(self) -> None:  # noqa: B027
        """The bodies have moved, and the colliders not yet."""

    def finish_step(self) -> None:  # noqa: B027
        """Once a step, with the rows and the islands of its last substep."""

    def kept_contacts(self) -> tuple[Any, Any] | None:
        """Contacts that it has taken from the detector, and their points in that order."""
        return None

    def disturb(self, body: int) -> None:  # noqa: B027
        """Between steps, the body is about to be changed from outside."""

    def refresh(self) -> None:  # noqa: B027
        """Between steps, the poses and velocities of idle bodies are about to be read."""

    def owner_of(self, transient_body: int) -> str | None:
        """The name to report it by, if it is the feature's."""
        return None


def hooks(features: Sequence[Feature], name: str) -> list[Callable[[], Any]]:
    """The methods of this name that do something. Calling the others would cost a small scene much of its step."""
    return [
        getattr(feature, name) for feature in features if getattr(type(feature), name) is not getattr(Feature, name)
    ]
