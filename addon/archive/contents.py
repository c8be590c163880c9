"""What an archive holds. The names of these classes and of their fields are those in the file."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import ArrayLike

from ...solver import Body, DrawbarError, Model, Probe, Problem, Shape, WinchNode

MAX_STEPS = 100_000_000


class ArchiveError(DrawbarError, ValueError):
    """A file is no archive, is damaged, or holds what this release cannot use."""


def refusal(subject: object, message: str) -> ArchiveError:
    return ArchiveError([Problem(str(subject), message)])


@dataclass(eq=False, kw_only=True)
class Control:
    """A call on the handle of `target`, a part of the model, that is made after each number of `steps`.

    `values` has the call's arguments by name, each with a row for every step. `part` is a joint's axis, a wire's
    winch or a body's shape. For a body, a joint or a sink, "set" assigns the handle's properties.
    """

    target: Any
    part: str | Shape | WinchNode | None = None
    call: str = "set"
    steps: ArrayLike = (0,)
    values: dict[str, ArrayLike | list[ArrayLike]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Paint:
    """The colour is linear red, green, blue and alpha."""

    name: str = "Paint"
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    metallic: float = 0.0
    roughness: float = 0.5


@dataclass(eq=False, kw_only=True)
class Visual:
    """How a body looks, in its frame. `paint_indices` and `is_smooth` have a value for each triangle."""

    body: Body
    vertices: ArrayLike
    triangles: ArrayLike
    paints: list[Paint | None] = field(default_factory=list)
    paint_indices: ArrayLike | None = None
    is_smooth: ArrayLike | None = None


@dataclass(eq=False, kw_only=True)
class Timing:
    """It only says when the run is looked at. `start_time` is what had been simulated before the first step."""

    first_frame: float = 1.0
    frames_per_second: float = 24.0
    time_scale: float = 1.0
    warm_up_steps: int = 0
    start_time: float = 0.0

    def steps_per_frame(self, step: float) -> float:
        return self.time_scale / (self.frames_per_second * step)

    def steps_at(self, frame: float, step: float) -> int:
        """The first step that is not before it."""
        return math.ceil(self.warm_up_steps + max(frame - self.first_frame, 0) * self.steps_per_frame(step) - 1e-6)

    def frame_at(self, steps: Any, step: float) -> Any:
        return self.first_frame + (steps - self.warm_up_steps) / self.steps_per_frame(step)


@dataclass(eq=False, kw_only=True)
class JointState:
    positions: dict[str, float] = field(default_factory=dict)
    enabled: bool = True
    is_broken: bool = False


@dataclass(eq=False, kw_only=True)
class WheelState:
    """The suspension's values are those that it was sized to."""

    travel: float = 0.0
    steering_angle: float = 0.0
    suspension: dict[str, float] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class LineState:
    """Of a wire or a cable, as their handles give them. `stored_length` is what a winch at the last end holds."""

    points: ArrayLike
    stations: ArrayLike
    cuts: list[int] = field(default_factory=list)
    stored_length: float = 0.0


@dataclass(eq=False, kw_only=True)
class TerrainState:
    heights: ArrayLike
    particle_positions: ArrayLike = ()
    particle_masses: ArrayLike = ()


@dataclass(eq=False, kw_only=True)
class EmitterState:
    emitted: float = 0.0
    templates: ArrayLike = ()
    poses: ArrayLike = ()
    velocities: ArrayLike = ()


@dataclass(eq=False, kw_only=True)
class ExactState:
    """The solver's private arrays, as bytes. The other fields say where they may be used."""

    solver: str
    model: str
    checksum: str
    seal: str = ""
    arrays: dict[str, ArrayLike]


@dataclass(eq=False, kw_only=True)
class State:
    """A run after `steps`. All but `exact` is portable, and is in the order of the model's lists."""

    steps: int
    poses: ArrayLike
    velocities: ArrayLike
    joints: list[JointState] = field(default_factory=list)
    wheels: list[WheelState] = field(default_factory=list)
    wires: list[LineState] = field(default_factory=list)
    cables: list[LineState] = field(default_factory=list)
    terrains: list[TerrainState] = field(default_factory=list)
    emitters: list[EmitterState] = field(default_factory=list)
    exact: ExactState | None = None


@dataclass(eq=False, kw_only=True)
class Archive:
    """A model, and what steers it through a run of `step_count` steps."""

    name: str = "Archive"
    step_count: int = 0
    timing: Timing = field(default_factory=Timing)
    model: Model
    controls: list[Control] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)
    visuals: list[Visual] = field(default_factory=list)
    state: State | None = None
