"""The list of features, and the kernels that a model needs."""

from __future__ import annotations

from typing import Any

from .collision import detector
from .dynamics import solvers, world
from .dynamics.feature import Feature
from .jit.functions import Kernel
from .joints.feature import Joints
from .model import Model
from .shapes import TriangleMesh

FEATURES: tuple[type[Feature], ...] = (Joints,)
_CORE_KERNELS: tuple[Kernel[..., Any], ...] = (*solvers.KERNELS, *detector.KERNELS, *world.KERNELS)
ALL_KERNELS = (*_CORE_KERNELS, *detector.MESH_KERNELS, *(kernel for feature in FEATURES for kernel in feature.kernels))


def features_of(model: Model) -> list[type[Feature]]:
    return [feature for feature in FEATURES if feature.is_used_by(model)]


def kernels_of(model: Model) -> list[Kernel[..., Any]]:
    has_mesh = any(isinstance(shape, TriangleMesh) for body in model.bodies for shape in body.shapes)
    own = [kernel for feature in features_of(model) for kernel in feature.kernels]
    return [*_CORE_KERNELS, *(detector.MESH_KERNELS if has_mesh else ()), *own]
