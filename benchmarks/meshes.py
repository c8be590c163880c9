"""Times 100 bodies on a static mesh of a million triangles, and on one of 10,000. Prints a table."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np
from drawbar.solver import Body, Box, Cylinder, Model, Motion, Shape, Simulation, Sphere, TriangleMesh

_SHAPES: dict[str, Callable[[], Shape]] = {
    "boxes": lambda: Box(size=(0.5, 0.5, 0.5)),
    "balls": lambda: Sphere(radius=0.25),
    "cylinders": lambda: Cylinder(radius=0.25, height=0.5),
}
_COARSE, _FINE, _WIDTH = 71, 708, 100.0


def _hills(cells: int, width: float) -> TriangleMesh:
    x, y = np.meshgrid(*[np.linspace(-width / 2, width / 2, cells + 1)] * 2, indexing="ij")
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    vertices = np.stack([x, y, 0.5 * np.sin(x / 5) * np.cos(y / 6)], -1).reshape(-1, 3)
    return TriangleMesh(vertices=vertices, triangles=np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


def _seconds(shape: Callable[[], Shape], cells: int, width: float) -> tuple[float, float]:
    """To get ready, and to drop the bodies and simulate four seconds."""
    random = np.random.default_rng(0)
    bodies = [
        Body(shapes=[shape()], position=(6 * x, 6 * y, 1.2), orientation=tuple(random.normal(size=4)))
        for x in range(-5, 5)
        for y in range(-5, 5)
    ]
    model = Model(bodies=[Body(motion=Motion.STATIC, shapes=[_hills(cells, width)]), *bodies])
    began = time.process_time()
    simulation = Simulation(model)
    ready = time.process_time()
    simulation.step(960)
    return ready - began, time.process_time() - ready


def main() -> None:
    _seconds(_SHAPES["balls"], 2, _WIDTH)  # loads the kernels
    print("\n| 100 bodies | 10,000 triangles, s | A million, wider | A million, finer | Ready in, s |")
    print("|---|---|---|---|---|")
    for name, shape in _SHAPES.items():
        coarse = _seconds(shape, _COARSE, _WIDTH)[1]
        wider = _seconds(shape, _FINE + 1, _WIDTH * (_FINE + 1) / _COARSE)[1]
        ready, finer = _seconds(shape, _FINE, _WIDTH)
        print(
            f"| {name.title()} | {coarse:.2f} | {wider / coarse:.1f}× | {finer / coarse:.1f}× | {ready:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
