import math

import pytest
from drawbar.solver import Body, Box, FixedNode, Hinge, Model, Motion, Simulation, Sphere, TargetSpeed, Wire
from drawbar.solver.handover import hand_over
from rigs import G, ball, box, floor, record


def changed(model, steps, change):
    """A simulation of the changed model, after `steps` of the first one. None if it cannot go on."""
    running = Simulation(model)
    old = running.snapshot()
    running.step(steps)
    before = running.poses()
    change()
    fresh = Simulation(model)
    if not hand_over(running, old, fresh, fresh.snapshot()):
        return None
    assert fresh.time == running.time
    moving = [index for index, body in enumerate(model.bodies) if body.motion == Motion.DYNAMIC]
    assert fresh.poses()[moving, :3] == pytest.approx(before[moving, :3], abs=1e-9)
    return fresh


def test_a_throw_goes_on_under_other_gravity():
    stone = ball(velocity=(3, 0, 0))
    model = Model(bodies=[stone])
    simulation = changed(model, 240, lambda: setattr(model, "gravity", (0, 0, 0)))
    simulation.step(240)
    assert simulation.body(stone).position == pytest.approx((6, 0, -1.5 * G), rel=5e-3)


def test_a_sliding_box_feels_new_friction_at_once():
    crate = box(friction=0.0, position=(0, 0, 0.5), velocity=(4, 0, 0))
    model = Model(bodies=[floor(), crate])
    simulation = changed(model, 240, lambda: setattr(crate, "shapes", box().shapes))
    simulation.step(480)
    assert simulation.body(crate).position[0] == pytest.approx(4 + 4**2 / (2 * 0.5 * G), abs=0.02)


@pytest.mark.parametrize("merging", [False, True])
def test_a_resting_body_gets_another_mass_centre_and_shape(merging):
    crate = box(mass=1, position=(0, 0, 2))

    def change():
        crate.mass, crate.center_of_mass, crate.shapes = 50.0, (0, 0, -0.1), [Sphere(radius=0.5)]

    simulation = changed(Model(bodies=[floor(), crate], merging=merging), 600, change)
    simulation.step(30)
    assert simulation.body(crate).position == pytest.approx((0, 0, 0.5), abs=1e-3)
    assert simulation.contact_forces()[1, 2] == pytest.approx(50 * G, rel=0.01)


@pytest.mark.parametrize("merging", [False, True])
def test_what_rests_on_a_static_body_falls_when_that_is_moved(merging):
    table, crate = Body(motion=Motion.STATIC, shapes=[Box(size=(2, 2, 1))]), box(position=(0, 0, 1))
    model = Model(bodies=[table, crate], merging=merging)
    simulation = changed(model, 480, lambda: setattr(table, "position", (0, 0, -1)))
    simulation.step(240)
    assert simulation.body(crate).position[2] == pytest.approx(0, abs=1e-3)


def test_the_floor_can_be_moved_under_a_wire():
    ground, crate, load = floor(), box(position=(0, 0, 0.5)), box(position=(9, 0, 3))
    wire = Wire(route=[FixedNode(position=(9, 0, 8)), FixedNode(position=load.position, body=load)])
    model = Model(bodies=[ground, crate, load], wires=[wire])
    simulation = changed(model, 120, lambda: setattr(ground, "position", (5, 0, ground.position[2] - 1)))
    simulation.step(240)
    assert simulation.poses()[1:, 2] == pytest.approx((-0.5, 3), abs=0.01)


def test_a_joint_keeps_its_turns_when_it_gets_a_motor():
    rotor = box(angular_velocity=(0, 0, 10))
    hinge = Hinge(body=rotor)
    model = Model(bodies=[rotor], joints=[hinge])
    simulation = changed(model, 240, lambda: setattr(hinge, "target_speed", TargetSpeed(speed=-2.0)))
    simulation.step(240)
    assert simulation.joint(hinge).position == pytest.approx(8, abs=0.1)


def test_a_swinging_wire_takes_a_heavier_load():
    load = box(mass=100, position=(5, 0, 0))
    wire = Wire(route=[FixedNode(position=(0, 0, 0)), FixedNode(position=load.position, body=load)])
    simulation = changed(Model(bodies=[load], wires=[wire]), 120, lambda: setattr(load, "mass", 3000.0))
    handle = simulation.body(load)
    heights, tensions = record(simulation, 1.5, lambda: (handle.position[2], simulation.wire(wire).tensions[0])).T
    assert heights.min() == pytest.approx(-5, abs=0.02)
    assert tensions[heights < -4].mean() == pytest.approx(-3 * 3000 * G * heights[heights < -4].mean() / 5, rel=0.05)


@pytest.mark.parametrize("change", ["body", "start", "step"])
def test_another_machine_is_refused(change):
    crate = box()
    model = Model(bodies=[crate])
    changes = {
        "body": lambda: model.bodies.append(ball()),
        "start": lambda: setattr(crate, "orientation", (math.cos(0.1), math.sin(0.1), 0, 0)),
        "step": lambda: setattr(model, "step", 0.01),
    }
    assert changed(model, 10, changes[change]) is None
