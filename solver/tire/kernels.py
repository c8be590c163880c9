"""The six springs between a rim and its tyre.

They follow the axle but not the spin. Dampers that spun with the wheel would carry the load, and brake it.
"""

from __future__ import annotations

from ..dynamics.rows import Block, Rows
from ..dynamics.state import Rigid
from ..jit import Array, Record, helper, kernel
from ..math.rotations import compose, inverse, rotate, rotation_vector
from ..math.vectors import ZERO, Quat, Vec3, Vec6, add_scaled, cross, dot, length


class Carcass(Record):
    block: int
    # In the rim's principal frame, and then in the tyre's.
    hub: Vec3
    axle: Vec3
    centre: Vec3
    # The tyre in the rim's frame, unstrained.
    seat: Quat
    # Across the axle, in the world.
    spoke: Vec3


@helper
def _strain(carcass: Carcass, way: Vec3, rim: Quat, tire: Quat) -> tuple[Vec3, Vec3]:
    offset = way + rotate(tire, carcass.centre) - rotate(rim, carcass.hub)
    return offset, rotation_vector(compose(tire, inverse(compose(rim, carcass.seat))))


@helper
def _across(spoke: Vec3, axle: Vec3) -> Vec3:
    spoke = add_scaled(spoke, -dot(spoke, axle), axle)
    return spoke / length(spoke)


@helper
def _direction(spoke: Vec3, axle: Vec3, place: int) -> Vec3:
    return spoke if place % 3 == 0 else cross(axle, spoke) if place % 3 == 1 else axle


@helper
def _write_springs(carcass: Carcass, rim: Rigid, tire: Rigid, system: Rows, block: Block) -> None:
    offset, turn = _strain(carcass, tire.position - rim.position, rim.orientation, tire.orientation)
    axle, hub = rotate(rim.orientation, carcass.axle), rotate(rim.orientation, carcass.hub)
    centre, carcass.spoke = rotate(tire.orientation, carcass.centre), _across(carcass.spoke, axle)
    # Only the part along the axle is a lever on the rim, or the sag would lengthen the rolling radius.
    hub = add_scaled(hub, dot(offset, axle), axle)
    for place in range(6):
        direction, entry = _direction(carcass.spoke, axle, place), block.first_entry + 2 * place
        system.rows[block.first_row + place].violation = dot(offset if place < 3 else turn, direction)
        if place < 3:
            lever = hub + offset - axle * dot(offset, axle) if place == 2 else hub
            system.jacobian[entry] = -Vec6(direction, cross(lever, direction))
            system.jacobian[entry + 1] = Vec6(direction, cross(centre, direction))
        else:
            system.jacobian[entry], system.jacobian[entry + 1] = Vec6(ZERO, -direction), Vec6(ZERO, direction)


@kernel
def write_tire_rows(bodies: Array[Rigid], carcasses: Array[Carcass], system: Rows, only_ahead: bool) -> None:
    for index in range(len(carcasses)):
        carcass = carcasses[index]
        block = system.blocks[carcass.block]
        rim, tire = bodies[system.slots[block.first_slot].body], bodies[system.slots[block.first_slot + 1].body]
        if not only_ahead:
            _write_springs(carcass, rim, tire, system, block)
        way, axle = tire.next_position - rim.next_position, rotate(rim.next_orientation, carcass.axle)
        offset, turn = _strain(carcass, way, rim.next_orientation, tire.next_orientation)
        spoke = _across(carcass.spoke, axle)
        for place in range(6):
            value = dot(offset if place < 3 else turn, _direction(spoke, axle, place))
            system.rows[block.first_row + place].next_violation = value
