"""Rigs a chassis and its wheels as a car or a tracked vehicle."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import bpy
import numpy as np
from mathutils import Vector

from ..solver import TrackWheelModel
from ..solver.dynamics.state import REFERENCE_GRAVITY
from ..solver.limits import MAX_MASS, MIN_MASS
from ..solver.problems import Checker
from ..solver.tire.model import TIRE_MODES
from ..solver.track.routing import hull_of, perimeter
from ..solver.wheel.outline import check_direction
from .circles import triangles_of
from .joining import add_joint, matrices_at_start
from .playback.player import player_of
from .properties import (
    body_settings,
    is_joint,
    is_tire,
    is_track,
    is_vehicle,
    is_wheel,
    joint_settings,
    object_settings,
    track_settings,
)
from .properties.vehicle import VEHICLE_TYPES
from .properties.wheel import TIRE_MODELS, WHEEL_CONTACTS
from .rigging import check_choice, checker_for, prepare_scene, require_kind
from .tracks import checked_wheels, make_track, remove_track
from .units import metres_per_unit
from .vehicle_layout import Layout, find_layout
from .vehicle_stance import stand_on_ground
from .wheels import (
    ContactName,
    TireModel,
    add_tire,
    add_wheel,
    checker_for_parts,
    ensure_body,
    ensure_wheel_body,
    remove_tire,
    remove_wheel,
)

VehicleType = Literal["AUTO", "CAR", "TRACKED"]
# In kg/m³, over the box round the chassis and its wheels.
_DENSITIES = {"CAR": 150.0, "TRACKED": 900.0}
# Shares of the whole mass.
_WHEELS, _TRACKS = 0.07, 0.12
# Of the chassis's height. Engines and frames sit low.
_CENTRE_HEIGHT = 0.35
# The share of the chassis's surface that may stick out of its bulk at each end, as an aerial or a barrel does.
_OUTLYING = 0.05
# In lengths of the vehicle a second.
_TOP_SPEEDS = {"CAR": 6.0, "TRACKED": 1.6}
# The tyre's default springs suit this load in newtons and this radius in metres.
_USUAL_LOAD, _USUAL_RADIUS = 3700.0, 0.33
_RAISED = 0.3


def _sides(check: Checker, layout: Layout) -> dict[str, list[bpy.types.Object]]:
    """Each from the rear to the front."""
    wheels = sorted(layout.discs, key=lambda wheel: layout.discs[wheel].centre @ layout.forward)
    offsets = np.array([layout.discs[wheel].centre @ layout.left for wheel in wheels])
    is_left = offsets > (offsets.max() + offsets.min()) / 2
    check.require(
        np.ptp(offsets) > max(disc.width for disc in layout.discs.values()),
        "its wheels are all on one side. Select those of both.",
    )
    return {
        name: [wheel for wheel, side in zip(wheels, is_left, strict=True) if side == (name == "Left")]
        for name in ("Left", "Right")
    }


def _bulk(chassis: bpy.types.Object, layout: Layout, axes: np.ndarray) -> np.ndarray:
    """The lower and the upper corner of a box along the axes, or no rows if the chassis has no faces."""
    corners = triangles_of(chassis, set(layout.discs)) @ axes.T
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    if not 0 < areas.sum() < math.inf:
        return np.zeros((0, 3))
    box = []
    for places in corners.reshape(-1, 3).T:
        order = places.argsort()
        shares = areas.repeat(3)[order].cumsum() / (3 * areas.sum())
        box.append(places[order[shares.searchsorted((_OUTLYING, 1 - _OUTLYING))]])
    return np.array(box).T


def _weigh(chassis: bpy.types.Object, layout: Layout, kind: str, mass: float | None, is_new: bool) -> float:
    """Returns the whole vehicle's mass. A chassis that was a body keeps its own, unless one is given."""
    scene, body, share = bpy.context.scene, body_settings(chassis), 1 - _WHEELS - _TRACKS * (kind == "TRACKED")
    if mass is None and not is_new:
        player = player_of(scene)
        player.sync()
        is_sound = all(problem.subject != chassis.name for problem in player.rig.errors)
        return (player.rig.bodies[chassis].mass_properties().mass if is_sound else body.mass) / share
    axes = np.array([layout.forward, layout.left, layout.up])
    bulk = _bulk(chassis, layout, axes)
    rims = [
        disc.centre + sign * disc.radius * (layout.forward + layout.up)
        for disc in layout.discs.values()
        for sign in (-1, 1)
    ]
    sizes = np.maximum(
        np.ptp(np.concatenate([bulk, rims @ axes.T]), axis=0), max(disc.width for disc in layout.discs.values())
    )
    mass = mass or float(f"{_DENSITIES[kind] * (sizes * metres_per_unit(scene)).prod():.2g}")
    body.use_mass, body.mass = True, share * mass
    if is_new and len(bulk):
        lower, upper = bulk
        centre = (lower + (upper - lower) * (0.5, 0.5, _CENTRE_HEIGHT)) @ axes
        body.use_center_of_mass = True
        body.center_of_mass = matrices_at_start([chassis])[chassis].inverted_safe() @ Vector(centre)
    return mass


