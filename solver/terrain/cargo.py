"""Lets bodies feel the particles that they carry or push.

The particles' force F comes a round late. Fed back as it is, a load heavier than its carrier would shake it
ever harder. So most of the carried mass m, say M, is added to the body in the machine's own solve, which feels

    filtered(m (g − a⁻) + M a⁻) − M a,      a: the body's acceleration,   a⁻: the one that the particles saw.

The rest of F is the thrust: of blows, and of soil that is backed by the ground. It acts in full until the body
gives way as fast as the particles came, so a pinched particle stops a light body and cannot launch it.
"""

from __future__ import annotations

import math

from ..dynamics.rows import DRIVE, SPRING, Block, Rows
from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import Array, helper, kernel
from ..math.vectors import ONES, ZERO, ZERO6, Vec3, Vec6, add_scaled, cross, dot, highest, length, with_lane
from .records import BY_GROUND, UNSUPPORTED, Cargo, Loose, Particle, Scenery, Site, Tally, Touch
from .tool_records import Tools, tool_of_wedge

_FOLLOWING_SHARE = 0.8
_MAX_LAYERS = 64
_MOST_GRAVITIES = 3.0
# A body is let go when its load would change its speed by less than this in a second.
_NEGLIGIBLE = 1e-6


@helper
def _pass_on(giver: Particle, taker: Particle, layer: int) -> bool:
    """`next_in_bucket` holds the layer in which a particle was reached."""
    if taker.carrier != UNSUPPORTED or giver.carrier == UNSUPPORTED or giver.next_in_bucket >= layer:
        return False
    taker.carrier, taker.next_in_bucket = giver.carrier, layer
    return True


@helper
def _find_carriers(site: Site, loose: Loose) -> None:
    """Each particle belongs to what is fewest contacts away."""
    tally, particles = site.tally[0], loose.particles
    for index in range(tally.particles):
        particles[index].carrier, particles[index].next_in_bucket = UNSUPPORTED, 0
    for index in range(tally.touches):
        touch = loose.touches[index]
        if touch.b < 0 and touch.push > 0.0 and particles[touch.a].carrier != BY_GROUND:
            particles[touch.a].carrier = touch.body
    for layer in range(1, _MAX_LAYERS):
        has_spread = False
        for index in range(tally.touches):
            touch = loose.touches[index]
            if touch.b >= 0 and touch.push != 0.0:
                a, b = particles[touch.a], particles[touch.b]
                has_spread |= _pass_on(a, b, layer) or _pass_on(b, a, layer)
        if not has_spread:
            break


@helper
def _add_touch(site: Site, scenery: Scenery, tools: Tools, particle: Particle, touch: Touch, cargo: Cargo) -> None:
    if particle.wedge >= 0 and tool_of_wedge(tools, particle.wedge).body == touch.body:
        return
    arm = add_scaled(particle.position, -particle.radius, touch.normal) - scenery.bodies[touch.body].position
    impulse = add_scaled(touch.drag, touch.push, touch.normal)
    cargo.impulse -= Vec6(impulse, cross(arm, impulse) + touch.twist)
    cargo.touched_mass += particle.mass
    cargo.pushes += touch.push
    cargo.approaches += touch.push * max(touch.approach, 0.0)
    cargo.seconds_to_follow = site.grounds[particle.ground].feedback_time


@helper
def _size_of(wrench: Vec6, body: Rigid) -> float:
    return math.hypot(length(wrench.linear), length(wrench.angular) / body.radius)


@helper
def _stand_in(cargo: Cargo, body: Rigid, tally: Tally) -> None:
    motion, seconds = Vec6(body.last_velocity, body.last_spin), tally.seconds
    change, cargo.last_motion = motion - cargo.last_motion, motion
    if (
        cargo.touched_mass == 0.0
        and _size_of(cargo.load, body) + _size_of(cargo.thrust, body) <= _NEGLIGIBLE * body.mass
    ):
        cargo.added_mass, cargo.load, cargo.thrust, cargo.force = 0.0, ZERO6, ZERO6, ZERO
        return
    cargo.arm = cargo.moment / cargo.mass if cargo.mass > 0.0 else ZERO
    spread = highest(cargo.spread - cargo.moment * cargo.arm, ZERO)
    inertia = ONES * dot(spread, ONES) - spread
    cargo.added_mass = _FOLLOWING_SHARE * cargo.mass + _NEGLIGIBLE * body.mass
    cargo.added_inertia = inertia * _FOLLOWING_SHARE + ONES * (_NEGLIGIBLE * body.mass * body.radius * body.radius)
    gain, fall = (change.linear + cross(change.angular, cargo.arm)) * cargo.mass, tally.gravity * (cargo.mass * seconds)
    gained, weight = Vec6(gain, cross(cargo.arm, gain) + change.angular * inertia), Vec6(fall, cross(cargo.arm, fall))
    share = -math.expm1(-seconds / cargo.seconds_to_follow)
    cargo.load += ((weight - gained * (1.0 - _FOLLOWING_SHARE)) / seconds - cargo.load) * share
    # The load fades more slowly than its particles leave, and without a mass it would launch a light body.
    missing = max(
        _size_of(cargo.load, body) / (_MOST_GRAVITIES * REFERENCE_GRAVITY) - body.mass - cargo.added_mass, 0.0
    )
    cargo.added_mass += missing
    cargo.added_inertia += ONES * (missing * body.radius * body.radius)
    cargo.thrust += ((cargo.impulse - weight + gained) / seconds - cargo.thrust) * share
    giving_way = dot(cargo.thrust, motion) / max(_size_of(cargo.thrust, body), 1e-300)
    approach = cargo.approaches / cargo.pushes if cargo.pushes > 0.0 else 0.0
    cargo.thrust_speed = max(giving_way + approach, 0.0) + REFERENCE_GRAVITY * seconds


