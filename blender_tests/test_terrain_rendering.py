import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.bake import terrains as baking
from drawbar.addon.playback import frame_cache, handlers
from drawbar.addon.playback.player import player_of
from drawbar.addon.renderers.tape import Changes, Particles, Recording, make_tape, write_tape
from drawbar.solver import Simulation
from earthworks import dozing, drawn_particles, small_terrain, surface, tool
from mathutils import Matrix, Quaternion, Vector
from pytest import approx
from stage import add, authored_state, cube, drawn_mesh, key, python, save_and_reopen, select


def attribute(terrain, name, frame):
    data = drawn_mesh(terrain, frame).attributes[name].data
    values = np.empty(len(data), np.float32)
    data.foreach_get("value", values)
    return values


def play_tape(terrain, changes, particles):
    """Of made-up frames, and marked as baked so that nothing writes over it."""
    write_tape(terrain, make_tape(Recording(api.to_model().terrains[0], 0, changes, particles), bpy.context.scene))
    terrain.drawbar.bake.is_baked = True


def random_particles(random, count):
    poses = random.normal(size=(count, 7))
    poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
    ids = random.choice(2**24, count, replace=False)
    return Particles(poses, 5 * random.normal(size=(count, 6)), random.uniform(0.05, 0.2, count), ids)


def test_a_tape_gives_each_node_its_own_history_between_frames_too():
    terrain, random, count = small_terrain(), np.random.default_rng(0), 65 * 33
    states = np.stack([random.normal(size=(100, count)), random.choice([-1.2, -0.9, 1.1], (100, count))], 2)
    changes, odds = [Changes(np.arange(count), states[0])], np.linspace(-0.1, 1.1, count)
    for frame in range(1, 100):
        is_changed = random.uniform(size=count) < odds
        states[frame, ~is_changed] = states[frame - 1, ~is_changed]
        changes.append(Changes(np.flatnonzero(is_changed), states[frame, is_changed]))
    play_tape(terrain, changes, [random_particles(random, 0)] * 100)
    values = np.stack([states[..., 0], np.abs(states[..., 1]), states[..., 1] < 0], 1)
    for frame in (100, -3, 1, 1.5, 2, 33, 64.25, 65, 66, 99.75, 140):
        before, share = divmod(np.clip(frame - 1, 0, 99 - 1e-9), 1)
        wanted = (1 - share) * values[int(before)] + share * values[int(before) + 1]
        shown = [attribute(terrain, name, frame) for name in ("height_change", "compaction", "disturbed")]
        assert np.abs(shown - wanted).max() < 1e-5
        assert np.abs(surface(terrain, frame)[:, 2] - wanted[0]).max() < 1e-5


def test_a_tape_turns_and_moves_each_particle_on_an_object_of_any_transform():
    terrain, random = small_terrain(location=(1, 2, 3)), np.random.default_rng(0)
    terrain.rotation_euler.z, terrain.scale = 1, (-2, 1.5, 3)
    frames = [random_particles(random, count) for count in (3, 0, 40)]
    play_tape(terrain, [Changes(np.zeros(0, int), np.zeros((0, 2)))] * 3, frames)
    for frame, index, late in ((3, 2, 0), (2.75, 2, -0.25), (2, 1, 0), (1.4, 0, 0.4), (9, 2, 0)):
        shown = drawn_particles(terrain, frame)
        assert sorted(shown) == sorted(frames[index].ids)
        for pose, velocity, radius, identity in zip(*frames[index], strict=True):
            travel, turn = np.split(velocity * late / 24, 2)
            wanted = Matrix.LocRotScale(
                pose[:3] + travel, Quaternion(Vector(turn)) @ Quaternion(pose[3:]), [radius] * 3
            )
            assert np.abs(shown[identity] - wanted).max() < 5e-4


def test_what_is_drawn_and_read_is_what_the_solver_has():
    terrain, blade = small_terrain(location=(1, 0, 2)), tool("leaning plate")
    terrain.rotation_euler.z, blade.location = 0.3, (-1, 0, 2.02)
    api.add_body(blade, "KINEMATIC").velocity = (1.5, 0, -0.25)
    api.add_shovel(blade)
    model = api.to_model()
    simulation = Simulation(model)
    simulation.step(200)
    handle, reading = simulation.terrain(model.terrains[0]), api.terrain_reading(terrain, 21)
    assert handle.heights().min() < -0.1
    for name in ("heights", "compaction", "disturbed", "particle_poses", "particle_radii", "particle_ids"):
        assert np.abs(getattr(reading, name) - 1.0 * getattr(handle, name)()).max() < 3e-4, name
    assert (reading.ground_mass, reading.particle_mass) == (handle.ground_mass, handle.particle_mass)
    assert api.shovel_reading(blade, 21).force == approx(simulation.shovel(model.shovels[0]).force)
    points, mesh = surface(terrain, 21), drawn_mesh(terrain, 21)
    middles = points[[triangle.vertices[:] for triangle in mesh.loop_triangles]].mean(1)
    assert np.abs(handle.height_at(*middles[:, :2].T) - middles[:, 2]).max() < 1e-4
    shown = drawn_particles(terrain, 21)
    assert np.array([shown[each][:3, 3] for each in reading.particle_ids]) == approx(
        reading.particle_poses[:, :3], abs=1e-5
    )


