"""Colliders and contacts as the kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record, Small, helper
from ..math.vectors import Quat, Vec3

# A sphere and a capsule are a rounded point and a rounded segment. A frustum is a cylinder or a cone,
# and is hollow if it has a wall. Sectors and triangles are the convex parts of hollow shapes and meshes.
SPHERE, CAPSULE, BOX, HULL, FRUSTUM, SECTOR, TRIANGLE, MESH, PLANE = range(9)
# Which narrow phase a pair takes.
CONVEX_PAIR, CONCAVE_PAIR, MESH_PAIR = range(3)
# What is solid about a mesh: nothing, what it encloses, the same at any depth, or all that is below it.
SHEET, CLOSED, FIELD, GROUND = range(4)

POINTS_PER_PATCH, MAX_POINTS_PER_PATCH = 4, 32
MAX_PATCHES = 8
SECTORS = 72
CONTACTS_PER_TASK = 192
MAX_FACE_CORNERS = 32


class Collider(Record):
    """A shape, centred on its bounding box."""

    kind: Small
    body: Small
    position: Vec3
    orientation: Quat
    half_size: Vec3
    rounding: float
    # How far the unrounded shape reaches from its centre, and half the shape's least thickness.
    reach: float
    thickness: float
    # How far the body's spin can carry the surface in this substep.
    swing: float
    # As for a body. An idle collider is in no tree, and its pose is out of date.
    idle_run: Small
    is_enabled: bool
    is_sensor: bool
    # No point of the unrounded shape has gone further than this since the start.
    odometer: float
    # In its own frame.
    surface_velocity: Vec3
    rest_offset: float
    # Negative if automatic.
    contact_offset: float
    local_position: Vec3
    local_orientation: Quat
    padded_lower: Vec3
    padded_upper: Vec3
    first_vertex: int
    vertex_count: int
    first_face: int
    face_count: int
    bottom_radius: float
    top_radius: float
    wall: float
    # The direction of a sector's middle.
    spoke: Vec3
    interior: int
    first_node: int
    first_triangle: int
    field: int
    friction: float
    static_friction: float
    restitution: float
    # A tread has its own shares of the friction, along and across; its axis, in the body's frame, points across.
    has_tread: bool
    tread_axis: Vec3
    share_along: float
    share_across: float
    # Zero if the pair's rule alone decides.
    points_per_patch: int
    # Colliders of one family do not meet. Zero is none.
    family: int
    # A tool passes through soft ground, and a feature then answers for the two.
    is_soft: bool
    is_tool: bool
    filter_class: int
    material_class: int
    # The index of its shape among its body's.
    shape: int
    # The collider of lower rank is a pair's b, and lists it, so a large one keeps no long list. −1 ends a list.
    rank: Small
    first_contact: Small
    # Its node in the tree, and how often its padded box has grown since that was built.
    leaf: Small
    growths: Small


@helper
def next_collider(colliders: Array[Collider], index: int) -> int:
    """The first one after this that is not idle, or their count."""
    index += 1
    while index < len(colliders) and colliders[index].idle_run:
        index += colliders[index].idle_run
    return index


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


class Slab(Record):
    """Per node of a mesh's tree: two parallel planes round its triangles, and its middle between them."""

    normal: Vec3
    middle: Vec3
    half_thickness: float


class Field(Record):
    """Signed distances at the nodes of a grid, with Z varying fastest."""

    lower: Vec3
    cell: float
    counts: Vec3
    first_distance: int


class Geometry(NamedTuple):
    vertices: Array[Vec3]
    faces: Array[Face]
    nodes: Array[TreeNode]
    slabs: Array[Slab]
    # Per triangle of a mesh; see Topology.features.
    features: Array[int]
    fields: Array[Field]
    distances: Array[float]


class ContactRule(Record):
    """A contact material. Enums are numbered as they are listed."""

    friction: float
    static_friction: float
    restitution: float
    points_per_patch: int
    is_reduced_by_body: bool
    solve_type: int
    # Whether it takes more than a rigid normal and a round cone.
    needs_rows: bool
    first_class: int
    friction_model: int
    normal_force: float
    max_friction_force: float
    viscosity: float
    secondary_friction: float
    secondary_viscosity: float
    direction: Vec3
    # A body, or FIRST_BODY or SECOND_BODY.
    direction_body: int
    rolling_resistance: float
    twisting_resistance: float
    youngs_modulus: float
    damping_time: float
    use_contact_area: bool
    adhesive_force: float
    adhesive_overlap: float


