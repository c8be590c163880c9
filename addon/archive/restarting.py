"""Makes a portable state the start of a new model. That takes only public terms, so any release can do it."""

from __future__ import annotations

import copy
import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...solver import Body, Cylindrical, Joint, Model, ModelError, Motion, Path, Problem, Simulation, Wire
from ...solver.joints.controllers import AXIS_CONTROLLERS
from ...solver.math import poses
from ...solver.problems import Checker
from .checks import are_indices, has_shape
from .contents import Archive, ArchiveError, Control, JointState, State, WheelState
from .controls import AIM
from .moves import Moves, as_tuple, pose_of
from .restarting_lines import move_cable, move_wire
from .states import axis_positions

_LISTS = ("joints", "wheels", "wires", "cables", "terrains", "emitters")
# These happen once. All other calls set something that lasts.
_EVENTS = ("apply_impulse", "cut", "cut_at_share", "pour")
_PLACES = ("position", "lower", "upper")


def _fits(state: State, model: Model) -> bool:
    return (
        all(len(getattr(state, name)) == len(getattr(model, name)) for name in _LISTS)
        and has_shape(state.poses, len(model.bodies), 7)
        and has_shape(state.velocities, len(model.bodies), 6)
        and all(
            own.positions.keys() == joint._axes().keys() for own, joint in zip(state.joints, model.joints, strict=True)
        )
        and all(
            own.suspension.keys() == (vars(wheel.suspension) if wheel.suspension else {}).keys()
            for own, wheel in zip(state.wheels, model.wheels, strict=True)
        )
        and has_shape([value for own in state.joints for value in own.positions.values()], None)
        and has_shape([(own.travel, own.steering_angle) for own in state.wheels], None, 2)
        and all(
            has_shape(line.points, None, 3)
            and np.shape(line.points)[0] > 1
            and has_shape(line.stations, np.shape(line.points)[0])
            and are_indices(line.cuts, np.shape(line.points)[0] - 1, None)
            for line in (*state.wires, *state.cables)
        )
        and all(
            has_shape(own.heights, *np.shape(terrain.heights))
            and has_shape(own.particle_masses, None)
            and has_shape(own.particle_positions, np.size(own.particle_masses), 3)
            for own, terrain in zip(state.terrains, model.terrains, strict=True)
        )
        and all(
            are_indices(own.templates, len(emitter.templates), None)
            and has_shape(own.poses, np.size(own.templates), 7)
            and has_shape(own.velocities, np.size(own.templates), 6)
            for own, emitter in zip(state.emitters, model.emitters, strict=True)
        )
    )


def _place(body: Body, pose: np.ndarray, velocity: np.ndarray) -> None:
    body.position, body.orientation = as_tuple(pose[:3]), as_tuple(pose[3:])
    body.velocity, body.angular_velocity = as_tuple(velocity[:3]), as_tuple(velocity[3:])


def _last_step(control: Control, done: int) -> int:
    steps = np.asarray(control.steps, int)
    return int(steps.max(initial=-1, where=steps <= done))


def _remaining(control: Control, done: int) -> Control | None:
    """With the last call before, which still holds."""
    steps = np.asarray(control.steps, int)
    sets_speed = control.call == "set" and control.values.keys() & {"velocity", "angular_velocity"}
    is_event = control.call in _EVENTS or (sets_speed and isinstance(control.target, Body))
    first = int(steps.searchsorted(done)) if is_event else max(int(steps.searchsorted(done, "right")) - 1, 0)
    values = {name: rows[first:] for name, rows in control.values.items()}  # type: ignore[index]
    return replace(control, steps=np.maximum(steps[first:] - done, 0), values=values) if first < len(steps) else None


def _last_value(controls: list[Control], name: str, default: Any) -> Any:
    rows: list[Any] = [control.values[name] for control in controls if name in control.values and control.steps[0] == 0]  # type: ignore[index]
    return rows[-1][0] if rows else default


def _move_joint(joint: Joint, state: JointState, moves: Moves, own: list[Control]) -> None:
    joint.base_position, joint.base_orientation = moves.pose(joint.base, *joint._base_frame())
    joint.position, joint.orientation = moves.pose(joint.body, joint.position, joint.orientation)
    for control in own:
        if control.call == "set_base_frame" and np.asarray(control.steps)[0] == 0:
            local = poses.pose(*(np.asarray(control.values[name])[0] for name in ("position", "orientation")))
            frame = poses.compose(pose_of(joint.base), local)
            joint.base_position, joint.base_orientation = as_tuple(frame[:3]), as_tuple(frame[3:])
    joint.enabled = state.enabled and not state.is_broken
    if isinstance(joint, Path):
        joint.points = moves.points(joint.base, joint.points)
        joint.normals = None if joint.normals is None else moves.directions(joint.base, joint.normals)
    if isinstance(joint, Cylindrical) and joint.screw:  # the new model knows nothing of whole turns
        advance = joint.screw.lead * round(state.positions["turn"] / math.tau) * (-1 if joint.reverse_slide else 1)
        frame = poses.pose(joint.base_position, joint.base_orientation)
        joint.base_position = as_tuple(poses.transform(frame, np.array([0, 0, advance])))


