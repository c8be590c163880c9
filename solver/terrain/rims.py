"""The thin edges at a tool's ends fit between the nodes, so they resist sinking by rows of their own."""

from __future__ import annotations

from ..dynamics.rows import DRIVE
from ..dynamics.state import Rigid
from ..dynamics.touches import add_point_row, open_pair
from ..dynamics.transients import Transients
from ..jit import helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import Z_AXIS, ZERO, add_scaled, cross, length
from .columns import column_near, compaction_at, height_at
from .records import Site
from .tool_records import RIMS, Rim, Tool, Tools
from .tool_shape import velocity_at
from .underside import bearing_capacity

# In heights of the tool.
_THICKNESS = 0.03
_SAMPLES_PER_SIDE = 4


@helper
def bury_rims(site: Site, tools: Tools, index: int, body: Rigid) -> None:
    tool = tools.tools[index]
    ground, thickness = site.grounds[tool.ground], _THICKNESS * tool.height
    for end in range(RIMS):
        rim, moment = tools.rims[RIMS * index + end], ZERO
        rim.limit = 0.0
        for side in range(tool.corner_count if tool.is_near and tool.bears_on_ground else 0):
            start = tools.corners[tool.first_corner + side].point
            stride = (
                tools.corners[tool.first_corner + (side + 1) % tool.corner_count].point - start
            ) / _SAMPLES_PER_SIDE
            for sample in range(_SAMPLES_PER_SIDE):
                point = add_scaled(start + stride * (sample + 0.5), end * tool.width, tool.across)
                depth = height_at(site, ground, point) - point.z
                if depth > 0.0:
                    compaction = compaction_at(site, column_near(ground, point), depth)
                    force = (
                        bearing_capacity(ground, compaction, thickness, depth)
                        * thickness
                        * length(cross(stride, Z_AXIS))
                    )
                    rim.limit, moment = rim.limit + force, add_scaled(moment, force, point - body.position)
        rim.local_point = unrotate(body.orientation, moment / max(rim.limit, 1e-300))


@helper
def write_rim_row(tool: Tool, rim: Rim, room: Transients) -> None:
    body, rim.row = room.bodies[tool.body], -1
    arm = rotate(body.orientation, rim.local_point)
    if body.is_dynamic and rim.limit > 0.0:
        block = open_pair(room, tool.world, tool.body, tool.height, False)
        row = add_point_row(room, block, DRIVE, ZERO, arm, Z_AXIS)
        row.min_force, row.max_force, row.force = 0.0, rim.limit, rim.force
        block.is_linear, rim.row = True, block.first_row
    else:
        rim.force = rim.limit if velocity_at(body, body.position + arm).z < -1e-9 else 0.0
