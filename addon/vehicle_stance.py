"""Moves a vehicle's parts from how they were modelled to how they must start."""

from __future__ import annotations

import bpy
from mathutils import Matrix, Vector

from .animation import is_animated
from .playback.player import player_of
from .properties import is_drawn, is_terrain
from .transforms import lineage
from .vehicle_layout import Layout

# In radii. What is nearer to a wheel's centre is a part of the machine, such as an axle, and not its ground.
_LEAST_DEPTH = 0.7


def _space_of(obj: bpy.types.Object) -> Matrix:
    """From the space of its location and rotation to the world."""
    return obj.matrix_world @ obj.matrix_basis.inverted_safe()


def stand_on_ground(parts: list[bpy.types.Object], layout: Layout, thickness: float) -> None:
    """Wheels are modelled on the ground, where a track that went round them would start inside it."""
    scene, lift = bpy.context.scene, 0.0
    if any(map(is_terrain, scene.objects)):
        player_of(scene).sync()  # which draws them where they are now
    depsgraph = bpy.context.evaluated_depsgraph_get()
    up = Vector(layout.up.tolist())
    grounds = [
        obj
        for obj in scene.objects
        if obj.type == "MESH"
        and (is_terrain(obj) or not is_drawn(obj))
        and obj.visible_get()
        and not set(parts) & set(lineage(obj))
    ]
    for ground in grounds:
        evaluated = ground.evaluated_get(depsgraph)
        to_ground = evaluated.matrix_world.inverted_safe()
        for disc in layout.discs.values() if evaluated.data.polygons else ():  # type: ignore[union-attr]
            start = Vector(disc.centre.tolist()) - _LEAST_DEPTH * disc.radius * up
            is_hit, place, *_ = evaluated.ray_cast(to_ground @ start, to_ground.to_3x3() @ -up)
            if is_hit:
                gap = (evaluated.matrix_world @ place - start).length - (1 - _LEAST_DEPTH) * disc.radius
                lift = max(lift, thickness - gap)
    for obj in parts if lift > 1e-3 * thickness else ():
        if not set(parts) & set(lineage(obj.parent)):
            # Keys would put the location back.
            path = "delta_location" if is_animated(obj, "location") else "location"
            setattr(obj, path, getattr(obj, path) + _space_of(obj).to_3x3().inverted_safe() @ (lift * up))
