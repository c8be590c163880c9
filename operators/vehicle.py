"""Rig and remove vehicles, wheel joints and tyres."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ..addon.deferred import solver, vehicle_layout, vehicles, wheels
from ..addon.properties import is_drawn, is_tire, is_vehicle, is_wheel
from ..addon.properties.vehicle import VEHICLE_TYPES
from ..addon.properties.wheel import TIRE_MODELS, WHEEL_CONTACTS
from .base import DrawbarOperator, select_only


class _OnSelection(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the wheels, and then the chassis")
        return context.mode == "OBJECT" and bool(context.selected_objects)


class DRAWBAR_OT_vehicle_add(_OnSelection):
    """Rig the selected chassis and wheels as a car or a tracked vehicle. It follows a curve that is selected too"""

    bl_idname = "drawbar.vehicle_add"
    bl_label = "Add Vehicle"

    type: EnumProperty(name="Type", description="What it runs on", items=VEHICLE_TYPES)
    mass: FloatProperty(name="Mass (kg)", description="Of the whole vehicle. Zero goes by its size", min=0, step=1000)
    flip: BoolProperty(name="Flip", description="Take the other end as the front")
    contact: EnumProperty(name="Contact", description="How a car's wheels find the ground", items=WHEEL_CONTACTS)
    tire_model: EnumProperty(name="Tires", description="Whether a car's tyres give", items=TIRE_MODELS)

    def run(self, context: bpy.types.Context) -> None:
        chassis, selected, path = vehicle_layout.split_selection(context)
        if chassis is None:
            raise solver.ModelError([solver.Problem("Vehicle", "no chassis is selected. Select it and its wheels.")])
        forward, height = vehicle_layout.guessed_forward(chassis, selected), chassis.matrix_basis.copy()
        options = {"mass": self.mass or None, "path": path, "contact": self.contact, "tire_model": self.tire_model}
        vehicles.add_vehicle(
            chassis, selected, self.type, forward=(-forward if self.flip else forward).tolist(), **options
        )
        if chassis.matrix_basis != height:
            self.report({"INFO"}, "The vehicle was raised to stand on its tracks")
        select_only(context, chassis)


class DRAWBAR_OT_vehicle_remove(DrawbarOperator):
    """Remove the active chassis's controls, wheel joints, tyres and tracks. The bodies stay"""

    bl_idname = "drawbar.vehicle_remove"
    bl_label = "Remove Vehicle"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_vehicle(context.object)

    def run(self, context: bpy.types.Context) -> None:
        vehicles.remove_vehicle(context.object)


class DRAWBAR_OT_wheel_add(_OnSelection):
    """Mount the selected wheels on the active object, or a lone one on its parent"""

    bl_idname = "drawbar.wheel_add"
    bl_label = "Add Wheel Joint"

    use_suspension: BoolProperty(name="Suspension", description="Spring the wheels", default=True)
    contact: EnumProperty(name="Contact", description="How the wheels find the ground", items=WHEEL_CONTACTS)

    def run(self, context: bpy.types.Context) -> None:
        chassis = context.object or context.selected_objects[0]
        selected = wheels.without_parts(
            [obj for obj in context.selected_objects if obj != chassis and not is_drawn(obj)]
        )
        if not selected:
            chassis, selected = chassis.parent, [chassis]
        if chassis is None:
            raise solver.ModelError([solver.Problem(selected[0].name, "it has no chassis. Select that too, last.")])
        for wheel in selected:
            wheels.add_wheel(wheel, chassis, suspension=self.use_suspension, contact=self.contact)
        select_only(context, selected[-1])


class DRAWBAR_OT_wheel_remove(DrawbarOperator):
    """Remove the active body's wheel joint"""

    bl_idname = "drawbar.wheel_remove"
    bl_label = "Remove Wheel Joint"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_wheel(context.object)

    def run(self, context: bpy.types.Context) -> None:
        wheels.remove_wheel(context.object)


class DRAWBAR_OT_tire_add(DrawbarOperator):
    """Make the selected objects tyres"""

    bl_idname = "drawbar.tire_add"
    bl_label = "Add Tire"

    model: EnumProperty(name="Model", description="Whether the tyres give", items=TIRE_MODELS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return any(not is_drawn(obj) for obj in context.selected_objects)

    def run(self, context: bpy.types.Context) -> None:
        for obj in wheels.without_parts([obj for obj in context.selected_objects if not is_drawn(obj)]):
            wheels.add_tire(obj, self.model)


class DRAWBAR_OT_tire_remove(DrawbarOperator):
    """Make the active tyre a plain body"""

    bl_idname = "drawbar.tire_remove"
    bl_label = "Remove Tire"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and is_tire(context.object)

    def run(self, context: bpy.types.Context) -> None:
        wheels.remove_tire(context.object)


CLASSES = (
    DRAWBAR_OT_vehicle_add,
    DRAWBAR_OT_vehicle_remove,
    DRAWBAR_OT_wheel_add,
    DRAWBAR_OT_wheel_remove,
    DRAWBAR_OT_tire_add,
    DRAWBAR_OT_tire_remove,
)
