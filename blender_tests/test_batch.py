"""Overrides, checkpoints, sweeps and plots. Commands run in this process wherever no kill or crash is involved."""

import csv
import json
import math
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.batch import checkpoints
from drawbar.addon.batch.assignments import parse_assignment, parse_variation
from drawbar.addon.batch.overrides import apply_overrides
from drawbar.addon.cli import execute
from drawbar.addon.formats.compressed import is_cut_short
from drawbar.addon.playback.frame_cache import FrameCache
from drawbar.addon.playback.player import player_of
from drawbar.addon.plots.columns import read_columns
from drawbar.addon.translate import translate
from earthworks import dozing
from hopper import hopper
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from stage import G, cube, curves, drawn_points, hang, key, position_at

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")


@pytest.fixture
def drawbar(capfd):
    def run(*words):
        capfd.readouterr()
        return execute(list(map(str, words))), *capfd.readouterr()

    return run


def start(*words, **options):
    command = [sys.executable, "-m", "drawbar.addon.cli", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def saved(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def override(*texts):
    return [str(note) for note in apply_overrides(bpy.context.scene, map(parse_assignment, texts))]


@pytest.fixture
def pushed(tmp_path):
    """10 N on a block that also falls."""
    api.add_body(cube("Block.001"), "DYNAMIC", mass=1).force = (10, 0, 0)
    return saved(tmp_path / "pushed é.blend")


def test_any_kind_of_property_can_be_set_by_a_short_or_a_full_path(scene):
    block, base = cube("Block.001"), cube("Block")
    body, material = api.add_body(block, "DYNAMIC"), api.add_material(name="Ice")
    joint = api.add_joint("HINGE", block, name="Pin").drawbar.joint
    scene["gain"] = 1.0
    key(joint.turn.target_speed, "speed", {1: 0.0, 9: 5.0})
    notes = override(
        "Block.001.mass=1e3",
        'bpy.data.objects["Block.001"].drawbar.body.velocity = (1, -2, 3)',
        "Block.001.body.shapes[0].material=Ice",
        "Block.001.lock_rotation.y=on",
        "Block.001.motion=kinematic",
        "objects['Block'].rotation_euler[2]=90deg",
        "Pin.base=Block",
        "Pin.turn.target_speed.speed=-2",
        "Ice.friction=0.03",
        "steps_per_second=480",
        "scene.render.fps=50",
        'scene["gain"]=2.5',
        "gravity.z=-1.62",
    )
    scene.frame_set(5)
    assert (body.mass, body.use_mass, body.velocity[:], body.motion) == (1000, True, (1, -2, 3), "KINEMATIC")
    assert (body.shapes[0].material, joint.base, joint.turn.target_speed.speed) == (material, base, -2)
    assert (scene.drawbar.steps_per_second, scene.render.fps, scene["gain"]) == (480, 50, 2.5)
    assert (base.rotation_euler.z, material.drawbar.friction, scene.gravity.z) == approx((math.pi / 2, 0.03, -1.62))
    assert any(note.endswith("are muted, so that the value holds.") for note in notes)
    assert any("no effect while drawbar.joint.turn.target_speed.enabled is off" in note for note in notes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Cube.mas=1", "Is it mass"),
        ("Cueb.mass=1", "Is it Cube"),
        ("Cube.mass=-1", "out of range"),
        ("Cube.mass=nan", "out of range"),
        ("Cube.mass=1,5", "not a number"),
        ("Cube.mass=__import__('os')", "not a number"),
        ("Cube.velocity=1,2", "takes 3 values"),
        ("Cube.velocity[3]=1", "has no property"),
        ("Cube.motion=flying", "Choose from DYNAMIC"),
        ("Cube.parent=Nobody", "no object named"),
        ("steps_per_second=99.5", "not a whole number"),
    ],
)
def test_a_bad_override_is_refused_and_not_clamped(text, words):
    api.add_body(cube())
    with pytest.raises(api.ModelError, match=words):
        override(text)


@given(st.text('0123456789:,.-e()[]"= a', max_size=14))
def test_any_list_of_values_is_read_or_refused(text):
    try:
        assert all(parse_variation(f"a={text}").values)
    except ValueError as error:
        assert "Write" in str(error) or "limit" in str(error)


def test_ranges_are_exact_and_brackets_keep_their_commas():
    assert parse_variation('objects["a=b"].x=0.1:0.3:0.1, (1,2), "c,d"') == (
        'objects["a=b"].x',
        ["0.1", "0.2", "0.3", "(1,2)", '"c,d"'],
    )


def test_a_bake_takes_overrides_and_a_script_and_writes_a_table_and_plots(pushed, drawbar, tmp_path):
    output, table, script = tmp_path / "out.blend", tmp_path / "out.csv", tmp_path / "lift.py"
    script.write_text('api.add_callback("START", lambda run: setattr(run.body("Block.001"), "velocity", (0, 3, 0)))')
    options = ("--record", "Block.001:position", "--csv", table, "--plot", tmp_path / "a.png", "--json")
    status, out, _ = drawbar("bake", pushed, "-o", output, "--set", "Block.001.mass=4", "--script", script, *options)
    assert status == 0
    assert json.loads(out.splitlines()[-1])["readings"]["Block.001 Position.z"]["min"] == approx(-G / 2)
    assert [float(cell) for cell in rows_of(table)[-1].values()] == approx([1, 25, 10 / 4 / 2, 3, -G / 2])
    pixels = np.array(bpy.data.images.load(str(tmp_path / "a.png")).pixels).reshape(-1, 4)[:, :3]
    assert (np.abs(pixels - np.array([0xD5, 0x5E, 0]) / 255).max(1) < 0.05).sum() > 300

    assert drawbar("bake", output, "-o", output, "--set", "Block.001.location.x=7", *options)[0] == 0
    assert position_at(bpy.data.objects["Block.001"], 25) == approx((8.25, 0, -G / 2))
    assert len(rows_of(table)[0]) == 5
    assert drawbar("plot", table, "-o", tmp_path / "b.svg", "-x", "*.x", "-y", "*.z", "--title", "<&>")[0] == 0
    texts = [each.text for each in ElementTree.parse(tmp_path / "b.svg").iter() if each.tag.endswith("text")]
    assert {"<&>", "Block.001 Position.x [m]", "Block.001 Position.z [m]", "-4", "8.0"} <= set(texts)
    assert "ends in .csv" in drawbar("record", pushed, "-o", pushed)[2]
    assert "nothing to record" in drawbar("record", pushed, "-o", table)[2]


@pytest.mark.parametrize(
    "content",
    [
        b"time [s],'=F [N],note\n0,1.5,a\n1,-2,\n",
        '\ufeffA title\r\n\r\n"time [s]";"\'=F [N]"\r\n0;1,5\r\n1;-2\r\n;\r\n'.encode(),
        "time [s]\t'=F [N]\n0\t1.5\n1\t-2E0\n".encode("utf-16"),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    columns = [(each.name, each.unit, each.values.tolist()) for each in read_columns(tmp_path / "t.csv")]
    assert columns == [("time", "s", [0, 1]), ("=F", "N", [1.5, -2])]


def _kicked_load():
    wire, load = hang(speed=-0.5)
    load.drawbar.body.impulse = (500, 0, 0)
    key(load.drawbar.body, "use_impulse", {1: False, 3: True})
    key(load.drawbar.body, "force", {1: (0, 0, 0), 25: (0, 900, 0)})
    api.add_probe(wire, "TENSION")


def _flattened(value):
    if isinstance(value, dict):
        return [_flattened(item) for item in value.values()]
    if isinstance(value, list | tuple):
        return list(map(_flattened, value))
    return np.asarray(value).tobytes()


@pytest.mark.parametrize("build", [_kicked_load, dozing, hopper])
def test_a_checkpoint_goes_on_to_the_same_bits(scene, tmp_path, build):
    build()
    api.add_probe(None, "ENERGY")
    player = player_of(scene)
    player.sync()
    first, second = (FrameCache(translate(scene, player.rig.blocks)) for _ in range(2))
    first.step_to(137)
    checkpoints.save_checkpoint(tmp_path / "c", first, player.digest)
    checkpoints.load_checkpoint(tmp_path / "c", second, player.digest)

    def all_that_is_baked(cache):
        cache.advance_to(25)
        return _flattened(
            [
                cache.poses_at(np.arange(1, 26)),
                dict(cache.recorder.recording()),
                [cache.lines.row(obj, frame, 24) for obj in cache.rig.lines for frame in range(25)],
                [history.recording(range(25))[2:] for history in cache.terrains.histories.values()],
                [cache.instances.rows(obj, range(25)) for obj in cache.rig.emitters],
            ]
        )

    assert second.steps == 137
    assert all_that_is_baked(second) == all_that_is_baked(first)


@posix_only
def test_a_killed_bake_damages_nothing_and_resumes_exactly(scene, drawbar, tmp_path):
    _kicked_load()
    scene.frame_end = 250
    rig, output, checkpoint = saved(tmp_path / "rig.blend"), tmp_path / "out.blend", tmp_path / "out.blend.checkpoint"
    output.write_bytes(b"an earlier result")
    original, words = rig.read_bytes(), ("bake", rig, "-o", output, "--json", "--csv", tmp_path / "out.csv")
    with start(*words, "--checkpoint-every", 0.01) as process:
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert (rig.read_bytes(), output.read_bytes()) == (original, b"an earlier result")
    stored = checkpoint.read_bytes()

    def result(*more):
        status, out, errors = drawbar(*words, *more)
        assert (status, checkpoint.exists()) == (0, False)
        keys = [[point.co[:] for point in curve.keyframe_points] for curve in curves(bpy.data.objects["Load"])]
        baked = (keys, drawn_points(bpy.data.objects["Wire"], 200).tolist(), (tmp_path / "out.csv").read_bytes())
        return json.loads(out.splitlines()[-1])["resumed_frame"], errors, baked

    frame, errors, resumed = result()
    assert 1 <= frame < 250
    assert f"Resuming from frame {frame}" in errors
    checkpoint.write_bytes(stored[: len(stored) // 2])
    frame, errors, whole = result()
    assert (frame, "is damaged" in errors, whole) == (None, True, resumed)
    checkpoint.write_bytes(stored)
    assert "settings have changed" in result("--set", "frame_end=200", "--set", "steps_per_second=24")[1]


@posix_only
@pytest.mark.parametrize("compress", [False, True])
def test_a_full_disk_is_reported_and_earlier_files_stay_whole(pushed, drawbar, tmp_path, compress):
    import resource

    pushed.unlink()
    bpy.ops.wm.save_as_mainfile(filepath=str(pushed), compress=compress)
    table, output, plot = (tmp_path / name for name in ("out.csv", "out.blend", "out.svg"))
    probes = ("--record", "Block.001:position", "--every-step")
    assert drawbar("bake", pushed, "-o", output, "--csv", table, "--plot", plot, *probes)[0] == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert before[output].startswith(b"BLENDER") != compress
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for path, words in {
        output: ("bake", pushed, "--checkpoint-every", 1e-6),
        table: ("record", pushed, *probes),
        plot: ("plot", table),
    }.items():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))  # past it, writing fails as on a full disk
        try:
            status, _, errors = drawbar(*words, "-o", path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert status == 1
        assert f"error: {path}: it cannot be written" in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_sweep_goes_on_past_a_failure_and_a_rerun_skips_what_is_finished(pushed, drawbar, tmp_path):
    table = tmp_path / "results.csv"
    words = ("sweep", pushed, "-o", table, "--record", "Block.001:position.x", "--json")
    status, out, errors = drawbar(*words, "--vary", "Block.001.mass=0,2")
    failed, done = rows_of(table)
    assert (status, failed["status"], done["status"]) == (1, "failed", "ok")
    assert "Block.001: mass is 0" in failed["message"]
    assert failed["message"] in errors
    assert float(done["Block.001 Position X final [m]"]) == approx(10 / 2 / 2)
    assert len(rows_of(tmp_path / done["csv"])) == 25
    status, out, _ = drawbar(*words, "--vary", "Block.001.mass=2.0")
    assert (status, json.loads(out.splitlines()[-1])["skipped"]) == (0, 1)
    assert rows_of(table) == [done | {"variant": "1"}]
    assert "Is it mass" in drawbar(*words, "--vary", "Block.001.mas=1,2")[2]
    assert "nothing in it is random" in drawbar(*words, "--seeds", "1-3")[2]
    assert "the limit is 100,000" in drawbar(*words, "--vary", "a=1:1000", "--vary", "b=1:101")[2]


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_sweep_of_seeds_runs_on_a_cluster_of_two_workers(drawbar, tmp_path):
    distributed = pytest.importorskip("distributed")
    hopper()
    rig, table = saved(tmp_path / "hopper.blend"), tmp_path / "results.csv"
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "processes": False}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        status, _, errors = drawbar(
            "sweep", rig, "-o", table, "--seeds", "1-2", "--scheduler", cluster.scheduler_address
        )
        assert [worker.state.executed_count > 0 for worker in cluster.workers.values()] == [True, True]
    assert status == 0, errors
    first, second = rows_of(table)
    assert first["Energy final [J]"] != second["Energy final [J]"]
    drawbar("record", rig, "-o", tmp_path / "alone.csv", "--seed", 2, "--record", "energy")
    assert (tmp_path / second["csv"]).read_bytes() == (tmp_path / "alone.csv").read_bytes()


def test_a_compressed_file_is_known_to_be_cut_wherever_it_ends(tmp_path):
    whole, cut = tmp_path / "whole.blend", tmp_path / "cut.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(whole), compress=True)
    content = whole.read_bytes()
    assert not is_cut_short(whole)
    for end in (*range(40), *range(40, len(content), 997), *range(len(content) - 60, len(content))):
        cut.write_bytes(content[:end])
        assert is_cut_short(cut), end
    cut.write_bytes(content[:100] + content[200:])
    assert is_cut_short(cut)
