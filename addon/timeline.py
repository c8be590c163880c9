"""Between the solver's steps and the frames that keys are on."""

from __future__ import annotations

from dataclasses import dataclass

import bpy
import numpy as np
from numpy.typing import ArrayLike

from .properties import scene_settings


def time_stretch(scene: bpy.types.Scene) -> float:
    """Animation frames per frame of the scene. It is 1 unless Time Stretching is set."""
    return scene.render.frame_map_old / scene.render.frame_map_new


def start_frame(scene: bpy.types.Scene) -> float:
    return scene.frame_start * time_stretch(scene)


@dataclass(frozen=True)
class Timeline:
    start: float
    steps_per_frame: float
    warm_up_steps: int
    stretch: float

    @classmethod
    def of(cls, scene: bpy.types.Scene) -> Timeline:
        settings, render = scene_settings(scene), scene.render
        steps_per_frame = settings.steps_per_second * settings.time_scale * render.fps_base / render.fps
        warm_up_steps = round(settings.warm_up * settings.steps_per_second)
        return cls(start_frame(scene), steps_per_frame, warm_up_steps, time_stretch(scene))

    def frame_of_scene_frame(self, count: int) -> float:
        """`count` of the scene's frames after the start."""
        return self.start + count * self.stretch

    def scene_frames_to(self, frame: float) -> float:
        return max(frame - self.start, 0.0) / self.stretch

    def steps_at(self, frames: ArrayLike) -> np.ndarray:
        return self.warm_up_steps + np.maximum(np.subtract(frames, self.start), 0.0) * self.steps_per_frame

    def frame_at(self, step: float) -> float:
        """Animation holds still during the warm-up."""
        return self.start + max(step - self.warm_up_steps, 0) / self.steps_per_frame
