"""What merging saves on a loaded truck and costs on a restless pile, and whether a steady flow stays as cheap."""

from __future__ import annotations

import time
import tracemalloc

import numpy as np
from drawbar.solver import Body, Box, Emitter, Model, Motion, Plane, Simulation, Sink, Template
from validation.haulage import drive, rocks, tipper

_SPEED, _FRAMES, _STEPS_PER_FRAME = 5.0, 10_000, 10


def _cost(simulation: Simulation, steps: int) -> float:
    began = time.process_time()
    simulation.step(steps)
    return (time.process_time() - began) / steps


def _readings(simulation: Simulation, model: Model) -> np.ndarray:
    loads = [simulation.wheel(wheel).load for wheel in model.wheels]
    return np.array([sum(loads[:2]), sum(loads[2:]), simulation.joint(model.joints[0]).axis("turn").controller_force])


def _sliding_angle(simulation: Simulation, model: Model) -> float:
    """At which half the rocks move at over 0.5 m/s."""
    bed, load = simulation.joint(model.joints[0]).axis("turn"), simulation.emitter(model.emitters[0])
    simulation.joint(model.joints[1]).axis("turn").set_target_position(position=1.6)
    bed.set_target_position(position=-1.0)
    while np.median(np.linalg.norm(load.velocities()[:, :3], axis=1)) < 0.5:
        simulation.step(6)
    return -float(np.degrees(bed.position))


def _truck() -> None:
    models = [tipper(0), tipper(merging=True), tipper()]
    empty, merged, plain = runs = [Simulation(model) for model in models]
    loading = [sum(_cost(run, 240) for _ in range(8)) for run in runs]
    parked = [run.snapshot() for run in runs]
    for run, model in zip(runs, models, strict=True):
        drive(run, model, _SPEED, 5)
        run.step(480)
    costs = np.median([[_cost(empty, 240), _cost(merged, 240), _cost(plain, 24)] for _ in range(9)], 0)
    errors = np.abs(_readings(merged, models[1]) / _readings(plain, models[2]) - 1)
    for run, snapshot in zip(runs, parked, strict=True):
        run.restore(snapshot)
    print(f"| A step with 1,500 rocks merged, over one of the empty truck | {costs[1] / costs[0]:.2f}× |")
    print(f"| The same, over one with the rocks loose | {costs[1] / costs[2]:.3f}× |")
    print(f"| Loading and settling, over the same without merging | {loading[1] / loading[2]:.2f}× |")
    print(f"| Change in the axle loads, and in the tipping torque | {errors[:2].max():.1%}, {errors[2]:.1%} |")
    angles = _sliding_angle(merged, models[1]), _sliding_angle(plain, models[2])
    print(f"| Bed angle at which the load slides, merged and loose | {angles[0]:.1f}°, {angles[1]:.1f}° |", flush=True)


def _flow() -> None:
    chute = Body(motion=Motion.STATIC, position=(0, 0, 1.5), shapes=[Box(size=(1, 1, 0.5), is_sensor=True)])
    belt = Body(
        motion=Motion.STATIC, position=(0.5, 0, 1), shapes=[Box(size=(2.5, 1.5, 0.1), surface_velocity=(2, 0, 0))]
    )
    pit = Body(motion=Motion.STATIC, shapes=[Plane(is_sensor=True)])
    emitter = Emitter(body=chute, templates=[Template(body=rock) for rock in rocks(0.12)], rate=30)
    tracemalloc.start()
    simulation = Simulation(Model(bodies=[chute, belt, pit], emitters=[emitter], sinks=[Sink(body=pit)]))
    simulation.step(1000 * _STEPS_PER_FRAME)
    early, marks = simulation.snapshot(), [tracemalloc.get_traced_memory()[0]]
    simulation.step((_FRAMES - 1000) * _STEPS_PER_FRAME)
    marks.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    costs = []
    for snapshot in (early, simulation.snapshot()) * 3:
        simulation.restore(snapshot)
        costs.append(_cost(simulation, 2400))
    first, last = np.reshape(costs, (3, 2)).min(0)
    ratios = f"{last / first:.2f}×, {marks[1] / marks[0]:.2f}×"
    print(f"| A steady flow after 10,000 frames, over that after 1,000: time, memory | {ratios} |")


def main() -> None:
    print("\n| Measure | Result |\n|---|---|")
    _truck()
    _flow()


if __name__ == "__main__":
    main()
