"""What can be wrong with a model's water and air."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ..bodies import Body, Motion
from ..limits import MAX_WATER_SHAPES
from ..problems import Checker, Problem
from ..shapes.meshes import TriangleMesh
from .members import Membership
from .model import Aerodynamics, Air, Hydrodynamics

if TYPE_CHECKING:
    from ..model import Model

_LEVEL_ENOUGH = 1e-3


def _check_parameters(model: Model, entries: list[Any], kind: type, problems: list[Problem]) -> None:
    bodies = [*model.bodies, *(each.body for emitter in model.emitters for each in emitter.templates)]
    names: dict[Any, str] = {shape: body.name for body in bodies for shape in body.shapes}
    names |= {each: each.name for listed in (bodies, model.wires, model.cables) for each in listed}
    label, seen = kind.__name__.lower(), set()
    for entry in entries:
        if not Checker("Simulation", problems).require(isinstance(entry, kind), f"{label} must be {kind.__name__}."):
            continue
        entry._check(Checker(next((names[each] for each in entry.objects if each in names), kind.__name__), problems))
        for each in entry.objects:
            check = Checker(names.get(each) or getattr(each, "name", kind.__name__), problems)
            check.require(each in names, f"it has {label}, but is not in the model. Add it.")
            check.require(each not in seen, f"it has {label} twice. List it once.")
            seen.add(each)


def _warn_of_open_hulls(model: Model, problems: list[Problem]) -> None:
    membership = Membership(model)
    for body in model.bodies:
        member = membership.afloat(body)
        if body.motion == Motion.DYNAMIC and not member.parameters.is_sealed:
            Checker(body.name, problems).warn_unless(
                all(
                    shape._surface().topology.is_closed for shape, _ in member.shapes if isinstance(shape, TriangleMesh)
                ),
                "its mesh is open, so in water it floats as if its holes were covered, or as a thin plate if it is "
                "flat. Close the mesh, or mark the body as sealed.",
            )


def check_fluids(model: Model, bodies: set[Body], problems: list[Problem]) -> None:
    """The bodies must be free of errors."""
    known, whole = len(problems), Checker("Simulation", problems)
    for water in model.waters:
        check = Checker(water.name, problems)
        check.require(model.waters.count(water) == 1, "it is in the model twice. List it once.")
        water._check(check, bodies)
        check.warn_unless(
            math.hypot(*model.gravity[:2]) <= -_LEVEL_ENOUGH * model.gravity[2],
            "gravity does not point down Z, and its surface stays level all the same. Only that part gives buoyancy.",
        )
    count = sum(len(water.shapes) for water in model.waters)
    whole.require(count <= MAX_WATER_SHAPES, f"its waters have {count:,} shapes; the limit is {MAX_WATER_SHAPES}.")
    if whole.require(isinstance(model.air, Air), "its air must be an Air."):
        model.air._check(Checker("Air", problems))
    for entries, kind in ((model.hydrodynamics, Hydrodynamics), (model.aerodynamics, Aerodynamics)):
        if entries:
            _check_parameters(model, entries, kind, problems)
    if model.waters and not any(problem.is_error for problem in problems[known:]):
        _warn_of_open_hulls(model, problems)
