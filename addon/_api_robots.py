"""Public names, gathered by api.py."""

from .importing import ImportedRobot, import_stl, import_urdf

__all__ = ["ImportedRobot", "import_stl", "import_urdf"]
