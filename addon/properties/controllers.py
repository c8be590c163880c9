"""The settings of controllers, and of how a direction gives. Each exists once for turning and once for sliding."""

import math
from typing import Any

import bpy

from .fields import choice, flag, number, pointer, rescaled

_GIVES = (
    ("DEFAULT", "Rigid", "As the scene's advanced settings say, which is rigid unless you change them", 0),
    ("STIFFNESS", "Stiffness", "A spring and a damper", 1),
    ("COMPLIANCE", "Compliance", "The same, as travel per force and a damping time", 2),
)
# The fields of an elastic direction for each way to give them.
GIVE_FIELDS = {"DEFAULT": (), "STIFFNESS": ("stiffness", "damping"), "COMPLIANCE": ("compliance", "damping_time")}
AXIS_CONTROLLERS = ("target_speed", "target_position", "range", "electric_motor", "friction")


def _group(name: str, **fields: Any) -> Any:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": fields})


def direction_fields(force: str, travel: str, damping: float = 0.0, keyable: bool = True) -> dict[str, Any]:
    """`force` and `travel` are the units."""
    load = "Torque" if force == "N·m" else "Force"
    small = "mrad/kN·m" if force == "N·m" else "mm/kN"
    amount: dict[str, Any] = {"min": 0, "step": 1000, "keyable": keyable}
    return {
        "give": choice("Give", "How it yields below its limit", items=_GIVES),
        "stiffness": number(f"Stiffness ({force}/{travel})", f"{load} per unit of travel", default=1000, **amount),
        "damping": number(f"Damping ({force}·s/{travel})", f"{load} per unit of speed", default=damping, **amount),
        "compliance": number(
            f"Compliance ({travel}/{force})", "Travel, or for a motor speed, per load", default=1e-6, min=0
        ),
        "shown_compliance": rescaled(
            f"Yield ({small})", "Compliance: travel per load; for a motor, per second", "compliance"
        ),
        "damping_time": number(
            "Damping Time", "Damping over stiffness", default=1 / 30, min=0, unit="TIME_ABSOLUTE", precision=3
        ),
        "use_limit": flag("Limit", f"Give way above a {load.lower()}", keyable=keyable),
        "max_force": number(f"Max {load} ({force})", "The most it exerts", default=1000, **amount),
        "use_min_force": flag("Differs by Direction", "Have another limit for the negative direction"),
        "min_force": number(
            f"Min {load} ({force})",
            "The most negative that it exerts",
            default=-1000,
            max=0,
            step=1000,
            keyable=keyable,
        ),
    }


def _controller(name: str, is_angular: bool, damping: float = 0.0, unused: tuple[str, ...] = (), **fields: Any) -> Any:
    common = direction_fields(*(("N·m", "rad") if is_angular else ("N", "m")), damping)
    common = {key: field for key, field in common.items() if key not in unused}
    enabled = flag("Enabled", "Whether this controller acts", keyable=True)
    return _group(f"Drawbar{'Turn' if is_angular else 'Slide'}{name}", enabled=enabled, **fields, **common)


