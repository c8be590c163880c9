"""The settings of a bone, as `PoseBone.drawbar`."""

import bpy

from .bake import DrawbarObjectBake
from .fields import pointer


class DrawbarBone(bpy.types.PropertyGroup):
    body: pointer("Follows", "The simulated body that carries the bone. A bake keys the bone", type=bpy.types.Object)
    bake: pointer("Bake", "What clearing a bake restores", type=DrawbarObjectBake)
