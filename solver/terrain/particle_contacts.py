"""Finds what each particle may touch in this round. To particles, bodies are obstacles that nothing can stop."""

from __future__ import annotations

import math

from ..collision.distances import from_solid
from ..collision.records import MESH, Collider
from ..collision.tree import next_overlap
from ..collision.triangles import nearest_to_origin, triangle_at
from ..dynamics.state import REFERENCE_GRAVITY
from ..jit import Array, helper, kernel
from ..math.rotations import rotate, unrotate
from ..math.vectors import ONES, ZERO, Quat, Vec3, add_scaled, cross, dot, length
from .columns import height_near, is_inside, normal_near, place_of
from .obstacles import next_obstacle, pose_of
from .records import Ground, Loose, Particle, Scenery, Site, Touch

# A clod is crushed at this stress. Without a limit, one that is pinched would stop a machine.
# Shapes bear more, so that it gives way to the ground and never to a wall.
_CRUSHING_STRESS, _SHAPE_STRENGTH = 2e5, 4.0
# In radii.
_MARGIN, _MAX_PAIR_MARGIN, _SLOP, _BURIED = 0.1, 0.5, 0.02, 1.3
# The share of an overlap that a round removes, and the most radii.
_CLOSING, _MAX_CLOSING = 0.4, 0.2
_BOUNCE_ROUNDS = 3.0
_SAME_SIDE = 0.9
_MAX_PER_MESH = 6
_CELL_RANGE = 1 << 19


@helper
def _open(site: Site, touches: Array[Touch], a: int, key: int, normal: Vec3) -> Touch:
    """Without room it is counted, and the last one stands in."""
    tally = site.tally[0]
    touch = touches[min(tally.touches, len(touches) - 1)]
    tally.touches += 1
    touch.a, touch.b, touch.key, touch.body, touch.normal = a, -1, key, -1, normal
    touch.velocity = touch.spin = ZERO
    return touch


@helper
def _describe(
    touch: Touch, seconds: float, radius: float, gap: float, approach: float, modulus: float, restitution: float
) -> None:
    """Its mass must be known."""
    touch.target, touch.approach = -max(gap, 0.0) / seconds, approach
    if approach * seconds > gap and approach > _BOUNCE_ROUNDS * REFERENCE_GRAVITY * seconds and restitution > 0.0:
        touch.target = restitution * approach
    overlap = min(_CLOSING * (-gap - _SLOP * radius), _MAX_CLOSING * radius)
    touch.biased_target = max(touch.target, overlap / seconds) if overlap > 0.0 else touch.target
    touch.softness = touch.mass / (modulus * radius * seconds * seconds)
    touch.strength = _CRUSHING_STRESS * math.pi * radius * radius * seconds


@helper
def _stick(touch: Touch, ground: Ground, seconds: float, radius: float, gap: float, cohesion: float) -> float:
    """Returns the gap, which a bond closes. A bond is as wide as a ball that is dented by the adhesive overlap."""
    is_bonded = cohesion > 0.0 and gap < ground.adhesive_overlap * radius
    touch.adhesion = (
        cohesion * 2.0 * math.pi * ground.adhesive_overlap * radius * radius * seconds if is_bonded else 0.0
    )
    return min(gap, 0.0) if is_bonded else gap


@helper
def _touch_particle(site: Site, loose: Loose, index: int, other_index: int) -> None:
    a, b, seconds = loose.particles[index], loose.particles[other_index], site.tally[0].seconds
    offset, radius = a.position - b.position, min(a.radius, b.radius)
    if dot(offset, offset) > (a.radius + b.radius + _MAX_PAIR_MARGIN * radius) ** 2:
        return
    distance = length(offset)
    normal = offset / distance if distance > 1e-9 * radius else Vec3(0.6, 0.0, 0.8)
    gap, approach = distance - a.radius - b.radius, dot(b.velocity - a.velocity, normal)
    if gap > _MARGIN * radius + max(approach, 0.0) * seconds:
        return
    ground, touch = site.grounds[a.ground], _open(site, loose.touches, index, b.id, normal)
    touch.b, touch.friction = other_index, ground.particle_friction
    touch.mass = 1.0 / (a.inverse_mass + b.inverse_mass)
    touch.rolling_mass = 1.0 / (a.inverse_inertia + b.inverse_inertia)
    touch.rolling_arm = ground.particle_rolling_resistance * radius
    gap = _stick(touch, ground, seconds, radius, gap, ground.particle_cohesion)
    _describe(touch, seconds, radius, gap, approach, ground.particle_youngs_modulus, ground.particle_restitution)


