"""The solver's advanced settings."""

from __future__ import annotations

from dataclasses import dataclass

from .problems import Checker

MAX_THREADS = 256


@dataclass(kw_only=True)
class SolverSettings:
    """The defaults serve every scene. A compliance or velocity loss of zero is rigid at any mass.

    A pile takes from `min_sweeps` to `max_sweeps`, more the smaller it is, and ends once no point is
    wrong by `sweep_tolerance` of the speed that gravity gives in a substep. The direct solver
    revises its active rows and friction `max_direct_iterations` times, and corrects for the joints'
    curvature `max_position_iterations` times, to `position_tolerance` of the largest body's radius,
    and more tightly at a step finer than the default.

    With `double_steps`, 400 or more loose bodies among static ones are solved once for two steps while they are calm.

    Large scenes run on up to `threads` threads, or one for each core if it is zero. The result is the same.

    The rest is what joints have unless they say otherwise: compliance in m/N and rad/(N·m), its
    damping over its stiffness in seconds, and the speed that a motor loses per force or torque.
    """

    max_substeps: int = 16
    double_steps: bool = True
    min_sweeps: int = 2
    max_sweeps: int = 40
    sweep_tolerance: float = 2e-4
    warm_start: bool = True
    max_direct_iterations: int = 24
    max_position_iterations: int = 8
    position_tolerance: float = 5e-6
    threads: int = 0

    linear_compliance: float = 0.0
    angular_compliance: float = 0.0
    linear_damping_time: float = 1 / 30
    angular_damping_time: float = 1 / 30
    linear_velocity_loss: float = 0.0
    angular_velocity_loss: float = 0.0

    def _check(self, check: Checker) -> None:
        for name in ("max_substeps", "min_sweeps", "max_sweeps", "max_direct_iterations", "max_position_iterations"):
            check.whole_number(name.replace("_", " "), getattr(self, name), 1, 10_000)
        check.whole_number("threads", self.threads, 0, MAX_THREADS)
        for name in ("sweep_tolerance", "position_tolerance"):
            check.number(name.replace("_", " "), getattr(self, name), 0.0, 1.0)
        for kind in ("linear", "angular"):
            for name in ("compliance", "damping_time", "velocity_loss"):
                check.number(f"{kind} {name.replace('_', ' ')}", getattr(self, f"{kind}_{name}"), 0.0, 1e12)
