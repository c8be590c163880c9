"""Blender's property constructors, made library-overridable, and not animatable unless asked."""

from collections.abc import Callable
from typing import Any

from bpy import props


def _overridable(make: Callable[..., Any]) -> Callable[..., Any]:
    def field(name: str, description: str, *, keyable: bool = False, **options: Any) -> Any:
        flags = {"ANIMATABLE"} if keyable else set()
        return make(name=name, description=description, options=flags, override={"LIBRARY_OVERRIDABLE"}, **options)

    return field


flag = _overridable(props.BoolProperty)
integer = _overridable(props.IntProperty)
number = _overridable(props.FloatProperty)
vector = _overridable(props.FloatVectorProperty)
choice = _overridable(props.EnumProperty)
text = _overridable(props.StringProperty)
pointer = _overridable(props.PointerProperty)


def collection(name: str, description: str, item: type) -> Any:
    override: Any = {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}
    return props.CollectionProperty(name=name, description=description, type=item, options=set(), override=override)
