"""Makes shape materials and contact materials."""

from __future__ import annotations

import bpy

from ..solver.problems import Checker
from .keyed_lists import remove_item
from .properties import material_settings, scene_settings
from .properties.material import CONTACT_PRESETS, MATERIAL_PRESETS, DrawbarContactMaterial
from .rigging import require_kind
from .versions import mark_version


def add_material(preset: str | None = None, *, name: str | None = None) -> bpy.types.Material:
    """A new Blender material, whose physical values are in `material.drawbar`. Any other material has them too."""
    check = Checker(name or "Material")
    if preset is not None:
        check.choice("the preset", preset, MATERIAL_PRESETS)
    check.raise_if_failed()
    material = bpy.data.materials.new(name or (preset or "Material").title())
    settings = material_settings(material)
    if preset is not None:
        settings.density, settings.friction, settings.static_friction, settings.restitution = MATERIAL_PRESETS[preset]
        settings.use_static_friction = True
    mark_version(bpy.context.scene, [])
    return material


def add_contact_material(
    first: bpy.types.Material | None = None,
    second: bpy.types.Material | None = None,
    *,
    preset: str | None = None,
    scene: bpy.types.Scene | None = None,
) -> DrawbarContactMaterial:
    """Returns its settings. Without a preset, it starts with the friction that the pair has now."""
    for material in filter(None, (first, second)):
        require_kind(material, bpy.types.Material)
    check, scene = Checker("Contact material"), scene or bpy.context.scene
    if preset is not None:
        check.choice("the preset", preset, CONTACT_PRESETS)
    check.raise_if_failed()
    settings = scene_settings(scene)
    pair = settings.contact_materials.add()
    pair.first, pair.second = first, second
    if preset is not None:
        pair.friction, pair.restitution, pair.youngs_modulus = CONTACT_PRESETS[preset]
        pair.use_restitution = pair.use_softness = True
    elif first and second:
        pair.friction = (material_settings(first).friction * material_settings(second).friction) ** 0.5
    pair.secondary_friction = pair.static_friction = pair.friction
    settings.active_contact_material_index = len(settings.contact_materials) - 1
    scene.update_tag()
    return pair


def remove_contact_material(index: int, scene: bpy.types.Scene | None = None) -> None:
    scene = scene or bpy.context.scene
    settings, check = scene_settings(scene), Checker(scene.name)
    check.require(0 <= index < len(settings.contact_materials), f"it has no contact material number {index}.")
    check.raise_if_failed()
    remove_item(settings, "contact_materials", "active_contact_material_index", index)
    scene.update_tag()
