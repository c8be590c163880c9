"""Works out the keys that hold each simulated object's motion. Nothing here changes the scene."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...solver.math import poses
from ..animation import DELTA_PATHS, is_animated
from ..playback.frame_cache import FrameCache
from ..sampling import POSE, sampler
from ..transforms import has_plain_parent, lineage, moves_in_parent
from ..translate.rig import SimulatedObject
from .rotation_curves import quaternions, rotation_channel

# Straight lines between keys stay close to the arc up to this turn.
_TURN_PER_KEY = math.radians(30)
_MAX_KEYS_PER_FRAME = 64
_RIGID_TOLERANCE = 2e-5


@dataclass
class Keys:
    """`channels` maps a property's path to its values, a row per frame."""

    simulated: SimulatedObject
    frames: np.ndarray
    channels: dict[str, np.ndarray]
    # The channels hold the world pose of a helper object, because the object's own cannot hold it.
    needs_helper: bool
    fastest_turn: float = 0.0
    # For a helper: the object's animated scale over its first one.
    growth: np.ndarray | None = None


def subdivide(frames: np.ndarray, parts: np.ndarray) -> np.ndarray:
    if (parts == 1).all():
        return frames
    offsets = np.arange(parts.sum()) - np.repeat(np.cumsum(parts) - parts, parts)
    return np.append(np.repeat(frames[:-1], parts) + offsets * np.repeat(np.diff(frames) / parts, parts), frames[-1])


def parts_for(turns: np.ndarray) -> np.ndarray:
    """Powers of two, so that objects share their key times."""
    return 2 ** np.ceil(np.log2(np.clip(turns / _TURN_PER_KEY, 1, _MAX_KEYS_PER_FRAME))).astype(int)


def _matrices(pose_rows: np.ndarray) -> np.ndarray:
    matrices = np.zeros((len(pose_rows), 4, 4))
    matrices[:, :3, :3], matrices[:, :3, 3], matrices[:, 3, 3] = poses.to_matrix(pose_rows[:, 3:]), pose_rows[:, :3], 1
    return matrices


def _channel_under_delta(obj: bpy.types.Object, rotations: np.ndarray) -> tuple[str, np.ndarray]:
    if obj.rotation_mode == "AXIS_ANGLE":
        return rotation_channel(obj, rotations)
    mode: Any = obj.rotation_mode
    is_quaternion = mode == "QUATERNION"
    delta = (
        obj.delta_rotation_quaternion.normalized()
        if is_quaternion
        else Euler(obj.delta_rotation_euler[:], mode).to_quaternion()
    )
    if delta != Quaternion():
        rotations = poses.multiply(np.array(delta.inverted()), rotations)
    return rotation_channel(obj, rotations)


def _blends_its_action(obj: bpy.types.Object) -> bool:
    data = obj.animation_data
    return data is not None and (data.action_influence, data.action_blend_type, data.action_extrapolation) != (
        1,
        "REPLACE",
        "HOLD",
    )