def seen(terrain, frame):
    particles = drawn_particles(terrain, frame)
    return np.concatenate([surface(terrain, frame).ravel(), *(particles[each].ravel() for each in sorted(particles))])


def test_a_bake_shows_what_played_in_any_order_and_clears(tmp_path):
    terrain, _ = dozing()
    before, frames = authored_state(), (25, 3, 12.4, 1, 17.75, 40)
    live = [seen(terrain, frame) for frame in frames]
    api.bake()
    terrain = save_and_reopen(tmp_path / "baked.blend").objects["Terrain"]
    assert api.bake_state() == "CURRENT"
    for frame, wanted in reversed(list(zip(frames, live, strict=True))):
        assert np.abs(seen(terrain, frame) - wanted).max() < 1e-6
    terrain.drawbar.terrain.renderer.particle_scale = 1.2
    terrain.data.materials[0] = bpy.data.materials.new("Mine")
    assert (api.bake_state(), drawn_mesh(terrain, 5).materials[-1].name) == ("CURRENT", "Mine")
    terrain.drawbar.terrain.soil.cohesion = 0
    assert api.bake_state() == "OUTDATED"
    terrain.drawbar.terrain.soil.cohesion = 2100
    bpy.data.objects["Tool"].drawbar.shovel.settings.tooth_count = 2
    assert api.bake_state() == "OUTDATED"
    api.clear_bake()
    assert authored_state() == before


def test_a_part_of_the_range_is_baked_and_a_failed_bake_keeps_it(scene, monkeypatch):
    terrain, _ = dozing()
    wanted = [seen(terrain, frame) for frame in (10, 20)]
    api.bake(frames=(10, 20))
    monkeypatch.setattr(baking, "MAX_ENTRIES", 3000)
    with pytest.raises(api.ModelError, match="Bake fewer frames"):
        api.bake()
    assert [np.abs(seen(terrain, frame) - each).max() for frame, each in zip((1, 25), wanted, strict=True)] == [0, 0]


def test_a_full_cache_stops_the_simulation(monkeypatch):
    terrain, _ = dozing()
    monkeypatch.setattr(frame_cache, "MAX_CACHE_BYTES", 20_000)
    with pytest.raises(api.ModelError, match="terrains have filled the cache"):
        api.terrain_reading(terrain, 25)


def test_a_file_that_is_not_baked_is_saved_untouched(tmp_path):
    terrain, _ = dozing()
    dug = surface(terrain, 20)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "live.blend"), copy=True)
    assert (surface(terrain, 20) == dug).all()
    with bpy.data.libraries.load(str(tmp_path / "live.blend")) as (_, wanted):
        wanted.meshes = ["Terrain"]
    assert len(wanted.meshes[0].vertices) < 65 * 33 + 20


def test_while_playing_a_frame_is_on_the_tape_before_it_is_evaluated(scene, monkeypatch):
    terrain, _ = dozing()
    scene.frame_set(10)
    monkeypatch.setattr(handlers, "_is_playing", lambda: True)
    lengths = []
    bpy.app.handlers.frame_change_pre.append(lambda *_: lengths.append(len(terrain.data.vertices)))
    for frame in (11, 12, 13):
        player_of(scene).is_dirty = False
        scene.frame_set(frame)
        assert lengths[-1] == len(terrain.data.vertices)
    bpy.app.handlers.frame_change_pre.pop()


def test_an_unlocked_render_finds_every_played_frame(scene):
    terrain, _ = dozing()
    wanted = [seen(terrain, frame) for frame in (8, 25)]
    player_of(scene).draw_all_cached_frames()
    length = len(terrain.data.vertices)
    assert [np.abs(seen(terrain, frame) - each).max() for frame, each in zip((8, 25), wanted, strict=True)] == [0, 0]
    assert not surface(terrain, 1)[:, 2].any()
    assert len(terrain.data.vertices) == length


@pytest.mark.parametrize(("fps", "stretch", "metres"), [(50, 1, 1), (24, 2, 0.01)])
def test_frame_rate_time_stretching_and_units_only_choose_the_view(scene, fps, stretch, metres):
    def sink(metres):
        scene.unit_settings.scale_length = metres
        bpy.data.batch_remove(list(bpy.data.objects))
        api.add_body(cube(location=(0, 0, 0.5 / metres), scale=[1 / metres] * 3), mass=40_000)
        return small_terrain(size=(8 / metres, 4 / metres))

    wanted = surface(sink(1), 13)
    assert wanted[:, 2].min() < -0.01
    scene.render.fps, scene.frame_end, scene.render.frame_map_new = fps, 30, 100 * stretch
    terrain, frame = sink(metres), int(1 + fps / 2 * stretch)
    api.bake()
    assert np.abs(surface(terrain, frame) * metres - wanted).max() < 1e-3
    assert api.terrain_reading(terrain, frame).heights.min() == approx(wanted[:, 2].min(), abs=1e-3)


