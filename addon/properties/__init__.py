"""The settings that live in the .blend file, as `Object.drawbar` and `Scene.drawbar`."""

from collections.abc import Callable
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

FORMAT_VERSION = 1
# What a body may be besides.
BODY_ROLES = ("circle", "wheel", "tire", "vehicle", "shovel", "emitter", "sink")
FLUID_PARAMETERS = ("hydrodynamics", "aerodynamics")
AIR_PATH = "drawbar.air."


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


def object_settings(obj: bpy.types.Object) -> DrawbarObject:
    return obj.drawbar  # type: ignore[attr-defined]


def scene_settings(scene: bpy.types.Scene) -> DrawbarScene:
    return scene.drawbar  # type: ignore[attr-defined]


def material_settings(material: bpy.types.Material) -> DrawbarMaterial:
    return material.drawbar  # type: ignore[attr-defined]


def bone_settings(bone: bpy.types.PoseBone) -> DrawbarBone:
    return bone.drawbar  # type: ignore[attr-defined]


def body_settings(obj: bpy.types.Object) -> DrawbarBody:
    return object_settings(obj).body


def joint_settings(obj: bpy.types.Object) -> DrawbarJoint:
    return object_settings(obj).joint


def line_settings(obj: bpy.types.Object) -> Any:
    """Of its wire, or else of its cable."""
    return object_settings(obj).wire if is_wire(obj) else object_settings(obj).cable


def track_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).track


def terrain_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).terrain


def water_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).water


def emitter_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).emitter


def _sharer(obj: bpy.types.Object, kind: str, link: str, is_kind: Callable[[bpy.types.Object], bool]) -> Any:
    """The settings of this kind at the end of a chain of objects, each of which names the next in `link`."""
    seen = [obj]
    while True:
        settings = getattr(object_settings(seen[-1]), kind)
        source = getattr(settings, link)
        if not (source and is_kind(source)) or source in seen:
            return settings
        seen.append(source)


def track_properties(obj: bpy.types.Object) -> Any:
    """Its own, or those that it shares. So are the next three."""
    return _sharer(obj, "track", "shared_from", is_track).properties


def terrain_properties(obj: bpy.types.Object) -> Any:
    return _sharer(obj, "terrain", "shared_from", is_terrain).properties


def soil_settings(obj: bpy.types.Object) -> Any:
    return _sharer(obj, "terrain", "soil_from", is_terrain).soil


def shovel_settings(obj: bpy.types.Object) -> Any:
    return _sharer(obj, "shovel", "shared_from", is_shovel).settings


def merge_thresholds(scene: bpy.types.Scene, obj: bpy.types.Object) -> Any:
    """The settings that hold them: its own, those that it shares, or the scene's."""
    settings = _sharer(obj, "merging", "shared_from", lambda _: True)
    return settings if settings.use_thresholds else scene_settings(scene).merging


def bake_record(owner: bpy.types.Object | bpy.types.PoseBone) -> DrawbarObjectBake:
    return owner.drawbar.bake  # type: ignore[union-attr]


def has_settings(obj: bpy.types.ID | bpy.types.PoseBone) -> bool:
    """Merely reading `obj.drawbar` would store it on the object."""
    return obj.is_property_set("drawbar", ghost=False)


def is_body(obj: bpy.types.Object) -> bool:
    return has_settings(obj) and body_settings(obj).enabled


def is_joint(obj: bpy.types.Object) -> bool:
    return has_settings(obj) and joint_settings(obj).enabled


def _is_enabled(obj: bpy.types.Object, kind: str) -> bool:
    if not (has_settings(obj) and object_settings(obj).is_property_set(kind, ghost=False)):
        return False
    return getattr(object_settings(obj), kind).enabled


def is_wire(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "wire")


def is_cable(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "cable")


def is_line(obj: bpy.types.Object) -> bool:
    return is_wire(obj) or is_cable(obj)


def is_track(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "track")


def is_terrain(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "terrain")


def is_instances(obj: bpy.types.Object) -> bool:
    """Whether it draws an emitter's bodies."""
    return _is_enabled(obj, "instances")


def is_drawn(obj: bpy.types.Object) -> bool:
    """Whether Drawbar writes its mesh."""
    return is_line(obj) or is_track(obj) or is_terrain(obj) or is_instances(obj)


def is_water(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "water")


def is_level_water(obj: bpy.types.Object) -> bool:
    return is_water(obj) and water_settings(obj).type == "LEVEL"


def has_own_parameters(obj: bpy.types.Object, kind: str) -> bool:
    """`kind` is one of `FLUID_PARAMETERS`."""
    return _is_enabled(obj, kind)


def is_wheel(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "wheel") and is_body(obj)


def is_tire(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "tire") and is_body(obj)


def is_vehicle(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "vehicle") and is_body(obj)


def is_shovel(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "shovel") and is_body(obj)


def is_emitter(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "emitter") and is_body(obj)


def is_sink(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "sink") and is_body(obj)


def is_baked(obj: bpy.types.Object) -> bool:
    return has_settings(obj) and bake_record(obj).is_baked


def has_baked_keys(obj: bpy.types.Object) -> bool:
    """False also for a bake that moves the object through a helper, or moves only its bones."""
    return is_baked(obj) and bake_record(obj).action is not None and bake_record(obj).moves_object


def field_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.field and obj.field.type != "NONE"]


def is_rigged(obj: bpy.types.Object) -> bool:
    return is_body(obj) or is_joint(obj) or (is_drawn(obj) and not is_instances(obj)) or is_water(obj)


def rig_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return list(filter(is_rigged, scene.objects))
