"""Rigging and baking from Blender scripts. The operators call these same functions."""

from .addon.actuators import add_actuator
from .addon.bake.job import BakeResult
from .addon.collision_meshes import generate_shape, reset_shape
from .addon.examples import add_example, example_names
from .addon.groups import add_to_group, disable_collisions, remove_from_group, set_collisions
from .addon.joining import add_joint, remove_joint, separate_frames
from .addon.materials import add_contact_material, add_material, remove_contact_material
from .addon.readings import JointReading, contact_force, joint_reading, overlaps
from .addon.rigging import add_body, add_shape, remove_body, remove_shape
from .addon.scenes import bake, bake_state, check, clear_bake, to_model
from .solver import DrawbarError, ModelError, Problem, SimulationError

__all__ = [
    "BakeResult",
    "DrawbarError",
    "JointReading",
    "ModelError",
    "Problem",
    "SimulationError",
    "add_actuator",
    "add_body",
    "add_contact_material",
    "add_example",
    "add_joint",
    "add_material",
    "add_shape",
    "add_to_group",
    "bake",
    "bake_state",
    "check",
    "clear_bake",
    "contact_force",
    "disable_collisions",
    "example_names",
    "generate_shape",
    "joint_reading",
    "overlaps",
    "remove_body",
    "remove_contact_material",
    "remove_from_group",
    "remove_joint",
    "remove_shape",
    "reset_shape",
    "separate_frames",
    "set_collisions",
    "to_model",
]
