"""The fixes for those problems that have one evident fix. Each is known by the words of its problem."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

import bpy

from ..solver import Problem
from ..solver.problems import Checker
from .animation import is_animated
from .collision_meshes import generate_in_slices
from .floating import seal_hull
from .keyed_lists import rearrange
from .properties import body_settings, is_body, is_joint, is_shovel, is_wire, joint_settings, object_settings
from .properties.controllers import AXIS_CONTROLLERS
from .rigging import add_body, remove_body
from .shovels import fix_shovel_directions, guess_shovel_edges
from .slices import run_slices

_CONTROLLERS = (
    *(f"{axis}.{name}" for axis in ("turn", "slide") for name in AXIS_CONTROLLERS),
    *("cone", "twist", "screw", "coupling"),
)


class Remedy(NamedTuple):
    """`apply` is given the object and what the pattern's groups matched. If it is slow, it returns its slices."""

    is_for: Callable[[bpy.types.Object], bool]
    pattern: str
    label: str
    apply: Callable[..., Any]


def _setting(path: str, value: Any) -> Callable[..., None]:
    way, _, name = path.rpartition(".")
    return lambda obj: setattr(object_settings(obj).path_resolve(way), name, value)


def _named(name: str) -> bpy.types.Object:
    obj: Any = bpy.context.scene.objects.get(name)
    check = Checker(name)
    check.require(obj, "it is not in this scene. Link it here, or choose another object.")
    check.raise_if_failed()
    return obj


def _remove_built_in(obj: bpy.types.Object) -> None:
    with bpy.context.temp_override(object=obj, active_object=obj):  # type: ignore[attr-defined]
        bpy.ops.rigidbody.object_remove()


def _drop_lost_shapes(obj: bpy.types.Object) -> None:
    body = body_settings(obj)
    rearrange(
        body.shapes,
        [
            index
            for index, shape in enumerate(body.shapes)
            if shape.fit != "OBJECT" or (shape.source and shape.source.users_scene)
        ],
    )
    body.active_shape_index = 0


def _make_body(_: bpy.types.Object, name: str) -> None:
    add_body(_named(name))


def _generate(obj: bpy.types.Object, name: str) -> Generator[float, None, None]:
    for index, shape in enumerate(body_settings(obj).shapes):
        if shape.name == name and (shape.use_reduction or shape.type == "DECOMPOSITION"):
            yield from generate_in_slices(obj, index)


def _switch_on(obj: bpy.types.Object, label: str) -> None:
    for path in _CONTROLLERS:
        way, _, name = f"drawbar.joint.{path}".rpartition(".")
        group: Any = obj.path_resolve(way)
        paths = tuple(f"{way}.{name}.{field.identifier}" for field in getattr(group, name).bl_rna.properties)
        if group.bl_rna.properties[name].name.lower() == label and is_animated(obj, paths):
            getattr(group, name).enabled = True


def _swap_ends(obj: bpy.types.Object) -> None:
    joint = joint_settings(obj)
    for limit in (joint.turn.range, joint.slide.range, joint.twist):
        limit.lower, limit.upper = sorted((limit.lower, limit.upper))


def _is_any(_: bpy.types.Object) -> bool:
    return True


REMEDIES = (
    Remedy(is_body, r"one of Blender's own rigid bodies", "Remove Blender's Rigid Body", _remove_built_in),
    Remedy(is_body, r"turn on Follow Animation", "Follow Animation", _setting("body.follow_animation", True)),
    Remedy(
        lambda obj: is_body(obj) and body_settings(obj).use_mass and bool(body_settings(obj).shapes),
        r"^mass is ",
        "Take the Mass from the Shapes",
        _setting("body.use_mass", False),
    ),
    Remedy(is_body, r"one of its shapes fits is not set", "Remove That Shape", _drop_lost_shapes),
    Remedy(is_body, r"^its part (.+) is animated, but its shape", "Make the Part a Body", _make_body),
    Remedy(is_body, r"collision mesh of (.+) (?:is not generated|ha(?:s|ve) changed)", "Generate", _generate),
    Remedy(is_body, r"a wheel joint, but is not dynamic", "Make It Dynamic", _setting("body.motion", "DYNAMIC")),
    Remedy(is_body, r"its driver's path is not set", "Turn the Driver Off", _setting("vehicle.driver.enabled", False)),
    Remedy(is_body, r"mark the body as sealed", "Seal the Hull", seal_hull),
    Remedy(is_joint, r"^its \w+, (.+), is not a body", "Make It a Body", _make_body),
    Remedy(is_joint, r"^it joins .+ to itself", "Join to the World", _setting("joint.to_world", True)),
    Remedy(is_joint, r"its base frame was deleted", "Clear the Base Frame", _setting("joint.base_frame", None)),
    Remedy(is_joint, r"^its (.+) is animated but switched off", "Switch It On", _switch_on),
    Remedy(is_joint, r"Swap its ends", "Swap the Ends", _swap_ends),
    Remedy(is_wire, r"Set its length to zero", "Take the Route's Length", _setting("wire.length", 0)),
    Remedy(is_shovel, r"its cutting edge lies .+ off its shapes", "Guess the Edges", guess_shovel_edges),
    Remedy(is_shovel, r"Reverse it", "Reverse It", fix_shovel_directions),
    Remedy(_is_any, r"^its source (.+) is a body", "Remove That Body", lambda _, name: remove_body(_named(name))),
)


def object_at_fault(scene: bpy.types.Scene, problem: Problem) -> bpy.types.Object | None:
    return scene.objects.get(problem.subject)


def remedy_for(scene: bpy.types.Scene, problem: Problem) -> Remedy | None:
    obj = object_at_fault(scene, problem)
    if obj is None or not obj.is_editable:
        return None
    return next((each for each in REMEDIES if re.search(each.pattern, problem.message) and each.is_for(obj)), None)


def fix_in_slices(scene: bpy.types.Scene, problem: Problem) -> Generator[float, None, None]:
    check, remedy = Checker(problem.subject), remedy_for(scene, problem)
    check.require(remedy, "this problem has no fix that Drawbar could choose for you.")
    check.raise_if_failed()
    obj = object_at_fault(scene, problem)
    outcome = remedy.apply(obj, *re.search(remedy.pattern, problem.message).groups())
    if isinstance(outcome, Generator):
        yield from outcome
    obj.update_tag()


def fix_problem(problem: Problem) -> bool:
    """Apply the fix for one of the problems that `check` gave. Returns whether there is one."""
    if remedy_for(bpy.context.scene, problem) is None:
        return False
    run_slices(fix_in_slices(bpy.context.scene, problem), None)
    return True
