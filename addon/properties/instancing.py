"""What ties a collection instance to the copies that are simulated for it. Not for scripts."""

import bpy

from .fields import flag, pointer


class DrawbarInstancing(bpy.types.PropertyGroup):
    source: pointer("Source", "The object of an instanced collection that this one copies", type=bpy.types.Object)
    is_suspended: flag("Suspended", "Whether its instancing is switched off while its copies show")
