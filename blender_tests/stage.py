"""Builds and inspects scenes for the tests, as a user's script would."""

import subprocess
import sys

import bpy
import numpy as np
from drawbar import api

G = 9.81


def add(kind="cube", name=None, **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    obj = bpy.context.object
    obj.name = name or obj.name
    return obj


def cube(name="Cube", location=(0, 0, 0), **transform):
    obj = add(name=name, size=1, location=location)
    for path, value in transform.items():
        setattr(obj, path, value)
    return obj


def empty(name="Empty", **transform):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    for path, value in transform.items():
        setattr(obj, path, value)
    return obj


def mesh_object(mesh, name="Mesh", **transform):
    obj = cube(name, **transform)
    obj.data.clear_geometry()
    obj.data.from_pydata(mesh["vertices"].tolist(), [], mesh["triangles"].tolist())
    return obj


def floor(size=100):
    obj = add("plane", "Floor", size=size)
    api.add_body(obj)
    return obj


def hang(*, speed=None, mass=1000):
    """A load on 5 m of wire from the origin. With a speed, the top is a winch."""
    load = cube("Load", (0, 0, -5))
    api.add_body(load, "DYNAMIC", mass=mass)
    wire = api.add_wire([(0, 0, 0), load])
    if speed is not None:
        wire.drawbar.wire.route[0].type, wire.drawbar.wire.route[0].speed = "WINCH", speed
    return wire, load


def select(*objects):
    """The last one becomes active."""
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def curves(block):
    data = block.animation_data
    if not (data and data.action and data.action_slot):
        return []
    return list(data.action.layers[0].strips[0].channelbag(data.action_slot).fcurves)


def key(owner, path, values, interpolation="LINEAR"):
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    for curve in curves(owner.id_data):
        if curve.data_path.endswith(path) and not isinstance(value, bool):
            for point in curve.keyframe_points:
                point.interpolation = interpolation


def drive(owner, path, expression, index=-1):
    driver = owner.driver_add(path, index).driver
    driver.expression = expression
    return driver


def matrix_at(obj, frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    return np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)


def position_at(obj, frame):
    return matrix_at(obj, frame)[:3, 3]


def matrices(objects, frames):
    return np.array([[matrix_at(obj, frame) for obj in objects] for frame in frames])


def drawn_mesh(obj, frame):
    matrix_at(obj, frame)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def drawn_points(obj, frame):
    matrix = matrix_at(obj, frame)
    return np.array([(matrix @ (*vertex.co, 1))[:3] for vertex in drawn_mesh(obj, frame).vertices])


def lowest_point(obj, frame):
    return drawn_points(obj, frame)[:, 2].min()


def _describe_curve(curve):
    keys = [
        (point.co[:], point.handle_left[:], point.handle_right[:], point.interpolation)
        for point in curve.keyframe_points
    ]
    return curve.data_path, curve.array_index, curve.mute, keys


def authored_state():
    """Everything of the user's that simulating could damage, as it is on the first frame."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_start)
    state = {
        "blocks": [
            sorted(block.name for block in blocks) for blocks in (bpy.data.objects, bpy.data.actions, bpy.data.scenes)
        ]
    }
    for obj in (obj for obj in scene.objects if not obj.is_runtime_data):
        data = obj.animation_data
        state[obj.name] = (
            [
                getattr(obj, path)[:]
                for path in ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
            ],
            np.array(obj.matrix_world).tolist(),
            [(constraint.name, constraint.enabled, constraint.influence) for constraint in obj.constraints],
            data and (data.action and data.action.name, data.action_slot and data.action_slot.identifier),
            [_describe_curve(curve) for curve in (*curves(obj), *(data.drivers if data else ()))],
            [vertex.co[:] for vertex in getattr(obj.data, "vertices", ())],
        )
    return state


def save_and_reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.context.scene


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=600, check=False, **options
    )
