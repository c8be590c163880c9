"""Connects players to Blender's events."""

from __future__ import annotations

import math
import threading
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..deferred import compiling, players, sampling, undoing, versions
from ..properties import is_baked, rig_objects
from ..scene_rules import adopt_rules, drop_notes, note_rules
from . import filling
from .baked_edits import return_to_keys
from .copy_display import all_homes, delete_homes, is_kept
from .display import detach

UNLOCKED_RENDER = (
    "A render without Lock Interface shows only frames that were already played. "
    "Turn on Render > Lock Interface, or bake."
)
# Edits come in bursts, so catching up waits for a pause, and then works in slices between redraws.
_PAUSE_SECONDS = 0.2
_SLICE_SECONDS = 0.1
_FILL_SECONDS = 0.03
_PROGRESS_SECONDS = 0.5
_is_rendering = False


def _windows() -> list[bpy.types.Window]:
    return [] if bpy.app.background else [window for manager in bpy.data.window_managers for window in manager.windows]


def _is_playing() -> bool:
    return any(window.screen.is_animation_playing for window in _windows())


def _is_scrubbing() -> bool:
    return any(window.screen.is_scrubbing for window in _windows())


def is_rendering() -> bool:
    return _is_rendering


def _is_transforming() -> bool:
    return any(
        operator.bl_idname.startswith("TRANSFORM_OT") for window in _windows() for operator in window.modal_operators
    )


def _races_the_interface(scene: bpy.types.Scene) -> bool:
    """Creating or evaluating data from an unlocked render's thread crashes Blender."""
    return threading.current_thread() is not threading.main_thread() and not scene.render.use_lock_interface


def _has_pending_edits(scene: bpy.types.Scene) -> bool:
    """Before a frame change: whether anything has been tagged since the scene was last evaluated."""
    described: Any = bpy.types.Depsgraph.bl_rna
    kinds = [kind.identifier for kind in described.functions["id_type_updated"].parameters["id_type"].enum_items]
    graphs = [layer.depsgraph for layer in scene.view_layers]
    return any(graph is None or any(map(graph.id_type_updated, kinds)) for graph in graphs)


def _keeps_display(scene: bpy.types.Scene) -> bool:
    """At rest the display is removed, unless it will be needed when it is slow or unsafe to add."""
    return _is_rendering or _is_playing() or not (bpy.app.background or scene.render.use_lock_interface)


def redraw_panels() -> None:
    """And the viewports, whose overlays show the rig too."""
    for window in _windows():
        for area in window.screen.areas:
            if area.type in {"PROPERTIES", "VIEW_3D"}:
                area.tag_redraw()


def _catch_up_scene(player: players.Player, depsgraph: bpy.types.Depsgraph) -> bool:
    """Returns whether there is more to do."""
    if player.is_dirty:
        player.sync()
    if player.rig and player.rig.has_motion and not player.is_baked and not compiling.is_ready(player.rig.model):
        return True
    if is_unlocked := player.can_play and player.cache and not player.scene.render.use_lock_interface:
        player.ensure_display_at_rest()
    if player.is_behind and _is_transforming():
        player.show_authored()
    elif player.is_behind:
        player.show(depsgraph, keep_display=_keeps_display(player.scene), seconds=_SLICE_SECONDS)
    if is_unlocked and not (player.is_behind or _is_playing()):
        player.draw_all_cached_frames()
    return player.is_behind


def _catch_up() -> float | None:
    if _is_rendering:
        return _PAUSE_SECONDS
    shown = {window.scene: window.view_layer.depsgraph for window in _windows()}
    busy = [
        _catch_up_scene(players.player_of(scene), graph)
        for scene, graph in shown.items()
        if not players.player_of(scene).is_baking
    ]
    redraw_panels()
    _fill_soon()
    if not any(busy) and compiling.progress() is None:
        return None
    return _PAUSE_SECONDS if _is_transforming() or compiling.progress() is not None else 0.0


def _fill() -> float | None:
    """Keeps the thread supplied with animation, which only the main thread can read."""
    if _is_rendering or _is_transforming():
        return _PAUSE_SECONDS
    shown = [players.player_of(scene) for scene in dict.fromkeys(window.scene for window in _windows())]
    waiting = [player for player in shown if player.cache and not (player.is_dirty or player.is_baking)]
    is_filling = any(player.fill_ahead() for player in waiting)
    if waiting and not is_filling:
        redraw_panels()
    return _FILL_SECONDS if is_filling else None


def _show_progress() -> float | None:
    if not bpy.app.timers.is_registered(_fill):
        return None
    if not _is_playing():
        redraw_panels()
    return _PROGRESS_SECONDS


def _fill_soon() -> None:
    for timer, delay in ((_fill, 0.0), (_show_progress, _PROGRESS_SECONDS)):
        if not bpy.app.background and not bpy.app.timers.is_registered(timer):
            bpy.app.timers.register(timer, first_interval=delay, persistent=True)


def catch_up_soon() -> None:
    if not bpy.app.background and not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up, first_interval=_PAUSE_SECONDS, persistent=True)


