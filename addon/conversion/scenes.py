"""Converts a whole scene: its world, then its bodies, then its constraints."""

from __future__ import annotations

from dataclasses import dataclass

import bpy

from ...solver import Problem
from ...solver.problems import Checker
from ..properties import field_objects, is_baked, is_body, is_drawn, scene_settings
from ..units import assumes_earth
from .bodies import compound_parent, convert_body, convert_collision_collections, convert_surfaces
from .carrier import Carrier
from .joints import convert_constraint, convert_motor


@dataclass(frozen=True)
class ConversionResult:
    """The new bodies and joints. `problems` say what did not carry over."""

    bodies: tuple[bpy.types.Object, ...]
    joints: tuple[bpy.types.Object, ...]
    problems: tuple[Problem, ...]


def _members(scene: bpy.types.Scene, collection: bpy.types.Collection | None, kind: str) -> list[bpy.types.Object]:
    present = set(scene.objects)
    return [obj for obj in collection.all_objects if obj in present and getattr(obj, kind)] if collection else []


def _can_convert(carrier: Carrier, obj: bpy.types.Object) -> bool:
    if not obj.is_editable:
        carrier.note(obj, "it is linked from another file, so it was left out. Make a library override.")
    elif is_body(obj) or is_drawn(obj):
        carrier.note(obj, "Drawbar already simulates it, so it was left as it is.")
    return obj.is_editable and not (is_body(obj) or is_drawn(obj))


def _can_join(carrier: Carrier, obj: bpy.types.Object, new: set[bpy.types.Object]) -> bool:
    """A constraint between two earlier bodies has been converted with them."""
    sides = {obj.rigid_body_constraint.object1, obj.rigid_body_constraint.object2}
    if len(sides) < 2 or not all(side and is_body(side) for side in sides):
        carrier.note(obj, "it does not join two bodies, so it was left out.")
        return False
    if not sides & new:
        carrier.note(obj, "Drawbar already simulates both its bodies, so it was left out.")
    return bool(sides & new)


def _convert_world(carrier: Carrier) -> None:
    scene, world = carrier.scene, carrier.scene.rigidbody_world
    weights, cache = world.effector_weights, world.point_cache
    scene_settings(scene).time_scale = world.time_scale
    if cache.frame_start != scene.frame_start:
        carrier.note(scene, f"the simulation now starts on frame {scene.frame_start}, and not on {cache.frame_start}.")
    if cache.frame_end < scene.frame_end:
        carrier.note(scene, f"the simulation now goes on after frame {cache.frame_end}.")
    if weights.gravity * weights.all != 1:
        carrier.note(scene, "the weight of gravity was dropped. Change the scene's gravity instead.")
    if field_objects(scene) and (weights.collection or weights.force != 1 or weights.wind != 1):
        carrier.note(scene, "the effector collection and the weights for each kind of force field were dropped.")
    if assumes_earth(scene):
        carrier.note(scene, "gravity is now Earth's. Blender's was 9.81 of the scene's units.")


def convert_rigid_bodies() -> ConversionResult:
    """Rig the scene as its rigid body world has it, and switch that world off. Its settings stay, for going back."""
    scene = bpy.context.scene
    check, world = Checker(scene.name), scene.rigidbody_world
    check.require(world, "it has none of Blender's rigid bodies to convert.")
    check.require(not any(map(is_baked, scene.objects)), "it has a Drawbar bake. Clear that first.")
    check.require(scene.is_editable, "it is linked from another file. Convert it there.")
    check.raise_if_failed()
    carrier, members = Carrier(scene), _members(scene, world.collection, "rigid_body")
    parts: dict[bpy.types.Object | None, list[bpy.types.Object]] = {}
    for obj in members:
        parts.setdefault(compound_parent(obj), []).append(obj)
    bodies = [obj for obj in parts.get(None, []) if _can_convert(carrier, obj)]
    check.require(bodies, "none of Blender's rigid bodies is left to convert. Linked ones need a library override.")
    check.raise_if_failed()

    world.enabled = False
    bpy.context.view_layer.update()
    _convert_world(carrier)
    for obj in bodies:
        convert_body(carrier, obj, parts.get(obj, []))
    convert_surfaces(carrier, bodies)
    convert_collision_collections(carrier, bodies)
    new = set(bodies)
    constraints = [
        obj for obj in _members(scene, world.constraints, "rigid_body_constraint") if _can_join(carrier, obj, new)
    ]
    joints = [convert_constraint(carrier, obj) for obj in constraints if obj.rigid_body_constraint.type != "MOTOR"]
    for obj in constraints:
        if obj.rigid_body_constraint.type == "MOTOR":
            joints += convert_motor(carrier, obj, joints)
    for block in dict.fromkeys((scene, *bodies, *constraints)):
        carrier.note_lost_animation(block)
    return ConversionResult(tuple(bodies), tuple(joints), tuple(dict.fromkeys(carrier.problems)))
