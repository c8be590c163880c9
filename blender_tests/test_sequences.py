import bpy
import pytest
from drawbar import api
from sequences import Sequence, assert_nothing_dangles, run_sequence
from small_rigs import LAST, RIGS


@pytest.mark.parametrize("seed", range(2 * len(RIGS)))
def test_whatever_the_user_does_the_scene_and_its_motion_come_back(seed, tmp_path):
    run_sequence(seed, tmp_path)


@pytest.mark.parametrize("rig", RIGS[-4:], ids=lambda rig: rig.__name__)
def test_undoing_an_edit_that_made_drawbar_build_something_leaves_nothing_dangling(rig, scene):
    for edit in (*rig(), lambda _: setattr(bpy.context.scene.drawbar, "time_scale", 2)):
        bpy.context.scene.frame_set(LAST)
        bpy.ops.ed.undo_push()
        edit(3)
        bpy.ops.ed.undo_push()
        api.check()
        bpy.ops.ed.undo()
        assert_nothing_dangles()
        assert not [problem for problem in api.check() if problem.is_error]


def test_a_move_under_a_bake_counts_once_after_an_undo(tmp_path):
    sequence = Sequence(0, tmp_path)
    for name in ("bake", "scrub", "move", "bake", "undo", "move"):
        getattr(sequence, name)()
    api.clear_bake()
    assert bpy.data.objects["Box"].location.x == pytest.approx(0.5)
