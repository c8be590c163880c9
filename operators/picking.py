"""Make joints and routes by clicking, and pick frames and parents for what exists."""

from __future__ import annotations

from typing import Any, ClassVar

import bpy
from bpy.props import EnumProperty

from ..addon.deferred import picker, placing, routing, tracks, wheels
from ..addon.parts import shovel_of
from ..addon.properties import (
    is_body,
    is_joint,
    is_line,
    is_track,
    is_wheel,
    joint_settings,
    line_settings,
    object_settings,
    track_settings,
)
from ..addon.properties.joint import JOINT_TYPES
from .base import DrawbarOperator, select_only
from .clicking import ClickingOperator, Step

# A path's base is a curve, which has no surface to click.
_CLICKED_JOINTS = [item for item in JOINT_TYPES if item[0] != "PATH"]
_ROUTE_KINDS = (
    ("WIRE", "Wire", "A rope or a chain, tied at both ends", "CURVE_PATH", 0),
    ("WINCH", "Winch", "A wire that begins with a winch", "DRIVER_ROTATIONAL_DIFFERENCE", 1),
    ("CABLE", "Cable", "A hose or a cable, clamped wherever it is on an object", "CURVE_BEZCURVE", 2),
)
_FRAME_TARGETS = (
    ("JOINT", "Pivot", "Pick the joint's pivot and axis on a mesh", 0),
    ("BASE_FRAME", "Base Frame", "Pick where the joint sits on its base", 1),
    ("NODE", "Node", "Pick the active node's place on a mesh, which becomes its parent", 2),
    ("WHEEL", "Wheel", "Pick the wheel's centre, axle and radius from a circle of its mesh", 3),
    ("CUTTING", "Cutting Edge", "Pick the edge that goes into the soil", 4),
    ("TOP", "Top Edge", "Pick the edge over which soil spills", 5),
    ("DIRECTION", "Direction", "Pick an edge that runs along the plate towards the cutting edge", 6),
    ("CENTER_OF_MASS", "Centre of Mass", "Pick the body's centre of mass on a mesh", 7),
)
_OBJECT_TARGETS = (
    ("BODY", "Body", "Click the body that the joint moves", 0),
    ("BASE", "Base", "Click the joint's base, or nothing for the world", 1),
    ("NODE", "Parent", "Click what the node rides on, or nothing for the world", 2),
    ("CHASSIS", "Chassis", "Click the body that the wheel is mounted on", 3),
    ("TRACK_WHEEL", "Wheel", "Click a wheel to add to the track", 4),
)


def _item(items: Any, identifier: str) -> Any:
    return next(item for item in items if item[0] == identifier)


def _stop(pick: Any) -> placing.Stop:
    return placing.Stop(pick.obj if placing.body_for(pick.obj) else None, picker.at_start(pick))


def _active_node(obj: bpy.types.Object) -> int:
    return min(line_settings(obj).active_node_index, len(line_settings(obj).route) - 1)


def _active_wheel(obj: bpy.types.Object) -> bpy.types.Object | None:
    if not is_track(obj):
        return obj if is_body(obj) else None
    track = track_settings(obj)
    return track.wheels[track.active_wheel_index].object if track.active_wheel_index < len(track.wheels) else None