def test_it_has_a_uv_map_for_a_material_that_may_read_one():
    terrain = small_terrain()
    assert not drawn_mesh(terrain, 1).uv_layers
    terrain.active_material.node_tree.nodes.new("ShaderNodeTexImage")
    assert drawn_mesh(terrain, 1).uv_layers["UVMap"].data[-2].uv[:] == approx((1, 1))


def test_a_duplicate_is_a_terrain_of_its_own():
    terrain, _ = dozing()
    select(terrain)
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    twin.location.y = 10
    assert (surface(terrain, 20)[:, 2].min() < -0.1, surface(twin, 20).min(0)) == (True, approx((-4, 8, 0)))


def test_an_object_of_the_users_is_fitted_to_the_particles():
    terrain, _ = dozing()
    stone = add(location=(0, 9, 0))
    stone.data.transform(Matrix.Translation((5, 0, 0)))
    stone.scale, terrain.drawbar.terrain.renderer.particle = (3, 1, 1), stone
    count, depsgraph = len(drawn_particles(terrain, 10)), bpy.context.evaluated_depsgraph_get()
    corners = [
        np.array([vertex.co for vertex in each.object.data.vertices])
        for each in depsgraph.object_instances
        if each.is_instance
    ]
    assert len(corners) == count == len(api.terrain_reading(terrain, 10).particle_ids) > 0
    assert np.abs(corners[0]) == approx(np.tile((1, 1 / 3, 1 / 3), (8, 1)), abs=1e-5)
    terrain.drawbar.terrain.renderer.use_particles = False
    assert drawn_particles(terrain, 10) == {}


@pytest.mark.parametrize("is_baked", [False, True])
def test_applying_its_transform_leaves_it_where_it_was(is_baked):
    terrain = small_terrain(location=(1, 2, 3))
    terrain.scale, terrain.rotation_euler.z = (1000, 800, 1), 0.5
    api.add_body(cube(location=(0, 0, 20)))
    before = surface(terrain)
    if is_baked:
        api.bake()
    select(terrain)
    bpy.ops.object.transform_apply()
    assert not terrain.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    assert api.bake_state() == ("OUTDATED" if is_baked else "NONE")
    assert np.abs(surface(terrain, 10) - before).max() < 2e-3


def test_500_frames_of_digging_take_under_30_mb(scene, tmp_path):
    terrain, blade = api.add_terrain(), tool("curved blade")
    blade.scale, scene.frame_end = (1.5, 2.5, 1.5), 500
    key(blade, "location", {1: (-15, 0, 0.02), 20: (-14, 0, -0.2), 500: (10, 0, -0.2)})
    api.add_shovel(blade)
    api.bake()
    bpy.data.libraries.write(str(tmp_path / "terrain.blend"), {terrain}, compress=False)
    assert api.terrain_reading(terrain, 500).particle_mass > 2000
    assert (tmp_path / "terrain.blend").stat().st_size < 30e6


RENDER = """
import bpy, os, sys
import numpy as np
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
assert not hasattr(scene, "drawbar")
for scene.render.use_motion_blur, frame in ((False, 2), (True, 2), (False, 1)):
    scene.frame_set(frame)
    scene.render.filepath = sys.argv[1] + ".png"
    bpy.ops.render.render(write_still=True)
    cover = np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (64, 64, 4))[..., 3]
    columns = np.flatnonzero(cover[40:].sum(0) > 0.1)
    print("cover", np.ptp(columns) / 32, cover[:40].sum(0).mean() / 32, flush=True)
os._exit(0)
"""


def test_it_renders_with_motion_blur_without_the_add_on(scene, tmp_path):
    """From the side: the ground rises by 0.5 m, and a clod passes at 24 m/s, which half a frame smears by 0.5 m."""
    terrain, nodes = small_terrain(location=(0, 0, -1)), np.arange(65 * 33)
    slope = nodes % 33 / 32
    changes = [Changes(nodes, np.stack([height * slope, np.ones(len(nodes))], 1)) for height in (0.2, 0.7, 0.7)]
    velocity, radius, identity = np.array([[24.0, 0, 0, 0, 0, 0]]), np.array([0.15]), np.array([7])
    play_tape(
        terrain,
        changes,
        [Particles(np.array([[x, 0, 0.6, 1, 0, 0, 0]]), velocity, radius, identity) for x in (-0.7, 0, 0.7)],
    )
    bpy.ops.object.camera_add(location=(0, -5, 0), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.render.resolution_x = scene.render.resolution_y = 64
    scene.render.film_transparent, scene.render.motion_blur_shutter = True, 0.5
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "soil.blend"))
    result = python("-c", RENDER, tmp_path / "soil.blend")
    lines = [line.split()[1:] for line in result.stdout.splitlines() if line.startswith("cover")]
    assert len(lines) == 3, result.stderr
    (sharp, risen), (blurred, _), (_, low) = np.array(lines, float)
    assert (sharp, blurred - sharp) == approx((0.35, 0.5), abs=0.1)
    assert (low, risen) == approx((0.2, 0.7), abs=0.03)