def _show(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    player = players.player_of(scene)
    if _races_the_interface(scene):
        if not player.show_cached(depsgraph) and not player.missed_frames_in_render:
            player.missed_frames_in_render = True
            print(f"Drawbar: {UNLOCKED_RENDER}")
        return
    if player.is_baked and any(map(is_baked, scene.objects)):  # the keys play by themselves
        if not (_is_rendering or _is_playing()):
            player.watch_baked()
        return
    known = player.problems
    # A script's edits fire no event. While playing or rendering, no script is editing.
    if player.is_dirty or not (_is_rendering or _is_playing() or player.is_stepping_through_crowd):
        player.sync()
    if player.can_play and not _is_rendering and not compiling.is_ready(player.rig.model):
        player.is_behind = True
        catch_up_soon()
        return
    # Whatever else sets a frame, such as an exporter, relies on getting it.
    seconds = _SLICE_SECONDS if _is_scrubbing() and not _is_rendering else math.inf
    player.show(depsgraph, keep_display=_keeps_display(scene), seconds=seconds)
    if not _is_rendering and threading.current_thread() is threading.main_thread():
        if player.is_behind:
            catch_up_soon()
        elif _is_playing():  # the solver can then work while the frame is drawn
            player.fill_ahead()
        if player.cache:
            _fill_soon()
    if player.problems != known:
        for problem in player.problems:
            if problem.is_error:
                print(f"Drawbar: {problem}")


@persistent
def _before_frame_change(scene: bpy.types.Scene, *_: Any) -> None:
    if not sampling.is_sampling() and not _is_rendering:
        player = players.player_of(scene)
        if player.is_stepping_through_crowd and not _is_playing() and _has_pending_edits(scene):
            player.is_dirty = True
        player.absorb_baked_edits()
        # Written after the change, these would be evaluated twice.
        player.show_cached_instances()
        if _is_playing() and not player.is_dirty:
            player.show_cached_terrains()


@persistent
def _on_frame_change(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if not sampling.is_sampling() and not players.player_of(scene).is_baking:
        _show(scene, depsgraph)


@persistent
def _on_edit(*_: Any) -> None:
    if not sampling.is_sampling() and not _is_rendering:
        for player in players.all_players():
            player.is_dirty = True
        catch_up_soon()


@persistent
def _on_render_start(scene: bpy.types.Scene, *_: Any) -> None:
    global _is_rendering
    _is_rendering = True
    filling.stop()
    player = players.player_of(scene)
    player.missed_frames_in_render = False
    if not _races_the_interface(scene):
        player.sync()
        if player.can_play:
            player.ensure_display().show_authored()


@persistent
def _on_render_end(scene: bpy.types.Scene, *_: Any) -> None:
    global _is_rendering
    _is_rendering = False
    # The last pose written may be from the end of the shutter.
    players.player_of(scene).is_behind = True
    if bpy.app.background:
        _show_again()
    else:
        catch_up_soon()


def _show_again() -> None:
    for player in players.all_players():
        if player.is_behind and player.rig and not player.is_baking:
            _show(player.scene, player.scene.view_layers[0].depsgraph)


@persistent
def _on_save(*_: Any) -> None:
    for scene in bpy.data.scenes:
        if rig_objects(scene):
            versions.mark_version(scene, scene.objects)
    note_rules()
    for player in players.all_players():
        player.absorb_baked_edits()
        player.watch_baked()
        player.remove_display()
        player.draw_at_rest()
        player.is_behind = True


@persistent
def _on_saved(*_: Any) -> None:
    drop_notes()
    _show_again()


@persistent
def _on_data_replaced(*_: Any) -> None:
    players.forget_players()
    detach(bpy.data.objects)
    undoing.remove_strays()
    drop_notes()
    if bpy.context.scene:
        return_to_keys(bpy.context.scene)
    for scene in bpy.data.scenes:
        players.player_of(scene).watch_baked()
    catch_up_soon()


@persistent
def _on_import(context: Any, *_: Any) -> None:
    if bpy.context.scene:
        adopt_rules(bpy.context.scene, context.import_items)
    drop_notes()


@persistent
def _before_load(*_: Any) -> None:
    players.forget_players()


@persistent
def _before_undo(*_: Any) -> None:
    players.forget_players()
    undoing.withdraw_derived_data()


_HANDLERS = (
    ("frame_change_pre", _before_frame_change),
    ("frame_change_post", _on_frame_change),
    ("depsgraph_update_post", _on_edit),
    ("animation_playback_pre", _on_edit),
    ("animation_playback_post", _on_edit),
    ("render_init", _on_render_start),
    ("render_complete", _on_render_end),
    ("render_cancel", _on_render_end),
    ("blend_import_post", _on_import),
    ("save_pre", _on_save),
    ("save_post", _on_saved),
    ("save_post_fail", _on_saved),
    ("load_pre", _before_load),
    *((event, _before_undo) for event in ("undo_pre", "redo_pre")),
    *((event, _on_data_replaced) for event in ("load_post", "undo_post", "redo_post")),
)


def register() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)
    catch_up_soon()


def unregister() -> None:
    for event, handler in _HANDLERS:
        if handler in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(handler)
    for timer in filter(bpy.app.timers.is_registered, (_catch_up, _fill, _show_progress)):
        bpy.app.timers.unregister(timer)
    for player in players.all_players() if hasattr(bpy.data, "scenes") else ():
        player.absorb_baked_edits()
        if player.rig:
            player.sync()  # what it knew may have been deleted since
            player.draw_at_rest()
    players.forget_players()
    compiling.stop()
    detach(getattr(bpy.data, "objects", ()))
    delete_homes([home for home in all_homes() if not is_kept(home)])
