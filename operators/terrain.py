"""Add and remove terrains, and set, load and save their soil."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..addon.deferred import solver, terrains
from ..addon.properties import is_terrain
from ..addon.properties.soil import SOIL_PRESETS
from .base import DrawbarOperator, select_only


class DRAWBAR_OT_terrain_add(DrawbarOperator):
    """Add soil that can be dug, pushed and packed"""

    bl_idname = "drawbar.terrain_add"
    bl_label = "Add Terrain"

    use_active: BoolProperty(
        name="From Active",
        description="Take the place and the heights from the active object, which is then hidden",
        options={"SKIP_SAVE"},
    )
    size: FloatProperty(name="Size", description="The length of a side. Zero is 60 m", min=0, subtype="DISTANCE")
    resolution: IntProperty(
        name="Points", description="The grid's points along a side", default=257, min=3, soft_max=1025
    )
    soil: EnumProperty(name="Soil", description="What it is made of", items=SOIL_PRESETS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in (*["size"] * (not self.use_active), "resolution", "soil"):
            self.layout.prop(self, name)

    def run(self, context: bpy.types.Context) -> None:
        if self.use_active and context.object is None:
            raise solver.ModelError([solver.Problem("Terrain", "no object is active. Select a landscape.")])
        terrain = terrains.add_terrain(
            size=(self.size, self.size) if self.size else None,
            resolution=(self.resolution, self.resolution),
            location=context.scene.cursor.location[:],
            source=context.object if self.use_active else None,
            soil=self.soil,
        )
        select_only(context, terrain)


class _OnTerrain(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_terrain(context.object)


class DRAWBAR_OT_terrain_remove(_OnTerrain):
    """Remove the active terrain, and show its source again"""

    bl_idname = "drawbar.terrain_remove"
    bl_label = "Remove Terrain"

    def run(self, context: bpy.types.Context) -> None:
        terrains.remove_terrain(context.object)


class DRAWBAR_OT_soil_preset_set(_OnTerrain):
    """Set all the values of the active terrain's soil"""

    bl_idname = "drawbar.soil_preset_set"
    bl_label = "Soil Preset"

    preset: EnumProperty(name="Preset", description="What it is made of", items=SOIL_PRESETS)

    def run(self, context: bpy.types.Context) -> None:
        terrains.set_soil(context.object, self.preset)


class _WithFile(_OnTerrain):
    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        if bpy.app.background:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class DRAWBAR_OT_soil_load(_WithFile):
    """Read the active terrain's soil from a JSON file"""

    bl_idname = "drawbar.soil_load"
    bl_label = "Load Soil"

    filepath: StringProperty(name="File", description="The soil's JSON file", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        terrains.load_soil(context.object, self.filepath)


class DRAWBAR_OT_soil_save(_WithFile):
    """Write the active terrain's soil to a JSON file"""

    bl_idname = "drawbar.soil_save"
    bl_label = "Save Soil"

    filepath: StringProperty(
        name="File", description="The JSON file to write", subtype="FILE_PATH", default="soil.json"
    )
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def check(self, context: bpy.types.Context) -> bool:
        """The browser starts with the name of the .blend file, which must not be overwritten."""
        path = Path(self.filepath)
        if path.suffix.lower() == ".json" or not bpy.path.basename(self.filepath):
            return False
        self.filepath = self.filepath.removesuffix(".blend") + ".json"
        return True

    def run(self, context: bpy.types.Context) -> None:
        self.check(context)
        terrains.save_soil(context.object, self.filepath)
        self.report({"INFO"}, f"Saved {self.filepath}")


CLASSES = (
    DRAWBAR_OT_terrain_add,
    DRAWBAR_OT_terrain_remove,
    DRAWBAR_OT_soil_preset_set,
    DRAWBAR_OT_soil_load,
    DRAWBAR_OT_soil_save,
)
