"""Makes Drawbar joints of Blender's own rigid body constraints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix

from ..joining import add_joint, matrices_at_start
from ..properties import joint_settings
from ..properties.joint import held_directions
from ..transforms import axes, rigid_part
from .carrier import Carrier


class _Direction(NamedTuple):
    """One of the constraint's six."""

    is_turn: bool
    axis: int

    def __str__(self) -> str:
        return f"{'about' if self.is_turn else 'along'} {'XYZ'[self.axis]}"

    def setting(self, pattern: str) -> str:
        """Limits have `lin` in their names, and springs do not."""
        kind = "ang_" if self.is_turn else "lin_" * ("limit" in pattern)
        return pattern.format(kind + "xyz"[self.axis])


_SLIDES, _TURNS = ([_Direction(is_turn, axis) for axis in range(3)] for is_turn in (False, True))
# What each kind leaves free, unless it has limits there.
_FREE = {
    "FIXED": [],
    "POINT": _TURNS,
    "HINGE": [_TURNS[2]],
    "SLIDER": [_SLIDES[0]],
    "PISTON": [_SLIDES[0], _TURNS[0]],
}
# The sine of the angle within which a motor is on a joint's axis.
_PARALLEL = 0.02


def _limits(old: Any, direction: _Direction) -> tuple[float, float] | None:
    if old.type in {"POINT", "MOTOR"} or not getattr(old, direction.setting("use_limit_{}")):
        return None
    lower, upper = (getattr(old, direction.setting(f"limit_{{}}_{end}")) for end in ("lower", "upper"))
    return (lower, upper) if lower <= upper else None


def _has_spring(old: Any, direction: _Direction) -> bool:
    return old.type == "GENERIC_SPRING" and getattr(old, direction.setting("use_spring_{}"))


def _free_directions(old: Any) -> list[_Direction]:
    return _FREE.get(old.type, [each for each in (*_SLIDES, *_TURNS) if _limits(old, each) != (0, 0)])


def _layout(old: Any, free: list[_Direction]) -> tuple[Any, int]:
    """The type of joint, and the constraint's axis that becomes its Z. What it holds too much is let go later."""
    slides, turns = ({each.axis for each in free if each.is_turn == is_turn} for is_turn in (False, True))
    if len(slides | turns) == 1:
        return "CYLINDRICAL" if slides and turns else "HINGE" if turns else "PRISMATIC", min(slides | turns)
    if len(turns) == 1:
        return "CYLINDRICAL" if turns <= slides else "HINGE", min(turns)
    if len(turns) > 1 and not any(_has_spring(old, each) for each in _TURNS if each in free):
        return ("BALL", 2) if len(turns) == 3 else ("UNIVERSAL", min({0, 1, 2} - turns))
    limited = [each.axis for each in _SLIDES if each in free and _limits(old, each)]
    return ("PRISMATIC", limited[0]) if limited else ("LOCK", 2)


def _turn_sign(old: Any) -> int:
    """Bullet counts the angles of its joints from the second body to the first, except on a piston."""
    return 1 if old.type == "PISTON" else -1


def _carry_spring(carrier: Carrier, old: Any, direction: _Direction, new: Any) -> None:
    unit = carrier.newton_metres if direction.is_turn else carrier.kilograms
    new.give = "STIFFNESS"
    for name in ("stiffness", "damping"):
        carrier.carry(old, direction.setting(f"spring_{name}_{{}}"), new, name, factor=unit)
    if old.spring_type == "SPRING1":
        new.damping = 0
        carrier.note(old.id_data, "its springs are of Blender 2.7's kind, whose damping has no unit. They have none.")


def _carry_axis(carrier: Carrier, old: Any, direction: _Direction, controllers: Any) -> None:
    if _limits(old, direction):
        sign = _turn_sign(old) if direction.is_turn else 1
        controllers.range.enabled = True
        for end, new_end in zip(("lower", "upper"), ("lower", "upper")[::sign], strict=True):
            carrier.carry(old, direction.setting(f"limit_{{}}_{end}"), controllers.range, new_end, factor=sign)
    if _has_spring(old, direction):
        controllers.target_position.enabled = True
        _carry_spring(carrier, old, direction, controllers.target_position)


def _carry_ball_limits(carrier: Carrier, old: Any, new: Any) -> list[_Direction]:
    """Returns the directions whose limits it has dealt with."""
    if twist := _limits(old, _TURNS[2]):
        new.twist.enabled, (new.twist.lower, new.twist.upper) = True, sorted(_turn_sign(old) * end for end in twist)
    leans = [_limits(old, each) for each in _TURNS[:2]]
    if not all(leans):
        return _TURNS[2:]
    new.cone.enabled, new.cone.upper = True, max(abs(end) for ends in leans for end in ends)
    carrier.note(old.id_data, "its limits about X and Y have become one round cone.")
    return _TURNS


