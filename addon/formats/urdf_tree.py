"""Checks that a robot's links and joints form one tree, and puts them in its order."""

from __future__ import annotations

from dataclasses import replace

from ...solver.problems import Problem
from .robot import ONE_AXIS_TYPES, Joint, Link

_SHOWN_NAMES = 8


def _chain(names: list[str]) -> str:
    return " → ".join(names if len(names) <= _SHOWN_NAMES else [*names[: _SHOWN_NAMES - 1], "…", names[-1]])


def _joints_above(links: dict[str, Link], joints: dict[str, Joint], notes: list[Problem]) -> dict[str, Joint]:
    above: dict[str, Joint] = {}
    for joint in joints.values():
        if joint.parent == "world" and "world" not in links:
            links["world"] = Link(name="world", place=joint.place)
            notes.append(joint.place.note(f"joint {joint.name} is on the link world, which was missing and is added."))
        for role, name in (("parent", joint.parent), ("child", joint.child)):
            if name not in links:
                raise joint.place.error(f"the {role} of joint {joint.name}, {name}, is not a link. Check its spelling.")
        if other := above.get(joint.child):
            raise joint.place.error(
                f"link {joint.child} is the child of both {other.name} and {joint.name}, which makes a cycle. "
                "URDF describes a tree: remove one, and close the loop with a joint in Blender."
            )
        above[joint.child] = joint
    return above


def _descend(root: str, below: dict[str, list[Joint]]) -> list[Joint]:
    ordered, waiting = [], below.get(root, [])[::-1]
    while waiting:
        ordered.append(waiting.pop())
        waiting += below.get(ordered[-1].child, [])[::-1]
    return ordered


def _check_for_cycle(above: dict[str, Joint], reached: set[str]) -> None:
    if name := next((name for name in above if name not in reached), None):
        path: dict[str, None] = {}
        while name not in path:
            path[name], name = None, above[name].parent
        cycle = [*path][[*path].index(name) :]
        raise above[name].place.error(f"the links form a cycle: {_chain([name, *cycle[::-1]])}. Remove one joint.")


def arrange(links: dict[str, Link], joints: dict[str, Joint], notes: list[Problem]) -> tuple[str, list[Joint]]:
    """The root, and the joints from it outward."""
    above, below = _joints_above(links, joints, notes), dict[str, list[Joint]]()
    for joint in joints.values():
        below.setdefault(joint.parent, []).append(joint)
    trees = {name: _descend(name, below) for name in links if name not in above}
    _check_for_cycle(above, {joint.child for tree in trees.values() for joint in tree})
    root = max(trees, key=lambda name: len(trees[name]))
    ordered = trees.pop(root)
    for name, tree in trees.items():
        place, label = links[name].place, f"{name} to {root}"
        notes.append(place.note(f"link {name} is joined to nothing, so it is fixed to {root}."))
        while label in joints:
            label += "'"
        ordered += [Joint(name=label, type="fixed", parent=root, child=name, place=place), *tree]
    return root, ordered


def settle_mimics(joints: dict[str, Joint], notes: list[Problem]) -> None:
    """Drops those that can mean nothing, and refuses a cycle."""
    for name, joint in joints.items():
        leader = joint.mimic and joints.get(joint.mimic.joint)
        if joint.mimic and not (joint.type in ONE_AXIS_TYPES and leader and leader.type in ONE_AXIS_TYPES):
            joints[name] = replace(joint, mimic=None)
            if joint.type in ONE_AXIS_TYPES:
                message = f"joint {name} mimics {joint.mimic.joint}, which is no moving joint, so it has its own servo."
                notes.append(joint.place.note(message))
    for name, joint in joints.items():
        path = {name: None}
        while joint.mimic:
            if joint.mimic.joint in path:
                raise joint.place.error(f"joints mimic each other in a cycle: {_chain([*path, joint.mimic.joint])}.")
            path[joint.mimic.joint], joint = None, joints[joint.mimic.joint]
