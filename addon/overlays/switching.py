"""Has the frames simulated again when an overlay needs what they were cached without."""

from __future__ import annotations

import bpy

from ..playback.handlers import catch_up_soon
from ..playback.player import player_of
from ..translate.overlays import set_overlay_gauges


def measure_anew(scene: bpy.types.Scene) -> None:
    player = player_of(scene)
    wanted = set_overlay_gauges(player.rig) if player.rig else set()
    if not player.cache or player.is_baking:
        return
    timeline = player.cache.rig.timeline
    frames = range(int(timeline.start), int(timeline.frame_at(player.cache.steps) + 1e-6) + 1)
    if any(player.cache.gauge(name, frame) is None for name in wanted for frame in frames):
        player.cache, player.is_behind = None, True
        catch_up_soon()
