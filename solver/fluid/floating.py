"""What water and air do to bodies.

The forces at the last velocities are loads. All that answers to a change of velocity within the substep k is a
matrix G, by which rows resist that change, so that the lightest body stays stable:

    (M + G) Δv = k (weight + loads) + the other rows,       G = added mass + k · damping + k²/4 · stiffness
"""

from __future__ import annotations

import math

from ..dynamics.inertia import mobility
from ..dynamics.rows import SPRING
from ..dynamics.state import Clock, Rigid
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import Array, helper, kernel
from ..math.rotations import compose, rotate, unrotate
from ..math.vectors import (
    ONES,
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    ZERO6,
    Quat,
    Vec3,
    Vec6,
    add_scaled,
    cross,
    dot,
    highest,
    length,
    lowest,
    with_lane,
)
from .flow import place_pools, pool_at, sample_water, wind_at
from .pressure import DRAG_SUMS, MASS_SUMS, Moments, Wetting, spread_along, wet_hull
from .records import ADDED, LAST_ADDED, MATRIX_LINES, RESISTING, Floater, Hulls, Media

# Beside the body's own mass, less of G than this gets no row.
_NEGLIGIBLE = 2e-3
# In every direction G is at least these shares of the displaced mass, and of its own largest pivot.
_LEAST_OF_DISPLACED, _LEAST_OF_LARGEST = 0.02, 1e-3


@helper
def hull_pose(floater: Floater, body: Rigid) -> tuple[Vec3, Quat]:
    """The way from the centre of mass to the hull's centre, and its orientation."""
    return rotate(body.orientation, floater.local_centre), compose(body.orientation, floater.local_orientation)


@helper
def _in_world(wrench: Vec6, arm: Vec3, turn: Quat) -> Vec6:
    force = rotate(turn, wrench.linear)
    return Vec6(force, rotate(turn, wrench.angular) + cross(arm, force))


@helper
def _product(lines: Array[Vec6], first: int, vector: Vec6) -> Vec6:
    total = ZERO6
    for lane in range(6):
        total = add_scaled(total, vector[lane], lines[first + lane])
    return total


@helper
def _heaving(plane: Moments, up: Vec3, motion: Vec6) -> Vec6:
    """The integral over the waterplane of a push upwards, as strong as the motion is upwards there."""
    rise, tilt = dot(motion.linear, up), cross(up, motion.angular)
    return Vec6(
        up * (plane.total * rise + dot(plane.first, tilt)), cross(plane.first * rise + spread_along(plane, tilt), up)
    )


# Wave damping is spread over the waterplane S, so that in heave it is the share ζ of the critical damping:
#   per area  2 ζ √(ρ g S (ρ V + added mass)) / S
@helper
def _add_wetting(
    hulls: Hulls, index: int, wetting: Wetting, density: float, gravity: float, motion: Vec6, up: Vec3, kick: float
) -> Vec6:
    """Adds to the matrices, and returns the load."""
    floater, sums, lines, first = hulls.floaters[index], hulls.sums, hulls.matrices, MATRIX_LINES * index
    density, volume, plane = density * wetting.share, wetting.volume, wetting.waterplane
    heave = volume + floater.added_mass * max(dot(_product(sums, MASS_SUMS, Vec6(up, ZERO)).linear, up), 0.0)
    damping = 2.0 * floater.wave_damping * math.sqrt(gravity * heave / (abs(plane.total) + 1e-3 * wetting.area))
    for line in range(6):
        column = ZERO6
        for lane in range(6):
            column = with_lane(column, lane, sums[MASS_SUMS + lane][line])
        added = (sums[MASS_SUMS + line] + column) * (0.5 * floater.added_mass)
        resisting = add_scaled(added, kick, sums[DRAG_SUMS + line])
        if not floater.is_in_air:
            spring = _heaving(plane, up, with_lane(ZERO6, line, 1.0))
            resisting = add_scaled(resisting, kick * (0.5 * damping + 0.25 * kick * gravity), spring)
        lines[first + ADDED + line] += added * density
        lines[first + RESISTING + line] += resisting * density
    floater.volume += volume * wetting.share
    floater.displaced_mass += volume * density
    radiation = _heaving(plane, up, Vec6(wetting.velocity, ZERO) - motion) * damping
    return (wetting.buoyancy * gravity + wetting.drag + radiation) * density


@helper
def _times(x: Vec3, y: Vec3, z: Vec3, vector: Vec3) -> Vec3:
    return add_scaled(add_scaled(x * vector.x, vector.y, y), vector.z, z)


