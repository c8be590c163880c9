"""Drafts bodies, with their looks and what steers them."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...solver import Body, Motion, Tire
from ..archive.contents import Visual
from ..archive.controls import AIM
from ..translate.wheels import RIM_INERTIA, RIM_MASS
from .drafts import Draft, MeshDraft, Plan, Values, fields_of, local_pose
from .meshes import joined, placed_mesh
from .shapes import draft_shapes
from .signals import END, held, moving_pose, pulses, samples, steered

_COPIED = (
    "velocity",
    "angular_velocity",
    "mass",
    "center_of_mass",
    "lock_translation",
    "lock_rotation",
    "is_particle",
    "linear_damping",
    "angular_damping",
    "local_loads",
    "field_weight",
)


def has_unseen_rim(tire: Tire) -> bool:
    """Whether its rim is what translating makes of a two-body tyre that is one object."""
    rim, body = tire.rim, tire.body
    if rim is None or rim.shapes or rim.name != body.name or None in (rim.mass, body.mass) or body.inertia is None:
        return False
    return math.isclose(rim.mass * (1 - RIM_MASS), body.mass * RIM_MASS)


def _look(plan: Plan, visual: Visual) -> MeshDraft:
    return MeshDraft(
        vertices=np.reshape(visual.vertices, (-1, 3)).astype(float),
        triangles=np.reshape(visual.triangles, (-1, 3)).astype(int),
        paints=[plan.paint(paint) if paint else None for paint in visual.paints],
        paint_indices=None if visual.paint_indices is None else np.asarray(visual.paint_indices, int),
        is_smooth=None if visual.is_smooth is None else np.asarray(visual.is_smooth, bool),
    )


def _show(plan: Plan, body: Body, draft: Draft, visuals: list[Visual]) -> None:
    """Where an archive has visuals, a body without one was not to be seen."""
    solids = [shape for shape in body.shapes if not shape.is_sensor]
    if visuals:
        draft.data = _look(plan, visuals[0])
    elif body.shapes:
        draft.data = replace(joined([placed_mesh(shape) for shape in solids or body.shapes]), parts=None)
        if plan.archive.visuals or not solids:
            draft.first = {"hide_render": True, "display_type": "WIRE"}
    for visual in visuals[1:]:
        plan.add(f"look of {draft.key}", draft.name, parent=draft, data=_look(plan, visual))


def _inertia(inertia: Any) -> Values:
    if inertia is None:
        return {"inertia": None}
    tensor = np.diag(inertia) if np.ndim(inertia) == 1 else np.asarray(inertia)
    return {"inertia": np.diag(tensor), "inertia_products": tensor[(0, 0, 1), (1, 2, 2)]}


def _blows(plan: Plan, body: Body) -> Values:
    controls = plan.take(body, "apply_impulse")
    if not controls:
        return {}
    frames = samples(controls, "is_local")
    if samples(controls, "point") or np.any((frames[1] if frames else False) != body.local_loads):
        plan.warn(body, "its impulses act on its centre of mass, and along the same axes as its forces.")
    values = {"use_impulse": pulses(np.concatenate([np.asarray(control.steps) for control in controls]))}
    for name, own in (("impulse", "impulse"), ("angular", "angular_impulse")):
        values[own] = held(*found) if (found := samples(controls, name)) else (0, 0, 0)
    return values


def _steering(plan: Plan, body: Body) -> Values:
    start = fields_of(body, "force", "torque") | {"motion": body.motion == Motion.KINEMATIC}
    values = steered(plan.take(body), start)
    if lost := sorted(values.keys() - start.keys()):
        plan.warn(body, f"a rig cannot key its {' or '.join(lost)}, so that control is left out.")
    follows = values["motion"]
    is_dynamic = follows is not True or body.motion == Motion.DYNAMIC
    motion = Motion.DYNAMIC if is_dynamic and body.motion != Motion.STATIC else body.motion
    return {
        "motion": str(motion),
        "follow_animation": motion == Motion.DYNAMIC and follows,
        "force": values["force"],
        "torque": values["torque"],
    }


def draft_body(plan: Plan, body: Body, role: str, visuals: list[Visual], singled_out: set[Any]) -> Draft:
    draft = plan.add(role, body.name)
    _show(plan, body, draft, visuals)
    draft.values |= moving_pose(plan.take(body, AIM), local_pose(body.carrier, body.position, body.orientation), END)
    draft.settings["body"] = {
        "enabled": True,
        "attach_children": False,
        "shapes": draft_shapes(plan, body, draft, singled_out),
        **fields_of(body, *_COPIED),
        **_inertia(body.inertia),
        **_steering(plan, body),
        **_blows(plan, body),
    }
    draft_merging(draft, body)
    return draft


def draft_merging(draft: Draft, part: Any) -> None:
    if part.merge_properties:
        draft.settings["merging"] = fields_of(part.merge_properties) | {"use_thresholds": True}


def visuals_by_body(plan: Plan) -> dict[Body, list[Visual]]:
    visuals: dict[Body, list[Visual]] = {}
    for visual in plan.archive.visuals:
        visuals.setdefault(visual.body, []).append(visual)
    return visuals


def draft_bodies(plan: Plan) -> None:
    model, visuals = plan.model, visuals_by_body(plan)
    singled_out = {member for entry in (*model.hydrodynamics, *model.aerodynamics) for member in entry.objects}
    tires = {tire.rim: tire.body for tire in model.tires if has_unseen_rim(tire)}
    for body in model.bodies:
        if body not in tires:
            plan.objects[body] = draft_body(plan, body, "body", visuals.get(body, []), singled_out)
    for rim, body in tires.items():
        plan.objects[rim] = plan.objects[body]
        whole = _inertia(np.asarray(body.inertia) / (1 - RIM_INERTIA)) | {"mass": body.mass / (1 - RIM_MASS)}
        plan.objects[body].settings["body"] |= whole
    for body in model.bodies:
        if body.carrier:
            plan.objects[body].parent = plan.objects[body.carrier]


def draft_mouse_springs(plan: Plan) -> None:
    for spring in plan.model.mouse_springs:
        settings, controls = plan.objects[spring.body].settings["body"], plan.take(spring)
        if "mouse_spring" in settings:
            plan.warn(spring, f"{spring.body.name} has another mouse spring, and a rig has room for one.")
            continue
        values = fields_of(spring, "enabled", "anchor", "target", "stiffness", "damping")
        # What a spring says while it is off does not count, so no curve starts from that.
        changed = steered(controls, values if spring.enabled else {"enabled": False})
        if anchors := samples(controls, "anchor"):
            changed["anchor"] = held(*anchors)
        if any(spring.velocity):
            plan.warn(spring, "in a rig its target moves only by keys.")
        settings["mouse_spring"] = {name: changed.get(name, value) for name, value in values.items()}
