"""The sweeps' work on a batch: eight contacts that share no dynamic body, one in each lane."""

from __future__ import annotations

from typing import NamedTuple

from ..collision.records import HAS_STICTION, HAS_TARGET, ContactPoint, Link
from ..jit import Array, Record, Small, helper
from ..jit.atomics import prefetch
from ..math.packs import NOUGHTS, UNITS, WIDTH, Pack, Pack3, crosses, dots, gather, plus_product, roots, scatter
from ..math.packs import where_positive as where
from ..math.vectors import copy_signs, highest, is_below, lowest, with_lane
from .colouring import LANES_PER_BATCH, LINKS, READ_A, READ_B, WRITE_A, WRITE_B, Plan
from .islands import Member
from .state import Clock, Rigid, is_held_by_joints

# Overlap that is left alone, as a share of the smaller shape's size, and how the rest is removed.
_SLOP = 4e-4
_PUSH_SHARE = 0.4
_PUSH_SIZES_PER_SECOND = 10.0
# Fetching fewer bodies ahead costs more than it saves.
_MOTIONS_IN_CACHE, _MOBILITIES_IN_CACHE = 20_000, 5000
_TINY = Pack.of([1e-100] * WIDTH)


class Mobility(Record):
    """Of one side of a batch. The inverse inertia has the diagonal (xx, yy, zz) and the rest (yz, zx, xy)."""

    inverse_mass: Pack3
    diagonal: Pack3
    rest: Pack3


class PointPack(Record):
    """The nth point of each contact of a batch. A lane without one has no mass."""

    normal: Pack3
    arm_a: Pack3
    arm_b: Pack3
    # The relative velocity that is wanted, along the normal and across it.
    target: Pack3
    normal_mass: Pack
    slip_mass: Pack
    friction: Pack
    normal_impulse: Pack
    friction_impulse: Pack3
    push_speed: Pack


class Batches(NamedTuple):
    # Two for each batch.
    sides: Array[Mobility]
    packs: Array[PointPack]
    # Per lane of each pack, its contact point or −1.
    sources: Array[Small]


@helper
def _spin_from(side: Mobility, torque: Pack3) -> Pack3:
    rest = side.rest
    spin = plus_product(side.diagonal * torque, Pack3(rest.z, rest.x, rest.y), Pack3(torque.y, torque.z, torque.x))
    return plus_product(spin, Pack3(rest.y, rest.z, rest.x), Pack3(torque.z, torque.x, torque.y))


# An impulse along d changes the speed along e by  e · M⁻¹ d + (r × e) · I⁻¹ (r × d).
@helper
def _responses(side: Mobility, arm: Pack3, normal: Pack3, along: Pack3, across: Pack3) -> tuple[Pack, Pack, Pack, Pack]:
    """The second part, for each direction with itself, and for the last two with each other."""
    lever, first, second = crosses(arm, normal), crosses(arm, along), crosses(arm, across)
    spin = _spin_from(side, first)
    pushing, crossing = dots(lever, _spin_from(side, lever)), dots(second, _spin_from(side, second))
    return pushing, dots(first, spin), crossing, dots(second, spin)


@helper
def _weigh(pack: PointPack, a: Mobility, b: Mobility) -> None:
    normal, inverse_mass = pack.normal, a.inverse_mass + b.inverse_mass
    sign, presence = copy_signs(UNITS, normal.z), dots(normal, normal)
    scale = -normal.x / (sign + normal.z)  # as in `perpendicular`
    along = Pack3(UNITS + sign * normal.x * scale, sign * normal.y * scale, -sign * normal.x)
    across = crosses(normal, along)
    of_a, of_b = _responses(a, pack.arm_a, normal, along, across), _responses(b, pack.arm_b, normal, along, across)
    pack.normal_mass = presence / highest(dots(inverse_mass * normal, normal) + of_a[0] + of_b[0], _TINY)
    # One mass for both directions, the smallest, makes friction oppose the slip exactly.
    first = dots(inverse_mass * along, along) + of_a[1] + of_b[1]
    second = dots(inverse_mass * across, across) + of_a[2] + of_b[2]
    mixed = dots(inverse_mass * along, across) + of_a[3] + of_b[3]
    spread = roots((first - second) * (first - second) + mixed * mixed * 4.0)
    pack.slip_mass = presence * 2.0 / highest(first + second + spread, _TINY)


