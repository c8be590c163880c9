"""Drafts force fields, and what the scene itself holds."""

from __future__ import annotations

import math

from ...solver import Body, ContactMaterial, ForceField
from ...solver.math import poses
from .drafts import Items, Plan, Values, fields_of
from .signals import START, moving_pose, steered

_SIDES = {0: "BOTH", 1: "POSITIVE", -1: "NEGATIVE"}
# Blender's switches for these are not named after them.
_SWITCHES = {
    "max_friction_force": "use_friction_limit",
    "youngs_modulus": "use_softness",
}


def _draft_field(plan: Plan, field: ForceField, metres_per_unit: float) -> None:
    draft, controls = plan.add("field", field.name), plan.take(field)
    draft.values = moving_pose(controls, poses.pose(field.position, field.orientation), START)
    draft.values["field"] = {
        "type": "WIND" if field.is_wind else "FORCE",
        "strength": steered(controls, {"strength": field.strength})["strength"],
        "shape": field.shape.name,
        "falloff_type": "SPHERE",
        "falloff_power": field.power,
        "z_direction": _SIDES[field.side],
        "use_min_distance": field.min_distance > 0,
        "distance_min": field.min_distance,
        "use_max_distance": field.max_distance < math.inf,
        "distance_max": field.max_distance if field.max_distance < math.inf else 0.0,
    }
    if field.power and not math.isclose(field.falloff_length, metres_per_unit):
        plan.warn(field, f"it falls off over {field.falloff_length:g} m, and in this scene over one unit of length.")


def _contact_material(plan: Plan, pair: ContactMaterial) -> Values:
    values = fields_of(
        pair, without=("first", "second", "direction_frame", "secondary_friction", "secondary_viscosity")
    )
    values |= {"first": plan.material(pair.first), "second": plan.material(pair.second)}
    for name, switch in _SWITCHES.items():
        values[switch] = values[name] not in (None, math.inf)
        if not values[switch]:
            del values[name]
    combined = math.sqrt(pair.first.friction * pair.second.friction) if pair.friction is None else pair.friction
    if pair.static_friction is not None:
        values["friction"] = combined
    if pair.direction is not None:
        frame = pair.direction_frame
        is_body = isinstance(frame, Body)
        values |= {
            "direction_frame": "OBJECT" if is_body else frame,
            "direction_object": plan.objects.get(frame),
            "secondary_friction": combined if pair.secondary_friction is None else pair.secondary_friction,
            "secondary_viscosity": pair.viscosity if pair.secondary_viscosity is None else pair.secondary_viscosity,
        }
    return values


def draft_surroundings(plan: Plan, metres_per_unit: float) -> None:
    model, settings = plan.model, plan.scene.settings
    for field in model.force_fields:
        _draft_field(plan, field, metres_per_unit)
    pairs = [_contact_material(plan, pair) for pair in model.contact_materials]
    settings["contact_materials"] = Items((f"{pair['first'].key}|{pair['second'].key}", pair) for pair in pairs)
    settings["disabled_pairs"] = Items(
        (f"{first}|{second}", {"first": plan.group(first), "second": plan.group(second)})
        for first, second in model.disabled_pairs
    )
    plan.scene.values |= {"use_gravity": any(model.gravity)} | (
        {"gravity": model.gravity} if any(model.gravity) else {}
    )
    settings["steps_per_second"] = round(1 / model.step)
    settings["warm_up"] = plan.archive.timing.warm_up_steps * model.step
    settings["solver"] = fields_of(model.settings)
    settings["merging"] = fields_of(model.merge_properties, "contact", "joint") | {"enabled": model.merging}
    if not math.isclose(1 / model.step, settings["steps_per_second"]):
        plan.warn(plan.scene, f"it takes {1 / model.step:g} steps a second, and a scene a whole number.")
