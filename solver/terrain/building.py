"""Turns a model's terrains and shovels into records."""

from __future__ import annotations

import math
import zlib
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from ..dynamics.probes import frictions_against
from ..dynamics.world import World
from ..jit import joined, zeros
from ..math import poses
from ..model import Model
from .model import Terrain
from .profile import convex_profile, is_part_of_shovel, outline_points
from .records import LAYERS, PACKED_RADIUS, TILE, Column, Ground, Layer, Pressure, Site, Tally, Tile
from .shovel import FACE_NAMES, Frame, Shovel
from .tool_records import FACES, LINES, RIMS, SUPPORTS, WEDGES, Corner, Face, Line, Rim, Support, Tool, Tools, Wedge

# A side of the profile is open if its normal is within this cosine of the chord's.
_MOUTH_COSINE = 0.5


def _copy_fields(source: Any, record: Any) -> None:
    for each in fields(source):
        if each.name in record.dtype.names and not is_dataclass(getattr(source, each.name)):
            record[each.name] = getattr(source, each.name)


def _fill_ground(terrain: Terrain, ground: Any, heights: np.ndarray) -> None:
    soil, cosine, sine = terrain.soil, math.cos(terrain.rotation), math.sin(terrain.rotation)
    _copy_fields(soil, ground)
    _copy_fields(terrain.properties, ground)
    ground["axis_x"], ground["axis_y"] = (cosine, sine, 0.0), (-sine, cosine, 0.0)
    ground["corner"] = terrain.position - (ground["axis_x"] * terrain.size[0] + ground["axis_y"] * terrain.size[1]) / 2
    ground["spacing_x"], ground["spacing_y"] = terrain._spacing()
    ground["count_x"], ground["count_y"] = heights.shape
    ground["tiles_x"], ground["tiles_y"] = (-(-(count - 1) // TILE) for count in heights.shape)
    ground["cell"], ground["max_depth"] = terrain._cell(), terrain.max_depth
    ground["mass_per_height"], ground["looseness"] = soil.density * terrain._cell() ** 2, 1 / soil.swell_factor
    ground["repose_slope"] = math.tan(soil.friction_angle + soil.repose_offset)
    size = terrain.properties.particle_size * terrain._cell()
    ground["particle_mass"], ground["particle_radius"] = (
        soil.density / soil.swell_factor * size**3,
        PACKED_RADIUS * size,
    )
    ground["heights_checksum"] = zlib.crc32(heights.tobytes())


def build_site(model: Model) -> Site:
    grounds, columns, tiles = zeros(Ground, len(model.terrains)), list[Any](), list[Any]()
    for number, (terrain, ground) in enumerate(zip(model.terrains, grounds, strict=True)):
        heights = np.ascontiguousarray(terrain.heights, float)
        _fill_ground(terrain, ground, heights)
        ground["first_column"], ground["first_tile"] = sum(map(len, columns)), sum(map(len, tiles))
        columns.append(zeros(Column, heights.size))
        columns[-1]["height"] = columns[-1]["start_height"] = heights.ravel() + terrain.position[2]
        tiles.append(zeros(Tile, ground["tiles_x"] * ground["tiles_y"]))
        tiles[-1]["x"], tiles[-1]["y"] = np.multiply(TILE, np.divmod(np.arange(len(tiles[-1])), ground["tiles_y"]))
        # Slopes that start too steep slump at once.
        tiles[-1]["ground"], tiles[-1]["root"], tiles[-1]["is_queued"] = number, -1, True
    count, tally = sum(map(len, columns)), zeros(Tally, 1)
    tally["queued"], tally["gravity"] = sum(map(len, tiles)), model.gravity
    queue: Any = np.arange(sum(map(len, tiles)), dtype=np.int64)
    layers, pressures = zeros(Layer, LAYERS * count), zeros(Pressure, count)
    return Site(tally, grounds, joined(Column, columns), layers, pressures, joined(Tile, tiles), queue, zeros(int, 1))


def ground_frictions(model: Model, world: World, site: Site) -> Any:
    colliders, frictions = world.detector.colliders, []
    for number, terrain in enumerate(model.terrains):
        site.grounds["first_friction"][number] = number * len(colliders)
        frictions.append(frictions_against(terrain.material, terrain.groups, model, world)[0])
        frictions[-1][site.grounds["collider"]] = -1.0
    return np.concatenate(frictions)


def _principal_frame(shovel: Shovel, body: Any) -> Frame:
    frame, turn = shovel._frame(), body["origin_orientation"]
    if shovel.settings.digs_from_tips:
        ahead = shovel.settings.tooth_length
        frame = frame._replace(start=frame.start + ahead * frame.direction, top=frame.top + np.array([ahead, 0.0]))
    across, direction, inward = (poses.rotate(turn, way) for way in (frame.across, frame.direction, frame.inward))
    start = poses.rotate(turn, frame.start) + body["origin_position"]
    return frame._replace(start=start, across=across, direction=direction, inward=inward)


def _corners(frame: Frame, profile: np.ndarray) -> Any:
    corners, sides = zeros(Corner, len(profile)), np.roll(profile, -1, 0) - profile
    normals = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    corners["flat"][:, 1:], corners["flat_normal"][:, 1:] = profile, normals
    corners["is_mouth"] = normals @ (-frame.top[1], frame.top[0]) > _MOUTH_COSINE * frame.height
    return corners


def _describe_tool(shovel: Shovel, frame: Frame, profile: np.ndarray) -> Any:
    tool, following = zeros(Tool, 1), np.roll(profile, -1, 0)
    _copy_fields(shovel.settings, tool)
    tool["local_start"], tool["local_across"] = frame.start, frame.across
    tool["local_back"], tool["local_inward"] = -frame.direction, frame.inward
    tool["width"], tool["height"], tool["chord_angle"] = frame.width, frame.height, math.atan2(*frame.top[::-1])
    tool["volume"] = frame.width * (profile[:, 0] @ following[:, 1] - profile[:, 1] @ following[:, 0]) / 2
    tool["lower"], tool["upper"] = (0.0, *profile.min(0)), (frame.width, *profile.max(0))
    tool["corner_count"], tool["penetration_row"] = len(profile), -1
    return tool


def _faces(shovel: Shovel) -> Any:
    faces, excavations = zeros(Face, FACES), [getattr(shovel.settings, name) for name in FACE_NAMES]
    for name, setting in (("is_enabled", "enabled"), ("keeps_soil", "keeps_soil"), ("feels_force", "feels_force")):
        faces[name] = [getattr(excavation, setting) for excavation in excavations]
    faces["makes_particles"] = [True, *[shovel.settings.outside_makes_particles] * (FACES - 1)]
    return faces


def build_tools(model: Model, world: World, site: Site, frictions: Any) -> Tools:
    """Marks the colliders that pass through soft ground."""
    colliders, tools, corners, faces = world.detector.colliders, list[Any](), list[Any](), list[Any]()
    for shovel in model.shovels:
        body = world.index_of(shovel.body)
        frame, own = _principal_frame(shovel, world.bodies[body]), np.flatnonzero(colliders["body"] == body)
        outlines = {index: outline_points(colliders[index], world.detector.geometry) for index in own}
        parts = [index for index in own if is_part_of_shovel(frame, colliders[index], outlines[index])]
        colliders["is_tool"][parts] = True
        profile = convex_profile(frame, np.concatenate([np.zeros((0, 3)), *(outlines[index] for index in parts)]))
        candidates = parts or [index for index in own if not colliders["is_sensor"][index]]
        candidates.sort(
            key=lambda index: (
                not colliders["is_enabled"][index],
                np.linalg.norm(frame.flatten(outlines[index]), axis=1).min(),
            )
        )
        for number, ground in enumerate(site.grounds[:]):
            meeting = [index for index in candidates if frictions[ground["first_friction"] + index] >= 0.0]
            if meeting and ground["deforms"]:
                tool = _describe_tool(shovel, frame, profile)
                tool["body"], tool["world"], tool["ground"] = body, world.index_of(None), number
                tool["collider"], tool["friction"] = meeting[0], frictions[ground["first_friction"] + meeting[0]]
                tool["first_corner"] = sum(map(len, corners))
                tools.append(tool)
                corners.append(_corners(frame, profile))
                faces.append(_faces(shovel))
    count = len(tools)
    parts_of_faces = zeros(Line, FACES * LINES * count), zeros(Wedge, FACES * WEDGES * count)
    return Tools(
        joined(Tool, tools),
        joined(Corner, corners),
        joined(Face, faces),
        *parts_of_faces,
        zeros(Support, SUPPORTS * count),
        zeros(Rim, RIMS * count),
    )
