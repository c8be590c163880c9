"""Drags, drives and records in live mode, replays the take, and renders it with and without a bake."""

import json
import math
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.drawbar import api, panels
from bl_ext.user_default.drawbar.addon.live.run import run_of
from bl_ext.user_default.drawbar.addon.playback.player import player_of
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
import desk
from desk import area, click_button, on_screen, over_view, screenshot, show_tab, until

report = {}
scene, objects = bpy.context.scene, bpy.data.objects
# Where the objects were on each frame that live mode has shown.
seen = {}


def place(name):
    return objects[name].matrix_world.translation.copy()


def places():
    return [place(name)[:] for name in ("Car", "Crate", "Load")]


def frames(count):
    last = run_of(scene).frame + count

    def is_there():
        seen[scene.frame_current] = places()
        return scene.frame_current >= last

    yield from until(is_there, 600)


def hold(key, during):
    desk.window().event_simulate(key, "PRESS", x=600, y=600)
    yield from during
    desk.window().event_simulate(key, "RELEASE", x=600, y=600)


def cube(name, location, scale=(1, 1, 1)):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    bpy.context.object.name, bpy.context.object.scale = name, scale
    return bpy.context.object


def build_a_yard():
    yield from desk.arrange()
    objects.remove(objects["Cube"])
    api.add_body(cube("Floor", (0, 0, -0.5), (600, 600, 1)), "STATIC")
    api.add_body(cube("Crate", (0, 4, 0.5)), "DYNAMIC", mass=40)
    api.add_body(load := cube("Load", (-3, 4, 1)), "DYNAMIC", mass=500)
    winch = api.add_wire([(-3, 4, 12), load]).drawbar.wire.route[0]
    winch.type = "WINCH"
    wheels = []
    for x, y in ((1.1, 0.9), (1.1, -0.9), (-1.1, 0.9), (-1.1, -0.9)):
        bpy.ops.mesh.primitive_cylinder_add(radius=0.4, depth=0.25, location=(x, y, 0.4), rotation=(math.pi / 2, 0, 0))
        wheels.append(bpy.context.object)
    api.add_vehicle(cube("Car", (0, 0, 0.8), (3, 1.4, 0.5)), wheels)
    scene.drawbar.live.throttle = 0.3
    desk.select("Wire")
    yield from desk.look((0, 2, 1.5), (0, 5, -2), 18)
    bpy.ops.ed.undo_push()
    yield from over_view("F3")
    yield from desk.type_text("bind keys")
    yield from until(lambda: objects["Wire"].drawbar.live.bindings, 5)


def start(record):
    yield from show_tab("SCENE")
    yield from click_button("drawbar.live_start", having="record=True" if record else "")
    yield from until(lambda: run_of(scene), 10)
    assert run_of(scene).is_recording == record
    yield from frames(5)


def stop():
    yield from over_view("ESC")
    yield from until(lambda: not (run_of(scene) or desk.window().modal_operators), 10)


def drag_the_crate():
    def while_held():
        yield from frames(40)
        yield from screenshot("live_drag")
        grip = run_of(scene)._dragging.grip
        assert math.dist(on_screen(grip.target), end) < 2
        sags = []
        for _ in range(40):  # it swings from its corner
            yield from frames(1)
            sags.append(grip.target - objects["Crate"].matrix_world @ grip.anchor)
        sag = sum(sags, Vector()) / len(sags)
        report["sag_m"] = round(sag.z, 4)
        assert (sag - Vector((0, 0, 9.81 / scene.drawbar.live.stiffness))).length < 0.03, sag

    end = on_screen((3, 4, 4))
    yield from desk.drag(on_screen(place("Crate")), end, while_held())
    yield from frames(30)
    assert place("Crate").x > 1.5
    assert place("Crate").z < 1


