"""The smallest rig of each kind, and edits that a user might make to it.

An edit finds its objects by name, since undoing and loading replace them, and takes a number from 1 to 4.
"""

import math

import bpy
from drawbar import api
from earthworks import tool
from stage import add, cube, curves, drive, empty, key
from test_bones import arm

LAST = 6


def _setter(name, path, scale):
    def edit(number):
        owner, _, field = path.rpartition(".")
        block = bpy.data.objects[name] if name else bpy.context.scene
        setattr(block.path_resolve(owner) if owner else block, field, type(scale)(scale * number))

    return edit


def _keyer(name, path, scale):
    def edit(number):
        obj = bpy.data.objects[name]
        next(curve for curve in curves(obj) if curve.data_path == path).keyframe_points[-1].co.y = scale * number
        obj.update_tag(refresh={"OBJECT", "TIME"})

    return edit


def _toggle_extra(_):
    if "Extra" in bpy.data.objects:
        mesh = bpy.data.objects["Extra"].data
        bpy.data.batch_remove([bpy.data.objects["Extra"], mesh])
    else:
        api.add_body(cube("Extra", (0.2, 0.1, 2)))


def _toggle_body(_):
    obj = bpy.data.objects["Spare"]
    api.remove_body(obj) if obj.drawbar.body.enabled else api.add_body(obj)


def _reshape(number):
    mesh = bpy.data.objects["Box"].data
    mesh.vertices[3].co.z = 0.5 + number / 8
    mesh.update()


def _rename(number):
    bpy.data.objects["Floor"].data.name = f'Slab "{number}" é'


def boxes():
    """Every scene has these."""
    api.add_body(cube("Floor", (0, 0, -0.5), scale=(8, 8, 1)), "STATIC")
    api.add_body(cube("Box", (0, 0, 0.9), rotation_euler=(0.3, 0.5, 1))).angular_velocity = (1, 2, 0)
    api.add_body(cube("Spare", (2, 2, 0.6), rotation_mode="QUATERNION", rotation_quaternion=(2, 0, 0, 0.5)))
    return [
        _setter("Box", "drawbar.body.velocity.x", 0.5),
        _setter("Box", "scale.y", 0.25),
        _setter("Floor", "location.z", -0.25),
        _setter("Floor", "drawbar.body.shapes[0].friction", 0.125),
        _setter(None, "gravity.z", -3.0),
        _setter(None, "drawbar.time_scale", 0.25),
        _setter(None, "drawbar.steps_per_second", 60),
        _setter(None, "render.fps", 24),
        _toggle_extra,
        _toggle_body,
        _reshape,
        _rename,
    ]


def sheared():
    parent = empty("Stretcher", scale=(1, 2, 1))
    api.add_body(cube("Skew", (-2, 1, 2), rotation_euler=(0, 0, 0.5), parent=parent)).angular_velocity = (3, 0, 0)
    return [_setter("Stretcher", "scale.y", 0.5), _setter("Stretcher", "location.z", 0.5)]


def animated():
    obj = cube("Thrown", (-2, -2, 3))
    key(obj, "location", {1: (-2, -2, 3), LAST: (-1, -2, 3)})
    key(api.add_body(obj), "follow_animation", {1: True, 3: False})
    key(obj.drawbar.body, "force", {1: (0, 0, 0), LAST: (900, 0, 0)})
    drive(obj, "rotation_euler", "frame / 8", 2)
    obj.constraints.new("COPY_ROTATION").target = empty("Aim", rotation_euler=(0.5, 0, 0))
    obj.constraints[0].use_z = False
    return [_setter("Aim", "rotation_euler.x", 0.25), _keyer("Thrown", "drawbar.body.force", 2000.0)]


def motor():
    speed = api.add_joint("HINGE", cube("Rotor", (3, 0, 3)), name="Axle").drawbar.joint.turn.target_speed
    speed.enabled = True
    key(speed, "speed", {1: 1.0, LAST: 4.0})
    api.add_probe(bpy.data.objects["Rotor"], "VELOCITY")
    return [_keyer("Axle", "drawbar.joint.turn.target_speed.speed", 8.0), _setter("Axle", "location.x", 0.125)]