@helper
def _touch_ground(site: Site, loose: Loose, index: int, number: int) -> None:
    particle, ground, seconds = loose.particles[index], site.grounds[number], site.tally[0].seconds
    place, radius = place_of(ground, particle.position), particle.radius
    if not is_inside(ground, place):
        return
    normal, travel = normal_near(site, ground, place), length(particle.velocity) * seconds
    gap = (particle.position.z - height_near(site, ground, place)) * normal.z - radius
    is_beneath_another = number != particle.ground and gap < -3.0 * radius - travel
    if gap > _MARGIN * radius + travel or is_beneath_another:
        return
    if gap < 2.0 * _MARGIN * radius:
        particle.lies_on, particle.is_buried = number, gap < -_BURIED * radius
    touch, own = _open(site, loose.touches, index, -1 - ground.collider, normal), site.grounds[particle.ground]
    touch.mass, touch.rolling_mass = particle.mass, 1.0 / particle.inverse_inertia
    touch.friction, touch.rolling_arm = own.ground_friction, own.ground_rolling_resistance * radius
    gap = _stick(touch, own, seconds, radius, gap, own.ground_cohesion)
    approach = -dot(particle.velocity, normal)
    _describe(touch, seconds, radius, gap, approach, own.ground_youngs_modulus, own.ground_restitution)


@helper
def _fill_shape_touch(
    site: Site, scenery: Scenery, particle: Particle, touch: Touch, collider: int, gap: float
) -> None:
    ground, shape = site.grounds[particle.ground], scenery.colliders[collider]
    body, point = scenery.bodies[shape.body], add_scaled(particle.position, -particle.radius - gap, touch.normal)
    touch.body, touch.spin = shape.body, body.last_spin
    touch.velocity = body.last_velocity + cross(body.last_spin, point - body.position)
    belt = rotate(shape.orientation, shape.surface_velocity)
    touch.velocity += add_scaled(belt, -dot(belt, touch.normal), touch.normal)
    touch.mass, touch.rolling_mass, touch.adhesion = particle.mass, 1.0 / particle.inverse_inertia, 0.0
    touch.friction = scenery.frictions[ground.first_friction + collider]
    touch.rolling_arm = ground.ground_rolling_resistance * particle.radius
    approach, seconds = dot(touch.velocity - particle.velocity, touch.normal), site.tally[0].seconds
    _describe(touch, seconds, particle.radius, gap, approach, ground.particle_youngs_modulus, ground.ground_restitution)
    touch.strength *= _SHAPE_STRENGTH


@helper
def _touch_mesh(
    site: Site, scenery: Scenery, loose: Loose, index: int, collider: int, local: Vec3, turn: Quat, reach: float
) -> None:
    """Of triangles that push the same way, only the nearest counts. Until the end, `target` holds the distance."""
    mesh, nodes, tally, touches = scenery.colliders[collider], scenery.geometry.nodes, site.tally[0], loose.touches
    first, lower, upper = tally.touches, local - ONES * reach, local + ONES * reach
    if first + _MAX_PER_MESH >= len(touches):
        tally.touches += _MAX_PER_MESH + 1
        return
    leaf = next_overlap(nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, scenery.geometry, leaf)
        offset = -nearest_to_origin(a - local, b - local, c - local)
        distance = length(offset)
        leaf = next_overlap(nodes, mesh.first_node, leaf + 1, lower, upper)
        if not 0.0 < distance < reach:
            continue
        normal, rival, furthest = rotate(turn, offset / distance), -1, first
        for place in range(first, tally.touches):
            rival = place if dot(touches[place].normal, normal) > _SAME_SIDE else rival
            furthest = place if touches[place].target > touches[furthest].target else furthest
        if rival < 0 and tally.touches < first + _MAX_PER_MESH:
            _open(site, touches, index, -1 - collider, normal).target = distance
        elif distance < touches[rival if rival >= 0 else furthest].target:
            replaced = touches[rival if rival >= 0 else furthest]
            replaced.normal, replaced.target = normal, distance
    particle = loose.particles[index]
    for place in range(first, tally.touches):
        _fill_shape_touch(site, scenery, particle, touches[place], collider, touches[place].target - particle.radius)


@helper
def _reach_towards(scenery: Scenery, shape: Collider, particle: Particle, seconds: float) -> float:
    body = scenery.bodies[shape.body]
    closing = body.last_velocity + cross(body.last_spin, particle.position - body.position) - particle.velocity
    return (1.0 + 2.0 * _MARGIN) * particle.radius + length(closing) * seconds


