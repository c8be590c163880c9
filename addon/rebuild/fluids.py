"""Drafts waters, the air, and how objects meet them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...solver import Water
from ...solver.math import poses
from .drafts import Draft, Items, MeshDraft, Plan, fields_of
from .meshes import PLANE_SIZE, grid_mesh, joined, placed_mesh
from .signals import mapped, steered

# Each is a shape key.
_MAX_SURFACE_POSES = 10_000


def _surface(plan: Plan, water: Water, level: float) -> MeshDraft:
    vertices, triangles = np.asarray(water.surface.vertices, float), np.asarray(water.surface.triangles, int)
    mesh, times = MeshDraft(vertices=vertices - (0, 0, level), triangles=triangles), [0.0]
    for control in plan.take(water, "move_surface"):
        values: Any = control.values
        for row, step in enumerate(np.asarray(control.steps).tolist()):
            points, own = np.asarray(values["vertices"][row], float), values.get("triangles", ())
            time = step + float(values["seconds"][row]) / plan.model.step
            is_alike = points.shape == vertices.shape and (not len(own) or np.array_equal(own[row], triangles))
            if not is_alike or len(times) > _MAX_SURFACE_POSES:
                plan.warn(water, f"its surface stops at step {step}: shape keys cannot hold more, or other triangles.")
                break
            if time > times[-1]:
                mesh.poses.append(points - (0, 0, level))
                times.append(time)
    mesh.pose_times = np.array(times)
    return mesh


def _volume(plan: Plan, water: Water) -> Draft:
    """The body itself, if the water fills just its sensors."""
    sensors = {shape for shape in water.body.shapes if shape.is_sensor} if water.body else set()
    if set(water.shapes) == sensors and "water" not in plan.objects[water.body].settings:
        return plan.objects[water.body]
    mesh = replace(joined([placed_mesh(shape) for shape in water.shapes]), parts=None)
    draft = plan.add("water", water.name, parent=plan.objects.get(water.body), data=mesh)
    draft.place(poses.IDENTITY_POSE)
    return draft


def _draft_water(plan: Plan, water: Water) -> None:
    start = fields_of(water, "density", "wave_scale", "current") | {"level": water.level or 0.0}
    values = steered(plan.take(water), start)
    level, kind = values.pop("level"), "SHAPES" if water.shapes else "SURFACE" if water.surface else "LEVEL"
    if water.shapes:
        draft = _volume(plan, water)
    else:
        draft = plan.add("water", water.name, data=grid_mesh(np.zeros((2, 2)), PLANE_SIZE[:2]))
        if water.surface:
            level, values["use_level_beside"] = start["level"], water.level is not None
            draft.data = mesh = _surface(plan, water, level)
            if mesh.poses:
                values["sample_rate"] = max(1 / (np.diff(mesh.pose_times).min() * plan.model.step), 1.0)
        draft.values["location"] = mapped(level, lambda height: np.multiply.outer(height, (0.0, 0.0, 1.0)))
    if (water.shapes and (water.surface or water.level is not None)) or (water.waves and kind != "LEVEL"):
        plan.warn(water, f"in a rig only level water has waves, and each has one type, so it keeps its {kind.lower()}.")
    waves = Items((str(index), fields_of(wave)) for index, wave in enumerate(water.waves))
    draft.settings["water"] = values | {"type": kind, "waves": waves, "enabled": True}
    plan.join_groups(draft, water.groups)


def draft_fluids(plan: Plan) -> None:
    model = plan.model
    for water in model.waters:
        _draft_water(plan, water)
    plan.scene.settings["air"] = steered(plan.take(model.air), fields_of(model.air))
    for kind in ("hydrodynamics", "aerodynamics"):
        for entry in getattr(model, kind):
            for member in entry.objects:
                if member in plan.objects:
                    plan.objects[member].settings[kind] = fields_of(entry, without=("objects",)) | {"enabled": True}
                else:
                    plan.warn(member, f"in a rig it cannot have {kind} of its own.")