@helper
def _read_mobility(bodies: Array[Rigid], lanes: Array[Small], first: int, side: Mobility) -> None:
    inverse_mass, x = gather(bodies, lanes, first, "inverse_mass inverse_inertia_x")
    y, z = gather(bodies, lanes, first, "inverse_inertia_y inverse_inertia_z")
    side.inverse_mass, side.diagonal, side.rest = inverse_mass, Pack3(x.x, y.y, z.z), Pack3(y.z, x.z, x.y)


@helper
def _list_lanes(links: Array[Link], members: Array[Member], plan: Plan, batches: Batches, batch: int) -> None:
    lanes, first_pack = plan.lanes, plan.first_packs[batch]
    for lane in range(WIDTH):
        place, a, b, first, count = batch * LANES_PER_BATCH + lane, -1, -1, 0, 0
        if lanes[place + LINKS] >= 0:
            link = links[lanes[place + LINKS]]
            a, b, first, count = link.body_a, link.body_b, link.first_point, link.point_count
        lanes[place + READ_A], lanes[place + WRITE_A] = a, a if a >= 0 and members[a].is_dynamic else -1
        lanes[place + READ_B], lanes[place + WRITE_B] = b, b if b >= 0 and members[b].is_dynamic else -1
        for number in range(plan.first_packs[batch + 1] - first_pack):
            batches.sources[(first_pack + number) * WIDTH + lane] = first + number if number < count else -1


@helper
def _read_points(
    points: Array[ContactPoint], batches: Batches, index: int, size: Pack, traits: int, clock: Clock
) -> None:
    pack, sources, first = batches.packs[index], batches.sources, index * WIDTH
    normal, pack.arm_a, gap, pack.friction = gather(points, sources, first, "normal arm_a gap friction")
    pack.arm_b, normal_force, friction_force = gather(points, sources, first, "arm_b normal_force friction_force")
    parting = highest(gap, NOUGHTS) / -clock.substep
    pack.normal, pack.target = normal, normal * parting
    if traits & HAS_TARGET:
        belt, rebound = gather(points, sources, first, "belt rebound")
        pack.target = plus_product(belt, where(rebound, rebound, parting), normal)
    push_speed = (gap + size * _SLOP) * (-_PUSH_SHARE / clock.substep)
    pack.push_speed = lowest(push_speed, size * _PUSH_SIZES_PER_SECOND)
    duration = UNITS * (clock.kick if clock.warm_start else 0.0)
    pack.normal_impulse = normal_force * duration
    pack.friction_impulse = plus_product(friction_force, -dots(friction_force, normal), normal) * duration


@helper
def fetch_batches(
    bodies: Array[Rigid], links: Array[Link], points: Array[ContactPoint], plan: Plan, batch: int, end: int
) -> None:
    """What the two after this one will need. A colour's contacts lie scattered in memory."""
    for lane in range(WIDTH if batch + 2 < end else 0):
        prefetch(links[max(plan.lanes[(batch + 2) * LANES_PER_BATCH + LINKS + lane], 0)], "body_a")
    for lane in range(WIDTH if batch + 1 < end else 0):
        index = plan.lanes[(batch + 1) * LANES_PER_BATCH + LINKS + lane]
        if index < 0:
            break
        if len(bodies) > _MOBILITIES_IN_CACHE:
            for side in (links[index].body_a, links[index].body_b):
                prefetch(bodies[side], "velocity")
                prefetch(bodies[side], "inverse_mass")
                prefetch(bodies[side], "inverse_inertia_z")
        for place in range(links[index].point_count):
            prefetch(points[links[index].first_point + place], "normal")
            prefetch(points[links[index].first_point + place], "normal_force")


