"""The settings of water and air, and of how an object meets them."""

from typing import Any

import bpy

from .fields import choice, collection, flag, integer, number, pointer, vector

WATER_TYPES = (
    ("LEVEL", "Level", "Everything below the object's origin, without end. It can have regular waves", 0),
    ("SHAPES", "Shapes", "Inside a body's sensor shapes, or else inside the object's mesh and its children's", 1),
    ("SURFACE", "Surface", "Under the object's mesh, as its modifiers, shape keys and animation move it", 2),
)
_TESSELLATIONS = (
    ("LOW", "Low", "16 sides round a circle, and about 600 triangles of a dense mesh", 0),
    ("MEDIUM", "Medium", "28 sides round a circle, and about 2,500 triangles of a dense mesh", 1),
    ("HIGH", "High", "48 sides round a circle, and about 10,000 triangles of a dense mesh", 2),
    ("ULTRA", "Ultra", "80 sides round a circle, and about 40,000 triangles of a dense mesh", 3),
)


def _redraw(settings: Any, context: bpy.types.Context) -> None:
    from ..playback.water_display import restyle_water  # which needs this module

    restyle_water(settings.id_data, context.scene)


def _flow(name: str, description: str) -> Any:
    return vector(name, description, subtype="VELOCITY", min=-1e9, max=1e9, soft_min=-100, soft_max=100, keyable=True)


def _coefficient(name: str, description: str, default: float, most: float = 1e3) -> Any:
    return number(name, description, default=default, min=0, soft_max=2, max=most, precision=3, step=1)


class DrawbarWave(bpy.types.PropertyGroup):
    height: number("Height", "From trough to crest", default=0.5, min=0, subtype="DISTANCE", update=_redraw)
    length: number(
        "Length",
        "From crest to crest. Longer waves are faster",
        default=20,
        min=1e-6,
        soft_min=0.1,
        subtype="DISTANCE",
        update=_redraw,
    )
    direction: number(
        "Direction", "Where it runs to, from the world's X about Z", min=-1e3, max=1e3, subtype="ANGLE", update=_redraw
    )
    phase: number(
        "Phase", "At zero, a crest starts on the world's origin", min=-1e3, max=1e3, subtype="ANGLE", update=_redraw
    )


class DrawbarWaterRenderer(bpy.types.PropertyGroup):
    detail: integer(
        "Detail", "How many faces are drawn along the shortest wave", default=16, min=4, max=256, update=_redraw
    )
    horizon: number(
        "Horizon",
        "How far a calm rim is drawn beyond the object's mesh, before its scale",
        min=0,
        max=1e9,
        subtype="DISTANCE",
        update=_redraw,
    )


class DrawbarWater(bpy.types.PropertyGroup):
    enabled: flag("Water", "Whether the object is water", update=_redraw)
    type: choice("Type", "Where the water is", items=WATER_TYPES, update=_redraw)
    density: number(
        "Density (kg/m³)",
        "Fresh water has 1,000, and the sea 1,025",
        default=1000,
        min=1e-3,
        max=1e6,
        step=500,
        precision=1,
        keyable=True,
    )
    current: _flow("Current", "The water's velocity, in the world")
    use_level_beside: flag("Level Beside", "Beside the mesh, the water goes on at the height of the object's origin")
    sample_rate: number(
        "Samples (per s)",
        "How often a moving mesh is read, in simulated time",
        default=30,
        min=1,
        soft_max=120,
        max=1e6,
    )
    waves: collection("Waves", "Regular waves, which add up", DrawbarWave)
    active_wave_index: integer("Active Wave", "The wave whose settings are shown", min=0)
    wave_scale: number(
        "Scale",
        "A factor on the height of all waves",
        default=1,
        min=0,
        soft_max=2,
        max=100,
        keyable=True,
        update=_redraw,
    )
    renderer: pointer("Renderer", "How level water is drawn", type=DrawbarWaterRenderer)


class _Parameters:
    propagate: flag("Children Too", "Give these values to all descendants that have none of their own")
    pressure_drag: _coefficient("Pressure Drag", "Resists flow against the surface", 0.6)
    viscous_drag: _coefficient("Viscous Drag", "Resists flow along the surface. A smooth hull has about 0.003", 0.1)
    lift: _coefficient("Lift", "Pushes on a surface that the flow meets at a slant", 0.01)
    added_mass: _coefficient("Added Mass", "A factor on the mass of the fluid that has to move along", 1, 100)
    tessellation: choice("Tessellation", "How finely the shapes meet the fluid", items=_TESSELLATIONS, default="MEDIUM")
    is_sealed: flag("Sealed", "No fluid gets inside the convex wrap of the body's shapes, as in an open boat")
    use_max_force: flag("Limit Force", "Cap the force that the fluid exerts, buoyancy included")
    max_force: number("Max Force (N)", "On a wire or a cable, for each piece", default=1e6, min=0, step=1000)
    use_max_torque: flag("Limit Torque", "Cap the torque that the fluid exerts")
    max_torque: number("Max Torque (N·m)", "About the centre of mass", default=1e6, min=0, step=1000)


class DrawbarHydrodynamics(_Parameters, bpy.types.PropertyGroup):
    enabled: flag("Hydrodynamics", "Give the object values of its own. Water acts on it either way")
    wave_damping: _coefficient("Wave Damping", "What making waves takes, as a share of critical damping", 0.08, 10)


class DrawbarAerodynamics(_Parameters, bpy.types.PropertyGroup):
    enabled: flag("Aerodynamics", "Let the scene's air and wind act on the object")


class DrawbarAir(bpy.types.PropertyGroup):
    density: number(
        "Density (kg/m³)", "At sea level it is 1.225", default=1.225, min=0, max=1e6, precision=3, keyable=True
    )
    wind: _flow("Wind", "The air's mean velocity, in the world")
    gustiness: number(
        "Gustiness", "The gusts' standard deviation over the wind's speed", min=0, soft_max=1, max=10, keyable=True
    )
    gust_time: number(
        "Gust Time",
        "The typical time from one gust to the next",
        default=5,
        min=0.02,
        max=1e6,
        unit="TIME_ABSOLUTE",
        keyable=True,
    )
    seed: integer("Seed", "Another number gives other gusts", min=0)


CLASSES = (DrawbarWave, DrawbarWaterRenderer, DrawbarWater, DrawbarHydrodynamics, DrawbarAerodynamics, DrawbarAir)