def wire():
    load = cube("Load", (0, 3, 3), scale=(0.4, 0.4, 0.4))
    api.add_body(load, mass=20)
    api.add_wire([(-1, 3, 4), load], diameter=0.04).drawbar.wire.route[0].type = "WINCH"
    return [_setter("Wire", "drawbar.wire.route[0].speed", 0.5), _setter("Wire", "drawbar.wire.renderer.sides", 4)]


def cable():
    api.add_cable([(2, -3, 4), (2.6, -3, 4)], diameter=0.1).drawbar.cable.route[1].type = "FREE"
    return [_setter("Cable", "drawbar.cable.radius", 0.02), _setter("Cable", "drawbar.cable.route[1].location.z", 0.1)]


def _disc(name, *location):
    return add("cylinder", name, vertices=8, radius=0.4, depth=0.2, location=location, rotation=(math.pi / 2, 0, 0))


def track():
    wheels = [_disc("Sprocket", 0, 7, 2), _disc("Idler", 1, 7, 2)]
    api.add_track(wheels, shoe_count=16)
    for wheel in wheels:
        speed = api.add_joint("HINGE", wheel, axis=(0, 1, 0)).drawbar.joint.turn.target_speed
    speed.enabled, speed.speed = True, 2
    return [_setter("Track", "drawbar.track.width", 0.125)]


def vehicle():
    wheels = [_disc("Wheel", x, y - 2.8, 0.4) for x in (1, -1) for y in (0.7, -0.7)]
    api.add_vehicle(cube("Car", (0, -2.8, 0.8), scale=(3, 1, 0.5)), wheels, mass=900)
    return [_setter("Car", "drawbar.vehicle.throttle", 0.25), _setter("Car", "drawbar.vehicle.steering", 0.25)]


def terrain():
    api.add_terrain(size=(3, 3), resolution=(13, 13), location=(0, -8, 2))
    blade = tool("plate")
    api.add_shovel(blade)
    api.add_body(blade, "KINEMATIC")
    key(blade, "location", {1: (-0.93, -8.03, 1.81), LAST: (-0.6, -8.03, 1.81)})
    return [_setter("Terrain", "drawbar.terrain.soil.cohesion", 1000.0), _keyer(blade.name, "location", -0.125)]


def water():
    api.add_sea(size=2, wave_height=0.2).name = "Sea"
    bpy.data.objects["Sea"].drawbar.water.renderer.detail = 4
    key(bpy.data.objects["Sea"].drawbar.water, "wave_scale", {1: 0.5, LAST: 1.0})
    return [_setter("Sea", "drawbar.water.waves[0].height", 0.125), _setter("Sea", "location.z", 0.25)]


def emitter():
    api.add_emitter(cube("Chute", (-3, 3, 3)), cube("Brick", (-9, 0, 1), scale=(0.2, 0.1, 0.06)), rate=20)
    return [_setter("Chute", "drawbar.emitter.rate", 15.0), _setter("Brick", "scale.x", 0.0625)]


def bones():
    obj = arm()
    key(obj.pose.bones["Root"], "scale", {1: (1, 1, 1), LAST: (1, 1, 1)})
    api.add_bone_bodies(obj, ["Upper"])
    cube("Glove", parent=obj, parent_type="BONE", parent_bone="Tip")
    return [_setter("Armature", "location.z", 2.0)]


def instance():
    obj, collection = cube("Crate", (0, 0, 0.5)), bpy.data.collections.new("Prop")
    api.add_body(obj)
    bpy.context.scene.collection.objects.unlink(obj)
    collection.objects.link(obj)
    empty("Copy", instance_type="COLLECTION", instance_collection=collection, location=(-3, 0, 1))
    return [_setter("Crate", "drawbar.body.velocity.z", 1.0), _setter("Copy", "location.y", 0.25)]


RIGS = (sheared, animated, motor, wire, cable, track, vehicle, terrain, water, emitter, bones, instance)
