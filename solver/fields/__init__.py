"""Internal: force fields. The public classes are exported by `drawbar.solver`."""
