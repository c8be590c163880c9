"""Solves the particles' contacts by warm-started Gauss-Seidel."""

from __future__ import annotations

import math

from ..jit import Array, helper, kernel
from ..math.rotations import clamp
from ..math.vectors import Vec3, add_scaled, cross, dot
from .records import Loose, Particle, Site, Touch

# The first sweeps also remove overlap. The last take back the speed that this gave.
_BIASED_SWEEPS, _RELAXING_SWEEPS = 8, 4
# At a solid ball's surface, a push along it meets 2/7 of the mass.
_SLIDING_SHARE = 2 / 7


@helper
def _apply(particles: Array[Particle], touch: Touch, impulse: Vec3, twist: Vec3) -> None:
    a, turn = particles[touch.a], cross(impulse, touch.normal)
    a.velocity = add_scaled(a.velocity, a.inverse_mass, impulse)
    a.spin = add_scaled(a.spin, a.inverse_inertia, add_scaled(twist, a.radius, turn))
    if touch.b >= 0:
        b = particles[touch.b]
        b.velocity = add_scaled(b.velocity, -b.inverse_mass, impulse)
        b.spin = add_scaled(b.spin, b.inverse_inertia, turn * b.radius - twist)


@helper
def _within(vector: Vec3, limit: float) -> Vec3:
    squared = dot(vector, vector)
    return vector * (limit / math.sqrt(squared)) if squared > limit * limit else vector


# With the push p and the adhesion s:  −s ≤ p,   |drag| ≤ μ (p + s),   |twist| ≤ arm · max(p, 0).
@helper
def _solve(particles: Array[Particle], touch: Touch, target: float) -> None:
    a, normal = particles[touch.a], touch.normal
    velocity, rolling, spin = a.velocity - touch.velocity, a.spin * a.radius, a.spin - touch.spin
    if touch.b >= 0:
        b = particles[touch.b]
        velocity, rolling, spin = velocity - b.velocity, add_scaled(rolling, b.radius, b.spin), spin - b.spin
    parting = dot(velocity, normal)
    push = (touch.push + touch.mass * (target - parting)) / (1.0 + touch.softness)
    push = clamp(push, -touch.adhesion, touch.strength)
    if push == 0.0 and touch.push == 0.0 and touch.adhesion == 0.0:
        return
    slip, load = add_scaled(velocity, -parting, normal) + cross(normal, rolling), push + touch.adhesion
    drag = _within(add_scaled(touch.drag, -_SLIDING_SHARE * touch.mass, slip), touch.friction * load)
    # Half a step, since the drag turns the ball too and the two are found together.
    twist = _within(add_scaled(touch.twist, -0.5 * touch.rolling_mass, spin), touch.rolling_arm * max(push, 0.0))
    _apply(particles, touch, add_scaled(drag - touch.drag, push - touch.push, normal), twist - touch.twist)
    touch.push, touch.drag, touch.twist = push, drag, twist


@kernel
def solve_touches(site: Site, loose: Loose) -> None:
    tally, particles, touches = site.tally[0], loose.particles, loose.touches
    for index in range(tally.particles):
        particles[index].velocity = add_scaled(particles[index].velocity, tally.seconds, tally.gravity)
    for index in range(tally.touches):
        touch = touches[index]
        _apply(particles, touch, add_scaled(touch.drag, touch.push, touch.normal), touch.twist)
    for _ in range(_BIASED_SWEEPS):
        for index in range(tally.touches):
            _solve(particles, touches[index], touches[index].biased_target)
    for index in range(tally.particles):
        particles[index].travel = particles[index].velocity
    for _ in range(_RELAXING_SWEEPS):
        for index in range(tally.touches):
            _solve(particles, touches[index], touches[index].target)
