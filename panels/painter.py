"""Draws strokes and text in the viewport. The graphics card moves the strokes, so Python does not touch them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import blf
import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

_TEXELS_PER_ROW, _STROKES_PER_INSTANCE = 2048, 256
_HIDDEN_OPACITY = 0.22
_TEXT_SIZE, _ROW_HEIGHT = 12.0, 17.0
# The kind of shadow that goes all round the text.
_OUTLINE = 6

_VERTEX_SOURCE = """
vec4 stroke_texel(int index) { return texelFetch(strokes, ivec2(index % ROW, index / ROW), 0); }
vec4 frame_texel(int index) { return texelFetch(frames, ivec2(index % ROW, index / ROW), 0); }

vec4 end_in_clip_space(vec4 point, vec3 offset)
{
  int first = 4 * int(point.w);
  vec4 x = frame_texel(first);
  vec4 y = frame_texel(first + 1);
  vec4 z = frame_texel(first + 2);
  vec4 local = vec4(point.xyz, 1.0);
  vec3 world = vec3(dot(x, local), dot(y, local), dot(z, local));
  float pixel = view.z * abs((to_clip * vec4(world, 1.0)).w);
  world += pixel * vec3(dot(x.xyz, offset), dot(y.xyz, offset), dot(z.xyz, offset));
  /* Or a line that lies in a surface would flicker. */
  world += 3.0 * pixel * normalize(eye.xyz - eye.w * world);
  return to_clip * vec4(world, 1.0);
}

