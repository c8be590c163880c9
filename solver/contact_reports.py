"""What touches what, as of the start of the last substep."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .bodies import Body
from .collision.persistence import add_contact_forces
from .dynamics.world import World
from .jit import zeros
from .math.vectors import Vec3
from .shapes.base import Shape


@dataclass(frozen=True, eq=False)
class Contact:
    """Two shapes within their contact offsets. The arrays have a row per point, in the world.

    Normals point from a to b, and `forces` and `torques` act on b. The torques are those of rolling and
    twisting resistance.
    """

    body_a: Body
    shape_a: Shape
    body_b: Body
    shape_b: Shape
    positions: np.ndarray
    normals: np.ndarray
    gaps: np.ndarray
    forces: np.ndarray
    torques: np.ndarray


class Overlap(NamedTuple):
    sensor_body: Body
    sensor: Shape
    body: Body
    shape: Shape


def _kept(world: World) -> list[tuple[Any, Any]]:
    return [kept for feature in world.features if (kept := feature.kept_contacts())]


def _with_points(world: World, is_sensor: bool) -> tuple[Any, Any, np.ndarray]:
    """The contacts that have points, their points, and each point's contact."""
    contacts = world.detector.contacts[: world.detector.contact_count]
    contacts = contacts[(contacts["point_count"] > 0) & (contacts["is_sensor"] == is_sensor)]
    counts = contacts["point_count"]
    owners = np.repeat(np.arange(len(contacts)), counts)
    places = np.arange(len(owners)) + (contacts["first_point"] - counts.cumsum() + counts)[owners]
    points = world.detector.points[places]
    for kept, own in () if is_sensor else _kept(world):
        owners = np.append(owners, len(contacts) + np.repeat(np.arange(len(kept)), kept["point_count"]))
        contacts, points = np.concatenate([contacts, kept]), np.concatenate([points, own])
    return contacts, points, owners


def _positions_and_forces(world: World, contacts: Any, points: Any, owners: np.ndarray) -> tuple[Any, Any]:
    positions = world.bodies["position"][contacts["body_b"][owners]] + points["arm_b"]
    return positions, points["normal"] * points["normal_force"][:, None] + points["friction_force"]


def contact_points(world: World) -> np.ndarray:
    """For drawing: a row of position, normal and force for each point."""
    world.refresh()
    contacts, points, owners = _with_points(world, is_sensor=False)
    positions, forces = _positions_and_forces(world, contacts, points, owners)
    return np.hstack([positions, points["normal"], forces], dtype=np.float32)


def list_contacts(world: World) -> list[Contact]:
    world.refresh()
    contacts, points, owners = _with_points(world, is_sensor=False)
    bodies, shapes = world.declared_bodies, world.collider_shapes
    positions, forces = _positions_and_forces(world, contacts, points, owners)
    # The parts of a decomposition are colliders of their own.
    members: dict[tuple[Body, Shape, Body, Shape], list[int]] = {}
    sides = contacts[["body_a", "collider_a", "body_b", "collider_b"]][owners].tolist()
    for index, (body_a, a, body_b, b) in enumerate(sides):
        members.setdefault((bodies[body_a], shapes[a], bodies[body_b], shapes[b]), []).append(index)
    arrays = (positions, points["normal"], points["gap"], forces, points["resisting_torque"])
    return [Contact(*pair, *(array[rows] for array in arrays)) for pair, rows in members.items()]


def sum_contact_forces(world: World) -> np.ndarray:
    detector, forces = world.detector, zeros(Vec3, len(world.bodies))
    add_contact_forces(detector.contacts, detector.contact_count, detector.points, forces)
    for contacts, points in _kept(world):
        add_contact_forces(contacts, len(contacts), points, forces)
    return forces["lanes"][: world.model_body_count]


def list_overlaps(world: World) -> list[Overlap]:
    contacts, points, owners = _with_points(world, is_sensor=True)
    colliders, overlaps = world.detector.colliders, []
    for pair in contacts[["collider_a", "collider_b"]][np.unique(owners[points["gap"] < 0])].tolist():
        sensor, other = pair if colliders["is_sensor"][pair[0]] else pair[::-1]
        sensor_body, body = (world.declared_bodies[colliders["body"][side]] for side in (sensor, other))
        overlaps.append(Overlap(sensor_body, world.collider_shapes[sensor], body, world.collider_shapes[other]))
    return list(dict.fromkeys(overlaps))
