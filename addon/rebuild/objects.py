"""Makes, updates and removes the data-blocks of a rebuilt rig."""

from __future__ import annotations

import json
from typing import Any

import bpy

from ...solver import SoilPreset
from ..playback.instance_display import add_instances, instances_by_emitter, remove_instances
from ..properties import is_emitter, is_terrain, is_water, object_settings
from ..properties.archive import origin_of
from ..renderers.soil_material import show_as
from ..renderers.water_material import water_material
from ..terrains import preset_of
from ..transforms import still_matrix
from .drafts import CurveDraft, Draft, MeshDraft, Plan
from .geometry import geometry_digest, write_curve, write_mesh
from .materials import chosen_materials, write_paint, write_slots
from .properties import MARK, Record, Writer, mark_of


def read_record(text: Any) -> Record:
    try:
        record = json.loads(text)
    except (TypeError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def rig_members(scene: bpy.types.Scene, rig: str) -> dict[str, bpy.types.Object]:
    """By their keys. A duplicate has the key of its original, but another name, and is the user's."""
    members = [(obj, origin) for obj in scene.objects if (origin := origin_of(obj)) and origin.rig == rig]
    members.sort(key=lambda member: (member[0].name == member[1].object_name, -len(member[0].name)))
    return {origin.key: obj for obj, origin in members if obj.is_editable}


def _type_of(draft: Draft) -> str:
    is_mesh = draft.kind == "DRAWN" or isinstance(draft.data, MeshDraft)
    return "MESH" if is_mesh else "CURVE" if draft.data else "EMPTY"


def _new_object(draft: Draft, home: bpy.types.Collection) -> bpy.types.Object:
    kind = _type_of(draft)
    data: Any = bpy.data.curves.new(draft.name, "CURVE") if kind == "CURVE" else None
    obj = bpy.data.objects.new(draft.name, bpy.data.meshes.new(draft.name) if kind == "MESH" else data)
    home.objects.link(obj)
    return obj


def _delete(scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> None:
    """What the user has parented to them stays where it is."""
    doomed = set(objects)
    for child in [obj for obj in scene.objects if obj.parent in doomed and obj not in doomed]:
        matrix = still_matrix(child) or child.matrix_world.copy()
        child.parent, child.matrix_basis = None, matrix
    for obj in filter(is_emitter, objects):
        remove_instances(scene, obj)
    data = {obj.data for obj in objects if obj.data}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([own for own in data if not own.users])


def _succeed(old: bpy.types.Object, new: bpy.types.Object) -> None:
    """An object cannot change its type, so a new one takes its place."""
    collections = set(old.users_collection) | set(new.users_collection)
    for collection in new.users_collection:
        collection.objects.unlink(new)
    name, old.name = old.name, f"{old.name} (replaced)"
    old.user_remap(new)
    new.name = name
    for collection in collections:
        if new.name not in collection.objects:
            collection.objects.link(new)


def _find_shared(plan: Plan, writer: Writer) -> None:
    for kind, blocks in (("MATERIAL", bpy.data.materials), ("GROUP", bpy.data.collections)):
        # A copy has its original's mark, and a name that sorts after it.
        known = {block[MARK]: block for block in reversed(blocks[:]) if block.get(MARK) and block.is_editable}
        for draft in (draft for draft in plan.drafts if draft.kind == kind):
            block = writer.blocks[draft] = known.get(mark_of(writer.rig, draft.key)) or blocks.new(draft.name)
            block[MARK] = mark_of(writer.rig, draft.key)
            writer.write(block, draft.values, {})
            if draft.paint:
                write_paint(block, draft.paint)


def _write_data(obj: Any, draft: Draft, before: Record, writer: Writer) -> Record:
    """Geometry that has not changed is not touched, so its UV maps and other edits stay."""
    record: Record = {"geometry": geometry_digest(draft.data, writer.metres_per_unit)}
    is_changed = record["geometry"] != before.get("geometry")
    if isinstance(draft.data, CurveDraft) and is_changed:
        write_curve(obj.data, draft.data, writer.metres_per_unit)
    if isinstance(draft.data, MeshDraft):
        chosen = chosen_materials(obj, before.get("slots", []), writer)
        record["slots"] = write_slots(obj, draft.data.paints, chosen, writer)
        if is_changed:
            write_mesh(obj, draft.data, writer)
    return record


def _add_force_field(obj: bpy.types.Object) -> None:
    """Blender has no other way to give an object one."""
    context: Any = bpy.context
    with context.temp_override(object=obj, active_object=obj):
        bpy.ops.object.forcefield_toggle()


def _dress(scene: bpy.types.Scene, obj: Any, draft: Draft, writer: Writer) -> None:
    """What the functions that add these would also do."""
    if is_terrain(obj):
        show_as(obj, preset_of(obj) or SoilPreset.DIRT)
    if is_water(obj) and "body" not in draft.settings and not obj.material_slots:
        obj.data.materials.append(water_material(writer.metres_per_unit))
    if is_emitter(obj) and obj not in dict(instances_by_emitter(scene)):
        add_instances(scene, obj)


def write_objects(scene: bpy.types.Scene, plan: Plan, writer: Writer, home: bpy.types.Collection, path: str) -> None:
    known, new = rig_members(scene, writer.rig), list[Draft]()
    drafts = [draft for draft in plan.drafts if draft.kind in ("OBJECT", "DRAWN")]
    _find_shared(plan, writer)
    for draft in drafts:
        old = known.get(draft.key)
        if old and old.type == _type_of(draft):
            writer.blocks[draft] = known.pop(draft.key)
            continue
        writer.blocks[draft] = _new_object(draft, home)
        new.append(draft)
        if old:
            _succeed(old, writer.blocks[draft])
    if known:
        _delete(scene, list(known.values()))
    befores = {draft: read_record(object_settings(writer.blocks[draft]).archive.record) for draft in drafts}
    records = {draft: _write_data(writer.blocks[draft], draft, befores[draft], writer) for draft in drafts}
    for draft in drafts:
        obj, origin = writer.blocks[draft], object_settings(writer.blocks[draft]).archive
        # Under a parent of the user's own, the rig has been put where the user wants it.
        if draft.parent or (obj.parent and (above := origin_of(obj.parent)) and above.rig == writer.rig):
            obj.parent = writer.blocks.get(draft.parent)
        if "field" in draft.values and (obj.field is None or obj.field.type == "NONE"):
            _add_force_field(obj)
        records[draft]["values"] = writer.write(obj, draft.values, befores[draft].get("values", {}))
        origin.rig, origin.filepath, origin.key, origin.object_name = writer.rig, path, draft.key, obj.name
        origin.record = json.dumps(records[draft], separators=(",", ":"))
        _dress(scene, obj, draft, writer)
        obj.update_tag()
    layer = bpy.context.view_layer
    layer.update()
    for draft in new:
        obj = writer.blocks[draft]
        sizes = {name: size / writer.metres_per_unit for name, size in draft.first.items() if name.endswith("_size")}
        for name, value in (draft.first | sizes).items():
            setattr(obj, name, value)
        if draft.is_hidden and layer.objects.get(obj.name) == obj:
            obj.hide_set(True)
