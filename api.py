"""Rigging and baking from Blender scripts. The operators call these same functions."""

from .addon.actuators import add_actuator
from .addon.archive_export import ExportResult, export_archive
from .addon.archive_import import ImportedArchive, import_archive
from .addon.bake.export import export_bake
from .addon.bake.job import BakeResult
from .addon.bake.readings import clear_readings
from .addon.bone_rigging import add_bone_bodies
from .addon.collision_meshes import generate_shape, reset_shape
from .addon.control_loops import ManualSimulation, add_callback, clear_callbacks, remove_callback, start_simulation
from .addon.conversion.scenes import ConversionResult, convert_rigid_bodies
from .addon.copying import copy_settings
from .addon.emitter_readings import EmitterReading, SinkReading
from .addon.emitters import add_emitter, add_sink, add_template, remove_emitter, remove_sink, remove_template
from .addon.examples import add_example, example_names
from .addon.floating import hydrostatics, seal_hull, set_mass_from_draught
from .addon.groups import add_to_group, disable_collisions, remove_from_group, set_collisions
from .addon.importing import ImportedRobot, import_stl, import_urdf
from .addon.joining import add_joint, remove_joint, separate_frames
from .addon.line_readings import CableReading, WinchReading, WireReading
from .addon.lines import add_cable, add_wire, remove_line, set_wire_preset
from .addon.live.bindings import add_binding
from .addon.live.run import LiveRun, remove_take, start_live
from .addon.materials import add_contact_material, add_material, remove_contact_material
from .addon.picking.frames import PickedFrame
from .addon.picking.picker import pick_frame
from .addon.picking.placing import flip_joint, place_joint
from .addon.playback.copies import simulated_copy
from .addon.presets import apply_preset, preset_names, remove_preset, save_preset
from .addon.probes import add_probe, remove_probe
from .addon.readings import (
    ImmersionReading,
    JointReading,
    cable_reading,
    contact_force,
    emitter_reading,
    immersion,
    joint_reading,
    merged_group,
    overlaps,
    shovel_reading,
    sink_reading,
    terrain_reading,
    track_reading,
    vehicle_reading,
    wheel_reading,
    wire_reading,
)
from .addon.real_instances import make_instances_real
from .addon.recordings import add_readout, key_readings, record
from .addon.remedies import fix_problem
from .addon.rigging import add_body, add_shape, remove_body, remove_shape
from .addon.routing import add_route_node, move_route_node, place_route_node, remove_route_node, set_route_node_parent
from .addon.scene_simulation import SceneSimulation
from .addon.scenes import bake, bake_state, check, clear_bake, to_model
from .addon.settling import keep_poses
from .addon.shovels import add_shovel, fix_shovel_directions, guess_shovel_edges, remove_shovel
from .addon.terrain_readings import ShovelReading, TerrainReading
from .addon.terrains import add_terrain, load_soil, remove_terrain, save_soil, set_soil
from .addon.tracks import add_track, add_track_wheel, remove_track, remove_track_wheel
from .addon.vehicle_readings import TrackReading, VehicleReading, WheelReading
from .addon.vehicles import add_vehicle, remove_vehicle
from .addon.visuals import shapes_from_visuals, visuals_from_shapes
from .addon.waters import add_sea, add_water, add_wave, remove_water, remove_wave
from .addon.wheels import add_tire, add_wheel, remove_tire, remove_wheel
from .solver import (
    ContactEvent,
    DrawbarError,
    ModelError,
    Problem,
    Recording,
    RouteProblem,
    SensorEvent,
    SimulationError,
)

__all__ = [
    "BakeResult",
    "CableReading",
    "ContactEvent",
    "ConversionResult",
    "DrawbarError",
    "EmitterReading",
    "ExportResult",
    "ImmersionReading",
    "ImportedArchive",
    "ImportedRobot",
    "JointReading",
    "LiveRun",
    "ManualSimulation",
    "ModelError",
    "PickedFrame",
    "Problem",
    "Recording",
    "RouteProblem",
    "SceneSimulation",
    "SensorEvent",
    "ShovelReading",
    "SimulationError",
    "SinkReading",
    "TerrainReading",
    "TrackReading",
    "VehicleReading",
    "WheelReading",
    "WinchReading",
    "WireReading",
    "add_actuator",
    "add_binding",
    "add_body",
    "add_bone_bodies",
    "add_cable",
    "add_callback",
    "add_contact_material",
    "add_emitter",
    "add_example",
    "add_joint",
    "add_material",
    "add_probe",
    "add_readout",
    "add_route_node",
    "add_sea",
    "add_shape",
    "add_shovel",
    "add_sink",
    "add_template",
    "add_terrain",
    "add_tire",
    "add_to_group",
    "add_track",
    "add_track_wheel",
    "add_vehicle",
    "add_water",
    "add_wave",
    "add_wheel",
    "add_wire",
    "apply_preset",
    "bake",
    "bake_state",
    "cable_reading",
    "check",
    "clear_bake",
    "clear_callbacks",
    "clear_readings",
    "contact_force",
    "convert_rigid_bodies",
    "copy_settings",
    "disable_collisions",
    "emitter_reading",
    "example_names",
    "export_archive",
    "export_bake",
    "fix_problem",
    "fix_shovel_directions",
    "flip_joint",
    "generate_shape",
    "guess_shovel_edges",
    "hydrostatics",
    "immersion",
    "import_archive",
    "import_stl",
    "import_urdf",
    "joint_reading",
    "keep_poses",
    "key_readings",
    "load_soil",
    "make_instances_real",
    "merged_group",
    "move_route_node",
    "overlaps",
    "pick_frame",
    "place_joint",
    "place_route_node",
    "preset_names",
    "record",
    "remove_body",
    "remove_callback",
    "remove_contact_material",
    "remove_emitter",
    "remove_from_group",
    "remove_joint",
    "remove_line",
    "remove_preset",
    "remove_probe",
    "remove_route_node",
    "remove_shape",
    "remove_shovel",
    "remove_sink",
    "remove_take",
    "remove_template",
    "remove_terrain",
    "remove_tire",
    "remove_track",
    "remove_track_wheel",
    "remove_vehicle",
    "remove_water",
    "remove_wave",
    "remove_wheel",
    "reset_shape",
    "save_preset",
    "save_soil",
    "seal_hull",
    "separate_frames",
    "set_collisions",
    "set_mass_from_draught",
    "set_route_node_parent",
    "set_soil",
    "set_wire_preset",
    "shapes_from_visuals",
    "shovel_reading",
    "simulated_copy",
    "sink_reading",
    "start_live",
    "start_simulation",
    "terrain_reading",
    "to_model",
    "track_reading",
    "vehicle_reading",
    "visuals_from_shapes",
    "wheel_reading",
    "wire_reading",
]
