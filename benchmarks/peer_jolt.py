"""Jolt through culverin, which exposes neither iteration counts, damping nor a sleep switch."""

from importlib.metadata import version
from typing import Any

import culverin as cv
import harness
import numpy as np
from scenes import Scene

SHAPES = dict(box=cv.SHAPE_BOX, sphere=cv.SHAPE_SPHERE, capsule=cv.SHAPE_CAPSULE, cylinder=cv.SHAPE_CYLINDER)
ALONG_Y = ("capsule", "cylinder")


def enlarge(scene: Scene, scale: float) -> None:
    """For loose bodies. Jolt rounds corners by 5 cm, and culverin cannot lower that, so it would count as overlap."""
    scene["gravity"] *= scale
    for b in scene["bodies"]:
        b.update({key: np.multiply(b[key], scale).tolist() for key in ("size", "pos", "vertices") if key in b})


class Jolt:
    name = f"Jolt (culverin {version('culverin')})"
    frame_time = 1 / 60

    def __init__(
        self, scene: Scene, substeps: int = 1, slop: float = 0.02, ccd: bool = False, scale: float = 1
    ) -> None:
        self.substeps, self.scale, count = substeps, scale, len(scene["bodies"])
        enlarge(scene, scale)
        w = self.world = cv.PhysicsWorld(
            settings=dict(
                gravity=(0, 0, -scene["gravity"]),
                num_threads=1,
                penetration_slop=slop,
                max_bodies=count + 16,
                max_pairs=max(65536, 20 * count),
                max_contact_constraints=max(32768, 10 * count),
                temp_allocator_size=2**28,
            )
        )
        self.handles = [self.add_body(b, scene, ccd) for b in scene["bodies"]]
        w.step(0)
        for handle, b in zip(self.handles, scene["bodies"], strict=True):
            if "vel" in b:
                w.set_linear_velocity(handle, *b["vel"])
                w.set_angular_velocity(handle, *b["spin"])
        for j in scene["joints"]:
            pair, anchor = (self.handles[j["a"]], self.handles[j["b"]]), tuple(j["anchor"])
            if j["type"] == "ball":
                w.create_constraint(cv.CONSTRAINT_POINT, *pair, (anchor,))
            elif j["motor"]:
                motor = dict(mode="velocity", target=j["motor"]["speed"], max_force=j["motor"]["max_torque"])
                w.create_constraint(cv.CONSTRAINT_HINGE, *pair, (anchor, tuple(j["axis"])), motor)
            else:
                w.create_constraint(cv.CONSTRAINT_HINGE, *pair, (anchor, tuple(j["axis"])))
        self.dynamic = [h for h, b in zip(self.handles, scene["bodies"], strict=True) if b["mass"]]
        self.rows = [w.get_index(h) for h in self.handles]
        self.is_turned = np.array([[b["shape"] in ALONG_Y] for b in scene["bodies"]])

    def add_body(self, b: Scene, scene: Scene, ccd: bool) -> Any:
        # A pair takes the geometric mean friction and the larger restitution. culverin leaves a mesh at 0.2 and 0.
        surface = dict(friction=scene["friction"], restitution=scene["restitution"], ccd=ccd)
        (x, y, z), (qw, qx, qy, qz) = (s / 2 for s in b["size"]), b["quat"]
        pose = dict(pos=tuple(b["pos"]), rot=(qx, qy, qz, qw))
        if b["shape"] == "mesh":
            vertices, indices = np.array(b["vertices"], np.float32), np.array(b["triangles"], np.uint32)
            return self.world.create_mesh_body(**pose, vertices=vertices.ravel(), indices=indices.ravel())
        if b["shape"] == "hull":
            points = np.array(b["vertices"], np.float32).ravel()
            return self.world.create_convex_hull(**pose, points=points, mass=b["mass"], **surface)
        size = dict(box=(x, y, z), sphere=(x,), capsule=(z - x, x), cylinder=(z, x))[b["shape"]]
        if b["shape"] in ALONG_Y:  # turn 90 degrees about X
            qw, qx, qy, qz = (c * 0.5**0.5 for c in (qw - qx, qw + qx, qy + qz, qz - qy))
        return self.world.create_body(
            pos=tuple(b["pos"]),
            rot=(qx, qy, qz, qw),
            size=size,
            shape=SHAPES[b["shape"]],
            mass=b["mass"] or -1,
            motion=cv.MOTION_DYNAMIC if b["mass"] else cv.MOTION_STATIC,
            category=b["group"],
            mask=b["mask"],
            **surface,
        )

    def step(self) -> None:
        for _ in range(self.substeps):
            self.world.step(self.frame_time / self.substeps)

    def poses(self) -> np.ndarray:
        for handle in self.dynamic:  # keeps bodies awake
            self.world.activate(handle)
        positions = np.frombuffer(self.world.positions, np.float64).reshape(-1, 4)[self.rows, :3] / self.scale
        rotations = np.frombuffer(self.world.rotations, np.float32).reshape(-1, 4)[self.rows]
        qx, qy, qz, qw = rotations.T
        unturned = np.column_stack([qw + qx, qx - qw, qy - qz, qz + qy]) * 0.5**0.5
        return np.hstack([positions, np.where(self.is_turned, unturned, rotations[:, [3, 0, 1, 2]])])


if __name__ == "__main__":
    harness.main(Jolt)
