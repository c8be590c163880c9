"""Controllers, reactions, and faults that were reported against other engines."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from drawbar.solver import (
    Axis,
    Ball,
    Body,
    Box,
    Cylinder,
    Cylindrical,
    ElectricMotor,
    Hinge,
    Joint,
    Lock,
    Model,
    Prismatic,
    Range,
    Screw,
    Simulation,
    TargetPosition,
    TargetSpeed,
)

from .case import CLOSED_FORM, DEFAULT_STEP, Z_TO_X, Z_TO_Y, Case, G, period, sample

_MASS, _RATE, _RATIO = 2.0, 20.0, 0.1


def _run(seconds: float, step: float, *joints: Joint) -> Simulation:
    bodies = list(dict.fromkeys(joint.body for joint in joints))
    simulation = Simulation(Model(bodies=bodies, joints=list(joints), step=step))
    simulation.step(round(seconds / step))
    return simulation


def _spring(step: float) -> tuple[float, float]:
    """The damped period and the damping ratio."""
    spring = TargetPosition(stiffness=_MASS * _RATE**2, damping=2 * _RATIO * _MASS * _RATE)
    slider = Prismatic(body=Body(mass=_MASS), target_position=spring)
    simulation = _run(0, step, slider)
    offsets = sample(simulation, step, np.arange(1, 1.6 / step) * step, lambda: simulation.joint(slider).position)
    offsets += G / _RATE**2
    cycle = period(offsets, step)
    first, fourth = (offsets[round(count * cycle / step) :].min() for count in (0, 3))
    decrement = math.log(first / fourth) / 3
    return cycle, decrement / math.hypot(decrement, math.tau)


def _electric_motor(is_stalled: bool, step: float) -> float:
    rotor = Body(mass=1, inertia=(1e-3, 1e-3, 1e-3))
    axle, clamp = (
        Hinge(body=rotor, electric_motor=ElectricMotor(voltage=24, resistance=2, torque_constant=0.3)),
        Lock(body=rotor),
    )
    handle = _run(1, step, axle, *[clamp] * is_stalled).joint(axle)
    return handle.controller_force if is_stalled else handle.speed


def _screw_lead(step: float) -> float:
    nut = Cylindrical(body=Body(mass=500), turn=Axis(target_speed=TargetSpeed(speed=20)), screw=Screw(lead=0.004))
    handle = _run(3, step, nut).joint(nut)
    return math.tau * handle.axis("slide").position / handle.axis("turn").position


def _beam_reactions(step: float) -> list[float]:
    """A uniform beam of 3 m and 900 kg, pinned at one end and held up 2 m along."""
    beam = Body(shapes=[Box(size=(3, 0.2, 0.2))], mass=900, position=(1.5, 0, 0))
    pin, prop = Hinge(body=beam, orientation=Z_TO_Y), Ball(body=beam, position=(2, 0, 0))
    simulation = _run(1, step, pin, prop)
    return [simulation.joint(joint).force[2] for joint in (pin, prop)]


def _clamp_moment(step: float) -> float:
    clamp = Lock(body=Body(mass=50, position=(2, 0, 0)))
    return -_run(1, step, clamp).joint(clamp).torque[1]


def _precession(step: float) -> float:
    """A disc of radius 0.1 m, 0.1 m out on a level axle."""
    disc = Body(shapes=[Cylinder(radius=0.1, height=0.02)], position=(0.1, 0, 0), orientation=Z_TO_X)
    disc.angular_velocity = (100 * math.pi, 0, 0)
    simulation = _run(0, step, Ball(body=disc))
    times = np.arange(1, 41) / 10
    x, y = sample(simulation, step, times, lambda: simulation.body(disc).position[:2]).T
    return float(np.polyfit(times, np.unwrap(np.arctan2(y, x)), 1)[0])


def _locked_column(step: float) -> tuple[float, float]:
    blocks = [
        Body(shapes=[Box(size=(0.2, 0.2, 0.2))], mass=100 if level == 10 else 1, position=(0, 0, 0.1 + 0.2 * level))
        for level in range(11)
    ]
    bases: list[Any] = [None, *blocks]
    locks = [Lock(body=block, base=bases[level], position=(0, 0, 0.2 * level)) for level, block in enumerate(blocks)]
    simulation = _run(10, step, *locks)
    return simulation.body(blocks[-1]).position[2], simulation.joint(locks[0]).force[2]


def _pushed_slider(step: float) -> float:
    slider = Prismatic(body=Body(mass=10), orientation=Z_TO_X, target_speed=TargetSpeed(speed=100, max_force=10))
    return _run(1, step, slider).joint(slider).position


def _wide_limits(step: float) -> list[float]:
    limits = Range(lower=-math.radians(270), upper=math.radians(270))
    hinges = [
        Hinge(body=Body(mass=10), range=limits, target_speed=TargetSpeed(speed=speed, max_force=50))
        for speed in (-3, 3)
    ]
    hinges.append(Hinge(body=Body(mass=10, angular_velocity=(0, 0, 5 * math.pi))))
    simulation = _run(4, step, *hinges)
    return [math.degrees(simulation.joint(hinge).position) for hinge in hinges]


CASES = (
    Case(
        "Spring: period (s)",
        CLOSED_FORM,
        lambda step: _spring(step)[0],
        math.tau / _RATE / math.sqrt(1 - _RATIO**2),
        0.01,
    ),
    Case("Spring: damping ratio", CLOSED_FORM, lambda step: _spring(step)[1], _RATIO, 0.01),
    Case("Electric motor: stall torque (N·m)", CLOSED_FORM, partial(_electric_motor, True), 3.6, 0.001),
    Case("Electric motor: free speed (rad/s)", CLOSED_FORM, partial(_electric_motor, False), 80, 0.001),
    Case("Screw lifting 500 kg: lead (m)", CLOSED_FORM, _screw_lead, 0.004, 0.001),
    Case("Overhanging beam: reactions (N)", CLOSED_FORM, _beam_reactions, (225 * G, 675 * G), 0.001),
    Case("Cantilever: moment at the clamp (N·m)", CLOSED_FORM, _clamp_moment, 100 * G, 0.001),
    Case(
        "Gyroscope at 3,000 rpm: precession (rad/s)", CLOSED_FORM, _precession, G * 0.1 / (0.005 * 100 * math.pi), 0.02
    ),
    Case(
        "100 kg on a locked column of 1 kg blocks: the top after 10 s (m)",
        "Jolt report 1392",
        lambda step: _locked_column(step)[0],
        2.1,
        0.001,
        scale=1,
    ),
    Case(
        "The same column: force at the base (N)",
        "Jolt report 1392",
        lambda step: _locked_column(step)[1],
        110 * G,
        0.001,
    ),
    *(
        Case("10 kg pushed with a 10 N limit for 1 s (m)", "Bullet report 1582", _pushed_slider, 0.5, 0.02, (step,))
        for step in (1 / 60, DEFAULT_STEP)
    ),
    Case(
        "Hinges driven to ±270°, and one turned ten times (°)",
        "Bullet report 42",
        _wide_limits,
        (-270, 270, 3600),
        0.001,
        scale=270,
    ),
)
