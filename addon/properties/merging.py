"""The settings for merging bodies at rest. Thresholds are named as the solver's, and are in SI at any unit scale."""

from typing import Any

import bpy

from .fields import flag, number, pointer


def _threshold(name: str, description: str, default: float, precision: int = 3) -> Any:
    return number(name, description, default=default, min=0, max=1e18, precision=precision, step=0.1)


class DrawbarContactThresholds(bpy.types.PropertyGroup):
    normal_speed: _threshold("Normal (m/s)", "A contact is at rest if it opens or closes more slowly", 0.01)
    tangent_speed: _threshold("Sliding (m/s)", "A contact is at rest if it slides more slowly", 0.01)
    rolling_speed: _threshold("Rolling (m/s)", "A contact is at rest if it rolls more slowly", 0.01)
    impact_speed: _threshold("Impact (m/s)", "What hits a merged body faster splits it off", 0.01)
    splits_on_touch: flag("Split on Touch", "Whatever touches a merged body splits it off, however slowly")
    normal_adhesion: _threshold("Adhesion (N)", "The pull that a merged contact holds", 0)
    tangential_adhesion: _threshold("Grip (N)", "What a merged contact holds sideways, beyond its friction", 0)


class DrawbarJointThresholds(bpy.types.PropertyGroup):
    relative_speed: _threshold("Speed (m/s, rad/s)", "A joint is at rest if it moves more slowly", 5e-3, 4)
    speed_change: _threshold("Speed Change", "A larger change of a motor's speed splits it, in m/s or rad/s", 1e-5, 6)
    position_change: _threshold("Target Change", "A larger change of a target splits it, in m or rad", 1e-5, 6)
    range_change: _threshold("Limit Change", "A larger change of a limit splits it, in m or rad", 1e-5, 6)
    force_change: _threshold("Force Change", "A larger change of a force limit splits it, in N or N·m", 0.1)


class _Thresholds:
    contact: pointer("Contacts", "When contacts merge and split", type=DrawbarContactThresholds)
    joint: pointer("Joints", "When joints merge and split", type=DrawbarJointThresholds)


class DrawbarMerging(_Thresholds, bpy.types.PropertyGroup):
    may_merge: flag("May Merge", "Let it become one with what it rests on", default=True)
    may_split: flag("May Split", "Otherwise it stays merged, whatever hits it", default=True)
    shared_from: pointer("Same As", "Another object whose thresholds it uses", type=bpy.types.Object)
    use_thresholds: flag("Own Thresholds", "Give it thresholds of its own, instead of the scene's")


def _recolor(_: Any, context: bpy.types.Context) -> None:
    from ..renderers.instance_modifier import recolor_instances  # which needs this module

    recolor_instances(context.scene)


class DrawbarSceneMerging(_Thresholds, bpy.types.PropertyGroup):
    enabled: flag("Merging", "Let bodies that are at rest on each other move as one, which costs next to nothing")
    use_debug_colors: flag(
        "Debug Colours",
        "Show what is merged with the ground in blue, and other groups each in a colour",
        update=_recolor,
    )


CLASSES = (DrawbarContactThresholds, DrawbarJointThresholds, DrawbarMerging, DrawbarSceneMerging)
