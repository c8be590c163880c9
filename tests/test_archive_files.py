"""The archive as a file: what people make of it, what is refused, and the command that runs it."""

import codecs
import csv
import json
import random
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from archive_edits import edited, pack, unpack
from drawbar.archive import Archive, ArchiveError, Control, Run, read_archive, write_archive
from drawbar.solver import DrawbarError, Model, Probe
from pytest import approx
from rigs import G, ball
from test_mixed_scenes import scene

_PAGE = (Path(__file__).parents[1] / "docs" / "file-formats.md").read_text("utf-8")
ROTOR = re.search(r"```json\n(.*?)```", _PAGE, re.DOTALL)[1]


@pytest.fixture
def mixed(tmp_path):
    run = Run(Archive(model=scene(6)[0], step_count=48))
    run.step(4)
    write_archive(run.to_archive(), tmp_path / "mixed.drawbar")
    return tmp_path / "mixed.drawbar"


def rewritten(path):
    copy = path.parent / "copy.drawbar"
    write_archive(read_archive(path), copy)
    return copy.read_bytes()


def test_the_documented_archive_does_what_the_page_says(tmp_path):
    (tmp_path / "rotor.json").write_text(ROTOR)
    run = Run(read_archive(tmp_path / "rotor.json"))
    run.step(run.steps_left)
    assert run.simulation.joint(run.model.joints[0]).axis("turn").position == approx(0.5 * 1 + 0.5 * 3, abs=0.01)


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "utf-16-be")]
)
def test_a_document_from_any_editor_reads_like_a_clean_one(tmp_path, mark, encoding):
    text = ROTOR.replace("Rotor", "Läufer")
    (tmp_path / "clean.json").write_bytes(text.encode())
    (tmp_path / "saved.json").write_bytes(mark + f"\n{text}".replace("\n", "\r\n").encode(encoding))
    assert rewritten(tmp_path / "saved.json") == rewritten(tmp_path / "clean.json")


def test_it_reads_the_same_unpacked_and_zipped_again(mixed, tmp_path):
    shutil.unpack_archive(mixed, tmp_path / "folder", "zip")
    zipped = Path(shutil.make_archive(tmp_path / "again", "zip", tmp_path, "folder"))
    for path in (mixed, tmp_path / "folder", tmp_path / "folder" / "archive.json", zipped):
        assert rewritten(path) == mixed.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2, "unheard_of": 1', "a newer Drawbar wrote it"),
        ('"version": 1', '"version": "1"', "Give a whole number"),
        ("drawbar-archive", "gltf", "no Drawbar archive"),
        ('"size"', '"sise"', r"model\.bodies\[0\]\.shapes\[0\] has the unknown field 'sise'. Did you mean 'size'"),
        ('"Box"', '"Simulation"', "unknown type 'Simulation'"),
        ('"$ref": "Rotor"', '"$ref": "Stator"', "refers to 'Stator'"),
        ("[1, 0.1, 0.1]", "[1, 0.1]", "Give a list of 3"),
        ("set_target_speed", "__init__", "has the call '__init__'"),
        ('"steps": [120]', '"steps": [120, 130]', "a row of speed for each of its 2 steps"),
        ("[120]", '{"$array": "../steps.npy"}', "missing from its folder"),
        ("240,", "240", "line 5 of its archive.json is not JSON"),
        ("240", "100000001", "step_count"),
        ("240", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_document_is_refused_with_the_place_and_the_cause(tmp_path, old, new, cause):
    np.save(tmp_path / "steps.npy", [120])
    path = tmp_path / "inside" / "rotor.json"
    path.parent.mkdir()
    path.write_text(ROTOR.replace(old, new))
    with pytest.raises(ArchiveError, match=rf"rotor\.json.*{cause}"):
        read_archive(path)


def test_a_file_that_is_cut_short_or_damaged_is_refused_or_unharmed(mixed):
    content, dice = mixed.read_bytes(), random.Random(1)
    for length in (0, 1, 30, len(content) // 2, len(content) - 1):
        mixed.write_bytes(content[:length])
        with pytest.raises(ArchiveError, match=r"mixed\.drawbar"):
            read_archive(mixed)
    for place in dice.sample(range(len(content)), 30):
        mixed.write_bytes(content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :])
        try:
            again = rewritten(mixed)
        except ArchiveError:
            continue
        assert again == content


def test_pickles_and_files_that_unpack_to_far_more_are_refused(tmp_path):
    path = tmp_path / "rotor.drawbar"
    np.save(tmp_path / "a.npy", np.array([{}]), allow_pickle=True)
    document = json.loads(ROTOR.replace("[120]", '{"$array": "a.npy"}'))
    with pytest.raises(ArchiveError, match="plain numbers"):
        read_archive(pack(path, document, {"a.npy": (tmp_path / "a.npy").read_bytes()}))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("archive.json", b"{" + b" " * 2**26)
    with pytest.raises(ArchiveError, match="times its size"):
        read_archive(path)


def test_an_edited_archive_runs_or_is_refused_with_a_message(mixed):
    original, dice, ran = unpack(mixed), random.Random(0), 0
    for _ in range(40):
        document, members, _ = edited(*original, dice)
        try:
            Run(read_archive(pack(mixed, document, members))).step()
        except DrawbarError:
            continue
        ran += 1
    assert 0 < ran < 40


def test_a_write_that_is_refused_leaves_the_older_file(mixed):
    content, archive = mixed.read_bytes(), read_archive(mixed)
    archive.controls.append(Control(target=ball(), values={"force": [(0, 0, 1)]}))
    with pytest.raises(ArchiveError, match="not in the model"):
        write_archive(archive, mixed)
    assert mixed.read_bytes() == content


def run_without_blender(*arguments):
    code = "import runpy, sys; sys.modules['bpy'] = sys.modules['mathutils'] = None; "
    code += "runpy.run_module('drawbar.addon.cli', run_name='__main__')"
    command = [sys.executable, "-c", code, "run", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def test_the_command_runs_saves_and_resumes_without_blender(tmp_path):
    stone = ball(name="=Stone", position=(0, 0, 10))
    archive = Archive(
        model=Model(bodies=[stone]), step_count=240, probes=[Probe(reading="POSITION", subject=stone, component="Z")]
    )
    start, half, readings, poses = (tmp_path / name for name in ("a.drawbar", "b.drawbar", "z.csv", "poses.csv"))
    write_archive(archive, start)
    run_without_blender(start, "--seconds", 0.5, "-o", half, "--poses", poses)
    report = json.loads(run_without_blender(half, "--json", "--csv", readings).stdout.splitlines()[-1])
    whole = Run(archive)
    whole.step(240)
    assert (report["state"].upper(), report["steps"], report["time_s"]) == ("EXACT", 120, approx(1))
    assert report["bodies"][0]["position"] == whole.simulation.poses()[0, :3].tolist()
    for path, column, frames in ((poses, 4, range(1, 14)), (readings, 2, range(13, 26))):
        headings, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        table = np.array(rows, float)
        assert not headings[column].startswith("=")
        assert table[:, 1].tolist() == list(frames)
        assert table[:, column] == approx(10 - G / 2 * table[:, 0] ** 2, abs=1e-3)


def test_the_command_refuses_a_newer_file(tmp_path):
    (tmp_path / "new.json").write_text(ROTOR.replace('"version": 1', '"version": 2'))
    result = run_without_blender(tmp_path / "new.json")
    assert result.returncode == 1
    assert "Update Drawbar" in result.stderr
