"""The names by which a line's table or a terrain's tape and its node group meet."""

import math

HEADER, ROW_STARTS = "drawbar_header", "drawbar_row_starts"
# How far each point moves until the next row, and back until the one before.
AHEAD, BEHIND = "drawbar_ahead", "drawbar_behind"
NORMAL, PIECE, STATION, TENSION = "drawbar_normal", "drawbar_piece", "drawbar_station", "drawbar_tension"
UV_MAP = "UVMap"
# The pieces of a track's points that start no shoe; see track_traces.py.
END_MARK, WHEEL_MARKS = -1, {"SPROCKET": -2, "IDLER": -3, "ROLLER": -4}

# The property that marks a mesh as a tape, and the tape's first triples; see tape.py.
TAPE_MARK = "drawbar_tape"
SEAL = ((0, 0, 0), (1024, 0, 0), (0, 1024, 0), (0, 0, 1024), (100, 200, 300))
HEADER_LENGTH, FRAME_LENGTH, PARTICLE_LENGTH, PAGE = len(SEAL) + 5, 2, 3, 2**16
# A packed number has this many levels, with zero at half of them.
LEVELS = 2**12
ROTATION_UNIT = math.pi / (LEVELS // 2 - 1)
# What a terrain gives its material.
COMPACTION, DISTURBED, HEIGHT_CHANGE, SOIL_POSITION = "compaction", "disturbed", "height_change", "soil_position"

# An emitter's instances have these too; see instance_table.py. Turns are rotation vectors in the world.
ROTATION, TURN_AHEAD, TURN_BEHIND = "drawbar_rotation", "drawbar_turn_ahead", "drawbar_turn_behind"
ID, KIND, GROUP = "drawbar_id", "drawbar_kind", "drawbar_group"
