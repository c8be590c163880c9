"""The settings of one collision shape."""

import bpy

from .fields import choice, number, pointer, vector

SHAPE_TYPES = (
    (
        "AUTO",
        "Automatic",
        "A primitive if the mesh is one; else a convex hull, or the mesh itself if not dynamic",
        "SHADERFX",
        0,
    ),
    ("BOX", "Box", "A box round the geometry", "MESH_CUBE", 1),
    ("SPHERE", "Sphere", "A sphere as wide as the geometry", "MESH_UVSPHERE", 2),
    ("CAPSULE", "Capsule", "A cylinder with round ends, along the geometry's longest side", "MESH_CAPSULE", 3),
    ("CYLINDER", "Cylinder", "A cylinder along the axis about which the geometry is roundest", "MESH_CYLINDER", 4),
    ("PLANE", "Endless Plane", "Solid ground below the top of the geometry. Not for dynamic bodies", "MESH_PLANE", 5),
    ("CONVEX_HULL", "Convex Hull", "The mesh with its hollows filled", "MESH_ICOSPHERE", 6),
    ("MESH", "Triangle Mesh", "The mesh's own surface. Not for dynamic bodies", "MESH_MONKEY", 7),
)
_FITS = (
    ("SELF", "This Object", "Fit the body's own geometry, with its modifiers", 0),
    ("OBJECT", "Other Object", "Fit another object's geometry, where it stands at the start", 1),
    ("MANUAL", "Manual", "Fit a box that you place in the body's local space", 2),
)


class DrawbarShape(bpy.types.PropertyGroup):
    type: choice("Type", "The kind of shape that collides", items=SHAPE_TYPES)
    fit: choice("Fit To", "Where the shape takes its size and place from", items=_FITS)
    source: pointer("Object", "The object whose geometry the shape fits", type=bpy.types.Object)
    size: vector("Size", "Full lengths, before the object's scale", default=(1, 1, 1), min=0, subtype="XYZ_LENGTH")
    location: vector("Location", "The shape's centre in the body's local space", subtype="TRANSLATION")
    rotation: vector("Rotation", "The shape's rotation in the body's local space", subtype="EULER")
    density: number(
        "Density (kg/m³)",
        "Gives the body its mass, unless you set one",
        default=1000,
        min=0,
        soft_max=20_000,
        step=1000,
        precision=1,
    )
    friction: number(
        "Friction",
        "Coulomb's coefficient. Two shapes use the geometric mean of theirs",
        default=0.5,
        min=0,
        soft_max=2,
        max=1000,
    )
    restitution: number(
        "Restitution",
        "The share of its speed that a bounce keeps. Two shapes use the larger",
        min=0,
        max=1,
        subtype="FACTOR",
    )
