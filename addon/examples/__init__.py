"""Example scenes, built through the public rigging functions."""

from __future__ import annotations

from importlib import import_module

import bpy

from ...solver import ModelError, Problem
from ..example_list import EXAMPLES
from ..playback.player import player_of
from .workshop import Example, Workshop

_TITLES = {name: title for name, title, *_ in EXAMPLES}


def example_names() -> list[str]:
    return list(_TITLES)


def find_example(name: str) -> Example:
    if name not in _TITLES:
        raise ModelError([Problem(name, f"there is no such example. Choose from {', '.join(_TITLES)}.")])
    return import_module(f".{name}", __name__).EXAMPLE


def add_example(name: str) -> bpy.types.Collection:
    """Build an example in a new collection of the current scene, and return that."""
    example = find_example(name)
    workshop = Workshop(bpy.context.scene, _TITLES[name], example.seconds)
    example.build(workshop)
    player_of(workshop.scene).sync()  # which draws its wires, cables and tracks
    return workshop.collection
