"""A mouse spring's rows: one along each of the world's axes, with the violation  x + R a − target.

They last for a substep, so a spring that is off leaves no trace in the solve.
"""

from __future__ import annotations

from ..dynamics.integration import look_ahead
from ..dynamics.rows import SPRING, Rows
from ..dynamics.state import Clock
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import Array, Record, kernel
from ..math.rotations import rotate
from ..math.vectors import ZERO, Vec3, Vec6, add_scaled, cross, with_lane


class SpringRecord(Record):
    body: int
    enabled: bool
    anchor: Vec3
    target: Vec3
    velocity: Vec3
    stiffness: float
    damping: float
    # Negative if it has no rows in this substep.
    first_row: int
    # Of the last substep, if it had rows then.
    has_history: bool
    force: Vec3
    earlier_rate: Vec3


@kernel
def write_spring_rows(
    springs: Array[SpringRecord], pulling: Array[int], room: Transients, clock: Clock, only_ahead: bool
) -> None:
    for place in range(len(pulling)):
        spring = springs[pulling[place]]
        body = room.bodies[spring.body]
        lever = body.origin_position + rotate(body.origin_orientation, spring.anchor)
        if not body.is_dynamic or spring.stiffness + spring.damping == 0.0:
            spring.first_row = -1
            continue
        if not only_ahead:
            if not body.is_jointed:
                look_ahead(body, body.last_velocity, body.last_spin, clock.substep)
            arm, block = rotate(body.orientation, lever), open_block(room, body.radius, False, False)
            add_body(room, block, spring.body, arm)
            spring.first_row, body.is_stirred = block.first_row, True
            for axis in range(3):
                row, direction = add_row(room, block, SPRING), with_lane(ZERO, axis, 1.0)
                add_entry(room, block, spring.body, Vec6(direction, cross(arm, direction)))
                row.violation, row.speed = (body.position + arm - spring.target)[axis], spring.velocity[axis]
                row.stiffness, row.damping, row.force = spring.stiffness, spring.damping, spring.force[axis]
                row.has_history, row.earlier_rate = spring.has_history, spring.earlier_rate[axis]
        # The target's own motion is the rows' speed, so it is left out here.
        ahead = body.next_position + rotate(body.next_orientation, lever) - spring.target
        for axis in range(3):
            room.system.rows[spring.first_row + axis].next_violation = ahead[axis]


@kernel
def advance_springs(springs: Array[SpringRecord], pulling: Array[int], system: Rows, clock: Clock) -> None:
    for place in range(len(pulling)):
        spring = springs[pulling[place]]
        spring.target = add_scaled(spring.target, clock.substep, spring.velocity)
        spring.has_history, spring.force = spring.first_row >= 0, ZERO
        for axis in range(3 if spring.has_history else 0):
            row = system.rows[spring.first_row + axis]
            spring.force = with_lane(spring.force, axis, row.force)
            spring.earlier_rate = with_lane(spring.earlier_rate, axis, row.last_rate)
