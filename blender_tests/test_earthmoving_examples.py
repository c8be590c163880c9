import numpy as np
import pytest
from drawbar import api
from pytest import approx
from stage import matrix_at


def frame_at(seconds):
    return 1 + round(24 * seconds)


def rise(start, now, xs, ys):
    return np.array([[now.height_at(x, y) - start.height_at(x, y) for y in ys] for x in xs])


def assert_no_soil_is_lost(start, end, moved):
    assert end.lost_mass == 0
    assert end.ground_mass + end.particle_mass == approx(start.ground_mass, abs=1e-4 * moved)


def test_the_excavator_digs_a_trench_and_heaps_the_spoil_beside_it(scene):
    api.add_example("excavator")
    assert api.check() == []
    terrain, bucket = scene.objects["Terrain"], scene.objects["Bucket"]
    start, end = (api.terrain_reading(terrain, frame) for frame in (1, scene.frame_end))
    along = np.arange(7.6, 9.5, 0.2)
    assert rise(start, end, along, (0,)) == approx(-0.9, abs=0.15)
    assert rise(start, end, along, (-0.3, 0.3)).max() < -0.6  # spilt soil gathers at the foot of the walls
    assert rise(start, end, along, (-1.1, 1.1)).min() > -0.1
    assert rise(start, end, along, np.arange(2.5, 4.5, 0.2)).max() > 0.7

    # The bucket holds a cubic metre, and loses only its heaped top while the house slews.
    lifted, swung = (
        np.array([api.shovel_reading(bucket, frame_at(seconds + 13.6 * index)).load for index in range(3)])
        for seconds in (10, 11.4)
    )
    assert ((lifted > 700) & (lifted < 2000)).all() and (swung > 0.8 * lifted).all()
    assert end.particle_mass < 0.02 * swung[-1]
    assert_no_soil_is_lost(start, end, swung.sum())

    stance = matrix_at(scene.objects["Undercarriage"], scene.frame_end)
    assert stance[:3, 3] == approx((2, 0, 0), abs=0.25) and stance[2, 2] > 0.999


def test_the_bulldozer_pushes_up_a_heap_and_leaves_windrows_and_ruts(scene):
    api.add_example("bulldozer")
    assert api.check() == []
    terrain, tractor = scene.objects["Terrain"], scene.objects["Tractor"]
    start, end = (api.terrain_reading(terrain, frame) for frame in (1, scene.frame_end))
    pushed = [api.terrain_reading(terrain, frame_at(seconds)).particle_mass for seconds in (2, 3, 4, 6)]
    assert pushed == sorted(pushed) and pushed[-1] > 3000

    bank = np.arange(7, 9.5, 0.25)
    assert rise(start, end, bank, (-1, 0, 1)).max() < -0.15
    for side in (-1, 1):
        assert rise(start, end, bank, side * np.arange(1.7, 2.6, 0.1)).max(1).mean() > 0.08
    assert rise(start, end, np.arange(12, 15, 0.2), (-1, 0, 1)).max(0).min() > 0.4
    left, between, right = rise(start, end, (0.5, 1, 1.5, 2), (1, 0, -1)).T
    assert max(*left, *right) < -0.01 and between == approx(0, abs=0.002)
    assert_no_soil_is_lost(start, end, pushed[-1])

    furthest, last = (matrix_at(tractor, frame) for frame in (frame_at(12), scene.frame_end))
    assert furthest[0, 3] > 9 and last[0, 3] < furthest[0, 3] - 6 and last[2, 2] > 0.998


@pytest.mark.parametrize(("name", "chassis"), [("excavator", "Undercarriage"), ("bulldozer", "Tractor")])
def test_a_machine_in_centimetres_drives_off_with_its_rams_on_target(scene, name, chassis):
    scene.unit_settings.scale_length = 0.01
    api.add_example(name)
    assert not any(problem.is_error for problem in api.check())
    assert matrix_at(scene.objects[chassis], frame_at(1))[:3, 3] == approx((70, 0, 0), abs=15)
    rams = [obj for obj in scene.objects if obj.name.endswith(" Ram")]
    targets = [0.01 * ram.drawbar.joint.slide.target_position.position for ram in rams]
    assert any(targets) and [api.joint_reading(ram).position for ram in rams] == approx(targets, abs=0.005)
