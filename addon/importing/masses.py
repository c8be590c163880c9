"""Decides which links are bodies, and repairs or estimates their masses.

Links that fixed joints hold together are a group. A link without mass is no body, and rides on one of its group.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...solver import Material, Problem
from ...solver.bodies import MassProperties
from ...solver.geometry.hull import convex_hull
from ...solver.geometry.solids import Solid, centred_solid, enclosed_solid, joined_solid, revolved_solid
from ...solver.geometry.surface import Surface
from ...solver.limits import MAX_MASS, MIN_MASS
from ..formats.robot import Link, Robot
from .blender_meshes import joined
from .link_shapes import LinkShapes, Piece, primitive_size

# Of the mass that they move, for a moving link with nothing to estimate from; and of its group's, for a first link
# that is a body only so that the others can be its children.
_DUMMY_SHARE, _FRAME_SHARE = 1e-3, 1e-8
# A repaired tensor's least moment over its largest. Settings hold single precision, and must stay valid in it.
_LEAST_MOMENT, _LEAST_KEPT_MOMENT, _TRIANGLE_SLACK = 1e-4, 1e-6, 1.0009


@dataclass(frozen=True)
class Masses:
    # For the links that are bodies. A static one may have none.
    bodies: dict[str, MassProperties | None]
    # For each link, the body that bears its shapes and its joints.
    hosts: dict[str, str]
    static: set[str]
    estimated: set[str]


def _solid_of(piece: Piece) -> Solid:
    geometry = piece.part.geometry
    if geometry.type == "box":
        solid = centred_solid(primitive_size(geometry).prod(), primitive_size(geometry) ** 2 / 12)
    elif geometry.type == "cylinder":
        width, _, height = primitive_size(geometry)
        solid = revolved_solid(width / 2, width / 2, height, width / 2)
    else:
        surface = Surface(*joined(piece.patches))
        hull = None if surface.topology.is_closed else convex_hull(surface.vertices)
        solid = enclosed_solid(hull.vertices[hull.triangles]) if hull else surface.solid
    turn = piece.part.origin.matrix()[:3, :3]
    return Solid(solid.volume, turn @ solid.centroid + piece.part.origin.xyz, turn @ solid.spread @ turn.T)


def _physical(tensor: np.ndarray) -> np.ndarray | None:
    """The tensor itself if a body can have it, or with its least moment raised, or None if that would not do."""
    if not np.abs(tensor).max() < 1e30:
        return None
    (least, middle, most), axes = np.linalg.eigh(tensor)
    if least > max(1e-29, _LEAST_KEPT_MOMENT * most) and most <= _TRIANGLE_SLACK * (least + middle):
        return tensor
    if middle <= max(1e-24, _LEAST_MOMENT * most) or least < -_LEAST_MOMENT * most:
        return None
    return axes * (max(most - middle, _LEAST_MOMENT * most), middle, most) @ axes.T


def _ball(mass: float, radius: float | None = None) -> MassProperties:
    """By default as dense as water."""
    mass = max(mass, 2 * MIN_MASS)
    radius = radius or (3 * mass / (4 * np.pi * Material.density)) ** (1 / 3)
    return MassProperties(mass, np.zeros(3), 0.4 * mass * radius**2 * np.eye(3))


def _from_shapes(shapes: LinkShapes, mass: float | None = None) -> MassProperties | None:
    if not (pieces := shapes.collisions or shapes.visuals):
        return None
    volume, centroid, spread = joined_solid([*map(_solid_of, pieces)])
    mass = mass or float(np.clip(volume * Material.density, 2 * MIN_MASS, MAX_MASS / 2))
    inertia = _physical((np.trace(spread) * np.eye(3) - spread) * mass / volume)
    return MassProperties(mass, centroid, _ball(mass).inertia if inertia is None else inertia)


def _declared(link: Link, shapes: LinkShapes, notes: list[Problem]) -> MassProperties | None:
    if link.inertial is None or not MIN_MASS <= np.float32(min(link.inertial.mass, 1e30)).item() <= MAX_MASS:
        return None
    mass, frame, given = link.inertial.mass, link.inertial.origin.matrix(), np.array(link.inertial.inertia)
    tensor = _physical(given)
    if tensor is None:
        estimate = _from_shapes(shapes, mass)
        source = "that of its shapes" if estimate else "that of a ball of water"
        fault = "an inertia that no body can have" if given.any() else "no inertia"
        notes.append(link.place.note(f"link {link.name} has {fault}, so it gets {source} at its mass."))
        return MassProperties(mass, frame[:3, 3], (estimate or _ball(mass)).inertia)
    if tensor is not given:
        before, after = (np.linalg.eigvalsh(each)[0] for each in (given, tensor))
        notes.append(
            link.place.note(
                f"link {link.name} has an inertia that no body can have, "
                f"so its least moment is raised from {before:.3g} to {after:.3g} kg·m²."
            )
        )
    return MassProperties(mass, frame[:3, 3], frame[:3, :3] @ tensor @ frame[:3, :3].T)


def _lack(link: Link) -> str:
    return f"link {link.name} has " + (f"a mass of {link.inertial.mass:g} kg" if link.inertial else "no mass")


def _groups(robot: Robot) -> dict[str, list[str]]:
    """By their first links."""
    group_of = {robot.root: [robot.root]}
    for joint in robot.joints.values():
        group_of[joint.child] = group_of[joint.parent] if joint.type == "fixed" else []
        group_of[joint.child].append(joint.child)
    return {group[0]: group for group in group_of.values()}


def _weigh_dummies(robot: Robot, dummies: list[str], masses: dict[str, MassProperties], notes: list[Problem]) -> None:
    """Each is small beside what it carries, or else beside the lightest link."""
    carried = {name: masses[name].mass if name in masses else 0.0 for name in robot.links}
    for joint in reversed(robot.joints.values()):
        carried[joint.parent] += carried[joint.child]
    lightest = min((each.mass for each in masses.values()), default=1 / _DUMMY_SHARE)
    radii = [np.sqrt(np.trace(each.inertia) / (1.2 * each.mass)) for each in masses.values()]
    for name in dummies:
        masses[name] = _ball(_DUMMY_SHARE * (carried[name] or lightest), float(np.median(radii or [0.05])))
        link = robot.links[name]
        notes.append(link.place.note(f"{_lack(link)} and no shape, yet moves, so it gets {masses[name].mass:.3g} kg."))


def _hosts(robot: Robot, groups: Mapping[str, list[str]], masses: Mapping[str, MassProperties]) -> dict[str, str]:
    hosts = {first: next((name for name in group if name in masses), first) for first, group in groups.items()}
    for joint in robot.joints.values():
        hosts.setdefault(joint.child, joint.child if joint.child in masses else hosts[joint.parent])
    return hosts


def plan_masses(robot: Robot, shapes: Mapping[str, LinkShapes], fixed_base: bool, notes: list[Problem]) -> Masses:
    groups, dummies = _groups(robot), []
    masses = {name: own for name, link in robot.links.items() if (own := _declared(link, shapes[name], notes))}
    base, declared = groups[robot.root], set(masses)
    is_world = robot.root == "world" and not any(name in masses or shapes[name].collisions for name in base)
    static = set(base) if fixed_base or is_world else set()
    for first, group in groups.items():
        if first not in static and masses.keys().isdisjoint(group):
            for link in (robot.links[name] for name in group):
                if estimate := _from_shapes(shapes[link.name]):
                    masses[link.name] = estimate
                    message = (
                        f"{_lack(link)}, so it gets {estimate.mass:.3g} kg, which is its shapes filled with water."
                    )
                    notes.append(link.place.note(message))
            dummies += [first] * masses.keys().isdisjoint(group)
    _weigh_dummies(robot, dummies, masses, notes)
    hosts = _hosts(robot, groups, masses)
    for name, link in robot.links.items():
        if name not in masses and (link.inertial or shapes[name].collisions or shapes[name].visuals):
            reason = "it stands still" if name in static else f"it is fixed to {hosts[name]}"
            notes.append(link.place.note(f"{_lack(link)}, and gets none, since {reason}."))
    bodies: dict[str, MassProperties | None] = dict(masses)
    for first in (first for first in groups if first not in masses):
        host = None if first in static else masses[hosts[first]]
        bodies[first] = host and _ball(_FRAME_SHARE * host.mass, np.sqrt(np.trace(host.inertia) / host.mass))
    return Masses(bodies, hosts, static, masses.keys() - declared)
