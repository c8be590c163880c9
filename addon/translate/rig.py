"""A translated scene."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...solver import Body, Cable, Joint, Model, Probe, Problem, Shape, Shovel, Simulation, Terrain, Track, Wheel, Wire
from ..groups import Memberships
from ..renderers.traces import Trace
from ..sampling import Source
from ..timeline import Timeline
from .emission import Emission


class Control(Protocol):
    """Something animated that steers the simulation."""

    @property
    def sources(self) -> Sequence[Source]: ...

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        """Its values at the depsgraph's time."""

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        """Steer the next step, given what `read` gave at its two ends."""


class Feed(Protocol):
    """Something animated that is too large to read on every step. The last two are called before each."""

    def is_prepared(self, step: int) -> bool: ...

    def prepare(self, step: int) -> None:
        """Read from Blender what the step will need."""

    def apply(self, simulation: Simulation, step: int) -> None: ...


@dataclass(eq=False)
class SimulatedObject:
    """An object whose pose comes from the solver. Its world matrix is  pose @ stretch."""

    obj: bpy.types.Object
    index: int
    stretch: Matrix
    start_scale: Vector
    has_animated_scale: bool


@dataclass(eq=False)
class FollowingBone:
    """Its world matrix is  the body's pose @ offset."""

    body: bpy.types.Object
    offset: Matrix


@dataclass(eq=False, kw_only=True)
class Line:
    """A wire, a cable or a track, in SI."""

    subject: Wire | Cable | Track
    # For a track, its pitch.
    radius: float
    # What is drawn before there is a simulation.
    routed: Trace
    # About how many a trace has.
    point_count: int
    # It is given the trace that it gave last.
    trace: Callable[[Simulation, Trace | None], Trace]
    read: Callable[[Simulation], Any]


@dataclass(eq=False)
class Rig:
    scene: bpy.types.Scene
    blocks: Sequence[bpy.types.ID]
    objects: list[bpy.types.Object]
    model: Model
    timeline: Timeline
    metres_per_unit: float
    problems: list[Problem]
    fields: list[bpy.types.Object]
    parts: dict[bpy.types.Object, list[bpy.types.Object]]
    memberships: Memberships
    bodies: dict[bpy.types.Object, Body] = field(default_factory=dict)
    # The objects that shapes are fitted to, where that is not their body's own.
    shape_parts: dict[Shape, bpy.types.Object] = field(default_factory=dict)
    wheels: dict[bpy.types.Object, Wheel] = field(default_factory=dict)
    joints: dict[bpy.types.Object, Joint] = field(default_factory=dict)
    simulated: dict[bpy.types.Object, SimulatedObject] = field(default_factory=dict)
    # For each armature, by the bones' places in its pose.
    bones: dict[bpy.types.Object, dict[int, FollowingBone]] = field(default_factory=dict)
    lines: dict[bpy.types.Object, Line] = field(default_factory=dict)
    terrains: dict[bpy.types.Object, Terrain] = field(default_factory=dict)
    shovels: dict[bpy.types.Object, Shovel] = field(default_factory=dict)
    emitters: dict[bpy.types.Object, Emission] = field(default_factory=dict)
    # Bodies without shapes, for objects that are animated and are no bodies themselves.
    stand_ins: dict[bpy.types.Object, Body] = field(default_factory=dict)
    controls: list[Control] = field(default_factory=list)
    feeds: list[Feed] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)
    # Why the scene's other probes are left out.
    probe_problems: list[Problem] = field(default_factory=list)
    # What is read from the simulation on every frame, by name.
    gauges: dict[str, Callable[[Simulation], Any]] = field(default_factory=dict)

    @property
    def has_motion(self) -> bool:
        return bool(self.simulated or self.lines or self.terrains or self.emitters)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]

    def fail(self, block: bpy.types.ID, message: str) -> None:
        self.problems.append(Problem(block.name, message))

    def warn(self, block: bpy.types.ID, message: str) -> None:
        self.problems.append(Problem(block.name, message, is_error=False))

    def fail_if_simulated(self, block: bpy.types.ID, inputs: set[bpy.types.Object]) -> None:
        """Animation is read ahead of the simulation, so it cannot depend on it."""
        if names := sorted(obj.name for obj in inputs if obj in self.simulated):
            self.fail(
                block,
                f"a driver or constraint makes it depend on the simulated {names[0]}. "
                "Use a joint, or parent it instead.",
            )
