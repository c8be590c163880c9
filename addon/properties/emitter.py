"""The settings of emitters, of the objects that draw their bodies, and of sinks."""

from typing import Any

import bpy

from .fields import choice, collection, flag, integer, number, pointer, text, vector
from .material import Substance

QUANTITIES = (
    ("COUNT", "Count", "In bodies", 0),
    ("VOLUME", "Volume", "In cubic metres", 1),
    ("MASS", "Mass", "In kilograms", 2),
)
_SOURCE_TYPES = (
    ("OBJECT", "Object", "One object, together with its children", "OBJECT_DATA", 0),
    ("COLLECTION", "Collection", "Each object of a collection, together with its children", "OUTLINER_COLLECTION", 1),
)


def _can_be_template(entry: Any, obj: bpy.types.Object) -> bool:
    return obj != entry.id_data and obj.type not in {"CAMERA", "LIGHT"}


class _Source:
    type: choice("Type", "What the template is", items=_SOURCE_TYPES)
    object: pointer("Object", "The object whose copies are meant", type=bpy.types.Object, poll=_can_be_template)
    collection: pointer("Collection", "The collection whose objects' copies are meant", type=bpy.types.Collection)


class DrawbarTemplate(_Source, Substance, bpy.types.PropertyGroup):
    weight: number(
        "Weight",
        "Its share of what is emitted, against the other templates'. A collection's objects split it evenly",
        default=1,
        min=0,
        soft_max=100,
        max=1e9,
    )
    material: pointer(
        "Material",
        "A shared material for what is not a body itself. Without one, the template has values of its own",
        type=bpy.types.Material,
    )


class DrawbarEmitter(bpy.types.PropertyGroup):
    enabled: flag("Emitter", "Whether the body makes new bodies inside its sensor shapes")
    templates: collection("Templates", "What is emitted", DrawbarTemplate)
    active_template_index: integer("Active Template", "The template whose settings are shown", min=0)
    weight_quantity: choice("Weights By", "What the templates' weights are shares of", items=QUANTITIES)
    quantity: choice("Quantity", "What the rate and the maximum measure", items=QUANTITIES)
    rate: number(
        "Rate (per s)", "The bodies, m³ or kg that are emitted each second", default=100, min=0, max=1e15, keyable=True
    )
    use_maximum: flag("Limit Total", "Stop once a maximum has been emitted")
    maximum: number("Maximum", "The bodies, m³ or kg to emit in all", default=1000, min=0, max=1e15, step=100)
    velocity: vector(
        "Velocity",
        "A new body's, along the emitter's own axes and on top of its motion",
        subtype="VELOCITY",
        keyable=True,
    )
    spread: number(
        "Spread", "The largest random velocity that is added", default=0.1, min=0, unit="VELOCITY", keyable=True
    )
    turns: flag("Turn at Random", "Otherwise new bodies are turned as their template is", default=True)
    seed: integer("Seed", "Another one gives other places, turns and velocities", min=0)
    use_max_bodies: flag("Set Max Bodies", "Say how many may be alive, instead of going by the rate and the frames")
    max_bodies: integer(
        "Max Bodies", "The most that may be alive. One more stops the simulation", default=5000, min=1, max=200_000
    )


class DrawbarInstances(bpy.types.PropertyGroup):
    enabled: flag("Instances", "Whether the object draws an emitter's bodies")
    emitter: pointer("Emitter", "The emitter whose bodies it draws", type=bpy.types.Object)


class DrawbarSinkTemplate(_Source, bpy.types.PropertyGroup):
    pass


class DrawbarSink(bpy.types.PropertyGroup):
    enabled: flag("Sink", "Whether the body removes the emitted bodies that touch it")
    is_open: flag("Open", "While this is off, nothing is taken", default=True, keyable=True)
    takes_all: flag("Take All", "Otherwise only copies of the listed templates are taken", default=True)
    templates: collection("Templates", "Whose copies are taken", DrawbarSinkTemplate)
    active_template_index: integer("Active Template", "The template whose settings are shown", min=0)


class DrawbarVeil(bpy.types.PropertyGroup):
    """How an object was shown before it became the volume of an emitter or a sink. Not for scripts."""

    display_type: text("Display Type", "How the viewport showed it; empty if Drawbar has not changed that")
    hide_render: flag("Hidden in Renders", "Whether renders left it out")


CLASSES = (DrawbarTemplate, DrawbarEmitter, DrawbarInstances, DrawbarSinkTemplate, DrawbarSink, DrawbarVeil)
