"""Carries values and their keys over from Blender's own physics, and notes what it cannot."""

from __future__ import annotations

from typing import Any

import bpy

from ...solver import Problem
from ..animation import action_curves, live_curves
from ..units import metres_per_unit


class Carrier:
    def __init__(self, scene: bpy.types.Scene) -> None:
        world, rate = scene.rigidbody_world, scene.render.fps / scene.render.fps_base
        self.scene = scene
        self.problems: list[Problem] = []
        # One of Blender's units of length, mass, force and torque, in SI.
        self.metres = metres_per_unit(scene)
        self.kilograms = self.metres**3
        self.newtons = self.kilograms * self.metres
        self.newton_metres = self.newtons * self.metres
        # A breaking threshold is an impulse in one substep.
        self.substeps_per_second = world.substeps_per_frame * rate / (world.time_scale or 1.0)
        # Blender divides a field's strength by the frame rate.
        self.field_weight = world.effector_weights.all * self.newtons / scene.render.fps
        self._carried: set[tuple[bpy.types.ID, str]] = set()

    def note(self, block: bpy.types.ID, message: str) -> None:
        self.problems.append(Problem(block.name, message, is_error=False))

    def carry(self, old: Any, name: str, new: Any, new_name: str, *, factor: float = 1, offset: float = 0) -> None:
        """new = factor × old + offset"""
        value, path = getattr(old, name), old.path_from_id(name)
        setattr(new, new_name, type(value)(factor * value + offset))
        source = next((each for each in action_curves(old.id_data) if each.data_path == path and not each.mute), None)
        if source is None or source.modifiers or not source.keyframe_points or not new.keyframe_insert(new_name):
            return
        curve = next(each for each in action_curves(new.id_data) if each.data_path == new.path_from_id(new_name))
        curve.extrapolation = source.extrapolation
        curve.keyframe_points.clear()
        curve.keyframe_points.add(len(source.keyframe_points))
        for key, copy in zip(source.keyframe_points, curve.keyframe_points, strict=True):
            for setting in ("interpolation", "easing", "handle_left_type", "handle_right_type"):
                setattr(copy, setting, getattr(key, setting))
            for point in ("co", "handle_left", "handle_right"):
                setattr(copy, point, (getattr(key, point).x, factor * getattr(key, point).y + offset))
        curve.update()
        self._carried.add((old.id_data, path))

    def note_lost_animation(self, block: bpy.types.ID) -> None:
        prefixes = ("rigid_body.", "rigid_body_constraint.", "rigidbody_world.")
        paths = (curve.data_path for curve in live_curves(block) if curve.data_path.startswith(prefixes))
        if lost := sorted({path.rpartition(".")[2] for path in paths if (block, path) not in self._carried}):
            self.note(block, f"the animation of {', '.join(lost)} was not carried over, only the present value.")
