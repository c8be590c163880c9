"""The list of features, and the kernels that a model needs."""

from __future__ import annotations

from typing import Any

from .collision import detector, distance_field
from .collision.slabs import fit_slabs
from .dynamics import solvers, world
from .dynamics.feature import Feature
from .fields.feature import ForceFields
from .jit.functions import Kernel
from .joints.feature import Joints
from .model import Model

FEATURES: tuple[type[Feature], ...] = (Joints, ForceFields)
_CORE_KERNELS: tuple[Kernel[..., Any], ...] = (*solvers.KERNELS, *detector.KERNELS, *world.KERNELS)
# The ones that most scenes need come first.
ALL_KERNELS = (
    *_CORE_KERNELS,
    *(kernel for feature in FEATURES for kernel in feature.kernels),
    *detector.OPTIONAL_KERNELS,
    fit_slabs,
    *distance_field.KERNELS,
)


def features_of(model: Model) -> list[type[Feature]]:
    return [feature for feature in FEATURES if feature.is_used_by(model)]


def kernels_of(model: Model) -> list[Kernel[..., Any]]:
    """But for those that the shapes call for, which load as the colliders are built."""
    return [*_CORE_KERNELS, *(kernel for feature in features_of(model) for kernel in feature.kernels)]
