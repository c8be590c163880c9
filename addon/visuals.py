"""Makes collision shapes from what is seen, and meshes from collision shapes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Matrix, Quaternion

from ..solver import Body
from .joining import link_beside, matrices_at_start
from .parts import GEOMETRY_TYPES, owner_of, parts_by_body
from .playback.player import player_of
from .properties import body_settings, is_body, is_drawn, is_water, object_settings
from .properties.shape import SHAPE_TYPES
from .rigging import ShapeType, add_body, add_shape, check_choice, checker_for
from .surfaces import polygons_of
from .transforms import lineage, stretch_part
from .units import metres_per_unit

# On a mesh that was made from a shape, that shape's number in its body.
_SHAPE_NUMBER = "drawbar_shape"
_SMOOTH_BELOW = 0.5


def _fit(body: bpy.types.Object, visual: bpy.types.Object, type: ShapeType) -> None:
    shapes = body_settings(body).shapes
    own = [
        shape
        for shape in shapes
        if not shape.is_sensor
        and (shape.fit == "SELF" if visual == body else shape.fit == "OBJECT" and shape.source == visual)
    ]
    if not own:
        lead = next((index for index, shape in enumerate(shapes) if not shape.is_sensor), None)
        own = [add_shape(body, type, source=None if visual == body else visual)]
        # An attached part had the first solid shape's.
        for name in ("material", "density", "friction", "use_static_friction", "static_friction", "restitution"):
            setattr(own[0], name, getattr(shapes[-1 if lead is None else lead], name))
    for shape in own:
        shape.type = type
    body.update_tag()


def shapes_from_visuals(objects: Iterable[bpy.types.Object], type: ShapeType = "AUTO") -> None:
    """Give each object, and each part below it, a shape of this type in its body. One without a body becomes one."""
    objects = list(objects)
    for obj in objects:
        check = checker_for(owner_of(obj) or obj) if isinstance(obj, bpy.types.Object) else checker_for(obj)
        check_choice(check, "the shape type", type, SHAPE_TYPES)
        has_geometry = any(each.type in GEOMETRY_TYPES for each in (obj, *obj.children_recursive))
        check.require(has_geometry and not (is_drawn(obj) or is_water(obj)), "it has no geometry to fit a shape to.")
        check.raise_if_failed()
    for obj in sorted(objects, key=lambda obj: len(list(lineage(obj)))):
        body = next(filter(is_body, lineage(obj)), obj)
        if not is_body(body):
            add_body(body)
        for visual in [obj] * (obj.type in GEOMETRY_TYPES) + parts_by_body(obj.children_recursive).get(body, []):
            _fit(body, visual, type)


def _sound_bodies(objects: list[bpy.types.Object]) -> list[Body]:
    player = player_of(bpy.context.scene)
    player.sync()
    for obj in objects:
        check = checker_for(obj)
        check.problems += [problem for problem in player.problems if problem.subject == obj.name and problem.is_error]
        check.raise_if_failed()
        if check.require(player.rig and obj in player.rig.bodies, "it is not a body that this scene simulates."):
            check.require(player.rig.bodies[obj].shapes, "it has no shapes. Add one.")
        check.raise_if_failed()
    return [player.rig.bodies[obj] for obj in objects]


def _make_visuals(obj: bpy.types.Object, body: Body, metres: float) -> list[bpy.types.Object]:
    own = body_settings(obj).shapes
    earlier: Any = {child.get(_SHAPE_NUMBER): child for child in obj.children if child.type == "MESH"}
    unstretch, visuals = stretch_part(matrices_at_start([obj])[obj]).inverted_safe(), []
    for number, shape in enumerate(body.shapes):
        name = f"{own[number].name if number < len(own) else obj.name} Visual"
        visual, mesh = earlier.get(number), bpy.data.meshes.new(name)
        vertices, faces = polygons_of(shape)
        mesh.from_pydata((vertices / metres).tolist(), [], faces, shade_flat=False)
        mesh.set_sharp_from_angle(angle=_SMOOTH_BELOW)
        shared = [own[number].material] if number < len(own) and own[number].material else []
        for material in (visual and list(visual.data.materials)) or shared:
            mesh.materials.append(material)
        if visual:
            visual.data = mesh
        else:
            visual = bpy.data.objects.new(name, mesh)
            link_beside(visual, obj)
        visual.parent, visual.matrix_parent_inverse, visual[_SHAPE_NUMBER] = obj, unstretch, number
        place = [part / metres for part in shape.position]
        visual.matrix_basis = Matrix.LocRotScale(place, Quaternion(shape.orientation), None)
        object_settings(visual).is_attached = False
        visuals.append(visual)
    return visuals


def visuals_from_shapes(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """A child mesh for each shape of these bodies, which does not collide. Those of an earlier call are renewed."""
    objects, metres = list(objects), metres_per_unit(bpy.context.scene)
    pairs = zip(objects, _sound_bodies(objects), strict=True)
    return [visual for obj, body in pairs for visual in _make_visuals(obj, body, metres)]
