"""Coulomb friction for pairs of rows, as a spring in series with a dashpot and a slider.

With slip u, last impulse λ⁻, capacity c, rigidity r and viscosity ν, in each direction:

    z = λ⁻ − r u        λ = z / (1 + r ν/k + γ)

γ ≥ 0 is the least that keeps λ within the capacity: a disc, or for square rows a limit of its own
in each direction. Rows that are scaled differently make the disc an ellipse.

The spring remembers its force, so a sticking point does not creep. Each revision is a primal-dual
Newton step (Hintermüller and Stadler 2006) that takes c from the last solve.
"""

from __future__ import annotations

import math

from ..jit import helper
from ..math.vectors import ONES, Vec3, dot, highest, length, lowest
from .rows import FREE, Row
from .state import Clock

# How far a point slips, as a share of its shape's size, before a force equal to its load would slide it.
_ELASTIC_SLIP = 0.2
_AT_LIMIT = 1 - 1e-6
_TINY = Vec3(1e-150, 1e-150, 1e-150)


@helper
def _trial(grip: Row, across: Row) -> Vec3:
    slip = Vec3(grip.rate - grip.speed, across.rate - across.speed, 0.0)
    return Vec3(grip.preload, across.preload, 0.0) - slip * grip.rigidity


@helper
def capacity_under(normal_impulse: float, grip: Row, clock: Clock) -> float:
    return min(max(grip.friction * normal_impulse + grip.min_force * clock.kick, 0.0), grip.max_force * clock.kick)


@helper
def capacity(stop: Row, grip: Row, clock: Clock) -> float:
    return capacity_under(stop.impulse, grip, clock) if stop.bound == FREE else 0.0


@helper
def _dashpots(grip: Row, across: Row, rigidity: float, clock: Clock) -> Vec3:
    return ONES + Vec3(grip.viscosity, across.viscosity, 0.0) * (rigidity / clock.kick)


@helper
def friction_shares(grip: Row, across: Row, trial: Vec3, rigidity: float, limit: float, clock: Clock) -> Vec3:
    """λ / z."""
    divisors = _dashpots(grip, across, rigidity, clock)
    if grip.is_square:
        return lowest(ONES / divisors, ONES * limit / highest(abs(trial), _TINY))
    if grip.viscosity == across.viscosity or limit == 0.0:
        return ONES * min(1.0 / divisors.x, limit / max(length(trial), 1e-150))
    for _ in range(20):  # Newton's method on 1/|λ|, which is nearly linear in γ
        impulse = trial / divisors
        if length(impulse) <= limit * (1.0 + 1e-9):
            break
        divisors += ONES * ((length(impulse) / limit - 1.0) * dot(impulse, impulse) / dot(impulse, impulse / divisors))
    return ONES / divisors


@helper
def lawful_impulse(stop: Row, grip: Row, across: Row, clock: Clock) -> Vec3:
    trial = _trial(grip, across)
    return trial * friction_shares(grip, across, trial, grip.rigidity, capacity(stop, grip, clock), clock)


# With S the diagonal of the shares and n the direction of S z:   λ⁺ = S z − r D (u⁺ − u),
# where D = S when sticking, else  S − θ sym(S q nᵀ S) / (nᵀ S n)  with  q = λ / max(c⁻, |λ|).
# θ near 1 converges fast; θ = 0 is a viscous law that always dissipates.
@helper
def linearise_friction(stop: Row, grip: Row, across: Row, give: float, clock: Clock, theta: float) -> None:
    needed = stop.impulse * clock.substep / (_ELASTIC_SLIP * give)
    if needed > 4.0 * grip.rigidity:
        grip.rigidity = needed
    trial, limit = _trial(grip, across), capacity(stop, grip, clock)
    if limit == 0.0:
        grip.weight = across.weight = grip.coupling = across.coupling = grip.capacity = 0.0
        grip.offset = across.offset = 0.0
        return
    shares = friction_shares(grip, across, trial, grip.rigidity, limit, clock)
    lawful, last, weights = trial * shares, Vec3(grip.impulse, across.impulse, 0.0), shares * grip.rigidity
    grip.coupling = 0.0
    if grip.is_square:
        leans = last * lawful / (highest(abs(last), ONES * grip.capacity + _TINY) * limit)
        slides = Vec3(1.0 * (abs(lawful.x) > _AT_LIMIT * limit), 1.0 * (abs(lawful.y) > _AT_LIMIT * limit), 0.0)
        weights *= ONES - slides * leans * theta
    elif length(lawful) > _AT_LIMIT * limit:
        normal = lawful * shares * (limit / dot(lawful * shares, lawful))
        lean = last * weights * (theta / max(grip.capacity, length(last), 1e-150))
        weights -= lean * normal
        grip.coupling = -0.5 * (lean.x * normal.y + lean.y * normal.x)
    grip.weight, across.weight, across.coupling, grip.capacity = weights.x, weights.y, grip.coupling, limit
    grip.offset = lawful.x + grip.weight * grip.rate + grip.coupling * across.rate
    across.offset = lawful.y + across.weight * across.rate + grip.coupling * grip.rate


@helper
def begin_friction(stop: Row, grip: Row, across: Row, give: float, resting_impulse: float, clock: Clock) -> None:
    """The rows' rates are those of the last substep. `resting_impulse` stands in for a load not yet known."""
    stop.impulse = stop.force * clock.kick if stop.force != 0.0 else resting_impulse
    grip.impulse = grip.preload = grip.force * clock.kick
    across.impulse = across.preload = across.force * clock.kick
    load = max(stop.impulse, resting_impulse, grip.min_force * clock.kick)
    grip.rigidity = load * clock.substep / (_ELASTIC_SLIP * give)
    grip.capacity = capacity(stop, grip, clock)
    if not (grip.is_sliding or grip.viscosity + across.viscosity > 0.0):
        grip.rate, across.rate = grip.speed, across.speed
    linearise_friction(stop, grip, across, give, clock, 0.999)


@helper
def keep_friction(grip: Row, across: Row, impulse: Vec3, limit: float, clock: Clock) -> None:
    grip.force, across.force = impulse.x / clock.kick, impulse.y / clock.kick
    used = max(abs(impulse.x), abs(impulse.y)) if grip.is_square else math.hypot(impulse.x, impulse.y)
    grip.is_sliding = used >= 0.999 * limit
