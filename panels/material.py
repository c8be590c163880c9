"""The contact material panels of the Scene tab."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.properties import scene_settings
from .common import ClosedPanel, draw_fields, draw_optional
from .presets import WithPresets


def _active_pair(context: bpy.types.Context) -> Any:
    settings = scene_settings(context.scene)
    index = settings.active_contact_material_index
    return settings.contact_materials[index] if index < len(settings.contact_materials) else None


class DRAWBAR_UL_contact_materials(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        names = (material.name if material else "…" for material in (item.first, item.second))
        layout.label(text=" and ".join(names), icon="MATERIAL", translate=False)


class DRAWBAR_PT_contact_materials(WithPresets, ClosedPanel):
    bl_label = "Contact Materials"
    preset_kind = "CONTACT_MATERIAL"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.split_layout(), scene_settings(context.scene)
        row = layout.row()
        row.template_list(
            "DRAWBAR_UL_contact_materials",
            "",
            settings,
            "contact_materials",
            settings,
            "active_contact_material_index",
            rows=2,
        )
        buttons = row.column(align=True)
        buttons.operator_menu_enum("drawbar.contact_material_add", "preset", text="", icon="ADD")
        buttons.operator("drawbar.contact_material_remove", text="", icon="REMOVE")
        if pair := _active_pair(context):
            draw_fields(layout, pair, "first", "second")
            draw_optional(layout, pair, "use_friction", "friction")
            if pair.use_friction:
                draw_optional(layout, pair, "use_static_friction", "static_friction")
            draw_optional(layout, pair, "use_restitution", "restitution")


class _PairPanel(ClosedPanel):
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_contact_materials"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _active_pair(context) is not None


class DRAWBAR_PT_contact_friction(_PairPanel):
    bl_label = "Friction"

    def draw(self, context: bpy.types.Context) -> None:
        layout, pair = self.split_layout(), _active_pair(context)
        layout.prop(pair, "friction_model")
        if pair.friction_model == "CONSTANT_NORMAL_FORCE":
            layout.prop(pair, "normal_force")
        draw_fields(layout, pair, "shown_viscosity", "rolling_resistance", "twisting_resistance")
        draw_optional(layout, pair, "use_friction_limit", "max_friction_force")
        frame = ("direction_frame", "direction_object")[: 2 if pair.direction_frame == "OBJECT" else 1]
        draw_optional(
            layout, pair, "use_direction", *frame, "direction", "secondary_friction", "shown_secondary_viscosity"
        )


class DRAWBAR_PT_contact_softness(_PairPanel):
    bl_label = "Softness and Adhesion"

    def draw(self, context: bpy.types.Context) -> None:
        layout, pair = self.split_layout(), _active_pair(context)
        draw_optional(layout, pair, "use_softness", "shown_youngs_modulus", "damping_time", "use_contact_area")
        draw_fields(layout, pair, "adhesive_force", "adhesive_overlap")


class DRAWBAR_PT_contact_solving(_PairPanel):
    bl_label = "Solving"

    def draw(self, context: bpy.types.Context) -> None:
        layout, pair = self.split_layout(), _active_pair(context)
        draw_fields(layout, pair, "solve_type", "reduction_mode")
        if pair.reduction_mode != "NONE":
            layout.prop(pair, "reduction_level")


CLASSES = (
    DRAWBAR_UL_contact_materials,
    DRAWBAR_PT_contact_materials,
    DRAWBAR_PT_contact_friction,
    DRAWBAR_PT_contact_softness,
    DRAWBAR_PT_contact_solving,
)
