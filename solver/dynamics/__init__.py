"""Internal: bodies, constraint rows and their two solvers. Nothing here knows a feature by name."""
