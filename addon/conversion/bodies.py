"""Makes Drawbar bodies of Blender's own rigid bodies."""

from __future__ import annotations

import math
from itertools import combinations_with_replacement
from typing import Any

import bpy
import numpy as np

from ...solver.limits import MAX_MASS, MIN_MASS
from ..animation import is_animated
from ..groups import add_to_group, set_collisions
from ..materials import add_contact_material, add_material
from ..properties import body_settings, material_settings
from ..rigging import add_body, add_shape
from .carrier import Carrier

_UPRIGHT_SHAPES = {"CAPSULE", "CYLINDER", "CONE"}
_MESH_SHAPES = {"CONVEX_HULL", "MESH"}
_MAX_CONTACT_MATERIALS = 500
# Blender's damping of 1 stops a body at once.
_LEAST_KEPT = 1e-30
_OFF_CENTRE = 0.01


def compound_parent(obj: bpy.types.Object) -> bpy.types.Object | None:
    parent = obj.parent
    return parent if parent and parent.rigid_body and parent.rigid_body.collision_shape == "COMPOUND" else None


def _add_shape(carrier: Carrier, body: bpy.types.Object, source: bpy.types.Object) -> None:
    old, corners = source.rigid_body, np.array(source.bound_box)
    kind: Any = "CONVEX_HULL" if old.collision_shape == "COMPOUND" else old.collision_shape
    shape = add_shape(body, kind, source=None if source == body else source)
    size, centre = np.ptp(corners, axis=0), (corners.min(0) + corners.max(0)) / 2
    if kind in _UPRIGHT_SHAPES and source == body:  # Blender's lie along Z, however the mesh does
        scale = np.maximum(np.abs(source.matrix_world.to_scale()[:2]), 1e-30)
        size[:2] = (size[:2] * scale).max() / scale
        shape.fit, shape.size, shape.location, shape.taper = "MANUAL", size, centre, 0
    if kind not in _MESH_SHAPES and np.abs(centre).max() > _OFF_CENTRE * size.max():
        carrier.note(source, "its shape is now round its mesh. Blender had it round the origin.")
    if kind in _MESH_SHAPES and source.modifiers and old.mesh_source != "FINAL":
        carrier.note(source, "its shape now includes all its modifiers.")
    if kind == "MESH" and old.use_deform:
        carrier.note(source, "its shape does not deform, and stays as it is on the first frame.")
    if old.use_margin and old.collision_margin and kind in {"MESH", "CONE"}:
        carrier.note(source, "its collision margin was dropped. Set the shape's Rest Offset if you want a gap.")


def _convert_motion(carrier: Carrier, obj: bpy.types.Object) -> Any:
    """A body that is dynamic for only some of the time follows its animation for the rest."""
    old = obj.rigid_body
    is_switched = {name: is_animated(obj, f"rigid_body.{name}") for name in ("kinematic", "enabled")}
    is_held = (old.kinematic and not is_switched["kinematic"]) or not (old.enabled or is_switched["enabled"])
    if old.type == "PASSIVE" or is_held:
        return add_body(obj, "KINEMATIC" if old.kinematic else "STATIC", shape=None)
    body = add_body(obj, "DYNAMIC", shape=None)
    if is_switched["kinematic"]:
        carrier.carry(old, "kinematic", body, "follow_animation")
    elif is_switched["enabled"]:
        carrier.carry(old, "enabled", body, "follow_animation", factor=-1, offset=1)
    return body


def convert_body(carrier: Carrier, obj: bpy.types.Object, parts: list[bpy.types.Object]) -> None:
    """`parts` are the children of a compound."""
    old, body = obj.rigid_body, _convert_motion(carrier, obj)
    body.attach_children = False
    for source in parts or [obj]:
        _add_shape(carrier, obj, source)
    mass = old.mass * carrier.kilograms
    body.use_mass, body.mass = True, min(max(mass, MIN_MASS), MAX_MASS)
    if body.motion != "DYNAMIC":
        return
    if not MIN_MASS <= mass <= MAX_MASS:
        carrier.note(obj, f"its mass of {mass:.3g} kg is out of range, and is now {body.mass:.3g} kg.")
    body.use_center_of_mass, body.field_weight = True, carrier.field_weight
    # Blender takes the share d of the speed in a second:  exp(-rate) = 1 - d.
    for name in ("linear_damping", "angular_damping"):
        setattr(body, name, [-math.log(max(1 - getattr(old, name), _LEAST_KEPT))] * 3)
    if old.use_deactivation and old.use_start_deactivated:
        carrier.note(obj, "it does not start deactivated, so it falls at once unless something holds it.")


def convert_surfaces(carrier: Carrier, objects: list[bpy.types.Object]) -> None:
    """Blender multiplies two bodies' values. The geometric mean of two squared frictions is that product."""
    kinds: dict[tuple[float, float], list[bpy.types.Object]] = {}
    for obj in objects:
        kinds.setdefault((obj.rigid_body.friction, obj.rigid_body.restitution), []).append(obj)
        for shape in body_settings(obj).shapes:
            shape.friction = obj.rigid_body.friction**2
    bouncy = [kind for kind in kinds if kind[1]]
    if len(bouncy) * (len(bouncy) + 1) / 2 > _MAX_CONTACT_MATERIALS:
        carrier.note(carrier.scene, f"its {len(bouncy)} kinds of bouncy surface are too many to pair. None bounces.")
        return
    materials = {kind: add_material(name=f"Friction {kind[0]:.3g}, Bounce {kind[1]:.3g}") for kind in bouncy}
    for kind, material in materials.items():
        material_settings(material).friction = kind[0] ** 2
        for shape in (shape for obj in kinds[kind] for shape in body_settings(obj).shapes):
            shape.material = material
    for first, second in combinations_with_replacement(bouncy, 2):
        pair = add_contact_material(materials[first], materials[second], scene=carrier.scene)
        pair.use_friction, pair.use_restitution, pair.restitution = False, True, first[1] * second[1]


def convert_collision_collections(carrier: Carrier, objects: list[bpy.types.Object]) -> None:
    """In Blender two bodies collide if they share one."""
    members: dict[frozenset[int], list[bpy.types.Object]] = {}
    for obj in objects:
        flags: Any = obj.rigid_body.collision_collections
        members.setdefault(frozenset(number + 1 for number, is_on in enumerate(flags) if is_on), []).append(obj)
    apart = [pair for pair in combinations_with_replacement(members, 2) if not pair[0] & pair[1]]
    groups = {}
    for numbers in dict.fromkeys(numbers for pair in apart for numbers in pair):
        groups[numbers] = bpy.data.collections.new(f"Collisions {' '.join(map(str, sorted(numbers))) or 'Off'}")
        for obj in members[numbers]:
            add_to_group(obj, groups[numbers])
    for first, second in apart:
        set_collisions(groups[first], groups[second], False, carrier.scene)
