"""Public names, gathered by api.py."""

from .bone_rigging import add_bone_bodies
from .playback.copies import simulated_copy

__all__ = ["add_bone_bodies", "simulated_copy"]
