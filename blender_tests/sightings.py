"""Reads back what the overlays draw."""

import bpy
from drawbar import api
from drawbar.addon.overlays.picture import picture_of
from drawbar.addon.overlays.strokes import in_world
from drawbar.addon.playback.player import player_of


def picture(frame=None):
    if frame is not None:
        bpy.context.scene.frame_set(frame)
    bpy.context.view_layer.update()
    api.check()
    return picture_of(bpy.context, player_of(bpy.context.scene))


def points(drawn, layer, pixel=0.0):
    """The two ends of each stroke, in the world."""
    return in_world(drawn.layers[layer].strokes, drawn.frames, pixel).reshape(-1, 3)
