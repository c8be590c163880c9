"""Soils as JSON files, in the layout of AGX Dynamics' terrain materials."""

from __future__ import annotations

import codecs
import json
import math
import os
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from ..limits import MAX_SOIL_FILE_BYTES
from ..problems import Checker, ModelError, Problem
from .soil import SOIL_LIMITS, Soil

_LAYOUT = {
    "BulkProperties": {
        "cohesion": "cohesion",
        "deltaReposeAngle": "repose_offset",
        "density": "density",
        "dilatancyAngle": "dilatancy_angle",
        "frictionAngle": "friction_angle",
        "maximumDensity": "max_density",
        "poissonsRatio": "poissons_ratio",
        "swellFactor": "swell_factor",
        "youngsModulus": "youngs_modulus",
    },
    "CompactionProperties": {
        "angleOfReposeCompactionRate": "repose_compaction_rate",
        "bankStatePhi": "porosity",
        "compactionTimeRelaxationConstant": "relaxation_time",
        "compressionIndex": "compression_index",
        "dilatancyAngleScalingFactor": "friction_compaction_rate",
        "hardeningConstantKE": "hardening",
        "hardeningConstantNE": "hardening_exponent",
        "preconsolidationStress": "preconsolidation_stress",
        "stressCutOffFraction": "stress_cut_off",
    },
    "ExcavationContactProperties": {
        "aggregateStiffnessMultiplier": "wedge_stiffness",
        "depthDecayFactor": "unloading_factor",
        "depthIncreaseFactor": "loading_factor",
        "excavationStiffnessMultiplier": "tool_stiffness",
        "maximumAggregateNormalForce": "max_wedge_force",
        "maximumContactDepth": "max_contact_depth",
    },
    "ParticleProperties": {
        "adhesionOverlapFactor": "adhesive_overlap",
        "particleCohesion": "particle_cohesion",
        "particleFriction": "particle_friction",
        "particleRestitution": "particle_restitution",
        "particleRollingResistance": "particle_rolling_resistance",
        "particleTerrainCohesion": "ground_cohesion",
        "particleTerrainFriction": "ground_friction",
        "particleTerrainRestitution": "ground_restitution",
        "particleTerrainRollingResistance": "ground_rolling_resistance",
        "particleTerrainYoungsModulus": "ground_youngs_modulus",
        "particleYoungsModulus": "particle_youngs_modulus",
    },
}
_ANGLES = ("friction_angle", "dilatancy_angle", "repose_offset")


def _refuse(path: Path, message: str) -> NoReturn:
    raise ModelError([Problem(str(path), message)])


def _read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            _refuse(path, "it is not a file. Choose a soil's JSON file.")
        with path.open("rb") as file:
            data = file.read(MAX_SOIL_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        if isinstance(error, ModelError):
            raise
        _refuse(path, f"it cannot be read: {getattr(error, 'strerror', None) or error}.")
    if len(data) > MAX_SOIL_FILE_BYTES:
        _refuse(path, f"it is over the limit of {MAX_SOIL_FILE_BYTES:,} bytes. Choose a soil's JSON file.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:  # all that counts is ASCII, whatever code page the description is in
        text = data.removeprefix(codecs.BOM_UTF8).decode("latin-1")
    return text.lstrip("\ufeff").rstrip("\x00\x1a\r\n\t ").replace("\r\n", "\n").replace("\r", "\n")


def _parse(path: Path) -> dict[str, Any]:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        for name, value in pairs:
            if value is not found[name] and value != found[name]:
                _refuse(path, f'it has two values for "{name}". Remove one.')
        return found

    text = _read_text(path)
    if not text:
        _refuse(path, "it is empty. Choose a soil's JSON file.")
    try:
        content = json.loads(text, strict=False, parse_int=float, object_pairs_hook=members)
    except json.JSONDecodeError as error:
        _refuse(path, f"line {error.lineno}, column {error.colno} is not JSON: {error.msg}.")
    except RecursionError:
        _refuse(path, "it is nested too deeply to be a soil. Choose a soil's JSON file.")
    if not (isinstance(content, dict) and any(group in content for group in _LAYOUT)):
        _refuse(path, f"it holds no soil. It needs at least one of {', '.join(_LAYOUT)}.")
    return content


def _check_spelling(check: Checker, name: str, known: Any, where: str) -> None:
    """Other names are let pass, since newer libraries have more."""
    spelled = {each.lower(): each for each in known}
    for close in get_close_matches(name.lower(), spelled, 1, 0.85):
        check.require(False, f'{where}"{name}" is unknown. Write "{spelled[close]}".')


def _number(check: Checker, label: str, name: str, value: Any) -> Any:
    try:
        number = float(value) if isinstance(value, str) else value
    except ValueError:
        number = value
    if check.require(isinstance(number, float), f"{label} is {json.dumps(value)[:40]}. Give a number."):
        if name in _ANGLES and math.pi / 2 < abs(number) <= 90:
            check.require(False, f"{label} is {number:g}. Give it in radians: {math.radians(number):.4f}.")
        else:
            check.number(label, number, *SOIL_LIMITS[name])
    return number


def read_soil(path: str | os.PathLike[str]) -> Soil:
    """What the file leaves out is as in dirt. Raises `ModelError` with all that is wrong with it."""
    path = Path(path)
    check, values = Checker(str(path)), {}
    for group, members in _parse(path).items():
        if group not in _LAYOUT:
            _check_spelling(check, group, _LAYOUT, "")
        elif check.require(isinstance(members, dict), f"{group} is no object. Put its values between braces."):
            for key, value in members.items():
                if name := _LAYOUT[group].get(key):
                    values[name] = _number(check, f"{group}.{key}", name, value)
                elif home := next((other for other, keys in _LAYOUT.items() if key in keys), None):
                    check.require(False, f'"{key}" is in {group}. Move it to {home}.')
                else:
                    _check_spelling(check, key, _LAYOUT[group], f"in {group}, ")
    check.raise_if_failed()
    values.setdefault("max_density", values.get("density", Soil.density) * (Soil.max_density / Soil.density))
    soil = Soil(**values)
    soil._check(check)
    check.raise_if_failed()
    return soil


def write_soil(soil: Soil, path: str | os.PathLike[str]) -> None:
    path = Path(path)
    check = Checker(str(path))
    soil._check(check)
    check.raise_if_failed()
    content = {
        group: {key: "inf" if getattr(soil, name) == math.inf else getattr(soil, name) for key, name in keys.items()}
        for group, keys in _LAYOUT.items()
    }
    temporary = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        temporary.write_text(json.dumps(content, indent=3) + "\n", encoding="utf-8")
        temporary.replace(path)
    except OSError as error:
        if temporary.is_file():
            temporary.unlink()
        _refuse(path, f"it cannot be written: {error.strerror}.")
