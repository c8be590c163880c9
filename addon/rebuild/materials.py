"""Writes the materials of a rebuilt rig, and keeps what the user has made of them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..archive.contents import Paint
from ..renderers.shading import build_shader
from ..translate.visuals import paint_of, principled_shader
from .drafts import Draft
from .properties import MARK, Writer, mark_of

_LAST_PAINT = "drawbar_paint"


def _numbers(paint: Paint) -> list[float]:
    return [*paint.color, paint.metallic, paint.roughness]


def write_paint(material: Any, paint: Paint) -> None:
    """Unless the user has changed the material's looks since the last import."""
    if _LAST_PAINT not in material:
        build_shader(material, lambda *_: None)
    elif not np.allclose(material[_LAST_PAINT], _numbers(paint_of(material))):
        return
    material.diffuse_color, material.metallic, material.roughness = paint.color, paint.metallic, paint.roughness
    if shader := principled_shader(material):
        values = {"Base Color": (*paint.color[:3], 1.0), "Alpha": paint.color[3]}
        for name, value in (values | {"Metallic": paint.metallic, "Roughness": paint.roughness}).items():
            shader.inputs[name].default_value = value
    material[_LAST_PAINT] = _numbers(paint_of(material))


def chosen_materials(obj: Any, before: list[str], writer: Writer) -> dict[str, Any]:
    """What the user has put in slots, by the key of the paint that was there. Added slots go by their number."""
    keys = [*before, *map(str, range(len(before), len(obj.material_slots)))]
    slots = zip(keys, (slot.material for slot in obj.material_slots), strict=False)
    return {key: own for key, own in slots if own and own.get(MARK) != mark_of(writer.rig, key)}


def write_slots(obj: Any, paints: list[Draft | None], chosen: dict[str, Any], writer: Writer) -> list[str]:
    """Returns the slots' keys. A choice for a paint that is gone passes to the new one in its slot, or is added."""
    keys = [paint.key if paint else str(index) for index, paint in enumerate(paints)]
    orphans = [material for key, material in chosen.items() if key not in keys]
    present = [slot.material for slot in obj.material_slots]
    wanted = []
    for index, (key, paint) in enumerate(zip(keys, paints, strict=True)):
        inherited = present[index] if index < len(present) and present[index] in orphans else None
        wanted.append(chosen.get(key) or inherited or writer.blocks.get(paint))
    wanted += [material for material in orphans if material not in wanted]
    while len(obj.data.materials) > len(wanted):
        obj.data.materials.pop()
    while len(obj.data.materials) < len(wanted):
        obj.data.materials.append(None)
    for slot, material in zip(obj.material_slots, wanted, strict=True):
        slot.material = material
    return keys
