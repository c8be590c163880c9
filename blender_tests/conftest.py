import os
import sys

import bpy
import drawbar
import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("repeatable")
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


def pytest_sessionfinish(session, exitstatus):
    session.config.exit_status = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """bpy 4.5 hangs at exit if anything still holds on to it, as the test libraries sometimes do."""
    if bpy.app.version < (5, 0) and hasattr(config, "exit_status"):
        sys.stdout.flush()
        os._exit(config.exit_status)
