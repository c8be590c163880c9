"""Makes and removes emitters and sinks, and lists their templates."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

import bpy
import numpy as np

from ..solver.problems import Checker
from .keyed_lists import remove_item
from .parts import GEOMETRY_TYPES
from .playback.instance_display import add_instances, instances_by_emitter, remove_instances
from .properties import body_settings, emitter_settings, is_body, is_drawn, is_emitter, is_sink, object_settings
from .properties.emitter import QUANTITIES
from .rigging import add_body, add_shape, check_choice, checker_for, prepare_scene, remove_body
from .templates import topmost
from .transforms import lineage
from .units import metres_per_unit
from .veils import add_veil, is_veiled

QuantityName = Literal["COUNT", "VOLUME", "MASS"]
TemplateSource = bpy.types.Object | bpy.types.Collection


def _check_sources(check: Checker, obj: bpy.types.Object, sources: Any) -> list[TemplateSource]:
    sources = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    for source in sources:
        if check.require(
            isinstance(source, TemplateSource), f"{source!r} is no template. Give an object or a collection."
        ):
            roots = topmost(source.all_objects if isinstance(source, bpy.types.Collection) else [source])
            check.require(roots or isinstance(source, bpy.types.Collection), f"{source.name} cannot be copied.")
            check.require(
                set(roots).isdisjoint(lineage(obj)), f"it is itself a part of {source.name}. Choose another template."
            )
    return sources


def _bounds(obj: bpy.types.Object) -> tuple[np.ndarray, np.ndarray]:
    """The centre and the size of its geometry, in its own space."""
    corners = np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).bound_box)
    return corners.mean(0), np.ptp(corners, axis=0)


def _is_flat(obj: bpy.types.Object) -> bool:
    size = _bounds(obj)[1]
    return obj.type in GEOMETRY_TYPES and bool(size.min() <= 1e-6 * size.max())


def _add_sensor_box(obj: bpy.types.Object, *, is_above: bool) -> None:
    """As large as the object, and as thick as it is wide if it is flat."""
    centre, size = _bounds(obj)
    if obj.type not in GEOMETRY_TYPES or not size.any():
        size = np.full(3, 2 * obj.empty_display_size)
    size[size <= 1e-6 * size.max()] = size[size > 1e-6 * size.max()].min() / 2
    centre[2] += is_above * size[2]
    shape = add_shape(obj, "BOX")
    shape.fit, shape.is_sensor, shape.size, shape.location = "MANUAL", True, size, centre


def _make_volume(obj: bpy.types.Object) -> None:
    """A body that is only a sensor."""
    body = add_body(obj, "STATIC", shape=None)
    body.attach_children = False
    if obj.type in GEOMETRY_TYPES and not _is_flat(obj):
        add_shape(obj).is_sensor = True
    else:
        _add_sensor_box(obj, is_above=False)
    add_veil(obj)


def _drop_role(obj: bpy.types.Object, role: str) -> None:
    """A body that was only made for its role goes with it."""
    settings = object_settings(obj)
    getattr(settings, role).enabled = False
    getattr(settings, role).templates.clear()
    settings.property_unset(role)
    if is_veiled(obj) and not (is_emitter(obj) or is_sink(obj)):
        remove_body(obj)
    obj.update_tag()


def _list(settings: Any, source: TemplateSource | None) -> Any:
    entry = settings.templates.add()
    if isinstance(source, bpy.types.Collection):
        entry.type, entry.collection = "COLLECTION", source
    else:
        entry.object = source
    settings.active_template_index = len(settings.templates) - 1
    settings.id_data.update_tag()
    return entry


def add_emitter(
    obj: bpy.types.Object,
    templates: TemplateSource | Iterable[TemplateSource] = (),
    *,
    rate: float | None = None,
    quantity: QuantityName | None = None,
    maximum: float | None = None,
) -> Any:
    """Have an object emit copies of the templates. Returns `obj.drawbar.emitter`.

    Its shape is the volume that they start in. A body that has no sensor shape gets one above it.
    """
    check = checker_for(obj)
    check.require(not is_drawn(obj), "Drawbar draws it, so it cannot be an emitter. Use another object.")
    sources = _check_sources(check, obj, templates)
    check_choice(check, "the quantity", quantity or "COUNT", QUANTITIES)
    for label, value in (("the rate", rate), ("the maximum", maximum)):
        check.number(label, 0 if value is None else value, 0, 1e15)
    check.raise_if_failed()

    if not is_body(obj):
        _make_volume(obj)
    elif not any(shape.is_sensor for shape in body_settings(obj).shapes):
        _add_sensor_box(obj, is_above=True)
    scene, emitter = bpy.context.scene, emitter_settings(obj)
    if not emitter.enabled:
        emitter.enabled, emitter.spread = True, emitter.bl_rna.properties["spread"].default / metres_per_unit(scene)
    for name, given in (("rate", rate), ("quantity", quantity), ("maximum", maximum)):
        if given is not None:
            setattr(emitter, name, given)
    emitter.use_maximum |= maximum is not None
    for source in sources:
        _list(emitter, source)
    if obj not in dict(instances_by_emitter(scene)):
        add_instances(scene, obj)
    prepare_scene(obj)
    return emitter


def remove_emitter(obj: bpy.types.Object) -> None:
    """Deletes the object that draws its bodies too."""
    check = checker_for(obj)
    check.require(is_emitter(obj), "it is not an emitter.")
    check.raise_if_failed()
    remove_instances(bpy.context.scene, obj)
    _drop_role(obj, "emitter")


def add_sink(obj: bpy.types.Object, templates: TemplateSource | Iterable[TemplateSource] | None = None) -> Any:
    """Have an object take the emitted bodies that touch it, or only copies of `templates`. Returns `obj.drawbar.sink`.

    What is no body yet becomes a sensor, or a static body if it is flat.
    """
    check = checker_for(obj)
    check.require(not is_drawn(obj), "Drawbar draws it, so it cannot be a sink. Use another object.")
    sources = [] if templates is None else _check_sources(check, obj, templates)
    check.raise_if_failed()
    if not is_body(obj) and _is_flat(obj):
        add_body(obj, "STATIC")
    elif not is_body(obj):
        _make_volume(obj)
    sink = object_settings(obj).sink
    sink.enabled, sink.takes_all = True, templates is None
    for source in sources:
        _list(sink, source)
    prepare_scene(obj)
    return sink


def remove_sink(obj: bpy.types.Object) -> None:
    check = checker_for(obj)
    check.require(is_sink(obj), "it is not a sink.")
    check.raise_if_failed()
    _drop_role(obj, "sink")


def _role_settings(check: Checker, obj: bpy.types.Object, role: str | None) -> Any:
    roles = [name for name, has_role in (("EMITTER", is_emitter), ("SINK", is_sink)) if has_role(obj)]
    if check.require(roles, "it is neither an emitter nor a sink.") and role:
        check.choice("the role", role, roles)
    check.raise_if_failed()
    return getattr(object_settings(obj), (role or roles[0]).lower())


def add_template(
    obj: bpy.types.Object,
    source: TemplateSource | None,
    *,
    weight: float = 1.0,
    role: Literal["EMITTER", "SINK"] | None = None,
) -> Any:
    """Add an item to an emitter's list or to a sink's, and return it. `role` is for an object that is both."""
    check = checker_for(obj)
    _check_sources(check, obj, [] if source is None else [source])
    check.number("the weight", weight, 0, 1e9)
    settings = _role_settings(check, obj, role)
    entry = _list(settings, source)
    if hasattr(entry, "weight"):
        entry.weight = weight
    else:
        settings.takes_all = False
    return entry


def remove_template(obj: bpy.types.Object, index: int, *, role: Literal["EMITTER", "SINK"] | None = None) -> None:
    check = checker_for(obj)
    settings = _role_settings(check, obj, role)
    check.require(0 <= index < len(settings.templates), f"it has no template number {index}.")
    check.raise_if_failed()
    remove_item(settings, "templates", "active_template_index", index)
    obj.update_tag()
