"""Drags handles, cancels tools, uses menus, presets and the problem list, and times the overlays, in a real window."""

import json
import math
import statistics
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.drawbar import api
from bl_ext.user_default.drawbar.addon.picking import handles
from bl_ext.user_default.drawbar.addon.playback import compiling
from bl_ext.user_default.drawbar.addon.playback.player import player_of
from bl_ext.user_default.drawbar.addon.sketching import sketches
from bl_ext.user_default.drawbar.panels import gizmos, overlay, painter

sys.path.insert(0, str(Path(__file__).parent))
import desk
from desk import click_at, click_button, drag, on_screen, over_view, press, screenshot, select, until

MOST_OVERLAY_MS = 5
report = {}


def cube(name, location, scale=(1, 1, 1)):
    bpy.ops.mesh.primitive_cube_add(location=location)
    bpy.context.object.name, bpy.context.object.scale = name, scale
    return bpy.context.object


def clear():
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.frame_set(1)


def caught_up():
    yield 0.5
    yield from until(lambda: compiling.progress() is None, 800)
    yield from until(lambda: not (player_of(bpy.context.scene).is_dirty or player_of(bpy.context.scene).is_behind), 300)
    yield 0.5


def in_view():
    return bpy.context.temp_override(window=desk.window(), area=desk.area("VIEW_3D"), region=desk.region("VIEW_3D"))


def handle_at(handle, beyond=0):
    """On the screen. `beyond` is in pixels, along its way."""
    with in_view():
        pixel = gizmos._pixel_at(bpy.context, handle.origin)
    return np.array(on_screen(handle.place(pixel) + beyond * pixel * handle.way))


def resize_a_shape():
    clear()
    box = cube("Box", (0, 0, 1))
    shape = api.add_body(box, "STATIC").shapes[0]
    yield from desk.look((0, 0, 1), (-0.4, 1, -0.5), 9)
    yield from desk.show_tab("PHYSICS")
    yield from desk.click(*(yield from desk.find_field("show_shape_gizmo", 0.5)))
    for modifiers, size, middle in (({}, 3, 0.5), ({"shift": True}, 5, 0.5)):
        yield from caught_up()
        handle = handles.side_handles(box, handles.bounds_of(bpy.context.scene, box))[1]
        start = handle_at(handle, 25)
        end = start + handle_at(handle._replace(origin=handle.origin + handle.way)) - handle_at(handle)
        yield from drag(start, end, press("ESC"))
        assert shape.size.x < size - 0.5
        yield from drag(start, end, screenshot("resize"), **modifiers)
        assert abs(shape.size.x - size) < 0.2 and abs(shape.location.x - middle) < 0.1, (shape.size, shape.location)
    yield from caught_up()
    yield from screenshot("shape_handles")
    yield from over_view("Z", ctrl=True)
    assert abs(bpy.data.objects["Box"].drawbar.body.shapes[0].size.x - 3) < 0.2
    bpy.context.scene.drawbar.overlays.show_shape_gizmo = False


def click_a_joint_and_drag_its_limit():
    clear()
    cube("Door", (1, 0, 1), (1, 0.1, 1))
    yield from desk.look((0.5, 0, 1.2), (-0.3, 1, -0.7), 6)
    for last in ("ESC", "LEFTMOUSE"):
        yield from click_button("drawbar.joint_click")
        yield from click_at((1, -0.1, 1))
        yield from click_at((-2, 0, 1))
        yield from desk.move_to(*on_screen((0.02, -0.1, 1.9)))
        yield from press("F")
        yield from press(last)
        assert not (sketches or desk.window().modal_operators)
        assert (len(bpy.data.objects), bpy.data.objects["Door"].drawbar.body.enabled) == (
            (1, False) if last == "ESC" else (2, True)
        )
    joint = bpy.context.object
    assert np.allclose(joint.location, (0, -0.1, 2), atol=1e-5) and joint.matrix_world[2][2] < -0.999
    yield from click_button("drawbar.joint_flip")
    limit = joint.drawbar.joint.turn.range
    limit.enabled, limit.upper = True, 0.0
    joint.update_tag()
    yield from caught_up()
    with in_view():
        handle = handles.limit_handles(bpy.context, joint)["turn.range.upper"]
    start, end = handle_at(handle), handle_at(handle._replace(spoke=np.cross(handle.way, handle.spoke)))
    yield from drag(start, end, press("ESC"))
    assert limit.upper == 0
    yield from drag(start, end, screenshot("limit"), ctrl=True)
    assert abs(limit.upper - math.pi / 2) < 0.1, limit.upper


