"""Drafts emitters, their templates and sinks."""

from __future__ import annotations

from ...solver import Body
from .bodies import draft_body, visuals_by_body
from .drafts import Draft, Items, Plan, fields_of
from .signals import steered


def draft_emitters(plan: Plan) -> None:
    templates: dict[Body, Draft] = {}
    visuals = visuals_by_body(plan)
    for emitter in plan.model.emitters:
        items = Items()
        for template in emitter.templates:
            if (body := template.body) not in templates:
                templates[body] = draft_body(plan, body, "template", visuals.get(body, []), set())
                templates[body].first, templates[body].is_hidden = {"hide_render": True}, True
            item = items.setdefault(templates[body].key, {"type": "OBJECT", "object": templates[body], "weight": 0.0})
            item["weight"] += template.weight
        values = steered(plan.take(emitter), fields_of(emitter, without=("body", "templates")))
        plan.objects[emitter.body].settings["emitter"] = values | {"templates": items, "enabled": True}
    for sink in plan.model.sinks:
        taken = (templates[body] for body in sink.templates or () if body in templates)
        plan.objects[sink.body].settings["sink"] = {
            "enabled": True,
            "is_open": steered(plan.take(sink), {"enabled": sink.enabled})["enabled"],
            "takes_all": sink.templates is None,
            "templates": Items((draft.key, {"type": "OBJECT", "object": draft}) for draft in taken),
        }
