"""What the simulation measures on a frame."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Vector

from ..solver import ModelError, Problem
from ..solver.problems import Checker
from .emitter_readings import EmitterReading, SinkReading
from .line_readings import CableReading, WireReading
from .playback import instance_cache
from .playback.player import Player, player_of
from .playback.terrain_history import Moment
from .properties import (
    is_body,
    is_cable,
    is_emitter,
    is_joint,
    is_shovel,
    is_sink,
    is_terrain,
    is_track,
    is_vehicle,
    is_wheel,
    is_wire,
)
from .terrain_readings import ShovelReading, TerrainReading
from .timeline import time_stretch
from .vehicle_readings import TrackReading, VehicleReading, WheelReading

_ROLES = {
    "bodies": is_body,
    "joints": is_joint,
    "wires": is_wire,
    "cables": is_cable,
    "tracks": is_track,
    "wheels": is_wheel,
    "vehicles": is_vehicle,
    "terrains": is_terrain,
    "shovels": is_shovel,
    "emitters": is_emitter,
    "sinks": is_sink,
}


@dataclass(frozen=True)
class JointReading:
    """In SI units. The first three are along one axis; `force` and `torque` act on the body, in the world."""

    position: float
    speed: float
    controller_force: float
    force: Vector
    torque: Vector
    is_broken: bool


@dataclass(frozen=True)
class ImmersionReading:
    """In SI units, in the world and about the centre of mass, as the solver's `Immersion` has them."""

    displaced_volume: float
    force: Vector
    torque: Vector


def cached_joint_readings(player: Player, obj: bpy.types.Object, frame: float) -> dict[str, JointReading]:
    """By the names of the joint's axes, or under an empty one if it has none."""
    readings = player.cache.gauge("joints", frame) if player.cache and obj in player.rig.joints else None
    if readings is None:
        return {}
    own = readings[list(player.rig.joints).index(obj)]
    whole = (Vector(own["force"]), Vector(own["torque"]), bool(own["is_broken"]))
    return {
        axis: JointReading(
            float(own["positions"][lane]), float(own["speeds"][lane]), float(own["controller_forces"][lane]), *whole
        )
        for lane, axis in enumerate(player.rig.joints[obj]._axes() or [""])
    }


def cached_contact_force(player: Player, obj: bpy.types.Object, frame: float) -> Vector | None:
    forces = player.cache.gauge("contact_forces", frame) if player.cache and obj in player.rig.bodies else None
    return None if forces is None else Vector(forces[list(player.rig.bodies).index(obj)])


def cached_immersion(player: Player, obj: bpy.types.Object, frame: float) -> ImmersionReading | None:
    rows = player.cache.gauge("immersions", frame) if player.cache and obj in player.rig.bodies else None
    if rows is None:
        return None
    volume, *load = rows[list(player.rig.bodies).index(obj)].tolist()
    return ImmersionReading(volume, Vector(load[:3]), Vector(load[3:]))


def cached_overlaps(player: Player, obj: bpy.types.Object, frame: float) -> list[bpy.types.Object]:
    found = player.cache.gauge("overlaps", frame) if player.cache else None
    bodies = {overlap.body for overlap in found or () if overlap.sensor_body is player.rig.bodies.get(obj)}
    return [other for other, body in player.rig.bodies.items() if body in bodies] if bodies else []


def cached_reading(gauge: str, player: Player, obj: bpy.types.Object, frame: float) -> Any:
    """Of the lines, which include the tracks, the wheels, the vehicles, the shovels or the sinks."""
    readings = player.cache.gauge(gauge, frame) if player.cache else None
    return readings and readings.get(obj)


def cached_terrain_moment(player: Player, obj: bpy.types.Object, frame: float) -> Moment | None:
    history = player.cache.terrains.histories.get(obj) if player.cache else None
    index = round(player.rig.timeline.scene_frames_to(frame)) if history else 0
    return history.moments[index] if history and index < len(history.moments) else None


def cached_emitter_moment(player: Player, obj: bpy.types.Object, frame: float) -> instance_cache.Moment | None:
    moments = player.cache.instances.moments.get(obj, []) if player.cache else []
    index = round(player.rig.timeline.scene_frames_to(frame)) if moments else 0
    return moments[index] if index < len(moments) else None


def cached_merged_groups(player: Player, frame: float) -> dict[bpy.types.Object, int]:
    groups = player.cache.gauge("merged_groups", frame) if player.cache else None
    return {} if groups is None else dict(zip(player.rig.bodies, groups.tolist(), strict=False))


