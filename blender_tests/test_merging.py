import bpy
import numpy as np
from drawbar import api
from drawbar.addon.playback.player import player_of
from drawbar.addon.renderers.group_colors import group_color
from hopper import hopper
from pytest import approx
from sightings import picture, points
from stage import authored_state, cube, floor, hang, matrix_at


def crate(name="Crate", x=0):
    obj = cube(name, (x, 0, 0.5))
    api.add_body(obj, "DYNAMIC")
    return obj


def test_only_what_may_merge_does_once_the_scene_allows_it(scene):
    floor()
    first, second = crate(), crate("Loner", 3)
    second.drawbar.merging.may_merge = False
    assert api.merged_group(first, 25) == 0
    scene.drawbar.merging.enabled = True
    assert [api.merged_group(obj, 25) for obj in (first, second)] == [1, 0]
    second.drawbar.merging.may_merge = True
    assert api.merged_group(second, 25) == 1


def test_thresholds_are_the_scenes_or_an_objects_own_or_shared(scene):
    scene.unit_settings.scale_length, scene.drawbar.merging.enabled = 0.5, True
    scene.drawbar.merging.contact.impact_speed = 0.25
    (wire, _), (_, brick), owner = hang(), hopper(), crate(x=5)
    owner.drawbar.merging.use_thresholds, owner.drawbar.merging.contact.impact_speed = True, 0.5
    wire.drawbar.merging.may_split, brick.drawbar.merging.shared_from = False, owner
    model = api.to_model()
    parts = (model, model.wires[0], model.bodies[-1], model.emitters[0].templates[0].body)
    assert [each.merge_properties.contact.impact_speed for each in parts] == [0.25, 0.25, 0.5, 0.5]
    assert [each.merge_properties.may_split for each in parts] == [True, False, True, True]


def instance_colors(chute, frame):
    matrix_at(chute, frame)
    return [
        each.object.data.materials[each.object.data.polygons[0].material_index].diffuse_color[:3]
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.object.type == "MESH"
    ]


def test_debug_colours_show_the_groups_and_change_nothing(scene):
    scene.drawbar.merging.enabled, scene.frame_end = True, 60
    floor()
    chute, brick = hopper(maximum=3)
    brick.data.materials.append(clay := bpy.data.materials.new("Clay"))
    crate(x=5)
    api.check()
    before = authored_state()
    assert np.array(instance_colors(chute, 60)) == approx(np.array([clay.diffuse_color[:3]] * 3))
    cache, scene.drawbar.merging.use_debug_colors = player_of(scene).cache, True
    assert np.array(instance_colors(chute, 5)) == approx(np.array([clay.diffuse_color[:3]] * 3))
    assert np.array(instance_colors(chute, 60)) == approx(np.array([group_color(1)] * 3))
    drawn = picture()
    tints = drawn.frames[drawn.layers["merged_groups"].strokes["ends"]["slot"].astype(int).ravel(), 3]
    assert tints[tints[:, 3] > 0, :3] ** 2.2 == approx(np.array([group_color(1)] * 24), abs=1e-5)
    assert points(drawn, "merged_groups")[tints[:, 3] > 0].mean(0) == approx((5, 0, 0.5), abs=1e-3)
    assert player_of(scene).cache is cache and authored_state() == before and brick.data.materials[:] == [clay]


def test_the_dump_truck_is_loaded_hauls_its_rocks_merged_and_tips_them_out(scene):
    api.add_example("dump_truck")
    assert api.check() == []
    feed, bed = scene.objects["Feed"], scene.objects["Bed"]

    def rocks_at(frame):
        """The reading, and which of them are in the bed."""
        reading = api.emitter_reading(feed, frame)
        x, y, z, _ = np.linalg.inv(matrix_at(bed, frame)) @ np.insert(reading.poses[:, :3], 3, 1, 1).T
        return reading, (x > -2.8) & (x < 1.8) & (np.abs(y) < 1.2) & (z > 1.4)

    hauling = 1 + 16 * 24
    rocks, aboard = rocks_at(hauling)
    assert rocks.count == 240 and aboard.sum() > 220 and (rocks.merged_groups[aboard] > 1).mean() > 0.8
    assert api.vehicle_reading(scene.objects["Truck"], hauling).speed == approx(3, abs=0.1)
    empty, loaded = (api.joint_reading(scene.objects["Tipping Ram"], frame).controller_force for frame in (25, hauling))
    assert loaded > 3 * empty

    scene.drawbar.merging.use_debug_colors = True
    shown = instance_colors(feed, hauling)
    for group in set(rocks.merged_groups.tolist()) - {0}:
        assert sum(np.allclose(color, group_color(group)) for color in shown) >= (rocks.merged_groups == group).sum()

    rocks, left = rocks_at(scene.frame_end)
    assert not left.any() and np.median(rocks.poses[aboard, 0]) == approx(8, abs=1.5)
    assert rocks.poses[:, 2].min() > 0.05 and matrix_at(bed, scene.frame_end)[2, 0] > 0.7
