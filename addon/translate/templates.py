"""Translates the objects that emitters copy."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import Body, ConvexHull, Motion, Shape
from ...solver.math import poses
from ...solver.problems import Checker
from ..parts import has_geometry, parts_by_body
from ..properties import FLUID_PARAMETERS, has_own_parameters, has_settings, is_body, object_settings
from ..templates import template_families
from ..transforms import axes, lineage, pose_in_si, rigid_part
from .bodies import make_body
from .emission import Kind
from .fitting import fit_primitive, recognise
from .lines import group_names
from .loads import translate_loads
from .materials import own_material, shared_material
from .rig import Rig
from .shapes import place_shape, source_points
from .sources import part_source
from .start import read_start


class TemplateReader:
    """Translates them in a rig of their own, whose controls are dropped, since copies take no keys."""

    def __init__(self, rig: Rig) -> None:
        self._families = template_families(rig.scene)
        members = list(dict.fromkeys(member for family in self._families.values() for member in family))
        bodies = list(filter(is_body, members))
        self._rig = replace(rig, objects=bodies, fields=[], parts=parts_by_body(members), controls=[], shape_parts={})
        self._start = read_start(self._rig, members)

    def _plain_shape(self, root: bpy.types.Object, part: bpy.types.Object, entry: Any) -> Shape:
        """A primitive or a hull, since hundreds of concave meshes would be slow."""
        source = part_source(self._rig, self._start, root, part)
        points, triangles = source_points(self._rig, source), source.mesh.triangles
        kind = recognise(points, triangles) if np.isfinite(points).all() else None
        shape = fit_primitive(kind, points, triangles, 0.0, None) if kind else ConvexHull(points=points)
        shape.material = shared_material(entry.material) if entry.material else own_material(entry)
        shape.groups = group_names(self._rig, part)
        return place_shape(self._rig, shape, source)

    def _shapes_of(self, root: bpy.types.Object, member: bpy.types.Object, entry: Any) -> list[Shape]:
        """Those that it adds to the root's own."""
        start, family = self._start, self._families[root]
        if member != root and is_body(member):
            frame = rigid_part(start.matrices[root]).inverted_safe() @ rigid_part(start.matrices[member])
            offset = poses.pose(*pose_in_si(frame, self._rig.metres_per_unit))
            shapes = make_body(self._rig, start, member).shapes
            for shape in shapes:
                pose: Any = tuple(poses.compose(offset, poses.pose(shape.position, shape.orientation)))
                shape.position, shape.orientation = pose[:3], pose[3:]
            return shapes
        is_plain = (
            has_geometry(member)
            and len(start.meshes[member].triangles)
            and not any(is_body(link) for link in lineage(member) if link in family)
            and (not has_settings(member) or object_settings(member).is_attached)
        )
        return [self._plain_shape(root, member, entry)] if is_plain else []

    def _body(self, root: bpy.types.Object, entry: Any) -> Body:
        rig, start = self._rig, self._start
        if is_body(root):
            body = replace(make_body(rig, start, root), motion=Motion.DYNAMIC)
            translate_loads(replace(rig, bodies={root: body}), start)
        else:
            body = Body(name=root.name, orientation=pose_in_si(rigid_part(start.matrices[root]), 1.0)[1])
        body.shapes += [shape for member in self._families[root] for shape in self._shapes_of(root, member, entry)]
        return body

    def read(self, root: bpy.types.Object, entry: Any) -> Kind | None:
        """None if it has errors. Its origin is its centre of mass, since only that moves straight between frames."""
        rig, matrices, check = self._rig, self._start.matrices, Checker(root.name, self._rig.problems)
        if not check.require(
            np.isfinite(np.array(matrices[root])).all() and min(axis.length for axis in axes(matrices[root])) > 0,
            "its scale is zero, or its transform is not a number. Correct it, or its parent's.",
        ):
            return None
        body = self._body(root, entry)
        known = len(rig.problems)
        if check.require(body._massive_shapes(), "it is a template without a solid shape. Give it geometry."):
            body._check(check)
        if len(rig.problems) > known:
            return None
        check.warn_unless(
            not any(has_own_parameters(root, kind) for kind in FLUID_PARAMETERS),
            "its own hydrodynamics and aerodynamics do not pass to its copies. Turn them off.",
        )
        centre = body.mass_properties().center_of_mass
        for shape in body.shapes:
            shape.position = tuple(shape.position - centre)
        if body.center_of_mass is not None:
            body.center_of_mass = (0.0, 0.0, 0.0)
        frame = rigid_part(matrices[root]) @ Matrix.Translation((centre / rig.metres_per_unit).tolist())
        return Kind(root, body, {member: frame.inverted() @ matrices[member] for member in self._families[root]})
