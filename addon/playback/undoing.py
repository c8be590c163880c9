"""Takes away, before an undo, the data-blocks that Drawbar may have made since the last undo step.

Undoing frees those. But it keeps whatever is the same in both steps as it is in memory, with its pointers to them.
All that is taken away here is made again when the scene is next shown.
"""

from __future__ import annotations

import bpy

from ..properties import is_baked, is_instances, is_water
from ..renderers.instance_modifier import remove_instance_modifier, remove_unused_instance_nodes, show_debug_colors
from .copy_display import all_homes, delete_homes, is_kept
from .display import detach
from .water_display import drop_wave_keys, remove_unused_wave_keys


def withdraw_derived_data() -> None:
    detach(obj for obj in bpy.data.objects if obj.is_editable)
    for obj in [obj for obj in bpy.data.objects if obj.is_editable]:
        if is_instances(obj) and is_baked(obj):
            show_debug_colors(obj, False)
        elif is_instances(obj):
            remove_instance_modifier(obj)
        elif is_water(obj):
            drop_wave_keys(obj)
    if homes := [home for home in all_homes() if not is_kept(home)]:
        delete_homes(homes)


def remove_strays() -> None:
    """The undo brings back its step's copies of those, also for owners that no longer have them."""
    if homes := [home for home in all_homes() if not (is_kept(home) or home.users)]:
        delete_homes(homes)
    remove_unused_instance_nodes()
    remove_unused_wave_keys()
