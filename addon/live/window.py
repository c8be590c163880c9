"""A live run in a window: the clock, the mouse and the chase camera."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Vector

from ..overlays.picture import Layer, Picture
from ..overlays.strokes import dots, joined, strokes
from ..picking.picker import Picker
from ..picking.pointing import HOVERED
from ..playback import compiling
from ..properties import scene_settings
from ..sketching import sketches
from ..transforms import lineage
from .chase import Chase
from .pace import Pace
from .run import LiveRun

# Below this share of real time, the status bar says how slow it is.
_KEEPING_UP = 0.9


def _viewports(screen: bpy.types.Screen) -> list[Any]:
    return [area for area in screen.areas if area.type == "VIEW_3D"]


def _region_under(screen: bpy.types.Screen, x: int, y: int) -> tuple[Any, Any] | None:
    """With its space. None also over a panel that covers the scene."""
    for area in _viewports(screen):
        under = [each for each in area.regions if 0 <= x - each.x < each.width and 0 <= y - each.y < each.height]
        if {each.type for each in under} - {"TOOL_HEADER"} == {"WINDOW"}:
            return next(each for each in under if each.type == "WINDOW"), area.spaces.active
    return None


class LiveWindow:
    def __init__(self, run: LiveRun) -> None:
        self.run, self._pace = run, Pace()
        self._chase: tuple[Any, Chase] | None = None
        # While dragging: the region, the mouse in the window, and how far in front of the view the body was grabbed.
        self._region: Any = None
        self._mouse, self._depth = (0, 0), 0.0

    @property
    def bound_keys(self) -> set[str]:
        return self.run._bound_keys()

    def release_all(self) -> None:
        self.run._keyboard.down.clear()
        self.let_go()

    def status(self) -> str:
        run, player = self.run, self.run._player
        if player.rig and not compiling.is_ready(player.rig.model):
            return f"Compiling the solver, once: {compiling.progress() or 0:.0%}"
        if errors := [problem for problem in player.problems if problem.is_error]:
            return f"Paused. {errors[0]}"
        parts = [f"{'Recording' if run.is_recording else 'Live'}, frame {run.frame}"]
        parts += [f"slowed to {self._pace.speed:.0%}"] * (self._pace.speed < _KEEPING_UP)
        parts += ["restarted by an edit"] * bool(run._restarts)
        return ", ".join(parts)

    def key_hints(self) -> list[tuple[tuple[str, ...], str]]:
        """The keys of each input, and what they work."""
        return [(each.keys, each.label) for each in self.run._inputs]

    def tick(self, screen: bpy.types.Screen) -> None:
        run, render = self.run, self.run.scene.render
        run._player.sync()
        if run._player.rig and not compiling.is_ready(run._player.rig.model):
            return
        self._aim(screen)
        if self._pace.keep_up(render.fps / render.fps_base, run._work):
            run._show()
            self._follow(screen)
            self._sketch_spring()
            for area in _viewports(screen):
                area.tag_redraw()

    def grab(self, screen: bpy.types.Screen, x: int, y: int) -> bool:
        """Returns whether there was a body under the mouse."""
        run, found = self.run, _region_under(screen, x, y)
        if not (found and run._player.cache and scene_settings(run.scene).live.use_mouse_spring):
            return False
        region, space = found
        view, mouse = region.data, (x - region.x, y - region.y)
        origin = view3d_utils.region_2d_to_origin_3d(
            region, view, mouse, clamp=None if view.is_perspective else space.clip_end
        )
        visible = [obj for obj in bpy.context.view_layer.objects if obj.visible_get(viewport=space)]
        hit = Picker(visible).hit(origin[:], view3d_utils.region_2d_to_vector_3d(region, view, mouse)[:])
        pullable = set(run._pullable())
        if (body := next((obj for obj in lineage(hit and hit.obj) if obj in pullable), None)) is None:
            return False
        run.grab(body, hit.point.tolist())
        self._region, self._mouse, self._depth = region, (x, y), (view.view_matrix @ Vector(hit.point.tolist())).z
        return True

    def move(self, x: int, y: int) -> None:
        self._mouse = x, y

    def let_go(self) -> bool:
        """Returns whether it held a body."""
        was_holding, self._region = self._region is not None, None
        self.run.let_go()
        sketches.clear()
        return was_holding

    def close(self, screen: bpy.types.Screen | None) -> None:
        self.let_go()
        self._stop_chasing(screen)

    def _aim(self, screen: bpy.types.Screen) -> None:
        """The spring's end is under the mouse also while the view moves."""
        region = self._region
        if self.run._dragging.grip and any(each == region for area in _viewports(screen) for each in area.regions):
            mouse = (self._mouse[0] - region.x, self._mouse[1] - region.y)
            ahead = region.data.view_matrix.inverted() @ Vector((0, 0, self._depth))
            self.run.drag(view3d_utils.region_2d_to_location_3d(region, region.data, mouse, ahead)[:])

    def _sketch_spring(self) -> None:
        dragging = self.run._dragging
        if (grip := dragging.grip) and grip.obj in self.run._pullable():
            ends = [(dragging.matrix_of(grip.obj) @ grip.anchor)[:], grip.target[:]]
            layer = Layer(joined([strokes([ends], HOVERED, 2.5), dots(ends, HOVERED, 9)]))
            sketches[:] = [Picture(np.eye(4, dtype=np.float32)[None], {"spring": layer})]

    def _follow(self, screen: bpy.types.Screen) -> None:
        settings, areas = scene_settings(self.run.scene).live, _viewports(screen)
        target = settings.chased or self.run._vehicle
        if not (settings.use_chase and target and areas):
            self._stop_chasing(screen)
            return
        if self._chase is None or not self._is_chase_on(screen):
            view = max(areas, key=lambda area: area.width * area.height).spaces.active.region_3d
            self._chase = view, Chase(view)
        place = target.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation
        self._chase[1].follow(place, settings.min_distance, settings.max_distance)

    def _is_chase_on(self, screen: bpy.types.Screen) -> bool:
        """Its viewport may have been closed."""
        return any(area.spaces.active.region_3d == self._chase[0] for area in _viewports(screen))

    def _stop_chasing(self, screen: bpy.types.Screen | None) -> None:
        if self._chase and screen and self._is_chase_on(screen):
            self._chase[1].put_back()
        self._chase = None
