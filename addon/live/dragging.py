"""The mouse spring of a live run, as values for the settings of the body that it holds."""

from __future__ import annotations

from dataclasses import dataclass

import bpy
from mathutils import Matrix, Vector

from ...solver.assemblies import Assemblies, mass_and_moment
from ..animation import is_animated
from ..properties import is_body, scene_settings
from ..properties.live import MOUSE_SPRING_PATH
from ..transforms import pose_matrix
from ..translate.mouse_springs import steer_mouse_spring
from .channels import Channel, lanes
from .inputs import Values
from .player import LivePlayer


def _switch(obj: bpy.types.Object) -> Channel:
    return Channel(obj, f"{MOUSE_SPRING_PATH}enabled")


def _values(obj: bpy.types.Object, anchor: Vector, target: Vector, stiffness: float, damping: float) -> Values:
    return {
        _switch(obj): True,
        Channel(obj, f"{MOUSE_SPRING_PATH}stiffness"): stiffness,
        Channel(obj, f"{MOUSE_SPRING_PATH}damping"): damping,
        **lanes(obj, f"{MOUSE_SPRING_PATH}anchor", anchor[:]),
        **lanes(obj, f"{MOUSE_SPRING_PATH}target", target[:]),
    }


@dataclass
class Grip:
    obj: bpy.types.Object
    # In the object's space, and in the world.
    anchor: Vector
    target: Vector
    # Of the body and all that is joined to it.
    mass: float


class Dragging:
    def __init__(self, player: LivePlayer) -> None:
        self._player = player
        self.grip: Grip | None = None
        self._pulling: Grip | None = None

    def silence_earlier_drags(self) -> None:
        for obj in filter(is_body, self._player.scene.objects):
            if obj.is_editable and is_animated(obj, MOUSE_SPRING_PATH):
                self._add_tracks(_values(obj, Vector(), Vector(), 0.0, 0.0) | {_switch(obj): False})

    def matrix_of(self, obj: bpy.types.Object) -> Matrix:
        """On the newest frame."""
        cache = self._player.ensure_cache()
        pose = cache.poses_at(self._player.last_frame, list(cache.rig.simulated).index(obj))
        return pose_matrix(pose.tolist()) @ cache.rig.simulated[obj].stretch

    def grab(self, obj: bpy.types.Object, point: Vector) -> None:
        player, rig = self._player, self._player.rig
        mass = float(mass_and_moment(Assemblies(rig.model).joined_to([rig.bodies[obj]]))[0])
        self.grip = Grip(obj, self.matrix_of(obj).inverted_safe() @ point, point.copy(), mass)
        if _switch(obj) not in player.take.tracks:
            values = self._values_of(self.grip) | {_switch(obj): False}
            self._add_tracks(values)
            if spring := player.spare_springs.pop(obj, None):
                steer_mouse_spring(rig, obj, spring, [(obj, channel.element_path) for channel in values])
            else:
                player.note_new_tracks()

    def next_values(self) -> Values:
        """One grip is let go for a frame before the next pulls."""
        if self.grip and not _switch(self.grip.obj).is_alive:
            self.grip = None
        if self._pulling and self._pulling is not self.grip:
            switch, self._pulling = _switch(self._pulling.obj), None
            return {switch: False} if switch.is_alive else {}
        self._pulling = self.grip
        return self._values_of(self.grip) if self.grip else {}

    def _values_of(self, grip: Grip) -> Values:
        settings = scene_settings(self._player.scene).live
        scale = grip.mass if settings.scale_with_mass else 1.0
        return _values(grip.obj, grip.anchor, grip.target, scale * settings.stiffness, scale * settings.damping)

    def _add_tracks(self, values: Values) -> None:
        for channel, value in values.items():
            self._player.take.add(channel, value, is_stepped=not channel.path.endswith("target"))
