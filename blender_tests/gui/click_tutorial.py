"""Follows the tutorial in a real window: a crane and a tracked vehicle from plain meshes, by clicks and keys alone."""

import json
import math
import sys
from pathlib import Path

import bpy
from bl_ext.user_default.drawbar import api
from bl_ext.user_default.drawbar.addon.playback import compiling

sys.path.insert(0, str(Path(__file__).parent))
import desk
from desk import click_at, click_button, over_view, press, screenshot, until

MOST_ACTIONS = 15
LYING = (math.pi / 2, 0, 0)
report = {}


def model(kind, name, location, scale=(1, 1, 1), rotation=(0, 0, 0)):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=location, rotation=rotation)
    bpy.context.object.name, bpy.context.object.scale = name, scale
    return bpy.context.object


def start_with_the_ground():
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.frame_set(1)
    ground, soil = model("plane", "Ground", (0, 0, 0), (20, 20, 1)), bpy.data.materials.new("Soil")
    soil.diffuse_color = (0.12, 0.15, 0.1, 1)
    ground.data.materials.append(soil)
    return ground


def place_of(name):
    return bpy.data.objects[name].matrix_world.translation


def count_actions(name):
    report[name] = len(desk.presses)
    assert len(desk.presses) <= MOST_ACTIONS, desk.presses


def play_to(frame):
    yield from until(lambda: compiling.progress() is None, 800)
    yield from over_view("SPACE")
    yield from until(lambda: bpy.context.scene.frame_current >= frame, 200)


def model_a_crane():
    ground = start_with_the_ground()
    model("cylinder", "Tower", (0, 0, 2), (1.2, 1.2, 2))
    jib = model("cube", "Jib", (1.5, 0, 4.2), (3.5, 0.2, 0.2))
    desk.select(model("cylinder", "Sheave", (5, 0, 4.4), (0.5, 0.5, 0.3), LYING).name, jib.name)
    bpy.ops.object.parent_set()
    model("cube", "Load", (5.5, 0, 0.5), (0.5, 0.5, 0.5))
    desk.select(ground.name)
    yield from desk.show_tab("PHYSICS")
    yield from desk.look((2.4, 0, 2.3), (-0.35, 1, -0.55), 13)
    bpy.ops.object.select_all(action="DESELECT")


def rig_the_crane():
    desk.presses.clear()
    yield from click_at((2.5, -3, 0))
    yield from screenshot("tutorial_start")
    yield from click_button("drawbar.body_add")
    yield from click_button("drawbar.joint_click")
    yield from click_at((3, -0.2, 4.2))
    yield from click_at((0.3, -1.15, 1))
    yield from desk.move_to(*desk.on_screen((0.4, -1.13, 3.7)))
    yield from screenshot("tutorial_joint")
    yield from press("LEFTMOUSE")
    yield from click_button("drawbar.route_click", having="WINCH")
    for point in ((-1.5, 0, 4.4), (5.1, -0.3, 4.5), (5.5, 0, 1)):
        yield from click_at(point)
    yield from screenshot("tutorial_route")
    yield from press("RET")
    yield from desk.enter("route[0].speed", "-0.25")
    yield from play_to(100)
    count_actions("crane_actions")
    yield from over_view("SPACE")
    bpy.context.scene.frame_set(121)
    assert api.check() == []
    assert abs(place_of("Load").z - 0.5 - 0.25 * 5) < 0.1, place_of("Load")


def slew_and_bake():
    scene = bpy.context.scene
    scene.drawbar.overlays.show_tension = scene.drawbar.overlays.show_statistics = True
    yield 3.0
    yield from screenshot("tutorial_lift")
    scene.drawbar.overlays.show_statistics = False
    scene.frame_set(1)
    desk.select("Jib Hinge")
    yield 1.0
    yield from desk.click(*(yield from desk.find_field("target_position.enabled", 0.14)))
    yield 0.5
    for frame, angle in ((60, "0"), (240, "-60")):
        scene.frame_set(frame)
        yield 1.0
        yield from desk.enter("target_position.position", angle)
        yield from press("I")
    scene.frame_end = 240
    yield from until(lambda: place_of("Load").y < -4, 200)
    yield from screenshot("tutorial_slew")
    scene.drawbar.overlays.show_tension = False
    yield from desk.show_tab("SCENE")
    yield from click_button("drawbar.bake")
    yield from until(lambda: not desk.window().modal_operators, 200)
    assert api.bake_state() == "CURRENT" and place_of("Load").z > 2.8
    yield from screenshot("tutorial_baked")
    yield from click_button("drawbar.bake_clear")


def model_a_vehicle():
    ground = start_with_the_ground()
    model("cube", "Hull", (0, 0, 0.9), (2.2, 0.8, 0.4))
    for x in (-1.8, -0.6, 0.6, 1.8):
        for y in (-1.1, 1.1):
            model("cylinder", "Wheel", (x, y, 0.45), (0.45, 0.45, 0.2), LYING)
    desk.select(ground.name)
    bpy.ops.object.select_all(action="DESELECT")
    yield from desk.show_tab("PHYSICS")
    yield from desk.look((2, 0, 0.5), (-0.3, 1, -0.45), 14)


def rig_the_vehicle():
    desk.presses.clear()
    yield from click_at((2, -4, 0))
    yield from click_button("drawbar.body_add")
    yield from over_view("I", ctrl=True)
    yield from click_at((0, 0, 1.3), shift=True)
    yield from desk.choose("drawbar.track_add", "T")
    yield 1.0
    yield from desk.enter("vehicle.throttle", "0.2")
    yield from play_to(72)
    count_actions("vehicle_actions")
    yield from over_view("SPACE")
    bpy.context.scene.frame_set(72)
    assert api.check() == [] and len(api.to_model().tracks) == 2
    assert place_of("Hull").x > 3, place_of("Hull")
    yield from screenshot("tutorial_vehicle")


def script():
    for part in (desk.arrange, model_a_crane, rig_the_crane, slew_and_bake, model_a_vehicle, rig_the_vehicle):
        yield from part()
    (desk.FOLDER / "report.json").write_text(json.dumps(report))


desk.perform(script())
