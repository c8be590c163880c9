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
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

FOLDER = Path(__file__).parents[1]
longest_stall = 0.0
# Every click, drag, key and typed value so far.
presses = []
_DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")
_KEYS = {" ": "SPACE", "-": "MINUS", ".": "PERIOD", **dict(zip("0123456789", _DIGITS, strict=True))}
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
    presses.append(key)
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


def on_screen(point):
    view = region("VIEW_3D")
    x, y = location_3d_to_region_2d(view, view.data, point)
    return view.x + x, view.y + y


def look(at, way, distance):
    view = area("VIEW_3D").spaces[0].region_3d
    view.view_perspective, view.view_location, view.view_distance = "PERSP", at, distance
    view.view_rotation = Vector(way).to_track_quat("-Z", "Y")
    yield 0.5


def click_at(point, **modifiers):
    """On a point of the scene."""
    yield from move_to(*on_screen(point), 0.3)
    yield from press("LEFTMOUSE", **modifiers)


def drag(start, end, during=(), **modifiers):
    """Between places on the screen. `during` is done before the button is let go."""
    for nudge in (2, 0):
        yield from move_to(start[0] + nudge, start[1], 0.4)
    presses.append("drag")
    window().event_simulate("LEFTMOUSE", "PRESS", **_mouse)
    for place in np.linspace(start, end, 6):
        yield 0.15
        _mouse.update(x=int(place[0]), y=int(place[1]))
        window().event_simulate("MOUSEMOVE", "NOTHING", **_mouse, **modifiers)
    yield 0.3
    yield from during
    window().event_simulate("LEFTMOUSE", "RELEASE", **_mouse, **modifiers)
    yield 0.3


def _copied(command, **options):
    with bpy.context.temp_override(window=window(), area=area("PROPERTIES"), region=region("PROPERTIES")):
        if not command.poll():
            return ""
        command(**options)
    return bpy.context.window_manager.clipboard


def _find(is_over, columns):
    """Slides the mouse down the Properties editor until it rests on what is wanted."""
    place = region("PROPERTIES")
    columns = [place.x + int(x) for x in columns]
    for y in range(place.y + place.height - 8, place.y, -14):
        for x in columns:
            yield from move_to(x, y, 0.01)
            if is_over():  # perhaps at its very edge, or on a busy machine still from the move before
                for nudge, column in itertools.product((-5, 5, 14), columns):
                    yield from move_to(column, y + nudge, 0.3)
                    if is_over():
                        return column, y + nudge
    return None


def find_button(operator, is_at_edge=False, having=""):
    """`having` is a part of its arguments."""

    def is_over():
        command = _copied(bpy.ops.ui.copy_python_command_button)
        return command.startswith(f"bpy.ops.{operator}(") and having in command

    width = region("PROPERTIES").width
    place = yield from _find(
        is_over, [width - 32] if is_at_edge else [share * width for share in (0.18, 0.42, 0.56, 0.8)]
    )
    assert place, f"no button for {operator}"
    return place


def find_field(path, share=0.55):
    """By the end of its data path."""
    width = region("PROPERTIES").width
    place = yield from _find(lambda: _copied(bpy.ops.ui.copy_data_path_button).endswith(path), [share * width])
    assert place, f"no field for {path}"
    return place


def click_button(operator, is_at_edge=False, having=""):
    yield from click(*(yield from find_button(operator, is_at_edge, having)))


def choose(neighbour, letter):
    """From a menu, by the item's underlined letter. Menus do not tell their operators, so name one beside it."""
    (x, y), place = (yield from find_button(neighbour)), region("PROPERTIES")
    yield from click(place.x + place.width * (0.25 if x > place.x + place.width / 2 else 0.75), y)
    yield 0.3
    yield from press(letter, letter.lower())


def type_text(text):
    for character in text:
        yield from press(_KEYS.get(character, character.upper()), character)
    yield from press("RET")


def enter(path, text):
    """Clicks a field, and types a value. That counts as two presses."""
    yield from click(*(yield from find_field(path)))
    count = len(presses)
    yield from type_text(text)
    presses[count:] = [text]


def select(*names):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj.name in names)
    bpy.context.view_layer.objects.active = bpy.data.objects[names[-1]]


def show_tab(name):
    yield 0.3
    area("PROPERTIES").spaces[0].context = name
    yield 0.3


def arrange():
    """Closes the splash and the Outliner, and widens the Properties editor."""
    yield from press("ESC")
    with bpy.context.temp_override(window=window(), area=area("OUTLINER")):
        bpy.ops.screen.area_close()
    yield 0.3
    edge = area("PROPERTIES").x - 2
    yield from move_to(edge, 600)
    for kind, value, x in (
        ("LEFTMOUSE", "PRESS", edge),
        ("MOUSEMOVE", "NOTHING", edge - 160),
        ("LEFTMOUSE", "RELEASE", edge - 160),
    ):
        window().event_simulate(kind, value, x=x, y=600)
        yield 0.2


def open_all_panels(classes):
    """Closed panels are not drawn, so their faults would not show."""
    registered = [cls for cls in classes if getattr(cls, "bl_context", "") in ("physics", "scene")]
    for cls in reversed(registered):
        bpy.utils.unregister_class(cls)
    for cls in registered:
        cls.bl_options, cls.bl_idname = set(), f"{cls.__name__}_open"
        if getattr(cls, "bl_parent_id", ""):
            cls.bl_parent_id = f"{cls.bl_parent_id.removesuffix('_open')}_open"
        bpy.utils.register_class(cls)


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


def screenshots(name, pages):
    place = region("PROPERTIES")
    for page, key in enumerate(("HOME", *["PAGE_DOWN"] * (pages - 1))):
        with bpy.context.temp_override(window=window(), area=area("PROPERTIES"), region=place):
            for _ in range(9 if key == "HOME" else 1):
                (bpy.ops.view2d.scroll_up if key == "HOME" else bpy.ops.view2d.scroll_down)(page=True)
        yield from screenshot(f"{name}_{page + 1}")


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
                list(screenshot("failure"))
            sys.stdout.flush()
            os._exit(0)
        due = time.monotonic() + pause
        return pause

    bpy.app.timers.register(resume, first_interval=1, persistent=True)
