"""Reads robot and mesh files as plain data, without Blender. What `__all__` lists is public."""

from .addon.formats.meshes import Appearance
from .addon.formats.robot import Geometry, Inertial, Joint, Link, Mimic, Origin, Part, Robot
from .addon.formats.stl import StlSolid, read_stl
from .addon.formats.urdf import read_urdf

__all__ = [
    "Appearance",
    "Geometry",
    "Inertial",
    "Joint",
    "Link",
    "Mimic",
    "Origin",
    "Part",
    "Robot",
    "StlSolid",
    "read_stl",
    "read_urdf",
]
