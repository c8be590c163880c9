"""The list of features, and the kernels that a model needs."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .bodies import Motion
from .cable.feature import Cables
from .collision import detector, distance_field
from .collision.body_reduction import reduce_by_body
from .collision.colliders import has_moving_surfaces
from .collision.concave import collide_concave
from .collision.mesh_pairs import collide_mesh_pairs
from .collision.slabs import fit_slabs
from .dynamics import solvers, world
from .dynamics.feature import Feature
from .emitter.feature import Emitters
from .fields.feature import ForceFields
from .fluid.feature import Fluids
from .fluid.probing import probe_water, probe_wind
from .jit import team
from .jit.functions import Kernel
from .joints.feature import Joints
from .materials import ReductionMode
from .merging.feature import Merging
from .model import Model
from .mouse_spring.feature import MouseSprings
from .shapes.meshes import HeightField, SignedDistanceField, TriangleMesh
from .shapes.primitives import HollowCone, HollowCylinder
from .terrain.feature import Terrains
from .tire.feature import Tires
from .track.feature import Tracks
from .vehicle.feature import Vehicles
from .wheel.feature import Wheels
from .wire.feature import Wires

FEATURES: tuple[type[Feature], ...] = (
    Emitters,
    Joints,
    ForceFields,
    Wheels,
    Tires,
    Tracks,
    Vehicles,
    Cables,
    Terrains,
    Wires,
    Fluids,
    MouseSprings,
    Merging,
)
_CORE_KERNELS: tuple[Kernel[..., Any], ...] = (*solvers.KERNELS, *detector.KERNELS, *world.KERNELS, *team.KERNELS)
_SHAPE_KERNELS: dict[Kernel[..., Any], tuple[type, ...]] = {
    collide_concave: (TriangleMesh, HeightField, HollowCylinder, HollowCone),
    fit_slabs: (TriangleMesh, HeightField),
    **dict.fromkeys(distance_field.KERNELS, (SignedDistanceField,)),
}
# Two processes compile it from its ends, where the largest kernels are. Neighbours share helpers.
ALL_KERNELS: tuple[Kernel[..., Any], ...] = (
    *solvers.KERNELS,
    *world.KERNELS,
    *team.KERNELS,
    *(kernel for feature in FEATURES for kernel in feature.kernels),
    probe_water,
    probe_wind,
    reduce_by_body,
    collide_mesh_pairs,
    *_SHAPE_KERNELS,
    *reversed(detector.KERNELS),
)


def features_of(model: Model) -> list[type[Feature]]:
    return [feature for feature in FEATURES if feature.is_used_by(model)]


def kernels_of(model: Model) -> list[Kernel[..., Any]]:
    templates = [replace(each.body, motion=Motion.DYNAMIC) for emitter in model.emitters for each in emitter.templates]
    bodies = [*model.bodies, *templates]
    kinds = {type(shape) for body in bodies for shape in body.shapes}
    kernels = [kernel for kernel, users in _SHAPE_KERNELS.items() if any(issubclass(kind, users) for kind in kinds)]
    if has_moving_surfaces(bodies):
        kernels.append(collide_mesh_pairs)
    if any(material.reduction_mode == ReductionMode.BODY for material in model.contact_materials):
        kernels.append(reduce_by_body)
    needed = {*_CORE_KERNELS, *kernels, *(kernel for feature in features_of(model) for kernel in feature.kernels)}
    return [kernel for kernel in dict.fromkeys(ALL_KERNELS) if kernel in needed]
