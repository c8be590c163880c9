"""Shovels as their kernels see them. A tool is one shovel in one terrain."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record, helper
from ..math.vectors import Vec3

FRONT, BACK, LEFT, RIGHT = range(4)
FACES = 4
# Per face: where the ground ahead is surveyed, and the slices that fail each by itself.
LINES, WEDGES = 12, 3
# Per tool: two across times three along its underside, and then four on the bedrock.
SOFT_SUPPORTS, SUPPORTS = 6, 10
RIMS = 2


class Tool(Record):
    """Its place on the body, then the fields of its ShovelSettings, then how it stands in this round."""

    body: int
    # One of its own, by which it is switched on and off.
    collider: int
    world: int
    ground: int
    friction: float
    # In the principal frame.
    local_start: Vec3
    local_across: Vec3
    local_back: Vec3
    local_inward: Vec3
    width: float
    height: float
    # The angle by which the chord from the cutting edge to the top edge is steeper than the plate.
    chord_angle: float
    first_corner: int
    corner_count: int
    volume: float
    # Of its profile, as (across, back, inward).
    lower: Vec3
    upper: Vec3

    tooth_count: int
    tooth_length: float
    tooth_tip_radius: float
    tooth_base_radius: float
    penetration_depth: float
    penetration_scale: float
    max_penetration_force: float
    no_merge_distance: float
    merge_clearance: float
    min_submerged_share: float
    deadload_limit: float
    bears_on_ground: bool

    start: Vec3
    across: Vec3
    back: Vec3
    inward: Vec3
    is_near: bool
    held_mass: float
    bearing_breadth: float
    depth: float
    penetration_limit: float
    penetration_row: int
    penetration: float
    penetration_force: Vec3
    separation_force: Vec3
    bearing_force: Vec3


class Corner(Record):
    """Of a tool's convex profile, with the side that starts at it."""

    # As (0, back, inward).
    flat: Vec3
    flat_normal: Vec3
    # Soil passes through the sides between the cutting edge and the top edge.
    is_mouth: bool
    point: Vec3
    normal: Vec3


class Face(Record):
    """A side of a tool that can push soil. `forward` and `lateral` are level, and x is along the first."""

    is_enabled: bool
    keeps_soil: bool
    feels_force: bool
    makes_particles: bool

    is_active: bool
    origin: Vec3
    forward: Vec3
    lateral: Vec3
    width: float
    inset: float
    # The real one, and then those of the wedge: the rake, the friction on the tool and the failure plane's slope.
    plate_angle: float
    rake: float
    friction_angle: float
    failure_angle: float
    # How far it has moved since it last cut, and how far ahead of it the next cut is level.
    advance: float
    lead: float
    is_cutting: bool
    submerged_share: float
    # Soil that is too little for a particle yet, and where it was last cut.
    spare_mass: float
    last_cut: Vec3


class Line(Record):
    edge_height: float
    depth: float
    reach: float
    # The mean along the failure plane.
    compaction: float


class Wedge(Record):
    depth: float
    # Where it bears on the tool, in the principal frame, and where it lies on the ground.
    local_point: Vec3
    compaction: float
    reach: float
    mass: float
    fresh_mass: float
    velocity: Vec3
    # From the particles round it: in this round, and filtered.
    impulse: Vec3
    load: Vec3
    # Negative while it has no rows.
    body: int
    ground_row: int
    tool_row: int
    ground_forces: Vec3
    tool_forces: Vec3
    is_sliding_on_ground: bool
    is_sliding_on_tool: bool


class Support(Record):
    """Where a tool bears on the ground. It first holds weighted sums over nodes."""

    weight: float
    squared_weight: float
    point: Vec3
    normal: Vec3
    depth: float
    compaction: float
    local_point: Vec3
    stiffness: float
    capacity: float
    first_row: int
    forces: Vec3
    is_sliding: bool


class Rim(Record):
    """The outline of one end of a tool, where that is buried."""

    local_point: Vec3
    limit: float
    row: int
    force: float


class Tools(NamedTuple):
    tools: Array[Tool]
    corners: Array[Corner]
    faces: Array[Face]
    lines: Array[Line]
    wedges: Array[Wedge]
    supports: Array[Support]
    rims: Array[Rim]


@helper
def tool_of_wedge(tools: Tools, wedge: int) -> Tool:
    return tools.tools[wedge // (FACES * WEDGES)]
