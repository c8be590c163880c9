"""A model in motion."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .bodies import Body, Motion
from .body_handle import BodyHandle
from .cable.feature import Cables
from .cable.handle import CableHandle
from .cable.model import Cable
from .contact_reports import Contact, Overlap, list_contacts, list_overlaps, sum_contact_forces
from .dynamics.origins import aim_bodies, write_origin_poses
from .dynamics.statistics import Statistics
from .dynamics.world import World
from .emitter.feature import Emitters
from .emitter.handle import EmitterHandle, SinkHandle
from .emitter.model import Emitter, Sink
from .features import features_of, kernels_of
from .fields.feature import ForceFields
from .fields.model import ForceField
from .fluid.feature import Fluids
from .fluid.handle import AirHandle, Immersion, WaterHandle, fluid_loads, immersion_of
from .fluid.model import Water
from .jit.background import compile_together
from .joints.feature import Joints
from .joints.handle import CouplingHandle, JointHandle
from .joints.model import Coupling, Joint
from .limits import MAX_COORDINATE
from .measure.callbacks import Callbacks
from .measure.energy import Energy, total_energy
from .measure.recorder import Recorder
from .model import Model
from .mouse_spring.feature import MouseSprings
from .mouse_spring.handle import MouseSpringHandle
from .mouse_spring.model import MouseSpring
from .problems import ModelError, Problem
from .shapes.base import Quaternion, Vector
from .terrain.feature import Terrains
from .terrain.handle import ShovelHandle, TerrainHandle
from .terrain.model import Terrain
from .terrain.shovel import Shovel
from .track.feature import Tracks
from .track.handle import TrackHandle
from .track.model import Track
from .vehicle.feature import Vehicles
from .vehicle.handle import VehicleHandle
from .vehicle.model import Vehicle
from .wheel.feature import Wheels
from .wheel.handle import WheelHandle
from .wheel.model import Wheel
from .wire.feature import Wires
from .wire.handle import WireHandle
from .wire.model import Wire


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The whole state of a simulation, for `Simulation.restore`."""

    time: float
    _model_stamp: bytes
    _fixed: tuple[Any, ...]
    _contacts: Any
    _points: Any
    _growing: tuple[Any, ...]


def _stranger(name: str, kind: str) -> ModelError:
    article = "an" if kind[0] in "aeiou" else "a"
    return ModelError([Problem(name, f"it is not {article} {kind} of this simulation's model.")])


