"""How a body lies in the water at the start, and what to do about it."""

from __future__ import annotations

from functools import lru_cache

import bpy

from .. import solver
from ..solver import Body, Hydrostatics, Model, ModelError, Problem, TriangleMesh
from ..solver.limits import MIN_MASS
from ..solver.problems import Checker
from .fluid_parameters import parameters_of
from .playback.player import player_of
from .properties import body_settings, is_body, object_settings
from .rigging import checker_for, prepare_scene, require_kind
from .translate.rig import Rig


@lru_cache(maxsize=1)
def cached_hydrostatics(model: Model, body: Body) -> Hydrostatics:
    """A panel asks on every redraw."""
    return solver.hydrostatics(model, body)


def errors_in_floating(rig: Rig, obj: bpy.types.Object) -> list[Problem]:
    """Those of the body, the waters and the scene. A rig that is unfinished elsewhere does not matter."""
    names = {obj.name, rig.scene.name, *(water.name for water in rig.model.waters)}
    return [problem for problem in rig.errors if problem.subject in names]


def has_open_hull(obj: bpy.types.Object, body: Body) -> bool:
    parameters = parameters_of(obj, "hydrodynamics")
    return not (parameters and parameters.is_sealed) and any(
        isinstance(shape, TriangleMesh) and not shape._surface().topology.is_closed for shape in body._massive_shapes()
    )


def hydrostatics(obj: bpy.types.Object) -> Hydrostatics:
    """Of a body as it starts, in still water and in SI. Nothing is simulated."""
    require_kind(obj, bpy.types.Object)
    player, check = player_of(bpy.context.scene), Checker(obj.name)
    player.sync()
    if player.rig and (errors := errors_in_floating(player.rig, obj)):
        raise ModelError(errors)
    if check.require(player.rig and obj in player.rig.bodies, f"it is not one of the bodies of {player.scene.name}."):
        check.require(player.rig.model.waters, "the scene has no water for it to float in. Add some.")
    check.raise_if_failed()
    return cached_hydrostatics(player.rig.model, player.rig.bodies[obj])


def set_mass_from_draught(obj: bpy.types.Object) -> float:
    """Give a body the mass at which it floats as deep as it starts. Returns that, in kg."""
    check, lie = checker_for(obj), hydrostatics(obj)
    check.require(body_settings(obj).motion == "DYNAMIC", "only a dynamic body has a mass. Make it dynamic.")
    if check.require(lie.water, "no water can wet it. Give it a solid shape, and check its collision groups."):
        check.require(
            lie.displaced_mass >= MIN_MASS, "it starts out of the water. Lower it to the draught that it should have."
        )
    check.raise_if_failed()
    body_settings(obj).use_mass, body_settings(obj).mass = True, lie.displaced_mass
    obj.update_tag()
    return lie.displaced_mass


def seal_hull(obj: bpy.types.Object) -> None:
    """Keep water out of the convex wrap of a body's shapes. Values that it inherited become its own."""
    check = checker_for(obj)
    check.require(is_body(obj), "it is not a body. Make it one first.")
    check.raise_if_failed()
    inherited, own = parameters_of(obj, "hydrodynamics"), object_settings(obj).hydrodynamics
    if inherited and inherited != own:
        for field in inherited.bl_rna.properties:
            if not field.is_readonly:
                setattr(own, field.identifier, getattr(inherited, field.identifier))
        own.propagate = False
    own.enabled = own.is_sealed = True
    prepare_scene(obj)
