"""Translates bodies, and the animation that moves them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import Body, Motion, Simulation
from ..animation import POSE_PATHS, is_animated
from ..dependencies import all_pose_inputs, pose_inputs, poses_read_by_drivers
from ..properties import body_settings, is_baked, is_body
from ..sampling import POSE, Source
from ..transforms import axes, lineage, moves_in_parent, own_constraints, pose_in_si, rigid_part, stretch_part
from .rig import Rig, SimulatedObject
from .shapes import translate_shapes
from .start import Start

_FOLLOW = "drawbar.body.follow_animation"


@dataclass
class _Follower:
    obj: bpy.types.Object
    body: Body
    carrier: bpy.types.Object | None
    can_let_go: bool


@dataclass
class _Followers:
    """The bodies that follow their animation. Each reads as a flag and a pose."""

    metres_per_unit: float
    members: list[_Follower] = field(default_factory=list)

    @property
    def sources(self) -> Sequence[Source]:
        poses = [(obj, POSE) for member in self.members for obj in (member.obj, member.carrier) if obj]
        return poses + [(member.obj, _FOLLOW) for member in self.members if member.can_let_go]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        values: list[float] = []
        for member in self.members:
            evaluated = member.obj.evaluated_get(depsgraph)
            frame = rigid_part(evaluated.matrix_world)
            if member.carrier:
                frame = rigid_part(member.carrier.evaluated_get(depsgraph).matrix_world).inverted_safe() @ frame
            position, orientation = pose_in_si(frame, self.metres_per_unit)
            values += (not member.can_let_go or body_settings(evaluated).follow_animation, *position, *orientation)
        return values

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        follows = before[::8] != 0
        following = []
        for member, is_following in zip(self.members, follows.tolist(), strict=True):
            if member.can_let_go:
                simulation.body(member.body).motion = Motion.KINEMATIC if is_following else Motion.DYNAMIC
            if is_following:
                following.append(member.body)
        simulation.set_targets(following, after.reshape(-1, 8)[follows, 1:])


def make_body(rig: Rig, start: Start, obj: bpy.types.Object) -> Body:
    settings, matrix, metres = body_settings(obj), start.matrices[obj], rig.metres_per_unit
    body = Body(name=obj.name, motion=Motion(settings.motion))
    if not np.isfinite(np.array(matrix)).all() or min(axis.length for axis in axes(matrix)) == 0:
        rig.fail(obj, "its scale is zero, or its transform is not a number. Correct it, or its parent's.")
        start.matrices[obj] = Matrix.Identity(4)
        return body
    body.position, body.orientation = pose_in_si(rigid_part(matrix), metres)
    translate_shapes(rig, start, obj, body)
    body.velocity, body.angular_velocity = (settings.velocity * metres).to_tuple(), settings.angular_velocity[:]
    if body.motion == Motion.DYNAMIC:
        stretch = stretch_part(matrix)
        if settings.use_mass:
            body.mass = settings.mass
        if settings.use_center_of_mass:
            body.center_of_mass = (stretch @ settings.center_of_mass * metres).to_tuple()
        if settings.use_inertia:
            (xx, yy, zz), (xy, xz, yz) = settings.inertia, settings.inertia_products
            mirror = -1 if stretch.is_negative else 1
            body.inertia = ((xx, mirror * xy, mirror * xz), (mirror * xy, yy, yz), (mirror * xz, yz, zz))
    return body


def _is_simulated(obj: bpy.types.Object) -> bool:
    """Dynamic, or kinematic with nothing to follow but its own velocity."""
    if not is_body(obj):
        return False
    settings = body_settings(obj)
    if settings.motion == "KINEMATIC" and any((*settings.velocity, *settings.angular_velocity)):
        return not any(moves_in_parent(link) or (link != obj and _is_simulated(link)) for link in lineage(obj))
    return settings.motion == "DYNAMIC"


def _check_simulated(rig: Rig, obj: bpy.types.Object) -> None:
    if not obj.is_editable:
        rig.fail(obj, "it is linked from another file, so it cannot be moved. Make a library override.")
    if obj.rigid_body and rig.scene.rigidbody_world and rig.scene.rigidbody_world.enabled:
        rig.fail(obj, "it is also one of Blender's own rigid bodies. Remove that in the Physics tab.")


def _follow(rig: Rig, obj: bpy.types.Object, body: Body, followers: _Followers, *, can_let_go: bool) -> None:
    carrier = next((link for link in lineage(obj.parent) if link in rig.simulated), None)
    links = list(takewhile(lambda link: link != carrier, lineage(obj)))
    if not (can_let_go or carrier or any(map(moves_in_parent, links))):
        return
    inputs = {source for link in links for source in pose_inputs(link)} | poses_read_by_drivers(obj, _FOLLOW)
    rig.fail_if_simulated(obj, all_pose_inputs(inputs))
    if carrier and any(map(own_constraints, links)):
        rig.warn(obj, f"its constraints see {carrier.name} at rest, not as simulated. Use keys or a joint instead.")
    if not can_let_go:
        body.motion = Motion.KINEMATIC
    body.carrier = rig.bodies[carrier] if carrier else None
    followers.members.append(_Follower(obj, body, carrier, can_let_go))


def carrier_of(rig: Rig, start: Start, obj: bpy.types.Object) -> Body | None:
    """The body that moves as the object does: the nearest above it, or one made to follow its animation."""
    links = list(takewhile(lambda link: link not in rig.bodies, lineage(obj)))
    if not any(map(moves_in_parent, links)):
        return next((rig.bodies[link] for link in lineage(obj) if link in rig.bodies), None)
    if obj not in rig.stand_ins:
        position, orientation = pose_in_si(rigid_part(start.matrices[obj]), rig.metres_per_unit)
        body = Body(name=obj.name, motion=Motion.KINEMATIC, position=position, orientation=orientation)
        followers = _Followers(rig.metres_per_unit)
        _follow(rig, obj, body, followers, can_let_go=False)
        rig.stand_ins[obj] = body
        rig.model.bodies.append(body)
        rig.controls.append(followers)
    return rig.stand_ins[obj]


def translate_bodies(rig: Rig, start: Start) -> None:
    for obj in filter(is_body, rig.objects):
        rig.bodies[obj] = make_body(rig, start, obj)
        has_animated_scale = is_animated(obj, "scale")
        if has_animated_scale or (not _is_simulated(obj) and any(is_animated(link, "scale") for link in lineage(obj))):
            rig.warn(obj, "its scale, or a parent's, is animated, but its shapes keep their first size.")
        if _is_simulated(obj):
            _check_simulated(rig, obj)
            stretch, scale = stretch_part(start.matrices[obj]), start.value(obj, "scale").copy()
            rig.simulated[obj] = SimulatedObject(obj, len(rig.model.bodies), stretch, scale, has_animated_scale)
        rig.model.bodies.append(rig.bodies[obj])
    rig.gauges["contact_forces"] = Simulation.contact_forces
    if any(shape.is_sensor for body in rig.model.bodies for shape in body.shapes):
        rig.gauges["overlaps"] = Simulation.overlaps
    followers = _Followers(rig.metres_per_unit)
    for obj, body in rig.bodies.items():
        if obj not in rig.simulated:
            _follow(rig, obj, body, followers, can_let_go=False)
        elif body.motion == Motion.DYNAMIC and (body_settings(obj).follow_animation or is_animated(obj, _FOLLOW)):
            _follow(rig, obj, body, followers, can_let_go=True)
        elif not is_baked(obj) and (is_animated(obj, POSE_PATHS) or own_constraints(obj)):
            rig.warn(
                obj,
                "its keys, drivers and constraints only set where it starts. To follow them, turn on Follow Animation.",
            )
    if followers.members:
        rig.controls.append(followers)