class Simulation:
    """Raises `ModelError` if the model has errors. Later changes to the model have no effect."""

    def __init__(self, model: Model) -> None:
        if errors := [problem for problem in model.check() if problem.is_error]:
            raise ModelError(errors)
        compile_together(kernels := kernels_of(model))
        for kernel in kernels:
            kernel.load()
        self._world = World(model, features_of(model))
        self._shovels = {shovel: self._world.index_of(shovel.body) for shovel in model.shovels}
        self._callbacks = Callbacks(self._world)
        self._recorders: list[Recorder] = []
        stamp = hashlib.sha256(repr(model.step).encode())
        arrays: list[Any] = [*self._world.fixed_state(), self._world.detector.rules]
        arrays += [array for feature in self._world.features for array in feature.copy_growing_state()]
        for array in arrays:
            for name in array.dtype.names:
                stamp.update(array[name].tobytes())
        self._model_stamp = stamp.digest()

    @property
    def time(self) -> float:
        return self._world.time

    def step(self, count: int = 1) -> None:
        """Advance by `count` of the model's steps. Raises `SimulationError` if a result is not finite."""
        for _ in range(count):
            self._callbacks.step(self)

    def add_callback(self, moment: str, function: Callable[..., object]) -> None:
        """At "BEFORE_STEP" and "AFTER_STEP" it is given the simulation; at "CONTACT" and "SENSOR", an event too."""
        self._callbacks.add(moment, function)

    def remove_callback(self, function: Callable[..., object]) -> None:
        self._callbacks.remove(function)

    def energy(self) -> Energy:
        """Of all dynamic bodies, wires, cables, tracks and loose soil. What springs and stretch hold is left out."""
        return total_energy(self._world)

    def poses(self) -> np.ndarray:
        """A row (x, y, z, qw, qx, qy, qz) for each of the model's bodies."""
        count = self._world.model_body_count
        flat: Any = np.empty(7 * count)
        self._world.refresh()
        write_origin_poses(self._world.bodies, count, flat)
        return flat.reshape(count, 7)

    def contacts(self) -> list[Contact]:
        return list_contacts(self._world)

    def contact_forces(self) -> np.ndarray:
        """For each of the model's bodies, the sum of the forces that its contacts exert on it."""
        return sum_contact_forces(self._world)

    def overlaps(self) -> list[Overlap]:
        """The solid shapes that each sensor overlaps. One of the two must be on a body that is not static."""
        return list_overlaps(self._world)

    def body(self, body: Body) -> BodyHandle:
        self._index_of(body)
        return BodyHandle(self._world, body)

    def joint(self, joint: Joint) -> JointHandle:
        joints = self._world.feature(Joints)
        if joints is None or joint not in joints.index_of:
            raise _stranger(joint.name, "joint")
        return JointHandle(joints, joint)

    def coupling(self, coupling: Coupling) -> CouplingHandle:
        joints = self._world.feature(Joints)
        if joints is None or (coupling, "", "coupling") not in joints.declared:
            raise _stranger(coupling.name, "coupling")
        return CouplingHandle(joints, coupling)

    def wire(self, wire: Wire) -> WireHandle:
        wires = self._world.feature(Wires)
        if wires is None or wire not in wires.strands:
            raise _stranger(wire.name, "wire")
        return WireHandle(wires.strands[wire])

    def cable(self, cable: Cable) -> CableHandle:
        cables = self._world.feature(Cables)
        if cables is None or cable not in cables.rods:
            raise _stranger(cable.name, "cable")
        return CableHandle(self._world, cables.rods[cable], cable.is_closed)

    def track(self, track: Track) -> TrackHandle:
        tracks = self._world.feature(Tracks)
        if tracks is None or track not in tracks.index_of:
            raise _stranger(track.name, "track")
        return TrackHandle(tracks, track)

    def wheel(self, wheel: Wheel) -> WheelHandle:
        wheels = self._world.feature(Wheels)
        if wheels is None or wheel not in wheels.index_of:
            raise _stranger(wheel.name, "wheel")
        return WheelHandle(wheels, wheel)

    def vehicle(self, vehicle: Vehicle) -> VehicleHandle:
        vehicles = self._world.feature(Vehicles)
        if vehicles is None or vehicle not in vehicles.index_of:
            raise _stranger(vehicle.name, "vehicle")
        return VehicleHandle(vehicles, vehicle)

    def terrain(self, terrain: Terrain) -> TerrainHandle:
        terrains = self._world.feature(Terrains)
        if terrains is None or terrain not in terrains.index_of:
            raise _stranger(terrain.name, "terrain")
        return TerrainHandle(terrains, terrain)

    def shovel(self, shovel: Shovel) -> ShovelHandle:
        if shovel not in self._shovels:
            raise _stranger(shovel.name, "shovel")
        return ShovelHandle(self._world.feature(Terrains), self._shovels[shovel])

    def water(self, water: Water) -> WaterHandle:
        fluids = self._world.feature(Fluids)
        if fluids is None or water not in fluids.index_of:
            raise _stranger(water.name, "water")
        return WaterHandle(fluids, water)

    def air(self) -> AirHandle:
        fluids = self._world.feature(Fluids)
        if fluids is None:
            raise ModelError([Problem("Air", "nothing in the model has aerodynamics. Give some object that.")])
        return AirHandle(fluids)

    def immersion(self, body: Body) -> Immersion:
        return immersion_of(self._world.feature(Fluids), self._index_of(body))

    def immersions(self) -> np.ndarray:
        """A row of `Immersion`'s displaced volume, force and torque for each of the model's bodies."""
        return fluid_loads(self._world.feature(Fluids), self._world.model_body_count)

    def emitter(self, emitter: Emitter) -> EmitterHandle:
        emitters = self._world.feature(Emitters)
        if emitters is None or not isinstance(emitter, Emitter) or emitter not in emitters.index_of:
            raise _stranger(emitter.name, "emitter")
        return EmitterHandle(emitters, emitter)

    def sink(self, sink: Sink) -> SinkHandle:
        emitters = self._world.feature(Emitters)
        if emitters is None or not isinstance(sink, Sink) or sink not in emitters.index_of:
            raise _stranger(sink.name, "sink")
        return SinkHandle(emitters, sink)

    def mouse_spring(self, spring: MouseSpring) -> MouseSpringHandle:
        springs = self._world.feature(MouseSprings)
        if springs is None or spring not in springs.index_of:
            raise _stranger(spring.name, "mouse spring")
        return MouseSpringHandle(springs, spring)

    def merged_groups(self) -> np.ndarray:
        """For each of the model's bodies: a number that it shares with those that it is merged with, or zero."""
        return self._world.bodies["merged_group"][: self._world.model_body_count].copy()

    def set_targets(self, bodies: Sequence[Body], targets: ArrayLike) -> None:
        """Have kinematic bodies reach these poses, rows as in `poses`, by the end of the next step, and stay."""
        if not bodies:
            return
        indices: Any = np.array([self._index_of(body) for body in bodies])
        wanted: Any = np.ascontiguousarray(targets, float).reshape(7 * len(bodies))
        refused = aim_bodies(self._world.bodies, indices, wanted)
        if refused >= 0:
            is_kinematic = self.body(bodies[refused]).motion == Motion.KINEMATIC
            message = f"its target is not a finite pose within {MAX_COORDINATE:g} m."
            raise ModelError(
                [Problem(bodies[refused].name, message if is_kinematic else "only a kinematic body takes a target.")]
            )

    def set_force_field(
        self,
        field: ForceField,
        *,
        strength: float | None = None,
        position: Vector | None = None,
        orientation: Quaternion | None = None,
    ) -> None:
        given = {"strength": strength, "position": position, "orientation": orientation}
        fields = self._world.feature(ForceFields)
        if fields is None or field not in fields.index_of:
            raise _stranger(field.name, "force field")
        fields.change(field, {name: value for name, value in given.items() if value is not None})

    def statistics(self) -> Statistics:
        return self._world.statistics()

    def snapshot(self) -> Snapshot:
        detector = self._world.detector
        fixed = tuple(array.copy() for array in self._world.fixed_state())
        contacts, points = detector.contacts[: detector.contact_count], detector.points[: detector.reserved_points]
        growing = tuple(feature.copy_growing_state() for feature in self._world.features)
        return Snapshot(self.time, self._model_stamp, fixed, contacts.copy(), points.copy(), growing)

    def restore(self, snapshot: Snapshot) -> None:
        """Go on from a snapshot of this simulation or of one with an equal model, to the same bits."""
        if snapshot._model_stamp != self._model_stamp:
            raise ModelError(
                [Problem("Snapshot", "it was taken of another model. Restore it into a simulation of that one.")]
            )
        for array, saved in zip(self._world.fixed_state(), snapshot._fixed, strict=True):
            array[:] = saved
        contacts, points = snapshot._contacts.copy(), snapshot._points.copy()
        self._world.detector.adopt(contacts, len(contacts), points, len(points))
        for feature, growing in zip(self._world.features, snapshot._growing, strict=True):
            feature.restore(growing)
        self._callbacks.take_stock()
        for recorder in self._recorders:
            recorder._follow_restore()

    def _joint_readings(self) -> Any:
        joints = self._world.feature(Joints)
        return joints and joints.read(0, len(joints.index_of))

    def _index_of(self, body: Body) -> int:
        try:
            return self._world.index_of(body)
        except KeyError:
            raise _stranger(body.name, "body") from None