def _recount_positions(model: Model, states: list[JointState], controls: dict[Any, list[Control]]) -> None:
    """Whole turns, a distance's stretch and the way along a path count from the new start, so targets must too."""
    bare = {body: Body(position=body.position, orientation=body.orientation, mass=1.0) for body in model.bodies}
    copies = [replace(joint, body=bare[joint.body], base=bare.get(joint.base)) for joint in model.joints]
    simulation, shifts = Simulation(Model(bodies=list(bare.values()), joints=copies)), {}
    for joint, twin, state in zip(model.joints, copies, states, strict=True):
        for lane, (name, position) in enumerate(axis_positions(simulation, twin).items()):
            shift = shifts[joint, name] = state.positions[name] - position
            if lane == 0:
                shifts[joint, None] = shift
            for label in ("range", "target_position") if abs(shift) > 1e-9 else ():
                _shift(joint, name, label, shift)
    for (joint, name), shift in shifts.items():
        for control in controls.get(joint, ()):
            if control.part == name and control.call.removeprefix("set_") in AXIS_CONTROLLERS:
                control.values |= {
                    key: np.asarray(control.values[key]) - shift for key in _PLACES if key in control.values
                }
    for coupling in model.couplings:
        leader, follower = (shifts[side] for side in coupling._sides())
        coupling.offset += coupling.ratio * leader - follower
        for control in controls.get(coupling, ()):
            if "offset" in control.values:
                ratios = np.asarray(control.values.get("ratio", coupling.ratio))
                control.values["offset"] = control.values["offset"] + ratios * leader - follower


def _shift(joint: Joint, axis: str, label: str, shift: float) -> None:
    """Axes and controllers may be shared between joints, so they are replaced."""
    holder = joint._axes()[axis][1]
    if controller := getattr(holder, label):
        moved = replace(controller, **{key: value - shift for key, value in vars(controller).items() if key in _PLACES})
        if holder is joint:
            setattr(joint, label, moved)
        else:
            setattr(joint, axis, moved if axis in ("cone", "twist") else replace(holder, **{label: moved}))


def _move_running_gear(model: Model, states: list[WheelState], moves: Moves, circles: dict[Any, Any]) -> None:
    """A wheel starts straight, so a steered one is turned back, and is then steered again."""
    for wheel, state in zip(model.wheels, states, strict=True):
        wheel.up = as_tuple(moves.directions(wheel.chassis, wheel.up))
        centre, half = moves.points(wheel.body, circles[wheel][0]), -state.steering_angle / 2
        turn = np.array([math.cos(half), *np.multiply(wheel.up, math.sin(half) / math.hypot(*wheel.up))])
        for body in (wheel.body, *(tire.body for tire in model.tires if tire.rim is wheel.body)) if half else ():
            moved = poses.compose(poses.pose(centre - poses.rotate(turn, centre), turn), pose_of(body))
            _place(body, moved, np.append(body.velocity, poses.rotate(turn, np.array(body.angular_velocity))))
        if wheel.suspension:
            sized = state.suspension
            wheel.suspension = replace(
                wheel.suspension,
                stiffness=sized["stiffness"],
                damping=sized["damping"],
                preload=sized["preload"] + sized["stiffness"] * state.travel,
                compression=max(sized["compression"] - state.travel, 0.0),
                extension=max(sized["extension"] + state.travel, 0.0),
            )
    for part, (centre, axle, radius) in circles.items():
        part.position, part.axle = (
            as_tuple(moves.points(part.body, centre)),
            as_tuple(moves.directions(part.body, axle)),
        )
        part.radius = radius
    for vehicle in model.vehicles:
        vehicle.forward, vehicle.up = map(as_tuple, moves.directions(vehicle.chassis, (vehicle.forward, vehicle.up)))


def _add_emitted(archive: Archive, state: State) -> None:
    for emitter, own in zip(archive.model.emitters, state.emitters, strict=True):
        emitter.maximum, emitter.seed = max(emitter.maximum - own.emitted, 0.0), (emitter.seed + 1) % 2**31
        visuals = {visual.body: visual for visual in archive.visuals}
        for number, (kind, pose, velocity) in enumerate(
            zip(*map(np.asarray, (own.templates, own.poses, own.velocities)), strict=True), 1
        ):
            template = emitter.templates[kind].body
            shapes = list(map(copy.copy, template.shapes))
            body = replace(template, name=f"{template.name} {number}", motion=Motion.DYNAMIC, shapes=shapes)
            _place(body, pose, velocity)
            archive.model.bodies.append(body)
            archive.visuals += [replace(visuals[template], body=body)] if template in visuals else []


