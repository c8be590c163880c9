"""The physics, usable without Blender. What `__all__` lists is public; the submodules are internal."""

from .bodies import Body, MassProperties, Motion
from .body_handle import BodyHandle
from .contact_reports import Contact, Overlap
from .fields.model import FieldShape, ForceField
from .joints.handle import JointHandle
from .joints.model import Ball, Hinge, Joint, Lock, Prismatic, Range, Spring, TargetSpeed
from .materials import ContactMaterial, FrictionFrame, FrictionModel, Material, ReductionLevel, ReductionMode, SolveType
from .model import Model
from .problems import DrawbarError, ModelError, Problem, SimulationError
from .settings import SolverSettings
from .shapes.base import Shape
from .shapes.hulls import ConvexDecomposition, ConvexHull, decompose
from .shapes.meshes import HeightField, SignedDistanceField, TriangleMesh
from .shapes.primitives import Box, Capsule, Cone, Cylinder, HollowCone, HollowCylinder, Plane, Sphere
from .simulation import Simulation, Snapshot

__all__ = [
    "Ball",
    "Body",
    "BodyHandle",
    "Box",
    "Capsule",
    "Cone",
    "Contact",
    "ContactMaterial",
    "ConvexDecomposition",
    "ConvexHull",
    "Cylinder",
    "DrawbarError",
    "FieldShape",
    "ForceField",
    "FrictionFrame",
    "FrictionModel",
    "HeightField",
    "Hinge",
    "HollowCone",
    "HollowCylinder",
    "Joint",
    "JointHandle",
    "Lock",
    "MassProperties",
    "Material",
    "Model",
    "ModelError",
    "Motion",
    "Overlap",
    "Plane",
    "Prismatic",
    "Problem",
    "Range",
    "ReductionLevel",
    "ReductionMode",
    "Shape",
    "SignedDistanceField",
    "Simulation",
    "SimulationError",
    "Snapshot",
    "SolveType",
    "SolverSettings",
    "Sphere",
    "Spring",
    "TargetSpeed",
    "TriangleMesh",
    "decompose",
]
