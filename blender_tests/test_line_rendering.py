import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.renderers.traces import plain_trace, smoothed
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Vector
from pytest import approx
from stage import add, curves, drawn_mesh, drawn_points, hang, key, position_at, python, save_and_reopen, select


def chain_up(wire):
    link = add("torus", "Link", major_radius=0.08, minor_radius=0.02, location=(30, 0, 0))
    link.scale.x = 1.5
    wire.drawbar.wire.renderer.style, wire.drawbar.wire.renderer.link = "LINKS", link


def link_matrices(wire, frame):
    bpy.context.scene.frame_set(frame)
    return {
        each.persistent_id[1]: np.array(each.matrix_world)
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.original == wire
    }


def swinging(speed=-1):
    wire, load = hang(speed=speed)
    load.drawbar.body.velocity = (3, 0, 0)
    return wire


@given(st.integers(0, 2**32), st.floats(1e-3, 10))
def test_a_drawn_curve_is_smooth_and_keeps_its_ends(seed, reach):
    corners = np.random.default_rng(seed).uniform((1, -1, -1), (2, 1, 1), (12, 3)).cumsum(0)
    drawn = smoothed(plain_trace(corners, reach)._replace(normals=np.array([[0, 0, 1.0]])))
    assert drawn.points[[0, -1]] == approx(corners[[0, -1]])
    assert np.diff(drawn.stations).min() > 0
    headings = np.diff(drawn.points, axis=0)
    headings /= np.linalg.norm(headings, axis=1, keepdims=True)
    assert (headings[1:] * headings[:-1]).sum(1).min() > math.cos(0.4)
    assert np.abs((drawn.normals[1:] * headings).sum(1)).max() < 0.2


def test_the_tube_is_closed_smooth_and_as_thick_as_the_wire():
    wire, _ = hang()
    wire.data.materials.append(bpy.data.materials.new("Rope"))
    wire.location = (3, 2, 1)
    api.place_route_node(wire, 0, (0, 0, 0))
    points = drawn_points(wire, 10)
    assert np.hypot(*points[:, :2].T) == approx(0.015, abs=1e-5)
    assert (points[:, 2].min(), points[:, 2].max()) == approx((-5, 0), abs=2e-3)
    mesh = drawn_mesh(wire, 10)
    assert len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == 2
    assert {mesh.materials[face.material_index].name for face in mesh.polygons} == {"Rope"}
    assert sum(not face.use_smooth for face in mesh.polygons) <= 2


@pytest.mark.parametrize("is_reversed", [False, True])
def test_the_texture_travels_with_the_wire(is_reversed):
    wire, _ = hang(speed=1.5)
    if is_reversed:
        api.move_route_node(wire, 0, 1)

    def texture_above_load(frame):
        mesh = drawn_mesh(wire, frame)
        v = np.array([corner.uv.y for corner in mesh.uv_layers["UVMap"].data])
        z = np.array([mesh.vertices[corner.vertex_index].co.z for corner in mesh.loops])
        return np.polyfit(z - z.min(), v, 1)

    assert abs(texture_above_load(1)[0]) == approx(1 / (math.pi * 0.03), rel=1e-3)
    assert texture_above_load(25) == approx(texture_above_load(1), abs=0.02)


def test_links_interlock_and_travel_with_the_wire():
    wire, load = hang(speed=1.5)
    chain_up(wire)
    lowered = position_at(load, 25) - position_at(load, 13)
    early, late = link_matrices(wire, 13), link_matrices(wire, 25)
    assert len(late) - len(early) == approx(0.75 / 0.22, abs=1)
    for number in sorted(early)[1:-1]:
        assert late[number][:3, 3] - early[number][:3, 3] == approx(lowered, abs=1e-3)
    one, other = (late[number] for number in sorted(late)[3:5])
    assert math.dist(one[:3, 3], other[:3, 3]) == approx(0.22, rel=2e-3)
    assert one[:3, 0] @ other[:3, 0] == approx(0, abs=1e-3)


@pytest.mark.parametrize("scale", [1, -1])
def test_the_tube_faces_outwards_on_a_mirrored_object(scale):
    wire = api.add_wire([(0, 0, 0), (0, 0, -1)])
    wire.scale.x = scale
    assert all(face.normal @ (face.center - Vector((0, 0, -0.5))) > 0 for face in drawn_mesh(wire, 1).polygons)


def test_a_cut_leaves_a_gap():
    wire, _ = hang()
    wire.drawbar.wire.use_cut = True
    mesh = drawn_mesh(wire, 25)
    assert len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == 4