def _add_pieces(archive: Archive, pieces: list[Wire]) -> None:
    wire, model = pieces[0], archive.model
    model.wires += pieces[1:]
    for entry in (*model.hydrodynamics, *model.aerodynamics):
        entry.objects = [*entry.objects, *(pieces[1:] if wire in entry.objects else ())]
    for control in [control for control in archive.controls if control.target is wire and control.part]:
        control.target = next((piece for piece in pieces if control.part in piece.route), None)
    archive.controls = [control for control in archive.controls if control.target is not None]


def _move_ground_and_water(archive: Archive, state: State, own: dict[Any, list[Control]]) -> None:
    model = archive.model
    for terrain, ground in zip(model.terrains, state.terrains, strict=True):
        terrain.heights = ground.heights
        if count := np.size(ground.particle_masses):
            values: Any = {"position": ground.particle_positions, "mass": ground.particle_masses}
            archive.controls.append(Control(target=terrain, call="pour", steps=np.zeros(count, int), values=values))
    seconds, gravity = state.steps * model.step, math.hypot(*model.gravity)
    for water in model.waters:
        water.waves = [
            replace(wave, phase=(wave.phase - math.sqrt(gravity * math.tau / wave.length) * seconds) % math.tau)
            for wave in water.waves
        ]
        if water.surface:
            surface = {
                name: _last_value(own.get(water, []), name, value) for name, value in vars(water.surface).items()
            }
            water.surface = replace(water.surface, **surface)


def _losses(model: Model, state: State) -> list[Problem]:
    lost = {
        "the wires' own speeds": model.wires,
        "the cables' speeds, twist and lasting bends": model.cables,
        "where the tracks' shoes are": model.tracks,
        "how the soil is packed, and its particles' speeds": model.terrains,
        "the course of the gusts": model.aerodynamics and model.air.gustiness,
        "which bodies were emitted, so sinks leave them": any(np.size(own.templates) for own in state.emitters),
    }
    return [Problem("Portable state", f"it does not hold {what}.", is_error=False) for what, has in lost.items() if has]


def restarted(archive: Archive) -> tuple[Archive, list[Problem]]:
    """An archive without a state that starts where this one's is, and warnings of what that leaves out."""
    if errors := [problem for problem in archive.model.check() if problem.is_error]:
        raise ModelError(errors)
    state, check = archive.state, Checker(archive.name)
    if not check.require(
        _fits(state, archive.model),
        "its state does not fit its model. Leave the state out, or undo what was added or removed.",
    ):
        raise ArchiveError(check.problems)
    if state.steps == 0:
        return replace(archive, state=None), []
    fresh = copy.deepcopy(replace(archive, state=None))
    model, timing = fresh.model, fresh.timing
    # Of two calls that set the same thing, the later must still come last.
    fresh.controls.sort(key=lambda control: _last_step(control, state.steps))
    fresh.controls = [rest for control in fresh.controls if (rest := _remaining(control, state.steps))]
    broken = {joint for joint, own in zip(model.joints, state.joints, strict=True) if own.is_broken}
    fresh.controls = [
        control for control in fresh.controls if not (isinstance(control.target, Joint) and control.target in broken)
    ]
    own: dict[Any, list[Control]] = {}
    for control in fresh.controls:
        own.setdefault(control.target, []).append(control)
    round_parts = (*model.wheels, *model.tires, *(wheel for track in model.tracks for wheel in track.wheels))
    moves, circles = Moves(model.bodies), {part: part._circle() for part in round_parts}
    for body, pose, velocity in zip(model.bodies, np.asarray(state.poses), np.asarray(state.velocities), strict=True):
        _place(body, pose, velocity)
        if _last_value(own.get(body, []), "motion", body.motion) == Motion.DYNAMIC:
            _drop_stale_aims(own.get(body, []))
    _move_running_gear(model, state.wheels, moves, circles)
    for joint, joint_state in zip(model.joints, state.joints, strict=True):
        _move_joint(joint, joint_state, moves, own.get(joint, []))
    _recount_positions(model, state.joints, own)
    for wire, line in zip(list(model.wires), state.wires, strict=True):
        _add_pieces(fresh, move_wire(wire, line, moves))
    for cable, line in zip(model.cables, state.cables, strict=True):
        move_cable(cable, line, moves)
    _move_ground_and_water(fresh, state, own)
    _add_emitted(fresh, state)
    timing.first_frame = max(timing.frame_at(state.steps, model.step), timing.first_frame)
    timing.warm_up_steps = max(timing.warm_up_steps - state.steps, 0)
    timing.start_time += state.steps * model.step
    fresh.step_count = max(fresh.step_count - state.steps, 0)
    return fresh, _losses(model, state)


def _drop_stale_aims(controls: list[Control]) -> None:
    """Those from before a body was let go."""
    for control in controls:
        if control.call == AIM:
            kept = np.asarray(control.steps) > 0
            control.steps = np.asarray(control.steps)[kept]
            control.values = {name: np.asarray(rows)[kept] for name, rows in control.values.items()}
