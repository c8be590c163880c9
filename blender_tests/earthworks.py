"""Terrains, buckets and blades for the tests. The tools cut along +X, with their cutting edge along Y at the origin."""

import math

import bpy
import numpy as np
from drawbar import api
from stage import cube, drawn_mesh, empty, key

WIDTH = 1.2


def _arc(centre, radius, first, last, count=8):
    return [
        (centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle))
        for angle in np.radians(np.linspace(first, last, count))
    ]


# The working face in X and Z, from the cutting edge to the top edge.
OUTLINES = {
    "plate": [(0, 0), (0, 0.6)],
    "leaning plate": [(0, 0), (-0.3, 0.6)],
    "curved blade": _arc((0.55, 0.4), math.hypot(0.55, 0.4), 216.03, 143.97),
    "excavator bucket": [(0, 0), *_arc((-0.7, 0.35), 0.35, 270, 110), (-0.5, 0.8)],
    "loader bucket": [(0, 0), (-0.8, 0), (-0.95, 0.3), (-0.75, 0.85), (-0.5, 0.95)],
    "box bucket": [(0, 0), (-1, 0), (-1, 0.6), (-0.3, 0.6)],
}


def _prism(outline, left, right):
    count = len(outline)
    sides = [(index, (index + 1) % count, (index + 1) % count + count, index + count) for index in range(count)]
    caps = [tuple(range(count))[::-1], tuple(range(count, 2 * count))]
    return [(x, y, z) for y in (left, right) for x, z in outline], sides + caps


def _box(centre, size):
    (x, y, z), (length, width, height) = centre, np.divide(size, 2)
    corners = [(x - length, z - height), (x + length, z - height), (x + length, z + height), (x - length, z + height)]
    return _prism(corners, y + width, y - width)


def _object(name, pieces):
    vertices, faces = [], []
    for points, polygons in pieces:
        faces += [[index + len(vertices) for index in polygon] for polygon in polygons]
        vertices += points
    obj = cube(name)
    obj.data.clear_geometry()
    obj.data.from_pydata(vertices, [], faces)
    return obj


def tool(kind, *, has_fittings=False, is_in_parts=False):
    """Fittings are teeth and brackets on a bucket, and push arms and a rib on a blade."""
    face = np.array(OUTLINES[kind], float)
    along = np.gradient(face, axis=0)
    back = face + 0.03 * along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)
    pieces = [_prism([*face, *back[::-1]], WIDTH / 2, -WIDTH / 2)]
    if "bucket" in kind:
        pieces += [_prism(face, side * WIDTH / 2 + 0.01, side * WIDTH / 2 - 0.01) for side in (-0.99, 0.99)]
    if has_fittings and "bucket" in kind:
        pieces += [_box((0.06, y, -0.015), (0.2, 0.08, 0.04)) for y in np.linspace(-0.5, 0.5, 5)]
        pieces += [_box((face[-1, 0] - 0.1, y, face[-1, 1] + 0.12), (0.4, 0.04, 0.25)) for y in (-0.15, 0.15)]
    elif has_fittings:
        pieces += [_box((back[:, 0].min() - 0.7, y, 0.25), (1.5, 0.1, 0.12)) for y in (-0.45, 0.45)]
        pieces += [_box((back[:, 0].min() - 0.04, 0, 0.4), (0.1, WIDTH, 0.1))]
    if not is_in_parts:
        return _object("Tool", pieces)
    parent = empty("Tool")
    for piece in pieces:
        _object("Part", [piece]).parent = parent
    return parent


def small_terrain(**options):
    return api.add_terrain(**{"size": (8, 4), "resolution": (65, 33)} | options)


def dozing(**options):
    """A blade, 0.15 m deep, that is keyed to go from x = -2 to x = -0.5 in a second."""
    terrain, blade = small_terrain(**options), tool("leaning plate")
    key(blade, "location", {1: (-2, 0, 0.02), 5: (-1.75, 0, -0.15), 25: (-0.5, 0, -0.15)})
    api.add_shovel(blade)
    return terrain, blade


def surface(terrain, frame=1):
    """Its drawn points in the world."""
    mesh = drawn_mesh(terrain, frame)
    points = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.attributes["position"].data.foreach_get("vector", points.ravel())
    return points @ np.array(terrain.matrix_world)[:3, :3].T + terrain.matrix_world.translation


def drawn_particles(terrain, frame):
    """Their matrices, by id."""
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    return {
        each.persistent_id[1]: np.array(each.matrix_world)
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.original == terrain
    }
