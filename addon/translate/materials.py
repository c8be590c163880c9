"""Translates shape materials, contact materials and the solver's settings."""

from __future__ import annotations

import math
from dataclasses import fields
from typing import Any

import bpy

from ...solver import ContactMaterial, Material, SolverSettings
from ..properties import material_settings, scene_settings
from ..properties.material import DrawbarContactMaterial, Substance
from .rig import Rig
from .start import Start

_COPIED = (
    "friction_model",
    "normal_force",
    "viscosity",
    "damping_time",
    "use_contact_area",
    "adhesive_force",
    "reduction_mode",
    "reduction_level",
    "solve_type",
)
_LENGTHS = ("rolling_resistance", "twisting_resistance", "adhesive_overlap")


def static_friction(settings: Any) -> float | None:
    return max(settings.static_friction, settings.friction) if settings.use_static_friction else None


def own_material(settings: Substance, name: str = "") -> Material:
    return Material(
        name=name,
        density=settings.density,
        friction=settings.friction,
        static_friction=static_friction(settings),
        restitution=settings.restitution,
    )


def shared_material(material: bpy.types.Material) -> Material:
    return own_material(material_settings(material), material.name_full)


def _contact_material(rig: Rig, pair: DrawbarContactMaterial) -> ContactMaterial:
    result = ContactMaterial(
        first=shared_material(pair.first),
        second=shared_material(pair.second),
        restitution=pair.restitution if pair.use_restitution else None,
        max_friction_force=pair.max_friction_force if pair.use_friction_limit else math.inf,
        youngs_modulus=pair.youngs_modulus if pair.use_softness else None,
        **{name: getattr(pair, name) for name in _COPIED},
        **{name: getattr(pair, name) * rig.metres_per_unit for name in _LENGTHS},
    )
    if pair.use_friction:
        result.friction, result.static_friction = pair.friction, static_friction(pair)
    if pair.use_direction:
        result.direction, result.secondary_friction = pair.direction[:], pair.secondary_friction
        result.secondary_viscosity = pair.secondary_viscosity
        if pair.direction_frame != "OBJECT":
            result.direction_frame = pair.direction_frame
        elif pair.direction_object in rig.bodies:
            result.direction_frame = rig.bodies[pair.direction_object]
        else:
            rig.fail(rig.scene, f"the direction of {result.name} turns with no body. Choose one, or another frame.")
    return result


def translate_materials(rig: Rig, _: Start) -> None:
    settings = scene_settings(rig.scene)
    rig.model.settings = SolverSettings(
        **{each.name: getattr(settings.solver, each.name) for each in fields(SolverSettings)}
    )
    used = {shape.material for body in rig.model.bodies for shape in body.shapes}
    used |= {shape.material for each in rig.emitters.values() for kind in each.kinds for shape in kind.body.shapes}
    used |= {wire.material for wire in rig.model.wires} | {cable.material for cable in rig.model.cables}
    used |= {track.material for track in rig.model.tracks} | {terrain.material for terrain in rig.model.terrains}
    for pair in settings.contact_materials:
        if not (pair.first and pair.second):
            rig.warn(rig.scene, "a contact material lacks one of its two materials, so it does nothing. Choose both.")
            continue
        rig.model.contact_materials.append(_contact_material(rig, pair))
        for material in {pair.first, pair.second}:
            if shared_material(material) not in used:
                rig.warn(
                    material, "it has a contact material, but no shape has it. Choose it in a body's Shapes panel."
                )
