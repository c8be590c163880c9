"""What the overlays draw, read back as points in the world."""

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.overlays.measurements import FULL_LENGTH
from drawbar.addon.overlays.picture import picture_of
from drawbar.addon.playback.player import player_of
from sightings import picture, points
from stage import G, add, cube, floor, hang, position_at, select


@pytest.mark.parametrize("unit", [1, 0.01])
def test_shapes_and_centres_ride_on_a_mirrored_body_as_it_falls(scene, unit):
    scene.unit_settings.scale_length = unit
    box = cube(scale=(-2, 1, 3), rotation_euler=(0.3, 0.4, 0.5))
    for vertex in box.data.vertices:
        vertex.co.x += 1
    api.add_body(box)
    drawn = picture(20)
    corners = np.array([box.matrix_world @ vertex.co for vertex in box.data.vertices])
    assert corners[:, 2].max() < 0
    gaps = np.linalg.norm(points(drawn, "shapes")[:, None] - corners, axis=2)
    assert max(gaps.min(0).max(), gaps.min(1).max()) < 1e-3
    assert points(drawn, "centers")[0] == pytest.approx(corners.mean(0), abs=1e-3)


def test_only_what_is_selected_and_visible_is_drawn_and_each_switch_works(scene):
    first, second, shown = cube("First"), add("uv_sphere", location=(5, 0, 0)), scene.drawbar.overlays
    api.add_joint("HINGE", first, second)
    select(first)
    assert points(picture(), "shapes")[:, 0].max() == 0.5
    assert len(points(picture(), "joints"))
    shown.scope = "ALL"
    assert points(picture(), "shapes")[:, 0].max() == pytest.approx(6)
    second.hide_set(True)
    assert points(picture(), "shapes")[:, 0].max() == 0.5
    for name in ("shapes", "centers", "joints"):
        setattr(shown, f"show_{name}", False)
        assert name not in picture().layers
    shown.enabled = False
    assert picture() is None


def test_a_sliders_stops_are_where_it_comes_to_rest(scene):
    box = cube(location=(0, 0, 4))
    joint = api.add_joint("PRISMATIC", box)
    joint.drawbar.joint.slide.range.enabled, joint.drawbar.joint.slide.range.lower = True, -1.5
    assert points(picture(25), "joints")[:, 2].min() == pytest.approx(position_at(box, 25)[2], abs=1e-3) == 2.5


def test_tension_is_red_at_the_weight_that_hangs(scene):
    hang(mass=2000)
    scene.drawbar.overlays.show_tension = True
    drawn = picture(25)
    assert float(dict(drawn.rows)["Red tension"][:-2].replace(",", "")) == pytest.approx(2000 * G, rel=0.03)
    assert np.ptp(points(drawn, "tension")[:, 2]) > 4


def test_contacts_are_at_a_boxs_corners_and_their_arrows_add_up_to_its_weight(scene):
    floor()
    api.add_body(cube(location=(3, 0, 0.5)), mass=100)
    picture(20)
    shown = scene.drawbar.overlays
    shown.show_contacts, shown.show_forces, shown.full_force = True, True, 100 * G
    drawn = picture(20)
    assert np.abs(points(drawn, "contacts") - (3, 0, 0)) == pytest.approx(np.tile((0.5, 0.5, 0), (8, 1)), abs=2e-3)
    reach = np.diff(points(drawn, "forces", 1.0).reshape(-1, 2, 3), axis=1).sum((0, 1))
    assert reach == pytest.approx((0, 0, FULL_LENGTH), abs=0.5)


def test_statistics_show_for_frames_that_were_cached_without_them(scene):
    floor()
    api.add_body(cube(location=(0, 0, 0.5)))
    assert picture(20).rows == []
    scene.drawbar.overlays.show_statistics = True
    rows = dict(picture(10).rows)
    assert (rows["Bodies"], rows["Contacts"]) == ("2", "1 with 4 points")


@pytest.mark.parametrize(("example", "layers"), [("crane", {"routes"}), ("bulldozer", {"wheels", "shovels"})])
def test_the_examples_have_their_overlays_even_once_their_objects_are_deleted(scene, example, layers):
    api.add_example(example)
    scene.drawbar.overlays.scope = "ALL"
    api.check()
    drawn = picture_of(bpy.context, player_of(scene))
    assert all(len(points(drawn, name)) and np.isfinite(points(drawn, name)).all() for name in layers)
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.view_layer.update()
    assert not any(len(layer.strokes) for layer in picture_of(bpy.context, player_of(scene)).layers.values())
