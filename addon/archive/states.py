"""Takes down the state of a simulation, both in public terms and exactly."""

from __future__ import annotations

import numpy as np

from ...solver import Cable, Emitter, Joint, Model, Simulation, Terrain, Wheel, WinchNode, Wire
from .contents import EmitterState, JointState, LineState, State, TerrainState, WheelState
from .exact import exact_state


def axis_positions(simulation: Simulation, joint: Joint) -> dict[str, float]:
    return {name: simulation.joint(joint).axis(name).position for name in joint._axes()}


def _joint(simulation: Simulation, joint: Joint) -> JointState:
    handle = simulation.joint(joint)
    return JointState(positions=axis_positions(simulation, joint), enabled=handle.enabled, is_broken=handle.is_broken)


def _wheel(simulation: Simulation, wheel: Wheel) -> WheelState:
    handle = simulation.wheel(wheel)
    sized = vars(handle.suspension) if handle.suspension else {}
    return WheelState(travel=handle.travel, steering_angle=handle.steering_angle, suspension=sized)


def _wire(simulation: Simulation, wire: Wire) -> LineState:
    handle, last = simulation.wire(wire), wire.route[-1]
    stored = handle.winch(last).stored_length if isinstance(last, WinchNode) else 0.0
    return LineState(points=handle.points, stations=handle.stations, cuts=handle.cuts, stored_length=stored)


def _cable(simulation: Simulation, cable: Cable) -> LineState:
    return LineState(points=simulation.cable(cable).points, stations=simulation.cable(cable).stations)


def _terrain(simulation: Simulation, terrain: Terrain) -> TerrainState:
    handle = simulation.terrain(terrain)
    return TerrainState(
        heights=handle.heights(),
        particle_positions=handle.particle_poses()[:, :3],
        particle_masses=handle.particle_masses(),
    )


def _emitter(simulation: Simulation, emitter: Emitter) -> EmitterState:
    handle = simulation.emitter(emitter)
    return EmitterState(
        emitted=handle.emitted, templates=handle.templates(), poses=handle.poses(), velocities=handle.velocities()
    )


def capture_state(model: Model, simulation: Simulation) -> State:
    """For an archive of this model, which must be as it was when the simulation was made."""
    bodies = map(simulation.body, model.bodies)
    return State(
        steps=round(simulation.time / model.step),
        poses=simulation.poses(),
        velocities=np.reshape([(*body.velocity, *body.angular_velocity) for body in bodies], (-1, 6)),
        joints=[_joint(simulation, joint) for joint in model.joints],
        wheels=[_wheel(simulation, wheel) for wheel in model.wheels],
        wires=[_wire(simulation, wire) for wire in model.wires],
        cables=[_cable(simulation, cable) for cable in model.cables],
        terrains=[_terrain(simulation, terrain) for terrain in model.terrains],
        emitters=[_emitter(simulation, emitter) for emitter in model.emitters],
        exact=exact_state(model, simulation),
    )
