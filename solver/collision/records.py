"""Colliders and contacts as the kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record
from ..math.vectors import Quat, Vec3

# A sphere and a capsule are a rounded point and a rounded segment. Kinds from PLANE on enclose nothing.
SPHERE, CAPSULE, BOX, HULL, CYLINDER, TRIANGLE, PLANE, MESH = range(8)

POINTS_PER_PATCH = 4
PATCHES_PER_MESH_CONTACT = 6
MAX_FACE_CORNERS = 32


class Collider(Record):
    """A shape, centred on its bounding box."""

    kind: int
    body: int
    position: Vec3
    orientation: Quat
    half_size: Vec3
    rounding: float
    # How far the unrounded shape reaches from its centre, and half the shape's least thickness.
    reach: float
    thickness: float
    # How far the body's spin can carry the surface in this substep.
    swing: float
    local_position: Vec3
    local_orientation: Quat
    first_vertex: int
    vertex_count: int
    first_face: int
    face_count: int
    first_node: int
    friction: float
    restitution: float
    filter_class: int
    # Of a pair, the collider of lower rank finds the other, so a large one keeps no long list.
    rank: int
    first_contact: int
    contact_count: int
    padded_lower: Vec3
    padded_upper: Vec3


class Face(Record):
    normal: Vec3
    offset: float
    first_corner: int
    corner_count: int


class Bounds(Record):
    lower: Vec3
    upper: Vec3
    item: int


class TreeNode(Record):
    """Stored depth first: a node over n items is followed by its 2n − 2 descendants."""

    lower: Vec3
    upper: Vec3
    item: int
    item_count: int


class Geometry(NamedTuple):
    vertices: Array[Vec3]
    faces: Array[Face]
    nodes: Array[TreeNode]


class Contact(Record):
    """A pair of colliders that are near each other. Normals point from a to b."""

    collider_a: int
    collider_b: int
    body_a: int
    body_b: int
    first_point: int
    point_count: int
    # What was last detected, in a's frame, and for which pose of b.
    is_detected: bool
    dynamic_sides: int
    position: Vec3
    orientation: Quat
    normal: Vec3
    separation: float
    margin: float
    size: float
    friction: float
    restitution: float
    is_new: bool
    is_solved_directly: bool
    lasting_force: float
    unconverged_substeps: int
    direct_substeps_left: int


class ContactPoint(Record):
    normal: Vec3
    arm_a: Vec3
    arm_b: Vec3
    gap: float
    normal_force: float
    friction_force: Vec3
    # The masses that the sweeps feel here, or zero until they have worked them out.
    normal_mass: float
    slip_mass: float
    # The forces that the sweeps last found; see settling.py.
    swept_normal_force: float
    swept_friction_force: Vec3
    # The speed at which to part in this substep, and the one that an impact in it would earn.
    rebound: float
    next_rebound: float
    is_sliding: bool
    # In the colliders' frames: the normal in a's.
    local_normal: Vec3
    local_a: Vec3
    local_b: Vec3


class Candidate(Record):
    """A point on b's surface, in a's frame."""

    point: Vec3
    normal: Vec3
    gap: float
