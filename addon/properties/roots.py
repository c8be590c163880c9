"""The groups that hang on an object and a scene, and all classes in the order in which they are registered."""

from typing import Any

import bpy

from . import archive, controllers, emitter, fluid, live, merging, overlays, recording, robot
from .bake import DrawbarObjectBake, DrawbarSceneBake
from .body import DrawbarBody
from .bone import DrawbarBone
from .cable import DrawbarCable, DrawbarCableNode, DrawbarElasticity
from .emitter import DrawbarEmitter, DrawbarInstances, DrawbarSink, DrawbarVeil
from .fields import collection, flag, integer, number, pointer
from .fluid import DrawbarAerodynamics, DrawbarAir, DrawbarHydrodynamics, DrawbarWater
from .groups import DrawbarDisabledPair, DrawbarGroupMembership
from .instancing import DrawbarInstancing
from .joint import DrawbarJoint
from .line import DrawbarLineRenderer
from .material import DrawbarContactMaterial, DrawbarMaterial
from .merging import DrawbarMerging, DrawbarSceneMerging
from .shape import DrawbarGenerated, DrawbarPart, DrawbarShape
from .shovel import DrawbarExcavation, DrawbarShovel, DrawbarShovelEdge, DrawbarShovelSettings
from .soil import DrawbarSoil
from .solver import DrawbarSolver
from .terrain import DrawbarTerrain, DrawbarTerrainProperties, DrawbarTerrainRenderer
from .track import DrawbarTrack, DrawbarTrackProperties, DrawbarTrackRenderer, DrawbarTrackWheel
from .vehicle import DrawbarDriver, DrawbarVehicle
from .wheel import DrawbarCircle, DrawbarSuspension, DrawbarTire, DrawbarWheel
from .wire import DrawbarWire, DrawbarWireNode


class DrawbarObject(bpy.types.PropertyGroup):
    # Objects travel between files on their own, so each says what wrote it.
    format_version: integer("Format Version", "The version of Drawbar's settings on this object")
    body: pointer("Body", "Rigid body settings", type=DrawbarBody)
    joint: pointer("Joint", "Joint settings", type=DrawbarJoint)
    wire: pointer("Wire", "Wire settings", type=DrawbarWire)
    cable: pointer("Cable", "Cable settings", type=DrawbarCable)
    track: pointer("Track", "Track settings", type=DrawbarTrack)
    terrain: pointer("Terrain", "Terrain settings", type=DrawbarTerrain)
    circle: pointer("Circle", "The body's centre, axle and radius as a wheel", type=DrawbarCircle)
    wheel: pointer("Wheel", "Wheel joint settings", type=DrawbarWheel)
    tire: pointer("Tire", "Tyre settings", type=DrawbarTire)
    vehicle: pointer("Vehicle", "Vehicle settings", type=DrawbarVehicle)
    shovel: pointer("Shovel", "Shovel settings", type=DrawbarShovel)
    water: pointer("Water", "Water settings", type=DrawbarWater)
    hydrodynamics: pointer("Hydrodynamics", "How the object meets water", type=DrawbarHydrodynamics)
    aerodynamics: pointer("Aerodynamics", "How the object meets air", type=DrawbarAerodynamics)
    emitter: pointer("Emitter", "Emitter settings", type=DrawbarEmitter)
    instances: pointer("Instances", "Whose emitted bodies the object draws", type=DrawbarInstances)
    sink: pointer("Sink", "Sink settings", type=DrawbarSink)
    veil: pointer("Veil", "What removing an emitter or a sink restores", type=DrawbarVeil)
    merging: pointer("Merging", "How the object merges and splits", type=DrawbarMerging)
    part: pointer("Part", "The object's settings as an attached part of a body", type=DrawbarPart)
    is_attached: flag("Collides", "Be a part of the nearest body or water above", default=True)
    groups: collection("Collision Groups", "The groups that the object is in", DrawbarGroupMembership)
    robot: pointer("Robot", "What an imported robot file said of the object", type=robot.DrawbarRobot)
    archive: pointer("Archive", "Where in an archive the object came from", type=archive.DrawbarArchived)
    live: pointer("Live", "What keys do to the object in live mode", type=live.DrawbarBindings)
    instancing: pointer("Instancing", "What ties it to a collection instance", type=DrawbarInstancing)
    bake: pointer("Bake", "What clearing a bake restores", type=DrawbarObjectBake)