def test_a_bake_shows_what_played_in_any_order_and_clears(scene, tmp_path):
    wire = swinging()
    key(wire.drawbar.wire.route[0], "speed", {1: 0, 25: -1})
    frames = (25, 3, 12.4, 1, 17.5)
    live = [drawn_points(wire, frame) for frame in frames]
    api.bake()
    scene = save_and_reopen(tmp_path / "baked.blend")
    wire = scene.objects["Wire"]
    assert api.bake_state() == "CURRENT"
    for frame, points in reversed(list(zip(frames, live, strict=True))):
        assert drawn_points(wire, frame) == approx(points, abs=1e-6)
    wire.drawbar.wire.renderer.sides = 5
    assert api.bake_state() == "CURRENT"
    wire.drawbar.wire.diameter = 0.04
    assert api.bake_state() == "OUTDATED"
    api.clear_bake()
    assert len(curves(wire)) == 1
    assert np.ptp(drawn_points(wire, 1)[:, 0]) == approx(0.04, rel=0.2)


def test_a_failed_bake_keeps_the_earlier_one(scene):
    wire = swinging()
    api.bake()
    before = drawn_points(wire, 20)
    wire.drawbar.wire.route[0].speed, scene.frame_end = 2, 10_000
    with pytest.raises(ZeroDivisionError):
        api.bake(progress=lambda _: 1 / 0)
    assert (api.bake_state(), drawn_points(wire, 20)) == ("OUTDATED", approx(before))


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_duplicate_is_drawn_on_its_own(is_linked):
    wire, load = hang()
    select(load, wire)
    bpy.ops.object.duplicate(linked=is_linked)
    twin = bpy.context.object
    for obj in bpy.context.selected_objects:
        obj.location.y += 3
    assert drawn_points(wire, 10)[:, 1] == approx(0, abs=0.02)
    assert drawn_points(twin, 10)[:, 1] == approx(3, abs=0.02)


@pytest.mark.parametrize(("fps", "stretch"), [(60, 1), (24, 2)])
def test_frame_rate_and_time_stretching_only_choose_the_moment(scene, fps, stretch):
    wire = swinging()
    wanted = drawn_points(wire, 13)
    scene.render.fps, scene.frame_end, scene.render.frame_map_new = fps, 80, 100 * stretch
    api.bake()
    assert drawn_points(wire, 1 + fps / 2 * stretch)[-1] == approx(wanted[-1], abs=1e-5)


RENDER = """
import bpy, os, sys
import numpy as np
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
assert not hasattr(scene, "drawbar")
for scene.render.use_motion_blur in (False, True):
    scene.frame_set(13)
    scene.render.filepath = sys.argv[1] + ".png"
    bpy.ops.render.render(write_still=True)
    cover = np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (64, 64, 4))[..., 3].sum(0)
    columns = np.flatnonzero(cover > 0.02 * cover.max())
    print("cover", (columns[0] - 32) / 32, (columns[-1] - 31) / 32, flush=True)
os._exit(0)
"""


@pytest.mark.parametrize("style", ["TUBE", "LINKS", "CABLE"])
def test_it_renders_with_motion_blur_without_the_add_on(scene, tmp_path, style):
    """A line 0.2 m thick passes the camera at 24 m/s, so half a frame's exposure smears it over 0.5 m more."""
    scene.use_gravity = False
    ends = [add(size=0.01, location=(-12, 0, z)) for z in (-3, 3)]
    for end in ends:
        api.add_body(end, "KINEMATIC", shape=None).velocity = (24, 0, 0)
        key(end, "location", {1: end.location[:], 25: (12, 0, end.location.z)})
    line = (api.add_cable if style == "CABLE" else api.add_wire)(ends, diameter=0.2)
    if style == "LINKS":
        chain_up(line)
    bpy.ops.object.camera_add(location=(0, -5, 0), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 32, False
    scene.render.resolution_x = scene.render.resolution_y = 64
    scene.render.film_transparent, scene.render.motion_blur_shutter = True, 0.5
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "line.blend"))
    result = python("-c", RENDER, tmp_path / "line.blend")
    spans = [line.split()[1:] for line in result.stdout.splitlines() if line.startswith("cover")]
    assert len(spans) == 2, result.stderr
    sharp, blurred = np.array(spans, float)
    assert np.ptp(sharp) == approx(0.2, abs=0.1)
    assert blurred == approx(np.add(sharp, (-0.25, 0.25)), abs=0.07)
