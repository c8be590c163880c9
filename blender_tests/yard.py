"""A small rig with one of every feature, and what the tests compare its copies by."""

import math

import bpy
import numpy as np
from drawbar import api
from earthworks import tool
from stage import add, cube, drive, empty, key, matrix_at

LAST = 9


def _disc(name, x, y, z, radius=0.35):
    return add(
        "cylinder", name, vertices=12, radius=radius, depth=0.2, location=(x, y, z), rotation=(math.pi / 2, 0, 0)
    )


def _machine():
    """Joints, a coupling, a path, keys, a driver, a material pair and a group."""
    floor, arm, rack = cube("Floor", (0, 0, -0.5), scale=(12, 30, 1)), cube("Arm", (0, 0, 2)), cube("Rack", (2, 0, 2))
    api.add_body(floor, "STATIC")
    hinge, slide = api.add_joint("HINGE", arm, floor, name="Slew"), api.add_joint("PRISMATIC", rack, name="Slide")
    lever = empty("Lever")
    key(lever, "location", {1: (0, 0, 0), LAST: (3, 0, 0)})
    motor = hinge.drawbar.joint.turn.target_speed
    motor.enabled, variable = True, drive(motor, "speed", "var").variables.new()
    variable.targets[0].id, variable.targets[0].data_path = lever, "location[0]"
    slide.drawbar.joint.coupling.enabled, slide.drawbar.joint.coupling.leader = True, hinge
    bpy.ops.curve.primitive_bezier_circle_add(location=(-3, 0, 3), rotation=(0.5, 0, 0))
    rail = bpy.context.object
    api.add_joint("PATH", cube("Bead", (-2, 0, 3), scale=(0.2, 0.2, 0.2)), rail)
    puck, ghost = cube("Puck", (4, 0, 0.5)), cube("Ghost", (4, 0.2, 0.5))
    api.add_body(puck).velocity = (1, 0, 0)
    api.add_body(ghost)
    api.disable_collisions([puck, ghost])
    steel, stone = api.add_material("STEEL"), api.add_material("STONE")
    puck.drawbar.body.shapes[0].material, floor.drawbar.body.shapes[0].material = steel, stone
    api.add_contact_material(steel, stone).friction = 0.02


def _lines():
    load, weight = cube("Load", (0, 3, 3), scale=(0.4, 0.4, 0.4)), cube("Weight", (3, 3, 4), scale=(0.2, 0.2, 0.2))
    for obj in (load, weight):
        api.add_body(obj, mass=20)
    wire = api.add_wire([(-1, 3, 5), load], diameter=0.04)
    wire.drawbar.wire.route[0].type, wire.drawbar.wire.route[0].speed = "WINCH", 0.5
    api.add_cable([(2, 3, 4), weight], diameter=0.1)


def _vehicles():
    wheels = [_disc("Wheel", x, 7 + y, 0.35) for x in (1.3, -1.3) for y in (0.9, -0.9)]
    api.add_vehicle(cube("Car", (0, 7, 0.8), scale=(4, 1.6, 0.8)), wheels, mass=1500).throttle = 1
    wheels = [_disc("Sprocket", 0, 11, 2, 0.4), _disc("Idler", 1.5, 11, 2, 0.4)]
    api.add_track(wheels, shoe_count=20)
    motors = [api.add_joint("HINGE", wheel, axis=(0, 1, 0)).drawbar.joint.turn.target_speed for wheel in wheels]
    motors[0].enabled, motors[0].speed = True, 2


def _nature():
    api.add_terrain(size=(4, 4), resolution=(17, 17), location=(0, -8, 2))
    blade = tool("plate")
    api.add_shovel(blade)
    api.add_body(blade, "KINEMATIC")
    key(blade, "location", {1: (-0.93, -8.03, 1.81), LAST: (-0.4, -8.03, 1.81)})
    api.add_water(cube("Tank", (4, -4, 1), scale=(2, 2, 2)), "SHAPES")
    api.add_body(cube("Buoy", (4, -4, 1), scale=(0.4, 0.4, 0.4)), mass=30)
    _bricks()


def _bricks():
    brick = cube("Brick", (-9, 0, 1), scale=(0.2, 0.1, 0.06))
    api.add_emitter(cube("Chute", (-4, -4, 3)), brick, rate=10)
    api.add_sink(cube("Drain", (-4, -4, 0.5)))


def yard(*parts):
    """In a collection named Yard."""
    scene = bpy.context.scene
    scene.frame_end, collection = LAST, bpy.data.collections.new("Yard")
    for part in parts or ("machine", "lines", "vehicles", "nature"):
        globals()[f"_{part}"]()
    assert api.check() == []
    for obj in list(scene.collection.objects):
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
    scene.collection.children.link(collection)
    return collection


def picture(frame, *, near=0, reach=20, is_rendered=False):
    """Every point that is drawn within reach of an X, relative to that.

    Bricks and clods fall by chance, so they count only if `is_rendered`. What is hidden in renders then does not.
    """
    matrix_at(bpy.context.scene.objects[0], frame)
    points = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        is_loose = "Brick" in each.object.name or (each.is_instance and "Terrain" in each.parent.name)
        is_unseen = (each.parent if each.is_instance else each.object).hide_render or each.object.scale.length < 1e-3
        if each.object.type == "MESH" and each.object.data.polygons and not (is_unseen if is_rendered else is_loose):
            flat, matrix = np.empty(3 * len(each.object.data.vertices), np.float32), np.array(each.matrix_world)
            each.object.data.vertices.foreach_get("co", flat)
            if not flat.any():  # what an export puts into an empty frame
                continue
            points.append(flat.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3] - (near, 0, 0))
    points = np.concatenate(points)
    return points[np.abs(points[:, 0]) < reach]


def distance(first, second, *, both_ways=True):
    """The furthest that a point of either is from all of the other, or only a point of the first."""
    from scipy.spatial import KDTree

    return max(KDTree(one).query(other)[0].max() for one, other in ((second, first), (first, second))[: 1 + both_ways])
