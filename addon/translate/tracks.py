"""Translates tracks."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

import bpy
import numpy as np

from ...solver import Simulation, Track, TrackProperties, TrackWheel, TrackWheelModel
from ...solver.problems import Checker
from ...solver.track.layout import flat_pins, plan_wheels
from ...solver.track.routing import perimeter
from ..properties import is_line, is_track, track_properties, track_settings
from ..renderers.traces import Trace, plain_trace
from ..renderers.track_traces import track_trace
from ..vehicle_readings import read_track
from .lines import add_line, substance_fields
from .rig import Line, Rig
from .start import Start
from .wheels import circle_fields


def _properties(settings: Any) -> TrackProperties:
    names = [each.name for each in fields(TrackProperties) if getattr(settings, f"use_{each.name}", True)]
    return TrackProperties(**{name: getattr(settings, name) for name in names})


def _wheels(rig: Rig, start: Start, obj: bpy.types.Object) -> list[TrackWheel]:
    wheels = []
    for number, item in enumerate(track_settings(obj).wheels, 1):
        if item.object not in rig.bodies:
            what = f"{item.object.name} is no body of this scene" if item.object else "it is not set, or was deleted"
            rig.fail(obj, f"wheel {number}: {what}. Choose a body, or remove it from the list.")
            continue
        model = TrackWheelModel.from_name(item.object.name) if item.model == "AUTO" else TrackWheelModel(item.model)
        wheel = TrackWheel(model=model, **circle_fields(rig, start, item.object))
        if wheel.position and wheel.axle:
            wheel.position = tuple(np.add(wheel.position, np.multiply(wheel.axle, item.offset * rig.metres_per_unit)))
        wheels.append(wheel)
    return wheels


def _make_line(track: Track) -> Line:
    routed, pitch = plain_trace(np.zeros((0, 3)), 0.0), 1.0
    models, radii = [wheel._model() for wheel in track.wheels], [wheel.radius for wheel in track.wheels]
    is_measured = all(wheel.position and wheel.axle for wheel in track.wheels)
    if is_measured and track._check_settings(Checker(track.name), {wheel.body for wheel in track.wheels}):
        plan = plan_wheels(track)
        pins = plan.in_world(flat_pins(plan, track.shoe_count))
        pitch, axles = perimeter(pins) / len(pins), np.tile(plan.axes[:, 1], (len(pins), 1))
        routed = track_trace(pins, axles, np.zeros(len(pins)), np.arange(len(pins)), plan.centres, radii, models)

    def trace(simulation: Simulation, _: Trace | None) -> Trace:
        handle = simulation.track(track)
        return track_trace(
            *handle._pins_and_axles(), handle.tensions, handle.segments, handle._wheel_centres(), radii, models
        )

    return Line(
        subject=track,
        radius=pitch,
        routed=routed,
        point_count=len(routed.points),
        trace=trace,
        read=lambda simulation: read_track(simulation.track(track)),
    )


def translate_tracks(rig: Rig, start: Start) -> None:
    for obj in rig.objects:
        if not is_track(obj) or is_line(obj):
            continue
        settings, metres = track_settings(obj), rig.metres_per_unit
        track = Track(
            wheels=_wheels(rig, start, obj),
            shoe_count=settings.shoe_count,
            width=settings.width * metres,
            thickness=settings.thickness * metres,
            sideways_grip=settings.sideways_grip,
            tension=settings.tension if settings.tension_type == "FORCE" else None,
            tension_distance=settings.tension_distance * metres if settings.tension_type == "DISTANCE" else None,
            properties=_properties(track_properties(obj)),
            **substance_fields(rig, obj, settings),
        )
        if settings.shared_from and not is_track(settings.shared_from):
            rig.warn(obj, f"{settings.shared_from.name} is no track, so it has no properties to share. Choose a track.")
        rig.model.tracks.append(track)
        add_line(rig, obj, _make_line(track))
