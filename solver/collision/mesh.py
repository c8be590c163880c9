"""Narrow phase for a convex shape against a triangle mesh. Triangles are two-sided."""

from __future__ import annotations

import math

from ..jit import Array, helper, kernel
from ..math.vectors import ONES, Vec3, cross, dot, length
from .clipping import CANDIDATES_PER_PATCH, Scratch, clip_faces
from .manifold import replace_points, thin_out
from .records import MESH, PATCHES_PER_MESH_CONTACT, TRIANGLE, Candidate, Collider, Contact, ContactPoint, Geometry
from .separation import best_separation, nearest_on_triangle, separation_along
from .support import extent
from .tree import next_overlap

_SAME_PATCH_COSINE = 0.99


@helper
def _is_near_origin(a: Vec3, b: Vec3, c: Vec3, tolerance: float) -> bool:
    for _ in range(2):
        share, other_share = nearest_on_triangle(a, b, c)
        if length(a + (b - a) * share + (c - a) * other_share) < tolerance:
            return True
        a, b, c = b, c, a
    return False


@helper
def _is_inner_edge(mesh: Collider, geometry: Geometry, point: Vec3, normal: Vec3, tolerance: float) -> bool:
    """Whether some triangle through `point` sticks out along the normal, so that nothing can touch there.

    Asking the tree instead of a table of neighbours also serves unwelded meshes and T-junctions.
    """
    lower, upper = point - ONES * tolerance, point + ONES * tolerance
    leaf = next_overlap(geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        first = mesh.first_vertex + 3 * geometry.nodes[leaf].item
        a, b = geometry.vertices[first] - point, geometry.vertices[first + 1] - point
        c = geometry.vertices[first + 2] - point
        rise = max(dot(a, normal), dot(b, normal), dot(c, normal))
        if rise > tolerance + 1e-3 * max(length(a), length(b), length(c)) and _is_near_origin(a, b, c, tolerance):
            return True
        leaf = next_overlap(geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
    return False


@helper
def _collide_triangle(mesh: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    triangle, vertices = scratch.triangle[0], geometry.vertices
    corner = vertices[triangle.first_vertex]
    face_normal = cross(vertices[triangle.first_vertex + 1] - corner, vertices[triangle.first_vertex + 2] - corner)
    face_normal *= math.copysign(1.0 / length(face_normal), dot(face_normal, pair.position - corner))
    normal, separation, witness = best_separation(triangle, b, pair, vertices, face_normal)
    if separation > pair.margin:
        return 0
    tolerance = 1e-4 * pair.size
    if dot(normal, face_normal) > 1.0 - 1e-9 or not _is_inner_edge(mesh, geometry, witness, normal, tolerance):
        return clip_faces(triangle, b, pair, geometry, scratch, normal, separation, witness, True)
    separation = separation_along(triangle, b, pair, vertices, face_normal)
    return clip_faces(triangle, b, pair, geometry, scratch, face_normal, separation, witness, False)


@helper
def _add_to_patch(scratch: Scratch, patch_count: int, candidate: Candidate, size: float) -> int:
    """Points of like normal share a patch. Once all patches are taken, the likest one serves."""
    patch, likeness = 0, -2.0
    for other in range(patch_count):
        cosine = dot(scratch.patches[other * CANDIDATES_PER_PATCH].normal, candidate.normal)
        if cosine > likeness:
            patch, likeness = other, cosine
    if likeness < _SAME_PATCH_COSINE and patch_count < PATCHES_PER_MESH_CONTACT:
        patch, patch_count = patch_count, patch_count + 1
        scratch.patch_sizes[patch] = 0
    first, count = patch * CANDIDATES_PER_PATCH, scratch.patch_sizes[patch]
    if count == CANDIDATES_PER_PATCH:
        count = thin_out(scratch.patches, first, count, size)
    scratch.patches[first + count] = candidate
    scratch.patch_sizes[patch] = count + 1
    return patch_count


@kernel
def collide_meshes(
    colliders: Array[Collider],
    geometry: Geometry,
    contacts: Array[Contact],
    points: Array[ContactPoint],
    stale: Array[int],
    stale_count: int,
    scratch: Scratch,
) -> None:
    triangle = scratch.triangle[0]
    triangle.kind, triangle.vertex_count = TRIANGLE, 3
    for index in range(stale_count):
        pair = contacts[stale[index]]
        mesh, b = colliders[pair.collider_a], colliders[pair.collider_b]
        if mesh.kind != MESH:
            continue
        half = extent(b, pair.orientation) + ONES * pair.margin
        lower, upper = pair.position - half, pair.position + half
        patch_count = 0
        leaf = next_overlap(geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
        while leaf >= 0:
            triangle.first_vertex = mesh.first_vertex + 3 * geometry.nodes[leaf].item
            for found in range(_collide_triangle(mesh, b, pair, geometry, scratch)):
                patch_count = _add_to_patch(scratch, patch_count, scratch.found[found], pair.size)
            leaf = next_overlap(geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
        count = 0
        for patch in range(patch_count):
            first = patch * CANDIDATES_PER_PATCH
            for kept in range(thin_out(scratch.patches, first, scratch.patch_sizes[patch], pair.size)):
                scratch.found[count] = scratch.patches[first + kept]
                count += 1
        replace_points(pair, points, scratch.found, count, scratch.old_points)
        pair.separation = 0.0
        pair.is_detected = True
