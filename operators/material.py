"""Add materials, and add and remove contact materials."""

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import materials
from ..addon.properties import body_settings, scene_settings
from ..addon.properties.material import CONTACT_PRESETS, MATERIAL_PRESETS
from .base import DrawbarOperator
from .body import OnActiveShape

_NO_PRESET = ("NONE", "Default", "Start from the default values")
_MATERIALS = [
    (name, name.title(), f"{density} kg/m³, friction {friction}")
    for name, (density, friction, *_) in MATERIAL_PRESETS.items()
]
_PAIRS = [
    (name, name.title().replace("_", " on "), f"Friction {friction}, restitution {restitution}")
    for name, (friction, restitution, _) in CONTACT_PRESETS.items()
]


class DRAWBAR_OT_material_add(OnActiveShape):
    """Give the active shape a new material, which other shapes can share"""

    bl_idname = "drawbar.material_add"
    bl_label = "New Material"

    preset: EnumProperty(name="Preset", description="What it is made of", items=[_NO_PRESET, *_MATERIALS])

    def run(self, context: bpy.types.Context) -> None:
        body = body_settings(context.object)
        shape = body.shapes[min(body.active_shape_index, len(body.shapes) - 1)]
        shape.material = materials.add_material(None if self.preset == "NONE" else self.preset)
        context.object.update_tag()


class DRAWBAR_OT_contact_material_add(DrawbarOperator):
    """Add settings for how two materials behave where they touch"""

    bl_idname = "drawbar.contact_material_add"
    bl_label = "Add Contact Material"

    preset: EnumProperty(name="Preset", description="The values to start from", items=[_NO_PRESET, *_PAIRS])

    def run(self, context: bpy.types.Context) -> None:
        materials.add_contact_material(preset=None if self.preset == "NONE" else self.preset, scene=context.scene)


class DRAWBAR_OT_contact_material_remove(DrawbarOperator):
    """Remove the active contact material"""

    bl_idname = "drawbar.contact_material_remove"
    bl_label = "Remove Contact Material"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(scene_settings(context.scene).contact_materials)

    def run(self, context: bpy.types.Context) -> None:
        materials.remove_contact_material(scene_settings(context.scene).active_contact_material_index, context.scene)


CLASSES = (DRAWBAR_OT_material_add, DRAWBAR_OT_contact_material_add, DRAWBAR_OT_contact_material_remove)