@helper
def start_batch(
    bodies: Array[Rigid],
    links: Array[Link],
    points: Array[ContactPoint],
    members: Array[Member],
    plan: Plan,
    batches: Batches,
    batch: int,
    clock: Clock,
) -> None:
    """Pack the points, and apply their last forces."""
    lanes, first = plan.lanes, batch * LANES_PER_BATCH
    a, b = batches.sides[2 * batch], batches.sides[2 * batch + 1]
    _list_lanes(links, members, plan, batches, batch)
    _read_mobility(bodies, lanes, first + WRITE_A, a)
    _read_mobility(bodies, lanes, first + WRITE_B, b)
    size = gather(links, lanes, first + LINKS, "size")[0]
    push = turn_a = turn_b = Pack3(NOUGHTS, NOUGHTS, NOUGHTS)
    for index in range(plan.first_packs[batch], plan.first_packs[batch + 1]):
        pack = batches.packs[index]
        _read_points(points, batches, index, size, plan.traits[batch], clock)
        _weigh(pack, a, b)
        impulse = plus_product(pack.friction_impulse, pack.normal_impulse, pack.normal)
        push, turn_a, turn_b = (
            push + impulse,
            turn_a + crosses(pack.arm_a, impulse),
            turn_b + crosses(pack.arm_b, impulse),
        )
    velocity, spin = gather(bodies, lanes, first + WRITE_A, "velocity spin")
    motion = velocity - a.inverse_mass * push, spin - _spin_from(a, turn_a)
    scatter(bodies, lanes, first + WRITE_A, "velocity spin", motion)
    velocity, spin = gather(bodies, lanes, first + WRITE_B, "velocity spin")
    motion = velocity + b.inverse_mass * push, spin + _spin_from(b, turn_b)
    scatter(bodies, lanes, first + WRITE_B, "velocity spin", motion)


# λₙ ← max(0, λₙ + mₙ (target − uₙ)),  then  λₜ ← λₜ − mₜ uₜ  projected onto the disc |λₜ| ≤ μ λₙ
@helper
def _relax(pack: PointPack, relative: Pack3) -> Pack3:
    """Returns the change of the impulse."""
    parting = dots(relative, pack.normal)
    normal_impulse = highest(pack.normal_impulse - pack.normal_mass * parting, NOUGHTS)
    trial = plus_product(pack.friction_impulse, -pack.slip_mass, plus_product(relative, -parting, pack.normal))
    friction_impulse = trial * lowest(pack.friction * normal_impulse / roots(dots(trial, trial) + _TINY), UNITS)
    change = plus_product(friction_impulse - pack.friction_impulse, normal_impulse - pack.normal_impulse, pack.normal)
    pack.normal_impulse, pack.friction_impulse = normal_impulse, friction_impulse
    return change


@helper
def fetch_motion(bodies: Array[Rigid], plan: Plan, batch: int) -> None:
    first = batch * LANES_PER_BATCH
    for place in range(first + READ_A, first + READ_B + WIDTH if len(bodies) > _MOTIONS_IN_CACHE else 0):
        prefetch(bodies[max(plan.lanes[place], 0)], "velocity")


@helper
def relax_batch(bodies: Array[Rigid], plan: Plan, batches: Batches, batch: int, tolerance: float) -> bool:
    """Returns whether some point was wrong by more than this speed."""
    lanes, first, excess = plan.lanes, batch * LANES_PER_BATCH, NOUGHTS
    a, b = batches.sides[2 * batch], batches.sides[2 * batch + 1]
    velocity_a, spin_a = gather(bodies, lanes, first + READ_A, "velocity spin")
    velocity_b, spin_b = gather(bodies, lanes, first + READ_B, "velocity spin")
    for index in range(plan.first_packs[batch], plan.first_packs[batch + 1]):
        pack = batches.packs[index]
        turning = crosses(spin_b, pack.arm_b) - crosses(spin_a, pack.arm_a)
        change = _relax(pack, velocity_b - velocity_a - pack.target + turning)
        velocity_a, velocity_b = velocity_a - a.inverse_mass * change, velocity_b + b.inverse_mass * change
        spin_a -= _spin_from(a, crosses(pack.arm_a, change))
        spin_b += _spin_from(b, crosses(pack.arm_b, change))
        allowed = pack.normal_mass * tolerance
        excess = highest(excess, dots(change, change) - allowed * allowed)
    scatter(bodies, lanes, first + WRITE_A, "velocity spin", (velocity_a, spin_a))
    scatter(bodies, lanes, first + WRITE_B, "velocity spin", (velocity_b, spin_b))
    return not is_below(excess, NOUGHTS)


