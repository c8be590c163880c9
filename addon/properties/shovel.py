"""The settings of a body that digs."""

from typing import Any

import bpy

from .fields import flag, integer, number, pointer, vector
from .soil import share

FACES = {
    "front": "The face that cuts and carries",
    "back": "The outside, which pushes and grades",
    "left": "The left side",
    "right": "The right side",
}
SHOVEL_EDGES = (
    ("CUTTING", "Cutting Edge", "The edge that goes into the soil. The cutting direction is guessed from it", 0),
    ("TOP", "Top Edge", "The edge over which soil spills", 1),
    ("DIRECTION", "Cutting Direction", "An edge that runs along the plate towards the cutting edge", 2),
)


def _length(name: str, description: str, default: float, **limits: float) -> Any:
    return number(name, description, default=default, min=0, subtype="DISTANCE", precision=3, step=0.1, **limits)


class DrawbarExcavation(bpy.types.PropertyGroup):
    enabled: flag("Cuts", "Let this face loosen soil", default=True)
    keeps_soil: flag("Keeps", "Otherwise the soil that this face loosens vanishes", default=True)
    feels_force: flag("Feels", "Let the soil resist this face", default=True)


_Faces: Any = type(
    "FaceFields",
    (),
    {"__annotations__": {name: pointer(name.title(), what, type=DrawbarExcavation) for name, what in FACES.items()}},
)


class DrawbarShovelSettings(_Faces, bpy.types.PropertyGroup):
    tooth_count: integer("Teeth", "How many the soil resists. They need no shapes", default=6, min=0, max=1000)
    tooth_length: _length("Length", "How far the teeth reach beyond the cutting edge", 0.15, max=1e6)
    tooth_tip_radius: _length("Tip Radius", "Of a tooth", 0.015, max=1e6)
    tooth_base_radius: _length("Base Radius", "Of a tooth", 0.075, max=1e6)
    digs_from_tips: flag("Dig from Tips", "Cut along the teeth's tips, instead of the cutting edge")
    penetration_depth: _length("Full Depth", "The depth at which teeth meet their full resistance", 0.2, max=1e6)
    penetration_scale: number("Resistance", "Scales the resistance to the teeth", default=1, min=0, max=1e6)
    use_max_penetration_force: flag("Limit Force", "Cap the resistance to the teeth")
    max_penetration_force: number("Max Force (N)", "On the teeth", default=1e5, min=0, step=10_000, precision=0)
    no_merge_distance: _length("Loose Within", "Particles this near to the shovel stay loose", 0.5, max=1e6)
    merge_clearance: _length("Merge Clearance", "Particles this far under the cutting edge need not stay loose", 0)
    min_submerged_share: share("Submerged Share", "With less of its edge buried, it only shaves the ground", 0.5)
    deadload_limit: share("Deadload Limit", "From this fill on, the carried soil acts as the cutting face", 0.8)
    bears_on_ground: flag(
        "Bears on Ground", "Otherwise only the terrain's max depth holds the underside up", default=True
    )
    outside_makes_particles: flag(
        "Outside Makes Particles", "Otherwise the back and the sides move soil along the ground", default=True
    )


class DrawbarShovelEdge(bpy.types.PropertyGroup):
    left: vector("Left", "Its left end as seen from behind, in local space", subtype="TRANSLATION", precision=3)
    right: vector("Right", "Its right end as seen from behind, in local space", subtype="TRANSLATION", precision=3)


class DrawbarShovel(bpy.types.PropertyGroup):
    enabled: flag("Shovel", "Whether the body digs")
    cutting_edge: pointer("Cutting Edge", "The edge that goes into the soil", type=DrawbarShovelEdge)
    top_edge: pointer("Top Edge", "The edge over which soil spills", type=DrawbarShovelEdge)
    cutting_direction: vector(
        "Cutting Direction",
        "Out of the shovel, along the plate that ends in the cutting edge, in local space",
        subtype="XYZ",
        precision=3,
    )
    shared_from: pointer("Shared", "Take the teeth and the other settings from another shovel", type=bpy.types.Object)
    settings: pointer("Settings", "Its teeth, and what each face does", type=DrawbarShovelSettings)
