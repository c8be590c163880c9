"""The physics, usable without Blender. What `__all__` lists is public; the submodules are internal."""

from .bodies import Body, MassProperties, Motion
from .body_handle import BodyHandle
from .joints.handle import JointHandle
from .joints.model import Ball, Hinge, Joint, Lock, Prismatic, Range, Spring, TargetSpeed
from .model import Model
from .problems import DrawbarError, ModelError, Problem, SimulationError
from .shapes import Box, Capsule, ConvexHull, Cylinder, Material, Plane, Shape, Sphere, TriangleMesh
from .simulation import Simulation, Snapshot

__all__ = [
    "Ball",
    "Body",
    "BodyHandle",
    "Box",
    "Capsule",
    "ConvexHull",
    "Cylinder",
    "DrawbarError",
    "Hinge",
    "Joint",
    "JointHandle",
    "Lock",
    "MassProperties",
    "Material",
    "Model",
    "ModelError",
    "Motion",
    "Plane",
    "Prismatic",
    "Problem",
    "Range",
    "Shape",
    "Simulation",
    "SimulationError",
    "Snapshot",
    "Sphere",
    "Spring",
    "TargetSpeed",
    "TriangleMesh",
]
