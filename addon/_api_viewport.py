"""Public names, gathered by api.py."""

from .copying import copy_settings
from .picking.frames import PickedFrame
from .picking.picker import pick_frame
from .picking.placing import flip_joint, place_joint
from .presets import apply_preset, preset_names, remove_preset, save_preset
from .remedies import fix_problem
from .visuals import shapes_from_visuals, visuals_from_shapes

__all__ = [
    "PickedFrame",
    "apply_preset",
    "copy_settings",
    "fix_problem",
    "flip_joint",
    "pick_frame",
    "place_joint",
    "preset_names",
    "remove_preset",
    "save_preset",
    "shapes_from_visuals",
    "visuals_from_shapes",
]
