import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import Simulation
from pytest import approx
from stage import add, cube, drawn_mesh, drawn_points, key, python, select


@pytest.mark.parametrize("is_odd", [False, True])
def test_the_drawn_sea_is_the_solvers(scene, is_odd):
    metres, frame, steps = (0.01, 40.5, 120 + 183) if is_odd else (1, 13, 120)
    if is_odd:
        scene.unit_settings.scale_length, scene.frame_end, scene.frame_start = metres, 50, 10
        scene.render.fps, scene.drawbar.time_scale, scene.drawbar.warm_up = 60, 1.5, 0.5
    sea = api.add_sea(size=10 / metres, location=(3 / metres, 0, 2 / metres))
    sea.drawbar.water.renderer.horizon, sea.drawbar.water.wave_scale = 0, 1.5
    sea.rotation_euler.z, sea.scale = 0.4, (2, 0.5, 3)
    model = api.to_model()
    simulation = Simulation(model)
    simulation.step(steps)
    points = drawn_points(sea, frame) * metres
    assert len(points) > 1000 and np.ptp(points[:, 2]) > 0.4
    assert simulation.water(model.waters[0]).depth_at(points) == approx(0, abs=1e-4)


def test_waves_are_drawn_over_a_plane_only_while_it_has_them():
    plane = add("plane", size=30)
    bpy.ops.drawbar.water_add()
    assert plane.drawbar.water.type == "LEVEL" and not plane.modifiers
    bpy.ops.drawbar.wave_add()
    assert np.ptp(drawn_points(plane, 1), axis=0) == approx((30, 30, 0.5), abs=0.01)
    assert [material.name for material in drawn_mesh(plane, 1).materials if material] == ["Drawbar Water"]
    twin = plane.copy()
    bpy.context.collection.objects.link(twin)
    twin.drawbar.water.waves[0].height = 1
    assert [np.ptp(drawn_points(each, 1)[:, 2]) for each in (plane, twin)] == approx([0.5, 1], abs=0.02)
    select(twin)
    bpy.ops.drawbar.wave_remove()
    select(plane)
    bpy.ops.drawbar.water_remove()
    assert not (plane.modifiers or twin.modifiers or bpy.data.node_groups) and len(plane.data.vertices) == 4


def test_a_baked_sea_with_a_keyed_scale_plays_without_the_add_on(scene, tmp_path):
    bpy.ops.drawbar.sea_add(size=20)
    sea, boat = bpy.context.object, cube("Boat")
    api.add_body(boat, "DYNAMIC", mass=400)
    key(sea.drawbar.water, "wave_scale", {1: 0, 21: 2})
    api.bake()
    sea.drawbar.water.renderer.detail = 8
    assert api.bake_state() == "CURRENT"
    tops = [drawn_points(sea, frame)[:, 2].max() for frame in (1, 21)]
    assert tops[0] == 0 and tops[1] > 0.3 and np.ptp(drawn_points(sea, 1)[:, 0]) == approx(820)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "sea.blend"))
    script = f"""
import os, bpy
bpy.ops.wm.open_mainfile(filepath={str(tmp_path / "sea.blend")!r}, use_scripts=False)
for frame in (1, 21):
    bpy.context.scene.frame_set(frame)
    mesh = bpy.data.objects["Sea"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    print("TOP", max(vertex.co.z for vertex in mesh.vertices), flush=True)
os._exit(0)
"""
    lines = python("-c", script).stdout.splitlines()
    assert [float(line[4:]) for line in lines if line.startswith("TOP")] == approx(tops, abs=1e-6)
    sea.drawbar.water.waves[0].length = 30
    assert api.bake_state() == "OUTDATED"