def _axis_controllers(is_angular: bool) -> dict[str, Any]:
    place: dict[str, Any] = {"subtype": "ANGLE" if is_angular else "DISTANCE", "keyable": True}
    pace = place | {"step": 100} if is_angular else {"unit": "VELOCITY", "keyable": True}
    per_second, force, end = (" (per s)", "N·m", math.pi / 4) if is_angular else ("", "N", 1.0)
    return {
        "target_speed": _controller(
            "TargetSpeed",
            is_angular,
            1000,
            speed=number(f"Speed{per_second}", "Of the body relative to the base. Zero brakes", **pace),
            lock_at_zero=flag("Lock at Zero Speed", "Hold the position, and go back to it after being forced away"),
        ),
        "target_position": _controller(
            "TargetPosition",
            is_angular,
            position=number("Target", "From the start pose. An angle may be several turns", **place),
            use_max_speed=flag("Limit Speed", "Never go faster than a speed"),
            max_speed=number(f"Max Speed{per_second}", "The fastest that a rigid servo goes", default=1, min=0, **pace),
        ),
        "range": _controller(
            "Range",
            is_angular,
            lower=number("Lower", "From the start pose. An angle may be several turns", default=-end, **place),
            upper=number("Upper", "From the start pose. An angle may be several turns", default=end, **place),
        ),
        "electric_motor": _controller(
            "ElectricMotor",
            is_angular,
            unused=("stiffness", "damping_time"),
            voltage=number("Voltage (V)", "Across the terminals", default=24, step=100, keyable=True),
            resistance=number("Resistance (Ω)", "Of the armature", default=1, min=1e-6, keyable=True),
            torque_constant=number(f"Constant ({force}/A)", "What an ampere exerts", default=1, min=1e-6, precision=3),
        ),
        "friction": _controller(
            "Friction",
            is_angular,
            coefficient=number(
                "Coefficient × Radius" if is_angular else "Coefficient",
                "Times the force that the joint carries across its axis",
                default=0.005 if is_angular else 0.3,
                min=0,
                precision=4,
                **(place | {"subtype": "DISTANCE"} if is_angular else {"keyable": True}),
            ),
            constant_force=number(
                f"Constant ({force})", "Friction that does not depend on the load", min=0, step=100, keyable=True
            ),
        ),
    }


_TURN, _SLIDE = _axis_controllers(True), _axis_controllers(False)
_TITLES = {
    "target_speed": ("Motor", "Drives at a speed"),
    "target_position": ("Servo", "Drives to a position, or pulls there as a spring"),
    "range": ("Range", "Stops at two positions"),
    "electric_motor": ("Electric Motor", "Drives as a DC motor does"),
    "friction": ("Friction", "Resists motion"),
}
DrawbarTurn, DrawbarSlide = (
    _group(name, **{field: pointer(*_TITLES[field], type=kind) for field, kind in kinds.items()})
    for name, kinds in (("DrawbarTurn", _TURN), ("DrawbarSlide", _SLIDE))
)
DrawbarTwist = _TURN["range"]
DrawbarCone = _controller(
    "Cone",
    True,
    upper=number("Angle", "How far Z may lean", default=math.pi / 4, min=0, max=math.pi, subtype="ANGLE", keyable=True),
)
DrawbarScrew = _controller(
    "Screw",
    False,
    lead=number(
        "Lead", "The advance in one turn. Positive is right-handed", default=0.01, subtype="DISTANCE", precision=4
    ),
)
DrawbarTranslation = _group("DrawbarTranslation", **direction_fields("N", "m", keyable=False))
DrawbarRotation = _group("DrawbarRotation", **direction_fields("N·m", "rad", keyable=False))

_AXES = (("TURN", "Turn", "The angle", 0), ("SLIDE", "Slide", "The travel", 1))
DrawbarCoupling = _group(
    "DrawbarCoupling",
    enabled=flag("Enabled", "Whether the two joints are coupled", keyable=True),
    leader=pointer("Leader", "The other joint", type=bpy.types.Object),
    leader_axis=choice("Leader's Axis", "Which of a cylindrical leader's positions counts", items=_AXES),
    follower_axis=choice("Own Axis", "Which of this cylindrical joint's positions follows", items=_AXES),
    ratio=number("Ratio", "This joint's position over the leader's, in metres and radians", default=1, precision=4),
    offset=number("Offset", "This joint's position when the leader's is zero, in metres or radians", precision=4),
    **direction_fields("N", "m"),
)

CLASSES = (
    *_TURN.values(),
    *_SLIDE.values(),
    DrawbarTurn,
    DrawbarSlide,
    DrawbarCone,
    DrawbarScrew,
    DrawbarTranslation,
    DrawbarRotation,
    DrawbarCoupling,
)
