"""Internal: everything that knows Blender's data. Scripts use `drawbar.api`."""
