"""Repeatability, snapshots, and what happens when things go wrong."""

import math
import pickle

import numpy as np
import pytest
from drawbar.solver import (
    Ball,
    Body,
    Box,
    Capsule,
    ConvexHull,
    Hinge,
    Model,
    ModelError,
    Motion,
    Plane,
    Simulation,
    SimulationError,
    TargetSpeed,
    TriangleMesh,
    limits,
)
from rigs import Z_TO_Y, ball, box, floor, grid_mesh, run, turn


def busy_model():
    """Both solvers, a settling stack, a mesh, bounces, a motor and substeps."""
    wall = [
        box((0.4, 0.2, 0.2), position=(0.41 * x + 0.2 * (z % 2), 0, 0.1 + 0.2 * z)) for x in range(5) for z in range(5)
    ]
    links = [box((0.05, 0.3, 0.05), mass=1, position=(1, 0.15 + 0.3 * index, 2.3)) for index in range(6)]
    weight = ball(0.2, mass=500, position=(1, 2, 2.3))
    joints = [
        Ball(body=body, base=base, position=(1, 0.3 * index, 2.3))
        for index, (base, body) in enumerate(zip([None, *links], [*links, weight], strict=True))
    ]
    paddle = box((1, 0.1, 0.1), position=(4, 0, 0.6))
    joints.append(
        Hinge(body=paddle, position=(4, 0, 0.6), orientation=Z_TO_Y, target_speed=TargetSpeed(speed=5, max_force=50))
    )
    hills = Body(motion=Motion.STATIC, position=(5, 0, 0.1), shapes=[grid_mesh(2, 8, lambda x, y: 0.1 * np.sin(3 * x))])
    bouncers = [ball(restitution=0.8, position=(4.3, 0.01 * index, 1 + index)) for index in range(3)]
    return Model(bodies=[floor(), hills, *wall, *links, weight, paddle, *bouncers], joints=joints)


def test_two_runs_and_resumed_runs_agree_to_the_bit():
    simulation, snapshots = Simulation(busy_model()), []
    for steps in (0, 1, 2, 150, 47, 100):
        simulation.step(steps)
        snapshots.append(simulation.snapshot())
    simulation.step(300)
    expected = simulation.poses().tobytes()
    for snapshot in snapshots:
        for resumed in (simulation, Simulation(busy_model())):
            resumed.restore(snapshot)
            assert resumed.time == snapshot.time
            resumed.step(600 - round(snapshot.time * 240))
            assert resumed.poses().tobytes() == expected


def test_a_snapshot_of_another_model_is_refused():
    with pytest.raises(ModelError, match="another model"):
        run(0, box()).restore(run(0, box(mass=2)).snapshot())


def test_both_solvers_are_chosen_automatically():
    def direct_contacts(bodies):
        return run(0.3, floor(), *bodies)._world.solvers.direct_contact_count

    assert direct_contacts([box(position=(0, 0, 0.5 + level)) for level in range(3)]) == 0
    assert direct_contacts([box(mass=100**level, position=(0, 0, 0.5 + level)) for level in range(3)]) == 3


def test_a_result_that_is_not_finite_stops_the_run_and_names_the_body():
    victim = box(name="Victim", position=(5, 0, 0))
    simulation = run(0.1, box(), victim)
    last_good = simulation.poses()
    # No checked input is known to overflow, so the state is spoiled directly.
    simulation._world.bodies["last_velocity"][1] = math.nan
    with pytest.raises(SimulationError, match=r"Victim: its motion stopped being finite at 0\.100 s"):
        simulation.step()
    assert (simulation.poses() == last_good).all()


TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"mass": 0}, "mass is 0 kg"),
        ({"mass": -2}, "mass is -2 kg"),
        ({"mass": math.inf}, "mass is inf kg"),
        ({"mass": "heavy"}, "Give a number"),
        ({}, "neither a solid shape nor a mass"),
        ({"mass": 1, "position": (0, math.nan, 0)}, "position Y is nan"),
        ({"mass": 1, "position": (0, 0)}, "Give 3 numbers"),
        ({"mass": 1, "orientation": (0, 0, 0, 0)}, "all zeros"),
        ({"mass": 1, "inertia": (1, -1, 1)}, "no real body"),
        ({"mass": 1, "motion": "FLOATING"}, "Choose from"),
        ({"mass": 1, "carrier": Body()}, "carrier must be"),
        ({"shapes": [Box(size=(1, -1, 1))]}, "box size Y is -1 m"),
        ({"shapes": [Capsule(radius=1, height=1)]}, "capsule height is 1 m"),
        ({"shapes": [ConvexHull(points=[])]}, "empty"),
        ({"shapes": [ConvexHull(points=[*TRIANGLE, (1, 1, 0)])]}, "flat"),
        ({"shapes": [Plane()]}, "dynamic body cannot"),
        ({"motion": "STATIC", "shapes": [TriangleMesh(vertices=TRIANGLE, triangles=[(0, 1, 3)])]}, "three indices"),
        ({"motion": "STATIC", "shapes": [TriangleMesh(vertices=TRIANGLE, triangles=[(0, 1, 1)])]}, "no faces"),
        ({"shapes": [ConvexHull(points=np.broadcast_to(0.0, (limits.MAX_MESH_VERTICES + 1, 3)))]}, "the limit is"),
    ],
)
def test_a_bad_body_is_named_with_the_cause(settings, words):
    with pytest.raises(ModelError, match=f"^Part: .*{words}") as caught:
        Simulation(Model(bodies=[Body(name="Part", **settings)]))
    assert pickle.loads(pickle.dumps(caught.value)).problems == caught.value.problems


def test_bad_joints_and_settings_are_named():
    part = box(name="Part")
    joints = [
        Ball(name="Self", body=part, base=part),
        Ball(name="Stray", body=box()),
        Hinge(name="Motor", body=part, target_speed=TargetSpeed(max_force=-1)),
    ]
    problems = Model(bodies=[part], joints=joints, step=0).check()
    assert [problem.subject for problem in problems] == ["Simulation", "Self", "Stray", "Motor"]


def test_too_many_bodies_are_refused_before_they_are_looked_at():
    (problem,) = Model(bodies=[Body()] * (limits.MAX_BODIES + 1)).check()
    assert "the limit is 200,000" in problem.message


def test_bad_steering_is_refused_and_changes_nothing():
    ground, free, moved = floor(), box(position=(0, 0, 2)), box(motion=Motion.KINEMATIC, position=(5, 0, 2))
    hinge = Hinge(body=free, position=(0, 0, 2), target_speed=TargetSpeed())
    simulation = run(0, ground, free, moved, joints=[hinge])
    pose, before = (1, 2, 3, *turn((0, 0, 1), 1)), simulation.poses()
    for attempt, words in (
        (lambda: simulation.set_targets([moved, free], [pose, pose]), "only a kinematic"),
        (lambda: simulation.set_targets([moved], [(math.nan, *pose[1:])]), "not a finite pose"),
        (lambda: simulation.body(box()), "not a body of this"),
        (lambda: setattr(simulation.body(ground), "motion", Motion.DYNAMIC), "only the model"),
        (lambda: simulation.joint(hinge).set_target_speed(speed=math.inf), "motor speed is inf"),
        (lambda: simulation.joint(hinge).set_range(lower=0), "has no range"),
    ):
        with pytest.raises(ModelError, match=words):
            attempt()
    simulation.step(10)
    assert simulation.poses() == pytest.approx(before, abs=1e-5)