def drive():
    view, live = area("VIEW_3D").spaces[0].region_3d, scene.drawbar.live
    yield from hold("UP_ARROW", frames(24))
    assert place("Load").z > 1.3
    live.use_chase = True
    yield from hold("W", frames(48))
    yield from hold("A", frames(20))
    yield from screenshot("live_chase")
    yield from hold("SPACE", frames(48))
    assert place("Car").x > 3
    assert objects["Car"].matrix_world.to_euler().z > 0.1
    assert (view.view_location - place("Car")).length < 0.1
    assert live.min_distance - 1e-3 < view.view_distance < live.max_distance + 1e-3


def record_and_replay():
    yield from start(record=True)
    yield from drag_the_crate()
    yield from drive()
    yield from stop()
    assert scene.frame_current == 1
    assert area("VIEW_3D").spaces[0].region_3d.view_distance == 18
    scene.frame_end, replayed = max(seen), {}

    def has_played():
        replayed[scene.frame_current] = places()
        return scene.frame_current > max(seen) - 30

    yield from over_view("SPACE")
    yield from until(has_played, 300)
    yield from over_view("SPACE")
    shared = sorted(seen.keys() & replayed.keys())
    report["frames_compared"] = len(shared)
    assert len(shared) > 20
    assert [frame for frame in shared if seen[frame] != replayed[frame]] == []


def render(name):
    scene.render.filepath = str(desk.FOLDER / "frames" / f"{name}####")
    paths = [Path(scene.render.frame_path(frame=frame)) for frame in range(1, scene.frame_end + 1, scene.frame_step)]
    yield from over_view("F12", ctrl=True)
    yield from until(lambda: paths[-1].exists() and not bpy.app.is_job_running("RENDER"), 400)
    return np.array([bpy.data.images.load(str(path)).pixels[:] for path in paths])


def render_with_and_without_a_bake():
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 12
    scene.display.render_aa, scene.frame_step = "OFF", scene.frame_end // 7
    scene.camera.location, scene.camera.rotation_euler = (4, -22, 9), (1.25, 0, 0)
    scene.frame_set(1)
    yield 1.0
    player_of(scene).drop_cache()  # the render has to simulate, and to read the take's keys
    scene.drawbar.use_fill_ahead = False
    unbaked = yield from render("unbaked")
    yield from click_button("drawbar.bake")
    yield from until(lambda: api.bake_state() == "CURRENT" and not desk.window().modal_operators, 120)
    baked = yield from render("baked")
    report["rendered_values_that_differ"] = int((np.abs(unbaked - baked) > 0.02).sum())
    assert (np.abs(baked[-1] - baked[0]) > 0.02).mean() > 0.005
    assert (np.abs(unbaked - baked) > 0.02).mean() < 1e-4
    scene.frame_step = 1
    yield from click_button("drawbar.bake_clear")
    yield from click_button("drawbar.take_remove")
    assert objects["Car"].animation_data is None


def edit_and_settle():
    scene.drawbar.live.use_chase = False
    yield from start(record=False)
    began, first = time.monotonic(), run_of(scene).frame
    yield from frames(48)
    report["share_of_real_time"] = round((run_of(scene).frame - first) / 24 / (time.monotonic() - began), 2)
    assert report["share_of_real_time"] < 1.15
    first = run_of(scene).frame
    objects["Floor"].location.z -= 1
    yield from frames(48)
    assert abs(place("Crate").z + 0.5) < 0.01
    assert run_of(scene)._restarts == 0
    yield from click_button("drawbar.poses_keep")
    yield from until(lambda: not (run_of(scene) or desk.window().modal_operators), 10)
    assert abs(objects["Crate"].location.z + 0.5) < 0.01
    yield from over_view("Z", ctrl=True)
    yield from until(lambda: bpy.data.objects["Crate"].location.z == 0.5, 10)


def show_the_panels():
    live = [cls for cls in panels.CLASSES if cls.__module__.endswith(".live")]
    desk.open_all_panels(live)
    yield from desk.screenshots("live_scene", 2)
    desk.select("Wire")
    yield from show_tab("PHYSICS")
    yield from desk.screenshots("live_keys", 2)


def script():
    for part in (build_a_yard, record_and_replay, render_with_and_without_a_bake, edit_and_settle, show_the_panels):
        yield from part()
    (desk.FOLDER / "report.json").write_text(json.dumps(report))


desk.perform(script())
