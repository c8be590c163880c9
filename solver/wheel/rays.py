"""Wheels that touch only what lies below their centres."""

from __future__ import annotations

from ..collision.rays import cast_ray
from ..collision.records import Collider, Geometry, TreeNode
from ..dynamics.rows import STOP, Rows
from ..dynamics.state import Clock
from ..dynamics.touches import add_friction, add_point_row, open_pair, touch_forces
from ..dynamics.transients import Transients
from ..jit import Array, kernel
from ..math.rotations import perpendicular, rotate
from ..math.vectors import ZERO, add_scaled, cross, dot, length
from .records import Ray, WheelRecord

# In radii, which finds a slope of 60°.
_REACH = 2.0


# The ray starts above where the wheel will be after the substep, and the wheel is a ball on the plane that it hits.
@kernel
def write_ray_rows(
    rays: Array[Ray],
    wheels: Array[WheelRecord],
    frictions: Array[float],
    colliders: Array[Collider],
    tree: Array[TreeNode],
    geometry: Geometry,
    room: Transients,
    clock: Clock,
) -> None:
    bodies, system = room.bodies, room.system
    for index in range(len(rays)):
        ray = rays[index]
        wheel, body = wheels[ray.wheel], bodies[ray.body]
        down = -rotate(bodies[system.slots[system.blocks[wheel.block].first_slot].body].orientation, wheel.up)
        hub, travel = rotate(body.orientation, ray.hub), body.velocity * clock.substep
        start = add_scaled(body.position + hub + travel, -dot(travel, down), down)
        reach = _REACH * ray.radius + max(dot(travel, down), 0.0)
        found, distance, normal = cast_ray(colliders, tree, geometry, frictions, ray.first_friction, start, down, reach)
        ray.first_row, ray.hit_collider = -1, found
        if found < 0:
            continue
        ground, arm = colliders[found].body, add_scaled(hub, -ray.radius, normal)
        ground_arm = body.position + arm - bodies[ground].position
        block = open_pair(room, ground, ray.body, ray.radius, True)
        block.is_new, ray.first_row = ray.forces.x == 0.0, block.first_row
        stop = add_point_row(room, block, STOP, ground_arm, arm, normal)
        stop.violation = (
            dot(body.position + arm - add_scaled(start, distance, down), normal) - colliders[found].rest_offset
        )
        stop.min_force, stop.force = 0.0, ray.forces.x
        along = cross(rotate(body.orientation, ray.axle), normal)
        along = along / length(along) if length(along) > 1e-6 else perpendicular(normal)
        larger = max(ray.share_along, ray.share_across, 1e-12)
        along, across = along * (ray.share_along / larger), cross(normal, along) * (ray.share_across / larger)
        friction = frictions[ray.first_friction + found] * larger
        add_friction(room, block, ground_arm, arm, along, across, friction, ray.forces, ray.is_sliding)


@kernel
def keep_ray_forces(rays: Array[Ray], system: Rows) -> None:
    for index in range(len(rays)):
        ray = rays[index]
        ray.forces = touch_forces(system, ray.first_row) if ray.first_row >= 0 else ZERO
        ray.is_sliding = ray.first_row < 0 or system.rows[ray.first_row + 1].is_sliding
