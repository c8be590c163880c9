"""The modules that bring in numpy and the solver. They load on first use, so that enabling the add-on is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "actuators",
    "archive_export",
    "archive_import",
    "collision_meshes",
    "compiling",
    "copying",
    "emitters",
    "examples",
    "floating",
    "found_routes",
    "groups",
    "handles",
    "importing",
    "job",
    "joining",
    "keyed_readings",
    "lines",
    "live_bindings",
    "live_inputs",
    "live_runs",
    "live_takes",
    "live_windows",
    "materials",
    "picker",
    "pictures",
    "placing",
    "players",
    "pointing",
    "presets",
    "probes",
    "readings",
    "real_instances",
    "recordings",
    "remedies",
    "rigging",
    "routing",
    "sampling",
    "scenes",
    "settling",
    "shovels",
    "solver",
    "terrains",
    "tracks",
    "undoing",
    "vehicle_layout",
    "vehicles",
    "versions",
    "visuals",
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
        archive_export,
        archive_import,
        collision_meshes,
        copying,
        emitters,
        examples,
        floating,
        found_routes,
        groups,
        importing,
        joining,
        lines,
        materials,
        presets,
        probes,
        readings,
        real_instances,
        recordings,
        remedies,
        rigging,
        routing,
        sampling,
        scenes,
        settling,
        shovels,
        terrains,
        tracks,
        vehicle_layout,
        vehicles,
        versions,
        visuals,
        waters,
        wheels,
    )
    from .bake import job
    from .bake import readings as keyed_readings
    from .live import bindings as live_bindings
    from .live import inputs as live_inputs
    from .live import run as live_runs
    from .live import take as live_takes
    from .live import window as live_windows
    from .overlays import picture as pictures
    from .picking import handles, picker, placing, pointing
    from .playback import compiling, undoing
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
    copying, presets, remedies, visuals = map(_Deferred, (".copying", ".presets", ".remedies", ".visuals"))
    handles, picker, placing = map(_Deferred, (".picking.handles", ".picking.picker", ".picking.placing"))
    pictures, pointing = map(_Deferred, (".overlays.picture", ".picking.pointing"))
    archive_export, archive_import = map(_Deferred, (".archive_export", ".archive_import"))
    importing = _Deferred(".importing")
    keyed_readings, probes, recordings = map(_Deferred, (".bake.readings", ".probes", ".recordings"))
    live_bindings, live_inputs, live_runs = map(_Deferred, (".live.bindings", ".live.inputs", ".live.run"))
    live_takes, live_windows, settling = map(_Deferred, (".live.take", ".live.window", ".settling"))
    job, compiling, players = map(_Deferred, (".bake.job", ".playback.compiling", ".playback.player"))
    undoing = _Deferred(".playback.undoing")
