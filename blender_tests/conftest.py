import bpy
import drawbar
import pytest

collect_ignore = ["gui"]


@pytest.fixture(autouse=True)
def scene(capfd):
    drawbar.register()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.frame_end = 25
    yield bpy.context.scene
    # Blender prints what a handler raises, and carries on.
    output = capfd.readouterr()
    assert "Traceback" not in output.out + output.err, output.out + output.err
