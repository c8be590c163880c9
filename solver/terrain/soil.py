"""What a terrain is made of."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from ..problems import Checker


class SoilPreset(StrEnum):
    DIRT = "DIRT"
    SAND = "SAND"
    GRAVEL = "GRAVEL"
    WET_SAND = "WET_SAND"
    SNOW = "SNOW"


@dataclass(frozen=True, kw_only=True)
class Soil:
    """The defaults are those of dirt. Angles are in radians, and stresses and moduli in pascals.

    Compaction is the density over that of undisturbed soil. Dug soil has 1 / `swell_factor`, and rests at
    `friction_angle` + `repose_offset`. docs/soil.md gives the law that each value belongs to.
    """

    density: float = 1474.0
    max_density: float = 2000.0
    friction_angle: float = math.radians(40)
    repose_offset: float = 0.0
    dilatancy_angle: float = math.radians(13)
    cohesion: float = 2100.0
    youngs_modulus: float = 6.5e6
    poissons_ratio: float = 0.15
    swell_factor: float = 1.1

    preconsolidation_stress: float = 98e3
    compression_index: float = 0.11
    porosity: float = 2 / 3
    relaxation_time: float = 0.05
    stress_cut_off: float = 0.01
    hardening: float = 1.0
    hardening_exponent: float = 1 / 12
    repose_compaction_rate: float = 24.0
    friction_compaction_rate: float = math.radians(15)

    wedge_stiffness: float = 0.002
    tool_stiffness: float = 1.0
    loading_factor: float = 1.0
    unloading_factor: float = 2.0
    max_contact_depth: float = 1.0
    max_wedge_force: float = math.inf

    particle_youngs_modulus: float = 1e9
    particle_friction: float = 0.4
    particle_rolling_resistance: float = 0.1
    particle_restitution: float = 0.0
    particle_cohesion: float = 2500.0
    ground_youngs_modulus: float = 1e8
    ground_friction: float = 0.7
    ground_rolling_resistance: float = 0.7
    ground_restitution: float = 0.0
    ground_cohesion: float = 2500.0
    adhesive_overlap: float = 0.05

    @classmethod
    def preset(cls, preset: SoilPreset | str) -> Soil:
        check = Checker("Soil")
        check.choice("the preset", preset, SoilPreset)
        check.raise_if_failed()
        return cls(**_PRESETS[SoilPreset(preset)])

    def _check(self, check: Checker) -> None:
        passed = [
            check.number(each.name.replace("_", " "), getattr(self, each.name), *SOIL_LIMITS[each.name])
            for each in fields(self)
        ]
        if all(passed):
            check.number("max density", self.max_density, self.density, math.inf, "kg/m³")
            check.number("friction angle plus repose offset", self.friction_angle + self.repose_offset, 0, 1.55, "rad")


_MODULUS, _STRESS, _SHARE, _FRICTION = (1e2, 1e13, "Pa"), (0.0, 1e9, "Pa"), (0.0, 1.0, ""), (0.0, 10.0, "")
SOIL_LIMITS: dict[str, tuple[float, float, str]] = {
    "density": (1.0, 3e4, "kg/m³"),
    "max_density": (1.0, math.inf, "kg/m³"),
    "friction_angle": (0.0, 1.25, "rad"),
    "repose_offset": (-1.25, 1.25, "rad"),
    "dilatancy_angle": (0.0, 1.25, "rad"),
    "poissons_ratio": (0.0, 0.5, ""),
    "swell_factor": (1.0, 3.0, ""),
    "preconsolidation_stress": (1.0, 1e12, "Pa"),
    "relaxation_time": (0.0, 1e3, "s"),
    "hardening": (0.0, 1e3, ""),
    "hardening_exponent": (0.01, 10.0, ""),
    "repose_compaction_rate": (0.0, 1e3, ""),
    "friction_compaction_rate": (0.0, 10.0, "rad"),
    "max_contact_depth": (1e-6, math.inf, "m"),
    "max_wedge_force": (0.0, math.inf, "N"),
    "adhesive_overlap": (0.0, 0.5, ""),
    **dict.fromkeys(("youngs_modulus", "particle_youngs_modulus", "ground_youngs_modulus"), _MODULUS),
    **dict.fromkeys(("cohesion", "particle_cohesion", "ground_cohesion"), _STRESS),
    **dict.fromkeys(("compression_index", "porosity", "stress_cut_off"), _SHARE),
    **dict.fromkeys(("particle_restitution", "ground_restitution"), _SHARE),
    **dict.fromkeys(("particle_friction", "particle_rolling_resistance"), _FRICTION),
    **dict.fromkeys(("ground_friction", "ground_rolling_resistance"), _FRICTION),
    **dict.fromkeys(("wedge_stiffness", "tool_stiffness", "loading_factor", "unloading_factor"), (1e-9, 1e3, "")),
}


def _angles(friction: float, dilatancy: float) -> dict[str, float]:
    return {"friction_angle": math.radians(friction), "dilatancy_angle": math.radians(dilatancy)}


_GRAINS = {
    "max_density": 1800.0,
    "cohesion": 0.0,
    "poissons_ratio": 0.1,
    "swell_factor": 1.0,
    "compression_index": 0.05,
    "hardening_exponent": 0.5,
    "repose_compaction_rate": 1.0,
    "particle_cohesion": 0.0,
    "ground_friction": 1.0,
    "ground_rolling_resistance": 0.9,
    "ground_cohesion": 0.0,
}
_SAND = _GRAINS | {"relaxation_time": 0.02, "particle_friction": 0.3}
_PRESETS: dict[SoilPreset, dict[str, Any]] = {
    SoilPreset.DIRT: {},
    SoilPreset.SAND: _SAND | _angles(39, 9) | {"youngs_modulus": 4.5e6, "wedge_stiffness": 0.001},
    SoilPreset.GRAVEL: {
        **_GRAINS,
        **_angles(44, 11),
        "max_density": 1600.0,
        "youngs_modulus": 4.6e6,
        "compression_index": 0.025,
        "particle_rolling_resistance": 0.3,
        "particle_restitution": 0.5,
        "ground_restitution": 0.1,
    },
    SoilPreset.WET_SAND: {
        **_SAND,
        **_angles(33, 8),
        "cohesion": 5000.0,
        "youngs_modulus": 4e6,
        "poissons_ratio": 0.15,
        "swell_factor": 1.12,
        "porosity": 0.5,
        "wedge_stiffness": 0.0025,
        "particle_cohesion": 15e3,
        "ground_cohesion": 15e3,
    },
    SoilPreset.SNOW: {
        "density": 246.0,
        "max_density": 500.0,
        "cohesion": 0.0,
        "swell_factor": 1.15,
        "porosity": 1.0,
        "preconsolidation_stress": 25e3,
        "relaxation_time": 0.003,
        "wedge_stiffness": 2e-5,
        "tool_stiffness": 1e-4,
        "max_contact_depth": 10.0,
        "particle_cohesion": 5000.0,
    },
}
