"""The physics, usable without Blender. What `__all__` lists is public; the submodules are internal."""

from .bodies import Body, MassProperties, Motion
from .body_handle import BodyHandle
from .cable.handle import CableHandle
from .cable.model import Attachment, Cable, CableNode, Elasticity, RestShape
from .contact_reports import Contact, Overlap
from .dynamics.statistics import Statistics
from .emitter.handle import EmitterHandle, SinkHandle
from .emitter.model import Emitter, Quantity, Sink, Template
from .fields.model import FieldShape, ForceField
from .fluid.handle import AirHandle, Immersion, WaterHandle
from .fluid.hydrostatics import Hydrostatics, hydrostatics
from .fluid.model import Aerodynamics, Air, Hydrodynamics, Tessellation, Water, WaterSurface, Wave
from .joints.controllers import Axis, Direction, ElectricMotor, Friction, Range, Screw, TargetPosition, TargetSpeed
from .joints.handle import AxisHandle, CouplingHandle, JointHandle
from .joints.model import (
    AngularLock,
    Ball,
    Coupling,
    Cylindrical,
    Distance,
    Hinge,
    Joint,
    Lock,
    Path,
    Planar,
    Prismatic,
    Universal,
)
from .materials import ContactMaterial, FrictionFrame, FrictionModel, Material, ReductionLevel, ReductionMode, SolveType
from .measure.callbacks import ContactEvent, SensorEvent
from .measure.energy import Energy
from .measure.probes import Probe
from .measure.recorder import Recorder
from .measure.recording import Recording
from .merging.model import ContactThresholds, JointThresholds, MergeProperties
from .model import Model
from .mouse_spring.handle import MouseSpringHandle
from .mouse_spring.model import MouseSpring
from .problems import DrawbarError, ModelError, Problem, SimulationError
from .routes import RouteProblem
from .settings import SolverSettings
from .shapes.base import Shape
from .shapes.hulls import ConvexDecomposition, ConvexHull, decompose
from .shapes.meshes import HeightField, SignedDistanceField, TriangleMesh
from .shapes.primitives import Box, Capsule, Cone, Cylinder, HollowCone, HollowCylinder, Plane, Sphere
from .simulation import Simulation, Snapshot
from .terrain.handle import ShovelHandle, TerrainHandle
from .terrain.model import Terrain, TerrainProperties
from .terrain.shovel import Excavation, Shovel, ShovelSettings
from .terrain.soil import Soil, SoilPreset
from .terrain.soil_files import read_soil, write_soil
from .tire.model import Tire
from .track.handle import TrackHandle
from .track.model import Track, TrackProperties, TrackWheel, TrackWheelModel
from .vehicle.handle import VehicleHandle
from .vehicle.model import Axles, Driver, SteeringType, ThrottleMode, Vehicle
from .wheel.handle import WheelHandle
from .wheel.model import Suspension, Wheel, WheelContact
from .wire.handle import WinchHandle, WireHandle
from .wire.model import AroundNode, ConnectingNode, EyeNode, FixedNode, FreeNode, WinchNode, Wire, WireNode, WirePreset

__all__ = [
    "Aerodynamics",
    "Air",
    "AirHandle",
    "AngularLock",
    "AroundNode",
    "Attachment",
    "Axis",
    "AxisHandle",
    "Axles",
    "Ball",
    "Body",
    "BodyHandle",
    "Box",
    "Cable",
    "CableHandle",
    "CableNode",
    "Capsule",
    "Cone",
    "ConnectingNode",
    "Contact",
    "ContactEvent",
    "ContactMaterial",
    "ContactThresholds",
    "ConvexDecomposition",
    "ConvexHull",
    "Coupling",
    "CouplingHandle",
    "Cylinder",
    "Cylindrical",
    "Direction",
    "Distance",
    "DrawbarError",
    "Driver",
    "Elasticity",
    "ElectricMotor",
    "Emitter",
    "EmitterHandle",
    "Energy",
    "Excavation",
    "EyeNode",
    "FieldShape",
    "FixedNode",
    "ForceField",
    "FreeNode",
    "Friction",
    "FrictionFrame",
    "FrictionModel",
    "HeightField",
    "Hinge",
    "HollowCone",
    "HollowCylinder",
    "Hydrodynamics",
    "Hydrostatics",
    "Immersion",
    "Joint",
    "JointHandle",
    "JointThresholds",
    "Lock",
    "MassProperties",
    "Material",
    "MergeProperties",
    "Model",
    "ModelError",
    "Motion",
    "MouseSpring",
    "MouseSpringHandle",
    "Overlap",
    "Path",
    "Planar",
    "Plane",
    "Prismatic",
    "Probe",
    "Problem",
    "Quantity",
    "Range",
    "Recorder",
    "Recording",
    "ReductionLevel",
    "ReductionMode",
    "RestShape",
    "RouteProblem",
    "Screw",
    "SensorEvent",
    "Shape",
    "Shovel",
    "ShovelHandle",
    "ShovelSettings",
    "SignedDistanceField",
    "Simulation",
    "SimulationError",
    "Sink",
    "SinkHandle",
    "Snapshot",
    "Soil",
    "SoilPreset",
    "SolveType",
    "SolverSettings",
    "Sphere",
    "Statistics",
    "SteeringType",
    "Suspension",
    "TargetPosition",
    "TargetSpeed",
    "Template",
    "Terrain",
    "TerrainHandle",
    "TerrainProperties",
    "Tessellation",
    "ThrottleMode",
    "Tire",
    "Track",
    "TrackHandle",
    "TrackProperties",
    "TrackWheel",
    "TrackWheelModel",
    "TriangleMesh",
    "Universal",
    "Vehicle",
    "VehicleHandle",
    "Water",
    "WaterHandle",
    "WaterSurface",
    "Wave",
    "Wheel",
    "WheelContact",
    "WheelHandle",
    "WinchHandle",
    "WinchNode",
    "Wire",
    "WireHandle",
    "WireNode",
    "WirePreset",
    "decompose",
    "hydrostatics",
    "read_soil",
    "write_soil",
]
