"""Makes the poses that are shown a scene's new start."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..solver import ModelError, Problem
from .animation import POSE_PATHS, action_curves, drivers, is_animated
from .joining import separate_frames
from .live.run import run_of
from .playback.player import Player, player_of
from .properties import body_settings, is_body, is_wire, joint_settings, object_settings
from .properties.joint import JOINT_LAYOUTS, held_directions
from .readings import cached_joint_readings, cached_reading
from .sampling import start_matrices
from .transforms import lineage, moves_in_parent, own_constraints, pose_matrix
from .translate.rig import Rig

# How each object moves in the world.
Moves = dict[bpy.types.Object, Matrix]
# By joint and axis, in SI.
Positions = dict[tuple[bpy.types.Object, str], float]
_STILL = 1e-6
_POSITION_SETTINGS = (("range", "lower"), ("range", "upper"), ("target_position", "position"))


def _body_moves(player: Player) -> Moves:
    rig, moves = player.rig, {}
    for obj, pose in zip(rig.simulated, player.cache.poses_at(player.frame).tolist(), strict=True):
        body = rig.bodies[obj]
        start = pose_matrix([*np.divide(body.position, rig.metres_per_unit), *body.orientation])
        moves[obj] = pose_matrix(pose) @ start.inverted()
    # A wheel's axle is taken from its pose, so it starts unsteered.
    for obj, wheel in rig.wheels.items():
        tires = [each for each in moves if rig.bodies[each] in (t.body for t in rig.model.tires if t.rim is wheel.body)]
        carried = moves.get(object_settings(obj).wheel.chassis, Matrix())
        hub = Vector(wheel.position) / rig.metres_per_unit
        sprung = Matrix.Translation((moves[obj] @ hub - carried @ hub)[:]) @ carried
        moves |= dict.fromkeys((obj, *tires), sprung)
    return moves


def _is_on(joint: bpy.types.Object, path: str) -> bool:
    path = f"drawbar.joint.{path}.enabled"
    return bool(joint.path_resolve(path)) or is_animated(joint, path)


def _needs_own_zero(rig: Rig, joint: bpy.types.Object) -> bool:
    """Whether its behaviour depends on where its two frames agree."""
    settings = joint_settings(joint)
    paths = [f"{axis}.{group}" for axis in JOINT_LAYOUTS[settings.type][0] for group, _ in _POSITION_SETTINGS]
    paths += ["cone", "twist"] * (settings.type == "BALL")
    gives = any(getattr(settings, name).give != "DEFAULT" for name in held_directions(settings))
    return settings.type == "UNIVERSAL" or gives or any(_is_on(joint, path) for path in paths)


def _is_free_to_move(frame: bpy.types.Object) -> bool:
    return frame.is_editable and not (is_body(frame) or frame.children or moves_in_parent(frame))


def _move_joint(rig: Rig, joint: bpy.types.Object, moves: Moves, positions: Positions) -> Positions:
    """Adds its frames to `moves`. Returns by how much its positions will read less than they do now."""
    settings, still = joint_settings(joint), Matrix()
    base = None if settings.to_world else settings.base
    with_body, with_base = moves.get(settings.body, still), moves.get(base, still)
    own = {key: position for key, position in positions.items() if key[0] == joint}
    is_apart = np.abs(np.array(with_body - with_base)).max() > _STILL
    is_screw = settings.type == "CYLINDRICAL" and _is_on(joint, "screw")
    counts_from_start = is_screw or settings.type in {"DISTANCE", "PATH"}
    can_part = joint == settings.body or _is_free_to_move(joint)
    if is_apart and can_part and not counts_from_start and _needs_own_zero(rig, joint):
        separate_frames(joint)
    if _is_free_to_move(joint):
        moves[joint] = with_body
    if (frame := settings.base_frame) and settings.type != "PATH" and _is_free_to_move(frame):
        moves[frame] = with_body if is_screw else with_base
    if counts_from_start or not settings.base_frame:
        return own
    return {key: math.tau * round(position / math.tau) for key, position in own.items() if key[1] == "turn"}


def _shift(obj: bpy.types.Object, path: str, amount: float) -> bool:
    """A setting and its keys. Returns False if a driver keeps it from changing."""
    holder, _, name = path.rpartition(".")
    setattr(obj.path_resolve(holder), name, obj.path_resolve(path) + amount)  # type: ignore[operator]
    for curve in action_curves(obj):
        for key in curve.keyframe_points if curve.data_path == path else ():
            for point in (key.co, key.handle_left, key.handle_right):
                point.y += amount
    return not any(curve.data_path == path for curve in drivers(obj))


def _count_from_new_start(rig: Rig, shifts: Positions) -> list[Problem]:
    def shift_of(joint: bpy.types.Object, chosen: str) -> float:
        axes = JOINT_LAYOUTS[joint_settings(joint).type][0]
        return shifts.get((joint, chosen.lower() if len(axes) > 1 else "".join(axes)), 0.0)

    notes = []
    for (joint, axis), shift in shifts.items():
        amount = -shift if axis == "turn" else -shift / rig.metres_per_unit
        paths = [f"{axis}.{group}.{name}" for group, name in _POSITION_SETTINGS if _is_on(joint, f"{axis}.{group}")]
        driven = [path for path in paths if shift and not _shift(joint, f"drawbar.joint.{path}", amount)]
        if driven:
            message = f"its position now counts from the new start. Add {amount:.6g} to the drivers of its targets."
            notes.append(Problem(joint.name, message, is_error=False))
    for joint in rig.joints:
        coupling = joint_settings(joint).coupling
        if coupling.leader in rig.joints:
            leading = coupling.ratio * shift_of(coupling.leader, coupling.leader_axis)
            coupling.offset += leading - shift_of(joint, coupling.follower_axis)
    return notes


def _apply(rig: Rig, moves: Moves) -> None:
    starts, bases = start_matrices(rig.scene, rig.blocks, moves), {}
    for obj, move in moves.items():
        above = next((moves[link] for link in lineage(obj.parent) if link in moves), Matrix())
        own = starts[obj].inverted_safe() @ above.inverted() @ move @ starts[obj]
        if np.abs(np.array(own) - np.eye(4)).max() > _STILL:
            bases[obj] = obj.matrix_basis @ own
    for obj, basis in bases.items():
        scale = obj.scale.copy()
        obj.matrix_basis = basis
        if (obj.scale - scale).length < 1e-4 * scale.length:
            obj.scale = scale


def _keep_wire(obj: bpy.types.Object, reading: Any, metres_per_unit: float) -> None:
    settings = object_settings(obj).wire
    if not (reading.cuts or reading.is_broken):
        settings.length = reading.rest_length / metres_per_unit
        for index, winch in reading.winches.items():
            settings.route[index].stored_length = winch.stored_length / metres_per_unit


def _left_behind(rig: Rig) -> list[Problem]:
    messages = dict.fromkeys(rig.terrains, "its ground starts untouched again.")
    messages |= dict.fromkeys(rig.emitters, "the bodies that it has emitted are not kept. Make them real first.")
    return [Problem(obj.name, message, is_error=False) for obj, message in messages.items()]


def _shown_player(scene: bpy.types.Scene) -> Player:
    player = player_of(scene)
    player.sync()
    if player.rig and player.rig.errors:
        raise ModelError(player.rig.errors)
    if player.is_baked or not player.can_play:
        remedy = "Clear the bake first." if player.is_baked else "Add dynamic bodies, and switch on the simulation."
        raise ModelError([Problem(scene.name, f"no simulation is playing, so there are no poses to keep. {remedy}")])
    cache = player.ensure_cache()
    cache.advance_to(math.ceil(player.frame))
    if cache.has_failed_by(player.frame):
        raise cache.failure
    return player


def keep_poses(scene: bpy.types.Scene | None = None) -> list[Problem]:
    """Have the bodies start, at rest, where they are on the current frame. Returns what could not be kept.

    It ends a live run, without its take.
    """
    scene = scene or bpy.context.scene
    player = _shown_player(scene)
    rig, frame, moves = player.rig, player.frame, _body_moves(player)
    positions = {
        (joint, axis): reading.position
        for joint in rig.joints
        for axis, reading in cached_joint_readings(player, joint, frame).items()
        if axis in JOINT_LAYOUTS[joint_settings(joint).type][0]
    }
    wires = {obj: cached_reading("lines", player, obj, frame) for obj in filter(is_wire, rig.lines)}
    if run := run_of(scene):
        run.is_recording = False
        run.stop()
    scene.frame_set(scene.frame_start)

    notes = _left_behind(rig)
    for obj in [obj for obj in moves if is_animated(obj, POSE_PATHS) or own_constraints(obj)]:
        notes.append(Problem(obj.name, "its keys or constraints say where it starts, so it stays.", is_error=False))
        del moves[obj]
    for obj in moves:
        settings = body_settings(obj)
        if settings.motion == "DYNAMIC":
            settings.velocity = settings.angular_velocity = (0, 0, 0)
    shifts = {key: shift for joint in rig.joints for key, shift in _move_joint(rig, joint, moves, positions).items()}
    notes += _count_from_new_start(rig, shifts)
    _apply(rig, moves)
    for obj, reading in wires.items():
        _keep_wire(obj, reading, rig.metres_per_unit)
    scene.frame_set(scene.frame_start)
    return notes
