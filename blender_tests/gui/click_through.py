"""Adds, plays, renders and bakes in a real window, with the installed extension and an empty kernel cache."""

import json
import sys
import time
from pathlib import Path

import bmesh
import bpy
from bl_ext.user_default.drawbar import api, panels
from bl_ext.user_default.drawbar.addon.playback import compiling
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
import desk
from desk import area, click_button, over_view, press, screenshot, screenshots, select, show_tab, until

report = {}


def height(name):
    return bpy.data.objects[name].matrix_world.translation.z


def set_up():
    yield from desk.arrange()
    bpy.context.scene.frame_end = 48
    bpy.data.objects["Cube"].location.z = 3
    bpy.ops.mesh.primitive_plane_add(size=12)


def add_bodies_and_play():
    scene = bpy.context.scene
    for name in ("Plane", "Cube"):
        select(name)
        yield from show_tab("PHYSICS")
        yield from click_button("drawbar.body_add")
    assert [bpy.data.objects[name].drawbar.body.motion for name in ("Plane", "Cube")] == ["STATIC", "DYNAMIC"]
    yield from until(lambda: compiling.progress() is not None)
    began = time.monotonic()
    yield from screenshot("body")
    yield from show_tab("SCENE")
    yield from until(lambda: compiling.progress() > 0.1, 120)
    yield from screenshot("compiling")
    desk.longest_stall = 0
    yield from over_view("SPACE")
    yield from until(lambda: compiling.progress() is None, 300)
    yield from until(lambda: abs(height("Cube") - 1) < 1e-3)
    report.update(first_play_s=round(time.monotonic() - began, 1), longest_stall_s=round(desk.longest_stall, 2))
    yield from over_view("SPACE")
    scene.frame_set(40)
    yield from screenshot("played")


def edit_and_undo():
    bpy.ops.ed.undo_push()
    yield from over_view("G")
    for key, character in (("X", ""), ("TWO", "2"), ("RET", "")):
        yield from press(key, character)
    yield from until(lambda: (bpy.data.objects["Cube"].matrix_world.translation - Vector((2, 0, 1))).length < 1e-3)
    assert bpy.data.objects["Cube"].location[:] == (2, 0, 3)
    yield from over_view("Z", ctrl=True)
    yield from until(lambda: bpy.data.objects["Cube"].location.x == 0 and abs(height("Cube") - 1) < 1e-3)


def join_and_key_a_motor():
    bpy.ops.mesh.primitive_cube_add(size=1, location=(2.5, 0, 1))
    bpy.context.object.name, bpy.context.object.scale = "Paddle", (0.3, 5, 0.8)
    yield from show_tab("PHYSICS")
    yield from desk.choose("drawbar.body_add", "H")
    yield from until(lambda: bpy.context.object.drawbar.joint.enabled, 5)
    motor = bpy.context.object.drawbar.joint.turn.target_speed
    motor.enabled = motor.use_limit = True
    motor.max_force = 200_000
    for frame, speed in ((1, 0), (30, 2)):
        motor.speed = speed
        motor.keyframe_insert("speed", frame=frame)
    bpy.context.scene.frame_set(44)
    yield from until(lambda: bpy.data.objects["Cube"].matrix_world.translation.xy.length > 0.2)
    yield from screenshot("joint")


def render(name):
    scene = bpy.context.scene
    scene.render.filepath = str(desk.FOLDER / "frames" / f"{name}##")
    with bpy.context.temp_override(window=desk.window()):
        bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
    last = desk.FOLDER / "frames" / f"{name}45.png"
    yield from until(lambda: last.exists() and not bpy.app.is_job_running("RENDER"), 120)
    return list(bpy.data.images.load(str(last)).pixels)


def render_and_bake():
    scene = bpy.context.scene
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.render.engine, scene.render.resolution_percentage, scene.frame_step = "BLENDER_WORKBENCH", 8, 11
    scene.frame_set(1)
    scene.drawbar.time_scale = 1.1
    yield from show_tab("SCENE")
    unbaked = yield from render("live")
    scene.render.use_lock_interface = False
    yield from screenshot("unlocked")
    assert (yield from render("unlocked")) == unbaked
    scene.render.use_lock_interface = True

    scene.frame_end = 200_000
    yield from click_button("drawbar.bake")
    yield from screenshot("baking")
    yield from press("ESC")
    scene.frame_end = 48
    assert api.bake_state() == "NONE"
    yield from click_button("drawbar.bake")
    yield from until(lambda: not desk.window().modal_operators)
    assert api.bake_state() == "CURRENT"
    yield from screenshot("baked")
    baked = yield from render("baked")
    assert sum(abs(a - b) for a, b in zip(unbaked, baked, strict=True)) < 1e-4 * len(baked)

    bpy.data.objects["Paddle"].drawbar.body.use_mass, bpy.data.objects["Paddle"].drawbar.body.mass = True, 0
    bpy.data.objects["Paddle"].update_tag()
    yield from screenshot("problems")
    yield from click_button("drawbar.bake_clear")
    assert api.bake_state() == "NONE"
    assert bpy.data.objects["Cube"].animation_data is None


