"""Stores a terrain's frames as a tape: a list of triples, which are the vertices of its object's mesh.

    header      SEAL; points along X and Y, and rounds of the search; size and turn; position;
                first frame, frames from one to the next, and their number; metres per unit
    a node      its first height, and the address of its run, or zero if it never changes
    a frame     its number of particles, and their address
    a run       the number of keys after the first, height and compaction on the first frame;
                then frame, height and compaction for each change. Compaction is negative once disturbed.
    a particle  position; travel in a frame; rotation vector; turn in a frame; radius and id

An address takes two numbers, since one holds only 24 bits. Heights are over the terrain's position, particles
are in the world, and lengths are in Blender's units. Files hold this layout, so a change needs a new node group.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...solver import Terrain
from ..properties import scene_settings
from ..timeline import Timeline
from ..units import metres_per_unit
from .attributes import HEADER_LENGTH, PAGE, PARTICLE_LENGTH, SEAL, TAPE_MARK
from .table import own_mesh


class Changes(NamedTuple):
    """A node's state is its height, and its compaction with the sign that a run has."""

    nodes: np.ndarray
    states: np.ndarray


class Particles(NamedTuple):
    poses: np.ndarray
    velocities: np.ndarray
    radii: np.ndarray
    ids: np.ndarray


class Recording(NamedTuple):
    """In SI, with an item for each frame. `first` counts the scene's frames from the simulation's start.

    The first frame's changes list every node that is not untouched on some frame.
    """

    terrain: Terrain
    first: int
    changes: Sequence[Changes]
    particles: Sequence[Particles]


def untouched_states(terrain: Terrain) -> np.ndarray:
    states = np.ones((np.size(terrain.heights), 2), np.float32)
    states[:, 0] = np.ravel(terrain.heights)
    return states


def untouched_recording(terrain: Terrain) -> Recording:
    none = np.zeros(0, int)
    particles = Particles(np.zeros((0, 7)), np.zeros((0, 6)), np.zeros(0), none)
    return Recording(terrain, 0, [Changes(none, np.zeros((0, 2)))], [particles])


def tape_length(recording: Recording) -> int:
    keys = sum(len(changes.nodes) for changes in recording.changes)
    particles = sum(len(each.ids) for each in recording.particles)
    directory = np.size(recording.terrain.heights) + len(recording.particles)
    return HEADER_LENGTH + directory + keys + PARTICLE_LENGTH * particles


def _addresses(first: int, lengths: np.ndarray) -> np.ndarray:
    return np.stack(np.divmod(first + np.cumsum(lengths) - lengths, PAGE), 1)


def _lay_runs(tape: np.ndarray, address: int, changes: Sequence[Changes], metres: float) -> tuple[int, int]:
    """Returns the address after them, and the longest's length."""
    nodes = np.concatenate([each.nodes for each in changes])
    order = np.argsort(nodes, kind="stable")
    keys = tape[address : address + len(nodes)]
    keys[:, 0] = np.repeat(np.arange(len(changes)), [len(each.nodes) for each in changes])[order]
    keys[:, 1:] = np.concatenate([each.states for each in changes])[order] / (metres, 1)
    starts = np.flatnonzero(np.diff(nodes[order], prepend=-1))
    lengths = np.diff(starts, append=len(nodes))
    keys[starts, 0] = lengths - 1
    tape[HEADER_LENGTH + nodes[order[starts]], 1:] = _addresses(address, lengths)
    return address + len(nodes), int(lengths.max(initial=1))


def _particle_entries(particles: Particles, metres: float, seconds: float) -> np.ndarray:
    poses, entries = particles.poses, np.zeros((len(particles.ids), PARTICLE_LENGTH, 3), np.float32)
    sines = np.maximum(np.linalg.norm(poses[:, 4:], axis=1, keepdims=True), 1e-20)
    entries[:, 0] = poses[:, :3] / metres
    entries[:, 1] = particles.velocities[:, :3] * (seconds / metres)
    entries[:, 2] = poses[:, 4:] / sines * 2 * np.arctan2(sines, poses[:, 3:4])
    entries[:, 3] = particles.velocities[:, 3:] * seconds
    entries[:, 4, 0], entries[:, 4, 1] = particles.radii / metres, particles.ids % 2**24
    return entries.reshape(-1, 3)


def make_tape(recording: Recording, scene: bpy.types.Scene) -> np.ndarray:
    terrain, timeline, metres = recording.terrain, Timeline.of(scene), metres_per_unit(scene)
    seconds = timeline.stretch * timeline.steps_per_frame / scene_settings(scene).steps_per_second
    tape = np.zeros((tape_length(recording), 3), np.float32)
    frames_at, frame_count = HEADER_LENGTH + np.size(terrain.heights), len(recording.particles)
    tape[HEADER_LENGTH:frames_at, 0] = np.ravel(terrain.heights) / metres
    address, longest = _lay_runs(tape, frames_at + frame_count, recording.changes, metres)
    counts = np.array([len(each.ids) for each in recording.particles])
    tape[frames_at : frames_at + frame_count] = np.column_stack([counts, _addresses(address, PARTICLE_LENGTH * counts)])
    for particles in recording.particles:
        entries = _particle_entries(particles, metres, seconds)
        tape[address : address + len(entries)] = entries
        address += len(entries)
    tape[:HEADER_LENGTH] = (
        SEAL,
        (*np.shape(terrain.heights), (longest - 1).bit_length()),
        (*np.divide(terrain.size, metres), terrain.rotation),
        np.divide(terrain.position, metres),
        (timeline.frame_of_scene_frame(recording.first), timeline.stretch, frame_count),
        (metres, 0, 0),
    )
    return tape


def write_tape(obj: bpy.types.Object, tape: Any) -> None:
    mesh = own_mesh(obj)
    mesh[TAPE_MARK] = True
    mesh.clear_geometry()
    mesh.vertices.add(len(tape))
    mesh.attributes["position"].data.foreach_set("vector", tape.ravel())
    for name in [each.name for each in mesh.attributes if each.name.startswith(".select")]:
        mesh.attributes.remove(mesh.attributes[name])
    mesh.update()
