"""The step: a short list of stages, repeated in as many substeps as the scene needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..bodies import Body
from ..collision.colliders import build_colliders, has_moving_surfaces
from ..collision.detector import Detector
from ..collision.rules import build_pairing
from ..jit import zeros
from ..jit.team import Team
from ..math import poses
from ..model import Model
from ..problems import Problem, SimulationError
from .feature import Feature, hooks
from .integration import carry_passengers, glide_bodies, kick_bodies, move_bodies, set_clock
from .origins import aim_bodies, write_origin_poses
from .pacing import Pacer
from .rigid_bodies import build_rigid_bodies
from .row_store import RowStore
from .solvers import Solvers
from .state import Clock
from .statistics import COLLISION, FEATURES, INTEGRATION, SOLVING, Statistics, Stopwatch

_Feature = TypeVar("_Feature", bound=Feature)

KERNELS = (set_clock, kick_bodies, carry_passengers, move_bodies, glide_bodies, aim_bodies, write_origin_poses)
# With less work than this for it, waking a thread costs more than it saves.
_BODIES_PER_THREAD = 400
# In a crowd of this many dynamic bodies, no one of them is followed closely, and a step is costly.
_CROWD = 400
_CLOCK_SETTINGS = (
    "min_sweeps",
    "max_sweeps",
    "sweep_tolerance",
    "warm_start",
    "max_direct_iterations",
    "position_tolerance",
)


class _Hooks(NamedTuple):
    begin_step: list[Callable[[], Any]]
    write_loads: list[Callable[[], Any]]
    write_rows: list[Callable[[], Any]]
    rejects_substep: list[Callable[[], Any]]
    finish_substep: list[Callable[[], Any]]
    finish_step: list[Callable[[], Any]]


class World:
    def __init__(self, model: Model, features: Sequence[type[Feature]]) -> None:
        self.step_length = model.step
        self.model_body_count = len(model.bodies)
        self.bodies_of = {feature: feature.bodies_of(model) for feature in features}
        model = replace(model, bodies=[*model.bodies, *(body for own in self.bodies_of.values() for body in own)])
        self.declared_bodies = model.bodies
        self.names = [body.name for body in model.bodies]
        self.rows = RowStore(build_rigid_bodies(model.bodies))
        self.clock, self.pacer = zeros(Clock, 1), Pacer(model.settings.max_substeps)
        self.pace, self.clock["gravity"] = self.pacer.pace, model.gravity
        for name in _CLOCK_SETTINGS:
            self.clock[name] = getattr(model.settings, name)
        # What is left uncorrected must fall as fast as the step's own error, or a finer step would gain nothing.
        self.clock["position_tolerance"] *= min(1.0, max(model.step / Model.step, 1e-2)) ** 3
        self._clock = self.clock[0]
        self._index_of: dict[Body | None, int] = {body: index for index, body in enumerate([*model.bodies, None])}
        self._stopwatch: Stopwatch | None = None
        # Called after each substep, to read what the next would overwrite.
        self.substep_observers: list[Callable[[], None]] = []
        self.team = Team(model.settings.threads)
        self._exclusions: Counter[int] = Counter()
        self.features: list[Feature] = []
        self.blocks_of: dict[type[Feature], range] = {}
        for kind in features:
            first = self.rows.lasting[0]
            self.features.append(kind(model, self))
            self.blocks_of[kind] = range(first, self.rows.lasting[0])
        colliders, geometry, self.collider_shapes = build_colliders(model, self.bodies)
        pairing = build_pairing(model, colliders, self.collider_shapes, self._exclusions, self.index_of)
        self.detector = Detector(colliders, geometry, pairing, has_moving_surfaces(model.bodies), self.team)
        refinements = model.settings.max_position_iterations
        self.solvers = Solvers(self.clock, self.rows, self.detector, self.features, refinements, self.team)
        self._transient_features = [feature for feature in self.features if feature.has_transients]
        self._hooks = _Hooks(*(hooks(self.features, name) for name in _Hooks._fields))
        self._clock["substep"] = model.step
        self._may_double = bool(
            model.settings.double_steps
            and np.count_nonzero(self.bodies["is_dynamic"]) >= _CROWD
            and not colliders["is_sensor"].any()
        )
        for feature in self.features:
            feature.start()

    @property
    def bodies(self) -> Any:
        """The lasting ones. Do not keep the array: it moves when transient bodies need room."""
        return self.rows.bodies

    @property
    def steps(self) -> int:
        return self.pacer.steps

    @property
    def time(self) -> float:
        return self.steps * self.step_length

    def index_of(self, body: Body | None) -> int:
        """None stands for the world."""
        return self._index_of[body]

    def direction_on(self, body: int, direction: np.ndarray) -> np.ndarray:
        """From the world into the body's principal frame."""
        return poses.rotate(self.bodies["orientation"][body] * (1, -1, -1, -1), direction)

    def point_on(self, body: int, point: np.ndarray) -> np.ndarray:
        return self.direction_on(body, point - self.bodies["position"][body])

    def feature(self, kind: type[_Feature]) -> _Feature | None:
        return next((feature for feature in self.features if isinstance(feature, kind)), None)

    def add_block(self, bodies: Sequence[int], angular: Sequence[bool], solve_type: int) -> int:
        """For features, while they are built: rows that join these bodies."""
        self.bodies["is_jointed"][list(bodies)] = True
        radii = [self.bodies["radius"][body] for body in bodies if self.bodies["may_be_dynamic"][body]]
        return self.rows.add_block(bodies, angular, max(radii, default=1.0), solve_type)

    def _pair_key(self, a: int, b: int) -> int:
        return min(a, b) * len(self.bodies) + max(a, b)

    def exclude_pair(self, a: int, b: int, *, is_active: bool) -> None:
        """For features, while they are built: a reason for two bodies not to collide."""
        self._exclusions[self._pair_key(a, b)] += bool(is_active)

    def switch_exclusion(self, a: int, b: int, *, is_active: bool) -> None:
        self.detector.change_exclusion(self._pair_key(a, b), 1 if is_active else -1)

    def disturb(self, body: int) -> None:
        self.pacer.interrupt()
        for feature in self.features:
            feature.disturb(body)

    def refresh(self) -> None:
        for feature in self.features:
            feature.refresh()

    def statistics(self) -> Statistics:
        self._stopwatch = self._stopwatch or Stopwatch()
        detector = self.detector
        return Statistics(
            body_count=int(np.count_nonzero(self.bodies["idle_run"][:-1] == 0)),
            contact_count=detector.touching_count,
            point_count=detector.point_count,
            row_count=int(np.count_nonzero(self.rows.system.rows["law"][: self.rows.used[2]]))
            + 3 * detector.point_count,
            substeps=self.pacer.substeps,
            stage_seconds=self._stopwatch.take(),
        )

    def step(self) -> None:
        if self._stopwatch:
            self._stopwatch.start()
        if not self._may_double:
            self._take_single_step()
        elif self.pacer.is_halfway:
            self._finish_double_step()
        else:
            if not (self.pacer.is_due_to_double and self._begin_double_step()):
                self._take_single_step()
            is_fit = self._clock["haste"] * 2 * self.step_length < 1.0
            self.pacer.note_fitness(is_fit and not any(feature.needs_every_step() for feature in self.features))

    def _take_single_step(self) -> None:
        pacer = self.pacer
        substeps = left = pacer.substeps
        worst_strain = 0.0
        for begin_step in self._hooks.begin_step:
            begin_step()
        while left:
            is_shortest = substeps == pacer.max_substeps
            set_clock(self.clock, self.step_length / substeps, left, is_shortest, False)
            strain = self._try_substep(is_shortest)
            if strain < 0.0:
                continue
            if strain > 1.0 and not is_shortest:
                factor = pacer.division_for(strain, substeps)
                substeps, left, worst_strain = substeps * factor, left * factor, strain
                continue
            if self._is_rejected():
                continue
            self._accept_substep()
            left -= 1
            if strain > worst_strain:
                worst_strain = strain
        pacer.count_step(substeps, worst_strain)
        for finish_step in self._hooks.finish_step:
            finish_step()

    def _begin_double_step(self) -> bool:
        """Solve for two steps, and move by one. Returns False, without moving, if that is too long."""
        set_clock(self.clock, 2 * self.step_length, 1, False, True)
        if self._try_substep(False) > 1.0:
            self.pacer.back_off()
            return False
        self._accept_substep()
        self.pacer.count_half(is_first=True)
        return True

    def _finish_double_step(self) -> None:
        self.team.run(self.detector.listed_count // _BODIES_PER_THREAD, glide_bodies, self.rows.bodies, self.clock)
        if self._stopwatch:
            self._stopwatch.lap(INTEGRATION)
        for observe in self.substep_observers:
            observe()
        self.pacer.count_half(is_first=False)

    def _try_substep(self, is_shortest: bool) -> float:
        """Returns the strain, or −1 if a feature has adapted to the result."""
        rows, watch = self.rows, self._stopwatch
        for write_loads in self._hooks.write_loads:
            write_loads()
        if watch:
            watch.lap(FEATURES)
        if self.team.run(self.detector.listed_count // _BODIES_PER_THREAD, kick_bodies, rows.bodies, self.clock):
            carry_passengers(rows.bodies, self.clock)
        if watch:
            watch.lap(INTEGRATION)
        strain = self.detector.detect(rows.bodies, self.clock)
        if watch:
            watch.lap(COLLISION)
        if strain > 1.0 and not is_shortest:
            return strain
        for feature in self._transient_features:
            if feature.reacts_to_contacts():
                return -1.0
        if self._transient_features:
            rows.drop_transients()
        for write_rows in self._hooks.write_rows:
            write_rows()
        if self._transient_features:
            rows.count_transients()
        if watch:
            watch.lap(FEATURES)
        strain = max(strain, self.solvers.solve())
        if watch:
            watch.lap(SOLVING)
        for feature in self._transient_features:
            if feature.adapts():
                return -1.0
        return strain

    def _is_rejected(self) -> bool:
        for rejects in self._hooks.rejects_substep:  # noqa: SIM110 (a generator would cost more than the calls)
            if rejects():
                return True
        return False

    def _accept_substep(self) -> None:
        watch = self._stopwatch
        self.solvers.accept()
        if watch:
            watch.lap(SOLVING)
        from_end = self.team.run(
            self.detector.listed_count // _BODIES_PER_THREAD, move_bodies, self.rows.all_bodies, self.clock
        )
        if watch:
            watch.lap(INTEGRATION)
        if from_end:
            raise self._not_finite(len(self.rows.all_bodies) - from_end)
        self.detector.finish_substep()
        for finish_substep in self._hooks.finish_substep:
            finish_substep()
        for observe in self.substep_observers:
            observe()

    def _not_finite(self, body: int) -> SimulationError:
        owners = (feature.owner_of(body) for feature in self._transient_features)
        name = self.names[body] if body < len(self.names) else next(filter(None, owners))
        message = (
            f"its motion stopped being finite at {self.time:.3f} s. "
            "Look for extreme speeds, forces or stiffnesses on it and on what it is joined to."
        )
        return SimulationError([Problem(name, message)])

    def fixed_state(self) -> list[Any]:
        """Views of all state whose size the model fixes. The rest is the detector's contacts and points."""
        features = [array for feature in self.features for array in feature.state()]
        return [
            self.bodies,
            self.clock,
            self.pace,
            *self.detector.lasting_arrays(),
            *self.rows.lasting_arrays(),
            *features,
        ]
