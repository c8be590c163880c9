"""Writes small robot and mesh files, and finds the real ones that DRAWBAR_CORPUS may name."""

import itertools
import json
import os
import re
import struct
from pathlib import Path

import numpy as np

CORPUS = Path(os.environ.get("DRAWBAR_CORPUS", ""))
EXPECTED = {"urdf": {}, "stl": {}}
if os.environ.get("DRAWBAR_CORPUS"):
    EXPECTED = json.loads((CORPUS / "expected.json").read_text("utf-8"))

_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
CUBE_POINTS = np.array([*itertools.product((0.0, 1.0), repeat=3)])
CUBE_TRIANGLES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
CUBE = CUBE_POINTS[CUBE_TRIANGLES]
BOX = '<box size="0.1 0.2 0.3"/>'


def words(values):
    return " ".join(f"{value:.12g}" for value in np.ravel(values))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def ascii_stl(corners=CUBE, name="cube"):
    facets = (
        "facet normal 0 0 0\n outer loop\n" + "".join(f"  vertex {words(each)}\n" for each in triangle) + " endloop\n"
        for triangle in corners
    )
    return f"solid {name}\n" + "".join(f"{facet}endfacet\n" for facet in facets) + f"endsolid {name}\n"


def binary_stl(corners=CUBE, header=b"", count=None):
    records = b"".join(struct.pack("<12fH", 0, 0, 0, *np.ravel(triangle), 0) for triangle in corners)
    return header.ljust(80) + struct.pack("<I", len(corners) if count is None else count) + records


def dae(nodes='<node><instance_geometry url="#cube"/></node>', size=1, metres=1, up="Z_UP", libraries=""):
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{metres}"/><up_axis>{up}</up_axis></asset>{libraries}
<library_geometries><geometry id="cube"><mesh>
<source id="p"><float_array id="a" count="24">{words(CUBE_POINTS * size)}</float_array>
<technique_common><accessor source="#a" count="8" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="6" material="paint"><input semantic="VERTEX" source="#v" offset="0"/>
<vcount>4 4 4 4 4 4</vcount><p>{words(_SIDES)}</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>"""


def inertial(mass=1, moments=(0.01, 0.01, 0.01), xyz="0 0 0", rpy="0 0 0"):
    tensor = 'ixx="{}" iyy="{}" izz="{}" ixy="0" ixz="0" iyz="0"'.format(*moments)
    return f'<inertial><origin xyz="{xyz}" rpy="{rpy}"/><mass value="{mass}"/><inertia {tensor}/></inertial>'


def visual(geometry=BOX, more=""):
    return f"<visual><geometry>{geometry}</geometry>{more}</visual>"


def collision(geometry=BOX, more=""):
    return f"<collision><geometry>{geometry}</geometry>{more}</collision>"


def mesh(name, scale="1 1 1"):
    return f'<mesh filename="{name}" scale="{scale}"/>'


def link(name, *inside):
    return f'<link name="{name}">{"".join(inside)}</link>'


def limit(lower=-2, upper=2, effort=1000, velocity=5):
    return f'<limit lower="{lower}" upper="{upper}" effort="{effort}" velocity="{velocity}"/>'


def joint(name, kind, parent, child, *inside, xyz="0 0 0", rpy="0 0 0", axis="0 1 0"):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>{"".join(inside)}</joint>'
    )


def robot(*elements):
    """The first element is on line 2, and each has a line of its own."""
    return "\n".join(['<robot name="robot" xmlns:xacro="http://www.ros.org/wiki/xacro">', *elements, "</robot>"])


ARM = robot(
    link("base", visual(), collision()),
    link(
        "épaule", inertial(2.5, xyz="0.25 0 0"), visual(more='<material name="red"><color rgba="1 0 0 1"/></material>')
    ),
    link("hand", inertial(0.5), collision('<sphere radius="0.05"/>')),
    joint("shoulder", "revolute", "base", "épaule", limit(), '<dynamics damping="0.5"/>', xyz="0 0 0.5", rpy="0 0 0.3"),
    joint("reach", "prismatic", "épaule", "hand", limit(0, 0.2), xyz="0.5 0 0", axis="2 0 0"),
    '<gazebo reference="hand"><mu1>0.9</mu1></gazebo>',
    '<gazebo><plugin name="control"/></gazebo>',
)
_ODD_VALUES = "|0|-0|-1|nan|inf|-inf|1e308|1e-320|1e-13|1e9|1e14|99999999999999999999|x|$|${|0 0 0|1e9 1e9 1e9|1,5|\0|٣"
_ODD_VALUES += "|base|hand|shoulder|world|fixed|floating|planar|continuous|prismatic"


def mutated(data, random):
    """With a few values, tags or bytes changed."""
    for _ in range(random.choice([1, 1, 2, 4])):
        pattern = random.choice(
            [rb"-?[\d.]+", rb"-?[\d.]+", rb'(?<==")[^"]*', rb"<[^<>]*/>", rb"\w+", rb".*\n", rb"(?s)."]
        )
        if found := [*re.finditer(pattern, data)]:
            old, other = random.choice(found), random.choice(found)[0]
            odd = random.choice(_ODD_VALUES.split("|")).encode()
            new = random.choice([odd, odd, odd, b"", other, old[0] * 2, random.randbytes(len(old[0]))])
            data = data[: old.start()] + new + data[old.end() :]
    return data
