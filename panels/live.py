"""Playing with a machine in real time."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.animation import is_animated
from ..addon.deferred import live_inputs, live_runs, live_takes, solver
from ..addon.properties import body_settings, is_body, is_rigged, scene_settings
from ..addon.properties.live import MOUSE_SPRING_PATH
from .common import ClosedPanel, PropertiesPanel, draw_fields, draw_problems, draw_text, shown_player

_DRIVING_KEYS = ("forward_key", "backward_key", "left_key", "right_key", "brake_key")


def _draw_keys(layout: bpy.types.UILayout, settings: Any, *names: str) -> None:
    column = layout.column(align=True)
    for name in names:
        column.prop(settings, name, event=True)


class DRAWBAR_PT_live(PropertiesPanel):
    bl_label = "Drawbar Live"
    bl_context = "scene"

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, player = self.layout, context.scene, shown_player(context)
        run, row = live_runs.run_of(scene), layout.row(align=True)
        row.enabled = not player.is_baked
        if run:
            row.operator("drawbar.live_stop", text="Stop Recording" if run.is_recording else "Stop", icon="PAUSE")
        else:
            row.operator("drawbar.live_start", icon="PLAY")
            row.operator("drawbar.live_start", text="Record", icon="REC").record = True
        row = layout.row()
        row.enabled = player.can_play and not player.is_at_rest
        row.operator("drawbar.poses_keep", icon="PINNED")
        if player.is_baked:
            draw_text(layout, context, "Clear the bake to play live.")
        elif not run and any(map(live_takes.take_curves, (*scene.objects, scene))):
            layout.operator("drawbar.take_remove", icon="X")


class _LiveSettings(ClosedPanel):
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_live"
    switch = ""

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(scene_settings(context.scene).live, self.switch, text="")

    def begin(self, context: bpy.types.Context) -> tuple[bpy.types.UILayout, Any]:
        layout, settings = self.split_layout(), scene_settings(context.scene).live
        layout.use_property_decorate, layout.active = False, getattr(settings, self.switch)
        return layout, settings


class DRAWBAR_PT_live_spring(_LiveSettings):
    bl_label = "Mouse Spring"
    switch = "use_mouse_spring"

    def draw(self, context: bpy.types.Context) -> None:
        draw_fields(*self.begin(context), "stiffness", "damping", "scale_with_mass")


class DRAWBAR_PT_live_driving(_LiveSettings):
    bl_label = "Driving"
    switch = "use_driving"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.begin(context)
        layout.prop(settings, "vehicle")
        _draw_keys(layout, settings, *_DRIVING_KEYS)
        draw_fields(layout, settings, "throttle", "steering_time", "use_centering")
        if settings.use_centering:
            layout.prop(settings, "centering_time")


class DRAWBAR_PT_live_chase(_LiveSettings):
    bl_label = "Chase Camera"
    switch = "use_chase"

    def draw(self, context: bpy.types.Context) -> None:
        draw_fields(*self.begin(context), "chased", "min_distance", "max_distance")


def _binding_fields(obj: bpy.types.Object, binding: Any) -> tuple[str, ...]:
    speed = "angular_speed" if live_inputs.bound_axis(obj, binding) == "turn" else "speed"
    axis = ("axis",) if live_inputs.has_two_axes(obj) else ()
    return {
        "MOTOR": (*axis, speed),
        "SERVO": (*axis, speed),
        "ELECTRIC_MOTOR": (*axis, "voltage"),
        "WHEEL": ("angular_speed",),
        "WINCH": ("speed", "node") if binding.node or len(live_inputs.winch_numbers(obj)) > 1 else ("speed",),
        "IMPULSE": ("impulse", "angular_impulse"),
        "SETTING": ("data_path", "value"),
    }[binding.type]


class DRAWBAR_PT_bindings(ClosedPanel):
    bl_label = "Drawbar Live Keys"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.object
        return obj is not None and (is_rigged(obj) or bool(live_inputs.bindings_of(obj)))

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.object
        for index, binding in enumerate(live_inputs.bindings_of(obj)):
            box = layout.box()
            row = box.row(align=True)
            row.prop(binding, "enabled", text="")
            row.prop(binding, "type", text="")
            row.operator("drawbar.binding_remove", text="", icon="X").index = index
            body = box.column()
            body.use_property_split, body.use_property_decorate, body.active = True, False, binding.enabled
            _draw_keys(body, binding, "key", "reverse_key")
            draw_fields(body, binding, *_binding_fields(obj, binding))
            problems: list[solver.Problem] = live_inputs.binding_problems(obj, binding) if binding.enabled else []
            draw_problems(box, context, problems, named=False)
        layout.operator("drawbar.binding_add", icon="ADD")


class DRAWBAR_PT_recorded_drags(ClosedPanel):
    bl_label = "Mouse Spring"
    bl_parent_id = "DRAWBAR_PT_bindings"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.object
        is_stored = is_body(obj) and body_settings(obj).is_property_set("mouse_spring", ghost=False)
        return is_stored and (body_settings(obj).mouse_spring.enabled or is_animated(obj, MOUSE_SPRING_PATH))

    def draw(self, context: bpy.types.Context) -> None:
        spring = body_settings(context.object).mouse_spring
        draw_fields(self.split_layout(), spring, "enabled", "anchor", "target", "stiffness", "damping")


def _draw_view_menu(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    layout = menu.layout
    layout.separator()
    layout.operator_context = "INVOKE_DEFAULT"
    layout.operator("drawbar.live_start", text="Play Drawbar Live", icon="PLAY")
    layout.operator("drawbar.live_start", text="Record Drawbar Live", icon="REC").record = True


CLASSES = (
    DRAWBAR_PT_live,
    DRAWBAR_PT_live_spring,
    DRAWBAR_PT_live_driving,
    DRAWBAR_PT_live_chase,
    DRAWBAR_PT_bindings,
    DRAWBAR_PT_recorded_drags,
)
MENU_ENTRIES: tuple[tuple[Any, Any], ...] = ((bpy.types.VIEW3D_MT_view, _draw_view_menu),)
OVERLAYS: tuple[tuple[Any, str], ...] = ()