FIRST_BODY, SECOND_BODY = -1, -2
CONE, SCALE_BOX, LAGGED_BOX, CONSTANT_NORMAL_FORCE = range(4)


class Contact(Record):
    """A pair of colliders that are near each other. Normals point from a to b.

    Here and in a point, what every substep reads stands together, since fetching it is most of the cost.
    """

    collider_a: Small
    collider_b: Small
    body_a: Small
    body_b: Small
    first_point: Small
    point_count: Small
    next_of_b: Small
    # Rule 0 stands for no contact material.
    rule: Small
    phase: Small
    dynamic_sides: Small
    is_sensor: bool
    is_detected: bool
    is_new: bool
    is_solved_directly: bool
    has_tread: bool
    is_pierced: bool
    has_belt: bool
    # See Watch.
    quiet_until: float
    lasting_force: float
    # What was last detected, in a's frame, and for which pose of b.
    position: Vec3
    orientation: Quat
    separation: float
    margin: float
    size: float
    friction: float
    static_friction: float
    restitution: float
    rest_offset: float
    contact_offset: float

    normal: Vec3
    # The part of the margin that is needed whichever way the shapes move.
    slack: float
    # How far b would move and turn in this substep.
    travel: Vec3
    turn: Vec3
    points_per_patch: Small
    # The points that are reserved for it.
    room: Small
    unconverged_substeps: Small
    direct_substeps_left: Small


class ContactPoint(Record):
    # In the colliders' frames: the normal in a's.
    local_normal: Vec3
    local_a: Vec3
    local_b: Vec3

    normal: Vec3
    arm_a: Vec3
    gap: float
    friction: float
    arm_b: Vec3
    normal_force: float
    friction_force: Vec3

    # The sweeps look at the rest only where a link's traits call for it.
    # How fast b must slip over a for their surfaces not to rub.
    belt: Vec3
    # The speed at which to part in this substep, and the one that an impact in it would earn.
    rebound: float
    next_rebound: float
    # The forces that the sweeps last found; see settling.py.
    swept_normal_force: float
    swept_friction_force: Vec3
    is_sliding: bool
    # A feature has found that other points do its work in this substep.
    is_idle: bool
    resisting_torque: Vec3


class Watch(Record):
    """Per contact, all that it takes to pass over one that is far from touching.

    Its shapes cannot meet while the sum of their leads is under `quiet_until`. A collider's lead is its
    odometer, and what this substep may add to that.
    """

    quiet_until: float
    collider_a: Small
    collider_b: Small
    phase: Small
    # It is solid, has points, and acts on a dynamic body.
    is_touching: bool


# A link's traits. The first two say which body rests on the other, and the next two that a rule has chosen its solver.
A_RESTS, B_RESTS, MUST_BE_DIRECT, MUST_BE_SWEPT, NEEDS_ROWS, IS_CONCAVE, IS_LOCKED = (1 << bit for bit in range(7))
# It has a belt or restitution, or static friction.
HAS_TARGET, HAS_STICTION = 1 << 7, 1 << 8


class Link(Record):
    """Per touching contact, all that it takes to choose its solver, in one cache line."""

    body_a: Small
    body_b: Small
    first_point: Small
    point_count: Small
    normal_force: float
    lasting_force: float
    size: float
    least_gap: float
    # No slower than its points move against each other.
    speed: float
    traits: Small
    is_new: bool
    is_solved_directly: bool
    # It has no rows, and may come to carry a force in this substep.
    is_packed: bool


class Pairs(NamedTuple):
    colliders: Array[Collider]
    leads: Array[float]
    contacts: Array[Contact]
    watches: Array[Watch]
    links: Array[Link]
    points: Array[ContactPoint]
    rules: Array[ContactRule]


class Candidate(Record):
    """A point on b's surface, in a's frame."""

    point: Vec3
    normal: Vec3
    gap: float
    # The smaller of the gap now and at the end of the substep, were nothing to stop the shapes.
    least_gap: float
    source: int
    patch: int
    likeness: float
