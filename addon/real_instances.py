"""Turns the bodies that an emitter has on one frame into objects."""

from __future__ import annotations

import bpy
import numpy as np
from mathutils import Matrix

from ..solver.problems import Checker
from .bake.job import bake_state
from .playback.instance_display import instances_by_emitter
from .playback.player import player_of
from .properties import is_baked
from .readings import emitter_reading
from .renderers.attributes import ID, KIND, ROTATION
from .renderers.instance_table import read_instances
from .renderers.table import Row
from .rigging import require_kind
from .templates import emitter_of
from .timeline import time_stretch
from .transforms import pose_matrix
from .translate.emission import Kind

MAX_REAL_OBJECTS = 50_000


def _row(check: Checker, emitter: bpy.types.Object, frame: int) -> Row:
    scene = bpy.context.scene
    player = player_of(scene)
    player.sync()
    baked = [obj for owner, obj in instances_by_emitter(scene) if owner == emitter and is_baked(obj)]
    if baked:
        check.require(bake_state(player) == "CURRENT", "the bake is out of date. Bake again, or clear it.")
        check.raise_if_failed()
        return read_instances(baked[0], frame * time_stretch(scene))
    emitter_reading(emitter, frame)  # which simulates that far
    return player.cache.instances.moments[emitter][max(frame - scene.frame_start, 0)].row


def _copy(kind: Kind, pose: Matrix, number: int, home: bpy.types.Collection) -> bpy.types.Object:
    """The copies share their templates' data, and have none of their keys, constraints and Drawbar settings."""
    copies = {member: member.copy() for member in kind.matrices}
    for member, copy in copies.items():
        copy.name, copy.parent = f"{member.name} {number}", copies.get(member.parent)
        copy.animation_data_clear()
        copy.constraints.clear()
        copy.property_unset("drawbar")
        if kind.root.hide_render:
            copy.hide_render = False
        if kind.root.hide_viewport:
            copy.hide_viewport = False
        if copy.parent:
            in_parent = kind.matrices[member.parent].inverted_safe() @ kind.matrices[member]
            copy.parent_type, copy.matrix_parent_inverse = "OBJECT", in_parent @ copy.matrix_basis.inverted_safe()
        else:
            copy.matrix_basis = pose @ kind.matrices[member]
        home.objects.link(copy)
    return copies[kind.root]


def make_instances_real(emitter: bpy.types.Object, frame: int | None = None) -> list[bpy.types.Object]:
    """Put a still copy of its template where each of the emitter's bodies is, in a new collection. Returns those.

    `frame` is by default the current one. The emitter goes on as before.
    """
    require_kind(emitter, bpy.types.Object)
    scene, check, emitter = bpy.context.scene, Checker(emitter.name), emitter_of(emitter) or emitter
    frame = min(scene.frame_current, scene.frame_end) if frame is None else frame
    check.whole_number("the frame", frame, -(10**7), 10**7)
    check.raise_if_failed()
    row = _row(check, emitter, frame)
    kinds = [player_of(scene).rig.emitters[emitter].kinds[kind] for kind in row[KIND].tolist()]
    count = sum(len(kind.matrices) for kind in kinds)
    check.require(count, f"it has no bodies on frame {frame}. Go to a later one.")
    check.require(
        count <= MAX_REAL_OBJECTS,
        f"its bodies come to {count:,} objects; the limit is {MAX_REAL_OBJECTS:,}. Go to a frame with fewer.",
    )
    check.raise_if_failed()
    home = bpy.data.collections.new(f"{emitter.name} Frame {frame}")
    placed = map(pose_matrix, np.hstack([row["position"], row[ROTATION]]).tolist())
    copies = [_copy(*each, home) for each in zip(kinds, placed, row[ID].tolist(), strict=True)]
    scene.collection.children.link(home)
    return copies
