"""Rigging and baking from Blender scripts. The operators call these same functions."""

from .addon.bake.job import BakeResult
from .addon.examples import add_example, example_names
from .addon.rigging import add_body, add_joint, add_shape, remove_body, remove_joint, remove_shape
from .addon.scenes import bake, bake_state, check, clear_bake, to_model
from .solver import DrawbarError, ModelError, Problem, SimulationError

__all__ = [
    "BakeResult",
    "DrawbarError",
    "ModelError",
    "Problem",
    "SimulationError",
    "add_body",
    "add_example",
    "add_joint",
    "add_shape",
    "bake",
    "bake_state",
    "check",
    "clear_bake",
    "example_names",
    "remove_body",
    "remove_joint",
    "remove_shape",
    "to_model",
]
