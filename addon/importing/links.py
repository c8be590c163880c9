"""Makes an object of each of a robot's links, and a body of those with mass."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...solver import Problem
from ...solver.bodies import MassProperties
from ...solver.geometry.hull import convex_hull
from ..formats.meshes import Patch
from ..formats.robot import Robot
from ..properties import body_settings, object_settings
from .blender_meshes import joined, mesh_from_patches, triangle_mesh
from .link_shapes import LinkShapes, Piece, primitive_size
from .looks import Looks, has_texture
from .masses import Masses
from .placing import Placer, euler_angles


class LinkBuilder:
    def __init__(self, placer: Placer, robot: Robot, shapes: Mapping[str, LinkShapes], notes: list[Problem]) -> None:
        self._placer, self._robot, self._shapes, self._looks = placer, robot, shapes, Looks(notes)
        self._poses = robot.link_poses()
        # Links that look alike share a mesh.
        self._meshes: dict[Any, bpy.types.Mesh] = {}
        self.objects: dict[str, bpy.types.Object] = {}

    def _in_units(self, patch: Patch) -> Patch:
        return replace(patch, vertices=patch.vertices * self._placer.units_per_metre)

    def _visual_mesh(self, name: str) -> bpy.types.Mesh | None:
        pieces = self._shapes[name].visuals
        key = tuple((piece.part.geometry, piece.part.origin, piece.part.material) for piece in pieces)
        if pieces and key not in self._meshes:
            dressed = (self._looks.dress(each.in_link(), each.part.material, each.part.place) for each in pieces)
            patches = [self._in_units(patch) for own in dressed for patch in own]
            self._meshes[key] = mesh_from_patches(name, patches, is_textured=has_texture(patches))
        return self._meshes.get(key)

    def add_objects(self, marker_size: float) -> None:
        root = self._robot.root
        self.objects[root] = self._placer.add(root, self._visual_mesh(root), None, np.eye(4))
        for name, joint in self._robot.joints.items():
            pose, mesh = joint.matrix(self._robot.position_of(name, {})), self._visual_mesh(joint.child)
            self.objects[joint.child] = self._placer.add(joint.child, mesh, self.objects[joint.parent], pose)
        for obj in self.objects.values():
            obj.empty_display_type, obj.empty_display_size = "PLAIN_AXES", marker_size / 2

    def _collision_object(self, link: str, piece: Piece) -> bpy.types.Object:
        name, key = f"{link} Collision", piece.part.geometry
        if key not in self._meshes:
            self._meshes[key] = triangle_mesh(name, *joined([*map(self._in_units, piece.patches)]), 0)
        obj = self._placer.add(name, self._meshes[key], self.objects[link], piece.part.origin.matrix())
        obj.display_type, obj.hide_viewport, obj.hide_render = "WIRE", True, True
        object_settings(obj).is_attached = False
        return obj

    def _add_shape(self, link: str, host: str, piece: Piece, mesh_type: str) -> None:
        shape, geometry = body_settings(self.objects[host]).shapes.add(), piece.part.geometry
        shape.name = piece.part.name or link
        if geometry.type == "mesh":
            shape.type, shape.fit, shape.source = mesh_type, "OBJECT", self._collision_object(link, piece)
            return
        pose = np.linalg.inv(self._poses[host]) @ self._poses[link] @ piece.part.origin.matrix()
        shape.type, shape.fit, shape.rotation = geometry.type.upper(), "MANUAL", euler_angles(pose)
        shape.size, shape.location = np.array([primitive_size(geometry), pose[:3, 3]]) * self._placer.units_per_metre

    def _set_mass(self, body: Any, own: MassProperties) -> None:
        body.use_mass = body.use_center_of_mass = body.use_inertia = True
        body.mass, body.center_of_mass = own.mass, own.center_of_mass * self._placer.units_per_metre
        body.inertia, body.inertia_products = own.inertia.diagonal(), own.inertia[[0, 0, 1], [1, 2, 2]]

    def add_bodies(self, masses: Masses, convex_hulls: bool) -> None:
        for name, obj in self.objects.items():
            if name in masses.bodies:
                body = body_settings(obj)
                body.enabled, body.motion = True, "STATIC" if name in masses.static else "DYNAMIC"
                if own := masses.bodies[name]:
                    self._set_mass(body, own)
            else:
                object_settings(obj).is_attached = False
            for piece in self._shapes[name].collisions:
                is_hull = convex_hulls and piece.part.geometry.type == "mesh" and convex_hull(joined(piece.patches)[0])
                self._add_shape(name, masses.hosts[name], piece, "CONVEX_HULL" if is_hull else "AUTO")