def add_the_example():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from over_view("A", shift=True)
    for letter in "wrecking":
        yield from press(letter.upper(), letter)
    yield from press("RET")
    yield from until(lambda: "Ball" in bpy.data.objects, 5)
    area("VIEW_3D").spaces[0].region_3d.view_perspective = "CAMERA"
    bpy.context.scene.frame_set(84)
    select("Slew")
    yield from show_tab("PHYSICS")
    yield from screenshot("example")


def decompose_a_gear():
    bpy.data.batch_remove(list(bpy.data.objects))
    api.add_example("gearbox")
    select("Input Shaft")
    api.add_shape(bpy.context.object, "DECOMPOSITION", source=bpy.data.objects["Gear 18"])
    shape = bpy.context.object.drawbar.body.shapes[1]
    shape.material, shape.decomposition_resolution = bpy.context.object.drawbar.body.shapes[0].material, 40
    yield 1.5
    yield from screenshots("decomposition", 1)
    yield from click_button("drawbar.problem_fix")
    yield 1.0
    yield from screenshot("generating")
    yield from until(lambda: not desk.window().modal_operators, 120)
    assert shape.generated.part_count > 18
    yield from screenshot("shape")


def show_every_panel():
    scene = bpy.context.scene
    api.add_to_group(bpy.data.objects["Housing"], "Frame")
    api.disable_collisions([bpy.data.objects[name] for name in ("Input Shaft", "Floor")])
    pair = scene.drawbar.contact_materials[0]
    pair.use_direction = pair.use_softness = True
    pair.secondary_friction, pair.youngs_modulus = 0.2, 1.1e11
    scene.frame_set(30)
    desk.open_all_panels(panels.CLASSES)
    yield from screenshots("body", 3)
    yield from show_tab("SCENE")
    yield from screenshots("scene", 3)
    yield from show_tab("PHYSICS")
    select("Input Bearing")
    yield from screenshots("hinge", 1)
    joint = bpy.context.object.drawbar.joint
    for controller in (joint.turn.target_position, joint.slide.friction, joint.screw, joint.coupling, joint.cone):
        controller.enabled, controller.give = True, "COMPLIANCE"
    for item in joint.bl_rna.properties["type"].enum_items:
        joint.type = item.identifier
        area("PROPERTIES").tag_redraw()
        yield 0.3
    joint.type = "CYLINDRICAL"
    yield from screenshots("cylindrical", 2)


def route_a_wire():
    bpy.context.scene.drawbar.contact_materials.clear()
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_cube_add(size=1)
    api.add_body(bpy.context.object, "DYNAMIC", mass=2000)
    yield from over_view("A", shift=True)
    for letter in "drawbar wire":
        yield from press("SPACE" if letter == " " else letter.upper(), letter)
    yield from press("RET")
    yield from until(lambda: "Wire" in bpy.data.objects, 5)
    yield from show_tab("PHYSICS")
    yield from screenshots("wire", 1)
    yield from click_button("drawbar.route_node_add", is_at_edge=True)
    route = bpy.data.objects["Wire"].drawbar.wire.route
    assert len(route) == 3
    route[1].type, bpy.data.objects["Wire"].drawbar.wire.active_node_index = "FIXED", 1
    bpy.data.objects["Wire"].update_tag()
    yield 2.0
    yield from screenshot("route_problem")
    yield from click_button("drawbar.route_node_remove", is_at_edge=True)
    yield from until(lambda: len(route) == 2, 5)
    assert api.check() == []


def play_the_lines():
    for example, name in (("crane", "Hoist Wire"), ("hose", "Hose")):
        bpy.data.batch_remove(list(bpy.data.objects))
        api.add_example(example)
        select(name)
        bpy.context.scene.frame_set(1)
        yield 1.0
        yield from until(lambda: compiling.progress() is None, 200)
        yield from over_view("SPACE")
        yield from until(lambda: bpy.context.scene.frame_current > 60, 60)
        yield from over_view("SPACE")
        yield from screenshots(example, 3)


