"""Lets a simulation of a changed model go on from where another is.

Settings and state share the same records, so this is a three-way merge: a field that differs between
the two starts is a setting that was changed, and all else is taken from the running simulation.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from .collision.records import Collider
from .dynamics.rows import Block, Row, Slot
from .dynamics.state import Clock, Rigid
from .dynamics.world import World
from .emitter.feature import Emitters
from .fluid.feature import Fluids
from .jit.records import layout
from .joints.feature import Joints
from .joints.records import ControllerRecord
from .math import poses
from .math.vectors import Vec6
from .merging.records import RowMark
from .simulation import Simulation, Snapshot
from .terrain.feature import Terrains
from .track.feature import Tracks
from .wire.feature import Wires

# These only speed up the next step, so they may begin anew.
_ROW_LAYOUTS = tuple(map(layout, (Block, Slot, Row, Vec6, RowMark)))
_HOLDERS_OF_COLLIDERS = (Wires, Tracks, Terrains, Emitters, Fluids)
# Indices that shift when a joint gets another controller, or a collider another place. They hold no state.
_SHIFTING = ("row", "block", "controller", "leaf", "first_contact", "growths")
_NODE_SETTINGS = ("anchor", "direction", "friction", "static_friction")
_SAME_PLACE = 1e-7


class _MisfitError(Exception):
    """The state of one model means nothing in the other."""


def _require(condition: Any) -> None:
    if not condition:
        raise _MisfitError


def _differs(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each record, whether any lane does."""
    unequal = (old != new) & ((old == old) | (new == new))
    return unequal.any(axis=tuple(range(1, unequal.ndim)))


def _has_same_structure(old: Any, new: Any) -> bool:
    """Kernels check no index, so whole numbers must agree."""
    names = (name for name in old.dtype.names if old.dtype[name].kind == "i")
    return old.shape == new.shape and (
        old.dtype == layout(Clock)
        or all(any(part in name for part in _SHIFTING) or (old[name] == new[name]).all() for name in names)
    )


def _merged(old: Any, new: Any, running: Any) -> Any:
    merged = running.copy()
    for name in old.dtype.names:
        changed = _differs(old[name], new[name])
        merged[name][changed] = new[name][changed]
    return merged


def _origins(bodies: Any) -> np.ndarray:
    return poses.pose(bodies["origin_position"], bodies["origin_orientation"])


def _poses(bodies: Any) -> np.ndarray:
    return poses.compose(poses.pose(bodies["position"], bodies["orientation"]), _origins(bodies))


def _merged_bodies(old: Any, new: Any, running: Any) -> Any:
    """A body stays where it is also if its centre of mass or its principal axes have moved in it."""
    merged, before, after = _merged(old, new, running), _poses(old), _poses(new)
    is_moved = np.abs(before[:, :3] - after[:, :3]).max(1) > _SAME_PLACE
    is_moved |= np.abs((before[:, 3:] * after[:, 3:]).sum(1)) < 1 - _SAME_PLACE**2
    _require(not (is_moved & new["is_dynamic"]).any())
    reframed = _differs(_origins(old), _origins(new)) & ~is_moved
    principal = poses.compose(_poses(running), poses.invert(_origins(new)))[reframed]
    merged["position"][reframed], merged["orientation"][reframed] = principal[:, :3], principal[:, 3:]
    return merged


def _merged_controllers(old: Any, new: Any, running: Any, worlds: tuple[World, World]) -> Any:
    features: list[Any] = [world.feature(Joints) for world in worlds]
    before, after = (
        {(owner.name, *rest): index for (owner, *rest), (index, _) in joints.declared.items()} for joints in features
    )
    kept, places = ([side[key] for key in before if key in after] for side in (before, after))
    merged = new.copy()
    merged[places] = _merged(old[kept], new[places], running[kept])
    return merged


def _merged_array(old: Any, new: Any, running: Any, worlds: tuple[World, World]) -> Any:
    if old.dtype == layout(ControllerRecord):
        return _merged_controllers(old, new, running, worlds)
    if _has_same_structure(old, new):
        return (_merged_bodies if old.dtype == layout(Rigid) else _merged)(old, new, running)
    _require(old.dtype in _ROW_LAYOUTS or old.dtype == layout(Collider))
    _require(old.dtype in _ROW_LAYOUTS or not any(map(worlds[1].feature, _HOLDERS_OF_COLLIDERS)))
    return new


def _merged_wire(old: Any, new: Any, running: Any) -> Any:
    old, new, merged = old[old["node"] >= 0], new[new["node"] >= 0], running.copy()
    _require(old.shape == new.shape and all((old[name] == new[name]).all() for name in ("node", "kind", "body")))
    _require(np.allclose(old["position"], new["position"], rtol=0, atol=_SAME_PLACE))
    _require(np.allclose(old["station"], new["station"], rtol=1e-3))
    for node in new:
        for name in _NODE_SETTINGS:
            merged[name][merged["node"] == node["node"]] = node[name]
    return merged


def _merged_growing_state(feature: Any, old: list[Any], new: list[Any], running: list[Any]) -> list[Any]:
    _require(len(old) == len(new))
    if isinstance(feature, Wires):
        return list(map(_merged_wire, old, new, running))
    for before, after in zip(old, new, strict=True):
        _require(before.shape == after.shape)
        _require(not any(_differs(before[name], after[name]).any() for name in before.dtype.names))
    return running


def hand_over(running: Simulation, old: Snapshot, fresh: Simulation, new: Snapshot) -> bool:
    """Put `fresh` where `running` is. `old` and `new` are their starts. `running` is of no use afterwards.

    Returns False if the models differ in more than their settings. Contacts are found anew.
    """
    worlds = running._world, fresh._world
    if len({(world.step_length, *map(type, world.features), len(world.bodies)) for world in worlds}) > 1:
        return False
    # Merged bodies hold contacts of their own, and masses that are summed.
    for body in np.flatnonzero(worlds[0].bodies["is_resting"] | (worlds[0].bodies["merged_group"] > 0)).tolist():
        worlds[0].disturb(body)
    now = running.snapshot()
    try:
        _require(len(old._fixed) == len(new._fixed))
        arrays = zip(worlds[1].fixed_state(), old._fixed, new._fixed, now._fixed, strict=True)
        fixed = [
            after if own is worlds[1].detector.tree else _merged_array(before, after, present, worlds)
            for own, before, after, present in arrays
        ]
        growing = list(map(_merged_growing_state, worlds[1].features, old._growing, new._growing, now._growing))
    except _MisfitError:
        return False
    fresh.restore(
        replace(
            new,
            time=now.time,
            _fixed=tuple(fixed),
            _growing=tuple(growing),
            _contacts=new._contacts[:0],
            _points=new._points[:0],
        )
    )
    worlds[1].detector.forget_pairs()
    worlds[1].pacer.interrupt()
    return True
