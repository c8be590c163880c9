"""Lets bodies feel the particles that they carry or push.

The particles' force F comes a round late. Fed back as it is, a load heavier than its carrier would shake it
ever harder. So most of the load's mass, M, is added to the body in the machine's own solve, which feels

    filtered(F + M a⁻) − M a,      a: the body's acceleration,   a⁻: the one that the particles saw.
"""

from __future__ import annotations

import math

from ..dynamics.rows import SPRING, Block, Rows
from ..dynamics.state import Clock, Rigid
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import Array, helper, kernel
from ..math.vectors import ONES, ZERO, ZERO6, Vec3, Vec6, add_scaled, cross, dot, highest, length, with_lane
from .records import BY_GROUND, UNSUPPORTED, Cargo, Loose, Particle, Scenery, Site, Touch
from .tool_records import Tools, tool_of_wedge

_FOLLOWING_SHARE = 0.8
_MAX_LAYERS = 64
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
    cargo.seconds_to_follow = site.grounds[particle.ground].feedback_time


@helper
def _stand_in(cargo: Cargo, body: Rigid, seconds: float) -> None:
    motion = Vec6(body.last_velocity, body.last_spin)
    change, cargo.last_motion = motion - cargo.last_motion, motion
    if cargo.touched_mass == 0.0 and length(cargo.load.linear) <= _NEGLIGIBLE * body.mass:
        cargo.added_mass, cargo.load, cargo.force = 0.0, ZERO6, ZERO
        return
    cargo.arm = cargo.moment / cargo.mass if cargo.mass > 0.0 else ZERO
    spread = highest(cargo.spread - cargo.moment * cargo.arm, ZERO) * _FOLLOWING_SHARE
    cargo.added_mass = _FOLLOWING_SHARE * cargo.mass + _NEGLIGIBLE * body.mass
    cargo.added_inertia = ONES * (dot(spread, ONES) + _NEGLIGIBLE * dot(body.inertia, ONES)) - spread
    momentum = (change.linear + cross(change.angular, cargo.arm)) * cargo.added_mass
    felt = cargo.impulse + Vec6(momentum, cross(cargo.arm, momentum) + change.angular * cargo.added_inertia)
    cargo.load += (felt / seconds - cargo.load) * -math.expm1(-seconds / cargo.seconds_to_follow)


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
        _stand_in(cargo, body, tally.seconds)
        if cargo.added_mass > 0.0:
            loaded[count], cargo.first_row, cargo.force = index, -1, cargo.load.linear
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
        block = open_block(room, body.radius, True, False)
        add_body(room, block, index, ZERO)
        cargo.first_row, torque = block.first_row, cargo.load.angular - cross(cargo.arm, cargo.load.linear)
        for axis in range(3):
            way = with_lane(ZERO, axis, 1.0)
            entry = Vec6(way, cross(cargo.arm, way))
            _add_mass_row(room, block, index, entry, cargo.added_mass, cargo.load.linear[axis], clock.kick)
        for axis in range(3):
            entry = Vec6(ZERO, with_lane(ZERO, axis, 1.0))
            _add_mass_row(room, block, index, entry, cargo.added_inertia[axis], torque[axis], clock.kick)


@kernel
def keep_cargo_forces(cargoes: Array[Cargo], loaded: Array[int], count: int, system: Rows) -> None:
    for place in range(count):
        cargo, first = cargoes[loaded[place]], cargoes[loaded[place]].first_row
        if first >= 0:
            cargo.force = Vec3(system.rows[first].force, system.rows[first + 1].force, system.rows[first + 2].force)
