"""What keys do: each input turns their state into values for some keyable settings."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy

from ...solver import Problem
from ...solver.problems import Checker
from ..properties import (
    body_settings,
    has_settings,
    is_body,
    is_joint,
    is_vehicle,
    is_wheel,
    is_wire,
    joint_settings,
    object_settings,
    scene_settings,
)
from ..properties.joint import JOINT_LAYOUTS
from .channels import Channel, definition_of, first_value, lanes
from .take import Take, check_keyable

Values = dict[Channel, float]
_PATH_AND_LANE = re.compile(r'((?:drawbar|field)\..*?\w|\[".*"\])(?:\[(\d+)\])?')
# The controller's group, the setting that the keys work, and the controllers that would fight it.
_CONTROLLERS = {
    "MOTOR": ("target_speed", "speed", ("target_position",)),
    "SERVO": ("target_position", "position", ("target_speed",)),
    "ELECTRIC_MOTOR": ("electric_motor", "voltage", ("target_speed", "target_position")),
}


@dataclass
class Keyboard:
    down: set[str] = field(default_factory=set)
    # Since the last frame, so that a quick tap is not lost.
    struck: set[str] = field(default_factory=set)

    def is_down(self, key: str) -> bool:
        return key in self.down or key in self.struck

    def direction(self, positive: str, negative: str) -> int:
        return self.is_down(positive) - self.is_down(negative)

    def strike(self, positive: str, negative: str) -> int:
        return (positive in self.struck) - (negative in self.struck)


class Input(NamedTuple):
    keys: tuple[str, ...]
    # What its settings are wherever `act` leaves them out. NaN stands for what they were before.
    rest: Values
    # For the end of a frame that lasts so many seconds.
    act: Callable[[Keyboard, Take, float], Values]
    # Whether its values jump, rather than ramp over a frame.
    is_stepped: bool = False
    label: str = "Drive, Brake"


def _switched_off(channels: Iterable[Channel]) -> Values:
    return {channel: False for channel in channels if channel.read() or channel.curves()}


def _towards(value: float, goal: float, seconds: float, seconds_per_unit: float) -> float:
    reach = seconds / seconds_per_unit if seconds_per_unit else math.inf
    return goal if abs(goal - value) <= reach else value + math.copysign(reach, goal - value)


def _driving(settings: Any, vehicle: bpy.types.Object) -> Input:
    throttle, brake, steering, driver = (
        Channel(vehicle, f"drawbar.vehicle.{name}") for name in ("throttle", "brake", "steering", "driver.enabled")
    )

    def act(keyboard: Keyboard, take: Take, seconds: float) -> Values:
        turn, lock = keyboard.direction(settings.left_key, settings.right_key), take.latest(steering)
        if turn:
            is_returning = settings.use_centering and turn * lock < 0
            time = min(settings.steering_time, settings.centering_time if is_returning else math.inf)
            lock = _towards(lock, turn, seconds, time)
        elif settings.use_centering:
            lock = _towards(lock, 0.0, seconds, settings.centering_time)
        return {
            throttle: settings.throttle * keyboard.direction(settings.forward_key, settings.backward_key),
            brake: keyboard.is_down(settings.brake_key),
            steering: lock,
        }

    keys = tuple(getattr(settings, f"{name}_key") for name in ("forward", "left", "backward", "right", "brake"))
    return Input(keys, dict.fromkeys((throttle, brake, steering), 0.0) | _switched_off([driver]), act)


def _held(binding: Any, rest: Values, values_for: Callable[[int], Values]) -> Input:
    """`values_for` is given the direction, while there is one."""
    keys = binding.key, binding.reverse_key

    def act(keyboard: Keyboard, *_: Any) -> Values:
        return values_for(direction) if (direction := keyboard.direction(*keys)) else {}

    return Input(keys, rest, act)


def has_two_axes(obj: bpy.types.Object) -> bool:
    return is_joint(obj) and len(JOINT_LAYOUTS[joint_settings(obj).type][0]) > 1


def bound_axis(obj: bpy.types.Object, binding: Any) -> str:
    """Empty if the object is no joint with a free axis."""
    axes = JOINT_LAYOUTS[joint_settings(obj).type][0] if is_joint(obj) else ()
    return binding.axis.lower() if has_two_axes(obj) else "".join(axes)


def _controller(check: Checker, obj: bpy.types.Object, binding: Any) -> Input | None:
    if not (axis := bound_axis(obj, binding)):
        check.require(False, "its keys work a controller, but it is no joint with a free axis. Choose what they work.")
        return None
    prefix, (group, name, rivals) = f"drawbar.joint.{axis}.", _CONTROLLERS[binding.type]
    worked, keys = Channel(obj, f"{prefix}{group}.{name}"), (binding.key, binding.reverse_key)
    rest = {Channel(obj, f"{prefix}{group}.enabled"): True, worked: 0.0}
    rest |= _switched_off(Channel(obj, f"{prefix}{rival}.enabled") for rival in rivals)
    amount = binding.voltage if name == "voltage" else binding.angular_speed if axis == "turn" else binding.speed
    if binding.type != "SERVO":
        return _held(binding, rest, lambda direction: {worked: direction * amount})

    def act(keyboard: Keyboard, take: Take, seconds: float) -> Values:
        limits, target = getattr(joint_settings(obj), axis).range, take.latest(worked)
        if not (direction := keyboard.direction(*keys)):
            return {}
        lower, upper = (limits.lower, limits.upper) if limits.enabled else (-math.inf, math.inf)
        return {worked: min(max(target + direction * amount * seconds, min(lower, target)), max(upper, target))}

    return Input(keys, rest | {worked: math.nan}, act)


def _wheel(check: Checker, obj: bpy.types.Object, binding: Any) -> Input | None:
    if not (is_wheel(obj) and object_settings(obj).wheel.max_torque):
        check.require(False, "its keys work a wheel's motor, but it has none. Give a wheel joint a Max Torque.")
        return None
    speed = Channel(obj, "drawbar.wheel.speed")
    return _held(binding, {speed: 0.0}, lambda direction: {speed: direction * binding.angular_speed})


def winch_numbers(obj: bpy.types.Object) -> list[int]:
    route = object_settings(obj).wire.route if is_wire(obj) else ()
    return [number for number, node in enumerate(route, 1) if node.type == "WINCH"]


def _winch(check: Checker, obj: bpy.types.Object, binding: Any) -> Input | None:
    number = next((number for number in winch_numbers(obj) if binding.node in (0, number)), None)
    if number is None:
        place = f"as node {binding.node}" if binding.node else "on a wire"
        check.require(False, f"its keys work a winch, but it has none {place}. Add one, or remove the keys.")
        return None
    speed, motor, brake = (
        Channel(obj, f"drawbar.wire.route[{number - 1}].{name}") for name in ("speed", "use_motor", "use_brake")
    )
    released = _switched_off([brake])
    rest = {speed: 0.0, motor: True} | {channel: first_value(channel) for channel in released}
    return _held(binding, rest, lambda direction: {speed: -direction * binding.speed} | released)


def _impulse(check: Checker, obj: bpy.types.Object, binding: Any) -> Input | None:
    if not (is_body(obj) and body_settings(obj).motion == "DYNAMIC"):
        check.require(False, "its keys strike it, but it is no dynamic body. Make it one, or remove the keys.")
        return None
    switch, keys = Channel(obj, "drawbar.body.use_impulse"), (binding.key, binding.reverse_key)
    blow = lanes(obj, "drawbar.body.impulse", binding.impulse)
    blow |= lanes(obj, "drawbar.body.angular_impulse", binding.angular_impulse)
    waiting: list[int] = []

    def act(keyboard: Keyboard, take: Take, _: float) -> Values:
        """It strikes when the switch comes on, so that has to be off for a frame between two blows."""
        waiting.extend(filter(None, [keyboard.strike(*keys)]))
        if take.latest(switch):
            return {switch: False}
        sign = waiting.pop(0) if waiting else 0
        return {switch: True} | {channel: sign * part for channel, part in blow.items()} if sign else {}

    return Input(keys, dict.fromkeys((switch, *blow), math.nan), act, is_stepped=True)


def _setting(check: Checker, obj: bpy.types.Object, binding: Any) -> Input | None:
    match = _PATH_AND_LANE.fullmatch(binding.data_path.strip())
    channel = match and Channel(obj, match[1], None if match[2] is None else int(match[2]))
    is_number = channel and channel.is_alive and isinstance(channel.read(), int | float)
    if not (channel and is_number and getattr(definition_of(channel), "is_animatable", True)):
        message = f"its keys work {binding.data_path!r}, which is no keyable number or checkbox of its own."
        check.require(False, f"{message} Use Copy Data Path on one; a vector's part needs its index, as in [2].")
        return None
    keys = binding.key, binding.reverse_key

    def flip(keyboard: Keyboard, take: Take, _: float) -> Values:
        return {} if keyboard.struck.isdisjoint(keys) else {channel: not take.latest(channel)}

    if isinstance(channel.read(), bool):
        return Input(keys, {channel: math.nan}, flip)
    limits = definition_of(channel)
    lower, upper = (limits.hard_min, limits.hard_max) if limits else (-math.inf, math.inf)
    return _held(
        binding,
        {channel: first_value(channel)},
        lambda direction: {channel: min(max(direction * binding.value, lower), upper)},
    )


_MAKERS = dict.fromkeys(_CONTROLLERS, _controller) | {
    "WHEEL": _wheel,
    "WINCH": _winch,
    "IMPULSE": _impulse,
    "SETTING": _setting,
}


def bindings_of(obj: bpy.types.Object) -> list[Any]:
    is_bound = has_settings(obj) and object_settings(obj).is_property_set("live", ghost=False)
    return list(object_settings(obj).live.bindings) if is_bound else []


def binding_problems(obj: bpy.types.Object, binding: Any) -> list[Problem]:
    check = Checker(obj.name)
    _MAKERS[binding.type](check, obj, binding)
    return check.problems


def driven_vehicle(scene: bpy.types.Scene, preferred: bpy.types.Object | None) -> bpy.types.Object | None:
    settings, vehicles = scene_settings(scene).live, list(filter(is_vehicle, scene.objects))
    choices = (obj for obj in (settings.vehicle, preferred, *vehicles) if obj in vehicles)
    return next(choices, None) if settings.use_driving else None


def inputs_of(scene: bpy.types.Scene, vehicle: bpy.types.Object | None) -> tuple[list[Input], list[Problem]]:
    """Those that can work, and why the others cannot."""
    made: list[tuple[Checker, Input | None]] = []
    if vehicle:
        made.append((Checker(vehicle.name), _driving(scene_settings(scene).live, vehicle)))
    for obj in scene.objects:
        for binding in bindings_of(obj):
            if binding.enabled and {binding.key, binding.reverse_key} != {"NONE"}:
                check = Checker(obj.name)
                each = _MAKERS[binding.type](check, obj, binding)
                made.append((check, each and each._replace(label=obj.name)))
    for check, each in made:
        for channel in each.rest if each else ():
            check_keyable(check, channel)
    problems = dict.fromkeys(problem for check, _ in made for problem in check.problems)
    return [each for check, each in made if each and not check.problems], list(problems)
