"""Loose soil: makes particles, moves them, and returns them to the ground."""

from __future__ import annotations

import math

from ..jit import Array, helper, kernel
from ..math.rotations import turned
from ..math.vectors import IDENTITY, ZERO, Vec3, add_scaled, length, with_lane
from .columns import height_at, is_inside, place_of, spread_soil
from .obstacles import headroom
from .records import UNSUPPORTED, Ground, Particle, Scenery, Site

# The share of its radius with which a particle is born, so that it fits between the others.
_FIRST_GROWTH = 0.7
# Masses vary by this share, since equal balls would pack into a crystal.
_MASS_SPREAD = 0.3
# In metres below its terrain.
_LOST_BELOW = 1000.0


@helper
def scatter(number: int, lane: int) -> float:
    """Between −1 and 1, and evenly spread over the numbers for each of four lanes."""
    return 2.0 * (number * 0.8566748838545029 ** (lane + 1) % 1.0) - 1.0


@helper
def next_mass(site: Site, ground: Ground) -> float:
    return ground.particle_mass * (1.0 + _MASS_SPREAD * scatter(site.tally[0].births, 3))


@helper
def _size(ground: Ground, particle: Particle) -> None:
    particle.radius = particle.growth * ground.particle_radius * (particle.mass / ground.particle_mass) ** (1 / 3)
    particle.inverse_mass = 1.0 / particle.mass
    particle.inverse_inertia = 2.5 / (particle.mass * particle.radius * particle.radius)


@helper
def give_birth(site: Site, particles: Array[Particle], number: int, position: Vec3, mass: float) -> Particle:
    tally = site.tally[0]
    particle, births = particles[tally.particles], tally.births
    particle.position, particle.mass, particle.growth, particle.age = position, mass, _FIRST_GROWTH, 0.0
    particle.orientation = turned(IDENTITY, Vec3(scatter(births, 2), scatter(births, 0), scatter(births, 1)) * 3.0)
    particle.velocity = particle.spin = particle.travel = ZERO
    particle.id, particle.ground, particle.lies_on, particle.wedge = births, number, -1, -1
    particle.is_buried = particle.stays_loose = False
    particle.carrier, particle.first_touch, particle.touch_count = UNSUPPORTED, 0, 0
    _size(site.grounds[number], particle)
    tally.particles += 1
    tally.births += 1
    return particle


@kernel
def pour_particles(
    site: Site, particles: Array[Particle], number: int, at: Array[Vec3], mass: float, count: int
) -> None:
    """They start as a column about as high as wide, on the point."""
    radius = site.grounds[number].particle_radius
    width = radius * (count ** (1 / 3) if count > 1 else 0.5)
    for index in range(count):
        births = site.tally[0].births
        reach, angle = width * math.sqrt(0.5 + 0.5 * scatter(births, 0)), math.pi * scatter(births, 1)
        offset = Vec3(reach * math.cos(angle), reach * math.sin(angle), 2.5 * width * index / count)
        give_birth(site, particles, number, at[0] + offset, mass / count)


@helper
def _is_lost(site: Site, ground: Ground, particle: Particle) -> bool:
    if (
        particle.age > ground.particle_lifetime
        or particle.position.z < ground.corner.z - ground.max_depth - _LOST_BELOW
    ):
        return True
    for number in range(len(site.grounds) if ground.deletes_strays else 0):
        if is_inside(site.grounds[number], place_of(site.grounds[number], particle.position)):
            return False
    return ground.deletes_strays


@helper
def _settle(site: Site, scenery: Scenery, own: Ground, particle: Particle) -> None:
    """Gives the ground under it some of its mass, or all."""
    ground, share = site.grounds[particle.lies_on], 1.0
    if not ground.deforms:
        return
    if not particle.is_buried:
        if particle.stays_loose or length(particle.velocity) >= ground.merge_speed:
            return
        share = -math.expm1(-ground.merge_rate * site.tally[0].seconds)
        if share > 0.0 and (1.0 - share) * particle.mass < own.particle_mass * ground.merge_threshold**3:
            share = 1.0
        surface = with_lane(particle.position, 2, height_at(site, ground, particle.position))
        if share == 0.0 or not surface.z > -math.inf or headroom(scenery, ground, surface) <= 0.0:
            return
    spread_soil(site, ground, particle.position, share * particle.mass)
    particle.mass *= 1.0 - share


@kernel
def move_particles(site: Site, scenery: Scenery, particles: Array[Particle]) -> None:
    """Through the round that has passed. Those that are left keep their order."""
    tally, kept = site.tally[0], 0
    for index in range(tally.particles):
        particle = particles[index]
        ground = site.grounds[particle.ground]
        particle.position = add_scaled(particle.position, tally.seconds, particle.travel)
        particle.orientation = turned(particle.orientation, particle.spin * tally.seconds)
        particle.age += tally.seconds
        particle.growth = min(1.0, particle.growth + ground.growth_rate * tally.seconds * (1.0 - _FIRST_GROWTH))
        if particle.lies_on >= 0:
            _settle(site, scenery, ground, particle)
        if _is_lost(site, ground, particle):
            ground.lost_mass += particle.mass
        elif particle.mass > 0.0:
            _size(ground, particle)
            particle.wedge, particle.stays_loose = -1, False
            particles[kept] = particle
            kept += 1
    tally.particles = kept
