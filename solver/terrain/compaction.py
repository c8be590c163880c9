"""Packs the soil under what stands on it. Columns keep their mass, so the surface sinks."""

from __future__ import annotations

import math

from ..collision.rays import cast_on
from ..collision.records import Collider, Contact, ContactPoint
from ..collision.support import extent
from ..dynamics.state import REFERENCE_GRAVITY
from ..jit import Array, helper, kernel
from ..math.rotations import clamp, compose, rotate, unrotate
from ..math.vectors import ONES, Z_AXIS, ZERO, Quat, Vec3, cross, length, with_lane
from ..wheel.records import Ray
from .columns import (
    bedrock,
    column_near,
    compaction_at,
    height_at,
    index_of,
    is_locked,
    modulus_of,
    nodes_between,
    note_change,
    place_of,
)
from .obstacles import pose_of
from .records import LAYERS, Footing, Ground, Layer, Scenery, Site
from .surface import has_changed_under

_LEAST_SAMPLES, MAX_SAMPLES = 9, 65
# A load is averaged over this time, or each bounce on a sinking surface would pack it further.
_LOAD_SECONDS = 0.04
_LEAST_PACKING = 2e-4


@kernel
def add_footing_loads(
    site: Site,
    footings: Array[Footing],
    contacts: Array[Contact],
    touching: Array[int],
    count: int,
    points: Array[ContactPoint],
    seconds: float,
) -> None:
    for index in range(count):
        contact = contacts[touching[index]]
        for number in range(len(site.grounds)):
            collider = site.grounds[number].collider
            if collider in (contact.collider_a, contact.collider_b):
                footing = footings[contact.collider_a + contact.collider_b - collider]
                for place in range(contact.first_point, contact.first_point + contact.point_count):
                    if points[place].normal_force > 0.0:
                        footing.ground = number
                        footing.impulse += points[place].normal_force * abs(points[place].normal.z) * seconds


@kernel
def add_ray_loads(site: Site, footings: Array[Footing], rays: Array[Ray], seconds: float) -> None:
    for index in range(len(rays)):
        ray = rays[index]
        for number in range(len(site.grounds)):
            if ray.first_row >= 0 and ray.own_collider >= 0 and ray.hit_collider == site.grounds[number].collider:
                footings[ray.own_collider].ground = number
                footings[ray.own_collider].impulse += ray.forces.x * seconds


# w = 1 / (1 − n C ln(σ/σₚ)),  for the porosity n, the compression index C and the preconsolidation stress σₚ.
@helper
def _compaction_under(ground: Ground, stress: float) -> float:
    volume = 1.0 - ground.porosity * ground.compression_index * math.log(stress / ground.preconsolidation_stress)
    return min(1.0 / max(volume, 0.1), ground.max_density / ground.density)


@helper
def press(site: Site, number: int, x: int, y: int, stress: float, radius: float, allowance: float) -> None:
    index, tally = index_of(site.grounds[number], x, y), site.tally[0]
    pressure = site.pressures[index]
    if stress > pressure.stress:
        if pressure.stress == 0.0:
            pressure.following, tally.first_pressed = tally.first_pressed, index + 1
        pressure.stress, pressure.radius, pressure.allowance, pressure.ground = stress, radius, allowance, number


@helper
def _open_layer(site: Site, index: int, place: int, thickness: float, compaction: float) -> Layer:
    column, first = site.columns[index], LAYERS * index
    for above in range(first + column.layer_count, first + place, -1):
        site.layers[above] = site.layers[above - 1]
    column.layer_count += 1
    layer = site.layers[first + place]
    layer.thickness, layer.compaction = thickness, compaction
    return layer


# Under a round patch of radius R the stress at depth z is  σ₀ (1 − z³ / (z² + R²)^(3/2))  (Boussinesq).
@helper
def _pack_column(site: Site, ground: Ground, index: int) -> float:
    """Returns how far its surface sinks. Thick layers are split as the load needs."""
    column, pressure, seconds = site.columns[index], site.pressures[index], site.tally[0].seconds
    pace = -math.expm1(-seconds / ground.relaxation_time) if ground.relaxation_time > 0.0 else 1.0
    place, depth, sunk = column.layer_count - 1, 0.0, 0.0
    while sunk < pressure.allowance:
        thickness, compaction = column.height - sunk - depth - bedrock(ground, column), 1.0
        if place >= 0:
            layer = site.layers[LAYERS * index + place]
            thickness, compaction = layer.thickness, layer.compaction
        part = 0.5 * pressure.radius + 0.3 * depth
        part = thickness if thickness < 2.0 * part or column.layer_count == LAYERS else part
        share = 1.0 - (1.0 + (pressure.radius / (depth + 0.5 * part)) ** 2) ** -1.5 if part > 0.0 else 0.0
        if share <= ground.stress_cut_off:
            break
        packing = _compaction_under(ground, share * pressure.stress) - compaction
        if place < 0 and (packing < _LEAST_PACKING or column.layer_count == LAYERS):
            break
        if packing < _LEAST_PACKING:
            depth, place = depth + thickness, place - 1
            continue
        if place < 0 or part < thickness:
            layer = _open_layer(site, index, place + 1, part, compaction)
            if place >= 0:
                site.layers[LAYERS * index + place].thickness -= part
        else:
            layer, place = site.layers[LAYERS * index + place], place - 1
        loss = min(part * (1.0 - compaction / (compaction + pace * packing)), pressure.allowance - sunk)
        layer.thickness, layer.compaction = part - loss, compaction * part / (part - loss)
        sunk, depth = sunk + loss, depth + layer.thickness
    column.height -= sunk
    return sunk


