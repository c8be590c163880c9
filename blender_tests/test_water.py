import math

import bmesh
import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.playback.player import player_of
from drawbar.addon.renderers.graph import Graph
from drawbar.addon.renderers.water_nodes import new_water_group
from pytest import approx
from stage import G, add, authored_state, cube, drive, empty, hang, key, matrix_at, position_at, select


def raft(name="Raft", location=(0, 0, 0), mass=800, units=1):
    """2 × 2 × 0.5 m, so it draws 0.2 m."""
    obj = cube(name, location, scale=(2 * units, 2 * units, 0.5 * units))
    api.add_body(obj, "DYNAMIC", mass=mass)
    obj.drawbar.hydrodynamics.enabled, obj.drawbar.hydrodynamics.wave_damping = True, 0.7
    return obj


def pond(**transform):
    obj = empty("Pond", **transform)
    api.add_water(obj)
    return obj


def messages():
    return [str(problem) for problem in api.check()]


@pytest.fixture(autouse=True)
def four_seconds(scene):
    scene.frame_end = 97


@pytest.mark.parametrize("metres", [1, 0.01])
def test_a_raft_floats_at_its_draught_and_drifts_with_a_keyed_current(scene, metres):
    scene.unit_settings.scale_length = metres
    water, boat = pond(location=(0, 0, 3 / metres)), raft(location=(0, 0, 3 / metres), units=1 / metres)
    boat.drawbar.hydrodynamics.viscous_drag = 50
    key(water.drawbar.water, "current", {1: (0, 0, 0), 10: (0, 1 / metres, 0)})
    assert api.check() == []
    before, after = (position_at(boat, frame) * metres for frame in (73, 97))
    assert after[2] == approx(3.05, abs=1e-3) and after[1] - before[1] == approx(1, abs=0.03)
    reading = api.immersion(boat, 97)
    assert reading.displaced_volume == approx(0.8, rel=0.005) and reading.force[2] == approx(800 * G, rel=0.005)


def test_moving_the_water_and_keying_its_density_raise_a_raft():
    water, boat = pond(), raft()
    key(water, "location", {1: (0, 0, 0), 25: (0, 0, 0.3)})
    key(water.drawbar.water, "density", {1: 1000, 25: 2000})
    assert position_at(boat, 97)[2] == approx(0.3 + 0.25 - 0.1, abs=2e-3)


def test_a_tank_is_its_mesh_and_its_childrens_and_may_be_keyed():
    tank, annex = cube("Tank", (0, 0, -2), scale=(4, 4, 4)), add("cylinder", "Annex", radius=2, location=(6, 0, -1))
    annex.parent, annex.matrix_parent_inverse = tank, tank.matrix_basis.inverted()
    assert api.add_water(tank).type == "SHAPES"
    key(tank, "location", {1: (0, 0, -2), 25: (0, 0, -1.8)})
    rafts = [raft(location=(x, 0, 0)) for x in (0, 6, 12)]
    assert api.check() == []
    inside, beside, outside = (position_at(each, 97)[2] for each in rafts)
    assert (inside, beside) == approx((0.25, 0.25), abs=2e-3) and outside < -70
    annex.drawbar.is_attached = False
    assert position_at(rafts[1], 97)[2] < -70


@pytest.mark.parametrize("is_sensor", [False, True])
def test_water_rides_on_a_body(is_sensor):
    lift = cube("Lift", (0, 0, -5))
    body = api.add_body(lift, "KINEMATIC")
    body.velocity = (0, 0, 0.1)
    if is_sensor:
        shape = api.add_shape(lift, "BOX")
        shape.fit, shape.size, shape.location, shape.is_sensor = "MANUAL", (6, 6, 2), (0, 0, 4), True
        api.add_water(lift)
    else:
        tank = cube("Tank", (0, 0, 4), scale=(6, 6, 2), parent=lift)
        api.add_water(tank)
    boat = raft()
    assert api.check() == []
    assert position_at(boat, 97)[2] == approx(0.45, abs=3e-3)


def test_a_tank_that_lies_on_its_side_holds_water_as_it_is_seen():
    tank = cube("Tank", (0, 0, -2), scale=(6, 4, 6), rotation_euler=(math.pi / 2, 0, 0))
    api.add_body(tank, "STATIC").shapes[0].is_sensor = True
    api.add_water(tank)
    assert position_at(raft(), 97)[2] == approx(0.05, abs=1e-3)


