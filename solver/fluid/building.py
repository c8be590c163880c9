"""Turns a model's water, air and hulls into records."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..bodies import Motion
from ..cable.model import Cable
from ..dynamics.world import World
from ..jit import joined, zeros
from ..limits import MAX_HULL_PANELS
from ..math import poses
from ..math.vectors import Vec3, Vec6
from ..model import Model
from ..problems import ModelError, Problem
from ..wire.model import Wire
from .hulls import Hull, hull_of
from .members import Member, Membership
from .model import AIR_LIMITS, Aerodynamics, Hydrodynamics, Tessellation, Water
from .potentials import panels_of
from .pressure import SUM_LINES
from .records import (
    GUST_COUNT,
    MATRIX_LINES,
    Floater,
    Flow,
    Gust,
    Hulls,
    Line,
    Media,
    Panel,
    Pool,
    Sheets,
    WaterRecord,
    WaveRecord,
    Weather,
)
from .sheets import make_sheet, pooled
from .tessellation import FINENESS, solids_of

# In octaves round one over the gust time.
_GUST_BAND = 2.0


def _start_turn(water: Water) -> np.ndarray:
    return poses.pose((0, 0, 0), water.body.orientation)[3:] if water.body else poses.IDENTITY_POSE[3:]


def outline_of(water: Water) -> list[np.ndarray]:
    """The triangles of each of its shapes, from its body's origin and as that is turned at the start."""
    solids = (solids_of(shape, FINENESS[Tessellation.HIGH]) for shape in water.shapes if shape.enabled)
    return [poses.rotate(_start_turn(water), np.concatenate(own)) for own in solids if own]


def build_media(model: Model, world: World, flags: Sequence[bool]) -> tuple[Media, list[Sheets]]:
    """Also each sheet by itself. Where waters overlap, those with shapes come first."""
    weather, gusts, random = zeros(Weather, 1), zeros(Gust, GUST_COUNT), np.random.default_rng(model.air.seed)
    for name in (*AIR_LIMITS, "wind"):
        weather[name] = getattr(model.air, name)
    gravity = weather["gravity"] = max(-model.gravity[2], 0.0)
    octaves = _GUST_BAND * (2 * (np.arange(GUST_COUNT) + random.uniform(0.2, 0.8, GUST_COUNT)) / GUST_COUNT - 1)
    gusts["frequency"], gusts["phases"] = math.tau * 2**octaves, random.uniform(0, math.tau, (GUST_COUNT, 3))
    waters, waves, pools, sheets = zeros(WaterRecord, len(model.waters)), list[Any](), list[Any](), list[Sheets]()
    for number, (water, record) in enumerate(zip(model.waters, waters, strict=True)):
        record["has_level"], record["level"] = water._level() is not None, water._level() or 0.0
        record["density"], record["current"], record["wave_scale"] = water.density, water.current, water.wave_scale
        record["first_wave"], record["wave_count"] = len(waves), len(water.waves)
        record["first_sheet"], record["start_time"] = -1, -1.0
        for wave in water.waves:
            wavenumber, way = math.tau / wave.length, (math.cos(wave.direction), math.sin(wave.direction), 0.0)
            waves.append((wave.height / 2, wavenumber, math.sqrt(gravity * wavenumber), wave.phase, way))
        if water.surface:
            record["first_sheet"] = len(sheets)
            sheets += [make_sheet(np.asarray(water.surface.vertices, float), np.asarray(water.surface.triangles))] * 2
        for corners in outline_of(water):
            pools.append((number, len(sheets), world.index_of(water.body), _start_turn(water)))
            sheets.append(make_sheet(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)))
        pools += [] if water.shapes else [(number, -1, world.index_of(None), poses.IDENTITY_POSE[3:])]
    pool_records, wave_records = zeros(Pool, len(pools)), zeros(WaveRecord, len(waves))
    wave_records[["amplitude", "wavenumber", "frequency", "phase", "direction"]] = waves
    pool_records[["water", "sheet", "body", "start_turn"]] = sorted(pools, key=lambda pool: pool[1] < 0)
    flag_array: Any = np.array(flags, np.int64)
    return Media(weather, gusts, waters, pool_records, wave_records, flag_array, pooled(sheets)), sheets


