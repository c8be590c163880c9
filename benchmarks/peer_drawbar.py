"""Drawbar, through its public solver API at its default settings."""

from __future__ import annotations

from typing import Any

import harness
import numpy as np
from drawbar import solver

_JOINTS = {"hinge": solver.Hinge, "prismatic": solver.Prismatic, "ball": solver.Ball, "lock": solver.Lock}


def _filter_name(body: dict[str, Any]) -> str:
    return f"{body['group']}/{body['mask']}"


def _shape(body: dict[str, Any], material: solver.Material) -> solver.Shape:
    x, y, z = body["size"]
    common: dict[str, Any] = {"material": material, "groups": (_filter_name(body),)}
    if body["shape"] == "box":
        return solver.Box(size=(x, y, z), **common)
    if body["shape"] == "hull":
        return solver.ConvexHull(points=body["vertices"], **common)
    if body["shape"] == "mesh":
        return solver.TriangleMesh(vertices=body["vertices"], triangles=body["triangles"], **common)
    if body["shape"] == "sphere":
        return solver.Sphere(radius=x / 2, **common)
    return {"capsule": solver.Capsule, "cylinder": solver.Cylinder}[body["shape"]](radius=x / 2, height=z, **common)


def _z_along(axis: list[float]) -> tuple[float, float, float, float]:
    x, y, z = np.divide(axis, np.linalg.norm(axis))
    return (1 + z, -y, x, 0.0) if z > -1 + 1e-12 else (0.0, 1.0, 0.0, 0.0)


def _joint(index: int, joint: dict[str, Any], bodies: list[solver.Body]) -> solver.Joint:
    motor = joint.get("motor")
    drive = {"target_speed": solver.TargetSpeed(speed=motor["speed"], max_force=motor["max_torque"])} if motor else {}
    return _JOINTS[joint["type"]](
        name=f"joint {index}",
        base=bodies[joint["a"]],
        body=bodies[joint["b"]],
        position=joint["anchor"],
        orientation=_z_along(joint["axis"]),
        **drive,
    )


def build_model(scene: dict[str, Any]) -> solver.Model:
    material = solver.Material(friction=scene["friction"], restitution=scene["restitution"])
    bodies = [
        solver.Body(
            name=f"body {index}",
            motion=solver.Motion.DYNAMIC if body["mass"] else solver.Motion.STATIC,
            position=body["pos"],
            orientation=body["quat"],
            shapes=[_shape(body, material)],
            mass=body["mass"] or None,
            velocity=body.get("vel", (0.0, 0.0, 0.0)),
            angular_velocity=body.get("spin", (0.0, 0.0, 0.0)),
        )
        for index, body in enumerate(scene["bodies"])
    ]
    filters = {_filter_name(body): body for body in scene["bodies"]}
    return solver.Model(
        bodies=bodies,
        joints=[_joint(index, joint, bodies) for index, joint in enumerate(scene["joints"])],
        gravity=(0.0, 0.0, -scene["gravity"]),
        disabled_pairs=[(a, b) for a in filters for b in filters if not filters[a]["group"] & filters[b]["mask"]],
    )


class Drawbar:
    name = "Drawbar"
    frame_time = 1 / 60

    def __init__(self, scene: dict[str, Any], threads: int = 1) -> None:
        model = build_model(scene)
        model.settings.threads = threads
        self.steps = round(self.frame_time / model.step)
        self.simulation = solver.Simulation(model)

    def step(self) -> None:
        self.simulation.step(self.steps)

    def poses(self) -> np.ndarray:
        return self.simulation.poses()


if __name__ == "__main__":
    harness.main(Drawbar)
