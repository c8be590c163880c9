"""Rapier (32-bit floats). `substeps` is its num_solver_iterations; `steps` splits the whole frame."""

from importlib.metadata import version
from typing import Any

import harness
import numpy as np
import rapier3d as rp
from scenes import Scene


def collider(b: Scene, scene: Scene) -> Any:
    x, y, z = (s / 2 for s in b["size"])
    if b["shape"] == "box":
        c = rp.Collider.cuboid(x, y, z)
    elif b["shape"] == "hull":
        c = rp.Collider.convex_hull(np.array(b["vertices"], np.float32))
    elif b["shape"] == "mesh":
        c = rp.Collider.trimesh(np.array(b["vertices"], np.float32), np.array(b["triangles"], np.uint32))
    elif b["shape"] == "sphere":
        c = rp.Collider.ball(x)
    elif b["shape"] == "capsule":
        c = rp.Collider.capsule_z(z - x, x)
    else:
        c = rp.Collider.cylinder(z, x).rotation((np.pi / 2, 0, 0))
    groups = rp.InteractionGroups(rp.Group(b["group"]), rp.Group(b["mask"]))
    # A pair takes the means.
    c = c.friction(scene["friction"]).restitution(scene["restitution"])
    return c.mass(b["mass"] or 1).collision_groups(groups)


def pose(b: Scene) -> Any:
    return rp.Isometry3(tuple(b["pos"]), rp.Rotation3.from_quaternion(*b["quat"]))


class Rapier:
    name = f"Rapier {version('rapier3d')}"
    frame_time = 1 / 60

    def __init__(
        self, scene: Scene, steps: int = 1, substeps: int = 4, pgs: int = 1, contact_hz: float = 0, **parameters: Any
    ) -> None:
        w = self.world = rp.PhysicsWorld(gravity=(0, 0, -scene["gravity"]))
        w.set_num_threads(1)
        p, self.steps, self.handles = w.integration_parameters, steps, list[Any]()
        p.dt, p.num_solver_iterations, p.num_internal_pgs_iterations = self.frame_time / steps, substeps, pgs
        if contact_hz:
            p.contact_softness = p.static_contact_softness = rp.SpringCoefficients(contact_hz, 10)
        for key, value in parameters.items():
            setattr(p, key, value)
        for b in scene["bodies"]:
            body = (rp.RigidBody.dynamic() if b["mass"] else rp.RigidBody.fixed()).position(pose(b)).can_sleep(False)
            if "vel" in b:
                body = body.linvel(tuple(b["vel"])).angvel(tuple(b["spin"]))
            self.handles.append(w.add_body(body, colliders=[collider(b, scene)]))
        for j in scene["joints"]:
            x, y, z = j["axis"]  # a hinge turns about its frame's X
            frame = rp.Isometry3(tuple(j["anchor"]), rp.Rotation3.from_quaternion(1 + x, 0, -z, y))
            axes = (
                rp.JointAxesMask.LOCKED_SPHERICAL_AXES if j["type"] == "ball" else rp.JointAxesMask.LOCKED_REVOLUTE_AXES
            )
            a, b = (pose(scene["bodies"][j[side]]).inverse() * frame for side in "ab")
            joint = rp.GenericJointBuilder(axes).local_frame1(a).local_frame2(b).contacts_enabled(False)
            if j["motor"]:
                joint = joint.motor_velocity(rp.JointAxis.ANG_X, j["motor"]["speed"], 1e6)
                joint = joint.motor_max_force(rp.JointAxis.ANG_X, j["motor"]["max_torque"])
            w.impulse_joints.insert(self.handles[j["a"]], self.handles[j["b"]], joint.build())

    def step(self) -> None:
        for _ in range(self.steps):
            self.world.step()

    def poses(self) -> np.ndarray:
        bodies = [self.world.rigid_bodies[h] for h in self.handles]
        poses = np.array([(*b.translation.to_tuple(), *b.rotation.to_tuple()) for b in bodies])
        if not all(b.is_enabled for b in bodies):  # Rapier disables a body that went non-finite
            poses[:] = np.nan
        return poses[:, [0, 1, 2, 6, 3, 4, 5]]


if __name__ == "__main__":
    harness.main(Rapier)