def _simulated_to(obj: bpy.types.Object, frame: int | None, role: str) -> tuple[Player, bpy.types.Object, float]:
    scene, check = bpy.context.scene, Checker(getattr(obj, "name", repr(obj)))
    check.require(isinstance(obj, bpy.types.Object), "it is not an object.")
    check.number("the frame", frame or 0, -1e7, 1e7)
    check.raise_if_failed()
    player = player_of(scene)
    player.sync()
    rig: Any = player.rig
    if rig and rig.errors:
        raise ModelError(rig.errors)
    if rig is None or obj not in rig.objects or not _ROLES[role](obj):
        raise ModelError([Problem(obj.name, f"it is not one of the {role} of {scene.name}.")])
    frame = scene.frame_current if frame is None else frame
    # Terrains and emitters are recorded on the scene's frames, and all else on the animation's.
    moment = (
        round(frame) * time_stretch(scene) if role in ("terrains", "emitters") else round(frame * time_stretch(scene))
    )
    cache = player.ensure_cache()
    cache.advance_to(moment)
    if cache.has_failed_by(moment):
        raise cache.failure
    return player, obj, moment


def contact_force(obj: bpy.types.Object, frame: int | None = None) -> Vector:
    """The sum of the contact forces on a body, in newtons and in the world. Simulates as far as need be."""
    return cached_contact_force(*_simulated_to(obj, frame, "bodies"))


def immersion(obj: bpy.types.Object, frame: int | None = None) -> ImmersionReading:
    """What water and air do to a body. Simulates as far as need be."""
    reading = cached_immersion(*_simulated_to(obj, frame, "bodies"))
    if not reading:
        raise ModelError([Problem(obj.name, "the scene has neither water nor aerodynamics to act on it. Add some.")])
    return reading


def overlaps(obj: bpy.types.Object, frame: int | None = None) -> list[bpy.types.Object]:
    """The bodies that a body's sensor shapes overlap. Simulates as far as need be."""
    return cached_overlaps(*_simulated_to(obj, frame, "bodies"))


def joint_reading(joint: bpy.types.Object, frame: int | None = None, *, axis: str | None = None) -> JointReading:
    """`axis` is turn, slide, cone or twist, and by default the joint's first. Simulates as far as need be."""
    readings, check = cached_joint_readings(*_simulated_to(joint, frame, "joints")), Checker(joint.name)
    if axis is not None:
        check.choice("the axis", axis, readings)
    check.raise_if_failed()
    return readings[axis or next(iter(readings))]


def wire_reading(wire: bpy.types.Object, frame: int | None = None) -> WireReading:
    """Simulates as far as need be."""
    return deepcopy(cached_reading("lines", *_simulated_to(wire, frame, "wires")))


def cable_reading(cable: bpy.types.Object, frame: int | None = None) -> CableReading:
    """Simulates as far as need be."""
    return deepcopy(cached_reading("lines", *_simulated_to(cable, frame, "cables")))


def track_reading(track: bpy.types.Object, frame: int | None = None) -> TrackReading:
    """Simulates as far as need be."""
    return deepcopy(cached_reading("lines", *_simulated_to(track, frame, "tracks")))


def wheel_reading(wheel: bpy.types.Object, frame: int | None = None) -> WheelReading:
    """Simulates as far as need be."""
    return deepcopy(cached_reading("wheels", *_simulated_to(wheel, frame, "wheels")))


def vehicle_reading(vehicle: bpy.types.Object, frame: int | None = None) -> VehicleReading:
    """Simulates as far as need be."""
    return deepcopy(cached_reading("vehicles", *_simulated_to(vehicle, frame, "vehicles")))


def terrain_reading(terrain: bpy.types.Object, frame: int | None = None) -> TerrainReading:
    """Simulates as far as need be."""
    player, _, moment = _simulated_to(terrain, frame, "terrains")
    return player.cache.terrains.histories[terrain].reading(round(player.rig.timeline.scene_frames_to(moment)))


def shovel_reading(shovel: bpy.types.Object, frame: int | None = None) -> ShovelReading:
    """Simulates as far as need be."""
    reading = cached_reading("shovels", *_simulated_to(shovel, frame, "shovels"))
    if not reading:
        raise ModelError([Problem(shovel.name, "there is no terrain for its shovel to dig. Add one.")])
    return deepcopy(reading)


def emitter_reading(emitter: bpy.types.Object, frame: int | None = None) -> EmitterReading:
    """Simulates as far as need be."""
    player, _, moment = _simulated_to(emitter, frame, "emitters")
    return player.cache.instances.reading(emitter, round(player.rig.timeline.scene_frames_to(moment)))


def sink_reading(sink: bpy.types.Object, frame: int | None = None) -> SinkReading:
    """Simulates as far as need be."""
    return cached_reading("sinks", *_simulated_to(sink, frame, "sinks"))


def merged_group(obj: bpy.types.Object, frame: int | None = None) -> int:
    """0 if the body is loose, 1 if it is merged with the ground, or a number that it shares with its carrier."""
    player, _, moment = _simulated_to(obj, frame, "bodies")
    return cached_merged_groups(player, moment).get(obj, 0)
