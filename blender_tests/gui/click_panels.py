"""Draws every panel, opened, in every state that its switches lead to. A fault would be printed, and fail the run."""

import json
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.drawbar import api, panels

sys.path.insert(0, str(Path(__file__).parent))
import desk
from panel_states import Tour, rig_one_of_everything


def script():
    yield from desk.arrange()
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.drawbar.use_playback = False
    tour, objects = Tour(panels.CLASSES, rig_one_of_everything(api)), list(bpy.context.scene.objects)
    for name in ("Spare", "Crate", "Wire", "Hull", "Tire"):
        desk.select(name)
        yield from desk.show_tab("PHYSICS")
        yield from desk.screenshot(f"folded_{name.lower()}")
    yield from desk.show_tab("SCENE")
    yield from desk.screenshot("folded_scene")
    desk.open_all_panels(panels.CLASSES)
    desk.area("VIEW_3D").type = "INFO"
    drawn, count = [], 0
    bpy.types.SpaceProperties.draw_handler_add(lambda: drawn.append(True), (), "WINDOW", "POST_PIXEL")
    for tab in tour.through(objects):
        if desk.area("PROPERTIES").spaces[0].context != tab:
            yield from desk.show_tab(tab)
        drawn.clear()
        desk.area("PROPERTIES").tag_redraw()
        yield from desk.until(lambda: drawn)
        count += 1
    yield from desk.screenshots("open_scene", 5)
    (desk.FOLDER / "report.json").write_text(json.dumps({"states": count, "properties": len(tour.drawn)}))


desk.perform(script())
