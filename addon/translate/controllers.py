"""Translates controllers, whose properties are named as the solver's fields are."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...solver import Direction, ElectricMotor, Friction, Range, Screw, Simulation, TargetPosition, TargetSpeed
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..properties.controllers import GIVE_FIELDS
from ..sampling import Source
from .rig import Rig
from .start import Start

# For each group of properties: the solver's class, and its own fields. Those marked * are lengths along an axis.
_KINDS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "target_speed": (TargetSpeed, ("*speed", "lock_at_zero")),
    "target_position": (TargetPosition, ("*position", "*max_speed")),
    "range": (Range, ("*lower", "*upper")),
    "electric_motor": (ElectricMotor, ("voltage", "resistance", "torque_constant")),
    "friction": (Friction, ("coefficient", "constant_force")),
    "cone": (Range, ("upper",)),
    "twist": (Range, ("lower", "upper")),
    "screw": (Screw, ("*lead",)),
    "coupling": (dict, ("ratio", "offset")),
}
# A step takes the mean of these over its length, a servo's target from its end, and the rest from its start.
_MEANS = {"speed", "lower", "upper", "voltage"}
# If only these are animated, only they are passed on, which the solver takes quickly.
_TARGETS = {"speed", "position", "voltage"}


def _direction_fields(value_of: Callable[[str], Any], unused: Sequence[str] = ()) -> dict[str, Any]:
    fields = {name: value_of(name) for name in GIVE_FIELDS[value_of("give")] if name not in unused}
    is_limited = value_of("use_limit")
    fields["max_force"] = value_of("max_force") if is_limited else math.inf
    if value_of("use_min_force"):
        fields["min_force"] = value_of("min_force") if is_limited else -math.inf
    return fields


def translate_direction(settings: Any) -> Direction:
    return Direction(**_direction_fields(lambda name: getattr(settings, name)))


@dataclass
class _ControllerReader:
    obj: bpy.types.Object
    # Under the joint's settings, such as turn.range.
    path: str
    metres_per_unit: float
    sources: Sequence[Source]
    setter: Callable[[Simulation], Callable[..., None]]
    names: Sequence[str] = ()

    def settings(self, value_at: Callable[[str], Any]) -> dict[str, Any]:
        """The solver's fields, given a function from a property's path to its value."""

        def value_of(name: str) -> Any:
            return value_at(f"drawbar.joint.{self.path}.{name}")

        (kind, own), turns = _KINDS[self.path.rpartition(".")[2]], self.path.startswith("turn.")
        fields = {"enabled": value_of("enabled")} | _direction_fields(value_of, getattr(kind, "_unused", ()))
        for name in own:
            is_length = name == "coefficient" if turns else name.startswith("*")
            fields[name.lstrip("*")] = value_of(name.lstrip("*")) * (self.metres_per_unit if is_length else 1)
        if kind is TargetPosition and not value_of("use_max_speed"):
            del fields["max_speed"]
        return fields

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        settings = self.settings(self.obj.evaluated_get(depsgraph).path_resolve)
        return [settings[name] for name in self.names]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        values = {
            name: (start + end) / 2 if name in _MEANS else end if name == "position" else start
            for name, start, end in zip(self.names, before.tolist(), after.tolist(), strict=True)
        }
        self.setter(simulation)(**values)


def translate_controller(
    rig: Rig, start: Start, obj: bpy.types.Object, path: str, setter: Callable[[Simulation], Callable[..., None]]
) -> Any:
    """None if it is never on. `setter` finds the method that steers it, should it be animated."""
    prefix = f"drawbar.joint.{path}."
    reader = _ControllerReader(obj, path, rig.metres_per_unit, start.sources(obj, prefix), setter)
    if not (start.value(obj, prefix + "enabled") or start.sources(obj, prefix + "enabled")):
        if reader.sources:
            owner, _, name = prefix[:-1].rpartition(".")
            group: Any = obj.path_resolve(owner)
            label = group.bl_rna.properties[name].name.lower()
            rig.warn(obj, f"its {label} is animated but switched off. Switch it on.")
        return None
    settings = reader.settings(lambda full_path: start.value(obj, full_path))
    if reader.sources:
        animated = {path.removeprefix(prefix) for _, path in reader.sources}
        reader.names = sorted(animated) if animated <= _TARGETS else list(settings)
        rig.controls.append(reader)
        rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, prefix)))
    return _KINDS[path.rpartition(".")[2]][0](**settings)
