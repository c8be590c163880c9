"""Stores a terrain's frames as a tape: a list of triples, which are the vertices of its object's mesh.

    header      SEAL; points along X and Y, and rounds of the search; size and turn; position;
                first frame, frames from one to the next, and their number; metres per unit
    a node      its first height, and the address of its run, or zero if it never changes
    a frame     its number of particles, and their address; the units of their packed travel, turn and radius
    a run       the number of keys after the first, height and compaction on the first frame;
                then frame, height and compaction for each change. Compaction is negative once disturbed.
    a particle  position; travel and turn in a frame, packed by axis; rotation vector and radius, packed, and id

A number holds 24 bits, so an address takes two, and two packed values share one. Heights are over the terrain's
position, particles are in the world, and lengths are in Blender's units. Files hold this layout, so a change needs
a new node group.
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
from .attributes import FRAME_LENGTH, HEADER_LENGTH, LEVELS, PAGE, PARTICLE_LENGTH, ROTATION_UNIT, SEAL, TAPE_MARK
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
    directory = np.size(recording.terrain.heights) + FRAME_LENGTH * len(recording.particles)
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


def _packed(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    return (np.rint(high) + LEVELS // 2) * LEVELS + np.rint(low) + LEVELS // 2


def _particle_entries(particles: Particles, metres: float, seconds: float) -> tuple[list[float], np.ndarray]:
    """With the frame's units first."""
    poses, velocities = particles.poses.astype(float), particles.velocities.astype(float)
    values = (velocities[:, :3] * seconds / metres, velocities[:, 3:] * seconds, particles.radii / metres)
    units = [max(float(np.abs(each).max(initial=0)), 1e-20) / (LEVELS // 2 - 1) for each in values]
    travel, turn, radii = (each / unit for each, unit in zip(values, units, strict=True))
    sines = np.maximum(np.linalg.norm(poses[:, 4:], axis=1), 1e-20)
    angles = np.copysign(2 * np.arctan2(sines, np.abs(poses[:, 3])), poses[:, 3])
    x, y, z = poses[:, 4:].T / sines * angles / ROTATION_UNIT
    rest = np.stack([_packed(x, y), _packed(z, radii), particles.ids % LEVELS**2], 1)
    return units, np.stack([poses[:, :3] / metres, _packed(travel, turn), rest], 1).reshape(-1, 3)


def make_tape(recording: Recording, scene: bpy.types.Scene) -> np.ndarray:
    terrain, timeline, metres = recording.terrain, Timeline.of(scene), metres_per_unit(scene)
    seconds = timeline.stretch * timeline.steps_per_frame / scene_settings(scene).steps_per_second
    tape = np.zeros((tape_length(recording), 3), np.float32)
    frames_at, frame_count = HEADER_LENGTH + np.size(terrain.heights), len(recording.particles)
    tape[HEADER_LENGTH:frames_at, 0] = np.ravel(terrain.heights) / metres
    address, longest = _lay_runs(tape, frames_at + FRAME_LENGTH * frame_count, recording.changes, metres)
    counts = np.array([len(each.ids) for each in recording.particles])
    frames = tape[frames_at : frames_at + FRAME_LENGTH * frame_count].reshape(-1, FRAME_LENGTH, 3)
    frames[:, 0] = np.column_stack([counts, _addresses(address, PARTICLE_LENGTH * counts)])
    for frame, particles in zip(frames, recording.particles, strict=True):
        frame[1], entries = _particle_entries(particles, metres, seconds)
        tape[address : address + len(entries)] = entries
        address += len(entries)
    tape[:HEADER_LENGTH] = (
        *SEAL,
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
