"""A hash of everything that a scene's simulation depends on.

Blender's update events miss some edits and report many non-edits, so this decides. It leaves out
names, and the present values of animated properties, so it is the same on every frame.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import bmesh
import bpy
import numpy as np

from ..solver.track.model import TrackWheelModel
from .animation import (
    POSE_PATHS,
    TRANSFORM_PATHS,
    action_curves,
    drivers,
    find_slot,
    live_curves,
    slot_curves,
    strip_curves,
)
from .bones import baked_bones, following_armatures, following_bones, with_owner
from .groups import Memberships
from .hashing import MAX_DEPTH, Hasher, plain_value
from .instancing import excluded_sources, instanced_collection, instanced_objects, rig_instancers, shown_objects
from .muting import muted_constraints, muted_drivers
from .parts import is_filled, parts_by_body, used_parts, water_parts
from .properties import (
    AIR_PATH,
    BODY_ROLES,
    DRAWN_KINDS,
    FLUID_PARAMETERS,
    bake_record,
    body_settings,
    bone_settings,
    enabled_kinds,
    field_objects,
    has_own_parameters,
    has_settings,
    is_baked,
    is_drawn,
    is_level_water,
    is_water,
    joint_settings,
    line_settings,
    material_settings,
    object_settings,
    rig_objects,
    scene_settings,
    terrain_settings,
    track_settings,
    water_settings,
)
from .properties.robot import robot_root, robot_settings
from .renderers.table import holds_own_geometry
from .templates import template_families
from .timeline import Timeline
from .transforms import own_constraints
from .units import gravity_in_si, metres_per_unit

_OWNER_AND_FIELD = re.compile(r'^(.*?)(?:\.?(\w+)|\["([^"]*)"\])$')
_IGNORED_CURVES = ("hide_", "color", "pass_index", "visible_", "show_")
_IGNORED_BLOCKS = (
    bpy.types.Image,
    bpy.types.Action,
    bpy.types.Camera,
    bpy.types.Light,
    bpy.types.Scene,
)
_BONE_FIELDS = (*POSE_PATHS, "scale", "rotation_mode")
_LOOK_FIELDS = ("hide_viewport", "hide_render", "color", "display_type", "pass_index")
_ATTRIBUTE_LAYOUTS = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}


class Fingerprint(NamedTuple):
    digest: str
    # Every data-block that went into it.
    blocks: list[bpy.types.ID]


def _animated_place(block: Any, path: str) -> tuple[int, str] | None:
    """The address of the struct that a curve animates, and the name of the field."""
    if not (match := _OWNER_AND_FIELD.match(path)):
        return None
    try:
        owner = block.path_resolve(match[1]) if match[1] else block
    except ValueError:  # a curve left over from something deleted
        return None
    return (owner.as_pointer(), match[2] or match[3]) if isinstance(owner, bpy.types.bpy_struct) else None


class _RigHasher(Hasher):
    def _add_animation(self, block: Any, prefix: str = "") -> None:
        if getattr(block, "animation_data", None) is None:
            return
        places: dict[str, tuple[int, str] | None] = {}
        for curve in live_curves(block):
            if (path := curve.data_path) not in places:
                places[path] = _animated_place(block, path)
            if place := places[path]:
                self._animated.setdefault(place[0], {}).setdefault(place[1], set()).add(curve.array_index)
        for curve in (*action_curves(block), *strip_curves(block), *drivers(block)):
            if curve.data_path.startswith(prefix) and not curve.data_path.startswith(_IGNORED_CURVES):
                self.add_curve(curve)
        data = block.animation_data
        if data.nla_tracks:
            self.add_values(data, ("use_nla", "action_influence", "action_blend_type", "action_extrapolation"))
            for track in data.nla_tracks:
                self.add_struct(track, MAX_DEPTH - 2)

    def _add_modifier(self, modifier: Any) -> None:
        self.add_struct(modifier)
        if modifier.type == "NODES" and not hasattr(modifier, "properties"):  # older Blenders keep its inputs here
            animated = self._animated.get(modifier.as_pointer(), {})
            for name, value in modifier.items():
                if isinstance(value, bpy.types.ID):
                    self.refer_to(value)
                elif name not in animated:
                    self.values.append(plain_value(value))

    def _add_what_the_bake_hides(self, obj: bpy.types.Object) -> None:
        record, owners = bake_record(obj), with_owner(obj, baked_bones(obj))
        for owner in owners:
            self.add_values(bake_record(owner), POSE_PATHS)
        for curve in (
            *slot_curves(record.original_action, find_slot(record.original_action, record.original_slot)),
            *(curve for owner in owners for curve in muted_drivers(owner)),
        ):
            if not curve.data_path.startswith(_IGNORED_CURVES):
                self.add_curve(curve)
        for owner in owners:
            for constraint in muted_constraints(owner):
                self.add_struct(constraint)

    def _add_modifier_inputs(self, mesh: Any, has_weights: bool) -> None:
        """Creases, weights and the like, which matter only through modifiers."""
        if mesh.is_editmode:
            return
        for attribute in mesh.attributes:
            if not attribute.name.startswith(".") and attribute.data_type in _ATTRIBUTE_LAYOUTS:
                self.add_array(attribute.data, *_ATTRIBUTE_LAYOUTS[attribute.data_type])
        if has_weights:
            self.values.append([(member.group, member.weight) for vertex in mesh.vertices for member in vertex.groups])

    def _add_mesh(self, mesh: Any) -> None:
        self.refer_to(mesh.shape_keys)
        if mesh.is_editmode:
            edited: Any = bmesh.from_edit_mesh(mesh)
            self._hash.update(np.array([vertex.co[:] for vertex in edited.verts], np.float32))
            self._hash.update(np.array([vertex.index for face in edited.faces for vertex in face.verts], np.int32))
        elif mesh.vertices:
            self.add_array(mesh.attributes["position"].data, "vector", 3, np.float32)
            self.add_array(mesh.loops, "vertex_index", 1, np.int32)

    def _add_members(self, settings: Any, names: tuple[str, ...]) -> None:
        stored = set(settings.keys())
        for name in names:
            if name in stored:
                known = len(self.values)
                self.add_settings(getattr(settings, name))
                self.values += (name,) if len(self.values) > known else ()

    def _add_object(self, obj: bpy.types.Object) -> None:
        self.add_values(obj, (*TRANSFORM_PATHS, "rotation_mode"))
        self.values += (obj.rigid_body is None, obj.is_editable)
        # The mesh and the modifiers of a line, a track, a terrain or level water only draw it.
        kinds = enabled_kinds(obj)
        is_only_shown = bool(kinds & DRAWN_KINDS) or ("water" in kinds and is_level_water(obj))
        modifiers = () if is_only_shown else obj.modifiers
        self.refer_to(None if is_only_shown else obj.data)
        self.refer_to(obj.parent)
        if obj.parent:
            self.add_values(obj, ("parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse"))
        for constraint in own_constraints(obj):
            self.add_struct(constraint)
        if is_baked(obj):
            self._add_what_the_bake_hides(obj)
        for modifier in modifiers:
            self._add_modifier(modifier)
        if modifiers and isinstance(obj.data, bpy.types.Mesh):
            self._add_modifier_inputs(obj.data, bool(obj.vertex_groups))
        if obj.show_only_shape_key:
            self.values.append(obj.active_shape_key_index)
        for bone in obj.pose.bones if obj.pose else ():
            self.add_values(bone, _BONE_FIELDS)
            self.values += (plain_value(bone.bone.matrix_local), bone.bone.length)
            for constraint in own_constraints(bone):
                self.add_struct(constraint)
        for index, bone in following_bones(obj).items():
            self.values.append(index)
            self.refer_to(bone_settings(bone).body)
        if collection := instanced_collection(obj):
            self.values.append(plain_value(collection.instance_offset))
            for member in collection.all_objects:
                self.refer_to(member)
        if obj.field and obj.field.type != "NONE":
            self.add_struct(obj.field, MAX_DEPTH)
        if "body" in kinds:
            if root := robot_root(obj):
                self.refer_to(root)
                self.values.append(robot_settings(root).self_collision)
            self.add_settings(body_settings(obj))
            self._add_members(object_settings(obj), BODY_ROLES)
        if "track" in kinds:
            self.add_settings(track_settings(obj))
            named = (item.object for item in track_settings(obj).wheels if item.object and item.model == "AUTO")
            self.values += (TrackWheelModel.from_name(wheel.name).value for wheel in named)
            self.values += (holds_own_geometry(obj),)
        if "terrain" in kinds:
            self.add_settings(terrain_settings(obj))
            self.values += (holds_own_geometry(obj),)
        if "joint" in kinds:
            self.add_settings(joint_settings(obj))
        if kinds & {"wire", "cable"}:
            self.add_settings(line_settings(obj))
            self.values += ("wire" in kinds, "cable" in kinds, holds_own_geometry(obj))
        if "water" in kinds:
            self.add_settings(water_settings(obj))
        if has_settings(obj):
            self._add_members(object_settings(obj), (*FLUID_PARAMETERS, "merging", "part"))

    def add_look(self, obj: bpy.types.Object) -> None:
        """What a copy takes over although the simulation does not depend on it."""
        action = obj.animation_data and obj.animation_data.action
        materials = (slot.material for slot in obj.material_slots)
        self.values += (block and block.name_full for block in (obj, obj.data, action, *materials))
        self.add_values(obj, _LOOK_FIELDS)
        if has_settings(obj):
            settings = object_settings(obj)
            self.values.append(settings.is_attached)
            self.add_list(settings.groups)
            self._add_members(settings, ("live",))
        for kind in ("wire", "cable", "track", "terrain", "water") if is_drawn(obj) or is_water(obj) else ():
            if getattr(settings, kind).enabled:
                self.add_settings(getattr(settings, kind).renderer)

    def add_air(self, scene: bpy.types.Scene) -> None:
        self._add_animation(scene, AIR_PATH)
        self.add_settings(scene_settings(scene).air)

    def add_probes(self, scene: bpy.types.Scene) -> None:
        recording = scene_settings(scene).recording
        for probe in (probe for probe in recording.probes if probe.enabled):
            self.values += (probe.name, recording.sampling)
            self.add_settings(probe)

    def add_templates(self, scene: bpy.types.Scene) -> None:
        for family in template_families(scene).values():
            for member in family:
                self.refer_to(member)
                self.values.append(not has_settings(member) or object_settings(member).is_attached)
            # The room for emitted bodies goes by the length of the run.
            self.values += (len(family), bool(family[0].users_collection), scene.frame_end)

    def add_block(self, block: Any) -> None:
        if isinstance(block, bpy.types.Material):
            if has_settings(block):
                self.add_settings(material_settings(block))
            return
        self._add_animation(block)
        if isinstance(block, bpy.types.Object):
            self._add_object(block)
        elif isinstance(block, bpy.types.Mesh):
            self._add_mesh(block)
        elif isinstance(block, bpy.types.Key):
            for key in block.key_blocks:
                self.add_values(key, ("value", "mute", "vertex_group"))
                self.add_array(key.data, "co", 3, np.float32)
        elif not isinstance(block, _IGNORED_BLOCKS):
            self.add_struct(block)


def fingerprint_of(obj: bpy.types.Object) -> Fingerprint:
    """Of one object, and all that it depends on."""
    hasher = _RigHasher()
    hasher.refer_to(obj)
    for block in hasher.blocks:  # grows as references are met
        hasher.add_block(block)
    return Fingerprint(hasher.digest(), hasher.blocks)


def copy_digest(instancer: bpy.types.Object) -> str:
    """Of all that the copies of a collection instance are made from."""
    hasher, members, collection = _RigHasher(), instanced_objects(instancer), instancer.instance_collection
    hasher.values.append(plain_value(collection.instance_offset))
    for member in members:
        hasher.refer_to(member)
    for block in hasher.blocks:  # grows as references are met
        hasher.add_block(block)
    shown = [shown_objects(collection, flag) for flag in ("hide_viewport", "hide_render")]
    for member in members:
        hasher.add_look(member)
        hasher.values += (member in objects for objects in shown)
    return hasher.digest()


def fingerprint(scene: bpy.types.Scene) -> Fingerprint:
    hasher = _RigHasher()
    objects = rig_objects(scene)
    hasher.values += (
        Timeline.of(scene),
        scene_settings(scene).steps_per_second,
        metres_per_unit(scene),
        gravity_in_si(scene),
        len(objects),
    )
    for obj in (*objects, *field_objects(scene), *following_armatures(scene), *rig_instancers(scene)):
        hasher.refer_to(obj)
    for body, parts in parts_by_body(scene.objects).items():
        for part in used_parts(body, parts):
            hasher.refer_to(part)
    for water in filter(is_filled, objects):
        for part in water_parts(water, scene.objects):
            hasher.refer_to(part)
    if any(has_own_parameters(obj, "aerodynamics") for obj in scene.objects):
        hasher.add_air(scene)
    hasher.add_templates(scene)
    if scene_settings(scene).merging.enabled:
        hasher.add_settings(scene_settings(scene).merging)
    hasher.add_settings(scene_settings(scene).solver)
    hasher.add_list(scene_settings(scene).contact_materials)
    hasher.add_probes(scene)
    memberships = Memberships(scene)
    hasher.values += memberships.pairs
    members = set(scene.objects) - excluded_sources(scene)
    for block in hasher.blocks:  # grows as references are met
        hasher.values.append(block in members)
        hasher.add_block(block)
        if isinstance(block, bpy.types.Object):
            hasher.values += memberships.of(block)
    return Fingerprint(hasher.digest(), hasher.blocks)
