"""Rigging and baking from Blender scripts. The operators call these same functions."""

from .addon import _api_archive, _api_habits, _api_live, _api_measure, _api_robots, _api_viewport
from .addon._api_archive import *  # noqa: F403
from .addon._api_habits import *  # noqa: F403
from .addon._api_live import *  # noqa: F403
from .addon._api_measure import *  # noqa: F403
from .addon._api_robots import *  # noqa: F403
from .addon._api_viewport import *  # noqa: F403
from .addon.actuators import add_actuator
from .addon.bake.job import BakeResult
from .addon.collision_meshes import generate_shape, reset_shape
from .addon.emitter_readings import EmitterReading, SinkReading
from .addon.emitters import add_emitter, add_sink, add_template, remove_emitter, remove_sink, remove_template
from .addon.examples import add_example, example_names
from .addon.floating import hydrostatics, seal_hull, set_mass_from_draught
from .addon.groups import add_to_group, disable_collisions, remove_from_group, set_collisions
from .addon.joining import add_joint, remove_joint, separate_frames
from .addon.line_readings import CableReading, WinchReading, WireReading
from .addon.lines import add_cable, add_wire, remove_line, set_wire_preset
from .addon.materials import add_contact_material, add_material, remove_contact_material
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
from .addon.rigging import add_body, add_shape, remove_body, remove_shape
from .addon.routing import add_route_node, move_route_node, place_route_node, remove_route_node, set_route_node_parent
from .addon.scenes import bake, bake_state, check, clear_bake, to_model
from .addon.shovels import add_shovel, fix_shovel_directions, guess_shovel_edges, remove_shovel
from .addon.terrain_readings import ShovelReading, TerrainReading
from .addon.terrains import add_terrain, load_soil, remove_terrain, save_soil, set_soil
from .addon.tracks import add_track, add_track_wheel, remove_track, remove_track_wheel
from .addon.vehicle_readings import TrackReading, VehicleReading, WheelReading
from .addon.vehicles import add_vehicle, remove_vehicle
from .addon.waters import add_sea, add_water, add_wave, remove_water, remove_wave
from .addon.wheels import add_tire, add_wheel, remove_tire, remove_wheel
from .solver import DrawbarError, ModelError, Problem, RouteProblem, SimulationError

__all__ = [
    "BakeResult",
    "CableReading",
    "DrawbarError",
    "EmitterReading",
    "ImmersionReading",
    "JointReading",
    "ModelError",
    "Problem",
    "RouteProblem",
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
    "add_body",
    "add_cable",
    "add_contact_material",
    "add_emitter",
    "add_example",
    "add_joint",
    "add_material",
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
    "bake",
    "bake_state",
    "cable_reading",
    "check",
    "clear_bake",
    "contact_force",
    "disable_collisions",
    "emitter_reading",
    "example_names",
    "fix_shovel_directions",
    "generate_shape",
    "guess_shovel_edges",
    "hydrostatics",
    "immersion",
    "joint_reading",
    "load_soil",
    "make_instances_real",
    "merged_group",
    "move_route_node",
    "overlaps",
    "place_route_node",
    "remove_body",
    "remove_contact_material",
    "remove_emitter",
    "remove_from_group",
    "remove_joint",
    "remove_line",
    "remove_route_node",
    "remove_shape",
    "remove_shovel",
    "remove_sink",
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
    "save_soil",
    "seal_hull",
    "separate_frames",
    "set_collisions",
    "set_mass_from_draught",
    "set_route_node_parent",
    "set_soil",
    "set_wire_preset",
    "shovel_reading",
    "sink_reading",
    "terrain_reading",
    "to_model",
    "track_reading",
    "vehicle_reading",
    "wheel_reading",
    "wire_reading",
]
__all__ += _api_archive.__all__
__all__ += _api_habits.__all__
__all__ += _api_live.__all__
__all__ += _api_measure.__all__
__all__ += _api_robots.__all__
__all__ += _api_viewport.__all__
