"""Puts together what the switches ask for. The rigging is kept from one frame to the next."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ... import solver
from ..playback.player import Player
from ..properties import is_joint, joint_settings, scene_settings
from ..renderers.group_colors import group_color
from ..transforms import lineage
from ..translate.rig import Rig
from . import measurements
from .joints import joint_strokes, limits_of
from .machine_parts import Marks, route_marks, shovel_marks, wheel_marks
from .shapes import center_strokes, shape_strokes
from .strokes import Label, joined
from .survey import Survey

_RIGGING = ("shapes", "centers", "joints", "routes", "wheels", "shovels")
_MAX_LABELS = 60
_NOT_PLAYING = "Measurements show while an unbaked simulation plays"


@dataclass(eq=False)
class Layer:
    """Strokes that are drawn in one go. The painter keeps their copy on the graphics card in `texture`."""

    strokes: np.ndarray
    # Surfaces dim what is behind them.
    has_depth: bool = False
    # Each stroke takes the colour in the last row of its frame, and is left out where that has no alpha.
    is_tinted: bool = False
    texture: Any = None


@dataclass
class Picture:
    frames: np.ndarray
    layers: dict[str, Layer] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    # For a corner of the viewport: a name and a value.
    rows: list[tuple[str, str]] = field(default_factory=list)


def _members(survey: Survey, subject: Any) -> list[solver.Body | None]:
    if isinstance(subject, solver.Joint):
        return [subject.body, subject.base]
    if isinstance(subject, solver.Wheel):
        return [subject.chassis]
    if isinstance(subject, solver.Track):
        return [wheel.body for wheel in subject.wheels]
    return survey.node_carriers.get(subject, [])


class Drawing:
    """The overlays of one rig."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.survey = weakref.ref(rig), Survey(rig)
        survey, tracks = self.survey, {uid for uid, line in self.survey.lines.items() if isinstance(line, solver.Track)}
        on_tracks = {wheel.body for uid in tracks for wheel in survey.lines[uid].wheels}
        self._subjects: dict[str, dict[int, Any]] = {
            "shapes": survey.bodies,
            "centers": survey.bodies,
            "joints": survey.joints,
            "routes": {uid: line for uid, line in survey.lines.items() if uid not in tracks},
            "wheels": {uid: survey.lines[uid] for uid in tracks}
            | {uid: wheel for uid, wheel in survey.wheels.items() if wheel.body not in on_tracks},
            "shovels": survey.shovels,
        }
        self._animated_joints = {obj.session_uid for obj in rig.joints if obj.animation_data}
        self._limits = {obj.session_uid: limits_of(joint_settings(obj)) for obj in rig.joints}
        self._marks: dict[tuple[str, int], Marks] = {}
        # For each of a few views, since each may hide other objects.
        self._kept: dict[Any, Any] = {}

    def _marks_of(self, kind: str, uid: int) -> Marks:
        if (kind, uid) not in self._marks:
            survey, subject = self.survey, self._subjects[kind][uid]
            makers: dict[str, Callable[[], Marks]] = {
                "shapes": lambda: (shape_strokes(survey, subject), []),
                "centers": lambda: (center_strokes(survey, subject), []),
                "joints": lambda: (joint_strokes(survey, subject, self._limits[uid]), []),
                "routes": lambda: route_marks(survey, subject),
                "wheels": lambda: wheel_marks(survey, subject),
                "shovels": lambda: shovel_marks(survey, subject),
            }
            self._marks[kind, uid] = makers[kind]()
        return self._marks[kind, uid]

    def _follow_limits(self, objects: Iterable[bpy.types.Object]) -> None:
        """Keys and handles move them without a new rig."""
        for obj in filter(is_joint, objects):
            uid, limits = obj.session_uid, limits_of(joint_settings(obj))
            if self._limits.get(uid, limits) != limits:
                self._limits[uid] = limits
                self._marks.pop(("joints", uid), None)
                self._kept = {key: value for key, value in self._kept.items() if key[0] != "joints"}

    def _keep(self, key: Any, make: Callable[[], Any]) -> Any:
        if key not in self._kept:
            self._kept[key] = make()
            for old in [each for each in self._kept if each[0] == key[0]][:-2]:
                del self._kept[old]
        return self._kept[key]

    def _rigging(self, kind: str, visible: frozenset[int], chosen: frozenset[int] | None) -> tuple[Layer, list[Label]]:
        def is_chosen(uid: int, subject: Any) -> bool:
            return chosen is None or not chosen.isdisjoint(
                [uid, *map(self.survey.uid_of.get, _members(self.survey, subject))]
            )

        subjects = self._subjects[kind].items()
        marks = [self._marks_of(kind, uid) for uid, subject in subjects if uid in visible and is_chosen(uid, subject)]
        labels = [label for _, own in marks for label in own]
        return Layer(joined(made for made, _ in marks), has_depth=kind == "shapes"), labels

    def add_rigging(
        self,
        picture: Picture,
        settings: Any,
        objects: Sequence[bpy.types.Object],
        visible: frozenset[int],
        selected: Sequence[bpy.types.Object],
    ) -> None:
        chosen = None
        if settings.scope == "SELECTED":
            uids = frozenset([obj.session_uid for obj in selected])
            chosen = self._keep(("chosen", uids), lambda: frozenset(map(self._standing_for, selected)))
        if settings.show_joints:
            keyed = self._animated_joints and [obj for obj in objects if obj.session_uid in self._animated_joints]
            self._follow_limits([*selected[:1], *keyed])
        for kind in _RIGGING:
            if getattr(settings, f"show_{kind}") and self._subjects[kind]:
                picture.layers[kind], labels = self._keep(
                    (kind, visible, chosen),
                    lambda: self._rigging(kind, visible, chosen),  # noqa: B023
                )
                picture.labels += labels if len(labels) <= _MAX_LABELS else ()

    def _standing_for(self, obj: bpy.types.Object) -> int:
        """A part stands for its body."""
        uids = [link.session_uid for link in lineage(obj)]
        if uids[0] in self.survey.joints or uids[0] in self.survey.lines:
            return uids[0]
        return next((uid for uid in uids if uid in self.survey.bodies), uids[0])

    @cached_property
    def _is_dynamic(self) -> np.ndarray:
        return np.array([body.motion == solver.Motion.DYNAMIC for body in self.survey.bodies.values()], bool)

    def add_merged_groups(self, picture: Picture, groups: np.ndarray, visible: frozenset[int]) -> None:
        def outlines() -> Layer:
            made = self._rigging("shapes", visible, None)[0].strokes
            made["ends"]["width"] = 4.0
            return Layer(made, has_depth=True, is_tinted=True)

        count = len(self._is_dynamic)
        numbers, places = np.unique(groups[:count] * self._is_dynamic, return_inverse=True)
        tints = np.array([(*group_color(number), number > 0) for number in numbers.tolist()]).reshape(-1, 4)
        tints[:, :3] **= 1 / 2.2
        picture.frames[1 : 1 + count, 3] = tints[places]
        picture.layers["merged_groups"] = self._keep(("merged_groups", visible), outlines)

    @cached_property
    def _joint_places(self) -> tuple[np.ndarray, np.ndarray]:
        return measurements.joint_places(self.survey.joints.values(), self.survey)

    def add_measurements(self, picture: Picture, settings: Any, gauge: Callable[[str], Any]) -> None:
        metres, contacts = self.survey.metres_per_unit, gauge("contact_points")
        if settings.show_statistics and (statistics := gauge("statistics")):
            picture.rows += measurements.statistics_rows(statistics)
        if settings.show_tension and (lines := gauge("lines")):
            made, full = measurements.tension_strokes(lines.values(), settings.full_tension, metres)
            picture.layers["tension"] = Layer(made)
            picture.rows.append(("Red tension", f"{full:,.0f} N" if full >= 1000 else f"{full:.3g} N"))
        if settings.show_forces and contacts is not None:
            (slots, pivots), joints = self._joint_places, gauge("joints")
            places = np.einsum("nij,nj->ni", picture.frames[slots, :3], pivots)
            forces = joints["force"][: len(slots), :3] if len(slots) else np.zeros((0, 3))
            made, full = measurements.force_strokes(contacts, places, forces, settings.full_force, metres)
            picture.layers["forces"] = Layer(made)
            picture.rows.append(("Full arrow", f"{full:,.0f} N" if full >= 1000 else f"{full:.3g} N"))
        if settings.show_contacts and contacts is not None:
            picture.layers["contacts"] = Layer(measurements.contact_strokes(contacts, metres))


