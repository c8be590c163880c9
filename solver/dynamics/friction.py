"""Coulomb friction with a round cone for the direct solver, as a spring in series with a slider.

With slip u, last impulse λ⁻, capacity c = μ λₙ and rigidity r:

    z = λ⁻ − r u        f = min(1, c/|z|)        λ = f z

The spring remembers its force, so a sticking point does not creep. Each revision is a primal-dual
Newton step (Hintermüller and Stadler 2006) that takes c from the last solve.
"""

from __future__ import annotations

import math

from ..jit import helper
from ..math.vectors import Vec3, length
from .rows import FREE, Row
from .state import Clock

# How far a point slips, as a share of its shape's size, before a force equal to its load would slide it.
_ELASTIC_SLIP = 0.2


@helper
def _trial(grip: Row, across: Row) -> Vec3:
    return Vec3(grip.preload - grip.rigidity * grip.rate, across.preload - grip.rigidity * across.rate, 0.0)


@helper
def capacity(stop: Row, grip: Row) -> float:
    return grip.friction * max(stop.impulse, 0.0) if stop.bound == FREE else 0.0


@helper
def lawful_impulse(stop: Row, grip: Row, across: Row) -> Vec3:
    trial = _trial(grip, across)
    return trial * min(1.0, capacity(stop, grip) / max(length(trial), 1e-300))


# λ⁺ = f z − r D (u⁺ − u),  with D = I when sticking, else f (I − θ sym(q zᵀ)/|z|) and
# q = λ / max(c⁻, |λ|).  θ near 1 converges fast; θ = 0 is a viscous law that always dissipates.
@helper
def linearise_friction(stop: Row, grip: Row, across: Row, give: float, clock: Clock, theta: float) -> None:
    needed = stop.impulse * clock.substep / (_ELASTIC_SLIP * give)
    if needed > 4.0 * grip.rigidity:
        grip.rigidity = needed
    trial, limit = _trial(grip, across), capacity(stop, grip)
    magnitude = length(trial)
    share = min(1.0, limit / max(magnitude, 1e-300))
    weight = share * grip.rigidity
    grip.weight = across.weight = weight
    grip.coupling = 0.0
    if 0.0 < share < 1.0:
        last = Vec3(grip.impulse, across.impulse, 0.0)
        lean = last * (theta * weight / (magnitude * max(grip.capacity, length(last), 1e-150)))
        grip.weight -= lean.x * trial.x
        across.weight -= lean.y * trial.y
        grip.coupling = -0.5 * (lean.x * trial.y + lean.y * trial.x)
    across.coupling, grip.capacity = grip.coupling, limit
    grip.offset = share * trial.x + grip.weight * grip.rate + grip.coupling * across.rate
    across.offset = share * trial.y + across.weight * across.rate + grip.coupling * grip.rate


@helper
def begin_friction(stop: Row, grip: Row, across: Row, give: float, resting_impulse: float, clock: Clock) -> None:
    """The rows' rates are those of the last substep. `resting_impulse` stands in for a load not yet known."""
    stop.impulse = stop.force * clock.kick if stop.force > 0.0 else resting_impulse
    grip.impulse = grip.preload = grip.force * clock.kick
    across.impulse = across.preload = across.force * clock.kick
    grip.rigidity = max(stop.impulse, resting_impulse) * clock.substep / (_ELASTIC_SLIP * give)
    grip.capacity = capacity(stop, grip)
    if not grip.is_sliding:
        grip.rate = across.rate = 0.0
    linearise_friction(stop, grip, across, give, clock, 0.999)


@helper
def finish_friction(stop: Row, grip: Row, across: Row, clock: Clock) -> None:
    force = lawful_impulse(stop, grip, across) / clock.kick
    grip.force, across.force = force.x, force.y
    grip.is_sliding = math.hypot(force.x, force.y) * clock.kick >= 0.999 * capacity(stop, grip)
