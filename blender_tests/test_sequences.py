import pytest
from sequences import run_sequence
from small_rigs import RIGS


@pytest.mark.parametrize("seed", range(2 * len(RIGS)))
def test_whatever_the_user_does_the_scene_and_its_motion_come_back(seed, tmp_path):
    run_sequence(seed, tmp_path)
