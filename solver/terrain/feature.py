"""A model's terrains and shovels in a world. The soil moves on in rounds of a few steps; its rows are in each."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..bodies import Body, Motion
from ..collision.concave import collide_concave
from ..dynamics.feature import Feature
from ..dynamics.state import REFERENCE_GRAVITY
from ..dynamics.world import World
from ..jit import grown, zeros
from ..limits import MAX_SOIL_PARTICLES
from ..math.vectors import Vec3
from ..model import Model
from ..wheel.feature import Wheels
from .avalanches import slump_slopes
from .building import build_site, build_tools, ground_frictions
from .cargo import keep_cargo_forces, weigh_cargoes, write_cargo_rows
from .changes import restore_ground, save_ground
from .compaction import MAX_SAMPLES, add_footing_loads, add_ray_loads, pack_soil
from .digging import dig, keep_tool_forces, load_wedges, write_tool_rows
from .particle_contacts import find_touches
from .particle_sweeps import solve_touches
from .particles import move_particles, pour_particles
from .records import Cargo, Footing, Loose, Particle, Scenery, Touch
from .surface import TerrainSurface, fit_surfaces, update_surfaces
from .tool_records import FACES, RIMS, SUPPORTS, WEDGES

# A round is short enough for a particle at rest to fall by a small share of its radius, and no longer than this.
_LONGEST_ROUND, _ROUND_PER_FALL = 1 / 60, 0.17
_BIRTHS_PER_ROUND = 8192


class Terrains(Feature):
    kernels = (
        *(collide_concave, fit_surfaces, update_surfaces, slump_slopes, add_footing_loads, add_ray_loads, pack_soil),
        *(move_particles, pour_particles, find_touches, solve_touches),
        *(weigh_cargoes, write_cargo_rows, keep_cargo_forces, dig, load_wedges, write_tool_rows, keep_tool_forces),
    )
    has_transients = True
    looks_everywhere = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.terrains)

    @staticmethod
    def bodies_of(model: Model) -> list[Body]:
        return [
            Body(
                name=terrain.name,
                motion=Motion.STATIC,
                position=terrain.position,
                orientation=(math.cos(terrain.rotation / 2), 0.0, 0.0, math.sin(terrain.rotation / 2)),
                shapes=[TerrainSurface(terrain=terrain, material=terrain.material, groups=terrain.groups)],
            )
            for terrain in model.terrains
        ]

    def __init__(self, model: Model, world: World) -> None:
        self._model, self.world, self.site = model, world, build_site(model)
        self.index_of = {terrain: index for index, terrain in enumerate(model.terrains)}
        self.tally = self.site.tally[:][0]
        fall = math.sqrt(
            self.site.grounds["particle_radius"].min() / max(math.hypot(*model.gravity), REFERENCE_GRAVITY)
        )
        self.steps_per_round = max(1, round(min(_LONGEST_ROUND, _ROUND_PER_FALL * fall) / model.step))
        self.tally["seconds"] = self.steps_per_round * model.step
        self.loose, self._old_touches = Loose(zeros(Particle, 0), zeros(Touch, 1)), zeros(Touch, 1)
        self._buckets, self._samples = zeros(int, 1), zeros(Vec3, MAX_SAMPLES**2)
        self.cargoes, self._loaded = zeros(Cargo, len(world.bodies)), zeros(int, len(world.bodies))
        self._loaded_count = 0
        world.bodies["is_jointed"][[world.index_of(shovel.body) for shovel in model.shovels]] = True

    def start(self) -> None:
        world, colliders = self.world, self.world.detector.colliders
        own = [world.index_of(body) for body in world.bodies_of[Terrains]]
        self.site.grounds["collider"] = np.searchsorted(colliders["body"], own)
        self._frictions = ground_frictions(self._model, world, self.site)
        self.tools = build_tools(self._model, world, self.site, self._frictions)
        self._footings, wheels = zeros(Footing, len(colliders)), world.feature(Wheels)
        self._rays = wheels.rays if wheels is not None and len(wheels.rays) else None
        fit_surfaces(self.site, self._scenery(), self.site.queue)
        count, carriers = len(self.tools.tools), int(world.bodies["may_be_dynamic"].sum())
        blocks = count * (2 * FACES * WEDGES + SUPPORTS + RIMS + 1)
        world.rows.reserve_transient_pairs(blocks + carriers, 3 * blocks + 7 * carriers)
        world.rows.reserve_transient_bodies(count * FACES * WEDGES)

    def _scenery(self) -> Scenery:
        detector = self.world.detector
        return Scenery(self.world.bodies, detector.colliders, detector.tree, detector.geometry, self._frictions)

    def state(self) -> Iterator[Any]:
        yield from (self.site.tally, self.site.grounds, self._footings, self.cargoes, *self.tools)

    def copy_growing_state(self) -> list[Any]:
        particles, touches = (
            self.loose.particles[: self.tally["particles"]],
            self.loose.touches[: self.tally["touches"]],
        )
        return [particles.copy(), touches.copy(), *save_ground(self.site)]

    def restore(self, growing_state: list[Any]) -> None:
        particles, touches, *ground = growing_state
        self.loose = Loose(particles.copy(), grown(touches.copy(), 1))
        fit_surfaces(self.site, self._scenery(), restore_ground(self.site, ground))
        loaded = np.flatnonzero(self.cargoes["added_mass"])
        self._loaded[: len(loaded)], self._loaded_count = loaded, len(loaded)

    def make_room(self, births: int) -> None:
        self.loose = self.loose._replace(particles=grown(self.loose.particles, int(self.tally["particles"]) + births))

    def begin_step(self) -> None:
        world, site, tally = self.world, self.site, self.tally
        if world.steps % self.steps_per_round:
            return
        if tally["round"] == 0:
            world.detector.place(world.bodies, world.clock)
        scenery = self._scenery()
        tally["round"] += 1
        site.mark[0] += 1
        if tally["particles"]:
            move_particles(site, scenery, self.loose.particles)
        if len(self.tools.tools):
            self.make_room(_BIRTHS_PER_ROUND)
            tally["most_particles"] = min(tally["particles"] + _BIRTHS_PER_ROUND, MAX_SOIL_PARTICLES)
            dig(site, scenery, self.loose.particles, self.tools)
        pack_soil(site, scenery, self._footings, self._samples)
        slump_slopes(site, scenery)
        update_surfaces(site, scenery, world.detector.contacts, world.detector.contact_count)
        self._solve_particles(scenery)
        load_wedges(site, self.loose, self.tools)
        self._loaded_count = weigh_cargoes(site, scenery, self.loose, self.tools, self.cargoes, self._loaded)

    def _solve_particles(self, scenery: Scenery) -> None:
        buckets = 1 << (2 * int(self.tally["particles"])).bit_length()
        self._buckets, loose = grown(self._buckets, buckets), self.loose._replace(touches=self._old_touches)
        while True:
            needed = find_touches(self.site, scenery, loose, self.loose.touches, self._buckets[:buckets])
            if needed < len(loose.touches):
                break
            loose = loose._replace(touches=grown(loose.touches, needed + 16))
        self.loose, self._old_touches = loose, self.loose.touches
        solve_touches(self.site, loose)

    def write_rows(self) -> None:
        world = self.world
        if len(self.tools.tools):
            write_tool_rows(self.site, self.tools, world.rows.room, world.clock)
        if self._loaded_count:
            write_cargo_rows(self.cargoes, self._loaded, self._loaded_count, world.rows.room, world.clock)

    def finish_substep(self) -> None:
        rows, detector, seconds = self.world.rows, self.world.detector, float(self.world.clock["substep"][0])
        if len(self.tools.tools):
            keep_tool_forces(self.tools, rows.room)
        if self._loaded_count:
            keep_cargo_forces(self.cargoes, self._loaded, self._loaded_count, rows.system)
        touching = detector.contacts, detector.touching, detector.touching_count, detector.points
        add_footing_loads(self.site, self._footings, *touching, seconds)
        if self._rays is not None:
            add_ray_loads(self.site, self._footings, self._rays, seconds)

    def owner_of(self, transient_body: int) -> str | None:
        wedges = np.flatnonzero(self.tools.wedges["body"] == transient_body)
        return self.world.names[self.tools.tools["body"][wedges[0] // (FACES * WEDGES)]] if len(wedges) else None
