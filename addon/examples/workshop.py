"""Meshes, materials, light and camera for the examples. Lengths are given in metres."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..timeline import Timeline
from ..units import metres_per_unit

Point = Sequence[float]


@dataclass(frozen=True)
class Example:
    build: Callable[[Workshop], None]
    seconds: float
    # The moment that a still picture shows.
    picture_seconds: float


def frame_after(scene: bpy.types.Scene, seconds: float) -> float:
    return Timeline.of(scene).start + seconds * scene.render.fps / scene.render.fps_base


def _node_tree(block: Any) -> Any:
    if block.node_tree is None:  # newer Blenders always have one
        block.use_nodes = True
    return block.node_tree


class Workshop:
    def __init__(self, scene: bpy.types.Scene, title: str, seconds: float) -> None:
        self.scene = scene
        self.units_per_metre = 1 / metres_per_unit(scene)
        last_frame = round(frame_after(scene, seconds))
        scene.frame_end = max(scene.frame_end, last_frame) if scene.objects else last_frame
        self.collection = bpy.data.collections.new(title)
        scene.collection.children.link(self.collection)

    def point(self, metres: Point) -> Point:
        return [part * self.units_per_metre for part in metres]

    def material(self, name: str, color: Point, *, metallic: float = 0.0, roughness: float = 0.7) -> bpy.types.Material:
        material = bpy.data.materials.new(name)
        material.diffuse_color = (*color, 1)  # type: ignore[assignment]
        shader = next(node for node in _node_tree(material).nodes if node.type == "BSDF_PRINCIPLED")
        for socket, value in (("Base Color", (*color, 1)), ("Metallic", metallic), ("Roughness", roughness)):
            shader.inputs[socket].default_value = value
        return material

    def mesh(
        self, name: str, material: bpy.types.Material, fill: Callable[[Any], object], *, smooth: bool = False
    ) -> bpy.types.Mesh:
        """`fill` adds the geometry to a BMesh."""
        mesh, geometry = bpy.data.meshes.new(name), bmesh.new()
        fill(geometry)
        geometry.transform(Matrix.Scale(self.units_per_metre, 4))
        geometry.to_mesh(mesh)
        geometry.free()
        mesh.materials.append(material)
        if smooth:
            mesh.shade_smooth()
            mesh.set_sharp_from_angle(angle=math.radians(65))
        return mesh

    def place(self, name: str, data: Any, location: Point = (0, 0, 0), rotation: Point = (0, 0, 0)) -> bpy.types.Object:
        obj = bpy.data.objects.new(name, data)
        obj.location, obj.rotation_euler = self.point(location), rotation
        self.collection.objects.link(obj)
        return obj

    def attach(
        self, name: str, parent: bpy.types.Object, material: bpy.types.Material, fill: Callable[[Any], object]
    ) -> None:
        """A part of another colour, at its parent's origin."""
        self.place(name, self.mesh(name, material, fill, smooth=True)).parent = parent

    def follow_with_camera(self, obj: bpy.types.Object) -> None:
        """The camera of `light_and_frame` keeps its offset from the object on the level."""
        camera = next(each for each in self.collection.objects if each.type == "CAMERA")
        follow: Any = camera.constraints.new("COPY_LOCATION")
        follow.target, follow.use_offset, follow.use_z = obj, True, False

    def key(self, owner: Any, path: str, values_by_second: dict[float, float]) -> None:
        for seconds, value in values_by_second.items():
            setattr(owner, path, value)
            owner.keyframe_insert(path, frame=frame_after(self.scene, seconds))

    def light_and_frame(self, eye: Point, target: Point, focal_length: float, *, sun_angles: Point = (48, 55)) -> None:
        """A sun and a camera. The scene keeps its own camera and world if it has them.

        `sun_angles` are in degrees: down from the zenith, and round from -Y towards +X.
        """
        sun: Any = bpy.data.lights.new("Sun", "SUN")
        sun.energy, sun.angle = 3.5, math.radians(3)
        self.place("Sun", sun, (0, 0, 15), (math.radians(sun_angles[0]), 0, math.radians(sun_angles[1])))
        lens = bpy.data.cameras.new("Camera")
        lens.lens, lens.clip_end = focal_length, 1000 * self.units_per_metre
        camera = self.place("Camera", lens, eye, (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y").to_euler()[:])
        self.scene.camera = self.scene.camera or camera
        if self.scene.world is None:
            self.scene.world = bpy.data.worlds.new("Sky")
            background = next(node for node in _node_tree(self.scene.world).nodes if node.type == "BACKGROUND")
            background.inputs["Color"].default_value = (0.42, 0.56, 0.78, 1)


def add_box(geometry: Any, size: Point, centre: Point = (0, 0, 0)) -> None:
    bmesh.ops.create_cube(geometry, size=1, matrix=Matrix.LocRotScale(centre, None, size))


def add_rod(geometry: Any, start: Point, end: Point, radius: float, segments: int = 8) -> None:
    span = Vector(end) - Vector(start)
    matrix = Matrix.LocRotScale((Vector(start) + span / 2)[:], span.to_track_quat("Z", "Y"), None)
    bmesh.ops.create_cone(
        geometry, cap_ends=True, segments=segments, radius1=radius, radius2=radius, depth=span.length, matrix=matrix
    )


def add_ball(geometry: Any, radius: float) -> None:
    bmesh.ops.create_uvsphere(geometry, u_segments=48, v_segments=24, radius=radius)


def add_chain_link(geometry: Any, pitch: float, wire_radius: float) -> None:
    """A ring along Z that bears on its neighbours at ±pitch/2."""
    bend, around, along = 2.3 * wire_radius, 8, 7
    half_straight = pitch / 2 + wire_radius - bend
    rings = []
    for side in (1, -1):
        for step in range(along):
            angle = math.pi * step / (along - 1)
            outward = Vector((math.cos(angle), 0, math.sin(angle))) * side
            centre = outward * bend + Vector((0, 0, side * half_straight))
            turns = (math.tau * corner / around for corner in range(around))
            rings.append(
                [
                    geometry.verts.new(
                        centre + (outward * math.cos(turn) + Vector((0, math.sin(turn), 0))) * wire_radius
                    )
                    for turn in turns
                ]
            )
    for index, ring in enumerate(rings):
        for corner in range(around):
            geometry.faces.new((ring[corner], ring[corner - 1], rings[index - 1][corner - 1], rings[index - 1][corner]))
    bmesh.ops.recalc_face_normals(geometry, faces=geometry.faces)


def add_prism(geometry: Any, outline: Sequence[tuple[float, float]], width: float, middle: float = 0.0) -> None:
    """From an outline in X and Z, along Y."""
    sides = [[geometry.verts.new((x, middle + side * width / 2, z)) for x, z in outline] for side in (-1, 1)]
    faces = [geometry.faces.new(side) for side in sides]
    for index in range(len(outline)):
        faces.append(geometry.faces.new((sides[0][index - 1], sides[0][index], sides[1][index], sides[1][index - 1])))
    bmesh.ops.recalc_face_normals(geometry, faces=faces)


def add_bosses(geometry: Any, radius: float, width: float, count: int) -> None:
    """A hub and bosses about Y, which show a wheel's turning."""
    add_rod(geometry, (0, -width / 2, 0), (0, width / 2, 0), 0.3 * radius, 16)
    for index in range(count):
        x, z = (0.66 * radius * wave(math.tau * index / count) for wave in (math.cos, math.sin))
        add_rod(geometry, (x, -0.48 * width, z), (x, 0.48 * width, z), 0.2 * radius, 12)
