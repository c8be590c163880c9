"""What every stage reads: the clock and the rigid bodies."""

from __future__ import annotations

from ..jit import Array, Record, Small, helper
from ..math.vectors import Quat, Vec3, Vec6

# Tolerances are scaled by the weight a mass has on Earth, also in a scene without gravity.
REFERENCE_GRAVITY = 9.81
BODIES_PER_TASK = 128
# As in SolveType.
AUTOMATIC, DIRECT, ITERATIVE, SPLIT, DIRECT_AND_ITERATIVE = range(5)


class Clock(Record):
    gravity: Vec3
    substep: float
    # Twice the age of the velocities, so zero at the start and halfway through a double step.
    last_substep: float
    # Velocities belong to the middle of a substep, so forces act for the mean of two substeps.
    kick: float
    step_left: float
    is_shortest: bool
    # The substep is two steps long; see pacing.py.
    is_double: bool
    # In this substep: whether some motion is not finite, and whether any body rides on another.
    has_failed: bool
    has_leaders: bool
    # The most radii or radians that a body covers in a second. Infinite if one is kinematic.
    haste: float
    # Something has changed which colliders meet.
    are_pairs_stale: bool
    # The list of pairs may grow to this length before it is made anew.
    pair_budget: int
    # From SolverSettings.
    min_sweeps: int
    max_sweeps: int
    sweep_tolerance: float
    warm_start: bool
    max_direct_iterations: int
    position_tolerance: float


class Rigid(Record):
    """A body in its principal frame: the position is the centre of mass. Vectors are in the world.

    Fields that are read together share cache lines.
    """

    velocity: Vec3
    spin: Vec3
    mass: float
    radius: float

    position: Vec3
    # An idle body is left out of every stage. This many in a row are idle from it on, so that they cost nothing.
    idle_run: Small
    island: Small
    # See merging.py. A leader starts the list of its members, and −1 stands for none.
    leader: Small
    # A kinematic body's target is relative to this one.
    carrier: Small
    # A member has no pairs with the others of its group. Zero is no group.
    group: Small
    # For users: bodies that are merged share a number above zero.
    merged_group: Small
    is_member: bool
    is_static: bool
    is_dynamic: bool
    may_be_dynamic: bool
    is_jointed: bool
    is_solved_directly: bool
    is_locked: bool
    is_loaded: bool
    # It spins about an axis of symmetry, where a substep may turn it further.
    is_wheel: bool
    # It is one of many light parts that stand in for each other, so its rows are solved to its machine's scale.
    is_minor: bool
    # It is dynamic to the user, and at rest on something that carries it.
    is_resting: bool
    # In this substep it has rows that would not notice if it were put to rest.
    is_stirred: bool

    last_velocity: Vec3
    last_spin: Vec3
    orientation: Quat
    # Motion that removes overlap. It moves the body and is then forgotten, so it adds no energy.
    drift: Vec3
    drift_spin: Vec3
    # Per world axis, and zero along a locked one.
    inverse_mass: Vec3
    inverse_inertia_x: Vec3
    inverse_inertia_y: Vec3
    inverse_inertia_z: Vec3
    inertia: Vec3
    gyroscopic_spin: Vec3

    next_member: int
    seat_position: Vec3
    seat_orientation: Quat

    # Where `lookahead` would take the body in this substep.
    lookahead: Vec6
    next_position: Vec3
    next_orientation: Quat

    # Per principal axis; see added_inertia.py.
    held_stiffness: Vec3
    added_inertia: Vec3
    smooth_spin: Vec3
    # Counts down from the last contact of the body's machine; see strain.py.
    ringing_seconds: float

    # A kinematic body with a target reaches it at the end of the step.
    has_target: bool
    target_position: Vec3
    target_orientation: Quat

    # The frame the user knows the body by, in the principal frame.
    origin_position: Vec3
    origin_orientation: Quat

    # 1 for each world axis that the body may move along or turn about, else 0.
    freedom: Vec6
    # Along the axes of the user's frame: rates of damping, and the loads if `has_local_loads`.
    damping: Vec6
    loads: Vec6
    has_local_loads: bool
    # The motion that the last kick gave, and the acceleration that the constraints then added.
    kicked: Vec6
    reaction: Vec6
    # What the features add to the loads in this substep, in the world. The kick uses it up.
    outer_loads: Vec6
    # About its kinetic energy one substep before the last: the most that a rebound can give back.
    earlier_energy: float


@helper
def is_held_by_joints(body: Rigid) -> bool:
    """The sweeps leave its overlap alone, since a push would tear it from its joints or its group."""
    return body.is_solved_directly and (body.is_jointed or body.leader >= 0 or body.next_member >= 0)


@helper
def next_body(bodies: Array[Rigid], index: int) -> int:
    """The first one after this that is not idle, or their count."""
    index += 1
    while index < len(bodies) and bodies[index].idle_run:
        index += bodies[index].idle_run
    return index


@helper
def bodies_of_task(bodies: Array[Rigid], task: int) -> tuple[int, int]:
    """The first one that is not idle, and the end."""
    return next_body(bodies, task * BODIES_PER_TASK - 1), min((task + 1) * BODIES_PER_TASK, len(bodies))