@helper
def _touch_shapes(site: Site, scenery: Scenery, loose: Loose, index: int) -> None:
    particle, seconds = loose.particles[index], site.tally[0].seconds
    ground, half = site.grounds[particle.ground], ONES * (1.5 * particle.radius) + abs(particle.velocity) * seconds
    lower, upper = particle.position - half, particle.position + half
    leaf = next_obstacle(scenery, ground, 0, lower, upper)
    while leaf >= 0:
        collider = scenery.tree[leaf].item
        shape = scenery.colliders[collider]
        position, turn = pose_of(scenery, shape)
        local, reach = unrotate(turn, particle.position - position), _reach_towards(scenery, shape, particle, seconds)
        if shape.kind == MESH:
            _touch_mesh(site, scenery, loose, index, collider, local, turn, reach)
        else:
            way, distance = from_solid(scenery.geometry, shape, local, reach)
            if distance < reach:
                touch = _open(site, loose.touches, index, -1 - collider, rotate(turn, way))
                _fill_shape_touch(site, scenery, particle, touch, collider, distance - particle.radius)
        leaf = next_obstacle(scenery, ground, leaf + 1, lower, upper)


@helper
def _cell_at(point: Vec3, size: float) -> int:
    """Far cells wrap round, which costs only time."""
    x, y, z = point.x / size % _CELL_RANGE, point.y / size % _CELL_RANGE, point.z / size % _CELL_RANGE
    return (int(x) * _CELL_RANGE + int(y)) * _CELL_RANGE + int(z)


@helper
def _bucket_of(cell: int, buckets: Array[int]) -> int:
    return (cell + (cell >> 19) * 7919 + (cell >> 38) * 104729) & (len(buckets) - 1)


@helper
def _touch_neighbours(site: Site, loose: Loose, buckets: Array[int], index: int, size: float) -> None:
    """Only earlier particles are in the buckets, so each pair is met once."""
    particle = loose.particles[index]
    # Shifted, so that the cells wrap far from the origin.
    particle.cell = _cell_at(particle.position + ONES * (0.5 * size * _CELL_RANGE), size)
    for x in range(-1, 2):
        for y in range(-1, 2):
            for z in range(-1, 2):
                cell = particle.cell + (x * _CELL_RANGE + y) * _CELL_RANGE + z
                other = buckets[_bucket_of(cell, buckets)]
                while other >= 0:
                    if loose.particles[other].cell == cell:
                        _touch_particle(site, loose, index, other)
                    other = loose.particles[other].next_in_bucket
    bucket = _bucket_of(particle.cell, buckets)
    particle.next_in_bucket, buckets[bucket] = buckets[bucket], index


@helper
def _inherit(particle: Particle, touch: Touch, old_touches: Array[Touch]) -> None:
    touch.push, touch.drag, touch.twist = 0.0, ZERO, ZERO
    for place in range(particle.first_touch, particle.first_touch + particle.touch_count):
        old = old_touches[place]
        if old.key == touch.key and dot(old.normal, touch.normal) > _SAME_SIDE:
            touch.push, touch.twist = max(old.push, -touch.adhesion), old.twist
            touch.drag = add_scaled(old.drag, -dot(old.drag, touch.normal), touch.normal)


@kernel
def find_touches(site: Site, scenery: Scenery, loose: Loose, old_touches: Array[Touch], buckets: Array[int]) -> int:
    """Returns the room needed; with no more than that, call it again. The buckets are a power of two."""
    tally, particles, size = site.tally[0], loose.particles, 0.0
    for index in range(len(buckets)):
        buckets[index] = -1
    for index in range(tally.particles):
        size = max(size, (2.0 + _MAX_PAIR_MARGIN) * particles[index].radius)
    tally.touches = 0
    for index in range(tally.particles):
        particle = particles[index]
        particle.next_first_touch, particle.lies_on, particle.is_buried = tally.touches, -1, False
        _touch_neighbours(site, loose, buckets, index, size)
        for number in range(len(site.grounds)):
            _touch_ground(site, loose, index, number)
        _touch_shapes(site, scenery, loose, index)
    for index in range(tally.particles if tally.touches < len(loose.touches) else 0):
        particle = particles[index]
        end = particles[index + 1].next_first_touch if index + 1 < tally.particles else tally.touches
        for place in range(particle.next_first_touch, end):
            _inherit(particle, loose.touches[place], old_touches)
        particle.first_touch, particle.touch_count = particle.next_first_touch, end - particle.next_first_touch
    return tally.touches
