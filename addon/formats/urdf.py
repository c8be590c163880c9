"""Reads URDF and xacro files."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from ...solver.problems import Problem
from .files import Place, quoted
from .limits import MAX_LINK_PARTS, MAX_LINKS, MAX_ROBOT_BYTES
from .markup import Element, read_xml, to_text
from .meshes import Appearance
from .resources import Finder
from .robot import ONE_AXIS_TYPES, Geometry, Inertial, Joint, JointType, Link, Mimic, Part, Robot
from .urdf_tree import arrange, settle_mimics
from .urdf_values import child, children, number, numbers, origin_of, required_text, text
from .xacro_files import expand_xacro

_TENSOR = (("ixx", "ixy", "ixz"), ("ixy", "iyy", "iyz"), ("ixz", "iyz", "izz"))


def _inertial(element: Element | None) -> Inertial | None:
    if element is None:
        return None
    tensor = child(element, "inertia")
    return Inertial(
        origin=origin_of(element),
        mass=number(child(element, "mass"), "value", 0.0, limit=None),
        inertia=tuple(tuple(number(tensor, name, 0.0, limit=None) for name in row) for row in _TENSOR),
    )


def _joined_link(joint: Element, role: str) -> str:
    element = child(joint, role)
    if element is None:
        raise joint.place.error(f"joint {text(joint, 'name')} has no <{role}>. Give it one.")
    return required_text(element, "link")


def _joint(element: Element, notes: list[Problem]) -> Joint:
    name = required_text(element, "name")
    kind: Any = required_text(element, "type").lower().replace("ball", "spherical")
    if kind not in get_args(JointType):
        types = ", ".join(get_args(JointType))
        raise element.place.error(f"joint {name} has the type {quoted(text(element, 'type'))}. Choose from {types}.")
    joint = Joint(
        name=name,
        type=kind,
        parent=_joined_link(element, "parent"),
        child=_joined_link(element, "child"),
        origin=origin_of(element),
        place=element.place,
    )
    if kind not in (*ONE_AXIS_TYPES, "planar"):
        return joint
    axis = numbers(child(element, "axis"), "xyz", 3) or joint.axis
    if math.hypot(*axis) < 1e-12:
        notes.append(element.place.note(f"joint {name} has an axis of no length, so it has URDF's default, X."))
        axis = joint.axis
    limit, dynamics, mimic = (child(element, tag) for tag in ("limit", "dynamics", "mimic"))
    if mimic is not None:
        leader = Mimic(required_text(mimic, "joint"), number(mimic, "multiplier", 1.0), number(mimic, "offset", 0.0))
        joint = replace(joint, mimic=leader)
    return replace(
        joint,
        axis=tuple(part / math.hypot(*axis) for part in axis),
        **{key: number(limit, key, limit=math.inf) for key in ("lower", "upper", "effort", "velocity")},
        **{key: number(dynamics, key, 0.0, limit=1e18) for key in ("damping", "friction")},
    )


class _LinkReader:
    def __init__(self, root: Element, finder: Finder, notes: list[Problem]) -> None:
        self._finder, self._notes, self._part_count = finder, notes, 0
        # A material that one visual defines, any other may name.
        visuals = (visual for link in children(root, "link") for visual in children(link, "visual"))
        defined = [each for holder in (root, *visuals) for each in children(holder, "material") if len(each)]
        self._materials = {text(each, "name"): each for each in reversed(defined) if text(each, "name")}

    def _material(self, element: Element | None) -> Appearance | None:
        if element is None:
            return None
        name = text(element, "name")
        element = element if len(element) else self._materials.get(name, element)
        color, texture = numbers(child(element, "color"), "rgba", 4, 3), text(child(element, "texture"), "filename")
        if not (color or texture):
            if name:
                self._notes.append(element.place.file_note(f"the material {name} has no colour or texture."))
            return None
        path = self._finder.find(texture, element.place.file) if texture else None
        return Appearance(name, color and (*color, 1.0)[:4], texture or None, path)

    def _geometry(self, element: Any) -> Geometry | None:
        def needed(name: str, count: int) -> Any:
            required_text(element, name)
            return numbers(element, name, count)

        match element.tag.lower().removeprefix("drake:"):
            case "box":
                return Geometry(type="box", size=needed("size", 3))
            case "sphere":
                return Geometry(type="sphere", radius=needed("radius", 1)[0])
            case "cylinder" | "capsule" as kind:
                return Geometry(type=kind, radius=needed("radius", 1)[0], length=needed("length", 1)[0])
            case "mesh":
                name, scale = text(element, "filename"), numbers(element, "scale", 3, 1) or (1.0,)
                path = self._finder.find(name, element.place.file)
                return Geometry(type="mesh", filename=name, path=path, scale=(scale * 3)[:3])
        return None

    def _parts(self, link: Element, tag: str) -> tuple[Part, ...]:
        parts = []
        for element in children(link, tag):
            self._part_count += 1
            if self._part_count > MAX_LINK_PARTS:
                raise element.place.error(
                    f"there are over {MAX_LINK_PARTS:,} visuals and collisions, which is the limit."
                )
            shapes: list[Any] = [shape for holder in children(element, "geometry") for shape in holder]
            if geometry := next(filter(None, map(self._geometry, shapes)), None):
                material = self._material(child(element, "material")) if tag == "visual" else None
                name, origin = text(element, "name"), origin_of(element)
                parts.append(
                    Part(name=name, origin=origin, geometry=geometry, material=material, place=shapes[0].place)
                )
            else:
                what = f"is a <{shapes[0].tag}>, which URDF does not have" if shapes else "has no geometry"
                self._notes.append(element.place.note(f"a {tag} of link {text(link, 'name')} {what}, and is left out."))
        return tuple(parts)

    def read(self, element: Element) -> Link:
        return Link(
            name=required_text(element, "name"),
            inertial=_inertial(child(element, "inertial")),
            visuals=self._parts(element, "visual"),
            collisions=self._parts(element, "collision"),
            place=element.place,
        )


def _by_name(items: list[Any], kind: str) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for item in items:
        if (first := named.setdefault(item.name, item)) is not item:
            where = f"line {first.place.line} of {first.place.file.name}"
            raise item.place.error(f"there is already a {kind} named {item.name}, on {where}. Rename one.")
    return named


def _share_out_xml(root: Element, links: dict[str, Link], joints: dict[str, Joint]) -> str:
    """Gives each link and joint its own elements, and returns the rest."""
    pieces: dict[tuple[str, str], list[str]] = {("link", name): [] for name in links}
    pieces |= {("joint", name): [] for name in joints}
    rest: list[str] = []
    element: Any
    for element in sorted(root, key=lambda element: element.tag.lower() not in ("link", "joint")):
        tag, reference = element.tag.lower(), text(element, "reference")
        driven = text(child(element, "joint"), "name") if tag == "transmission" else ""
        owners = ((tag, text(element, "name")), ("link", reference), ("joint", reference or driven))
        next((pieces[owner] for owner in owners if owner in pieces), rest).append(to_text(element))
    for (kind, name), own in pieces.items():
        items: dict[str, Any] = links if kind == "link" else joints
        items[name] = replace(items[name], xml="\n".join(own))
    return "\n".join(rest)


def _check_is_robot(root: Element) -> None:
    if root.tag.lower() != "robot":
        raise root.place.error(f"it starts with <{root.tag}>, not <robot>, so it is not URDF.")
    if not children(root, "link"):
        raise root.place.error("it has no links. If it only defines macros, import the file that uses them.")
    if max(len(children(root, tag)) for tag in ("link", "joint")) > MAX_LINKS:
        raise root.place.error(f"it has more than {MAX_LINKS:,} links or joints, which is the limit.")


def read_urdf(
    path: str | os.PathLike[str],
    *,
    package_root: str | os.PathLike[str] | None = None,
    arguments: Mapping[str, object] | None = None,
) -> Robot:
    """Read a URDF or xacro file, and find the files that it names. Raises `ModelError` with the file and line.

    `package_root` is a package's folder, or a folder of packages. `arguments` are xacro's.
    """
    file, notes = Path(path), list[Problem]()
    if package_root and not Path(package_root).is_dir():
        raise Place(Path(package_root)).error("the package root is not a folder. Choose one, or none.")
    root = read_xml(file, MAX_ROBOT_BYTES)
    finder = Finder(file, Path(package_root) if package_root else None)
    given = {
        name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in (arguments or {}).items()
    }
    root = expand_xacro(root, finder, given, notes)
    _check_is_robot(root)
    links = _by_name([*map(_LinkReader(root, finder, notes).read, children(root, "link"))], "link")
    joints = _by_name([_joint(element, notes) for element in children(root, "joint")], "joint")
    top, ordered = arrange(links, joints, notes)
    joints = {joint.name: joint for joint in ordered}
    settle_mimics(joints, notes)
    other_xml = _share_out_xml(root, links, joints)
    return Robot(
        name=text(root, "name") or file.name.partition(".")[0],
        root=top,
        links={name: links[name] for name in (top, *(joint.child for joint in ordered))},
        joints=joints,
        other_xml=other_xml,
        notes=tuple(dict.fromkeys(notes)),
    )
