"""A 21 t excavator drives up, digs a trench in three passes, and dumps the spoil beside it."""

from __future__ import annotations

import math
from typing import NamedTuple

import bpy

from ..groups import disable_collisions
from ..joining import add_joint
from ..properties import joint_settings
from ..rigging import add_shape
from ..shovels import add_shovel
from . import excavator_arm as arm
from . import excavator_looks as looks
from .bodywork import Bodyshop
from .building_site import add_site
from .crawler import Crawler
from .rams import Ram
from .workshop import Example, Point, Workshop

_CRAWLER = Crawler(wheelbase=3.65, gauge=2.3, shoe_width=0.6, shoe_count=46, roller_count=5, top_speed=1.5)
_BOOM_RAM = Ram(bore=0.12, rod=0.085, closed=1.85, stroke=1.26, pressure=35e6, max_speed=0.4)
_STICK_RAM = Ram(bore=0.14, rod=0.1, closed=2.7, stroke=1.5, pressure=35e6, max_speed=0.55)
_BUCKET_RAM = Ram(bore=0.12, rod=0.085, closed=1.58, stroke=1.15, pressure=35e6, max_speed=0.7)
_SLEW_TORQUE = 82_000
_THROTTLE = {0: 0, 0.5: 0.7, 1.9: 0.7, 2.4: 0}
_PASSES, _CUT_DEPTH, _PASS_SECONDS, _FIRST_PASS = 3, 0.29, 13.6, 3.0


class _Waypoint(NamedTuple):
    """Of the bucket's lip, from the foot of the slewing axis. Angles are in degrees."""

    reach: float
    height: float
    tilt: float
    slew: float = 0.0

    def pose(self) -> arm.ArmPose:
        return arm.ArmPose.reaching(complex(self.reach, self.height), math.radians(self.tilt))


def _digging_pass(depth: float) -> dict[float, _Waypoint]:
    """The bucket bites, is drawn level towards the machine, curls, lifts, swings and tips."""
    # The ends of the trench slope, which leaves room for the bucket's heel.
    far, near = 8.7 - 0.6 * depth, 4.3 + 0.3 * depth
    return {
        0: _Waypoint(far + 0.1, 0.25, 70),
        1.4: _Waypoint(far - 0.55, -depth, 42),
        2.6: _Waypoint((far + near) / 2 + 0.1, -depth, 30),
        3.8: _Waypoint(near + 0.7, -depth, 20),
        5: _Waypoint(near, 0.35 - depth, -25),
        6.4: _Waypoint(near + 0.3, 1.5, -55),
        8.4: _Waypoint(6, 3, -50, 32),
        **dict.fromkeys((10.7, 11.2), _Waypoint(7.6, 2, 92, 32)),
    }


def _waypoints_by_second() -> dict[float, _Waypoint]:
    waypoints = {0.0: _Waypoint(6.5, 1.2, 30)}
    for index in range(_PASSES):
        start = _FIRST_PASS + index * _PASS_SECONDS
        waypoints |= {start + seconds: each for seconds, each in _digging_pass((index + 1) * _CUT_DEPTH).items()}
    return waypoints


def _in_space(point: complex, y: float = 0.0) -> Point:
    return point.real, y, point.imag


def _build_house(bodyshop: Bodyshop, slews: dict[float, float]) -> tuple[bpy.types.Object, bpy.types.Object]:
    """Returns the undercarriage and the house."""
    shop = bodyshop.shop
    base = bodyshop.add_part("Undercarriage", {"Black": (*looks.CAR_BODY, *_CRAWLER.frames())}, 7300)
    bodyshop.add_box_shape(base, (2.6, 1.7, 0.42), (0, 0, 0.62))
    shop.key(_CRAWLER.rig(bodyshop, base, 7300), "throttle", _THROTTLE)
    house = bodyshop.add_part("House", looks.HOUSE, 9800)
    # The box leaves out the light cab, which puts the centre of mass towards the counterweight.
    bodyshop.add_box_shape(house, (3.1, 2.7, 1.2), (-1.28, 0, 1.68))
    slew = joint_settings(add_joint("HINGE", house, base, location=shop.point((0, 0, 1.05)), name="Slew"))
    servo = slew.turn.target_position
    servo.enabled, servo.use_limit, servo.max_force = True, True, _SLEW_TORQUE
    shop.key(servo, "position", slews)
    return base, house


