"""A scene's running simulation, as a script sees it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

import bpy

from .. import solver
from ..solver import Body, ModelError, Problem, Simulation
from ..solver.measure.readings import winches_of
from .translate.lookup import part_of
from .translate.rig import Rig

Subject = bpy.types.Object | str


class SceneSimulation:
    """Each method takes an object or its name, and gives the solver's handle on it, in SI units."""

    def __init__(self, rig: Rig, simulation: Simulation) -> None:
        self._rig = rig
        self.solver, self.model = simulation, rig.model

    @property
    def time(self) -> float:
        """In simulated seconds since the first frame, and negative during a warm-up."""
        return self.solver.time - self._rig.timeline.warm_up_steps * self.model.step

    @property
    def frame(self) -> float:
        return self._rig.timeline.frame_at(round(self.solver.time / self.model.step)) / self._rig.timeline.stretch

    def body(self, obj: Subject) -> solver.BodyHandle:
        return self.solver.body(self._part(obj, "body"))

    def joint(self, obj: Subject) -> solver.JointHandle:
        return self.solver.joint(self._part(obj, "joint"))

    def coupling(self, obj: Subject) -> solver.CouplingHandle:
        return self.solver.coupling(self._part(obj, "coupling"))

    def wire(self, obj: Subject) -> solver.WireHandle:
        return self.solver.wire(self._part(obj, "wire"))

    def winch(self, obj: Subject, *, last: bool = False) -> solver.WinchHandle:
        """The first on a wire's route, or the last."""
        wire = self._part(obj, "wire")
        if not (winches := winches_of(wire)):
            raise ModelError([Problem(wire.name, "it has no winch. Make one of its ends a winch.")])
        return self.solver.wire(wire).winch(winches[-1 if last else 0])

    def cable(self, obj: Subject) -> solver.CableHandle:
        return self.solver.cable(self._part(obj, "cable"))

    def track(self, obj: Subject) -> solver.TrackHandle:
        return self.solver.track(self._part(obj, "track"))

    def wheel(self, obj: Subject) -> solver.WheelHandle:
        return self.solver.wheel(self._part(obj, "wheel"))

    def vehicle(self, obj: Subject) -> solver.VehicleHandle:
        return self.solver.vehicle(self._part(obj, "vehicle"))

    def terrain(self, obj: Subject) -> solver.TerrainHandle:
        return self.solver.terrain(self._part(obj, "terrain"))

    def shovel(self, obj: Subject) -> solver.ShovelHandle:
        return self.solver.shovel(self._part(obj, "shovel"))

    def water(self, obj: Subject) -> solver.WaterHandle:
        return self.solver.water(self._part(obj, "water"))

    def emitter(self, obj: Subject) -> solver.EmitterHandle:
        return self.solver.emitter(self._part(obj, "emitter"))

    def sink(self, obj: Subject) -> solver.SinkHandle:
        return self.solver.sink(self._part(obj, "sink"))

    def _part(self, obj: Subject, kind: str) -> Any:
        found = self._rig.scene.objects.get(obj) if isinstance(obj, str) else obj
        part = part_of(self._rig, found, kind) if isinstance(found, bpy.types.Object) else None
        if part is None:
            raise ModelError([Problem(getattr(obj, "name", str(obj)), f"it is no {kind} of {self._rig.scene.name}.")])
        return part

    @cached_property
    def _objects(self) -> dict[Body | str, bpy.types.Object]:
        """By their bodies. The bodies that tracks, cables, terrains and templates give have only their names."""
        rig = self._rig
        templates = {kind.body.name: kind.root for each in rig.emitters.values() for kind in each.kinds}
        named: dict[Any, bpy.types.Object] = {obj.name: obj for obj in rig.objects} | templates
        return {**named, **{body: obj for obj, body in rig.bodies.items()}}

    def _in_scene_terms(self, event: Any) -> Any:
        bodies = {name: value for name, value in vars(event).items() if isinstance(value, Body)}
        objects = {name: self._objects.get(body) or self._objects.get(body.name) for name, body in bodies.items()}
        return replace(event, time=event.time - self._rig.timeline.warm_up_steps * self.model.step, **objects)
