"""States in archives: exact ones resume to the bit, and portable ones closely."""

import numpy as np
import pytest
from drawbar.addon.archive import exact
from drawbar.archive import Archive, ArchiveError, Run, read_archive, write_archive
from drawbar.solver import Hinge, Model, TargetSpeed
from rigs import STEP, Z_TO_Y, G, ball, box, floor
from test_mixed_scenes import scene


@pytest.fixture(autouse=True)
def own_key(tmp_path, monkeypatch):
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "here"))


def saved(archive, folder):
    write_archive(archive, folder / "run.drawbar")
    return read_archive(folder / "run.drawbar")


def bits(run):
    emitted = (run.simulation.emitter(each).poses() for each in run.model.emitters)
    wires = (run.simulation.wire(each).points for each in run.model.wires)
    return b"".join(array.tobytes() for array in (run.simulation.poses(), *emitted, *wires))


@pytest.mark.parametrize("seed", [6, 9, 22, 25, 40, 46])
def test_a_saved_state_resumes_to_the_same_bits(seed, tmp_path):
    run = Run(Archive(model=scene(seed)[0]))
    run.step(150)
    resumed = Run(saved(run.to_archive(), tmp_path))
    assert (resumed.state_used, resumed.steps, resumed.problems) == ("EXACT", 150, [])
    portable = Run(read_archive(tmp_path / "run.drawbar"), state="PORTABLE")
    count = len(run.model.bodies)
    assert portable.simulation.poses()[:count, :3] == pytest.approx(run.simulation.poses()[:, :3], abs=1e-9)
    for each in (run, resumed, portable):
        each.step(60)
    assert bits(resumed) == bits(run)
    assert portable.time == pytest.approx(run.time)


@pytest.fixture
def halfway(tmp_path):
    paddle = box((1, 0.1, 0.1), name="Paddle", position=(3, 0, 1))
    hinge = Hinge(body=paddle, position=(3, 0, 1), orientation=Z_TO_Y, target_speed=TargetSpeed(speed=20))
    bodies = [floor(), box(position=(-3, 0, 0.5)), ball(position=(0, 0, 9), velocity=(1, 0, 0)), paddle]
    run = Run(Archive(model=Model(bodies=bodies, joints=[hinge])))
    run.step(120)
    return run, saved(run.to_archive(), tmp_path)


def assert_goes_on_closely(run, archive, reason):
    with pytest.raises(ArchiveError, match=reason):
        Run(archive, state="EXACT")
    resumed = Run(archive)
    assert resumed.state_used == "PORTABLE"
    assert reason in resumed.problems[0].message
    run.step(120)
    resumed.step(120)
    # A velocity is that of the middle of the last step, so a falling body lacks half a step's gain.
    lag = 1.01 * G * STEP / 2 * 120 * STEP
    assert resumed.simulation.poses()[:, :3] == pytest.approx(run.simulation.poses()[:, :3], abs=lag)
    assert np.abs((resumed.simulation.poses() * run.simulation.poses())[:, 3:].sum(1)) == pytest.approx(1, abs=1e-4)


def test_the_state_of_another_release_goes_on_from_its_portable_part(halfway, tmp_path):
    run, archive = halfway
    state = archive.state.exact
    state.solver, state.arrays = "another", {"state.unknown": np.full(64, 255, np.uint8)}
    state.checksum = exact._checksum(state)
    assert_goes_on_closely(run, saved(archive, tmp_path), "another release")


def test_an_edited_model_does_not_get_the_exact_state(halfway):
    run, archive = halfway
    archive.model.bodies[1].mass = 5.0
    assert_goes_on_closely(run, archive, "model has been changed")


def test_edited_arrays_never_reach_the_solver_even_with_a_new_checksum(halfway, tmp_path):
    run, archive = halfway
    state = archive.state.exact
    max(state.arrays.values(), key=len)[:] = 127
    with pytest.raises(ArchiveError, match="checksum"):
        Run(archive, trust=True)
    state.checksum = exact._checksum(state)
    assert_goes_on_closely(run, saved(archive, tmp_path), "not trusted")


def test_a_state_from_elsewhere_is_exact_once_it_is_trusted(halfway, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "elsewhere"))
    assert [Run(halfway[1], trust=trust).state_used for trust in (False, True)] == ["PORTABLE", "EXACT"]


def test_a_state_that_does_not_fit_its_model_is_refused(halfway):
    halfway[1].model.bodies.append(ball())
    with pytest.raises(ArchiveError, match="does not fit its model"):
        Run(halfway[1])
