"""Internal: the shapes of bodies. The public classes are exported by `drawbar.solver`."""
