"""Builds a small scene that uses every feature, with keys on all that can be steered. It needs bpy."""

from __future__ import annotations

import math
import tempfile
from pathlib import Path
from typing import Any, cast

import bpy
from drawbar import api
from drawbar.addon.properties.joint import JOINT_TYPES

LAST_FRAME = 13
_ALONG_Y = (math.pi / 2, 0, 0)
_ROBOT = """<robot name="pointer">
  <link name="base"/>
  <link name="arm"><visual><origin xyz="0.5 0 0"/><geometry><box size="1 0.1 0.1"/></geometry></visual></link>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="arm"/><axis xyz="0 1 0"/><limit lower="-1" upper="1" effort="200" velocity="2"/>
  </joint>
</robot>"""


def _mesh(kind: str, name: str, location: Any, scale: Any = (1, 1, 1), **options: Any) -> Any:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=location, **options)
    obj: Any = bpy.context.object
    obj.name, obj.scale = name, scale
    return obj


def _box(name: str, location: Any, size: Any = (0.4, 0.3, 0.2), motion: Any = "DYNAMIC", **body: Any) -> Any:
    obj = _mesh("cube", name, location, size, size=1)
    if motion:
        api.add_body(obj, motion, **body)
    return obj


def _disc(name: str, location: Any, radius: float) -> Any:
    return _mesh("cylinder", name, location, radius=radius, depth=0.2, vertices=16, rotation=_ALONG_Y)


def _curve(name: str, location: Any, radius: float) -> Any:
    bpy.ops.curve.primitive_bezier_circle_add(location=location, radius=radius)
    obj: Any = bpy.context.object
    obj.name = name
    return obj


def _key(owner: Any, path: str, values: dict[int, Any]) -> None:
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def _set(owner: Any, **values: Any) -> Any:
    for name, value in values.items():
        setattr(owner, name, value)
    return owner


def _shapes(ground: Any) -> None:
    steel, rubber = api.add_material("STEEL"), api.add_material("RUBBER")
    ground.drawbar.body.shapes[0].material = steel
    pair = api.add_contact_material(steel, rubber, preset="CONCRETE_RUBBER")
    _set(pair, use_direction=True, secondary_friction=0.2, rolling_resistance=0.01)
    for index, kind in enumerate(("BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE", "HOLLOW_CYLINDER", "HOLLOW_CONE")):
        obj = _box(kind.title(), (index, 0, 1.6), shape=kind, size=(0.4, 0.4, 0.6))
        _set(obj.drawbar.body.shapes[0], fit="MANUAL", rotation=(0.3, 0.2, 0.1), location=(0.1, 0, 0), density=700)
    for index, kind in enumerate(("CONVEX_HULL", "MESH", "DISTANCE_FIELD", "DECOMPOSITION")):
        obj = _mesh("torus", kind.title(), (index, 2, 0.2), (0.3,) * 3, major_segments=6, minor_segments=4)
        _set(
            api.add_body(obj, "DYNAMIC", shape=cast(Any, kind)).shapes[0],
            field_resolution=12,
            decomposition_resolution=4,
        )
    api.generate_shape(obj)
    hill = _mesh("grid", "Hill", (6, 2, 0.1), x_subdivisions=3, y_subdivisions=4, size=1.5)
    hill.data.vertices[6].co.z = 0.2
    api.add_body(hill, "STATIC", shape="HEIGHT_FIELD")
    belt = _box("Belt", (8, 2, 0.1), (1.5, 1, 0.2), "STATIC")
    _key(belt.drawbar.body.shapes[0], "surface_velocity", {1: (0.2, 0, 0), 9: (0.6, 0.1, 0)})
    _key(belt.drawbar.body.shapes[0], "enabled", {1: True, 11: False})
    parcel = _box("Parcel", (8, 2, 0.3))
    parcel.drawbar.body.shapes[0].material = rubber
    parcel.data.materials.append(_set(rubber, diffuse_color=(0.1, 0.1, 0.1, 1)))
    handle = _box("Parcel Handle", (0, 0, 1), (0.2, 0.2, 1), None)
    handle.parent = parcel
    api.disable_collisions([handle, hill])