class KeyPlanner:
    def __init__(self, cache: FrameCache, frames: np.ndarray) -> None:
        self._cache, self._frames = cache, frames
        self._simulated = cache.rig.simulated
        self._members = {obj: member for member, obj in enumerate(self._simulated)}
        self._sampled: dict[bpy.types.Object, dict[float, Matrix]] = {}

    def plan(self) -> Iterator[Keys]:
        turns = dict(zip(self._simulated, self._cache.turns_between(self._frames), strict=True))
        for obj, simulated in self._simulated.items():
            # Keys are relative to the parent, so they must undo its turning too.
            parts = parts_for(np.sum([turns[link] for link in lineage(obj) if link in turns], 0))
            keys = self._keys(simulated, parts)
            if "rotation_euler" in keys.channels or "rotation_axis_angle" in keys.channels or obj.parent:
                keys = self._refined(keys, parts)
            keys.fastest_turn = float(turns[obj].max(initial=0))
            if keys.needs_helper and simulated.has_animated_scale:
                keys.growth = self._sample_scale(obj, keys.frames) / simulated.start_scale[:]
            yield keys

    def _refined(self, keys: Keys, parts: np.ndarray) -> Keys:
        """Angles race near their poles, and under a parent that is keyed to spin, however slowly the body turns."""
        path, rotation = next(item for item in keys.channels.items() if item[0] != "location")
        steps = np.abs(np.diff(rotation, axis=0)).max(1, initial=0) * (2 if path == "rotation_quaternion" else 1)
        if not (steps > 1.5 * _TURN_PER_KEY).any():
            return keys
        worst = np.maximum.reduceat(steps, np.cumsum(parts) - parts)
        more = np.where(worst > 1.5 * _TURN_PER_KEY, 2 * parts_for(worst), 1)
        return self._keys(keys.simulated, np.minimum(parts * more, _MAX_KEYS_PER_FRAME))

    def _keys(self, simulated: SimulatedObject, parts: np.ndarray) -> Keys:
        obj, frames = simulated.obj, subdivide(self._frames, parts)
        world = self._cache.poses_at(frames, self._members[obj])
        local = self._local_poses(simulated, frames, world)
        if local is None:
            channels = {"location": world[:, :3], "rotation_quaternion": quaternions(world[:, 3:], (1, 0, 0, 0))}
        else:
            path, rotation = _channel_under_delta(obj, local[:, 3:])
            channels = {"location": local[:, :3] - obj.delta_location, path: rotation}
        return Keys(simulated, frames, channels, local is None)

    def _local_poses(self, simulated: SimulatedObject, frames: np.ndarray, world: np.ndarray) -> np.ndarray | None:
        """Poses in the parent's space that give these world poses at the authored scale, if there are any."""
        obj = simulated.obj
        if not has_plain_parent(obj) or is_animated(obj, DELTA_PATHS) or _blends_its_action(obj):
            return None
        scale = np.array(simulated.start_scale) * obj.delta_scale
        unscaled = np.array(simulated.stretch) / (*scale, 1)
        if obj.parent is None:
            if np.abs(unscaled - np.eye(4)).max() < _RIGID_TOLERANCE:
                return world
            basis = unscaled[None]
        else:
            parent = self._parent_matrices(obj.parent, frames)
            if parent is None or (np.linalg.det(parent) == 0).any():
                return None
            basis = np.linalg.solve(parent @ np.array(obj.matrix_parent_inverse), _matrices(world) @ unscaled)
        rotations = basis[:, :3, :3]
        if (
            np.abs(rotations @ rotations.transpose(0, 2, 1) - np.eye(3)).max() > _RIGID_TOLERANCE
            or np.linalg.det(rotations[0]) < 0
        ):
            return None
        local = np.concatenate([basis[:, :3, 3], poses.from_matrix(rotations)], 1)
        return local if obj.parent else poses.compose(world, local)

    def _parent_matrices(self, parent: bpy.types.Object, frames: np.ndarray) -> np.ndarray | None:
        carrier = next((link for link in lineage(parent) if link in self._simulated), None)
        links = list(takewhile(lambda link: link != carrier, lineage(parent)))
        if any(map(moves_in_parent, links)):
            relative = self._sample(parent, carrier, frames)
        else:
            matrix = Matrix.Identity(4)
            for link in links:
                matrix = (
                    (link.matrix_parent_inverse if link.parent else Matrix.Identity(4)) @ link.matrix_basis @ matrix
                )
            relative = np.array(matrix)[None]
        if carrier is None:
            return relative
        if self._simulated[carrier].has_animated_scale:
            return None
        return (
            _matrices(self._cache.poses_at(frames, self._members[carrier]))
            @ np.array(self._simulated[carrier].stretch)
            @ relative
        )

    def _sample_scale(self, obj: bpy.types.Object, frames: np.ndarray) -> np.ndarray:
        with sampler(self._cache.rig.scene, self._cache.rig.blocks, [(obj, POSE)]) as evaluate:
            return np.array([obj.evaluated_get(evaluate(frame)).scale[:] for frame in frames.tolist()])

    def _sample(self, obj: bpy.types.Object, carrier: bpy.types.Object | None, frames: np.ndarray) -> np.ndarray:
        """The object's authored matrices relative to the carrier."""
        known, rig = self._sampled.setdefault(obj, {}), self._cache.rig
        if missing := [frame for frame in frames.tolist() if frame not in known]:
            with sampler(rig.scene, rig.blocks, [(link, POSE) for link in (obj, carrier) if link]) as evaluate:
                for frame in missing:
                    depsgraph = evaluate(frame)
                    base = carrier.evaluated_get(depsgraph).matrix_world if carrier else Matrix.Identity(4)
                    known[frame] = base.inverted_safe() @ obj.evaluated_get(depsgraph).matrix_world
        return np.array([known[frame] for frame in frames.tolist()])
