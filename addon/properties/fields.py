"""Blender's property constructors, made library-overridable, and not animatable unless asked."""

from collections.abc import Callable
from typing import Any

from bpy import props


def _report_edit(settings: Any, context: Any) -> None:
    """Blender tells its dependency graph of a script's edit only if the property has such a callback."""


def _overridable(make: Callable[..., Any]) -> Callable[..., Any]:
    def field(name: str, description: str, *, keyable: bool = False, **options: Any) -> Any:
        marks = {"ANIMATABLE"} if keyable else set()
        options.setdefault("update", _report_edit)
        return make(name=name, description=description, options=marks, override={"LIBRARY_OVERRIDABLE"}, **options)

    return field


flag = _overridable(props.BoolProperty)
flags = _overridable(props.BoolVectorProperty)
integer = _overridable(props.IntProperty)
integers = _overridable(props.IntVectorProperty)
number = _overridable(props.FloatProperty)
vector = _overridable(props.FloatVectorProperty)
choice = _overridable(props.EnumProperty)
text = _overridable(props.StringProperty)
pointer = _overridable(props.PointerProperty)


def rescaled(name: str, description: str, source: str, factor: float = 1e6) -> Any:
    """Shows another property times a factor, since a field would round it to zero or spell out a dozen digits."""
    return number(
        name,
        description,
        min=0,
        precision=3,
        get=lambda settings: getattr(settings, source) * factor,
        set=lambda settings, shown: setattr(settings, source, shown / factor),
    )


def collection(name: str, description: str, item: type) -> Any:
    override: Any = {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}
    return props.CollectionProperty(name=name, description=description, type=item, options=set(), override=override)
