"""Shape materials, which live on Blender's materials, and contact materials."""

import bpy

from .fields import choice, flag, integer, number, pointer, rescaled, vector

# Density, sliding and static friction, and restitution. They are typical for dry surfaces, as starting points.
MATERIAL_PRESETS = {
    "STEEL": (7800, 0.225, 0.3, 0.0),
    "ALUMINIUM": (2700, 0.4, 0.5, 0.0),
    "CONCRETE": (2400, 0.75, 0.85, 0.0),
    "STONE": (2700, 0.85, 0.9, 0.0),
    "ASPHALT": (2300, 0.5, 0.6, 0.0),
    "WOOD": (520, 0.45, 0.55, 0.0),
    "PLASTIC": (1100, 0.3, 0.35, 0.0),
    "RUBBER": (940, 1.0, 1.1, 0.4),
    "ICE": (917, 0.02, 0.05, 0.0),
}
# Friction, restitution and Young's modulus.
CONTACT_PRESETS = {
    "STEEL_STEEL": (0.225, 0.78, 1.1e11),
    "STEEL_STONE": (0.4, 0.82, 4.43e10),
    "STEEL_WOOD": (0.55, 0.61, 1.16e10),
    "CONCRETE_STEEL": (0.57, 0.84, 1.61e10),
    "STONE_STONE": (0.85, 0.83, 2.77e10),
    "WOOD_WOOD": (0.45, 0.6, 6.1e9),
    "ASPHALT_RUBBER": (0.7, 0.42, 6.1e7),
    "CONCRETE_RUBBER": (1.0, 0.4, 6.64e7),
}
SOLVE_TYPES = (
    ("AUTO", "Automatic", "Direct for machines and heavy loads, iterative for piles", 0),
    ("DIRECT", "Direct", "Exact at any ratio of masses, and slow for large piles", 1),
    ("ITERATIVE", "Iterative", "Fast, and soft under heavy loads", 2),
    ("SPLIT", "Split", "Normal forces directly, friction iteratively", 3),
    ("DIRECT_AND_ITERATIVE", "Direct and Iterative", "Directly, and also among a pile's contacts", 4),
)
_FRICTION_MODELS = (
    ("CONE", "Projected Cone", "Coulomb's law: friction opposes the slip, whatever its direction", 0),
    ("SCALE_BOX", "Scale Box", "Each of the two directions has its own limit, from the normal force", 1),
    ("BOX", "Box", "As Scale Box, from the normal force of the substep before", 2),
    ("CONSTANT_NORMAL_FORCE", "Constant Normal Force", "As Scale Box, from a normal force that you give", 3),
)
_FRAMES = (
    ("FIRST", "First Material's Body", "The direction turns with the body that has the first material", 0),
    ("SECOND", "Second Material's Body", "The direction turns with the body that has the second material", 1),
    ("WORLD", "World", "The direction is fixed", 2),
    ("OBJECT", "Other Body", "The direction turns with a body that you choose", 3),
)
_REDUCTION_MODES = (
    ("NONE", "None", "Keep up to 32 points for each direction in which two shapes touch", 0),
    ("SHAPE", "Per Shape", "Thin the points between each two shapes", 1),
    ("BODY", "Per Body", "Thin the points between two bodies, across all their shapes", 2),
)
_REDUCTION_LEVELS = (
    ("MINIMAL", "Minimal", "Keep 8 points for each direction", 0),
    ("MODERATE", "Moderate", "Keep 4 points for each direction", 1),
    ("AGGRESSIVE", "Aggressive", "Keep 3 points for each direction", 2),
)
_FRICTION = {"default": 0.5, "min": 0, "soft_max": 2, "max": 1000}


class _Surface:
    friction: number("Friction", "Coulomb's coefficient while sliding. Two shapes use the geometric mean", **_FRICTION)
    use_static_friction: flag("Set Static Friction", "Hold harder at rest than while sliding")
    static_friction: number(
        "Static Friction", "Coulomb's coefficient at rest. Never less than while sliding", **_FRICTION
    )
    restitution: number(
        "Restitution",
        "The share of its speed that a bounce keeps. Two shapes use the larger",
        min=0,
        max=1,
        subtype="FACTOR",
    )