@kernel
def weigh_cargoes(
    site: Site, scenery: Scenery, loose: Loose, tools: Tools, cargoes: Array[Cargo], loaded: Array[int]
) -> int:
    """Lists the bodies that feel any particles, and returns how many there are."""
    tally, count = site.tally[0], 0
    _find_carriers(site, loose)
    for index in range(len(cargoes)):
        cargo = cargoes[index]
        cargo.mass, cargo.touched_mass, cargo.moment, cargo.spread, cargo.impulse = 0.0, 0.0, ZERO, ZERO, ZERO6
        cargo.pushes = cargo.approaches = 0.0
    for index in range(tally.particles):
        particle = loose.particles[index]
        if particle.carrier >= 0 and particle.wedge < 0:
            cargo, arm = cargoes[particle.carrier], particle.position - scenery.bodies[particle.carrier].position
            cargo.mass += particle.mass
            cargo.moment += arm * particle.mass
            cargo.spread += (arm * arm + ONES * (0.2 * particle.radius * particle.radius)) * particle.mass
    for index in range(tally.touches):
        touch = loose.touches[index]
        if touch.body >= 0 and touch.push > 0.0:
            _add_touch(site, scenery, tools, loose.particles[touch.a], touch, cargoes[touch.body])
    for index in range(len(cargoes)):
        cargo, body = cargoes[index], scenery.bodies[index]
        _stand_in(cargo, body, tally)
        if cargo.added_mass > 0.0:
            loaded[count], cargo.first_row, cargo.force = index, -1, (cargo.load + cargo.thrust).linear
            count += 1
    return count


# A damper of M/k towards the speed  u + F k/M  gives the impulse  F k − M (u⁺ − u)  in a kick k.
@helper
def _add_mass_row(
    room: Transients, block: Block, index: int, entry: Vec6, mass: float, force: float, kick: float
) -> None:
    body, row = room.bodies[index], add_row(room, block, SPRING)
    add_entry(room, block, index, entry)
    row.is_angular, row.damping = dot(entry.linear, ONES) == 0.0, mass / kick
    row.speed = dot(entry, Vec6(body.last_velocity, body.last_spin)) + force * kick / mass


@kernel
def write_cargo_rows(cargoes: Array[Cargo], loaded: Array[int], count: int, room: Transients, clock: Clock) -> None:
    for place in range(count):
        index = loaded[place]
        cargo, body = cargoes[index], room.bodies[index]
        cargo.first_row = -1
        if not body.is_dynamic:
            continue
        block, body.is_stirred = open_block(room, body.radius, True, False), True
        add_body(room, block, index, ZERO)
        cargo.first_row, torque = block.first_row, cargo.load.angular - cross(cargo.arm, cargo.load.linear)
        for axis in range(3):
            way = with_lane(ZERO, axis, 1.0)
            entry = Vec6(way, cross(cargo.arm, way))
            _add_mass_row(room, block, index, entry, cargo.added_mass, cargo.load.linear[axis], clock.kick)
        for axis in range(3):
            entry = Vec6(ZERO, with_lane(ZERO, axis, 1.0))
            _add_mass_row(room, block, index, entry, cargo.added_inertia[axis], torque[axis], clock.kick)
        row, size = add_row(room, block, DRIVE), max(_size_of(cargo.thrust, body), 1e-300)
        add_entry(room, block, index, cargo.thrust / size)
        row.speed, row.min_force, row.max_force, row.force = cargo.thrust_speed, 0.0, size, size


@kernel
def keep_cargo_forces(cargoes: Array[Cargo], loaded: Array[int], count: int, system: Rows) -> None:
    for place in range(count):
        cargo, first = cargoes[loaded[place]], cargoes[loaded[place]].first_row
        if first >= 0:
            cargo.force = Vec3(system.rows[first].force, system.rows[first + 1].force, system.rows[first + 2].force)
            cargo.force += cargo.thrust.linear * (system.rows[first + 6].force / system.rows[first + 6].max_force)
