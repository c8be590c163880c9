"""What a rig knows of an emitter besides its model."""

from __future__ import annotations

from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import Body, Emitter


@dataclass(eq=False)
class Kind:
    """One root of a template as a body, whose origin is its centre of mass."""

    root: bpy.types.Object
    body: Body
    # For the root and each of its descendants, its matrix in the body's frame.
    matrices: dict[bpy.types.Object, Matrix]


@dataclass(eq=False)
class Emission:
    emitter: Emitter
    # In the order of the emitter's templates.
    kinds: list[Kind]
    # Frames over the scene's range, and how many bodies are due by each.
    frames: np.ndarray
    due: np.ndarray