def _loads() -> None:
    thrown = _box("Thrown", (0, 4, 2), mass=3)
    body = _set(thrown.drawbar.body, velocity=(1, 0, 2), angular_velocity=(0, 1, 0), linear_damping=(0.1, 0.2, 0.3))
    _set(body, use_inertia=True, inertia=(0.2, 0.3, 0.4), inertia_products=(0.01, 0, 0.02), impulse=(0, 3, 0))
    _set(
        body, use_center_of_mass=True, center_of_mass=(0.1, 0, 0), local_loads=True, lock_rotation=(False, False, True)
    )
    _key(body, "force", {1: (0, 0, 0), 7: (0, 0, 20)})
    _key(body, "use_impulse", {1: False, 4: True})
    _set(thrown.drawbar.aerodynamics, enabled=True, pressure_drag=1.2)
    _key(_set(bpy.context.scene.drawbar.air, gustiness=0.2), "wind", {1: (2, 0, 0), 9: (6, 1, 0)})  # type: ignore[union-attr]
    released = _box("Released", (2, 4, 2))
    _key(released, "location", {1: (2, 4, 2), 13: (3, 4, 3)})
    _key(released.drawbar.body, "follow_animation", {1: True, 6: False})
    rider = _box("Rider", (0, 0, 3), (0.5, 0.5, 0.5), "KINEMATIC")
    rider.parent = thrown
    _key(rider, "rotation_euler", {1: (0, 0, 0), 13: (0, 0, 4)})
    dragged = _set(_box("Dragged", (4, 4, 2), mass=2).drawbar.body.mouse_spring, anchor=(0.5, 0, 0))
    _key(dragged, "enabled", {1: False, 3: True, 10: False})
    _key(dragged, "target", {3: (4.2, 4, 2), 10: (5, 4, 2.5)})
    api.add_probe(thrown, "POSITION", component="Z")
    api.add_probe(None, "ENERGY")
    bpy.ops.object.effector_add(type="WIND", location=(0, 4, 0))
    fan: Any = _set(bpy.context.object, name="Fan")
    _key(_set(fan.field, use_max_distance=True, distance_max=3, noise=0), "strength", {1: 1, 13: 4})


def _joints() -> None:
    joints: dict[str, Any] = {}
    for index, (kind, name, *_) in enumerate(JOINT_TYPES):
        link = _box(f"{name} Link", (index, 7, 2), mass=2)
        placed: Any = {"location": (index + 0.2, 7, 2), "axis": "Y", "name": name}
        if kind == "DISTANCE":
            placed["base_location"] = (index, 7, 3)
        rail = _curve("Rail", (index + 0.2, 8, 2), 1) if kind == "PATH" else None
        joint: Any = api.add_joint(kind, link, rail, **placed)  # type: ignore[arg-type]
        joints[kind] = joint.drawbar.joint
    _key(_set(joints["HINGE"].turn.target_position, enabled=True, use_limit=True), "position", {1: 0, 13: 1})
    _set(joints["PRISMATIC"].coupling, enabled=True, leader=joints["HINGE"].id_data, ratio=0.2)
    _set(joints["PRISMATIC"].slide.friction, enabled=True)
    _key(_set(joints["PRISMATIC"].slide.range, enabled=True, give="STIFFNESS"), "upper", {1: 0.3, 9: 0.1})
    _key(_set(joints["CYLINDRICAL"].turn.electric_motor, enabled=True), "voltage", {1: 1, 9: 3})
    _set(joints["CYLINDRICAL"].screw, enabled=True, lead=0.1)
    joints["CYLINDRICAL"].id_data.scale.x = -1
    _set(joints["BALL"].cone, enabled=True, upper=0.3)
    _set(joints["BALL"].twist, enabled=True)
    _set(joints["UNIVERSAL"], use_break_force=True, break_force=1e4)
    _key(joints["PLANE"], "engaged", {1: True, 7: False})
    _set(joints["ANGULAR_LOCK"].rotation_x, give="COMPLIANCE", compliance=1e-3)
    _key(api.separate_frames(joints["LOCK"].id_data), "location", {1: (9.2, 7, 2), 13: (9.2, 7.3, 2.2)})
    joints["PATH"].path.data.splines[0].bezier_points[0].tilt = 0.5
    _key(_set(joints["PATH"].slide.target_speed, enabled=True), "speed", {1: 0.2, 9: 1})


def _lines() -> None:
    load, sheave = _box("Load", (2.3, 11, 2), mass=50), _disc("Sheave", (2, 11, 4), 0.3)
    api.add_body(sheave, "STATIC")
    hoist: Any = api.add_wire([(0, 11, 3), sheave, load], name="Hoist")
    _key(_set(hoist.drawbar.wire.route[0], type="WINCH", use_limit=True), "speed", {1: 0, 9: -0.5})
    api.add_probe(hoist, "TENSION", station=10.5)
    sling: Any = api.add_wire([(4, 11, 3), (4.5, 11, 3.2), (5, 11, 2.8), (6, 11, 3)], name="Sling", preset="FIBRE_ROPE")
    sling.drawbar.wire.route[1].type, sling.drawbar.wire.route[3].type = "EYE", "CONNECTING"
    _key(sling.drawbar.wire, "use_cut", {1: False, 4: True})
    hose: Any = api.add_cable([(7, 11, 2), (7.5, 11, 2.2), (8, 11, 2)], diameter=0.04, name="Hose")
    _set(hose.drawbar.cable.bend, youngs_modulus=1e7, use_yield=True)
    hose.drawbar.cable.route[2].type = "FREE"