def test_a_group_keeps_a_body_dry():
    water, wet, dry = pond(), raft(), raft("Dry", (5, 0, 0))
    api.set_collisions(api.add_to_group(water, "Water"), api.add_to_group(dry, "Dry"), False)
    assert position_at(dry, 25)[2] == approx(-G / 2, abs=1e-3) and position_at(wet, 25)[2] > 0
    with pytest.raises(api.ModelError, match="no water can wet it"):
        api.set_mass_from_draught(dry)


def ocean():
    sea = add("plane", "Ocean")
    modifier = sea.modifiers.new("Ocean", "OCEAN")
    modifier.resolution = modifier.viewport_resolution = 5
    modifier.wave_scale_min, modifier.wave_scale = 1.0, 0.6
    render = bpy.context.scene.render
    key(modifier, "time", {1: 1.0, 1 + 4 * render.fps: 5.0})
    assert api.add_water(sea).type == "SURFACE"
    return sea, modifier


def seen_height(obj, frame, x, y):
    matrix_at(obj, frame)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).ray_cast((x, y, 50), (0, 0, -1))[1].z


def test_a_float_rides_the_ocean_that_is_seen_at_any_frame_rate(scene):
    heights = []
    for fps in (24, 60):
        bpy.data.batch_remove(list(bpy.data.objects))
        scene.render.fps, scene.frame_end = fps, 1 + 2 * fps
        sea, _ = ocean()
        float_ = cube("Float", (3, 2, seen_height(sea, 1, 3, 2)), scale=(0.4, 0.4, 0.1))
        api.add_body(float_, "DYNAMIC", mass=8)
        float_.drawbar.hydrodynamics.enabled, float_.drawbar.hydrodynamics.wave_damping = True, 0.7
        assert api.check() == []
        frames = [1 + fps * index // 4 for index in range(2, 9)]
        places = np.array([position_at(float_, frame) for frame in frames])
        seen = [seen_height(sea, frame, *place[:2]) for frame, place in zip(frames, places, strict=True)]
        assert np.ptp(seen) > 0.1 and places[:, 2] == approx(seen, abs=0.01)
        heights.append(places[:, 2])
    assert heights[0] == approx(heights[1], abs=1e-4)


def test_editing_the_ocean_outdates_the_bake_and_playing_leaves_it_alone(scene):
    scene.frame_end = 5
    _, modifier = ocean()
    raft()
    authored = authored_state()
    api.bake()
    scene.frame_set(4)
    assert api.bake_state() == "CURRENT"
    for edit in (lambda: setattr(modifier, "choppiness", 0.2), lambda: key(modifier, "time", {3: 7.0})):
        api.bake()
        edit()
        assert api.bake_state() == "OUTDATED"
    modifier.keyframe_delete("time", frame=3)
    api.clear_bake()
    assert authored_state()["blocks"] == authored["blocks"] and authored_state()["Raft"] == authored["Raft"]
    modifier.resolution = 6
    assert "set differently for renders" in messages()[0]


def test_a_still_surface_is_read_once_and_can_go_on_level(scene):
    sheet = add("plane", "Sheet", size=6)
    sheet.modifiers.new("Lift", "DISPLACE").strength = 2
    water = api.add_water(sheet)
    on, beside = raft(location=(0, 0, 1)), raft("Beside", (10, 0, 0))
    assert position_at(on, 97)[2] == approx(1.05, abs=1e-3) and position_at(beside, 97)[2] < -70
    assert player_of(scene).rig.feeds == []
    water.use_level_beside = True
    assert position_at(beside, 97)[2] == approx(0.05, abs=1e-3)


@pytest.mark.parametrize("mover", ["shape key", "parent", "nodes"])
def test_whatever_moves_a_surface_moves_a_raft(mover):
    sheet = add("plane", "Sheet", size=20)
    if mover == "shape key":
        sheet.shape_key_add()
        raised = sheet.shape_key_add()
        for point in raised.data:
            point.co.z = 0.4
        key(raised, "value", {1: 0.0, 97: 1.0})
    elif mover == "parent":
        sheet.parent = empty()
        key(sheet.parent, "location", {1: (0, 0, 0), 97: (0, 0, 0.4)})
    else:
        graph = Graph(new_water_group())
        seconds = graph.math("SUBTRACT", graph("InputSceneTime"), 1 / 24)
        grid = graph("MeshGrid", 20, 20, graph.math("MULTIPLY_ADD", seconds, 4, 2.5), 3)
        offset = graph.combine(0, 0, graph.math("MULTIPLY", seconds, 0.1))
        graph.node("NodeGroupOutput", graph("SetPosition", grid, named={"Offset": offset}))
        sheet.modifiers.new("Tide", "NODES").node_group = graph.tree
    api.add_water(sheet, "SURFACE")
    assert position_at(raft(), 97)[2] == approx(0.45, abs=3e-3)


def test_the_mass_from_the_draught_holds_a_scaled_body_there():
    pond()
    boat = cube("Boat", (0, 0, 0.1), scale=(3, 2, 1))
    select(boat)
    bpy.ops.drawbar.body_add(motion="DYNAMIC")
    assert bpy.ops.drawbar.mass_from_draught() == {"FINISHED"}
    lie = api.hydrostatics(boat)
    assert (boat.drawbar.body.mass, lie.draught, lie.volume) == approx((2400, 0.4, 6)) and lie.floats
    assert position_at(boat, 49)[2] == approx(0.1, abs=1e-3)
    boat.location.z = 1
    api.add_body(cube("Unfinished", scale=(0, 1, 1)), "DYNAMIC")
    with pytest.raises(api.ModelError, match="Boat: it starts out of the water"):
        api.set_mass_from_draught(boat)


def test_an_open_hull_is_reported_until_it_is_sealed():
    pond()
    boat = cube("Boat", scale=(3, 2, 1))
    geometry = bmesh.new()
    geometry.from_mesh(boat.data)
    geometry.faces.remove(max(geometry.faces, key=lambda face: face.calc_center_median().z))
    geometry.to_mesh(boat.data)
    api.add_body(boat, "DYNAMIC", mass=1200)
    assert "Boat: its mesh is open, so in water" in messages()[0]
    assert api.hydrostatics(boat).displaced_volume == approx(3)
    boat.parent = empty("Fleet")
    fleet = boat.parent.drawbar.hydrodynamics
    fleet.enabled, fleet.propagate, fleet.lift = True, True, 0.5
    select(boat)
    bpy.ops.drawbar.hull_seal()
    assert api.check() == [] and api.to_model().hydrodynamics[0].lift == 0.5


def test_parameters_go_to_children_parts_and_lines_that_have_none_of_their_own():
    pond()
    wire, load = hang()
    fin = cube("Fin", (2, 0, 0), parent=load)
    wire.parent = load.parent = root = empty("Root")
    for obj, drag in ((root, 0.25), (fin, 0.5)):
        obj.drawbar.hydrodynamics.enabled, obj.drawbar.hydrodynamics.pressure_drag = True, drag

    def drags():
        entries = api.to_model().hydrodynamics
        return {type(each).__name__: entry.pressure_drag for entry in entries for each in entry.objects}

    assert drags() == {"Box": 0.5}
    root.drawbar.hydrodynamics.propagate = True
    assert drags() == {"Box": 0.5, "Body": 0.25, "Wire": 0.25} and api.to_model().aerodynamics == []


@pytest.mark.parametrize("animation", ["none", "keys", "driver", "strip"])
def test_wind_drives_a_plate_by_the_drag_law_once_it_has_aerodynamics(scene, animation):
    scene.use_gravity, scene.frame_end, air = False, 13, scene.drawbar.air
    plate = cube("Plate", scale=(0.01, 1, 1))
    api.add_body(plate, "DYNAMIC", mass=1000)
    air.wind.x = 10
    if animation == "driver":
        drive(air, "wind", "min(frame * 2, 10)", 0)
    elif animation != "none":
        key(air, "wind", {1: (0, 0, 0), 5: (10, 0, 0)})
    if animation == "strip":
        data = scene.animation_data
        data.nla_tracks.new().strips.new("Wind", 1, data.action)
        data.action = None
    assert position_at(plate, 13)[0] == 0
    plate.drawbar.aerodynamics.enabled = True
    assert api.immersion(plate, 13).force[:] == approx((0.5 * 1.225 * 1.2 * 100, 0, 0), rel=0.02, abs=1e-6)
    assert (api.immersion(plate, 2).force[0] < 20) == (animation != "none")
    api.bake()
    scene.frame_set(3)
    assert api.bake_state() == "CURRENT"
    air.gustiness = 0.2
    assert api.bake_state() == "OUTDATED"


def test_water_that_cannot_be_simulated_says_why():
    boat, sheet = raft(), add("plane", "Sheet", size=20)
    with pytest.raises(api.ModelError, match="no water for it to float in"):
        api.hydrostatics(boat)
    with pytest.raises(api.ModelError, match="only in its sensor shapes"):
        api.add_water(boat)
    water = api.add_water(sheet)
    for bad in ({"height": -1}, {"length": 0}, {"phase": math.nan}):
        with pytest.raises(api.ModelError, match="the wave's"):
            api.add_wave(sheet, **bad)
    api.add_wave(sheet, height=2, length=4)
    assert "would break" in messages()[0]
    sheet.parent = boat
    for water.type in ("LEVEL", "SURFACE"):
        assert "depend on the simulated Raft" in messages()[0]
    sheet.parent, water.type = None, "SHAPES"
    assert "is open, so it may hold no water" in messages()[0]
    sheet.data.clear_geometry()
    for water.type, text in (("SHAPES", "no mesh to hold"), ("SURFACE", "no faces")):
        assert text in messages()[0]


def test_the_deck_crane_floats_in_centimetres_too(scene):
    scene.unit_settings.scale_length = 0.01
    api.add_example("deck_crane")
    assert api.check() == []
    assert position_at(scene.objects["Workboat"], 25) == approx((0, 0, 0), abs=15)


def test_the_deck_crane_heels_by_its_loads_moment_over_its_metacentric_height(scene):
    api.add_example("deck_crane")
    assert api.check() == []
    boat, crane, load = (scene.objects[name] for name in ("Workboat", "Crane", "Sinker"))
    hull = bmesh.new()
    hull.from_mesh(boat.data)
    geometry = [*hull.verts, *hull.edges, *hull.faces]
    bmesh.ops.bisect_plane(hull, geom=geometry, plane_no=(0, 0, 1), clear_outer=True)
    triangles = np.array([[loop.vert.co[:] for loop in corners] for corners in hull.calc_loop_triangles()])
    volumes, areas = np.linalg.det(triangles) / 6, -np.cross(*np.diff(triangles, axis=1).swapaxes(0, 1))[:, 2] / 2
    ys = triangles[:, :, 1]
    second_moment = areas @ ((ys**2).sum(1) + ys.sum(1) ** 2) / 12
    buoyancy_moment = volumes @ triangles[:, :, 2].sum(1) / 4

    # A hanging load acts at the jib's tip. Heights are over the waterline, where the added buoyancy acts.
    _, tip, _ = (node.parent.matrix_basis @ node.location for node in scene.objects["Hoist Wire"].drawbar.wire.route)
    weights = [
        (each.drawbar.body.mass, (each.matrix_basis @ each.drawbar.body.center_of_mass).z) for each in (boat, crane)
    ]
    weights.append((7000, tip.z))
    mass = sum(each for each, _ in weights)
    metacentric_height = (1025 * (second_moment + buoyancy_moment) - sum(m * z for m, z in weights)) / mass
    lifted = range(14 * 24, scene.frame_end, 3)

    def mooring_moment(number, frame):
        line, matrix = api.wire_reading(scene.objects[f"Mooring Line {number}"], frame), poses[frame]
        along = line.points[1] - line.points[0]
        pull = line.tensions[0] * along / np.linalg.norm(along)
        return np.cross(line.points[0] - matrix[:3, 3], pull) @ matrix[:3, 0]

    poses = {frame: matrix_at(boat, frame) for frame in (*range(1, 25, 6), *lifted)}
    mooring = sum(mooring_moment(number, frame) for number in (1, 2, 3, 4) for frame in lifted) / len(lifted)
    slope = (7000 * -tip.y + mooring / G) / (mass * metacentric_height)
    # Upright sides add  BM tan² / 2  to the metacentric height.
    heel = math.atan(slope / (1 + 1025 * second_moment * slope**2 / (2 * mass * metacentric_height)))

    def mean_heel(frames):
        return np.mean([math.asin(poses[frame][2, 1]) for frame in frames])

    assert mean_heel(range(1, 25, 6)) == approx(0, abs=0.01)
    assert heel > math.radians(6) and mean_heel(lifted) == approx(heel, rel=0.03)
    assert api.immersion(load, 1).displaced_volume == approx(1.6 * 1.6 * 1.14, rel=0.03)
    assert [api.immersion(load, frame).displaced_volume for frame in lifted[::8]] == [0] * len(lifted[::8])
    assert np.abs(position_at(boat, scene.frame_end)[:2]).max() < 2