def select_and_fix_a_problem():
    api.remove_body(bpy.data.objects["Door"])
    select("Door")
    yield from desk.show_tab("SCENE")
    yield from caught_up()
    yield from screenshot("problem_list")
    yield from click_button("drawbar.problem_select")
    assert (bpy.context.object.name, desk.area("PROPERTIES").spaces[0].context) == ("Door Hinge", "PHYSICS")
    yield from caught_up()
    yield from click_button("drawbar.problem_fix")
    yield from until(lambda: api.check() == [], 5)


def show(name, call, /, **options):
    yield from desk.move_to(500, 900)
    with in_view():
        call(**options)
    yield from screenshot(name)


def open_the_menus():
    select("Door")
    for name in ("VIEW3D_MT_object_context_menu", "DRAWBAR_MT_object", "DRAWBAR_MT_add", "DRAWBAR_MT_copy"):
        yield from show(name.lower(), bpy.ops.wm.call_menu, name=name)
        yield from press("ESC")
    for name in ("VIEW3D_PT_overlay", "VIEW3D_PT_gizmo_display", "DRAWBAR_PT_material_presets"):
        yield from show(name.lower(), bpy.ops.wm.call_panel, name=name)
        yield from press("ESC")
    with in_view():
        bpy.ops.drawbar.preset_save("INVOKE_DEFAULT", kind="MATERIAL")
    yield 0.5
    yield from desk.type_text("oak")
    yield from press("RET")
    assert api.preset_names("MATERIAL")[-1] == "oak"


def switch_every_overlay_on():
    shown = bpy.context.scene.drawbar.overlays
    shown.scope, shown.show_contacts, shown.show_forces = "ALL", True, True
    shown.show_tension = shown.show_statistics = True


def look_at_the_examples():
    switch_every_overlay_on()
    for name in ("crane", "bulldozer"):
        clear()
        api.add_example(name)
        desk.area("VIEW_3D").spaces[0].region_3d.view_perspective = "CAMERA"
        yield from caught_up()
        bpy.context.scene.frame_set(30)
        yield from caught_up()
        yield from screenshot(f"overlays_{name}")


class UntimedBatch:
    """Without a graphics card, the card's work is done inside this call."""

    def __init__(self, batch):
        self.batch, self.seconds = batch, 0.0

    def draw_instanced(self, *values, **named):
        began = time.thread_time()
        self.batch.draw_instanced(*values, **named)
        self.seconds += time.thread_time() - began


def time_the_overlays():
    clear()
    scene = bpy.context.scene
    api.add_body(cube("Floor", (0, 0, -1), (60, 60, 1)), "STATIC")
    first = cube("Crate", (0, 0, 0), (0.5, 0.5, 0.5))
    api.add_body(first)
    for index in range(1000):
        crate = first.copy() if index else first
        crate.location = (1.5 * (index % 40) - 30, 1.5 * (index // 40) - 18, 0.6)
        scene.collection.objects.link(crate) if index else None
    yield from desk.look((0, 0, 0), (-0.3, 1, -0.6), 50)
    yield from caught_up()
    scene.frame_set(40)
    yield from caught_up()
    (shader, batch), costs = painter._shader_and_batch(), {}
    untimed = UntimedBatch(batch)
    painter._shader_and_batch = lambda: (shader, untimed)

    def timed(draw):
        began, untimed.seconds = time.thread_time(), 0.0
        draw()
        costs.setdefault(draw, []).append(1000 * (time.thread_time() - began - untimed.seconds))

    for draw, stage in overlay.OVERLAYS:
        bpy.types.SpaceView3D.draw_handler_add(timed, (draw,), "WINDOW", stage)
    for frame in range(10, 40):
        scene.frame_set(frame)
        desk.area("VIEW_3D").tag_redraw()
        yield 0.2
    yield from screenshot("thousand")
    report["overlays_of_1000_bodies_ms"] = round(sum(map(statistics.median, costs.values())), 2)
    assert 0 < report["overlays_of_1000_bodies_ms"] < MOST_OVERLAY_MS, report


def script():
    for part in (
        desk.arrange,
        resize_a_shape,
        click_a_joint_and_drag_its_limit,
        select_and_fix_a_problem,
        open_the_menus,
        look_at_the_examples,
        time_the_overlays,
    ):
        yield from part()
    (desk.FOLDER / "report.json").write_text(json.dumps(report))


desk.perform(script())
