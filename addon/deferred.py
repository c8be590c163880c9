"""The modules that bring in numpy and the solver. They load on first use, so that enabling the add-on is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "actuators",
    "collision_meshes",
    "compiling",
    "emitters",
    "examples",
    "floating",
    "found_routes",
    "groups",
    "job",
    "joining",
    "lines",
    "materials",
    "players",
    "readings",
    "real_instances",
    "rigging",
    "routing",
    "sampling",
    "scenes",
    "shovels",
    "solver",
    "terrains",
    "tracks",
    "vehicle_layout",
    "vehicles",
    "versions",
    "waters",
    "wheels",
]


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, member: str) -> Any:
        return getattr(import_module(self._name, __package__), member)


if TYPE_CHECKING:
    from .. import solver
    from . import (
        actuators,
        collision_meshes,
        emitters,
        examples,
        floating,
        found_routes,
        groups,
        joining,
        lines,
        materials,
        readings,
        real_instances,
        rigging,
        routing,
        sampling,
        scenes,
        shovels,
        terrains,
        tracks,
        vehicle_layout,
        vehicles,
        versions,
        waters,
        wheels,
    )
    from .bake import job
    from .playback import compiling
    from .playback import player as players
else:
    solver = _Deferred("..solver")
    examples, rigging, sampling, scenes = map(_Deferred, (".examples", ".rigging", ".sampling", ".scenes"))
    versions, groups, materials = map(_Deferred, (".versions", ".groups", ".materials"))
    collision_meshes, found_routes, readings = map(_Deferred, (".collision_meshes", ".found_routes", ".readings"))
    actuators, joining, lines, routing = map(_Deferred, (".actuators", ".joining", ".lines", ".routing"))
    tracks, vehicle_layout, vehicles, wheels = map(_Deferred, (".tracks", ".vehicle_layout", ".vehicles", ".wheels"))
    floating, shovels, terrains, waters = map(_Deferred, (".floating", ".shovels", ".terrains", ".waters"))
    emitters, real_instances = map(_Deferred, (".emitters", ".real_instances"))
    job, compiling, players = map(_Deferred, (".bake.job", ".playback.compiling", ".playback.player"))