@helper
def _level_frame(orientation: Quat) -> Quat:
    """Turned about Z to follow the shape's most level axis."""
    lean = abs(unrotate(orientation, Z_AXIS))
    axis = 0 if lean.x <= min(lean.y, lean.z) else 1 if lean.y <= lean.z else 2
    way = rotate(orientation, with_lane(ZERO, axis, 1.0))
    angle = 0.5 * math.atan2(way.y, way.x)
    return Quat(math.cos(angle), 0.0, 0.0, math.sin(angle))


@helper
def _sample_gaps(
    site: Site, scenery: Scenery, ground: Ground, shape: Collider, samples: Array[Vec3]
) -> tuple[int, Vec3, float]:
    """Each has its gap for a height. Returns how many there are, their spacing, and the shape's width."""
    position, orientation = pose_of(scenery, shape)
    frame = _level_frame(orientation)
    half = extent(shape, compose(frame * Quat(1.0, 1.0, 1.0, -1.0), orientation))
    rows = int(clamp(2.0 * half.x / ground.cell, float(_LEAST_SAMPLES), float(MAX_SAMPLES))) | 1
    columns = int(clamp(2.0 * half.y / ground.cell, float(_LEAST_SAMPLES), float(MAX_SAMPLES))) | 1
    spacing, up, count = Vec3(2.0 * half.x / rows, 2.0 * half.y / columns, 0.0), unrotate(orientation, Z_AXIS), 0
    for row in range(rows):
        for column in range(columns):
            offset = rotate(
                frame, Vec3((row - rows // 2) * spacing.x, (column - columns // 2) * spacing.y, -2.0 * half.z)
            )
            rise = cast_on(shape, scenery.geometry, unrotate(orientation, offset), up, 3.0 * half.z)[0]
            gap = position.z + offset.z + rise - height_at(site, ground, position + offset)
            if gap < math.inf:
                samples[count] = with_lane(position + offset, 2, gap)
                count += 1
    return count, spacing, 2.0 * min(half.x, half.y)


# The footprint is that on a bed of springs:  p = k (δ − gap),  k = E / width,  with δ such that p bears the load.
@helper
def _press_footprint(site: Site, scenery: Scenery, shape: Collider, footing: Footing, samples: Array[Vec3]) -> None:
    ground, body = site.grounds[footing.ground], scenery.bodies[shape.body]
    count, spacing, width = _sample_gaps(site, scenery, ground, shape, samples)
    if count == 0:
        return
    deepest = 0
    for index in range(count):
        deepest = index if samples[index].z < samples[deepest].z else deepest
    bed = modulus_of(ground, compaction_at(site, column_near(ground, samples[deepest]), 0.0)) / width
    volume = footing.force / (bed * spacing.x * spacing.y)
    dent, bearing = samples[deepest].z + volume, 1
    for _ in range(12):
        total, bearing = 0.0, 0
        for index in range(count):
            if samples[index].z <= dent:
                total, bearing = total + samples[index].z, bearing + 1
        dent = max((volume + total) / max(bearing, 1), samples[deepest].z)
    radius, seconds = math.sqrt(bearing * spacing.x * spacing.y / math.pi), site.tally[0].seconds
    # No further than the shape follows, so that it is not dropped into its own rut.
    sunk = max(footing.last_height - shape.position.z, 0.0)
    allowance = sunk + 0.3 * (length(cross(body.last_velocity, Z_AXIS)) + REFERENCE_GRAVITY * seconds) * seconds
    reach = ONES * max(0.999, 0.75 * max(spacing.x, spacing.y) / ground.cell)
    for index in range(count):
        if samples[index].z < dent:
            place = place_of(ground, samples[index])
            first_x, end_x, first_y, end_y = nodes_between(ground, place - reach, place + reach)
            for x in range(first_x, end_x):
                for y in range(first_y, end_y):
                    press(site, footing.ground, x, y, bed * (dent - samples[index].z), radius, allowance)


@helper
def _is_settled(site: Site, ground: Ground, shape: Collider, footing: Footing) -> bool:
    return (
        footing.force < 1.02 * footing.settled_force
        and length(shape.position - footing.settled_position) < 0.02 * ground.cell
        and not has_changed_under(site, ground, shape, footing.settled_round)
    )


@kernel
def pack_soil(site: Site, scenery: Scenery, footings: Array[Footing], samples: Array[Vec3]) -> None:
    tally = site.tally[0]
    for index in range(len(footings)):
        footing, shape = footings[index], scenery.colliders[index]
        ground, is_loaded = site.grounds[footing.ground], footing.impulse > 0.0
        footing.force += (footing.impulse / tally.seconds - footing.force) * min(1.0, tally.seconds / _LOAD_SECONDS)
        footing.impulse = 0.0
        if is_loaded and ground.deforms and ground.compacts and not _is_settled(site, ground, shape, footing):
            footing.settled_force, footing.settled_position = footing.force, shape.position
            footing.settled_round = tally.round
            _press_footprint(site, scenery, shape, footing, samples)
        footing.last_height = shape.position.z
    while tally.first_pressed:
        index = tally.first_pressed - 1
        pressure = site.pressures[index]
        ground = site.grounds[pressure.ground]
        x, y = divmod(index - ground.first_column, ground.count_y)
        if ground.compacts and not is_locked(ground, x, y) and _pack_column(site, ground, index) > 0.0:
            note_change(site, ground, x, y)
        tally.first_pressed, pressure.stress = pressure.following, 0.0