def _copy_parameters(parameters: Hydrodynamics | Aerodynamics, record: Any) -> None:
    record["is_in_air"] = isinstance(parameters, Aerodynamics)
    for name in set(vars(parameters)) & set(record.dtype.names):
        record[name] = getattr(parameters, name)


def _members(model: Model, membership: Membership, own_bodies: int, skipped: set[Any]) -> list[Member]:
    """Bodies that features add, such as a track's shoes, are many and small."""
    moving = [
        (index, body) for index, body in enumerate(model.bodies) if body.motion != Motion.STATIC and body not in skipped
    ]
    afloat = [membership.afloat(body, None if index < own_bodies else membership.coarse) for index, body in moving]
    aloft = [membership.aloft(body) for _, body in moving] if membership.in_air else []
    return [member for member in (*afloat, *aloft) if member.shapes]


def _placed_hulls(members: list[Member]) -> list[Any]:
    """All are counted before any is given its potentials, which take far longer."""
    keys = [(id(member.body.shapes), member.parameters) for member in members]
    known, counted, count = dict[Any, Any](), set[Hull](), 0
    for member, key in zip(members, keys, strict=True):
        if key not in known:
            known[key] = hull_of(member)
        if known[key] and (hull := known[key][0]) not in counted:
            counted.add(hull)
            count += len(hull.corners)
        if count > MAX_HULL_PANELS:
            message = f"the hulls up to its own have over {MAX_HULL_PANELS:,} panels. Lower their tessellation."
            raise ModelError([Problem(member.body.name, message)])
    return [known[key] for key in keys]


def build_hulls(model: Model, world: World, membership: Membership, skipped: set[Any], flags: list[bool]) -> Hulls:
    """Appends to the flags."""
    members = _members(model, membership, world.model_body_count, skipped)
    floaters, places = zeros(Floater, len(members)), dict[Hull, tuple[int, int]]()
    vertices, panels, used = list[Any](), list[Any](), (0, 0)
    for member, floater, placed in zip(members, floaters, _placed_hulls(members), strict=True):
        index = floater["body"] = world.index_of(member.body)
        _copy_parameters(member.parameters, floater)
        floater["first_flag"] = len(flags)
        flags += membership.waters_of(member.shapes)
        if placed is None:
            continue
        hull, frame = placed
        own_vertices, own_panels = panels_of(hull)
        if hull not in places:
            places[hull], used = used, (used[0] + len(own_vertices), used[1] + len(own_panels))
            vertices.append(own_vertices)
            panels.append(own_panels)
        body = world.bodies[index]
        floater["first_vertex"], floater["first_panel"] = places[hull]
        floater["vertex_count"], floater["panel_count"] = len(own_vertices), len(own_panels)
        frame = poses.compose(np.append(body["origin_position"], body["origin_orientation"]), frame)
        floater["local_centre"], floater["local_orientation"], floater["radius"] = frame[:3], frame[3:], hull.radius
        body["is_loaded"] = True
    flows, matrices = zeros(Flow, max([1, *map(len, vertices)])), zeros(Vec6, MATRIX_LINES * len(floaters))
    return Hulls(floaters, joined(Vec3, vertices), joined(Panel, panels), matrices, flows, zeros(Vec6, SUM_LINES))


def build_lines(model: Model, membership: Membership, flags: list[bool]) -> tuple[Any, list[Wire | Cable]]:
    """A record for each wire and cable in each fluid that it meets, and whose each is. Appends to the flags."""
    owners: list[Wire | Cable] = []
    records = []
    lines: list[Wire | Cable] = [*model.wires, *model.cables]
    for line in lines:
        wetted = [membership.wets(water, line.groups) for water in model.waters]
        for parameters in (
            membership.in_water.get(line, membership.default) if any(wetted) else None,
            membership.in_air.get(line),
        ):
            if parameters:
                records.append(zeros(Line, 1))
                _copy_parameters(parameters, records[-1])
                records[-1]["radius"], records[-1]["first_flag"] = line.radius, len(flags)
                owners.append(line)
        flags += wetted
    return joined(Line, records), owners
