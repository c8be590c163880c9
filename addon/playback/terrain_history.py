"""One terrain, frame by frame: the nodes that changed, and the particles. All is in SI."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...solver import Terrain, TerrainHandle
from ..renderers.tape import Changes, Particles, Recording, untouched_states
from ..terrain_readings import TerrainReading
from .cache_store import CacheStore

# A node is recorded once it is this far from its last record: in cells of height, or in compaction.
_HEIGHT_TOLERANCE, _COMPACTION_TOLERANCE = 2e-4, 2e-4


class Moment(NamedTuple):
    changes: Changes
    # What those nodes were before, for going back.
    former_states: np.ndarray
    particles: Particles
    ground_mass: float
    particle_mass: float
    lost_mass: float


def _read_particles(handle: TerrainHandle, overshoot: float) -> Particles:
    poses, velocities = np.array(handle.particle_poses()), handle.particle_velocities()
    poses[:, :3] -= overshoot * velocities[:, :3]
    values = (poses, velocities, handle.particle_radii())
    return Particles(*(each.astype(np.float32) for each in values), np.array(handle.particle_ids()))  # type: ignore[call-arg]


class TerrainHistory:
    def __init__(self, terrain: Terrain, store: CacheStore) -> None:
        self.terrain, self._store = terrain, store
        self.moments: list[Moment] = []
        self.byte_count = 0
        self._mark = 0
        self._tolerances = np.array([_HEIGHT_TOLERANCE * terrain._cell(), _COMPACTION_TOLERANCE])
        self._latest = untouched_states(terrain)
        # The states on one frame. Going to another costs as much as changes between the two.
        self._states, self._frame = self._latest.copy(), -1
        self._is_touched = np.zeros(len(self._latest), bool)
        # Nodes in the order of their first change, and how many of them have changed by each frame.
        self._touched = np.empty(len(self._latest), np.int32)
        self._touched_counts: list[int] = []

    def follow(self, terrain: Terrain) -> None:
        """Go on in another simulation, which counts its changes anew."""
        self.terrain, self._mark = terrain, 0

    def record(self, handle: TerrainHandle, overshoot: float) -> None:
        """The next frame, which the simulation has passed by `overshoot` seconds."""
        self._mark, nodes, heights, compaction, disturbed = handle._changes_since(self._mark)
        nodes, firsts = np.unique(np.asarray(nodes, np.int32), return_index=True)
        states = np.stack([heights, np.where(disturbed, np.negative(compaction), compaction)], 1)[firsts].astype(
            np.float32
        )
        is_news = (np.abs(states - self._latest[nodes]) > self._tolerances).any(1)
        changes = Changes(nodes[is_news], states[is_news])
        masses = (handle.ground_mass, handle.particle_mass, handle.lost_mass)
        moment = Moment(changes, self._latest[changes.nodes], _read_particles(handle, overshoot), *masses)
        self.moments.append(self._store.keep(moment))
        self.byte_count += sum(array.nbytes for array in (*changes, moment.former_states, *moment.particles))
        self._latest[changes.nodes] = changes.states

        newcomers, known = changes.nodes[~self._is_touched[changes.nodes]], sum(self._touched_counts[-1:])
        self._is_touched[newcomers] = True
        self._touched[known : known + len(newcomers)] = newcomers
        self._touched_counts.append(known + len(newcomers))

    def _seek(self, frame: int) -> np.ndarray:
        for moment in self.moments[self._frame + 1 : frame + 1]:
            self._states[moment.changes.nodes] = moment.changes.states
        for moment in reversed(self.moments[frame + 1 : self._frame + 1]):
            self._states[moment.changes.nodes] = moment.former_states
        self._frame = frame
        return self._states

    def recording(self, frames: range) -> Recording:
        nodes, moments = self._touched[: self._touched_counts[frames[-1]]], self.moments[frames.start : frames.stop]
        self._store.note_use(len(moments) * self.byte_count // len(self.moments))
        changes = [Changes(nodes, self._seek(frames.start)[nodes]), *(moment.changes for moment in moments[1:])]
        return Recording(self.terrain, frames.start, changes, [moment.particles for moment in moments])

    def reading(self, frame: int) -> TerrainReading:
        terrain, moment = self.terrain, self.moments[frame]
        heights, compaction = self._seek(frame).T.astype(float).reshape(2, *np.shape(terrain.heights))
        return TerrainReading(
            size=terrain.size,
            position=terrain.position,
            rotation=terrain.rotation,
            heights=heights,
            compaction=np.abs(compaction),
            disturbed=compaction < 0,
            particle_poses=moment.particles.poses.astype(float),
            particle_velocities=moment.particles.velocities.astype(float),
            particle_radii=moment.particles.radii.astype(float),
            particle_ids=moment.particles.ids.copy(),
            ground_mass=moment.ground_mass,
            particle_mass=moment.particle_mass,
            lost_mass=moment.lost_mass,
        )
