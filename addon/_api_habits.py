"""Public names, gathered by api.py."""

from .bake.export import export_bake
from .bone_rigging import add_bone_bodies
from .conversion.scenes import ConversionResult, convert_rigid_bodies
from .playback.copies import simulated_copy

__all__ = ["ConversionResult", "add_bone_bodies", "convert_rigid_bodies", "export_bake", "simulated_copy"]