_drawings: weakref.WeakKeyDictionary[Player, Drawing] = weakref.WeakKeyDictionary()


def drawing_of(player: Player) -> Drawing | None:
    """After an edit the rig may refer to deleted objects, so the last drawing stands until the player has caught up."""
    drawing = _drawings.get(player)
    if player.rig and not player.is_dirty and not (drawing and drawing.rig() is player.rig):
        drawing = _drawings[player] = Drawing(player.rig)
    return drawing if player.rig else None


def picture_of(context: bpy.types.Context, player: Player) -> Picture | None:
    """For the context's viewport, on the frame that is shown."""
    drawing, settings = drawing_of(player), scene_settings(context.scene)
    if drawing is None or not settings.overlays.enabled:
        return None

    def gauge(name: str) -> Any:
        is_current = player.cache and player.cache.rig is drawing.rig()
        return player.cache.gauge(name, player.frame) if is_current else None

    picture, shown, objects = (
        Picture(drawing.survey.frames(context.view_layer)),
        settings.overlays,
        context.visible_objects,
    )
    visible = frozenset([obj.session_uid for obj in objects])
    if settings.merging.use_debug_colors and (groups := gauge("merged_groups")) is not None:
        drawing.add_merged_groups(picture, groups, visible)
    drawing.add_rigging(picture, shown, objects, visible, context.selected_objects)
    drawing.add_measurements(picture, shown, gauge)
    is_measuring = shown.show_contacts or shown.show_forces or shown.show_tension or shown.show_statistics
    if is_measuring and gauge("contact_forces") is None:
        picture.rows.append((_NOT_PLAYING, ""))
    return picture
