"""Example scenes, built through the public rigging functions."""

from __future__ import annotations

import bpy

from ...solver import ModelError, Problem
from . import wrecking_ball
from .workshop import Example, Workshop

EXAMPLES: dict[str, Example] = {"wrecking_ball": wrecking_ball.EXAMPLE}


def example_names() -> list[str]:
    return list(EXAMPLES)


def add_example(name: str) -> bpy.types.Collection:
    """Build an example in a new collection of the current scene, and return that."""
    if name not in EXAMPLES:
        raise ModelError([Problem(name, f"there is no such example. Choose from {', '.join(EXAMPLES)}.")])
    workshop = Workshop(bpy.context.scene, EXAMPLES[name])
    EXAMPLES[name].build(workshop)
    return workshop.collection