class Substance(_Surface):
    density: number(
        "Density (kg/m³)",
        "Gives the body its mass, unless you set one",
        default=1000,
        min=0,
        soft_max=20_000,
        step=1000,
        precision=1,
    )


class DrawbarMaterial(Substance, bpy.types.PropertyGroup):
    format_version: integer("Format Version", "The version of Drawbar's settings on this material")


class DrawbarContactMaterial(_Surface, bpy.types.PropertyGroup):
    first: pointer("First", "One material of the pair", type=bpy.types.Material)
    second: pointer("Second", "The other material of the pair. It may be the same", type=bpy.types.Material)
    use_friction: flag(
        "Set Friction", "Give the pair's friction, instead of combining the two materials'", default=True
    )
    use_restitution: flag("Set Restitution", "Give the pair's restitution, instead of the larger of the two")

    friction_model: choice("Model", "How friction is limited", items=_FRICTION_MODELS)
    normal_force: number(
        "Normal Force (N)", "What friction takes a pair of shapes to carry", default=1000, min=0, step=1000
    )
    use_friction_limit: flag("Limit Friction", "Cap the friction force between two shapes")
    max_friction_force: number("Max Force (N)", "The most friction between two shapes", default=1000, min=0, step=1000)
    viscosity: number("Viscosity (m/s per N)", "How fast a surface creeps under a force below the limit", min=0)
    shown_viscosity: rescaled("Creep (mm/s per kN)", "Surface viscosity: slip below the limit", "viscosity")
    use_direction: flag("Oriented", "Give friction a primary direction, and other values across it")
    direction: vector("Direction", "The primary direction, in its frame", default=(1, 0, 0), subtype="XYZ")
    direction_frame: choice("Frame", "What the direction turns with", items=_FRAMES)
    direction_object: pointer("Body", "The body that the direction turns with", type=bpy.types.Object)
    secondary_friction: number("Friction Across", "Coulomb's coefficient across the primary direction", **_FRICTION)
    secondary_viscosity: number("Viscosity Across (m/s per N)", "Surface viscosity across the primary direction", min=0)
    shown_secondary_viscosity: rescaled("Creep Across", "In mm/s per kN", "secondary_viscosity")
    rolling_resistance: number(
        "Rolling Resistance",
        "Torque against rolling, per normal force",
        min=0,
        subtype="DISTANCE",
        precision=4,
        step=0.1,
    )
    twisting_resistance: number(
        "Twisting Resistance",
        "Torque against spinning, per normal force",
        min=0,
        subtype="DISTANCE",
        precision=4,
        step=0.1,
    )

    use_softness: flag("Soft", "Let the contact give like a spring")
    youngs_modulus: number(
        "Young's Modulus (Pa)", "The stiffness of the pair", default=4e8, min=1e-3, step=1e6, precision=0
    )
    shown_youngs_modulus: rescaled("Modulus (MPa)", "Young's modulus of the pair", "youngs_modulus", 1e-6)
    damping_time: number(
        "Damping Time",
        "The spring's damping over its stiffness",
        default=0.075,
        min=0,
        max=1000,
        unit="TIME_ABSOLUTE",
        precision=3,
    )
    use_contact_area: flag("Use Contact Area", "Stiffen with the area that touches, and follow Hertz for round shapes")
    adhesive_force: number("Adhesion (N)", "The pull that it takes to part two shapes", min=0, step=1000)
    adhesive_overlap: number(
        "Adhesive Overlap",
        "How far the shapes sink in before they push",
        min=0,
        subtype="DISTANCE",
        precision=4,
        step=0.1,
    )

    reduction_mode: choice("Reduction", "Over what contact points are thinned", items=_REDUCTION_MODES, default="SHAPE")
    reduction_level: choice("Level", "How many contact points are kept", items=_REDUCTION_LEVELS, default="MODERATE")
    solve_type: choice("Solve Type", "Which solver takes these contacts", items=SOLVE_TYPES)
