"""Builds objects from robot and STL files, which `formats/` reads."""

from .new_blocks import all_or_nothing
from .robots import ImportedRobot, import_urdf
from .stl import import_stl

__all__ = ["ImportedRobot", "all_or_nothing", "import_stl", "import_urdf"]