void main()
{
  int index = gl_InstanceID * PER_INSTANCE + int(corner.x);
  tint = vec4(0.0);
  edge = vec2(0.0);
  gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  if (index >= count) {
    return;
  }
  vec4 point_a = stroke_texel(5 * index);
  vec4 offset_a = stroke_texel(5 * index + 1);
  vec4 offset_b = stroke_texel(5 * index + 3);
  vec4 color = style.y > 0.0 ? frame_texel(4 * int(point_a.w) + 3) : vec4(stroke_texel(5 * index + 4).rgb, 1.0);
  vec4 a = end_in_clip_space(point_a, offset_a.xyz);
  vec4 b = end_in_clip_space(stroke_texel(5 * index + 2), offset_b.xyz);
  float near_a = a.z + a.w;
  float near_b = b.z + b.w;
  if (color.a == 0.0 || (near_a < 0.0 && near_b < 0.0)) {
    return;
  }
  if (near_a < 0.0) {
    a = mix(a, b, near_a / (near_a - near_b));
  }
  else if (near_b < 0.0) {
    b = mix(b, a, near_b / (near_b - near_a));
  }
  vec2 along = (b.xy / b.w - a.xy / a.w) * view.xy;
  along = length(along) > 1e-3 ? normalize(along) : vec2(1.0, 0.0);
  float width = view.w * mix(offset_a.w, offset_b.w, corner.y);
  float cap = 0.5 * view.w * min(offset_a.w, offset_b.w) * (2.0 * corner.y - 1.0);
  float across = corner.z * 0.5 * (width + 1.0);
  vec4 end = mix(a, b, corner.y);
  end.xy += (cap * along + across * vec2(-along.y, along.x)) * 2.0 / view.xy * end.w;
  gl_Position = end;
  edge = vec2(across, 0.5 * (width + 1.0));
  tint = vec4(pow(color.rgb, vec3(2.2)), style.x);
}
"""
_FRAGMENT_SOURCE = "void main() { result = vec4(tint.rgb, tint.a * clamp(edge.y - abs(edge.x), 0.0, 1.0)); }"


@cache
def _shader_and_batch() -> tuple[Any, Any]:
    types: Any = gpu.types
    passed, info = types.GPUStageInterfaceInfo("drawbar_stroke"), types.GPUShaderCreateInfo()
    passed.no_perspective("VEC4", "tint")
    passed.no_perspective("VEC2", "edge")
    info.define("ROW", str(_TEXELS_PER_ROW))
    info.define("PER_INSTANCE", str(_STROKES_PER_INSTANCE))
    for constant in (("MAT4", "to_clip"), ("VEC4", "view"), ("VEC4", "eye"), ("VEC2", "style"), ("INT", "count")):
        info.push_constant(*constant)
    info.sampler(0, "FLOAT_2D", "strokes")
    info.sampler(1, "FLOAT_2D", "frames")
    info.vertex_in(0, "VEC3", "corner")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "result")
    info.vertex_source(_VERTEX_SOURCE)
    info.fragment_source(_FRAGMENT_SOURCE)
    shader, numbers = gpu.shader.create_from_info(info), range(_STROKES_PER_INSTANCE)
    corners: Any = [(number, end, side) for number in numbers for end in (0, 1) for side in (-1, 1)]
    triangles = [[4 * number + corner + half for corner in range(3)] for number in numbers for half in (0, 1)]
    return shader, batch_for_shader(shader, "TRIS", {"corner": corners}, indices=triangles)


def _texture(array: Any) -> Any:
    numbers, types = array.reshape(-1).view("f4"), gpu.types
    rows = 1 + len(numbers) // (4 * _TEXELS_PER_ROW)
    buffer: Any = types.Buffer("FLOAT", 4 * _TEXELS_PER_ROW * rows)
    memoryview(buffer)[: len(numbers)] = memoryview(numbers)
    return types.GPUTexture((_TEXELS_PER_ROW, rows), format="RGBA32F", data=buffer)


def paint_layers(layers: Iterable[Any], frames: Any, view_matrix: Any, window_matrix: Any, scale: float) -> None:
    """`scale` is that of the interface."""
    layers = [layer for layer in layers if len(layer.strokes)]
    if not layers:
        return
    (shader, batch), (width, height) = _shader_and_batch(), gpu.state.viewport_get()[2:]
    frame_texture, is_perspective = _texture(frames), window_matrix[3][3] == 0
    shader.bind()
    shader.uniform_float("to_clip", window_matrix @ view_matrix)
    shader.uniform_float("view", (width, height, 2 * scale / (window_matrix[1][1] * height), scale))
    shader.uniform_float("eye", view_matrix.inverted_safe().col[3 if is_perspective else 2])
    shader.uniform_sampler("frames", frame_texture)
    gpu.state.blend_set("ALPHA")
    for layer in layers:
        layer.texture = layer.texture or _texture(layer.strokes)
        shader.uniform_sampler("strokes", layer.texture)
        shader.uniform_int("count", len(layer.strokes))
        passes: Any = (("GREATER", _HIDDEN_OPACITY), ("LESS_EQUAL", 1.0)) if layer.has_depth else (("NONE", 1.0),)
        for depth_test, opacity in passes[layer.is_tinted :]:
            gpu.state.depth_test_set(depth_test)
            shader.uniform_float("style", (opacity, layer.is_tinted))
            batch.draw_instanced(shader, instance_count=1 + (len(layer.strokes) - 1) // _STROKES_PER_INSTANCE)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _write(text: str, x: float, y: float, color: Sequence[float], scale: float) -> None:
    blf.size(0, _TEXT_SIZE * scale)
    blf.color(0, *color, 1.0)  # type: ignore[call-arg]
    blf.position(0, round(x), round(y), 0)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, _OUTLINE, 0, 0, 0, 0.8)
    blf.draw(0, text)
    blf.disable(0, blf.SHADOW)


def paint_labels(context: bpy.types.Context, labels: Iterable[Any], frames: Any) -> None:
    scale = context.preferences.system.ui_scale
    for label in labels:
        point = Vector(frames[label.slot, :3] @ (*label.point, 1.0))
        if place := location_3d_to_region_2d(context.region, context.region_data, point):
            _write(label.text, place.x + 12 * scale, place.y + 8 * scale, label.color, scale)


def paint_rows(context: bpy.types.Context, rows: Sequence[tuple[str, str]]) -> None:
    """At the left, below Blender's own text and statistics."""
    scale, overlay = context.preferences.system.ui_scale, context.space_data.overlay  # type: ignore[attr-defined]
    covering = [each for each in context.area.regions if context.preferences.system.use_region_overlap]
    left = 10 * scale + sum(each.width for each in covering if each.type == "TOOLS")
    top = context.region.height - sum(each.height for each in covering if each.type.endswith("HEADER"))
    top -= _ROW_HEIGHT * scale * (5 + 7 * overlay.show_stats)
    for index, (name, value) in enumerate(rows):
        _write(name, left, top - index * _ROW_HEIGHT * scale, (1, 1, 1), scale)
        _write(value, left + 95 * scale, top - index * _ROW_HEIGHT * scale, (1, 1, 1), scale)