def _scale_tire(tire: Any, load: float, radius: float) -> None:
    """So that it sags by the same share of its radius, with the same damping ratio."""
    force, size = load / _USUAL_LOAD, radius / _USUAL_RADIUS
    for mode in TIRE_MODES:
        factor = force / size if mode in ("radial", "lateral") else force * size
        for kind, own in (("stiffness", factor), ("damping", factor * math.sqrt(size))):
            setattr(tire, f"{mode}_{kind}", tire.bl_rna.properties[f"{mode}_{kind}"].default * own)


def _add_track(name: str, wheels: list[bpy.types.Object], layout: Layout, mass: float) -> Any:
    """Unless they are named, the last wheel drives and the first one idles."""
    track = track_settings(make_track(name, wheels, {}))
    named = {TrackWheelModel.from_name(wheel.name) for wheel in wheels}
    ends = [
        item for item in (track.wheels[0], track.wheels[-1]) if TrackWheelModel.from_name(item.object.name) == "ROLLER"
    ]
    for model, item in zip([each for each in ("SPROCKET", "IDLER") if each not in named], ends, strict=False):
        item.model = model
    if not any(_model_of(item) == "SPROCKET" for item in track.wheels):
        track.wheels[0].model = "SPROCKET"
    centres = np.array([layout.discs[wheel].centre for wheel in wheels]) @ np.array([layout.forward, layout.up]).T
    length = perimeter(hull_of(centres, np.array([layout.discs[wheel].radius for wheel in wheels]))[0])
    track.density = mass / (length * track.width * track.thickness * metres_per_unit(bpy.context.scene) ** 3)
    track.properties.merge_shoes = True
    return track


def _model_of(item: Any) -> str:
    return TrackWheelModel.from_name(item.object.name) if item.model == "AUTO" else item.model


def _add_tracks(
    chassis: bpy.types.Object, sides: dict[str, list[bpy.types.Object]], layout: Layout, mass: float
) -> None:
    left, right = (_add_track(f"{name} Track", wheels, layout, _TRACKS * mass / 2) for name, wheels in sides.items())
    right.shared_from, lowest = left.id_data, min(map(layout.bottom, layout.discs))
    for item in (*left.wheels, *right.wheels):
        is_low = layout.bottom(item.object) < lowest + _RAISED * layout.discs[item.object].radius
        add_wheel(item.object, chassis, suspension=is_low and _model_of(item) == "ROLLER")
    stand_on_ground([chassis, *layout.discs], layout, max(left.thickness, right.thickness))


def _add_tires(chassis: bpy.types.Object, layout: Layout, mass: float, contact: ContactName, model: TireModel) -> None:
    """Casters have no springs, so the wheels beside them get none either."""
    scene, casters = bpy.context.scene, layout.casters
    jointed = {joint_settings(obj).body for obj in scene.objects if is_joint(obj)}
    for wheel, disc in layout.discs.items():
        if wheel not in casters:
            add_wheel(wheel, chassis, suspension=not casters, contact=contact)
            load = mass * REFERENCE_GRAVITY / len(layout.discs)
            _scale_tire(add_tire(wheel, model), load, disc.radius * metres_per_unit(scene))
        elif wheel not in jointed:
            add_joint("BALL", wheel, chassis, location=disc.centre.tolist())


