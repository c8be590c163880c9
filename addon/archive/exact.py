"""A snapshot as named arrays of bytes. Nothing here knows what they mean."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...solver import Model, ModelError, Simulation
from ...solver.jit.stamps import source_stamp
from .contents import ExactState, refusal
from .encoding import model_digest
from .seals import is_sealed, seal_of


def _solver_stamp() -> str:
    return source_stamp(Path(inspect.getfile(Simulation)))


def _map_leaves(value: Any, change: Callable[[str, Any], Any], name: str = "state") -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        names = [each.name for each in fields(value)]
        return replace(value, **{own: _map_leaves(getattr(value, own), change, f"{name}.{own}") for own in names})
    if isinstance(value, dict):
        return {key: _map_leaves(item, change, f"{name}.{key}") for key, item in value.items()}
    if isinstance(value, tuple | list):
        items = [_map_leaves(item, change, f"{name}.{index}") for index, item in enumerate(value)]
        return getattr(value, "_make", type(value))(items)
    return None if value is None else change(name, value)


def _to_bytes(leaf: Any) -> np.ndarray:
    array: Any = np.frombuffer(leaf, np.uint8) if isinstance(leaf, bytes) else np.asarray(leaf)
    # The padding between fields holds whatever the memory did.
    clean: Any = np.zeros(array.shape, array.dtype)
    for name in array.dtype.names or (...,):
        clean[name] = array[name]
    return clean.reshape(-1).view(np.uint8)


def _from_bytes(content: Any, like: Any) -> Any:
    if isinstance(like, bytes):
        return content.tobytes()
    array = content.copy().view(np.asarray(like).dtype)
    return array.reshape(-1, *like.shape[1:]) if isinstance(like, np.ndarray) else array.item()


def _checksum(state: ExactState) -> str:
    digest = hashlib.sha256(ascii((state.solver, state.model)).encode())
    for name, values in sorted(state.arrays.items()):
        array = np.ascontiguousarray(values)
        digest.update(ascii((name, array.dtype.str, array.shape)).encode())
        digest.update(array)
    return digest.hexdigest()


def check_undamaged(state: ExactState, subject: object) -> None:
    if _checksum(state) != state.checksum:
        raise refusal(
            subject,
            'its exact state is damaged: it does not match its checksum. Export it again, or set "exact" to null.',
        )


def exact_state(model: Model, simulation: Simulation) -> ExactState:
    state = ExactState(solver=_solver_stamp(), model=model_digest(model), checksum="", arrays={})
    _map_leaves(simulation.snapshot(), lambda name, leaf: state.arrays.setdefault(name, _to_bytes(leaf)))
    state.checksum = _checksum(state)
    state.seal = seal_of(state.checksum)
    return state


def obstacle(state: ExactState | None, model: Model, *, trust: bool) -> str | None:
    """Why it cannot be restored, if that is known without a simulation."""
    if state is None:
        return "it has none"
    if state.solver != _solver_stamp():
        return "another release of Drawbar wrote it"
    if state.model != model_digest(model):
        return "the model has been changed since"
    if not (trust or is_sealed(state.checksum, state.seal)):
        return "another user or machine wrote it, and it is not trusted"
    return None


def restore(state: ExactState, simulation: Simulation, subject: object) -> bool:
    """Into a new simulation. Returns False, and leaves that alone, if the model has built to other bits here."""
    check_undamaged(state, subject)
    try:
        simulation.restore(_map_leaves(simulation.snapshot(), lambda name, like: _from_bytes(state.arrays[name], like)))
    except ModelError:
        return False
    except (KeyError, ValueError, TypeError, IndexError):
        raise refusal(subject, "its exact state is damaged: its arrays do not fit the model.") from None
    return True