def _build_arm(bodyshop: Bodyshop, house: bpy.types.Object, pose: arm.ArmPose) -> dict[str, bpy.types.Object]:
    parts = {"House": house}
    for name, look, mass, frame, base in (
        ("Boom", looks.BOOM, 1500, pose.boom, "House"),
        ("Stick", looks.STICK, 750, pose.stick, "Boom"),
        ("Rocker", looks.ROCKER, 60, pose.rocker, "Stick"),
        ("Link", looks.LINK, 90, pose.link, "Rocker"),
        ("Bucket", looks.BUCKET_FITTINGS, 800, pose.bucket, "Stick"),
    ):
        parts[name] = bodyshop.add_part(name, look, mass, _in_space(frame.origin), (0, -frame.angle, 0))
        if name == "Bucket":
            bodyshop.add_plates(parts[name], "Steel", looks.BUCKET_PLATES)
        else:
            add_shape(parts[name], "CONVEX_HULL")
        add_joint("HINGE", parts[name], parts[base], axis="Y", name=f"{name} Pin")
    ear = bodyshop.shop.point(_in_space(pose.bucket.at(arm.BUCKET_EAR)))
    add_joint("HINGE", parts["Link"], parts["Bucket"], location=ear, axis="Y", name="Bucket Ear Pin")
    return parts


def _add_rams(bodyshop: Bodyshop, parts: dict[str, bpy.types.Object], poses: dict[float, arm.ArmPose]) -> None:
    for name, ram, moved, y, (base, foot), (body, eye) in (
        ("Left Boom Ram", _BOOM_RAM, "Boom", 0.39, ("House", arm.BOOM_RAM_FOOT), ("Boom", arm.BOOM_RAM_EYE)),
        ("Right Boom Ram", _BOOM_RAM, "Boom", -0.39, ("House", arm.BOOM_RAM_FOOT), ("Boom", arm.BOOM_RAM_EYE)),
        ("Stick Ram", _STICK_RAM, "Stick", 0, ("Boom", arm.STICK_RAM_FOOT), ("Stick", arm.STICK_RAM_EYE)),
        ("Bucket Ram", _BUCKET_RAM, "Bucket", 0, ("Stick", arm.BUCKET_RAM_FOOT), ("Link", 0j)),
    ):
        lengths = {seconds: pose.ram_lengths()[moved] for seconds, pose in poses.items()}
        ram.add(bodyshop, name, (parts[base], _in_space(foot, y)), (parts[body], _in_space(eye, y)), lengths)


def _make_shovel(shop: Workshop, bucket: bpy.types.Object) -> None:
    # It cuts towards the machine, so its left is -Y.
    lip, top = (
        [shop.point((x, side * looks.BUCKET_WIDTH / 2, z)) for side in (-1, 1)]
        for x, z in (looks.BUCKET_PROFILE[0], looks.BUCKET_PROFILE[-1])
    )
    settings = add_shovel(bucket, cutting_edge=lip, top_edge=top, cutting_direction=(-1, 0, 0)).settings
    settings.tooth_count, settings.tooth_length = looks.TOOTH_COUNT, looks.TOOTH_LENGTH * shop.units_per_metre


def _build(shop: Workshop) -> None:
    add_site(shop, size=(24, 20), centre=(6, 1, 0))
    bodyshop, waypoints = Bodyshop(shop), _waypoints_by_second()
    poses = {seconds: waypoint.pose() for seconds, waypoint in waypoints.items()}
    base, house = _build_house(bodyshop, {seconds: math.radians(each.slew) for seconds, each in waypoints.items()})
    parts = _build_arm(bodyshop, house, poses[0])
    _add_rams(bodyshop, parts, poses)
    disable_collisions([base, *parts.values()])
    _make_shovel(shop, parts["Bucket"])
    shop.light_and_frame(eye=(20, -7, 7), target=(5.5, 1.2, 1.9), focal_length=37, sun_angles=(58, -15))


EXAMPLE = Example(_build, seconds=_FIRST_PASS + _PASSES * _PASS_SECONDS - 1, picture_seconds=40.2)
