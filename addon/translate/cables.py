"""Translates cables."""

from __future__ import annotations

import math

import bpy
import numpy as np

from ...solver import Attachment, Cable, CableNode, Elasticity, RestShape
from ...solver.cable.layout import lay_out
from ..line_readings import read_cable
from ..properties import is_cable, is_wire, line_settings
from ..properties.cable import DrawbarElasticity
from ..renderers.traces import cable_trace, plain_trace
from .lines import add_line, is_sound, section_fields
from .rig import Line, Rig
from .routes import node_fields, node_frames
from .start import Start

_COPIED = ("poissons_ratio", "is_closed", "initial_twist", "angular_damping")


def _elasticity(settings: DrawbarElasticity) -> Elasticity:
    return Elasticity(
        youngs_modulus=settings.youngs_modulus,
        damping_time=settings.damping_time,
        yield_stress=settings.yield_stress if settings.use_yield else math.inf,
    )


def _make_cable(rig: Rig, start: Start, obj: bpy.types.Object) -> Cable:
    settings = line_settings(obj)
    route = [
        CableNode(
            attachment=Attachment(node.type),
            is_oriented=node.is_oriented,
            **node_fields(rig, start, obj, index, frame, node.type != "FREE"),
        )
        for index, (node, frame) in enumerate(zip(settings.route, node_frames(start, obj), strict=True))
    ]
    return Cable(
        route=route,
        rest_shape=RestShape(settings.rest_shape),
        stretch=_elasticity(settings.stretch),
        bend=_elasticity(settings.bend),
        twist=_elasticity(settings.twist),
        **section_fields(rig, obj),
        **{name: getattr(settings, name) for name in _COPIED},
    )


def _make_line(cable: Cable) -> Line:
    corners = lay_out(cable).joints if is_sound(cable) else np.reshape([node.position for node in cable.route], (-1, 3))
    return Line(
        subject=cable,
        radius=cable.radius,
        routed=plain_trace(corners, math.inf),
        point_count=len(corners),
        trace=lambda simulation, _: cable_trace(simulation.cable(cable), cable.is_closed),
        read=lambda simulation: read_cable(simulation.cable(cable)),
    )


def translate_cables(rig: Rig, start: Start) -> None:
    for obj in rig.objects:
        if is_cable(obj) and not is_wire(obj):
            rig.model.cables.append(_make_cable(rig, start, obj))
            add_line(rig, obj, _make_line(rig.model.cables[-1]))
