"""Blender's property constructors, made library-overridable, and not animatable unless asked."""

from collections.abc import Callable
from typing import Any

from bpy import props


def _overridable(make: Callable[..., Any]) -> Callable[..., Any]:
    def field(name: str, description: str, *, keyable: bool = False, **options: Any) -> Any:
        marks = {"ANIMATABLE"} if keyable else set()
        return make(name=name, description=description, options=marks, override={"LIBRARY_OVERRIDABLE"}, **options)

    return field


flag = _overridable(props.BoolProperty)
flags = _overridable(props.BoolVectorProperty)
integer = _overridable(props.IntProperty)
number = _overridable(props.FloatProperty)
vector = _overridable(props.FloatVectorProperty)
choice = _overridable(props.EnumProperty)
text = _overridable(props.StringProperty)
pointer = _overridable(props.PointerProperty)


def millionths(name: str, description: str, source: str) -> Any:
    """Shows another property a million times larger, since a field would round its values to zero."""
    return number(
        name,
        description,
        min=0,
        precision=3,
        get=lambda settings: getattr(settings, source) * 1e6,
        set=lambda settings, shown: setattr(settings, source, shown * 1e-6),
    )


def collection(name: str, description: str, item: type) -> Any:
    override: Any = {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}
    return props.CollectionProperty(name=name, description=description, type=item, options=set(), override=override)