@helper
def _place_vertices(hulls: Hulls, floater: Floater, centre: Vec3, turn: Quat) -> None:
    x, y, z = rotate(turn, X_AXIS), rotate(turn, Y_AXIS), rotate(turn, Z_AXIS)
    for index in range(floater.vertex_count):
        flow = hulls.flows[index]
        flow.point, flow.is_claimed = centre + _times(x, y, z, hulls.vertices[floater.first_vertex + index]), False


@helper
def _sample_pool(media: Media, bodies: Array[Rigid], hulls: Hulls, floater: Floater, pool: int, turn: Quat) -> bool:
    """Returns whether it has any vertex that no earlier pool has."""
    x, y, z, has_any = unrotate(turn, X_AXIS), unrotate(turn, Y_AXIS), unrotate(turn, Z_AXIS), False
    sample_water(media, bodies, media.pools[pool], hulls.flows, floater.vertex_count)
    for index in range(floater.vertex_count):
        flow = hulls.flows[index]
        flow.velocity, flow.acceleration = _times(x, y, z, flow.velocity), _times(x, y, z, flow.acceleration)
        flow.is_inside &= not flow.is_claimed
        flow.is_claimed |= flow.is_inside & (flow.depth > 0.0)
        has_any |= flow.is_inside & (flow.depth > 0.0)
    return has_any


@helper
def _is_near(media: Media, floater: Floater, number: int, centre: Vec3) -> bool:
    pool = media.pools[number]
    if (
        not media.flags[floater.first_flag + pool.water]
        or centre.z - floater.radius > pool.ceiling
        or pool.body == floater.body
    ):
        return False
    if pool.sheet < 0:
        return True
    sheet, local = media.sheets.sheets[pool.sheet], unrotate(pool.orientation, centre - pool.position)
    beside = local - highest(lowest(local, with_lane(sheet.upper, 2, math.inf)), sheet.lower)
    return length(beside) <= floater.radius


@helper
def _sample_air(media: Media, bodies: Array[Rigid], hulls: Hulls, floater: Floater, centre: Vec3, turn: Quat) -> None:
    """It is wet where the water is not, so its depths are heights."""
    pool = pool_at(media, bodies, floater.first_flag, centre, floater.radius, hulls.flows)
    pool, wind = (
        -1 if pool < 0 or media.pools[pool].body == floater.body else pool,
        unrotate(turn, wind_at(media, centre)),
    )
    _place_vertices(hulls, floater, centre, turn)
    if pool >= 0:
        sample_water(media, bodies, media.pools[pool], hulls.flows, floater.vertex_count)
    for index in range(floater.vertex_count):
        flow = hulls.flows[index]
        flow.depth = flow.depth if pool >= 0 else centre.z - 2.0 * floater.radius - flow.point.z
        flow.head, flow.depth = flow.depth, -flow.depth
        flow.velocity, flow.acceleration, flow.is_inside = wind, ZERO, True


# Fluid that has just joined the added mass is still to be brought up to the body's speed. That is the slam.
@helper
def _slam(lines: Array[Vec6], first: int, passing: Vec6, kick: float) -> Vec6:
    momentum = _product(lines, first + ADDED, passing)
    now, before = dot(momentum, passing), max(dot(_product(lines, first + LAST_ADDED, passing), passing), 0.0)
    return momentum * ((1.0 - before / now) / kick) if now > before else ZERO6


