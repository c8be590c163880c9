"""Whose hydrodynamics or aerodynamics an object goes by."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

import bpy

from .properties import has_own_parameters, object_settings
from .transforms import lineage


def parameters_of(obj: bpy.types.Object, kind: str, *, below: bpy.types.Object | None = None) -> Any:
    """Its own, or those that the nearest object above it passes on, or None. `below` ends the search."""
    for link in takewhile(lambda link: link != below, lineage(obj)):
        if has_own_parameters(link, kind) and (link == obj or getattr(object_settings(link), kind).propagate):
            return getattr(object_settings(link), kind)
    return None
