"""The settings of one collision shape."""

from typing import Any

import bpy

from .fields import choice, flag, integer, number, pointer, text, vector
from .material import Substance

SHAPE_TYPES = (
    ("AUTO", "Automatic", "A primitive or a convex hull if the mesh is one, else the mesh itself", "SHADERFX", 0),
    ("BOX", "Box", "A box round the geometry", "MESH_CUBE", 1),
    ("SPHERE", "Sphere", "A sphere as wide as the geometry", "MESH_UVSPHERE", 2),
    ("CAPSULE", "Capsule", "A cylinder with round ends, along the geometry's longest side", "MESH_CAPSULE", 3),
    ("CYLINDER", "Cylinder", "A cylinder along the axis about which the geometry is roundest", "MESH_CYLINDER", 4),
    ("CONE", "Cone", "A cone, pointed or not, as wide as the geometry's two ends", "MESH_CONE", 8),
    ("HOLLOW_CYLINDER", "Hollow Cylinder", "A tube with a real hole", "MESH_TORUS", 9),
    ("HOLLOW_CONE", "Hollow Cone", "A funnel with a real hole", "FILTER", 10),
    ("PLANE", "Endless Plane", "Solid ground below the top of the geometry. Not for dynamic bodies", "MESH_PLANE", 5),
    (
        "HEIGHT_FIELD",
        "Height Field",
        "Solid ground below the geometry's upper side. Not for dynamic bodies",
        "MESH_GRID",
        11,
    ),
    ("CONVEX_HULL", "Convex Hull", "The mesh with its hollows filled", "MESH_ICOSPHERE", 6),
    ("MESH", "Triangle Mesh", "The mesh's own surface", "MESH_MONKEY", 7),
    ("DECOMPOSITION", "Convex Decomposition", "Several convex hulls that keep the mesh's hollows", "MOD_EXPLODE", 12),
    (
        "DISTANCE_FIELD",
        "Signed Distance Field",
        "A closed mesh that pushes out whatever gets inside",
        "VOLUME_DATA",
        13,
    ),
)
# Those that can use a generated mesh in place of their source.
MESH_TYPES = {"AUTO", "CONVEX_HULL", "MESH", "DECOMPOSITION", "DISTANCE_FIELD"}
FITS = (
    ("SELF", "This Object", "Fit the body's own geometry, with its modifiers", 0),
    ("DESCENDANTS", "With Descendants", "Fit the body's geometry and all its parts' together", 3),
    ("OBJECT", "Other Object", "Fit another object's geometry, a part or a proxy, where it stands at the start", 1),
    ("MANUAL", "Manual", "Fit a box that you place in the body's local space", 2),
)
_LENGTH = {"subtype": "DISTANCE", "precision": 4, "step": 0.1}


def _surface_velocity(axes: str) -> Any:
    return vector(
        "Surface Velocity",
        f"Makes it a conveyor, which rubs as if its surface moved so. Along {axes}",
        subtype="VELOCITY",
        keyable=True,
    )


class DrawbarPart(bpy.types.PropertyGroup):
    surface_velocity: _surface_velocity("the part's own axes")


class DrawbarGenerated(bpy.types.PropertyGroup):
    mesh: pointer("Mesh", "The reduced mesh, or the convex parts", type=bpy.types.Mesh)
    source_digest: text("Source", "The hash of the geometry that it was made from")
    options: text("Options", "The options that it was made with")
    source_triangles: integer("Source Triangles", "How many triangles it was made from")
    part_count: integer("Parts", "How many convex parts it has; zero for a reduced mesh")


class DrawbarShape(Substance, bpy.types.PropertyGroup):
    type: choice("Type", "The kind of shape that collides", items=SHAPE_TYPES)
    fit: choice("Fit To", "Where the shape takes its size and place from", items=FITS)
    source: pointer("Object", "The object whose geometry the shape fits", type=bpy.types.Object)
    size: vector("Size", "Full lengths, before the object's scale", default=(1, 1, 1), min=0, subtype="XYZ_LENGTH")
    location: vector("Location", "The shape's centre in the body's local space", subtype="TRANSLATION")
    rotation: vector("Rotation", "The shape's rotation in the body's local space", subtype="EULER")
    taper: number("Top Width", "A manual cone's top, over its base", default=0.5, min=0, max=1, subtype="FACTOR")
    wall: number(
        "Wall",
        "The wall's share of the radius, unless the mesh has a hole of its own",
        default=0.2,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    material: pointer(
        "Material", "A shared material. Without one, the shape has values of its own", type=bpy.types.Material
    )

    enabled: flag(
        "Collides", "A shape that is off collides with nothing, and still has its mass", default=True, keyable=True
    )
    is_sensor: flag("Sensor", "Report what overlaps the shape. It then has no mass and exerts no force")
    surface_velocity: _surface_velocity("the axes of the object that the shape fits")
    use_contact_offset: flag("Set Contact Offset", "Give the contact offset yourself")
    contact_offset: number(
        "Contact Offset", "How far ahead of touching contacts are made", default=0.01, min=0, **_LENGTH
    )
    rest_offset: number("Rest Offset", "How far from its surface other shapes come to rest", **_LENGTH)

    use_reduction: flag("Reduce Vertices", "Generate a mesh with fewer triangles to collide with")
    reduction_ratio: number(
        "Ratio", "The share of the triangles that is kept", default=0.5, min=0.001, max=1, subtype="FACTOR"
    )
    decomposition_resolution: integer(
        "Resolution",
        "Hollows shallower than about the mesh's length over this are filled. Higher is slower",
        default=50,
        min=2,
        max=100,
    )
    field_resolution: integer(
        "Resolution", "The field's cells along the mesh's longest side", default=48, min=4, max=256
    )
    height_resolution: integer(
        "Resolution",
        "Cells along the longer side. A mesh that is a regular grid keeps its own",
        default=256,
        min=1,
        max=1500,
    )
    generated: pointer("Generated", "The stored collision mesh", type=DrawbarGenerated)
