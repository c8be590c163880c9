"""Records readings in a real window, and runs the command line through the installed extension."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.drawbar import api, panels

sys.path.insert(0, str(Path(__file__).parent))
import desk
from desk import area, click_button, press, screenshot, until


def open_the_panel():
    panel = panels.recording.DRAWBAR_PT_recording
    bpy.utils.unregister_class(panel)
    panel.bl_options, panel.bl_idname = set(), "DRAWBAR_PT_recording_open"
    bpy.utils.register_class(panel)
    for name in ("SCENE_PT_scene", "SCENE_PT_unit", "SCENE_PT_physics", "SCENE_PT_simulation"):
        bpy.utils.unregister_class(getattr(bpy.types, name))
    area("PROPERTIES").spaces[0].context = "SCENE"


def set_up():
    yield from press("ESC")
    with bpy.context.temp_override(window=desk.window(), area=area("OUTLINER")):
        bpy.ops.screen.area_close()
    yield 0.3
    edge = area("PROPERTIES").x - 2
    yield from desk.move_to(edge, 600)
    for kind, value, x in (("LEFTMOUSE", "PRESS", 0), ("MOUSEMOVE", "NOTHING", 160), ("LEFTMOUSE", "RELEASE", 160)):
        desk.window().event_simulate(kind, value, x=edge - x, y=600)
        yield 0.2
    cube = bpy.data.objects["Cube"]
    bpy.context.scene.frame_end, cube.location.z = 48, 3
    bpy.ops.mesh.primitive_plane_add(size=12)
    api.add_body(bpy.context.object)
    api.add_body(cube, "DYNAMIC", mass=100)
    bpy.context.view_layer.objects.active = cube
    open_the_panel()


def record():
    scene = bpy.context.scene
    yield from screenshot("readings_empty")
    with bpy.context.temp_override(window=desk.window(), area=area("VIEW_3D"), region=desk.region("VIEW_3D")):
        bpy.ops.wm.call_menu(name="DRAWBAR_MT_probe_add")
    yield from screenshot("readings_menu")
    yield from press("ESC")
    for reading in ("POSITION", "VELOCITY", "CONTACT_FORCE"):
        bpy.ops.drawbar.probe_add(reading=reading)
    scene.drawbar.recording.probes[2].component = "Z"
    yield from click_button("drawbar.readings_key")
    yield from until(lambda: scene.drawbar.recording.target.animation_data, 800)
    scene.cursor.location = (-4, -3, 0.2)
    yield from click_button("drawbar.readout_add")
    yield from click_button("drawbar.readings_select")
    scene.frame_set(40)
    assert abs(bpy.context.object["Cube Contact Force"] - 981) < 1
    yield from screenshot("readings_panel")
    scene.drawbar.recording.probes[2].enabled = False
    bpy.ops.drawbar.readings_key()
    area("VIEW_3D").ui_type = "FCURVES"
    yield 0.5
    with bpy.context.temp_override(window=desk.window(), area=area("GRAPH_EDITOR"), region=desk.region("GRAPH_EDITOR")):
        bpy.ops.graph.view_all()
        assert len(bpy.context.visible_fcurves) == 6
    yield from screenshot("readings_curves")


def drawbar(*words):
    command = [bpy.app.binary_path, "-c", "drawbar", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False, cwd=desk.FOLDER)


def use_the_command_line():
    bpy.ops.wm.save_as_mainfile(filepath=str(desk.FOLDER / "rig.blend"))
    baked = drawbar(
        "bake", "rig.blend", "-o", "out.blend", "--set", "Cube.location.z=2", "--plot", "plot.png", "--json"
    )
    assert baked.returncode == 0, baked
    assert json.loads(baked.stdout.splitlines()[-1])["readings"]["Cube Position.z"]["max"] == 2
    swept = drawbar(
        "sweep", "rig.blend", "-o", "all.csv", "--vary", "Cube.mass=0,5", "--record", "Cube:contact_force.z"
    )
    failed, done = csv.DictReader((desk.FOLDER / "all.csv").read_text().splitlines())
    assert (swept.returncode, failed["status"]) == (1, "failed"), swept
    assert abs(float(done["Cube Contact Force Z final [N]"]) - 5 * 9.81) < 0.1
    assert drawbar("example", "gearbox", "-o", "example.blend", "--no-bake").returncode == 0
    assert [drawbar(*words).returncode for words in (["--help"], ["bake"], ["check", "none.blend"])] == [0, 2, 1]


def script():
    yield from set_up()
    yield from record()
    use_the_command_line()
    (desk.FOLDER / "report.json").write_text("{}")


desk.perform(script())
