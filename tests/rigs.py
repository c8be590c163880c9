"""Small scenes and measurements that the solver's tests share."""

import numpy as np
from drawbar.solver import Body, Box, Material, Model, Motion, Plane, Simulation, Sphere, TriangleMesh
from drawbar.solver.math import poses
from validation import case

G, STEP, Z_TO_X, Z_TO_Y, turn = case.G, case.DEFAULT_STEP, case.Z_TO_X, case.Z_TO_Y, case.turn


def box(size=(1, 1, 1), *, friction=0.5, restitution=0.0, **body):
    return Body(shapes=[Box(size=size, material=Material(friction=friction, restitution=restitution))], **body)


def ball(radius=0.1, *, friction=0.5, restitution=0.0, **body):
    return Body(shapes=[Sphere(radius=radius, material=Material(friction=friction, restitution=restitution))], **body)


def floor(friction=0.5, **body):
    return Body(name="Floor", motion=Motion.STATIC, shapes=[Plane(material=Material(friction=friction))], **body)


def grid_mesh(half_width, cells, height=lambda x, y: 0 * x, **shape):
    x, y = np.meshgrid(*[np.linspace(-half_width, half_width, cells + 1)] * 2, indexing="ij")
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = (part.ravel() for part in (index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]))
    triangles = np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)])
    return TriangleMesh(vertices=np.stack([x, y, height(x, y)], -1).reshape(-1, 3), triangles=triangles, **shape)


def run(seconds, *bodies, **model):
    simulation = Simulation(Model(bodies=list(bodies), **model))
    simulation.step(round(seconds / model.get("step", STEP)))
    return simulation


def record(simulation, seconds, reading, step=STEP):
    """`reading()` after each step."""
    values = []
    for _ in range(round(seconds / step)):
        simulation.step()
        values.append(reading())
    return np.array(values)


def world_inertia(body, handle):
    rotation = poses.to_matrix(handle.orientation)
    return rotation @ body.mass_properties().inertia @ rotation.T


def kinetic_energy(simulation, bodies):
    total = 0.0
    for body in bodies:
        handle = simulation.body(body)
        total += body.mass_properties().mass * handle.velocity @ handle.velocity / 2
        total += handle.angular_velocity @ world_inertia(body, handle) @ handle.angular_velocity / 2
    return total


def period(signal, step=STEP):
    return case.period(signal, step)