@helper
def _load_floater(media: Media, bodies: Array[Rigid], hulls: Hulls, index: int, clock: Clock) -> None:
    floater, weather, first = hulls.floaters[index], media.weather[0], MATRIX_LINES * index
    body, load, velocity, area = bodies[floater.body], ZERO6, ZERO, 0.0
    arm, turn = hull_pose(floater, body)
    centre, up = body.position + arm, unrotate(turn, Z_AXIS)
    motion = Vec6(unrotate(turn, body.last_velocity + cross(body.last_spin, arm)), unrotate(turn, body.last_spin))
    floater.volume, floater.displaced_mass, floater.load, floater.is_immersed = 0.0, 0.0, ZERO6, False
    for line in range(6):
        hulls.matrices[first + ADDED + line] = hulls.matrices[first + RESISTING + line] = ZERO6
    is_first = True
    for pool in range(1 if floater.is_in_air else len(media.pools)):
        if floater.is_in_air:
            _sample_air(media, bodies, hulls, floater, centre, turn)
        elif not _is_near(media, floater, pool, centre):
            continue
        elif is_first:
            _place_vertices(hulls, floater, centre, turn)
        is_first = False
        if floater.is_in_air or _sample_pool(media, bodies, hulls, floater, pool, turn):
            wetting = wet_hull(hulls, floater, motion, up)
            density = weather.density if floater.is_in_air else media.waters[media.pools[pool].water].density
            if wetting.area > 0.0:
                load += _add_wetting(hulls, index, wetting, density, weather.gravity, motion, up, clock.kick)
                velocity, area = add_scaled(velocity, wetting.area, wetting.velocity), area + wetting.area
    if area == 0.0:
        return
    if clock.last_substep > 0.0:
        load += _slam(hulls.matrices, first, Vec6(velocity / area, ZERO) - motion, clock.kick)
    load, floater.is_immersed = _in_world(load, arm, turn), True
    force_share = min(1.0, floater.max_force / max(length(load.linear), 1e-300))
    torque_share = min(1.0, floater.max_torque / max(length(load.angular), 1e-300))
    floater.displaced_mass *= force_share
    floater.load = Vec6(load.linear * force_share, load.angular * torque_share)
    for line in range(6):
        hulls.matrices[first + RESISTING + line] *= force_share
    if body.is_dynamic or body.is_resting:
        body.outer_loads += floater.load


@kernel
def load_floaters(media: Media, bodies: Array[Rigid], hulls: Hulls, clock: Clock, step_end: float) -> None:
    media.weather[0].time = step_end - clock.step_left
    place_pools(media, bodies)
    for index in range(len(hulls.floaters)):
        if bodies[hulls.floaters[index].body].idle_run:
            hulls.floaters[index].is_immersed = False
        else:
            _load_floater(media, bodies, hulls, index, clock)


# G = Σ d l lᵀ, by Cholesky's method with the largest pivot first. A partly wet hull's G may be slightly indefinite,
# and in a direction without any G the loads would throw a body that is as light as air. Raising pivots mends both.
# A damper of d/k towards the last speed along l gives the impulse −d l lᵀ Δv.
@helper
def _write_rows(hulls: Hulls, index: int, room: Transients, clock: Clock) -> None:
    floater, lines = hulls.floaters[index], hulls.sums
    body, reach = room.bodies[floater.body], Vec6(ONES, ONES * floater.radius)
    arm, turn = hull_pose(floater, body)
    for line in range(6):
        lines[line] = hulls.matrices[MATRIX_LINES * index + RESISTING + line] / (reach * reach[line])
    block, is_open, body.is_stirred = room.system.blocks[0], False, body.is_stirred or not floater.is_in_air
    least, taken = _LEAST_OF_DISPLACED * floater.displaced_mass, 0
    for _ in range(6):
        pivot, mass = 0, -1.0
        for line in range(6):
            if abs(lines[line][line]) > mass and not taken >> line & 1:
                pivot, mass = line, abs(lines[line][line])
        least, taken = max(least, _LEAST_OF_LARGEST * mass), taken | 1 << pivot
        for lane in range(6):
            mass = max(mass, abs(lines[pivot][lane]), least - body.mass)
        if not mass > 0.0:
            break
        column = with_lane(lines[pivot] / mass, pivot, 1.0)
        for line in range(6):
            lines[line] = with_lane(add_scaled(lines[line], -mass * column[line], column), pivot, 0.0)
        lines[pivot], entry = ZERO6, _in_world(column * reach, arm, turn)
        if mass * mobility(body, entry) > _NEGLIGIBLE:
            if not is_open:
                block, is_open = open_block(room, floater.radius, True, False), True
                add_body(room, block, floater.body, ZERO)
            row = add_row(room, block, SPRING)
            add_entry(room, block, floater.body, entry)
            row.damping, row.speed = mass / clock.kick, dot(entry, Vec6(body.last_velocity, body.last_spin))


@kernel
def write_floater_rows(hulls: Hulls, room: Transients, clock: Clock) -> None:
    for index in range(len(hulls.floaters)):
        if hulls.floaters[index].is_immersed and room.bodies[hulls.floaters[index].body].is_dynamic:
            _write_rows(hulls, index, room, clock)


@kernel
def keep_added_masses(media: Media, hulls: Hulls, clock: Clock) -> None:
    media.weather[0].gust_phase += clock.substep / media.weather[0].gust_time
    for index in range(len(hulls.floaters)):
        for line in range(MATRIX_LINES * index, MATRIX_LINES * index + 6):
            hulls.matrices[line + LAST_ADDED] = hulls.matrices[line + ADDED]