class _InObjectMode(ClickingOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Go to Object Mode")
        return context.mode == "OBJECT"


class DRAWBAR_OT_joint_click(_InObjectMode):
    """Make a joint in three clicks in the viewport: on the body, on its base, and on the pivot"""

    bl_idname = "drawbar.joint_click"
    bl_label = "Joint by Clicking"

    type: EnumProperty(name="Type", description="How the body may move", items=_CLICKED_JOINTS)

    def step(self, index: int) -> Step | None:
        steps = [
            Step("Click the body that moves", "Body"),
            Step("Click its base, or nothing for the world", "Base", takes_nothing=True),
            Step("Click the pivot", "Pivot", is_frame=True),
        ]
        if self.type == "DISTANCE":
            steps[2:] = [
                Step("Click the end on the body", "End", is_frame=True),
                Step("Click the far end", "Far End", is_frame=True, takes_nothing=True),
            ]
        return steps[index] if index < len(steps) else None

    def own_keys(self) -> dict[str, str]:
        return {"T": f"Type: {_item(_CLICKED_JOINTS, self.type)[1]}"} if len(self.picks) < 3 else {}

    def press(self, key: str) -> None:
        names = [item[0] for item in _CLICKED_JOINTS]
        self.type = names[(names.index(self.type) + 1) % len(names)]

    def meant_object(self, obj: bpy.types.Object | None) -> bpy.types.Object | None:
        return obj if placing.body_for(obj) else None

    def meant(self, picks: list[Any]) -> list[Any]:
        if not picks or picks[0] is None:
            return picks
        return [*placing.sides_for(picks[0], picks[1] if len(picks) > 1 else None), *picks[2:]][: len(picks)]

    def refusal(self, pick: Any) -> str:
        return f"{pick.name} cannot be its own base" if self.picks == [pick] else ""

    def take(self, context: bpy.types.Context) -> None:
        body, base, *places = self.meant(self.picks)
        frame, *far = map(picker.at_start, places)
        options = {"location": frame.location.tolist(), "axis": frame.axis.tolist()}
        options["base_location"] = far[0].location.tolist() if far else None
        select_only(context, placing.join_picked(self.type, body, base, **options))


class _Routing(_InObjectMode):
    def step(self, index: int) -> Step | None:
        prompt = "Click each place that it runs through" if index else "Click where it begins"
        return Step(prompt, str(index + 1), is_frame=True, takes_nothing=True)

    def refusal(self, pick: Any) -> str:
        is_same = self.picks and (self.picks[-1].frame.location == pick.frame.location).all()
        return "The last node is there. Press Enter to finish" if is_same else ""


class DRAWBAR_OT_route_click(_Routing):
    """Lay a wire or a cable by clicking where it begins, what it runs over, and where it ends"""

    bl_idname = "drawbar.route_click"
    bl_label = "Route by Clicking"
    least_picks: ClassVar[int | None] = 2

    kind: EnumProperty(name="Kind", description="What to lay", items=_ROUTE_KINDS)

    def take(self, context: bpy.types.Context) -> None:
        select_only(context, placing.route_through(self.kind, [*map(_stop, self.picks)]))


class DRAWBAR_OT_route_extend(_Routing):
    """Add nodes after the active one by clicking in the viewport"""

    bl_idname = "drawbar.route_extend"
    bl_label = "Add Nodes by Clicking"
    least_picks: ClassVar[int | None] = 1

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and context.object is not None and is_line(context.object)

    def step(self, index: int) -> Step | None:
        return Step("Click each new node", f"New {index + 1}", is_frame=True, takes_nothing=True)

    def take(self, context: bpy.types.Context) -> None:
        placing.extend_route(context.object, [*map(_stop, self.picks)])


class _ForTarget(ClickingOperator):
    """Its `target` says what the one click is for. `owners` finds whose setting that is, from the active object."""

    targets: ClassVar[Any]
    owners: ClassVar[dict[str, Any]]

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and context.object is not None

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return _item(cls.targets, properties.target)[2]

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        self._target: Any = _item(self.targets, self.target)  # type: ignore[attr-defined]
        self._owner = self.owners[self._target[0]](context.object)
        if not self._owner:
            self.report({"ERROR"}, f"{context.object.name} has no {self._target[1].lower()} to pick")
            return {"CANCELLED"}
        return super().invoke(context, event)


def _if(test: Any) -> Any:
    return lambda obj: obj if test(obj) else None


_JOINT, _ROUTED = _if(is_joint), _if(lambda obj: is_line(obj) and line_settings(obj).route)


class DRAWBAR_OT_frame_pick(_ForTarget):
    """Pick a point, an edge, or a hole or a pin, on a mesh in the viewport"""

    bl_idname = "drawbar.frame_pick"
    bl_label = "Pick Frame"
    targets = _FRAME_TARGETS
    owners: ClassVar[dict[str, Any]] = {
        **dict.fromkeys(("JOINT", "BASE_FRAME"), _JOINT),
        **dict.fromkeys(("CUTTING", "TOP", "DIRECTION"), shovel_of),
        "NODE": _ROUTED,
        "WHEEL": _active_wheel,
        "CENTER_OF_MASS": _if(is_body),
    }

    target: EnumProperty(name="Target", description="What the frame is for", items=_FRAME_TARGETS)

    def first_snap(self) -> Any:
        return "ROUND" if self.target == "WHEEL" else "EDGE" if self.owners[self.target] is shovel_of else "AUTO"

    def step(self, index: int) -> Step | None:
        name, is_in_air = self._target[1], self.target in {"NODE", "BASE_FRAME"}
        return None if index else Step(f"Click the {name.lower()}", name, is_frame=True, takes_nothing=is_in_air)

    def take(self, context: bpy.types.Context) -> None:
        stop, owner = _stop(self.picks[0]), self._owner
        if self.target in {"JOINT", "BASE_FRAME"}:
            placing.place_joint(
                owner, stop.frame.location.tolist(), stop.frame.axis.tolist(), on_base=self.target == "BASE_FRAME"
            )
        elif self.target == "NODE":
            placing.place_node(owner, _active_node(owner), stop)
        elif self.target == "WHEEL":
            placing.place_wheel(owner, stop.frame)
        elif self.target == "CENTER_OF_MASS":
            placing.place_center_of_mass(owner, stop.frame)
        else:
            placing.place_shovel_edge(owner, self.target, stop.frame)


class DRAWBAR_OT_object_pick(_ForTarget):
    """Click an object in the viewport"""

    bl_idname = "drawbar.object_pick"
    bl_label = "Pick Object"
    targets = _OBJECT_TARGETS
    owners: ClassVar[dict[str, Any]] = {
        "BODY": _JOINT,
        "BASE": _JOINT,
        "NODE": _ROUTED,
        "CHASSIS": _if(is_wheel),
        "TRACK_WHEEL": _if(is_track),
    }

    target: EnumProperty(name="Target", description="What the object is to be", items=_OBJECT_TARGETS)

    def step(self, index: int) -> Step | None:
        return None if index else Step(self._target[2], self._target[1], takes_nothing=self.target in {"BASE", "NODE"})

    def meant_object(self, obj: bpy.types.Object | None) -> bpy.types.Object | None:
        body = placing.body_for(obj)
        return obj if body and self.target in {"NODE", "TRACK_WHEEL"} else body

    def take(self, context: bpy.types.Context) -> None:
        (obj,), owner = self.picks, self._owner
        if self.target == "NODE":
            routing.set_route_node_parent(owner, _active_node(owner), obj)
        elif self.target == "CHASSIS":
            wheel = object_settings(owner).wheel
            wheels.add_wheel(owner, obj, suspension=wheel.suspension.enabled, contact=wheel.contact)
        elif self.target == "TRACK_WHEEL":
            tracks.add_track_wheel(owner, obj)
        else:
            placing.set_joint_side(owner, self.target.lower(), obj)


class DRAWBAR_OT_joint_flip(DrawbarOperator):
    """Reverse the active joint's axis, and so the sense of its motors and limits"""

    bl_idname = "drawbar.joint_flip"
    bl_label = "Flip Axis"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.object
        return obj is not None and is_joint(obj) and joint_settings(obj).type not in {"PATH", "DISTANCE"}

    def run(self, context: bpy.types.Context) -> None:
        placing.flip_joint(context.object)


CLASSES = (
    DRAWBAR_OT_joint_click,
    DRAWBAR_OT_route_click,
    DRAWBAR_OT_route_extend,
    DRAWBAR_OT_frame_pick,
    DRAWBAR_OT_object_pick,
    DRAWBAR_OT_joint_flip,
)
