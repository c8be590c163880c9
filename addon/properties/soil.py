"""What a terrain is made of. The defaults are those of dirt."""

import math
from typing import Any

import bpy

from .fields import flag, number, rescaled

SOIL_PRESETS = (
    ("DIRT", "Dirt", "Holds together a little, and packs under heavy loads", 0),
    ("SAND", "Sand", "Dry, and runs freely", 1),
    ("GRAVEL", "Gravel", "Heaps steeply, and hardly packs", 2),
    ("WET_SAND", "Wet Sand", "Sticks together, and is hard to cut", 3),
    ("SNOW", "Snow", "Light, and packs easily", 4),
)


def share(name: str, description: str, default: float, least: float = 0.0, most: float = 1.0) -> Any:
    return number(name, description, default=default, min=least, max=most, subtype="FACTOR", precision=3)


def _ratio(name: str, description: str, default: float, least: float = 0.0, most: float = 1e3) -> Any:
    return number(name, description, default=default, min=least, max=most, precision=3, step=1)


def _angle(name: str, description: str, degrees: float, least: float = 0.0, most: float = 1.25) -> Any:
    return number(name, description, default=math.radians(degrees), min=least, max=most, subtype="ANGLE")


def _stress(name: str, description: str, default: float, least: float = 0.0, most: float = 1e9) -> Any:
    return number(f"{name} (Pa)", description, default=default, min=least, max=most, step=10_000, precision=0)


def _density(name: str, description: str, default: float, **limits: float) -> Any:
    return number(f"{name} (kg/m³)", description, default=default, min=1, step=1000, precision=0, **limits)


def _stiffness(name: str, description: str, default: float) -> Any:
    return number(name, description, default=default, min=1e-9, max=1e3, precision=5, step=0.1)


def _modulus_fields(name: str, description: str, default: float) -> dict[str, Any]:
    return {
        name: _stress("Young's Modulus", description, default, 1e2, 1e13),
        f"shown_{name}": rescaled("Young's Modulus (MPa)", description, name, 1e-6),
    }


def _contact_fields(side: str, where: str, modulus: float, friction: float, rolling: float) -> dict[str, Any]:
    return _modulus_fields(f"{side}_youngs_modulus", f"The stiffness of contacts {where}", modulus) | {
        f"{side}_friction": _ratio("Friction", f"Coulomb's coefficient {where}", friction, most=10),
        f"{side}_rolling_resistance": _ratio(
            "Rolling Resistance", f"The torque against rolling {where}, over load times radius", rolling, most=10
        ),
        f"{side}_restitution": share("Restitution", f"The share of speed that is kept in a bounce {where}", 0),
        f"{side}_cohesion": _stress("Cohesion", f"The pull that contacts {where} bear", 2500),
    }


_Generated: Any = type(
    "SoilFields",
    (),
    {
        "__annotations__": _modulus_fields("youngs_modulus", "The stiffness of undisturbed soil", 6.5e6)
        | _contact_fields("particle", "between particles", 1e9, 0.4, 0.1)
        | _contact_fields("ground", "between a particle and the ground", 1e8, 0.7, 0.7)
    },
)


class DrawbarSoil(_Generated, bpy.types.PropertyGroup):
    density: _density("Density", "Of undisturbed soil", 1474, max=3e4)
    max_density: _density("Max Density", "No load packs it further than this", 2000)
    friction_angle: _angle("Friction Angle", "Sets how hard it is to cut, and how steeply it heaps", 40)
    repose_offset: _angle("Repose Offset", "How much steeper a heap stands than the friction angle", 0, -1.25)
    dilatancy_angle: _angle("Dilatancy Angle", "How much it widens as it shears, which resists teeth", 13)
    cohesion: _stress("Cohesion", "The shear that it bears under no pressure", 2100)
    poissons_ratio: share("Poisson's Ratio", "How much it bulges sideways under load", 0.15, most=0.5)
    swell_factor: _ratio("Swell Factor", "The volume of dug soil over its volume in the ground", 1.1, 1, 3)

    preconsolidation_stress: _stress("Bears", "Undisturbed soil packs only under more stress than this", 98e3, 1, 1e12)
    compression_index: share("Compression Index", "How much it packs as the stress grows", 0.11)
    porosity: share("Porosity", "The share of undisturbed soil that is voids", 2 / 3)
    relaxation_time: number(
        "Relaxation Time", "How long packing takes", default=0.05, min=0, max=1e3, unit="TIME_ABSOLUTE", precision=3
    )
    stress_cut_off: share("Stress Cut-Off", "Packing ends at the depth where this share of the stress is left", 0.01)
    hardening: _ratio("Hardening", "How much stiffer packed soil is", 1)
    hardening_exponent: _ratio("Hardening Exponent", "The power of the packing by which it stiffens", 1 / 12, 0.01, 10)
    repose_compaction_rate: _ratio("Repose Gain", "How much steeper packed soil stands", 24)
    friction_compaction_rate: _angle("Friction Gain", "How the friction angle grows with packing", 15, most=10)

    wedge_stiffness: _stiffness("Wedge Stiffness", "Of a cut wedge on the ground, over the soil's own", 0.002)
    tool_stiffness: _stiffness("Tool Stiffness", "Of a cut wedge on the shovel, over the soil's own", 1)
    loading_factor: _ratio("Loading Factor", "Scales the wedge's stiffness while it is pressed", 1, 1e-9)
    unloading_factor: _ratio("Unloading Factor", "Scales the wedge's stiffness while it is released", 2, 1e-9)
    max_contact_depth: number(
        "Max Contact Depth", "How far a wedge may be pressed into the ground", default=1, min=1e-6, subtype="DISTANCE"
    )
    use_max_wedge_force: flag("Limit Force", "Cap the force between a wedge and the ground")
    max_wedge_force: number("Max Force (N)", "Between a wedge and the ground", default=1e6, min=0, precision=0)

    adhesive_overlap: share("Adhesive Overlap", "How deep a dent makes a bond, over the radius", 0.05, most=0.5)
