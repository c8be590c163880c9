"""Terrains as their kernels see them. Points are in the world, whose Z is up."""

from __future__ import annotations

from typing import NamedTuple

from ..collision.records import Collider, Geometry, TreeNode
from ..dynamics.state import Rigid
from ..jit import Array, Record
from ..math.vectors import Quat, Vec3, Vec6

# Cells along a tile's side, and the most layers in a column.
TILE, LAYERS = 8, 8
# Of a particle, over the side of a cube of loose soil of its mass: poured balls fill 52% of their space.
PACKED_RADIUS = 0.5


class Ground(Record):
    """A terrain: its grid, then the fields of its Soil and of its TerrainProperties."""

    # Of the first node, at height zero.
    corner: Vec3
    axis_x: Vec3
    axis_y: Vec3
    spacing_x: float
    spacing_y: float
    cell: float
    count_x: int
    count_y: int
    first_column: int
    first_tile: int
    tiles_x: int
    tiles_y: int
    collider: int
    first_friction: int
    max_depth: float
    # Kilograms in a metre of an undisturbed column, and the compaction of dug soil.
    mass_per_height: float
    looseness: float
    repose_slope: float
    particle_mass: float
    particle_radius: float
    heights_checksum: int
    lost_mass: float

    density: float
    max_density: float
    friction_angle: float
    dilatancy_angle: float
    cohesion: float
    youngs_modulus: float
    poissons_ratio: float
    preconsolidation_stress: float
    compression_index: float
    porosity: float
    relaxation_time: float
    stress_cut_off: float
    hardening: float
    hardening_exponent: float
    repose_compaction_rate: float
    friction_compaction_rate: float
    wedge_stiffness: float
    tool_stiffness: float
    loading_factor: float
    unloading_factor: float
    max_contact_depth: float
    max_wedge_force: float
    particle_youngs_modulus: float
    particle_friction: float
    particle_rolling_resistance: float
    particle_restitution: float
    particle_cohesion: float
    ground_youngs_modulus: float
    ground_friction: float
    ground_rolling_resistance: float
    ground_restitution: float
    ground_cohesion: float
    adhesive_overlap: float

    deforms: bool
    compacts: bool
    locks_border: bool
    keeps_dug_soil: bool
    makes_particles: bool
    growth_rate: float
    merge_speed: float
    merge_rate: float
    merge_threshold: float
    particle_lifetime: float
    deletes_strays: bool
    max_wedge_volume: float
    feedback_time: float
    avalanches: bool
    avalanche_share: float
    avalanche_threshold: float
    max_avalanche_speed: float
    activation_speed: float
    penetration_speed_factor: float


class Column(Record):
    """The soil at a node: a few layers, bottom first, on soil that has never been disturbed."""

    height: float
    start_height: float
    layer_count: int
    # The `Site.mark` of the last round in which a wedge lay on it, which keeps it from sliding.
    held_in: int
    is_disturbed: bool


class Layer(Record):
    thickness: float
    compaction: float


class Pressure(Record):
    """Per column, and zero between rounds: the greatest load on it."""

    stress: float
    radius: float
    # How far the surface may sink in this round.
    allowance: float
    ground: int
    # The index of the next loaded column, plus one.
    following: int


class Tile(Record):
    """A square of cells. Only those near a change are looked at."""

    ground: int
    x: int
    y: int
    root: int
    is_queued: bool
    is_changed: bool
    is_blocked: bool
    # Zero if it never has.
    changed_in: int


class Tally(Record):
    """The soil moves on in rounds of a few steps."""

    round: int
    seconds: float
    gravity: Vec3
    queued: int
    first_pressed: int
    particles: int
    touches: int
    births: int
    # The count of particles at which no more are made in this round.
    most_particles: int


class Site(NamedTuple):
    tally: Array[Tally]
    grounds: Array[Ground]
    columns: Array[Column]
    layers: Array[Layer]
    pressures: Array[Pressure]
    tiles: Array[Tile]
    queue: Array[int]
    # One number, new in every round, also in one that is run again from a snapshot.
    mark: Array[int]


class Scenery(NamedTuple):
    bodies: Array[Rigid]
    colliders: Array[Collider]
    tree: Array[TreeNode]
    geometry: Geometry
    # For each ground and collider; negative where the two do not meet.
    frictions: Array[float]


class Footing(Record):
    """Per collider: how it stands on a terrain."""

    ground: int
    impulse: float
    force: float
    last_height: float
    # As they were when it last pressed on the soil.
    settled_round: int
    settled_force: float
    settled_position: Vec3


class Particle(Record):
    position: Vec3
    orientation: Quat
    velocity: Vec3
    spin: Vec3
    # How it moves in this round, which also removes overlap.
    travel: Vec3
    inverse_mass: float
    inverse_inertia: float
    mass: float
    radius: float
    # The share of its radius that it has grown to.
    growth: float
    age: float
    id: int
    # The terrain that it came from, and the one that it lies on or −1.
    ground: int
    lies_on: int
    is_buried: bool
    stays_loose: bool
    wedge: int
    # A body, UNSUPPORTED or BY_GROUND.
    carrier: int
    first_touch: int
    touch_count: int
    next_first_touch: int
    cell: int
    next_in_bucket: int


UNSUPPORTED, BY_GROUND = -2, -1


class Touch(Record):
    """Of particle a with the earlier particle b, or, where that is −1, with a body or the ground."""

    a: int
    b: int
    # From b to a.
    normal: Vec3
    # The motion of what is no particle, at the point.
    velocity: Vec3
    spin: Vec3
    # The speeds at which to part: with and without the removal of overlap.
    biased_target: float
    target: float
    approach: float
    mass: float
    rolling_mass: float
    softness: float
    friction: float
    rolling_arm: float
    # As impulses, like all below.
    adhesion: float
    strength: float
    push: float
    drag: Vec3
    twist: Vec3
    # b's id, or −1 − the collider.
    key: int
    # −1 for the ground.
    body: int


class Cargo(Record):
    """Per body: the particles that it carries or pushes. Vectors are in the world."""

    mass: float
    moment: Vec3
    spread: Vec3
    touched_mass: float
    impulse: Vec6
    # The sums of the pushes, and of each times the speed at which its particle came.
    pushes: float
    approaches: float
    seconds_to_follow: float
    # What stands in for them in the machine's solve: a mass at an arm, and a load about the centre of mass.
    added_mass: float
    added_inertia: Vec3
    arm: Vec3
    load: Vec6
    # The rest of their load, and the speed beyond which that cannot drive the body.
    thrust: Vec6
    thrust_speed: float
    last_motion: Vec6
    first_row: int
    force: Vec3


class Loose(NamedTuple):
    particles: Array[Particle]
    touches: Array[Touch]
