"""What a rig is to be, worked out in full before anything in Blender is touched. All values are in SI."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from ...solver import Body, Material, Problem
from ...solver.math import poses
from ..archive.contents import Archive, Control, Paint
from ..archive.moves import pose_of

# By the names of Blender's properties. A value is a plain one, a `Draft` to point at, `Keyed`, `Items`, the `Values`
# of a group, or a function of the `Writer` that gives one. None or infinity turns the property's `use_` switch off.
Values = dict[str, Any]


class Items(dict[str, Values]):
    """Those of a collection property, by keys that stay the same when the archive changes."""


class Keyed(NamedTuple):
    """A value at each of these times, which count steps. Unless it `holds`, it runs smoothly between them."""

    times: np.ndarray
    values: np.ndarray
    holds: bool


@dataclass(eq=False, kw_only=True)
class MeshDraft:
    vertices: np.ndarray
    triangles: np.ndarray
    paints: list[Draft | None] = field(default_factory=list)
    paint_indices: np.ndarray | None = None
    is_smooth: np.ndarray | None = None
    # For each vertex, which convex part it belongs to.
    parts: np.ndarray | None = None
    # Where the vertices are at later times.
    poses: list[np.ndarray] = field(default_factory=list)
    pose_times: np.ndarray | None = None


@dataclass(eq=False, kw_only=True)
class CurveDraft:
    points: np.ndarray
    is_closed: bool
    is_smooth: bool = False
    normals: np.ndarray | None = None


@dataclass(eq=False, kw_only=True)
class Draft:
    """A data-block. A DRAWN object has a mesh that Drawbar writes, and `first` is set only when it is made."""

    key: str
    name: str
    kind: Literal["OBJECT", "DRAWN", "MATERIAL", "GROUP", "SCENE"] = "OBJECT"
    values: Values = field(default_factory=dict)
    first: Values = field(default_factory=dict)
    parent: Draft | None = None
    data: MeshDraft | CurveDraft | None = None
    paint: Paint | None = None
    is_hidden: bool = False

    @property
    def settings(self) -> Values:
        return self.values.setdefault("drawbar", {})

    def place(self, pose: np.ndarray) -> None:
        """In its parent's frame."""
        self.values |= {"rotation_mode": "QUATERNION", "location": pose[:3], "rotation_quaternion": pose[3:]}


def fields_of(part: Any, *names: str, without: tuple[str, ...] = ()) -> Values:
    """These fields of a dataclass, or else all, for properties of the same names."""
    values = {name: getattr(part, name) for name in names or vars(part) if name not in without}
    return {name: fields_of(own) if hasattr(own, "__dataclass_fields__") else own for name, own in values.items()}


def local_pose(body: Body | None, position: Any, orientation: Any) -> np.ndarray:
    return poses.compose(poses.invert(pose_of(body)), poses.pose(position, orientation))


def local_direction(body: Body, direction: Any) -> np.ndarray:
    return poses.rotate(poses.invert(pose_of(body))[3:], np.asarray(direction, float))


class Plan:
    """The drafts of an archive's rig."""

    def __init__(self, archive: Archive) -> None:
        self.archive, self.model = archive, archive.model
        self.drafts: list[Draft] = []
        self.problems: list[Problem] = []
        self.scene = Draft(key="scene", name=archive.name, kind="SCENE")
        # By the part of the model that each stands for. A shape has one only if it has an object of its own.
        self.objects: dict[Any, Draft] = {}
        # These have a contact material, so shapes cannot have their values as their own.
        self._paired = {side for pair in self.model.contact_materials for side in (pair.first, pair.second)}
        self._shared: dict[Any, Draft] = {}
        self._counts: Counter[str] = Counter()
        self._controls: dict[Any, list[Control]] = {}
        for control in archive.controls:
            self._controls.setdefault(control.target, []).append(control)

    def add(self, role: str, name: str, **fields: Any) -> Draft:
        """Parts of one role and name are told apart by their order."""
        key = f"{role}:{name}"
        self._counts[key] += 1
        draft = Draft(key=key + f"#{self._counts[key]}" * (self._counts[key] > 1), name=name or role.title(), **fields)
        self.drafts.append(draft)
        return draft

    def warn(self, subject: Any, message: str) -> None:
        self.problems.append(Problem(getattr(subject, "name", type(subject).__name__), message, is_error=False))

    def take(self, target: Any, call: str = "set", part: Any = None) -> list[Control]:
        """The controls that make this call, which are then no longer left over."""
        own = self._controls.get(target, [])
        taken = [control for control in own if control.call == call and control.part == part]
        if taken:
            self._controls[target] = [control for control in own if control not in taken]
        return [control for control in taken if np.size(control.steps)]

    @property
    def left_over(self) -> list[Control]:
        return [control for own in self._controls.values() for control in own]

    def _material(self, name: str, identity: Any, is_free: Any) -> Draft:
        """One of Blender's materials can be both a paint and a substance."""
        if identity not in self._shared:
            named = self._shared.get(name)
            draft = named if named and is_free(named) else self.add("material", name, kind="MATERIAL")
            self._shared[identity] = draft
            self._shared.setdefault(name, draft)
        return self._shared[identity]

    def material(self, material: Material) -> Draft:
        draft = self._material(material.name, material, lambda named: not named.values)
        draft.settings.update(fields_of(material, without=("name",)))
        return draft

    def paint(self, paint: Paint) -> Draft:
        draft = self._material(paint.name, paint, lambda named: not named.paint)
        draft.paint = paint
        return draft

    def substance(self, material: Material, *own: str) -> Values:
        """`own` are the fields that the holder has properties for, besides friction."""
        if material.name or material in self._paired or (material.restitution and "restitution" not in own):
            return {"material": self.material(material)}
        return fields_of(material, "friction", "static_friction", *own)

    def group(self, name: str) -> Draft:
        if ("group", name) not in self._shared:
            self._shared["group", name] = self.add("group", name, kind="GROUP")
        return self._shared["group", name]

    def join_groups(self, draft: Draft, names: Any) -> None:
        for name in sorted(names):
            draft.settings.setdefault("groups", Items())[name] = {"group": self.group(name)}
