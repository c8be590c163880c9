"""The simulation panel of the Scene tab."""

from __future__ import annotations

import bpy

from ..addon.deferred import compiling, job, players
from ..addon.playback.handlers import UNLOCKED_RENDER
from ..addon.properties import scene_settings
from ..addon.units import assumes_earth
from .common import ClosedPanel, PropertiesPanel, draw_fields, draw_problems, draw_reading, draw_text, shown_player
from .presets import WithPresets

_SOLVER_FIELDS = {
    "Iterative Solver": ("min_sweeps", "max_sweeps", "sweep_tolerance", "warm_start"),
    "Direct Solver": ("max_direct_iterations", "max_position_iterations", "shown_position_tolerance"),
    "Joints, Linear": ("shown_linear_compliance", "linear_damping_time", "shown_linear_velocity_loss"),
    "Joints, Angular": ("shown_angular_compliance", "angular_damping_time", "shown_angular_velocity_loss"),
}


def _draw_state(layout: bpy.types.UILayout, context: bpy.types.Context, player: players.Player) -> None:
    scene, state = context.scene, job.bake_state(player)
    record = scene_settings(scene).bake
    if (compiled := compiling.progress()) is not None:
        layout.progress(factor=compiled, text=f"Compiling the solver, once: {compiled:.0%}")
    elif player.cache and (player.is_baking or player.is_behind):
        share = player.cache.progress_to(player.last_frame if player.is_baking else player.frame)
        layout.progress(factor=share, text=f"Simulating: {share:.0%}")
    elif state == "CURRENT":
        layout.label(text=f"Baked, frames {record.frame_start} to {record.frame_end}", icon="CHECKMARK")
    elif state == "OUTDATED":
        draw_text(layout, context, "The bake is out of date. Bake again, or clear it to simulate as you play.", "ERROR")
    elif player.cache:
        layout.label(text=f"Cached to frame {player.last_cached_frame} of {scene.frame_end}", icon="TIME")
    elif player.rig and player.rig.errors:
        layout.label(text="Stopped by the errors below", icon="CANCEL")
    elif player.rig and player.rig.has_motion:
        layout.label(text="Ready: press play", icon="PLAY")
    else:
        draw_text(layout, context, "Add dynamic bodies in the Physics tab.")
    if player.can_play and not scene.render.use_lock_interface:
        draw_text(layout, context, UNLOCKED_RENDER, "ERROR")
        layout.prop(scene.render, "use_lock_interface")


class DRAWBAR_PT_simulation(PropertiesPanel):
    bl_label = "Drawbar Simulation"
    bl_context = "scene"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(scene_settings(context.scene), "use_playback", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, player = self.split_layout(), context.scene, shown_player(context)
        layout.use_property_decorate = False
        row = layout.row(align=True)
        row.operator("drawbar.bake", text="Bake Again" if player.is_baked else "Bake", icon="KEYFRAME_HLT")
        clear = row.row(align=True)
        clear.enabled = player.is_baked
        clear.operator("drawbar.bake_clear", icon="X")
        _draw_state(layout, context, player)
        draw_problems(layout, context, player.problems, named=True)

        layout.separator()
        for name in ("time_scale", "warm_up", "steps_per_second"):
            layout.prop(scene_settings(scene), name)
        layout.prop(scene, "use_gravity", text="Gravity")
        if scene.use_gravity:
            layout.prop(scene, "gravity", text=" ")
        if assumes_earth(scene):
            draw_text(layout, context, "Gravity was not changed to suit the unit scale, so Earth's 9.81 m/s² is used.")


class DRAWBAR_PT_cache(ClosedPanel):
    bl_label = "Frame Cache"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        layout, cache = self.split_layout(), shown_player(context).cache
        layout.use_property_decorate = False
        draw_fields(layout, scene_settings(context.scene), "use_fill_ahead", "cache_memory")
        if cache:
            draw_reading(layout, "In Memory", f"{cache.store.memory_bytes / 2**20:,.1f} MiB")
            draw_reading(layout, "On Disk", f"{cache.store.disk_bytes / 2**20:,.1f} MiB")


class DRAWBAR_PT_solver(WithPresets, ClosedPanel):
    bl_label = "Advanced"
    preset_kind = "SOLVER"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        layout, solver = self.split_layout(), scene_settings(context.scene).solver
        layout.use_property_decorate = False
        draw_fields(layout, solver, "threads", "max_substeps", "double_steps")
        for heading, names in _SOLVER_FIELDS.items():
            layout.label(text=heading)
            draw_fields(layout.column(), solver, *names)


CLASSES = (DRAWBAR_PT_simulation,)
DETAIL_CLASSES = (DRAWBAR_PT_cache, DRAWBAR_PT_solver)
