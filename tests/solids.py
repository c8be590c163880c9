"""One of each kind of shape and ground, and the meshes that they are made from."""

import itertools
import math

import numpy as np
from drawbar.solver import (
    Box,
    Capsule,
    Cone,
    ConvexDecomposition,
    ConvexHull,
    Cylinder,
    HeightField,
    HollowCone,
    HollowCylinder,
    Plane,
    SignedDistanceField,
    Sphere,
    TriangleMesh,
)
from rigs import Z_TO_X, Z_TO_Y, grid_mesh

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


def voxel_mesh(is_solid, size=(1, 1, 1)):
    """The outward faces of the solid cells of a grid, centred, as keywords for a mesh."""
    is_solid, quads = np.asarray(is_solid, bool), []
    padded = np.pad(is_solid, 1)
    for axis, side in itertools.product(range(3), (0, 1)):
        u, v, w = np.roll(np.eye(3), -axis - 1, 0)
        square = np.array([0 * u, u, u + v, v])[:: 2 * side - 1] + side * w
        quads += [cell - 1 + square for cell in np.argwhere(padded & ~np.roll(padded, 1 - 2 * side, axis))]
    vertices, index = np.unique(np.reshape(quads, (-1, 3)), axis=0, return_inverse=True)
    triangles = index.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return {"vertices": (vertices / is_solid.shape - 0.5) * size, "triangles": triangles}


def cube_mesh(size=(1, 1, 1), cells=1):
    return voxel_mesh(np.ones((cells,) * 3), size)


def channel_mesh(size=1.0):
    """A U, open at the top and at both ends of Y."""
    return voxel_mesh([[[1, 1, 1]], [[1, 0, 0]], [[1, 1, 1]]], (size,) * 3)


def channel_parts(size=1.0):
    walls = [CORNERS * (1 / 3, 1, 1) + (x, 0, 0) for x in (-1 / 3, 1 / 3)]
    return [size * part for part in (*walls, CORNERS * (1 / 3, 1, 1 / 3) - (0, 0, 1 / 3))]


def open_box_mesh(size=(1, 1, 1)):
    mesh = cube_mesh(size)
    is_lid = (mesh["vertices"][mesh["triangles"], 2] > 0).all(1)
    return mesh | {"triangles": mesh["triangles"][~is_lid]}


def lathe_mesh(profile, segments=32):
    """A closed loop of (radius, z), turned about Z."""
    radii, heights = np.array(profile, float).T
    angles = np.linspace(0, math.tau, segments, endpoint=False)[:, None]
    vertices = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights + 0 * angles], -1).reshape(-1, 3)
    a = np.arange(len(vertices)).reshape(segments, -1)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    return {"vertices": vertices, "triangles": np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)}


def gear_mesh(teeth, module, width, backlash=0.1):
    """An involute spur gear with a tooth along X."""
    pitch = teeth * module / 2
    base = pitch * math.cos(math.radians(20))
    radii = np.array([pitch - 1.25 * module, *np.linspace(max(base, pitch - 0.95 * module), pitch + module, 4)])
    angles = np.arccos(np.minimum(1, base / np.append(radii, pitch)))
    involutes = np.tan(angles) - angles
    half = math.pi / (2 * teeth) - backlash * module / (2 * pitch) + involutes[-1] - involutes[:-1]
    turns = (np.concatenate([-half, half[::-1]]) + np.arange(teeth)[:, None] * math.tau / teeth).ravel()
    outline = np.tile([*radii, *radii[::-1]], teeth)[:, None] * np.stack([np.cos(turns), np.sin(turns)], 1)
    count, cap = len(outline), []
    for first in range(0, count, 10):
        for low, high in ((first + step, first + 9 - step) for step in range(4)):
            cap += [(low, low + 1, high - 1), (low, high - 1, high)]
        cap += [(count, first, first + 9), (count, first + 9, (first + 10) % count)]
    ring, after, top = np.arange(count), np.roll(np.arange(count), -1), count + 1
    sides = np.stack([ring, after, after + top, ring, after + top, ring + top], 1).reshape(-1, 3)
    vertices = [(x, y, z) for z in (-width / 2, width / 2) for x, y in (*outline, (0, 0))]
    return {"vertices": np.array(vertices), "triangles": np.vstack([np.array(cap)[:, ::-1], np.add(cap, top), sides])}


# Each has its lowest point half its size below its origin.
SHAPES = {
    "box": lambda size: Box(size=(size, size, size)),
    "sphere": lambda size: Sphere(radius=size / 2),
    "capsule": lambda size: Capsule(radius=size / 2, height=2 * size, orientation=Z_TO_X),
    "standing cylinder": lambda size: Cylinder(radius=size / 2, height=size),
    "lying cylinder": lambda size: Cylinder(radius=size / 2, height=size, orientation=Z_TO_Y),
    "hull": lambda size: ConvexHull(points=np.vstack([CORNERS[::2], (0.1, 0, 0.5)]) * size),
    "cone": lambda size: Cone(bottom_radius=size / 2, height=size),
    "standing tube": lambda size: HollowCylinder(radius=size / 2, height=size, thickness=size / 20),
    "lying tube": lambda size: HollowCylinder(radius=size / 2, height=size, thickness=size / 20, orientation=Z_TO_Y),
    "funnel": lambda size: HollowCone(bottom_radius=size / 3, top_radius=size / 2, height=size, thickness=size / 10),
    "mesh": lambda size: TriangleMesh(**channel_mesh(size)),
    "open mesh": lambda size: TriangleMesh(**open_box_mesh((size,) * 3)),
    "decomposition": lambda size: ConvexDecomposition(parts=channel_parts(size)),
    "field": lambda size: SignedDistanceField(**channel_mesh(size), resolution=16),
}
# Each is level at Z = 0.
GROUNDS = {
    "plane": lambda size: Plane(),
    "box": lambda size: Box(size=(20 * size, 20 * size, size), position=(0, 0, -size / 2)),
    "cylinder": lambda size: Cylinder(radius=5 * size, height=size, position=(0, 0, -size / 2)),
    "hull": lambda size: ConvexHull(points=(CORNERS - (0, 0, 0.5)) * (9 * size, 7 * size, size)),
    "coarse mesh": lambda size: grid_mesh(10 * size, 1),
    "fine mesh": lambda size: grid_mesh(3 * size, 25),
    "height field": lambda size: HeightField(heights=np.zeros((12, 9)), size=(7 * size, 6 * size)),
    "field": lambda size: SignedDistanceField(
        **cube_mesh((8 * size, 8 * size, size), 3), resolution=16, position=(0, 0, -size / 2)
    ),
    "rim": lambda size: HollowCone(
        bottom_radius=9 * size, top_radius=8 * size, height=size, thickness=4 * size, position=(6 * size, 0, -size / 2)
    ),
    "decomposition": lambda size: ConvexDecomposition(
        parts=[(CORNERS * (4, 8, 1) + (x, 0, -0.5)) * size for x in (-2, 2)]
    ),
}


def distance_from_polyline(points, corners):
    chords, offsets = np.diff(corners, axis=0), points[:, None] - corners[:-1]
    shares = np.clip((offsets * chords).sum(-1) / (chords**2).sum(-1), 0, 1)
    return np.linalg.norm(offsets - shares[..., None] * chords, axis=-1).min(1)