def _set_controls(chassis: bpy.types.Object, layout: Layout, kind: str, path: bpy.types.Object | None) -> Any:
    vehicle, metres = object_settings(chassis).vehicle, metres_per_unit(bpy.context.scene)
    to_chassis = matrices_at_start([chassis])[chassis].to_3x3().normalized().inverted_safe()
    vehicle.forward, vehicle.up = (
        (to_chassis @ Vector(each.tolist())).to_tuple(6) for each in (layout.forward, layout.up)
    )
    discs = [disc for wheel, disc in layout.discs.items() if wheel not in layout.casters]
    has_one_axle = np.ptp([disc.centre @ layout.forward for disc in discs]) < min(disc.radius for disc in discs)
    vehicle.steering_type = "SKID" if kind == "TRACKED" or has_one_axle else "ACKERMANN"
    vehicle.top_speed = float(f"{_TOP_SPEEDS[kind] * layout.length * metres:.1g}") / metres
    vehicle.acceleration, vehicle.driver.speed = (
        vehicle.bl_rna.properties["acceleration"].default / metres,
        vehicle.top_speed / 4,
    )
    vehicle.enabled, vehicle.driver.path, vehicle.driver.enabled = True, path, path is not None
    return vehicle


def add_vehicle(
    chassis: bpy.types.Object,
    wheels: Iterable[bpy.types.Object],
    type: VehicleType = "AUTO",
    *,
    mass: float | None = None,
    forward: Sequence[float] | None = None,
    path: bpy.types.Object | None = None,
    contact: ContactName = "SHAPES",
    tire_model: TireModel = "ONE_BODY",
) -> Any:
    """Make the bodies, the wheel joints, and the tyres or the two tracks. Returns `chassis.drawbar.vehicle`.

    `mass` is the whole vehicle's in kg, and otherwise goes by its size. `forward` is in the world, and
    need only be rough. With a `path` a driver follows that curve. The last two arguments are for cars.
    """
    check = checker_for_parts(chassis)
    wheels = checked_wheels(check, wheels)
    check.require(chassis not in wheels, "it is among its own wheels. Leave it out of them.")
    check.require(not is_vehicle(chassis), "it is a vehicle already. Remove that first.")
    for label, value, items in (
        ("type", type, VEHICLE_TYPES),
        ("contact", contact, WHEEL_CONTACTS),
        ("tyre model", tire_model, TIRE_MODELS),
    ):
        check_choice(check, f"the {label}", value, items)
    if mass is not None:
        check.number("mass", mass, MIN_MASS, MAX_MASS, "kg")
    if forward is not None:
        check_direction(check, "forward", forward)  # type: ignore[arg-type]
    if path is not None:
        require_kind(path, bpy.types.Object)
        check.require(path.type == "CURVE", f"{path.name} is no curve, so the driver cannot follow it.")
    check.raise_if_failed()
    layout = find_layout(check, chassis, wheels, forward)
    is_named = any(TrackWheelModel.from_name(wheel.name) != "ROLLER" for wheel in wheels)
    kind = ("TRACKED" if is_named else "CAR") if type == "AUTO" else type
    sides = _sides(check, layout) if kind == "TRACKED" else {}
    check.raise_if_failed()

    newcomers = [wheel for wheel in wheels if ensure_wheel_body(wheel)]
    is_new = ensure_body(chassis, "CONVEX_HULL")
    for part in (chassis, *wheels):
        body_settings(part).motion = "DYNAMIC"
    weighed = newcomers if mass is None else wheels
    mass = _weigh(chassis, layout, kind, mass, is_new)
    areas = sum(disc.radius**2 for disc in layout.discs.values())
    for wheel in weighed:
        body_settings(wheel).use_mass, body_settings(wheel).mass = (
            True,
            _WHEELS * mass * layout.discs[wheel].radius ** 2 / areas,
        )
    vehicle = _set_controls(chassis, layout, kind, path)
    if sides:
        _add_tracks(chassis, sides, layout, mass)
    else:
        _add_tires(chassis, layout, mass, contact, tire_model)
    prepare_scene(chassis)
    player_of(bpy.context.scene).sync()  # which draws the tracks
    return vehicle


def remove_vehicle(chassis: bpy.types.Object) -> None:
    """With its wheel joints, tyres and tracks. The bodies stay."""
    check = checker_for(chassis)
    check.require(is_vehicle(chassis), "it is not a vehicle.")
    check.raise_if_failed()
    objects = [obj for obj in bpy.context.scene.objects if obj.is_editable]
    wheels = {obj for obj in objects if is_wheel(obj) and object_settings(obj).wheel.chassis == chassis}
    tracks = [
        obj for obj in objects if is_track(obj) and any(item.object in wheels for item in track_settings(obj).wheels)
    ]
    for wheel in wheels:
        remove_wheel(wheel)
        if is_tire(wheel):
            remove_tire(wheel)
    for track in tracks:
        remove_track(track)
    object_settings(chassis).vehicle.enabled, object_settings(chassis).vehicle.driver.path = False, None
    chassis.update_tag()
