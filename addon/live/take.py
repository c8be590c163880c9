"""The input of a live run, as keys. They reach the user's actions only when the take is kept."""

from __future__ import annotations

import json
import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...solver.problems import Checker
from ..animation import LINEAR, action_curves, channelbag, drivers, ensure_channelbag
from .channels import Channel, restoring

TAKE_GROUP = "Drawbar Take"
# Stored on the action: what each setting was before a take keyed it.
_FORMER_VALUES = "drawbar_before_take"
_CONSTANT = 0
# Blender takes a time that is this near a key for the key's own.
_NEAR = np.float32(1e-4)


def curve_time(frame: float) -> float:
    """The time at which Blender evaluates curves on this frame."""
    return float(np.float32(math.floor(frame) + float(np.float32(frame % 1))))


@dataclass
class Track:
    """One channel's keys. Times and values are all such as a key can hold."""

    is_stepped: bool
    times: list[float]
    values: list[float]

    def move(self, start: float, end: float, value: float) -> None:
        """Keep the last value until `start`, and have this one at `end`."""
        if self.times[-1] == end:
            self.values[-1] = value
            return
        if self.times[-1] < start and not self.is_stepped:
            self.times.append(start)
            self.values.append(self.values[-1])
        self.times.append(end)
        self.values.append(value)

    def value_at(self, time: float) -> float:
        """To the bit what an F-curve with these keys gives."""
        after = bisect_left(self.times, time)
        if after in (0, len(self.times)):
            return self.values[-1 if after else 0]
        now, start, end, begin, final = map(
            np.float32, (time, *self.times[after - 1 : after + 1], *self.values[after - 1 : after + 1])
        )
        if end - now <= _NEAR:
            return float(final)
        if self.is_stepped or now - start <= _NEAR:
            return float(begin)
        return float((final - begin) * (now - start) / (end - start) + begin)

    def write(self, bag: Any, channel: Channel) -> None:
        if old := bag.fcurves.find(channel.path, index=channel.lane or 0):
            bag.fcurves.remove(old)
        curve, count = bag.fcurves.new(channel.path, index=channel.lane or 0), len(self.times)
        curve.group = bag.groups.get(TAKE_GROUP) or bag.groups.new(TAKE_GROUP)
        curve.keyframe_points.add(count)
        curve.keyframe_points.foreach_set("co", np.array([self.times, self.values], np.float32).T.ravel())
        kinds = np.full(count, _CONSTANT if self.is_stepped else LINEAR, np.uint8)
        curve.keyframe_points.foreach_set("interpolation", kinds)
        curve.update()


def check_keyable(check: Checker, channel: Channel) -> None:
    owner, data = channel.owner, channel.owner.animation_data
    check.require(owner.is_editable, "it is linked from another file, so it cannot be played. Make a library override.")
    check.require(
        not any(map(channel.is_on, drivers(owner))),
        f"{channel.path} has a driver, so keys cannot work it. Remove that, or switch off what works it in live mode.",
    )
    check.require(
        not data or (data.action_influence, data.action_blend_type, data.use_tweak_mode) == (1, "REPLACE", False),
        "its action is blended with NLA strips, or a strip is being edited. Set it to Replace, at full influence.",
    )


def is_keyable(channel: Channel) -> bool:
    check = Checker(channel.owner.name)
    check_keyable(check, channel)
    return not check.problems


def _use_copy_of_action(owner: Any, name: str) -> None:
    data = owner.animation_data
    identifier = data.action_slot.identifier if data.action_slot else None
    data.action = data.action.copy() if data.action else bpy.data.actions.new(name)
    data.action.name, data.action.use_fake_user, data.action.use_frame_range = name, False, False
    data.action_slot = data.action.slots.get(identifier or "") or data.action.slots.new(owner.id_type, owner.name)


def _lend_action(owner: Any, undo: ExitStack) -> None:
    if data := owner.animation_data:
        action, slot, identifier = data.action, data.action_slot, data.last_slot_identifier
        if action:
            undo.callback(setattr, data, "action_slot", slot)
        undo.callback(setattr, data, "action", action)
        undo.callback(setattr, data, "last_slot_identifier", identifier)
    else:
        owner.animation_data_create()
        undo.callback(owner.animation_data_clear)
    _use_copy_of_action(owner, ".Drawbar Take")
    undo.callback(bpy.data.actions.remove, owner.animation_data.action)