@helper
def _may_drift(bodies: Array[Rigid], lanes: Array[Small], first: int, has_joints: bool) -> Pack:
    shares = UNITS
    for lane in range(WIDTH if has_joints else 0):
        if lanes[first + lane] >= 0 and is_held_by_joints(bodies[lanes[first + lane]]):
            shares = with_lane(shares, lane, 0.0)
    return shares


@helper
def _push_apart(bodies: Array[Rigid], plan: Plan, batches: Batches, batch: int, has_joints: bool) -> None:
    lanes, first = plan.lanes, batch * LANES_PER_BATCH
    a, b = batches.sides[2 * batch], batches.sides[2 * batch + 1]
    share_a = _may_drift(bodies, lanes, first + WRITE_A, has_joints)
    share_b = _may_drift(bodies, lanes, first + WRITE_B, has_joints)
    drift_a, spin_a = gather(bodies, lanes, first + WRITE_A, "drift drift_spin")
    drift_b, spin_b = gather(bodies, lanes, first + WRITE_B, "drift drift_spin")
    for index in range(plan.first_packs[batch], plan.first_packs[batch + 1]):
        pack = batches.packs[index]
        relative = drift_b - drift_a + crosses(spin_b, pack.arm_b) - crosses(spin_a, pack.arm_a)
        size = highest(pack.normal_mass * (pack.push_speed - dots(relative, pack.normal)), NOUGHTS)
        push = pack.normal * where(pack.push_speed, size, NOUGHTS)
        on_a, on_b = push * share_a, push * share_b
        drift_a, spin_a = drift_a - a.inverse_mass * on_a, spin_a - _spin_from(a, crosses(pack.arm_a, on_a))
        drift_b, spin_b = drift_b + b.inverse_mass * on_b, spin_b + _spin_from(b, crosses(pack.arm_b, on_b))
    scatter(bodies, lanes, first + WRITE_A, "drift drift_spin", (drift_a, spin_a))
    scatter(bodies, lanes, first + WRITE_B, "drift drift_spin", (drift_b, spin_b))


@helper
def finish_batch(
    bodies: Array[Rigid],
    points: Array[ContactPoint],
    plan: Plan,
    batches: Batches,
    batch: int,
    clock: Clock,
    has_joints: bool,
    may_settle: bool,
) -> None:
    """Keep the forces, and remove overlap."""
    rate, push_speed = UNITS / clock.kick, NOUGHTS
    for index in range(plan.first_packs[batch], plan.first_packs[batch + 1]):
        pack = batches.packs[index]
        normal, friction = pack.normal_impulse * rate, pack.friction_impulse * rate
        scatter(points, batches.sources, index * WIDTH, "normal_force friction_force", (normal, friction))
        if may_settle:
            scatter(
                points, batches.sources, index * WIDTH, "swept_normal_force swept_friction_force", (normal, friction)
            )
        limit, push_speed = pack.friction * normal * 0.999, highest(push_speed, pack.push_speed)
        for lane in range(WIDTH if plan.traits[batch] & HAS_STICTION else 0):
            source = batches.sources[index * WIDTH + lane]
            if source >= 0:
                points[source].is_sliding = (dots(friction, friction) - limit * limit)[lane] > 0.0
    if not is_below(push_speed, NOUGHTS):
        _push_apart(bodies, plan, batches, batch, has_joints)
