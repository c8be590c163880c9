"""The names by which a line's table and its node group meet."""

HEADER, ROW_STARTS = "drawbar_header", "drawbar_row_starts"
# How far each point moves until the next row, and back until the one before.
AHEAD, BEHIND = "drawbar_ahead", "drawbar_behind"
NORMAL, PIECE, STATION, TENSION = "drawbar_normal", "drawbar_piece", "drawbar_station", "drawbar_tension"
UV_MAP = "UVMap"
# The pieces of a track's points that start no shoe; see track_traces.py.
END_MARK, WHEEL_MARKS = -1, {"SPROCKET": -2, "IDLER": -3, "ROLLER": -4}