def rig_a_vehicle():
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.mesh.primitive_plane_add(size=100)
    api.add_body(bpy.context.object)
    for x, y in ((1.3, 0.9), (1.3, -0.9), (-1.3, 0.9), (-1.3, -0.9)):
        bpy.ops.mesh.primitive_cylinder_add(radius=0.35, depth=0.2, location=(x, y, 0.35), rotation=(1.5708, 0, 0))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.8))
    bpy.context.object.scale = (4, 1.6, 0.8)
    select("Cylinder", "Cylinder.001", "Cylinder.002", "Cylinder.003", "Cube")
    yield from show_tab("PHYSICS")
    yield from screenshots("unrigged", 1)
    yield from desk.choose("drawbar.track_add", "A")
    bpy.data.objects["Cube"].drawbar.vehicle.throttle = 0.2
    bpy.data.objects["Cylinder"].drawbar.tire.model = "TWO_BODY"
    bpy.context.scene.frame_set(40)
    yield from until(lambda: bpy.data.objects["Cube"].matrix_world.translation.x > 3, 200)
    yield from screenshots("vehicle", 1)
    select("Cylinder")
    yield from screenshots("wheel", 2)


def play_the_tracks():
    bpy.data.batch_remove(list(bpy.data.objects))
    api.add_example("tracked_vehicle")
    select("Left Track")
    bpy.context.object.drawbar.track.renderer.use_debug_colors = True
    bpy.context.scene.frame_set(1)
    yield 1.0
    yield from until(lambda: compiling.progress() is None, 200)
    yield from over_view("SPACE")
    yield from until(lambda: bpy.data.objects["Hull"].matrix_world.translation.x > 3, 60)
    yield from over_view("SPACE")
    yield from screenshots("track", 2)


def look_at_the_origin():
    view = area("VIEW_3D").spaces[0].region_3d
    view.view_perspective, view.view_location, view.view_distance = "PERSP", (0, 0, 0.3), 9
    view.view_rotation = Vector((-4, 5, -3)).to_track_quat("-Z", "Y")


def add_a_terrain_and_a_shovel():
    bpy.context.scene.drawbar.contact_materials.clear()
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.frame_set(1)
    look_at_the_origin()
    yield from over_view("A", shift=True)
    for letter in "drawbar terrain":
        yield from press("SPACE" if letter == " " else letter.upper(), letter)
    yield from press("RET")
    yield from until(lambda: "Terrain" in bpy.data.objects, 5)
    bpy.ops.mesh.primitive_cube_add(size=1, location=(-2, 0, 0.52), rotation=(0, -0.4, 0))
    blade = bpy.context.object
    blade.name, blade.scale = "Blade", (0.06, 2.5, 1.1)
    for frame, location in ((1, (-2, 0, 0.52)), (12, (-1.4, 0, 0.3)), (72, (1.5, 0, 0.3))):
        blade.location = location
        blade.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)
    yield from show_tab("PHYSICS")
    yield from screenshots("no_shovel", 1)
    yield from click_button("drawbar.shovel_add")
    yield from until(lambda: blade.drawbar.shovel.enabled, 5)
    blade.drawbar.shovel.cutting_direction *= -1
    blade.update_tag()
    yield 2.0
    yield from screenshot("shovel_problem")
    yield from click_button("drawbar.shovel_fix")
    yield from until(lambda: api.check() == [], 5)
    yield from over_view("TAB")
    for vertex in bmesh.from_edit_mesh(blade.data).verts:
        vertex.select = vertex.co.x < 0 and vertex.co.z < 0
    yield from screenshot("shovel_edit")
    yield from click_button("drawbar.shovel_edge_set")
    yield from over_view("TAB")
    assert (blade.drawbar.shovel.cutting_edge.left - Vector((-0.5, 0.5, -0.5))).length < 1e-4
    bpy.ops.drawbar.shovel_guess()


def dig():
    scene = bpy.context.scene
    scene.frame_end = 72
    yield from until(lambda: compiling.progress() is None, 300)
    yield from over_view("SPACE")
    yield from until(lambda: scene.frame_current > 40, 60)
    yield from over_view("SPACE")
    scene.frame_set(60)
    assert sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances) > 20
    yield from screenshots("shovel", 2)
    select("Terrain")
    yield from screenshots("terrain", 3)


