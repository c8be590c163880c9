"""The preset popovers in the panels' headers."""

from __future__ import annotations

from typing import Any, ClassVar

import bpy

from ..addon.deferred import presets
from ..addon.setting_kinds import PRESET_KINDS


class _Presets(bpy.types.Panel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "HEADER"
    kind: ClassVar[str]

    def _button(self, layout: bpy.types.UILayout, verb: str, name: str, **looks: Any) -> None:
        options = layout.operator(f"drawbar.preset_{verb}", **looks)
        options.kind, options.name = self.kind, name

    def draw(self, context: bpy.types.Context) -> None:
        column, saved = self.layout.column(align=True), presets.saved_names(self.kind)
        column.emboss = "PULLDOWN_MENU"
        for name in presets.preset_names(self.kind):
            row = column.row(align=True)
            self._button(row, "apply", name, text=name, translate=False)
            if name in saved:
                self._button(row, "remove", name, text="", icon="REMOVE")
        self._button(self.layout, "save", "", icon="ADD")


def _panel_name(kind: str) -> str:
    return f"DRAWBAR_PT_{kind.lower()}_presets"


class WithPresets(bpy.types.Panel):
    """For a panel that shows the settings of this kind of preset."""

    preset_kind: ClassVar[str]

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if PRESET_KINDS[self.preset_kind].find(context.object, context.scene):
            self.layout.emboss = "NONE"
            self.layout.popover(_panel_name(self.preset_kind), text="", icon="PRESET")


CLASSES = tuple(
    type(_panel_name(name), (_Presets,), {"kind": name, "bl_label": f"{kind.label} Presets"})
    for name, kind in PRESET_KINDS.items()
)
