"""Translates the settings for merging."""

from __future__ import annotations

from typing import Any

import bpy

from ...solver import Cable, ContactThresholds, JointThresholds, MergeProperties, Simulation, Wire
from ..properties import has_settings, merge_thresholds, object_settings, scene_settings
from .mirrored import read_mirrored
from .rig import Rig
from .start import Start


def _properties(thresholds: Any, **flags: bool) -> MergeProperties:
    return MergeProperties(
        contact=read_mirrored(thresholds.contact, ContactThresholds, 1.0),
        joint=read_mirrored(thresholds.joint, JointThresholds, 1.0),
        **flags,
    )


def _own_properties(rig: Rig, obj: bpy.types.Object) -> MergeProperties | None:
    if not (has_settings(obj) and object_settings(obj).is_property_set("merging", ghost=False)):
        return None
    own = object_settings(obj).merging
    return _properties(merge_thresholds(rig.scene, obj), may_merge=own.may_merge, may_split=own.may_split)


def translate_merging(rig: Rig, _: Start) -> None:
    model, settings = rig.model, scene_settings(rig.scene).merging
    if not settings.enabled:
        return
    model.merging, model.merge_properties = True, _properties(settings)
    templates = [(kind.root, kind.body) for emission in rig.emitters.values() for kind in emission.kinds]
    for obj, body in (*rig.bodies.items(), *templates):
        body.merge_properties = _own_properties(rig, obj)
    for obj, line in rig.lines.items():
        if isinstance(line.subject, Wire | Cable):
            line.subject.merge_properties = _own_properties(rig, obj)
    rig.gauges["merged_groups"] = Simulation.merged_groups