def _carry_directions(carrier: Carrier, old: Any, new: Any, free: list[_Direction], axis: int) -> None:
    done = _carry_ball_limits(carrier, old, new) if new.type == "BALL" else []
    for direction in free:
        letter = "xyz"[(direction.axis - axis - 1) % 3]
        name = f"{'rotation' if direction.is_turn else 'translation'}_{letter}"
        if name in held_directions(new) and _has_spring(old, direction):
            _carry_spring(carrier, old, direction, getattr(new, name))
        elif name in held_directions(new):
            getattr(new, name).use_limit, getattr(new, name).max_force = True, 0
        elif new.type not in {"BALL", "UNIVERSAL"}:
            _carry_axis(carrier, old, direction, new.turn if direction.is_turn else new.slide)
            continue
        if _limits(old, direction) and direction not in done:
            carrier.note(old.id_data, f"its limits {direction} were dropped: a joint has ranges only on its own axis.")


def _frame(obj: bpy.types.Object) -> Matrix:
    return rigid_part(matrices_at_start([obj])[obj])


def _add_joint(carrier: Carrier, obj: bpy.types.Object, kind: Any, axis: int) -> bpy.types.Object:
    old, frame = obj.rigid_body_constraint, _frame(obj)
    joint = add_joint(kind, old.object2, old.object1, location=frame.translation[:], name=f"{obj.name} Joint")
    joint.rotation_euler = Matrix([axes(frame)[(axis + step) % 3][:] for step in (1, 2, 3)]).transposed().to_euler()
    new = joint_settings(joint)
    new.collide = not old.disable_collisions
    carrier.carry(old, "enabled", new, "engaged")
    if old.use_breaking:
        new.use_break_force = new.use_break_torque = True
        force = old.breaking_threshold * carrier.substeps_per_second
        new.break_force, new.break_torque = force * carrier.newtons, force * carrier.newton_metres
    return joint


def convert_constraint(carrier: Carrier, obj: bpy.types.Object) -> bpy.types.Object:
    old = obj.rigid_body_constraint
    free = _free_directions(old)
    kind, axis = _layout(old, free)
    joint = _add_joint(carrier, obj, kind, axis)
    _carry_directions(carrier, old, joint_settings(joint), free, axis)
    return joint


def _hosts(obj: bpy.types.Object, joints: list[bpy.types.Object]) -> Iterator[tuple[Any, int]]:
    """The joints that the motor can be part of, and whether each counts its way (1) or the other (-1)."""
    old, along = obj.rigid_body_constraint, axes(_frame(obj))[0]
    wanted = {"CYLINDRICAL", *["HINGE"] * (not old.use_motor_lin), *["PRISMATIC"] * (not old.use_motor_ang)}
    for joint in joints:
        new = joint_settings(joint)
        is_idle = not (new.turn.target_speed.enabled or new.slide.target_speed.enabled)
        if {new.body, new.base} == {old.object1, old.object2} and new.type in wanted and is_idle:
            own = axes(_frame(joint))[2]
            if own.cross(along).length < _PARALLEL:  # type: ignore[union-attr]
                yield new, 1 if (own.dot(along) > 0) == (new.body == old.object2) else -1


def convert_motor(carrier: Carrier, obj: bpy.types.Object, joints: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """It goes on a joint with the same bodies and axis, or else on a new one that holds nothing. Returns that one."""
    old, made = obj.rigid_body_constraint, []
    new, sign = next(_hosts(obj, joints), (None, 1))
    if new is None:
        made.append(_add_joint(carrier, obj, "CYLINDRICAL", 0))
        new = joint_settings(made[0])
        for name in held_directions(new):
            getattr(new, name).use_limit, getattr(new, name).max_force = True, 0
    else:
        new.collide &= not old.disable_collisions
        if old.use_breaking:
            carrier.note(obj, "as a part of its joint, the motor does not break by itself.")
    # Bullet's motor drives the first body, and takes its Max Impulse for a force.
    for kind, motor, unit in (
        ("lin", new.slide.target_speed, carrier.newtons),
        ("ang", new.turn.target_speed, carrier.newton_metres),
    ):
        if getattr(old, f"use_motor_{kind}"):
            motor.use_limit = True
            carrier.carry(old, "enabled", motor, "enabled")
            carrier.carry(old, f"motor_{kind}_target_velocity", motor, "speed", factor=-sign)
            carrier.carry(old, f"motor_{kind}_max_impulse", motor, "max_force", factor=unit)
    return made
