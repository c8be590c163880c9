"""What can be wrong with a model's emitters and sinks."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..bodies import Body, Motion
from ..limits import MAX_BODIES, MAX_BODIES_PER_SECOND, MAX_SHAPES, MAX_SPEED, MAX_TEMPLATES
from ..problems import Checker, Problem
from .fitting import fits, outline_of, room_of, volume_of_room
from .model import EMITTER_CONTROLS, Emitter, Quantity, Template

if TYPE_CHECKING:
    from ..model import Model

# Random places fill about this share of a room, counting each body as its box.
_FILL = 0.4


def check_rate(check: Checker, rate: float, mean_amount: float) -> None:
    check.require(
        rate <= MAX_BODIES_PER_SECOND * mean_amount,
        f"its rate comes to {rate / mean_amount:,.0f} bodies a second; the limit is {MAX_BODIES_PER_SECOND:,}. "
        "Lower it, check its quantity, or use larger templates.",
    )


def _check_template(check: Checker, template: Template) -> None:
    if check.require(isinstance(template, Template) and isinstance(template.body, Body), "a template needs a body."):
        check.number(f"the weight of {template.body.name}", template.weight, 0.0, 1e30)
        own = Checker(template.body.name, check.problems)
        replace(template.body, motion=Motion.DYNAMIC)._check(own)
        own.require(template.body._massive_shapes(), "it is a template without a solid shape. Give it one.")


def _check_values(check: Checker, emitter: Emitter, bodies: set[Body]) -> None:
    for name, limits in EMITTER_CONTROLS.items():
        check.number(name, getattr(emitter, name), *limits)
    check.number("maximum", emitter.maximum, 0.0, math.inf)
    check.vector("velocity", emitter.velocity, -MAX_SPEED, MAX_SPEED, "m/s")
    check.choice("quantity", emitter.quantity, Quantity)
    check.choice("weight quantity", emitter.weight_quantity, Quantity)
    check.whole_number("seed", emitter.seed, 0, 2**31 - 1)
    check.whole_number("max bodies", emitter.max_bodies, 1, MAX_BODIES)
    if check.require(emitter.body in bodies, "it is an emitter, but not in the model. Add that body."):
        sensors = [shape for shape in emitter.body.shapes if shape.is_sensor]
        check.require(sensors, "it has no sensor shape to emit in. Make one of its shapes a sensor.")
        check.require(
            all(shape._can_be_dynamic for shape in sensors),
            "it cannot emit in a plane or a height field. Choose another shape.",
        )
    check.require(emitter.templates, "it has no templates, so there is nothing to emit. Add one.")
    if check.number("the number of templates", len(emitter.templates), 0, MAX_TEMPLATES):
        for template in emitter.templates:
            _check_template(check, template)


def _check_room(check: Checker, emitter: Emitter, gravity: float) -> None:
    room, shares = room_of(emitter), emitter._shares()
    sizes = np.array([np.ptp(outline_of(template), axis=0) for template in emitter.templates])
    for template, size, share in zip(emitter.templates, sizes, shares, strict=True):
        check.require(
            share == 0 or fits(room, template),
            f"it is too small for {template.body.name}, which measures {' × '.join(f'{side:.3g}' for side in size)} m. "
            "Make it larger, or the template smaller.",
        )
    mean = shares @ emitter._amounts()
    check_rate(check, emitter.rate, mean)
    if room and emitter.rate <= MAX_BODIES_PER_SECOND * mean and gravity > 0:
        height, speed = np.ptp(np.concatenate(room), axis=(0, 1)).min(), math.hypot(*emitter.velocity)
        stay = (math.sqrt(speed * speed + gravity * height) - speed) / gravity
        held = max(_FILL * volume_of_room(room) / (shares @ sizes.prod(1)), 1.0)
        check.warn_unless(
            emitter.rate * stay <= held * mean or emitter.maximum <= held * mean,
            f"about {held / stay:,.0f} bodies a second can leave it, and its rate is {emitter.rate / mean:,.0f}, so it "
            "will fall behind. Make it larger, or give the bodies more speed.",
        )


def check_emitters(model: Model, bodies: set[Body], problems: list[Problem]) -> None:
    """The bodies must be free of errors."""
    body_count, shape_count = len(model.bodies), sum(len(body.shapes) for body in model.bodies if model.emitters)
    for emitter in model.emitters:
        check, known = Checker(emitter.name, problems), len(problems)
        check.require(model.emitters.count(emitter) == 1, "it is in the model twice. List it once.")
        _check_values(check, emitter, bodies)
        if len(problems) == known and check.require(
            any(template.weight for template in emitter.templates),
            "its templates all have a weight of zero. Raise one.",
        ):
            _check_room(check, emitter, math.hypot(*model.gravity))
            capacities = emitter._capacities()
            body_count += sum(capacities)
            shape_count += int(np.dot(capacities, [len(template.body.shapes) for template in emitter.templates]))
            check.require(
                body_count <= 1.5 * MAX_BODIES and shape_count <= 1.5 * MAX_SHAPES,
                f"with room for its bodies the scene has {body_count:,} bodies and {shape_count:,} shapes; the limits "
                f"are {1.5 * MAX_BODIES:,.0f} and {1.5 * MAX_SHAPES:,.0f}. Lower its max bodies.",
            )
    emitted = {getattr(template, "body", None) for emitter in model.emitters for template in emitter.templates}
    for sink in model.sinks:
        check = Checker(sink.name, problems)
        check.require(sum(other.body is sink.body for other in model.sinks) == 1, "it is a sink twice. List it once.")
        if check.require(sink.body in bodies, "it is a sink, but not in the model. Add that body."):
            check.require(sink.body.shapes, "it is a sink without a shape. Give it one.")
        check.warn_unless(
            emitted if sink.templates is None else emitted.intersection(sink.templates),
            "nothing that it would take is emitted, so it does nothing.",
        )
