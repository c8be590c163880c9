"""Imports a URDF or xacro file as a rig."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import bpy
import numpy as np

from ...solver.limits import MAX_SIZE
from ...solver.problems import Checker, Problem
from ..formats.robot import Robot
from ..formats.urdf import read_urdf
from ..properties.robot import robot_settings
from ..rigging import prepare_scene
from ..versions import mark_version
from .drives import plan_drives
from .joints import add_joints
from .link_shapes import read_link_shapes
from .links import LinkBuilder
from .masses import plan_masses
from .new_blocks import all_or_nothing
from .placing import Placer, home_collection

# The length of a joint's arrow over the robot's.
_MARKER_SHARE = 0.12


@dataclass(frozen=True)
class ImportedRobot:
    """`links` and `joints` go by their names in the file. `report` lists what was repaired or estimated."""

    collection: bpy.types.Collection
    root: bpy.types.Object
    links: dict[str, bpy.types.Object]
    joints: dict[str, bpy.types.Object]
    report: list[Problem]
    description: Robot


def _span(robot: Robot) -> float:
    """How far its links' frames are apart."""
    poses = robot.link_poses()
    for name, pose in poses.items():
        if not np.abs(pose[:3, 3]).max() <= MAX_SIZE:
            raise robot.links[name].place.error(f"link {name} is over {MAX_SIZE:g} m from the base. Check its joints.")
    return float(np.linalg.norm(np.ptp([pose[:3, 3] for pose in poses.values()], axis=0)))


def _record_source(imported: ImportedRobot) -> None:
    robot = imported.description
    # A joint that needs no object leaves its XML with its child.
    spare = {joint.child: f"\n{joint.xml}" for name, joint in robot.joints.items() if name not in imported.joints}
    texts = {
        "LINK": {name: link.xml + spare.get(name, "") for name, link in robot.links.items()},
        "JOINT": {name: joint.xml for name, joint in robot.joints.items()},
    }
    for kind, objects in (("LINK", imported.links), ("JOINT", imported.joints)):
        for name, obj in objects.items():
            settings = robot_settings(obj)
            settings.kind, settings.source_name, settings.source_xml = kind, name, texts[kind][name].strip()
            settings.root = None if obj == imported.root else imported.root
    settings = robot_settings(imported.root)
    settings.other_xml = robot.other_xml
    for problem in imported.report:
        note = settings.report.add()
        note.subject, note.message = problem.subject, problem.message


def import_urdf(
    path: str | os.PathLike[str],
    *,
    fixed_base: bool = True,
    package_root: str | os.PathLike[str] | None = None,
    arguments: Mapping[str, object] | None = None,
    self_collision: bool = False,
    convex_hulls: bool = False,
    raise_efforts: bool = True,
    up_axis: Literal["AUTO", "FILE", "Z"] = "AUTO",
) -> ImportedRobot:
    """Import a URDF or xacro file into a new collection, at the world's origin and with its joints at zero.

    `package_root` is a package's folder, or a folder of packages, and `arguments` are xacro's.
    A `ModelError` gives the file and the line, and leaves nothing behind.
    """
    check = Checker(os.fspath(path))
    check.choice("the up axis", up_axis, ("AUTO", "FILE", "Z"))
    check.raise_if_failed()
    robot = read_urdf(path, package_root=package_root, arguments=arguments)
    notes, span = list(robot.notes), _span(robot)
    with all_or_nothing():
        shapes = read_link_shapes(robot, up_axis, notes)
        masses = plan_masses(robot, shapes, fixed_base, notes)
        drives = plan_drives(robot, shapes, masses, raise_efforts, notes)
        placer = Placer(robot.name)
        marker_size = _MARKER_SHARE * max(span, 0.2) * placer.units_per_metre
        builder = LinkBuilder(placer, robot, shapes, notes)
        builder.add_objects(marker_size)
        joints = add_joints(placer, robot, builder.objects, masses, drives, marker_size)
        builder.add_bodies(masses, convex_hulls)
        root, report = builder.objects[robot.root], list(dict.fromkeys(notes))
        imported = ImportedRobot(placer.collection, root, builder.objects, joints, report, robot)
        _record_source(imported)
        robot_settings(root).self_collision = self_collision
        home_collection().children.link(placer.collection)
    mark_version(bpy.context.scene, placer.collection.objects)
    prepare_scene(root)
    bpy.context.view_layer.update()
    return imported
