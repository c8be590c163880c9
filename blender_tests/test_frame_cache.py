import gc
import sys
import threading
import time

import numpy as np
import pytest
from drawbar import api
from drawbar.addon.playback import cache_store, filling, frame_cache, player
from drawbar.addon.playback.player import player_of
from stage import cube, drawn_points, empty, floor, hang, key, matrices


def cache_of(scene):
    player_of(scene).sync()
    player_of(scene).drop_cache()
    return player_of(scene).ensure_cache()


def fill(cache, frame):
    deadline = time.monotonic() + 120
    while cache.fill_ahead(frame):
        assert time.monotonic() < deadline
        time.sleep(0.002)


def winch_and_pusher():
    wire, load = hang(speed=0)
    key(wire.drawbar.wire.route[0], "speed", {1: 0, 20: -1, 50: 1})
    pusher = cube("Pusher", (-3, 0, -5))
    api.add_body(pusher, "KINEMATIC")
    key(pusher, "location", {1: (-3, 0, -5), 60: (1, 0, -5)})
    return wire, load


def test_a_thread_fills_the_cache_with_the_same_bits(scene):
    winch_and_pusher()
    frames, threads = np.arange(1, 61), set()
    cache = cache_of(scene)
    cache.advance_to(60)
    expected = cache.poses_at(frames, 0)

    cache = cache_of(scene)
    cache.rig.gauges["thread"] = lambda _: threads.add(threading.current_thread())
    cache.fill_ahead(60)
    cache.advance_to(5)  # takes over from the thread
    fill(cache, 60)
    assert cache.steps == 590
    assert threads - {threading.main_thread()}
    assert (cache.poses_at(frames, 0) == expected).all()


def test_an_edit_stops_the_thread(scene):
    floor()
    api.add_body(crate := cube(location=(0, 0, 2)), "DYNAMIC")
    scene.frame_end = 100_000
    cache = cache_of(scene)
    assert player_of(scene).fill_ahead()
    crate.location.z = 3
    player_of(scene).sync()
    assert not filling.is_running(cache._step_ahead)


def many_bodies(scene, count=300):
    scene.use_gravity = False
    objects = [empty(location=(index, 0, 0)) for index in range(count)]
    for obj in objects:
        api.add_body(obj, "DYNAMIC").velocity = (0, 1, 0)
    return objects


def test_frames_beyond_the_memory_limit_play_and_bake(scene):
    objects = many_bodies(scene)[::100]
    scene.drawbar.cache_memory = 1
    frames = [25, 3.5, 12]
    played = matrices(objects, frames)
    store = player_of(scene).cache.store
    assert store.memory_bytes <= 2**20 < store.disk_bytes
    assert played[:, 0, 1, 3] == pytest.approx((np.array(frames) - 1) / 24, abs=1e-6)
    api.bake()
    assert matrices(objects, frames) == pytest.approx(played, abs=1e-5)


@pytest.mark.parametrize("example", ["crane", "dump_truck"])
def test_lines_and_soil_go_to_disk_too(scene, monkeypatch, example):
    api.add_example(example)
    scene.drawbar.warm_up = 0
    drawn = [obj for obj in scene.objects if any(each.type == "NODES" for each in obj.modifiers)]
    expected = [drawn_points(obj, frame) for frame in (4, 2) for obj in drawn]
    for module in (frame_cache, player):
        monkeypatch.setattr(module, "memory_limit", lambda _: 0)
    store = cache_of(scene).store
    for points, (frame, obj) in zip(expected, ((frame, obj) for frame in (4, 2) for obj in drawn), strict=True):
        assert np.array_equal(drawn_points(obj, frame), points)
    assert store.memory_bytes == 0 < store.disk_bytes


def test_beyond_the_limit_readings_are_the_same_and_frames_take_next_to_no_memory(scene, monkeypatch):
    api.add_example("crane")
    scene.frame_end, objects = 200, scene.objects

    def readings():
        wire = api.wire_reading(objects["Hoist Wire"], 9)
        return wire.tensions.tolist(), wire.winches, api.joint_reading(objects["Slew"], 9).position

    expected = readings()
    for module in (frame_cache, player):
        monkeypatch.setattr(module, "memory_limit", lambda _: 0)
    cache = cache_of(scene)
    assert readings() == expected
    cache.advance_to(40)
    before = sys.getallocatedblocks()
    cache.advance_to(200)
    gc.collect()
    assert sys.getallocatedblocks() - before < 5 * 160


def test_lowering_the_limit_frees_memory(scene):
    many_bodies(scene)
    scene.frame_set(25)
    assert player_of(scene).cache.store.memory_bytes > 2**20
    scene.drawbar.cache_memory = 1
    scene.frame_set(24)
    assert player_of(scene).cache.store.memory_bytes <= 2**20


def test_a_full_disk_is_a_problem_of_the_scene(scene, monkeypatch):
    many_bodies(scene)
    scene.drawbar.cache_memory = 1
    usage = cache_store.shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(cache_store.shutil, "disk_usage", lambda _: usage)
    scene.frame_set(25)
    assert "Raise the limit, or make room" in api.check()[0].message
    scene.drawbar.cache_memory = 100
    scene.frame_set(24)
    assert not api.check()
