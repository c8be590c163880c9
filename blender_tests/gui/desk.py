"""A mouse, a keyboard and a camera for a Blender window. Each action is a generator of pauses."""

import itertools
import os
import struct
import sys
import time
import traceback
from pathlib import Path

import bpy
import numpy as np

FOLDER = Path(__file__).parents[1]
longest_stall = 0.0
_mouse = {"x": 700, "y": 500}


def window():
    return bpy.context.window_manager.windows[0]


def area(kind):
    return next(each for each in window().screen.areas if each.type == kind)


def region(kind):
    return next(each for each in area(kind).regions if each.type == "WINDOW")


def move_to(x, y, pause=0.15):
    _mouse.update(x=int(x), y=int(y))
    window().event_simulate("MOUSEMOVE", "NOTHING", **_mouse)
    yield pause


def press(key, character=None, **modifiers):
    window().event_simulate(key, "PRESS", **_mouse, **modifiers, **({"unicode": character} if character else {}))
    yield 0.1
    window().event_simulate(key, "RELEASE", **_mouse, **modifiers)
    yield 0.1


def click(x, y):
    yield from move_to(x, y)
    yield from press("LEFTMOUSE")


def over_view(key, **modifiers):
    place = region("VIEW_3D")
    yield from move_to(place.x + place.width / 2, place.y + place.height / 2)
    yield from press(key, **modifiers)


def _is_over(operator):
    with bpy.context.temp_override(window=window(), area=area("PROPERTIES"), region=region("PROPERTIES")):
        if not bpy.ops.ui.copy_python_command_button.poll():
            return False
        bpy.ops.ui.copy_python_command_button()
    return bpy.context.window_manager.clipboard.startswith(f"bpy.ops.{operator}(")


def find_button(operator, is_at_edge=False):
    """Slides the mouse down the Properties editor until it rests on the operator's button."""
    place = region("PROPERTIES")
    columns = [place.x + x for x in ([place.width - 32] if is_at_edge else [place.width // 4, 3 * place.width // 4])]
    for y in range(place.y + place.height - 8, place.y, -14):
        for x in columns:
            yield from move_to(x, y, 0.01)
            if _is_over(operator):  # perhaps at its very edge, or on a busy machine still from the move before
                for nudge, column in itertools.product((-5, 5, 14), columns):
                    yield from move_to(column, y + nudge, 0.3)
                    if _is_over(operator):
                        return column, y + nudge
    raise AssertionError(f"no button for {operator}")


def click_button(operator, is_at_edge=False):
    x, y = yield from find_button(operator, is_at_edge)
    yield from click(x, y)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        yield 0.05


def screenshot(name):
    """From the virtual screen's own file, since Blender's screenshots are black there."""
    yield 0.8
    dump = (FOLDER / "Xvfb_screen0").read_bytes()
    header = struct.unpack(">25I", dump[:100])
    width, height, start = header[4], header[5], header[0] + 12 * header[19]
    pixels = np.frombuffer(dump, np.uint8, 4 * width * height, start).reshape(height, width, 4)[
        ::-1, :, [2, 1, 0, 3]
    ] / np.float32(255)
    pixels[..., 3] = 1
    image = bpy.data.images.new(name, width, height)
    image.pixels.foreach_set(pixels.ravel())
    image.save(filepath=str(FOLDER / f"{name}.png"))
    bpy.data.images.remove(image)


def perform(script):
    due = None

    def resume():
        global longest_stall
        nonlocal due
        longest_stall = max(longest_stall, time.monotonic() - (due or time.monotonic()))
        try:
            pause = next(script)
        except Exception as error:
            if not isinstance(error, StopIteration):
                traceback.print_exc()
            sys.stdout.flush()
            os._exit(0)
        due = time.monotonic() + pause
        return pause

    bpy.app.timers.register(resume, first_interval=1, persistent=True)