def float_a_boat():
    scene = bpy.context.scene
    bpy.data.batch_remove(list(bpy.data.objects))
    scene.frame_set(1)
    look_at_the_origin()
    yield from over_view("A", shift=True)
    for letter in "drawbar sea":
        yield from press("SPACE" if letter == " " else letter.upper(), letter)
    yield from press("RET")
    yield from until(lambda: "Sea" in bpy.data.objects, 5)
    yield from show_tab("PHYSICS")
    yield from screenshots("sea", 1)
    yield from click_button("drawbar.wave_add", is_at_edge=True)
    yield from until(lambda: len(bpy.data.objects["Sea"].drawbar.water.waves) == 4, 5)
    bpy.ops.mesh.primitive_cone_add(radius1=2, depth=1.5, end_fill_type="NOTHING", rotation=(3.1416, 0, 0))
    boat = bpy.context.object
    api.add_body(boat, "DYNAMIC", mass=100)
    yield 1.5
    yield from screenshots("open_hull", 1)
    yield from click_button("drawbar.hull_seal")
    yield from until(lambda: api.check() == [], 5)
    yield from click_button("drawbar.mass_from_draught")
    yield from until(lambda: boat.drawbar.body.mass > 500, 5)
    boat.drawbar.aerodynamics.enabled, scene.drawbar.air.wind = True, (8, 0, 0)
    scene.keyframe_insert("drawbar.air.wind", frame=1)
    yield from until(lambda: compiling.progress() is None, 400)
    yield from over_view("SPACE")
    yield from until(lambda: scene.frame_current > 40, 60)
    yield from over_view("SPACE")
    assert 0 < abs(height(boat.name)) < 1
    yield from screenshots("floating", 3)
    yield from show_tab("SCENE")
    yield from screenshots("air", 1)


def emit_into_a_sink():
    scene = bpy.context.scene
    bpy.data.batch_remove(list(bpy.data.objects))
    scene.frame_set(1)
    look_at_the_origin()
    for name, location, scale in (
        ("Floor", (0, 0, -0.1), (8, 8, 0.2)),
        ("Crate", (-2, -2, 0.4), (0.8, 0.8, 0.8)),
        ("Brick", (2, -2, 0.1), (0.4, 0.2, 0.12)),
        ("Chute", (0, 0, 2), (2.5, 2.5, 0.8)),
        ("Pit", (1.5, 1, 0.2), (2, 2, 0.4)),
    ):
        bpy.ops.mesh.primitive_cube_add(size=1, location=location)
        bpy.context.object.name, bpy.context.object.scale = name, scale
    api.add_body(bpy.data.objects["Floor"], "STATIC")
    api.add_body(bpy.data.objects["Crate"], "DYNAMIC")
    yield from show_tab("PHYSICS")
    yield from screenshots("no_sink", 1)
    yield from click_button("drawbar.sink_add")
    select("Chute")
    yield 0.5
    yield from click_button("drawbar.emitter_add")
    chute = bpy.data.objects["Chute"]
    yield from until(lambda: chute.drawbar.emitter.enabled, 5)
    yield 1.0
    yield from screenshot("no_templates")
    select("Brick", "Chute")
    yield from click_button("drawbar.template_add", is_at_edge=True)
    yield from until(lambda: api.check() == [], 5)
    chute.drawbar.emitter.use_maximum, chute.drawbar.emitter.maximum = True, 40
    scene.drawbar.merging.enabled = scene.drawbar.merging.use_debug_colors = True
    yield 1.0
    yield from until(lambda: compiling.progress() is None, 400)
    yield from over_view("SPACE")
    yield from until(lambda: scene.frame_current > 40, 60)
    yield from over_view("SPACE")
    scene.frame_set(60)
    shown = sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances)
    assert 0 < shown == 40 - api.sink_reading(bpy.data.objects["Pit"]).count < 40
    yield from screenshots("emitter", 1)
    yield from click_button("drawbar.instances_make_real")
    yield from until(lambda: len(bpy.data.objects) > shown, 5)
    yield from over_view("Z", ctrl=True)
    for name, pages in (("Pit", 1), ("Floor", 3), ("Brick", 1), ("Chute Bodies", 1)):
        select(name)
        yield from screenshots(name.lower().replace(" ", "_"), pages)
    yield from show_tab("SCENE")
    yield from screenshots("merging", 3)


def script():
    for part in (
        set_up,
        add_bodies_and_play,
        edit_and_undo,
        join_and_key_a_motor,
        render_and_bake,
        add_the_example,
        decompose_a_gear,
        show_every_panel,
        route_a_wire,
        play_the_lines,
        rig_a_vehicle,
        play_the_tracks,
        add_a_terrain_and_a_shovel,
        dig,
        float_a_boat,
        emit_into_a_sink,
    ):
        yield from part()
    (desk.FOLDER / "report.json").write_text(json.dumps(report))


desk.perform(script())
