"""What each link looks like and collides with, once its files are read and the missing ones are made up for."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...solver import ModelError, Problem
from ...solver.geometry.surface import Surface
from ...solver.limits import MAX_MESH_TRIANGLES, MAX_SIZE, MIN_SIZE
from ..formats.limits import MAX_TRIANGLES
from ..formats.meshes import UP_AXIS_TURNS, Patch
from ..formats.robot import Geometry, Link, Part, Robot
from .mesh_files import MeshFile, load_mesh_file
from .primitives import full_size, primitive_patch
from .up_axes import should_turn

# Of its length: how thick a primitive is made that has no thickness.
_THINNEST = 1e-4


@dataclass(frozen=True)
class Piece:
    """A visual or a collision that can be used. Its patches are in metres, in the frame of the part's origin."""

    part: Part
    patches: list[Patch]

    def in_link(self) -> list[Patch]:
        return [patch.transformed(self.part.origin.matrix()) for patch in self.patches]


@dataclass(frozen=True)
class LinkShapes:
    visuals: list[Piece]
    collisions: list[Piece]


def primitive_size(geometry: Geometry) -> np.ndarray:
    size = full_size(geometry)
    return np.where(size < 2 * MIN_SIZE, max(2 * MIN_SIZE, _THINNEST * size.max()), size)


class _Reader:
    def __init__(self, robot: Robot, up_axis: str, notes: list[Problem]) -> None:
        self._notes, self._triangle_count = notes, 0
        self._files: dict[Path, MeshFile] = {}
        # Why a file could not be read.
        self._faults: dict[Path, str] = {}
        self._made: dict[Geometry, list[Patch]] = {}
        for part in (part for link in robot.links.values() for part in (*link.visuals, *link.collisions)):
            self._load(part)
        tilted = [path.name for path, file in self._files.items() if file.up_axis != "Z_UP"]
        self._is_turned = should_turn(robot, self._files) if tilted and up_axis == "AUTO" else up_axis == "FILE"
        if tilted and up_axis == "AUTO":
            done, other = ("are turned upright", "Z") if self._is_turned else ("stay unturned, as in ROS", "From File")
            notes.append(
                robot.links[robot.root].place.file_note(
                    f"meshes whose up axis is not Z, such as {tilted[0]}, {done}. "
                    f"If they lie on their sides, import with Mesh Up Axis set to {other}."
                )
            )

    def _load(self, part: Part) -> None:
        path = part.geometry.path
        if path and path not in self._files and path not in self._faults:
            try:
                self._files[path] = load_mesh_file(path)
            except ModelError as error:
                (problem,) = error.problems
                self._faults[path] = (
                    f"cannot be read ({problem.subject.replace(str(path), path.name)}: {problem.message})"
                )
            else:
                self._notes += (
                    part.place.note(f"a part of {path.name} is left out: {fault.rstrip('.')}.")
                    for fault in self._files[path].faults[:3]
                )
        # Counted before any copies are made.
        if path in self._files:
            self._triangle_count += sum(len(patch.triangles) for patch in self._files[path].patches)
        if self._triangle_count > 2 * MAX_TRIANGLES:
            raise part.place.error(f"the meshes have over {2 * MAX_TRIANGLES:,} triangles in all, which is the limit.")

    def _patches(self, geometry: Geometry) -> list[Patch]:
        """None if it is too small or too large to be meant."""
        if geometry.type != "mesh":
            is_sized = MIN_SIZE < full_size(geometry).max() <= MAX_SIZE
            return [primitive_patch(geometry.type, primitive_size(geometry))] if is_sized else []
        file = self._files[geometry.path]
        matrix = np.diag([*geometry.scale, 1]) @ UP_AXIS_TURNS[file.up_axis if self._is_turned else "Z_UP"]
        patches = [patch.transformed(matrix) for patch in file.patches]
        points = np.concatenate([patch.vertices for patch in patches])
        is_sized = np.ptp(points, axis=0).max() > MIN_SIZE and np.abs(points).max() <= MAX_SIZE / 2
        has_area = is_sized and any(len(Surface(each.vertices, each.triangles).triangles) for each in patches)
        return patches if has_area else []

    def _pieces(self, link: Link, role: str, parts: tuple[Part, ...]) -> tuple[list[Piece], list[Part]]:
        """Those that can be used, and those whose file cannot."""
        pieces, lost = [], []
        for part in parts:
            geometry = part.geometry
            if geometry.type == "mesh" and geometry.path not in self._files:
                lost.append(part)
                continue
            if geometry not in self._made:
                self._made[geometry] = self._patches(geometry)
            patches = self._made[geometry]
            if not patches:
                fault = f"has no size, or is over {MAX_SIZE:g} m"
            elif role == "collision" and sum(len(patch.triangles) for patch in patches) > MAX_MESH_TRIANGLES:
                fault = f"has over {MAX_MESH_TRIANGLES:,} triangles"
            else:
                pieces.append(Piece(part, patches))
                continue
            self._notes.append(part.place.note(f"a {role} of link {link.name} {fault}, and is left out."))
        return pieces, lost

    def _note_lost(self, link: Link, role: str, lost: list[Part], outcome: str) -> None:
        for part in lost:
            fault = self._faults.get(part.geometry.path, "was not found")
            message = f"the {role} mesh {part.geometry.filename} of link {link.name} {fault}, so {outcome}."
            self._notes.append(part.place.note(message))

    def shapes(self, link: Link, *, shows_collisions: bool) -> LinkShapes:
        visuals, lost_visuals = self._pieces(link, "visual", link.visuals)
        collisions, lost_collisions = self._pieces(link, "collision", link.collisions)
        shown, hit = "it is left out", "it is left out"
        if collisions and not visuals and (lost_visuals or shows_collisions):
            look = lost_visuals[0].material if lost_visuals else None
            visuals = [Piece(replace(each.part, material=look), each.patches) for each in collisions]
            shown = "its collision shapes are shown"
        elif visuals and lost_collisions and not collisions:
            collisions = self._pieces(link, "collision", tuple(each.part for each in visuals))[0]
            hit = "its visuals collide"
        self._note_lost(link, "visual", lost_visuals, shown)
        self._note_lost(link, "collision", lost_collisions, hit)
        return LinkShapes(visuals, collisions)


def read_link_shapes(robot: Robot, up_axis: str, notes: list[Problem]) -> dict[str, LinkShapes]:
    reader, has_visuals = _Reader(robot, up_axis, notes), any(link.visuals for link in robot.links.values())
    return {name: reader.shapes(link, shows_collisions=not has_visuals) for name, link in robot.links.items()}
