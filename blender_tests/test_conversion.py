"""A converted scene moves as it did in Blender's own physics."""

import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import ModelError
from pytest import approx
from stage import add, cube, drive, empty, key, matrices, select

FRAMES = range(1, 26)
TILT = (0.9, 0.5, 0.3)


def rigid(obj, type="ACTIVE", **settings):
    select(obj)
    bpy.ops.rigidbody.object_add(type=type)
    bpy.context.scene.rigidbody_world.substeps_per_frame = 40
    for name, value in {"collision_shape": "BOX", **settings}.items():
        setattr(obj.rigid_body, name, value)
    return obj


def constrain(type, first, second, rotation=TILT, **settings):
    obj = empty("Constraint", rotation_euler=rotation)
    select(obj)
    bpy.ops.rigidbody.constraint_add(type=type)
    for name, value in {"object1": first, "object2": second, **settings}.items():
        setattr(obj.rigid_body_constraint, name, value)
    return obj.rigid_body_constraint


def pair():
    return rigid(cube("Post", (0, 0, 3)), "PASSIVE"), rigid(cube("Bob", (0.8, 0.5, -0.2)), mass=3)


def limited(**ranges):
    settings = {}
    for name, (lower, upper) in ranges.items():
        settings |= {f"use_limit_{name}": True, f"limit_{name}_lower": lower, f"limit_{name}_upper": upper}
    return settings


def locked_but(*free):
    return limited(
        **{name: (0, 0) for kind in ("lin", "ang") for axis in "xyz" if (name := f"{kind}_{axis}") not in free}
    )


def springs(stiffness, *names):
    values = {"use_spring": True, "spring_stiffness": stiffness, "spring_damping": 3}
    return {f"{setting}_{name}": value for name in names for setting, value in values.items()}


def assert_alike(*objects, within=0.03):
    """The objects must also move much further than that."""
    before = matrices(objects, FRAMES)
    assert api.convert_rigid_bodies().problems == ()
    assert not [problem for problem in api.check() if problem.is_error]
    travel, difference = np.abs(before - before[0]).max(), np.abs(matrices(objects, FRAMES) - before).max()
    assert travel / 4 > within > difference


CONSTRAINTS = {
    "point": ("POINT", {}),
    "hinge": ("HINGE", {}),
    "limited hinge": ("HINGE", limited(ang_z=(-0.2, 0.5))),
    "slider": ("SLIDER", limited(lin_x=(-0.3, 0.6))),
    "piston": ("PISTON", limited(lin_x=(-0.3, 0.6), ang_x=(-0.2, 0.5))),
    "generic hinge": ("GENERIC", locked_but("ang_x") | limited(ang_x=(-0.2, 0.5))),
    "generic slider": ("GENERIC", locked_but("lin_y") | limited(lin_y=(-0.3, 0.6))),
    "plane": ("GENERIC", locked_but("lin_x", "lin_y", "ang_z")),
    "universal": ("GENERIC", locked_but("ang_x", "ang_z")),
    "spring hinge": ("GENERIC_SPRING", locked_but("ang_z") | limited(ang_z=(-0.2, 0.5))),
    "torsion spring": ("GENERIC_SPRING", locked_but("ang_z") | springs(30, "ang_z")),
    "three springs": ("GENERIC_SPRING", locked_but("lin_x", "lin_y", "lin_z") | springs(100, "x", "y", "z")),
}


@pytest.mark.parametrize(("type", "settings"), CONSTRAINTS.values(), ids=CONSTRAINTS)
def test_constraints(type, settings):
    post, bob = pair()
    constrain(type, post, bob, **settings)
    assert_alike(bob)


@pytest.mark.parametrize("kind", ["lin", "ang"])
@pytest.mark.parametrize("way", ["same", "swapped", "alone"])
def test_motors_with_their_keys_and_their_strength(scene, kind, way):
    scene.use_gravity, (post, bob) = False, pair()
    bob.location = (0, 0, 0)
    if way != "alone":
        turn = (0, math.pi / 2, 0) if kind == "ang" else (0, 0, 0)
        constrain("HINGE" if kind == "ang" else "SLIDER", *(post, bob)[:: 1 if way == "same" else -1], turn)
    motor = constrain("MOTOR", post, bob, (0, 0, 0), **{f"use_motor_{kind}": True, f"motor_{kind}_max_impulse": 3})
    key(motor, f"motor_{kind}_target_velocity", {1: 1.0, 25: 0.5})
    assert_alike(bob)
    assert len([obj for obj in scene.objects if obj.drawbar.joint.enabled]) == 1