class Take:
    def __init__(self, start: float) -> None:
        self._start = curve_time(start)
        self.tracks: dict[Channel, Track] = {}

    def add(self, channel: Channel, value: float, *, is_stepped: bool = False) -> None:
        """It has had this value since the start."""
        is_stepped = is_stepped or not isinstance(channel.read(), float)
        self.tracks[channel] = Track(is_stepped, [self._start], [float(np.float32(value))])

    def drop_deleted(self) -> None:
        self.tracks = {channel: track for channel, track in self.tracks.items() if channel.is_alive}

    def latest(self, channel: Channel) -> float:
        return self.tracks[channel].values[-1]

    def move(self, values: Mapping[Channel, float], start: float, end: float) -> bool:
        """Between these two frames. Returns whether anything has changed."""
        rounded = {channel: float(np.float32(value)) for channel, value in values.items()}
        changed = {channel: value for channel, value in rounded.items() if value != self.latest(channel)}
        for channel, value in changed.items():
            self.tracks[channel].move(curve_time(start), curve_time(end), value)
        return bool(changed)

    def _by_owner(self) -> dict[Any, dict[Channel, Track]]:
        owners: dict[Any, dict[Channel, Track]] = {}
        for channel, track in self.tracks.items():
            owners.setdefault(channel.owner, {})[channel] = track
        return owners

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Meanwhile the scene is as it would be with the take kept."""
        with ExitStack() as undo:
            undo.enter_context(restoring(self.tracks))
            for owner, tracks in self._by_owner().items():
                _lend_action(owner, undo)
                for channel, track in tracks.items():
                    track.write(channelbag_of(owner), channel)
            yield

    def keep(self) -> list[bpy.types.Action]:
        """Write the keys for good. Returns the actions that held keys which these replace; they stay in the file."""
        replaced = []
        for owner, tracks in self._by_owner().items():
            news = {channel: track for channel, track in tracks.items() if _is_worth_keys(channel, track)}
            if not news:
                continue
            data = owner.animation_data or owner.animation_data_create()
            replaces = any(channel.is_on(curve) for curve in action_curves(owner) for channel in news)
            if replaces and data.action.is_editable:
                data.action.use_fake_user = True
                replaced.append(data.action)
            if replaces or not data.action_slot or not data.action.is_editable or len(data.action_slot.users()) > 1:
                _use_copy_of_action(owner, f"{owner.name} Take")
            former = {channel.element_path: channel.read() for channel in news if not channel.curves()}
            data.action[_FORMER_VALUES] = json.dumps(former | _former_values(data.action))
            for channel, track in news.items():
                track.write(channelbag_of(owner), channel)
            owner.update_tag()
        return replaced


def channelbag_of(owner: Any) -> Any:
    return ensure_channelbag(owner.animation_data.action, owner.animation_data.action_slot)


def _is_worth_keys(channel: Channel, track: Track) -> bool:
    return set(track.values) != {channel.read()} or bool(channel.curves())


def _former_values(action: bpy.types.Action) -> dict[str, float]:
    return json.loads(action.get(_FORMER_VALUES, "{}"))


def take_curves(owner: Any) -> list[bpy.types.FCurve]:
    return [curve for curve in action_curves(owner) if curve.group and curve.group.name == TAKE_GROUP]


def remove_take_of(owners: Iterable[Any]) -> None:
    """The settings go back to what they were before they were keyed."""
    for owner in owners:
        if not (curves := take_curves(owner)) or not owner.animation_data.action.is_editable:
            continue
        data = owner.animation_data
        action, bag = data.action, channelbag(data.action, data.action_slot)
        former = _former_values(action)
        for curve in curves:
            channel = Channel(owner, curve.data_path)
            if channel.is_alive and not isinstance(channel.read(), int | float):
                channel = channel._replace(lane=curve.array_index)
            value = former.get(channel.element_path, curve.evaluate(curve.range()[0]))
            bag.fcurves.remove(curve)
            if channel.is_alive:
                channel.write(value)
        if len(action.slots) == action.users == 1 and not bag.fcurves:
            bpy.data.actions.remove(action)
        elif len(action.slots) == 1:
            action.pop(_FORMER_VALUES, None)
        if not (data.action or data.drivers or data.nla_tracks):
            owner.animation_data_clear()
        owner.update_tag()