class DrawbarScene(bpy.types.PropertyGroup):
    format_version: integer("Format Version", "The version of Drawbar's settings in this scene")
    use_playback: flag("Simulate", "Show the simulation when the frame changes. Baking works either way", default=True)
    steps_per_second: integer(
        "Steps per Second",
        "How often the solver steps and reads animation. It divides steps further where it needs to",
        default=240,
        min=10,
        max=10_000_000,
        soft_max=2000,
    )
    time_scale: number(
        "Time Scale",
        "Simulated seconds per second of animation",
        default=1,
        min=1e-6,
        soft_min=0.01,
        soft_max=10,
        max=1000,
    )
    warm_up: number(
        "Warm-Up",
        "Time simulated before the first frame, for things to settle",
        min=0,
        soft_max=10,
        max=3600,
        unit="TIME_ABSOLUTE",
    )
    use_fill_ahead: flag(
        "Fill Ahead", "Once playing has begun, simulate the remaining frames in the background", default=True
    )
    cache_memory: integer(
        "Memory (MiB)",
        "The most memory that simulated frames take. The rest go to Blender's folder for temporary files",
        default=2048,
        min=1,
        soft_min=64,
        max=2**20,
    )
    contact_materials: collection("Contact Materials", "How pairs of materials behave", DrawbarContactMaterial)
    active_contact_material_index: integer("Active Contact Material", "The one whose settings are shown", min=0)
    disabled_pairs: collection("Disabled Pairs", "The pairs of groups that do not collide", DrawbarDisabledPair)
    air: pointer("Air", "The air and its wind", type=DrawbarAir)
    merging: pointer("Merging", "Whether and when bodies at rest merge", type=DrawbarSceneMerging)
    solver: pointer("Solver", "The solver's advanced settings", type=DrawbarSolver)
    overlays: pointer("Overlays", "What is drawn over the viewport", type=overlays.DrawbarOverlays)
    live: pointer("Live", "Settings of live mode", type=live.DrawbarLive)
    recording: pointer("Recording", "The readings to record", type=recording.DrawbarRecording)
    bake: pointer("Bake", "The state of the bake", type=DrawbarSceneBake)


CLASSES = (
    DrawbarMaterial,
    DrawbarContactMaterial,
    DrawbarGroupMembership,
    DrawbarDisabledPair,
    DrawbarSolver,
    DrawbarGenerated,
    DrawbarShape,
    live.DrawbarMouseSpring,
    DrawbarBody,
    *controllers.CLASSES,
    DrawbarJoint,
    DrawbarLineRenderer,
    DrawbarWireNode,
    DrawbarWire,
    DrawbarCableNode,
    DrawbarElasticity,
    DrawbarCable,
    DrawbarTrackWheel,
    DrawbarTrackProperties,
    DrawbarTrackRenderer,
    DrawbarTrack,
    DrawbarCircle,
    DrawbarSuspension,
    DrawbarWheel,
    DrawbarTire,
    DrawbarDriver,
    DrawbarVehicle,
    DrawbarSoil,
    DrawbarTerrainProperties,
    DrawbarTerrainRenderer,
    DrawbarTerrain,
    DrawbarExcavation,
    DrawbarShovelSettings,
    DrawbarShovelEdge,
    DrawbarShovel,
    *fluid.CLASSES,
    *emitter.CLASSES,
    *merging.CLASSES,
    DrawbarPart,
    *robot.CLASSES,
    *recording.CLASSES,
    *live.CLASSES,
    *overlays.CLASSES,
    *archive.CLASSES,
    DrawbarObjectBake,
    DrawbarSceneBake,
    DrawbarInstancing,
    DrawbarBone,
    DrawbarObject,
    DrawbarScene,
)
OWNERS: tuple[tuple[Any, type], ...] = (
    (bpy.types.Object, DrawbarObject),
    (bpy.types.Scene, DrawbarScene),
    (bpy.types.Material, DrawbarMaterial),
    (bpy.types.PoseBone, DrawbarBone),
)
