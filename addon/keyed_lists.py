"""Edits a list of settings so that keys and drivers stay with their items, which they name by index."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from .animation import channelbag


def curve_lists(block: Any) -> Iterator[Any]:
    """All its F-curves, ready to be edited: an action that it shares is copied first."""
    data = block.animation_data
    if data is None:
        return
    if data.action_slot and (len(data.action_slot.users()) > 1 or not data.action.is_editable):
        identifier, data.action = data.action_slot.identifier, data.action.copy()
        data.action_slot = data.action.slots[identifier]
    holders = [data, *(strip for track in data.nla_tracks for strip in track.strips)]
    bags = {channelbag(each.action, each.action_slot) for each in holders if each.action and each.action.is_editable}
    yield from (bag.fcurves for bag in bags if bag)
    yield data.drivers


def rearrange(items: Any, order: Sequence[int]) -> None:
    """`order` has the present index of each item that is to stay."""
    path, places = items.path_from_id(), {old: new for new, old in enumerate(order)}
    pattern = re.compile(rf"{re.escape(path)}\[(\d+)\](.*)")
    for curves in curve_lists(items.id_data):
        for curve in list(curves):
            match = pattern.fullmatch(curve.data_path)
            if match and int(match[1]) in places:
                curve.data_path = f"{path}[{places[int(match[1])]}]{match[2]}"
            elif match:
                curves.remove(curve)
    present = list(range(len(items)))
    for new, old in enumerate(order):
        if present[new] != old:
            place = present.index(old)
            items.move(place, new)
            present.insert(new, present.pop(place))
    while len(items) > len(order):
        items.remove(len(items) - 1)


def remove_item(settings: Any, name: str, active_name: str, index: int) -> None:
    """From the list with that name. The other name is that of its active index, which stays within it."""
    items = getattr(settings, name)
    rearrange(items, [other for other in range(len(items)) if other != index])
    setattr(settings, active_name, max(0, min(getattr(settings, active_name), len(items) - 1)))
