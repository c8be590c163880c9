"""Water, air and hulls as their kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record
from ..math.vectors import Quat, Vec3, Vec6

GUST_COUNT = 8
# Per floater, 6 × 6 each: its added mass, the same in the last substep, and all that resists a change of its motion.
ADDED, LAST_ADDED, RESISTING, MATRIX_LINES = 0, 6, 12, 18


class Panel(Record):
    """A triangle of a hull, in the hull's frame."""

    a: int
    b: int
    c: int
    area: float
    middle: Vec3
    # (n, middle × n), and for each of the six unit motions the pressure on it per density and acceleration.
    entry: Vec6
    potential: Vec6
    pressure_drag: float
    viscous_drag: float
    lift: float


class Flow(Record):
    """The fluid at a point."""

    point: Vec3
    # Below the top, and the pressure over ρ g. Both are negative above it.
    depth: float
    head: float
    velocity: Vec3
    acceleration: Vec3
    is_inside: bool
    is_claimed: bool


class Floater(Record):
    """A body's hull in water, or in air."""

    body: int
    is_in_air: bool
    first_vertex: int
    vertex_count: int
    first_panel: int
    panel_count: int
    # In the principal frame.
    local_centre: Vec3
    local_orientation: Quat
    radius: float
    # Of a flag for each water, which says whether it is wetted.
    first_flag: int
    added_mass: float
    wave_damping: float
    max_force: float
    max_torque: float

    is_immersed: bool
    displaced_mass: float
    volume: float
    # In the world, about the centre of mass: all but the added mass's answer to the body's own acceleration.
    load: Vec6


class Line(Record):
    """A wire or a cable in water, or in air."""

    is_in_air: bool
    first_flag: int
    radius: float
    pressure_drag: float
    viscous_drag: float
    lift: float
    added_mass: float
    wave_damping: float
    max_force: float


class Segment(Record):
    """Of a cable."""

    line: int
    body: int
    # From its centre to one end, in the principal frame.
    half: Vec3


class WaterRecord(Record):
    has_level: bool
    level: float
    density: float
    wave_scale: float
    current: Vec3
    first_wave: int
    wave_count: int
    # The sheets between which its surface moves, or −1, and their times.
    first_sheet: int
    start_time: float
    end_time: float


class Pool(Record):
    """One shape of a water, or all of one that has none."""

    water: int
    sheet: int
    body: int
    # Of the body. The sheet is seen from above as it lies then.
    start_turn: Quat
    # In this substep: the shape's frame, the share of the way between the two surfaces, and the highest wet point.
    position: Vec3
    orientation: Quat
    share: float
    ceiling: float


class WaveRecord(Record):
    amplitude: float
    wavenumber: float
    frequency: float
    phase: float
    direction: Vec3
    # Scratch: of its angles at six points.
    cosines: Vec6
    sines: Vec6


class Sheet(Record):
    """A mesh as seen from above, with a grid of bins that list its facets."""

    lower: Vec3
    upper: Vec3
    bins_x: int
    bins_y: int
    first_bin: int
    first_listed: int
    first_facet: int
    mean_height: float
    # Of its typical wave, which says how fast their motion fades with depth.
    wavenumber: float
    mean_drift: Vec3


class Facet(Record):
    """Two barycentric coordinates and the height, each as a product with (x, y, 1) from the sheet's corner."""

    first: Vec3
    second: Vec3
    height: Vec3
    drift: Vec3


class Sheets(NamedTuple):
    sheets: Array[Sheet]
    facets: Array[Facet]
    # Where each bin's list starts, and then where the last one ends.
    bins: Array[int]
    listed: Array[int]


class Gust(Record):
    frequency: float
    phases: Vec3


class Weather(Record):
    time: float
    gravity: float
    density: float
    wind: Vec3
    gustiness: float
    gust_time: float
    # The integral over time of one over the gust time, so that a change of that does not jolt the gusts.
    gust_phase: float


class Media(NamedTuple):
    weather: Array[Weather]
    gusts: Array[Gust]
    waters: Array[WaterRecord]
    pools: Array[Pool]
    waves: Array[WaveRecord]
    flags: Array[int]
    sheets: Sheets


class Hulls(NamedTuple):
    floaters: Array[Floater]
    vertices: Array[Vec3]
    panels: Array[Panel]
    matrices: Array[Vec6]
    # Scratch: for each vertex of one hull, and two matrices.
    flows: Array[Flow]
    sums: Array[Vec6]
