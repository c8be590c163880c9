"""Draws the edges and the cutting direction of the selected shovels in the viewport."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import blf
import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..addon.parts import shovel_of
from ..addon.properties import object_settings

_COLORS = {
    "Cutting edge": (1.0, 0.25, 0.2, 1.0),
    "Top edge": (0.3, 0.6, 1.0, 1.0),
    "Cutting direction": (1.0, 0.85, 0.2, 1.0),
    "Front": (0.4, 0.9, 0.4, 1.0),
}
# In pixels, before the interface's scale.
_LINE_WIDTH, _HEAD_LENGTH, _TEXT_SIZE = 3.0, 13.0, 12.0
# The kind of shadow that goes all round the text.
_OUTLINE = 6


def shovel_arrows(obj: bpy.types.Object) -> Iterator[tuple[str, Any, Any]]:
    """Each one's label, tail and head in the world."""
    shovel, matrix = object_settings(obj).shovel, obj.matrix_world
    cutting, top = (
        [matrix @ end for end in (edge.left, edge.right)][:: -1 if matrix.is_negative else 1]
        for edge in (shovel.cutting_edge, shovel.top_edge)
    )
    yield "Cutting edge", cutting[0], cutting[1]
    yield "Top edge", top[0], top[1]
    middle, across = (cutting[0] + cutting[1]) / 2, cutting[1] - cutting[0]
    rise, direction = (top[0] + top[1]) / 2 - middle, (matrix.to_3x3() @ shovel.cutting_direction).normalized()
    reach = 0.25 * (across.length + rise.length)
    yield "Cutting direction", middle, middle + reach * direction
    yield "Front", middle + rise / 2, middle + rise / 2 + reach * rise.cross(across).normalized()


def _draw_arrow(label: str, tail: Any, head: Any, scale: float) -> None:
    barb = (tail - head).normalized() * _HEAD_LENGTH * scale
    points = [
        tail,
        head,
        *(point for turn in (-0.45, 0.45) for point in (head, head + Matrix.Rotation(turn, 2) @ barb)),
    ]
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", _LINE_WIDTH * scale)
    shader.uniform_float("color", _COLORS[label])
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, "LINES", {"pos": [point.to_3d() for point in points]}).draw(shader)
    gpu.state.blend_set("NONE")
    blf.size(0, _TEXT_SIZE * scale)
    blf.color(0, *_COLORS[label])
    width, height = blf.dimensions(0, label)
    beyond = head - barb
    blf.position(0, beyond.x - width * (barb.x > 0), beyond.y - height / 2, 0)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, _OUTLINE, 0, 0, 0, 0.8)
    blf.draw(0, label)
    blf.disable(0, blf.SHADOW)


def _draw_shovels() -> None:
    context: Any = bpy.context
    if not context.space_data.overlay.show_overlays:
        return
    for obj in filter(None, dict.fromkeys(map(shovel_of, context.selected_objects))):
        for label, *ends in shovel_arrows(obj):
            tail, head = (location_3d_to_region_2d(context.region, context.region_data, end) for end in ends)
            if tail is not None and head is not None and tail != head:
                _draw_arrow(label, tail, head, context.preferences.system.ui_scale)


OVERLAYS: tuple[tuple[Any, Any], ...] = ((_draw_shovels, "POST_PIXEL"),)
