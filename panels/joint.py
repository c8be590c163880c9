"""The joint panels of the Physics tab."""

from __future__ import annotations

import math
from typing import Any

import bpy

from ..addon.deferred import readings
from ..addon.properties import is_joint, joint_settings
from ..addon.properties.controllers import AXIS_CONTROLLERS, GIVE_FIELDS
from ..addon.properties.joint import JOINT_LAYOUTS, held_directions
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_pickable,
    draw_reading,
    draw_text,
    format_vector,
    shown_player,
)

_OWN_FIELDS = {
    "target_speed": ("speed", "lock_at_zero"),
    "target_position": ("position",),
    "range": ("lower", "upper"),
    "electric_motor": ("voltage", "resistance", "torque_constant"),
    "friction": ("coefficient", "constant_force"),
    "cone": ("upper",),
    "twist": ("lower", "upper"),
    "screw": ("lead",),
    "coupling": ("leader", "ratio", "offset"),
}


def _draw_give(layout: bpy.types.UILayout, settings: Any, is_elastic: bool = True, labels: Any = None) -> None:
    """`labels` are other settings whose names, with their units, are shown."""
    names = ["use_limit"]
    if settings.use_limit:
        names += ["max_force", "use_min_force", *["min_force"] * settings.use_min_force]
    names += ["give", *(name for name in GIVE_FIELDS[settings.give] if is_elastic or name in ("damping", "compliance"))]
    for name in ("shown_compliance" if name == "compliance" else name for name in names):
        layout.prop(settings, name, text=(labels or settings).bl_rna.properties[name].name)


def _draw_controller(layout: bpy.types.UILayout, owner: Any, name: str, prefix: str = "") -> None:
    """A section that starts open if the controller is on."""
    settings = getattr(owner, name)
    header, body = layout.panel(f"drawbar_{prefix}{name}_{settings.enabled}", default_closed=not settings.enabled)
    header.use_property_split = False
    header.prop(settings, "enabled", text=prefix + owner.bl_rna.properties[name].name)
    if body is None:
        return
    body.active = settings.enabled
    draw_fields(body, settings, *_OWN_FIELDS[name])
    if name == "target_position" and settings.give == "DEFAULT":
        draw_optional(body, settings, "use_max_speed", "max_speed")
    for field, side in (
        (("leader_axis", settings.leader), ("follower_axis", owner.id_data)) if name == "coupling" else ()
    ):
        if side and is_joint(side) and joint_settings(side).type == "CYLINDRICAL":
            body.prop(settings, field)
    turns = name == "coupling" and (
        owner.type == "HINGE" or (owner.type, settings.follower_axis) == ("CYLINDRICAL", "TURN")
    )
    is_elastic = settings.lock_at_zero if name == "target_speed" else name != "electric_motor"
    _draw_give(body, settings, is_elastic, owner.rotation_z if turns else None)


class DRAWBAR_PT_joint(PropertiesPanel):
    bl_label = "Joint"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_joint(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, joint = self.split_layout(), joint_settings(context.object)
        if joint.type != "PATH":
            row = layout.row()
            row.operator("drawbar.frame_pick", text="Pick Pivot", icon="SNAP_ON").target = "JOINT"
            row.operator("drawbar.joint_flip", icon="ARROW_LEFTRIGHT")
        layout.prop(joint, "type")
        draw_pickable(layout, joint, "body", "object", "BODY")
        if joint.type == "PATH":
            draw_fields(layout, joint, "path", "follow_rotation", "collide")
        else:
            draw_pickable(layout, joint, "to_world" if joint.to_world else "base", "object", "BASE")
            draw_fields(layout, joint, *() if joint.to_world else ("to_world", "collide"))
            text = "Far End" if joint.type == "DISTANCE" else None
            row = draw_pickable(layout, joint, "base_frame", "frame", "BASE_FRAME", text=text)
            row.operator("drawbar.joint_separate_frames", text="", icon="ADD")
        layout.prop(joint, "engaged")
        axes = JOINT_LAYOUTS[joint.type][0]
        for axis in axes:
            for name in AXIS_CONTROLLERS:
                _draw_controller(layout, getattr(joint, axis), name, f"{axis.title()} " * (len(axes) > 1))
        extras = {"BALL": ("cone", "twist"), "CYLINDRICAL": ("screw",)}.get(joint.type, ())
        for name in (*extras, *["coupling"] * bool(axes)):
            _draw_controller(layout, joint, name)


class DRAWBAR_PT_joint_strength(ClosedPanel):
    bl_label = "Strength"
    bl_parent_id = "DRAWBAR_PT_joint"

    def draw(self, context: bpy.types.Context) -> None:
        layout, joint = self.split_layout(), joint_settings(context.object)
        draw_optional(layout, joint, "use_break_force", "break_force")
        draw_optional(layout, joint, "use_break_torque", "break_torque")
        layout.prop(joint, "solve_type")
        for name in held_directions(joint):
            header, body = layout.panel(f"drawbar_{name}", default_closed=True)
            header.label(text="Length" if joint.type == "DISTANCE" else joint.bl_rna.properties[name].name)
            if body:
                _draw_give(body, getattr(joint, name))


class DRAWBAR_PT_joint_readings(PropertiesPanel):
    bl_label = "Readings"
    bl_parent_id = "DRAWBAR_PT_joint"

    def draw(self, context: bpy.types.Context) -> None:
        layout, player = self.layout.column(align=True), shown_player(context)
        by_axis = readings.cached_joint_readings(player, context.object, player.frame)
        if not by_axis:
            draw_text(layout, context, NOT_SIMULATED)
            return
        for axis, reading in by_axis.items():
            scale, unit, digits, force = (1.0, " m", 4, "N") if axis == "slide" else (math.degrees(1), "°", 2, "N·m")
            if axis:
                position = f"{reading.position * scale:z,.{digits}f}{unit}"
                speed = f"{reading.speed * scale:z,.{digits - 1}f}{unit}/s"
                draw_reading(layout, axis.title(), f"{position} at {speed}")
                draw_reading(layout, "Controllers", format_vector([reading.controller_force], force))
        draw_reading(layout, "Force", format_vector(reading.force[:], "N"))
        draw_reading(layout, "Torque", format_vector(reading.torque[:], "N·m"))
        if reading.is_broken:
            layout.label(text="The joint has broken", icon="UNLINKED")


CLASSES = (DRAWBAR_PT_joint, DRAWBAR_PT_joint_strength, DRAWBAR_PT_joint_readings)