def test_a_lock_breaks_under_the_same_load():
    """Their weight is an impulse of 0.031 N·s in each substep."""
    post, bobs = pair()[0], [rigid(cube("Bob", (0, y, 0)), mass=3) for y in (4, 8)]
    for bob, threshold in zip(bobs, (0.025, 0.04), strict=True):
        lock = constrain("FIXED", post, bob, (0, 0, 0), use_breaking=True, breaking_threshold=threshold)
        lock.id_data.location = bob.location
    assert_alike(*bobs)
    assert bobs[0].matrix_world.translation.z < -4 and bobs[1].matrix_world.translation.z == approx(0, abs=1e-4)


def test_friction_damping_and_collision_collections():
    rigid(cube("Ramp", (0, 0, -0.5), scale=(40, 40, 1)), "PASSIVE", friction=0.8)
    bpy.context.scene.gravity.x = 5
    box = rigid(cube("Box", (0, 0, 0.25), scale=(1, 1, 0.5)), friction=0.3, linear_damping=0.6)
    ghost = rigid(cube("Ghost", (0, 0.2, 0.5)), collision_collections=[index == 3 for index in range(20)])
    assert_alike(box, ghost)


def test_bounces_multiply():
    rigid(cube("Floor", (0, 0, -0.5), scale=(40, 40, 1)), "PASSIVE", restitution=0.8)
    balls = [
        rigid(add("uv_sphere", radius=0.5, location=(3 * bounce, 0, 2)), collision_shape="SPHERE", restitution=bounce)
        for bounce in (0, 0.9)
    ]
    api.convert_rigid_bodies()
    assert matrices(balls, FRAMES[15:])[..., 2, 3].max(0) - 0.5 == approx([0, 1.5 * (0.8 * 0.9) ** 2], abs=0.03)


@pytest.mark.parametrize("switch", ["kinematic", "enabled"])
def test_a_body_is_let_go_by_its_keys(scene, switch):
    obj = rigid(cube())
    key(obj.rigid_body, switch, {1: switch == "kinematic", 20: switch != "kinematic"})
    assert api.convert_rigid_bodies().problems == ()
    heights = matrices([obj], (19, 25))[:, 0, 2, 3]
    assert heights == approx([0, -9.81 / 2 * (5 / 24) ** 2], abs=0.01)


def test_wind_and_time_scale(scene):
    obj = rigid(cube(), mass=2)
    scene.rigidbody_world.time_scale = 0.5
    bpy.ops.object.effector_add(type="WIND", rotation=(0, math.pi / 2, 0))
    bpy.context.object.field.strength, bpy.context.object.field.flow = 400, 0
    assert_alike(obj)


def test_shapes_and_compounds():
    rigid(cube("Floor", (0, 0, -0.5), scale=(40, 40, 1)), "PASSIVE")
    objects = [
        rigid(cube(shape, (4 * number, 0, 2), scale=(2, 1, 0.5 if shape != "CAPSULE" else 3)), collision_shape=shape)
        for number, shape in enumerate(("CYLINDER", "CAPSULE", "CONVEX_HULL", "COMPOUND"))
    ]
    select(*objects)
    bpy.ops.object.transform_apply(location=False)
    leg = rigid(cube("Leg", (0, 0, -1)))
    leg.parent = objects[-1]
    cube("Ornament", (0, 0, -3)).parent = objects[2]
    assert_alike(*objects, within=0.06)
    assert not leg.drawbar.body.enabled


def test_what_does_not_carry_over_is_listed(scene):
    post, bob = pair()
    bob.rigid_body.use_deactivation = bob.rigid_body.use_start_deactivated = True
    drive(bob.rigid_body, "friction", "frame / 100")
    constrain("GENERIC", post, bob, **limited(lin_x=(-1, 1), lin_y=(-1, 1), ang_x=(0, 0), ang_y=(0, 0), ang_z=(0, 0)))
    constrain("HINGE", post, None)
    scene.rigidbody_world.point_cache.frame_start = 5
    assert bpy.ops.drawbar.rigid_bodies_convert() == {"FINISHED"}
    report = bpy.data.texts["Drawbar Conversion"].as_string()
    for words in ("Bob: it does not start", "of friction", "limits along Y", "Constraint.001: it does not", "not on 5"):
        assert words in report
    assert bob.rigid_body and not scene.rigidbody_world.enabled
    with pytest.raises(ModelError, match="left to convert"):
        api.convert_rigid_bodies()
