"""Binds keys to what an object can do."""

from __future__ import annotations

from typing import Any, Literal

import bpy

from ...solver.problems import Checker
from ..playback.player import player_of
from ..properties import body_settings, is_body, is_joint, is_wheel, joint_settings, object_settings, scene_settings
from ..properties.joint import JOINT_LAYOUTS
from ..properties.live import BINDING_TYPES, KEYS
from ..rigging import checker_for
from .inputs import bindings_of, winch_numbers

BindingType = Literal["MOTOR", "SERVO", "ELECTRIC_MOTOR", "WHEEL", "WINCH", "IMPULSE", "SETTING"]
# Offered in this order.
_KEY_PAIRS = (("UP_ARROW", "DOWN_ARROW"), ("LEFT_ARROW", "RIGHT_ARROW"), "IK", "JL", "UO", "TG", "FH", "QE")
# Of a new impulse: the upward speed that it gives, in m/s.
_KICK_SPEED = 3.0


def _fitting_type(obj: bpy.types.Object) -> str:
    if is_joint(obj) and (axes := JOINT_LAYOUTS[joint_settings(obj).type][0]):
        controllers = getattr(joint_settings(obj), axes[0])
        is_electric = controllers.electric_motor.enabled
        return "SERVO" if controllers.target_position.enabled else "ELECTRIC_MOTOR" if is_electric else "MOTOR"
    if winch_numbers(obj):
        return "WINCH"
    if is_wheel(obj) and object_settings(obj).wheel.max_torque:
        return "WHEEL"
    return "IMPULSE" if is_body(obj) and body_settings(obj).motion == "DYNAMIC" else "SETTING"


def _free_keys(scene: bpy.types.Scene) -> tuple[str, str]:
    live = scene_settings(scene).live
    used = {key for obj in scene.objects for each in bindings_of(obj) for key in (each.key, each.reverse_key)}
    used |= {live.forward_key, live.backward_key, live.left_key, live.right_key, live.brake_key}
    return next(((pair[0], pair[1]) for pair in _KEY_PAIRS if used.isdisjoint(pair)), ("NONE", "NONE"))


def _mass_of(obj: bpy.types.Object) -> float:
    player = player_of(bpy.context.scene)
    player.sync()
    is_known = player.rig and obj in player.rig.bodies and not player.rig.errors
    return player.rig.bodies[obj].mass_properties()[0] if is_known else 1.0


def add_binding(
    obj: bpy.types.Object, key: str | None = None, reverse_key: str | None = None, *, type: BindingType | None = None
) -> Any:
    """Have keys work the object in live mode, and return the settings of that.

    Without keys it takes a pair that is free, and without a type the one that suits the object.
    """
    check: Checker = checker_for(obj)
    names = {name for name, *_ in KEYS}
    for given in (key, reverse_key):
        check.require(given is None or given in names, f"{given!r} is not a key. Give a name such as W or UP_ARROW.")
    if type is not None:
        check.choice("the type", type, [name for name, *_ in BINDING_TYPES])
    check.raise_if_failed()
    keys = (key or "NONE", reverse_key or "NONE") if key or reverse_key else _free_keys(bpy.context.scene)
    kind = type or _fitting_type(obj)
    kick = _KICK_SPEED * _mass_of(obj) if kind == "IMPULSE" else 0.0
    binding = object_settings(obj).live.bindings.add()
    binding.type, (binding.key, binding.reverse_key), binding.impulse = kind, keys, (0, 0, kick)
    obj.update_tag()
    return binding
