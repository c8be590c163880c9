"""Keeps the modifier of a line, a track or a terrain as its renderer settings say."""

from __future__ import annotations

from typing import Any

import bpy

from ..properties import is_drawn, is_line, is_track, line_settings, terrain_settings, track_settings
from .line_nodes import build_line_nodes
from .soil_material import may_use_uv_map
from .table import holds_own_geometry
from .terrain_nodes import build_terrain_nodes
from .track_nodes import DEBUG_COLORS, build_track_nodes

_BUILDERS = {"line": build_line_nodes, "track": build_track_nodes, "terrain": build_terrain_nodes}
_LAYOUT = 1
_DEBUG_MARK = "drawbar_debug_color"


def _is_ours(tree: bpy.types.NodeTree | None, kind: str) -> bool:
    return tree is not None and tree.get(f"drawbar_{kind}_layout") == _LAYOUT


def _node_group(kind: str) -> bpy.types.NodeTree:
    tree = next((tree for tree in bpy.data.node_groups if _is_ours(tree, kind) and not tree.library), None)
    if tree is None:
        tree = _BUILDERS[kind](f"Drawbar {kind.title()}")
        tree[f"drawbar_{kind}_layout"] = _LAYOUT
    return tree


def _differs(old: Any, new: Any) -> bool:
    return old is None or tuple(old) != new if isinstance(new, tuple) else old != new


def set_input(modifier: Any, label: str, value: Any) -> bool:
    """Returns whether that changed it."""
    identifier = modifier.node_group.interface.items_tree[label].identifier
    if hasattr(modifier, "properties"):
        holder = getattr(modifier.properties.inputs, identifier)
        if is_new := _differs(holder.value, value):
            holder.value = value
    elif is_new := _differs(modifier.get(identifier), value):  # older Blenders
        modifier[identifier] = value
    return is_new


def marked_modifier(obj: bpy.types.Object, mark: str) -> Any:
    """The first whose node group has that custom property, or None."""
    return next((each for each in obj.modifiers if mark in (getattr(each, "node_group", None) or ())), None)


def _modifier_of(obj: bpy.types.Object, kind: str) -> Any:
    return next((each for each in obj.modifiers if _is_ours(getattr(each, "node_group", None), kind)), None)


def _add_modifier(obj: bpy.types.Object, kind: str) -> Any:
    modifier: Any = obj.modifiers.new(f"Drawbar {kind.title()}", "NODES")
    modifier.node_group = _node_group(kind)
    obj.modifiers.move(len(obj.modifiers) - 1, 0)
    return modifier


def remove_modifier(obj: bpy.types.Object) -> None:
    for kind in _BUILDERS:
        if modifier := _modifier_of(obj, kind):
            obj.modifiers.remove(modifier)


def _line_inputs(obj: bpy.types.Object) -> dict[str, Any]:
    renderer = line_settings(obj).renderer
    link = renderer.link if renderer.style == "LINKS" and renderer.link != obj else None
    return {
        "Use Links": link is not None,
        "Sides": renderer.sides,
        "Link": link,
        "Pitch": renderer.link_pitch,
        "Twist": renderer.link_twist,
    }


def debug_material(label: str, color: tuple[float, ...]) -> bpy.types.Material:
    material: Any = next((each for each in bpy.data.materials if each.get(_DEBUG_MARK) == label), None)
    if material is None:
        material = bpy.data.materials.new(f"Drawbar {label}")
        material[_DEBUG_MARK], material.diffuse_color = label, (*color, 1)
        for node in material.node_tree.nodes if material.node_tree else ():
            if node.type == "BSDF_PRINCIPLED":
                node.inputs["Base Color"].default_value = material.diffuse_color
    return material


def _track_inputs(obj: bpy.types.Object) -> dict[str, Any]:
    track = track_settings(obj)
    renderer = track.renderer
    shoe = renderer.shoe if renderer.shoe != obj else None
    vectors = ("rotation", "bounds_min", "bounds_max", "scale", "offset")
    return {
        "Width": track.width,
        "Thickness": track.thickness,
        "Use Shoe": shoe is not None,
        "Shoe": shoe,
        "Use Fit": renderer.use_auto_fit,
        "Use Bounds": renderer.use_bounds,
        "Use Colors": renderer.use_debug_colors,
        **{name.replace("_", " ").title(): getattr(renderer, name)[:] for name in vectors},
        **{
            label: debug_material(label, color) if renderer.use_debug_colors else None
            for label, color in DEBUG_COLORS.items()
        },
    }


def _terrain_inputs(obj: bpy.types.Object) -> dict[str, Any]:
    renderer, materials = terrain_settings(obj).renderer, [slot.material for slot in obj.material_slots[:2]] or [None]
    particle = renderer.particle if renderer.particle != obj else None
    return {
        "Material": materials[0],
        "Clod Material": materials[-1] or materials[0],
        "UV Map": may_use_uv_map(materials[0]),  # which takes longer to make than all the rest
        "Use Particles": renderer.use_particles,
        "Use Object": particle is not None,
        "Object": particle,
        "Scale": renderer.particle_scale,
    }


_INPUTS = {"line": _line_inputs, "track": _track_inputs, "terrain": _terrain_inputs}


def ensure_modifier(obj: bpy.types.Object) -> None:
    if not (is_drawn(obj) and obj.is_editable) or holds_own_geometry(obj):
        return
    kind = "line" if is_line(obj) else "track" if is_track(obj) else "terrain"
    values = _INPUTS[kind](obj)
    modifier = _modifier_of(obj, kind) or _add_modifier(obj, kind)
    if sum(set_input(modifier, label, value) for label, value in values.items()):
        obj.update_tag()
