"""Drafts terrains and shovels."""

from __future__ import annotations

import math

import numpy as np

from ...solver import Terrain
from ...solver.math import poses
from .drafts import Plan, fields_of
from .lines import draft_drawn
from .meshes import grid_mesh


def _draft_terrain(plan: Plan, terrain: Terrain) -> None:
    heights, half = np.asarray(terrain.heights, float), terrain.rotation / 2
    values = fields_of(terrain, "size", "max_depth", "soil", "properties") | {"resolution": heights.shape}
    draft = draft_drawn(plan, "terrain", terrain, values)
    pose = poses.pose(terrain.position, (math.cos(half), 0, 0, math.sin(half)))
    if np.ptp(heights):
        source = plan.add(f"source of {draft.key}", f"{terrain.name} Source", data=grid_mesh(heights, terrain.size))
        source.place(pose)
        draft.settings["terrain"]["source"] = source
    else:
        pose[2] += heights[0, 0]
    draft.place(pose)
    if poured := plan.take(terrain, "pour"):
        mass = sum(np.asarray(control.values["mass"], float).sum() for control in poured)
        plan.warn(terrain, f"a rig cannot pour soil, so {mass:,.0f} kg of loose soil are left out.")


def draft_terrains(plan: Plan) -> None:
    for terrain in plan.model.terrains:
        _draft_terrain(plan, terrain)
    for shovel in plan.model.shovels:
        values = fields_of(shovel, "cutting_direction", "settings") | {"enabled": True}
        for name in ("cutting_edge", "top_edge"):
            values[name] = dict(zip(("left", "right"), getattr(shovel, name), strict=True))
        plan.objects[shovel.body].settings["shovel"] = values
