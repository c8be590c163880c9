"""Add, edit and remove tracks."""

import bpy
from bpy.props import IntProperty

from ..addon.deferred import tracks, wheels
from ..addon.properties import is_drawn, is_track, track_settings
from .base import DrawbarOperator, select_only


def _selected_wheels(context: bpy.types.Context) -> list[bpy.types.Object]:
    return wheels.without_parts(
        [obj for obj in context.selected_objects if not is_drawn(obj) and obj.type not in {"CAMERA", "LIGHT"}]
    )


class DRAWBAR_OT_track_add(DrawbarOperator):
    """Add a track round the selected wheels"""

    bl_idname = "drawbar.track_add"
    bl_label = "Add Track"

    shoe_count: IntProperty(
        name="Shoes", description="The number of shoes. Zero goes by the wheels", min=0, soft_max=200
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"

    def run(self, context: bpy.types.Context) -> None:
        select_only(context, tracks.add_track(_selected_wheels(context), shoe_count=self.shoe_count or None))


class _OnTrack(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_track(context.object)


class DRAWBAR_OT_track_remove(_OnTrack):
    """Remove the active track. Its wheels stay"""

    bl_idname = "drawbar.track_remove"
    bl_label = "Remove Track"

    def run(self, context: bpy.types.Context) -> None:
        tracks.remove_track(context.object)


class DRAWBAR_OT_track_wheel_add(_OnTrack):
    """Add the other selected objects to the active track's wheels, or else an entry to fill in"""

    bl_idname = "drawbar.track_wheel_add"
    bl_label = "Add Wheels"

    def run(self, context: bpy.types.Context) -> None:
        settings = track_settings(context.object)
        newcomers = [obj for obj in _selected_wheels(context) if all(item.object != obj for item in settings.wheels)]
        for wheel in newcomers:
            tracks.add_track_wheel(context.object, wheel)
        if not newcomers:
            settings.wheels.add()
            settings.active_wheel_index = len(settings.wheels) - 1
            context.object.update_tag()


class DRAWBAR_OT_track_wheel_remove(_OnTrack):
    """Take the active wheel out of the track"""

    bl_idname = "drawbar.track_wheel_remove"
    bl_label = "Remove Wheel"

    def run(self, context: bpy.types.Context) -> None:
        tracks.remove_track_wheel(context.object, track_settings(context.object).active_wheel_index)


CLASSES = (DRAWBAR_OT_track_add, DRAWBAR_OT_track_remove, DRAWBAR_OT_track_wheel_add, DRAWBAR_OT_track_wheel_remove)
