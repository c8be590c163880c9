import math

import bpy
import numpy as np
import pytest
from drawbar import api
from pytest import approx
from stage import add, cube, empty, key, position_at


def parcel(unit=1):
    obj = cube("Parcel", (0, 0, 0.1 / unit), scale=(0.2 / unit,) * 3)
    api.add_body(obj, "DYNAMIC")
    return obj


def velocity_at(obj, frame):
    return 24 * (position_at(obj, frame) - position_at(obj, frame - 1))


@pytest.mark.parametrize(
    ("scale", "unit", "expected"),
    [((9, 4, 1), 1, (-0.5, 1)), ((-9, 4, 1), 1, (-0.5, -1)), ((9, -4, 1), 0.01, (0.5, 1)), ((9, 4, -1), 1, (-0.5, 1))],
)
def test_a_belt_runs_along_its_axes_as_they_show(scene, scale, unit, expected):
    scene.unit_settings.scale_length = unit
    belt = cube("Belt", (0, 0, -0.5 / unit), scale=np.divide(scale, unit), rotation_euler=(0, 0, math.pi / 2))
    api.add_body(belt, "STATIC").shapes[0].surface_velocity = (1 / unit, 0.5 / unit, 0)
    assert velocity_at(parcel(unit), 25) * unit == approx((*expected, 0), abs=1e-3)


def test_the_axis_of_the_fitted_shape_does_not_matter():
    disc = add("cylinder", radius=3, depth=1, location=(0, 0, -0.5), rotation=(0, math.pi / 2, 0))
    bpy.ops.object.transform_apply(location=False)
    disc.rotation_euler.y = -math.pi / 2
    api.add_body(disc, "STATIC").shapes[0].surface_velocity = (0, 0, 1)
    assert velocity_at(parcel(), 25) == approx((-1, 0, 0), abs=1e-3)


@pytest.mark.parametrize("shape", ["AUTO", None])
def test_keys_reverse_a_belt_that_is_a_part(shape):
    belt = cube("Belt", (0, 0, -0.5), scale=(9, 4, 1), rotation_euler=(0, 0, math.pi / 2))
    belt.parent = frame = empty("Frame")
    body = api.add_body(frame, "STATIC", shape=shape)
    settings = body.shapes[0] if shape else belt.drawbar.part
    settings.surface_velocity = (0.5, 0, 0)
    box = parcel()
    assert velocity_at(box, 25) == approx((0, 0.5, 0), abs=1e-3)
    key(settings, "surface_velocity", {1: (1, 0, 0), 12: (-1, 0, 0)}, "CONSTANT")
    assert [velocity_at(box, frame)[1] for frame in (11, 25)] == approx([1, -1], abs=1e-3)
