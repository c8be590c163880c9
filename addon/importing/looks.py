"""Materials for a robot's visuals."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...solver import Problem
from ..formats.files import Place
from ..formats.meshes import Appearance, Patch

_GREY = (0.8, 0.8, 0.8, 1.0)


def _is_textured(material: Any) -> bool:
    if isinstance(material, bpy.types.Material):
        return bool(material.node_tree) and any(getattr(node, "image", None) for node in material.node_tree.nodes)
    return bool(material and material.texture_path)


class Looks:
    def __init__(self, notes: list[Problem]) -> None:
        self._notes, self._made = notes, dict[Appearance, bpy.types.Material]()

    def _image(self, look: Appearance, place: Place) -> bpy.types.Image | None:
        try:
            image: Any = look.texture_path and bpy.data.images.load(str(look.texture_path), check_existing=True)
        except RuntimeError:
            image = None
        if image and image.size[0]:
            return image
        if look.texture:
            fault = "cannot be read" if look.texture_path else "was not found"
            self._notes.append(place.file_note(f"the texture {look.texture} {fault}, so a plain colour is used."))
        return None

    def _make(self, look: Appearance, place: Place) -> bpy.types.Material:
        material: Any = bpy.data.materials.new(look.name or "Material")
        if material.node_tree is None:  # newer Blenders always have one
            material.use_nodes = True
        nodes, color = material.node_tree.nodes, np.clip(look.color or _GREY, 0, None)
        if color[:3].max() > 2:  # written from 0 to 255
            color /= (255, 255, 255, 255 if color[3] > 1 else 1)
        shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
        material.diffuse_color = shader.inputs["Base Color"].default_value = np.minimum(color, 1)
        shader.inputs["Alpha"].default_value = min(color[3], 1)
        if image := self._image(look, place):
            texture = nodes.new("ShaderNodeTexImage")
            texture.image, texture.location, nodes.active = image, (-400, 300), texture
            material.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
        return material

    def _material(self, look: Any, place: Place) -> bpy.types.Material | None:
        if isinstance(look, Appearance) and look not in self._made:
            self._made[look] = self._make(look, place)
        return self._made.get(look, look)

    def dress(self, patches: list[Patch], given: Appearance | None, place: Place) -> list[Patch]:
        """A mesh file's own materials win over the robot file's, unless it has just one plain colour."""
        own = {patch.material for patch in patches} - {None}
        is_replaced = given and len(own) == 1 and not _is_textured(*own)
        return [
            replace(patch, material=self._material(given if is_replaced else patch.material or given, place))
            for patch in patches
        ]


def has_texture(patches: list[Patch]) -> bool:
    return any(map(_is_textured, {patch.material for patch in patches}))
