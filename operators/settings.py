"""Copy settings to the selection, and keep them as presets."""

from typing import Any, ClassVar

import bpy
from bpy.props import EnumProperty, StringProperty

from ..addon.deferred import copying, presets
from ..addon.setting_kinds import COPIED_KINDS, PRESET_KINDS
from .base import DrawbarOperator

_COPIED = [
    ("ALL", "All Settings", "Every kind of settings that the active object has", 0),
    *(
        (name, kind.label, f"The active object's {kind.label.lower()} settings", number)
        for number, (name, kind) in enumerate(COPIED_KINDS.items(), 1)
    ),
]
_PRESETS = [
    (name, kind.label, f"{kind.label} settings", number) for number, (name, kind) in enumerate(PRESET_KINDS.items())
]


class DRAWBAR_OT_settings_copy(DrawbarOperator):
    """Copy settings from the active object to the other selected ones"""

    bl_idname = "drawbar.settings_copy"
    bl_label = "Copy Settings to Selected"

    kind: EnumProperty(name="Settings", description="What to copy", items=_COPIED)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the objects to change, and last the one to copy from")
        return context.object is not None and any(obj != context.object for obj in context.selected_objects)

    def run(self, context: bpy.types.Context) -> None:
        others = [obj for obj in context.selected_objects if obj != context.object]
        changed = copying.copy_settings(context.object, [obj for obj in others if obj.is_editable], self.kind)
        self.report({"INFO" if changed else "WARNING"}, f"Copied to {len(changed)} of {len(others)} objects")


class _OnPreset(DrawbarOperator):
    bl_options: ClassVar[Any] = {"INTERNAL"}  # type: ignore[misc]

    kind: EnumProperty(name="Kind", description="Which settings the preset holds", items=_PRESETS, options={"HIDDEN"})
    name: StringProperty(name="Name", description="The preset's name", options={"SKIP_SAVE"})


class DRAWBAR_OT_preset_apply(_OnPreset):
    """Take this preset's values"""

    bl_idname = "drawbar.preset_apply"
    bl_label = "Apply Preset"
    bl_options: ClassVar[Any] = {"UNDO", "INTERNAL"}  # type: ignore[misc]

    def run(self, context: bpy.types.Context) -> None:
        presets.apply_preset(self.kind, self.name, context.object)


class DRAWBAR_OT_preset_save(_OnPreset):
    """Keep these values under a name, for use in any file"""

    bl_idname = "drawbar.preset_save"
    bl_label = "Save Preset"
    bl_property = "name"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Save")

    def run(self, context: bpy.types.Context) -> None:
        presets.save_preset(self.kind, self.name.strip(), context.object)


class DRAWBAR_OT_preset_remove(_OnPreset):
    """Delete this preset's file"""

    bl_idname = "drawbar.preset_remove"
    bl_label = "Remove Preset"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return context.window_manager.invoke_confirm(self, event, title=f"Remove {self.name}?", confirm_text="Remove")

    def run(self, context: bpy.types.Context) -> None:
        presets.remove_preset(self.kind, self.name)


CLASSES = (DRAWBAR_OT_settings_copy, DRAWBAR_OT_preset_apply, DRAWBAR_OT_preset_save, DRAWBAR_OT_preset_remove)
