"""Finds, a few times a second, the bodies that have come to rest."""

from __future__ import annotations

from ..collision.records import Contact
from ..dynamics.rows import OFF, Block
from ..dynamics.state import Clock, Rigid, next_body
from ..jit import Array, helper, kernel
from ..math.rotations import unrotate
from ..math.vectors import cross, length
from .hosts import MOST_TILT
from .motion import contact_load, is_at_rest, motion_of, relative_velocity
from .records import CALM_REVIEWS, CARRIED, FREE, STILL_REVIEWS, Merged, Scene

_SLOW_SECONDS = 0.4
# As a share of the speed that counts as rest.
_CREEP = 0.3


@helper
def is_driven(scene: Scene, block: Block, threshold: float) -> bool:
    """Whether a motor is set to move it, even if it has stalled."""
    for place in range(block.first_row, block.first_row + block.row_count):
        row = scene.system.rows[place]
        if row.law != OFF and abs(row.speed) > threshold and row.max_force > row.min_force:
            return True
    return False


@helper
def _is_block_at_rest(scene: Scene, merged: Merged, block: Block) -> bool:
    slots, first = scene.system.slots, scene.system.slots[block.first_slot].body
    base, threshold, is_resting = motion_of(scene.bodies[first]), merged.rests[first].relative_speed, True
    for slot in range(block.first_slot + 1, block.first_slot + block.slot_count):
        body, own = scene.bodies[slots[slot].body], motion_of(scene.bodies[slots[slot].body])
        threshold = min(threshold, merged.rests[slots[slot].body].relative_speed)
        velocity = own.linear - base.linear - cross(base.angular, body.position - scene.bodies[first].position)
        is_resting &= max(length(velocity), length(own.angular - base.angular)) < threshold
    return is_resting and not is_driven(scene, block, threshold)


@helper
def _review_blocks(scene: Scene, merged: Merged, restless: Array[bool]) -> None:
    for place in range(scene.block_count):
        block = scene.system.blocks[place]
        is_lasting = place < scene.lasting_blocks
        is_resting = is_lasting and _is_block_at_rest(scene, merged, block)
        for slot in range(block.first_slot, block.first_slot + (block.slot_count if block.row_count else 0)):
            index = scene.system.slots[slot].body
            if index < len(merged.rests) and not is_resting:
                merged.rests[index].is_pinned = True
                if is_lasting and scene.bodies[index].island >= 0:
                    restless[scene.bodies[index].island] = True


@helper
def _is_creeping(scene: Scene, merged: Merged, contact: Contact) -> bool:
    """Friction at its limit does not stop a slow slide, so merging would."""
    least = _CREEP * min(merged.rests[contact.body_a].tangent_speed, merged.rests[contact.body_b].tangent_speed)
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = scene.points[index]
        slip = length(cross(relative_velocity(scene.bodies, contact, point), point.normal))
        has_spare_friction = length(point.friction_force) < 0.99 * point.friction * point.normal_force
        if point.normal_force > 0.0 and (slip < least or has_spare_friction):
            return False
    return True


@helper
def _review_contact(scene: Scene, merged: Merged, contact: Contact, restless: Array[bool]) -> None:
    is_loaded = length(contact_load(contact, scene.points)) > 0.0
    if is_loaded and (not is_at_rest(scene, merged, contact) or _is_creeping(scene, merged, contact)):
        merged.rests[contact.body_a].is_pinned = merged.rests[contact.body_b].is_pinned = True
        island = max(scene.bodies[contact.body_a].island, scene.bodies[contact.body_b].island)
        if island >= 0:
            restless[island] = True


@helper
def _is_still(body: Rigid, speed: float) -> bool:
    return length(body.last_velocity) + length(body.last_spin) * body.radius < speed and not body.is_stirred


@helper
def _note_motion(body: Rigid, merged: Merged, index: int, clock: Clock) -> None:
    """For if it becomes a host. Cargo that merged on a bed as it tips would only split again."""
    rest, down, seconds = (
        merged.rests[index],
        unrotate(body.orientation, clock.gravity),
        merged.ledger[0].review_seconds,
    )
    rest.acceleration, rest.last_velocity = (body.last_velocity - rest.last_velocity) / seconds, body.last_velocity
    rest.slow_down += (down - rest.slow_down) * (
        min(seconds / _SLOW_SECONDS, 1.0) if length(rest.slow_down) > 0.0 else 1.0
    )
    rest.is_tilting = length(down - rest.slow_down) > 0.5 * MOST_TILT * length(down)


@kernel
def review_bodies(
    scene: Scene, merged: Merged, everyone: Array[Rigid], restless: Array[bool], clock: Clock
) -> tuple[int, int]:
    """Counts on each body's calm, and marks the islands that may not sleep. Returns how many are calm and still."""
    rests, ledger, calm, still = merged.rests, merged.ledger[0], 0, 0
    for island in range(len(restless)):
        restless[island] = False
    index = next_body(everyone, -1)
    while index < len(everyone):
        body, rest = everyone[index], rests[index if index < len(rests) else ledger.world]
        rest.is_pinned = rest.is_restless or body.is_stirred or not rest.may_merge
        if body.island >= 0 and body.is_dynamic:
            is_welcome = index >= len(rests) or not rest.is_pinned
            restless[body.island] |= not (is_welcome and _is_still(body, min(rest.tangent_speed, rest.normal_speed)))
        index = next_body(everyone, index)
    _review_blocks(scene, merged, restless)
    for place in range(scene.contact_count):
        if scene.contacts[place].point_count and not scene.contacts[place].is_sensor:
            _review_contact(scene, merged, scene.contacts[place], restless)
    index = next_body(scene.bodies, -1)
    while index < len(rests):
        body, rest = scene.bodies[index], rests[index]
        if not body.is_static:
            _note_motion(body, merged, index, clock)
        is_free = rest.state == FREE and body.is_dynamic and body.island >= 0
        rest.calm = rest.calm + 1 if is_free and not rest.is_pinned else min(rest.calm + 1, 0)
        rest.still = rest.still + 1 if body.is_dynamic and body.island >= 0 and not restless[body.island] else 0
        calm, still = (
            calm + int(rest.calm >= CALM_REVIEWS),
            still + int(rest.still >= STILL_REVIEWS and body.is_jointed),
        )
        ledger.is_changed |= rest.state == CARRIED and rest.exposed_until <= ledger.step and not ledger.exposes_all
        index = next_body(scene.bodies, index)
    return calm, still
