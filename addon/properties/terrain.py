"""The settings of a terrain."""

from typing import Any

import bpy

from .fields import flag, integers, number, pointer, vector
from .line import grip_fields, restyle
from .soil import DrawbarSoil, share


def _speed(name: str, description: str, default: float) -> Any:
    return number(name, description, default=default, min=0, unit="VELOCITY")


def _seconds(name: str, description: str, default: float, **limits: float) -> Any:
    return number(name, description, default=default, unit="TIME_ABSOLUTE", precision=3, **limits)


class DrawbarTerrainProperties(bpy.types.PropertyGroup):
    deforms: flag("Deforms", "Let the ground change. Otherwise it is only a surface to stand on", default=True)
    compacts: flag("Compacts", "Let loads pack the soil, which leaves ruts", default=True)
    locks_border: flag("Lock Border", "Keep the heights along the terrain's edges")

    keeps_dug_soil: flag("Keep Dug Soil", "Otherwise what is dug vanishes", default=True)
    makes_particles: flag("Make Particles", "Otherwise dug soil is pushed ahead as ground", default=True)
    particle_size: number(
        "Size (cells)", "A particle's size. Fewer, larger ones are faster", default=1, min=0.5, max=10
    )
    growth_rate: number("Growth (per s)", "How fast a new particle grows to its size", default=3, min=0.01, max=1e3)
    merge_speed: _speed("Merge Speed", "Only slower particles return to the ground", 4)
    merge_rate: number("Merge Rate (per s)", "How fast a particle returns to the ground", default=9, min=0, max=1e3)
    merge_threshold: share("Merge Threshold", "Below this share of its radius, a particle returns at once", 0.3, 0.1)
    use_particle_lifetime: flag("Limit Lifetime", "Delete old particles, and their soil with them")
    particle_lifetime: _seconds("Lifetime", "The age at which a particle is deleted", 30, min=0)
    deletes_strays: flag("Delete Strays", "Delete particles that leave the terrain's area")
    use_max_wedge_volume: flag("Limit Wedge", "Cap how much soil a shovel loosens at a time")
    max_wedge_volume: number(
        "Max Volume", "A larger wedge is shaved, not loosened whole", default=1, min=0, unit="VOLUME"
    )
    feedback_time: _seconds("Feedback Time", "The time over which a shovel's load is smoothed", 0.05, min=0.02, max=10)

    avalanches: flag("Avalanches", "Let slopes slump to the angle of repose", default=True)
    avalanche_share: share("Share", "How much of a slope's excess height slides in 1/60 s", 0.1, most=0.5)
    avalanche_threshold: number(
        "Threshold (cells)", "The excess height at which a slope starts to slide", default=0.05, min=1e-3, max=10
    )
    use_max_avalanche_speed: flag("Limit Speed", "Cap how fast sliding changes a height")
    max_avalanche_speed: _speed("Max Speed", "How fast sliding may change a height", 1)

    activation_speed: _speed("Activation Speed", "The least at which a shovel's back and sides loosen soil", 0.1)
    penetration_speed_factor: number(
        "Speed Factor (s²/m²)", "Resistance to teeth grows by this times their speed squared", min=0, max=1e6
    )


class DrawbarTerrainRenderer(bpy.types.PropertyGroup):
    use_particles: flag("Particles", "Draw the loose soil", default=True, update=restyle)
    particle: pointer(
        "Object",
        "The object to repeat, with its longest side as the particle's diameter. Without one, clods are drawn",
        type=bpy.types.Object,
        update=restyle,
    )
    particle_scale: number(
        "Scale", "The drawn size over the simulated size", default=1, min=0, soft_max=2, max=100, update=restyle
    )
    hidden_in_viewport: pointer("Hidden in Viewport", "The source, if the terrain hid it", type=bpy.types.Object)
    hidden_in_renders: pointer("Hidden in Renders", "The source, if the terrain hid it", type=bpy.types.Object)


def _replace_source(terrain: Any, _: bpy.types.Context) -> None:
    from ..landscapes import stand_in_for_source  # which needs this module

    stand_in_for_source(terrain.id_data)


def _can_be_source(terrain: Any, obj: bpy.types.Object) -> bool:
    return obj != terrain.id_data and obj.type in {"MESH", "CURVE", "SURFACE", "FONT", "META"}


class DrawbarTerrain(grip_fields(0.8, "friction"), bpy.types.PropertyGroup):  # type: ignore[misc]
    enabled: flag("Terrain", "Whether the object is a terrain")
    source: pointer(
        "Source",
        "A landscape of yours to take the place and the heights from. It is hidden, and never changed",
        type=bpy.types.Object,
        poll=_can_be_source,
        update=_replace_source,
    )
    size: vector("Size", "Along the object's X and Y", size=2, default=(60, 60), min=0, subtype="XYZ_LENGTH")
    resolution: integers(
        "Points",
        "The grid's points along each side. A side gets fewer where its cells would be too narrow",
        size=2,
        default=(257, 257),
        min=3,
        soft_max=1025,
        max=1_000_000,
        subtype="XYZ",
    )
    max_depth: number(
        "Max Depth", "How far below its first surface it can be dug", default=20, min=0, subtype="DISTANCE"
    )
    soil_from: pointer("Shared", "Take the soil from another terrain", type=bpy.types.Object)
    soil: pointer("Soil", "What the terrain is made of", type=DrawbarSoil)
    shared_from: pointer("Shared", "Take the properties from another terrain", type=bpy.types.Object)
    properties: pointer("Properties", "How it gives way, and how loose soil behaves", type=DrawbarTerrainProperties)
    renderer: pointer("Renderer", "How it is drawn", type=DrawbarTerrainRenderer)