def _vehicles() -> None:
    for name, x, model in (("Car", 0, "TWO_BODY"), ("Cart", 5, "ONE_BODY")):
        chassis = _box(name, (x, 15, 0.6), (2, 1, 0.3), None)
        corners = [(x + along, 15 + across, 0.3) for along in (-0.8, 0.8) for across in (-0.7, 0.7)]
        wheels = [_disc(f"{name} Wheel {index}", corner, 0.3) for index, corner in enumerate(corners, 1)]
        path = _curve("Road", (x, 10, 0), 5) if name == "Cart" else None
        vehicle = api.add_vehicle(chassis, wheels, "CAR", mass=400, forward=(1, 0, 0), tire_model=model, path=path)  # type: ignore[arg-type]
        if path:
            _key(vehicle.driver, "speed", {1: 1, 9: 2})
        else:
            _key(vehicle, "throttle", {1: 0, 9: 0.5})
            _key(vehicle, "steering", {1: 0, 9: 0.4})
    frame = _box("Frame", (10, 15, 1), (1, 0.2, 0.2), "STATIC")
    wheels = [_disc(name, (x, 15.5, 1), 0.25) for name, x in (("Sprocket", 9.5), ("Idler", 10.5))]
    for wheel in wheels:
        api.add_wheel(wheel, frame, suspension=False)
    _key(_set(wheels[0].drawbar.wheel, max_torque=500), "speed", {1: 0, 9: 1})
    api.add_track(wheels, shoe_count=20)


def _earth_and_water() -> None:
    bank = _mesh("grid", "Bank", (0, -5, 0.5), x_subdivisions=4, y_subdivisions=4, size=3)
    bank.data.vertices[12].co.z = 0.1
    api.add_terrain(source=bank, resolution=(13, 13), soil="SAND").drawbar.terrain.max_depth = 0.4  # type: ignore[attr-defined]
    blade = _box("Blade", (-1, -5, 0.6), (0.05, 1, 0.6), "KINEMATIC")
    edges: Any = [[(0, side, height) for side in (0.5, -0.5)] for height in (-0.5, 0.5)]
    api.add_shovel(blade, cutting_edge=edges[0], top_edge=edges[1], cutting_direction=(0, 0, -1))
    _key(blade, "location", {1: (-1, -5, 0.6), 13: (-0.6, -5, 0.6)})
    sea: Any = api.add_sea(size=10, wave_height=0.1, location=(0, 0, -3))
    _key(sea.drawbar.water, "current", {1: (0, 0, 0), 9: (0.5, 0, 0)})
    tank = _box("Tank", (5, -5, 0.75), (2, 2, 1.5), None)
    api.add_water(tank)
    _set(_box("Buoy", (5, -5, 1.5), mass=10).drawbar.hydrodynamics, enabled=True, viscous_drag=0.05)
    pond = _mesh("grid", "Pond", (9, -5, 1), x_subdivisions=2, y_subdivisions=2, size=2)
    _key(pond, "location", {1: (9, -5, 1), 13: (9, -5, 1.2)})
    api.add_water(pond, "SURFACE")
    _box("Raft", (9, -5, 1), mass=12)


def _bulk() -> None:
    stone = _mesh("ico_sphere", "Stone", (0, -10, 5), radius=0.06, subdivisions=1)
    chute = _box("Chute", (0, -10, 1), (1, 1, 0.4), None)
    _key(api.add_emitter(chute, stone, rate=20, maximum=8), "rate", {1: 20, 9: 30})
    _key(api.add_sink(_box("Drain", (0.4, -10, 0.2), (0.8, 2, 0.4), None), stone), "is_open", {1: False, 8: True})
    bpy.context.scene.drawbar.merging.enabled = True  # type: ignore[union-attr]
    _box("Loner", (3, -10, 0.1)).drawbar.merging.may_merge = False


def _robot_and_bones() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "pointer.urdf")).write_text(_ROBOT, encoding="utf-8")
        robot = api.import_urdf(file)
    robot.root.location = (6, -10, 1)
    shoulder: Any = robot.joints["shoulder"]
    _key(shoulder.drawbar.joint.turn.target_position, "position", {1: 0, 13: -0.5})
    api.add_binding(shoulder, "Q", "E")
    bpy.ops.object.armature_add(location=(9, -10, 2))
    api.add_bone_bodies(cast(Any, bpy.context.object))


def build() -> None:
    """In the current scene."""
    bpy.context.scene.frame_end = LAST_FRAME  # type: ignore[union-attr]
    ground = _mesh("plane", "Ground", (0, 0, 0), size=50)
    api.add_body(ground, "STATIC", shape="PLANE")
    _shapes(ground)
    for part in (_loads, _joints, _lines, _vehicles, _earth_and_water, _bulk, _robot_and_bones):
        part()
