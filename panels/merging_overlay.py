"""Draws a box round each merged body in the 3D Viewport, in its group's colour."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
import gpu
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ..addon.deferred import players, readings
from ..addon.properties import scene_settings
from ..addon.renderers.group_colors import group_color

# By the corners of `Object.bound_box`.
_SIDES = ((0, 1, 2, 3), (4, 7, 6, 5), (0, 4, 5, 1), (3, 2, 6, 7), (0, 3, 7, 4), (1, 5, 6, 2))
_TRIANGLE_CORNERS = [side[corner] for side in _SIDES for corner in (0, 1, 2, 0, 2, 3)]
_EDGE_CORNERS = [side[corner] for side in _SIDES for corner in (0, 1, 1, 2, 2, 3, 3, 0)]
# A box that lay in its body's faces would flicker.
_GROWTH = 1.01
# Each one's primitive, corners and opacity.
_PASSES: tuple[Any, ...] = (("TRIS", _TRIANGLE_CORNERS, 0.3), ("LINES", _EDGE_CORNERS, 1.0))


def merged_boxes(context: bpy.types.Context) -> Iterator[tuple[int, list[Vector]]]:
    """The group and the corners of each merged body and part that is in view."""
    player = players.player_of(context.scene)
    for body, group in readings.cached_merged_groups(player, player.frame).items():
        for obj in (body, *player.rig.parts.get(body, ())) if group and body in player.rig.simulated else ():
            if obj.type != "EMPTY" and obj.visible_get():
                corners = [obj.matrix_world @ Vector(corner) for corner in obj.bound_box]
                centre = (corners[0] + corners[6]) / 2
                yield group, [centre + (corner - centre) * _GROWTH for corner in corners]


def _draw_groups() -> None:
    context: Any = bpy.context
    merging = scene_settings(context.scene).merging
    if not (merging.enabled and merging.use_debug_colors and context.space_data.overlay.show_overlays):
        return
    if players.player_of(context.scene).is_dirty:  # its objects may have been deleted
        return
    boxes, shader = list(merged_boxes(context)), gpu.shader.from_builtin("FLAT_COLOR")
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    for kind, order, opacity in _PASSES if boxes else ():
        content: Any = {
            "pos": [corners[index] for _, corners in boxes for index in order],
            "color": [color for group, _ in boxes for color in [(*group_color(group), opacity)] * len(order)],
        }
        batch_for_shader(shader, kind, content).draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


OVERLAYS: tuple[tuple[Any, Any], ...] = ((_draw_groups, "POST_VIEW"),)
