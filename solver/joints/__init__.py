"""Internal: joints and their controllers. The public classes are exported by `drawbar.solver`."""
