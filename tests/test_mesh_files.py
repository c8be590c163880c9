import re

import numpy as np
import pytest
from drawbar.addon.formats.dae import read_collada
from drawbar.addon.formats.meshes import weld
from drawbar.addon.formats.polygons import triangulate
from drawbar.formats import read_stl
from drawbar.solver import ModelError
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from robot_files import CUBE, ascii_stl, binary_stl, dae, write

PART = CUBE * (1.5, 2, -0.25)
TEXT = ascii_stl(PART, "pièce")
AS_SAVED = {
    "clean": TEXT,
    "bom and crlf": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": TEXT.replace("\n", "\r"),
    "utf-16": TEXT.encode("utf-16"),
    "windows-1252": TEXT.encode("cp1252"),
    "capitals": TEXT.upper(),
    "spacing": "\n\n " + TEXT.replace(" ", " \t ").replace("\n", " \n\n") + "\x1a",
    "one line": TEXT.replace("\n", " "),
    "decimal commas": TEXT.replace(".", ","),
    "normals that are no numbers": TEXT.replace("normal 0 0 0", "normal -1.#IND00 nan nan"),
    "binary": binary_stl(PART),
    "binary that starts with solid": binary_stl(PART, b"solid part"),
    "the same, with a byte too many": binary_stl(PART, b"solid part") + b"\n",
    "binary without a count": binary_stl(PART, count=0),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_an_stl_as_people_save_it_reads_like_a_clean_one(tmp_path, form):
    (solid,) = read_stl(write(tmp_path / "part.stl", AS_SAVED[form]))
    assert solid.vertices[solid.triangles].tolist() == PART.tolist()
    assert len(solid.vertices) == 8
    assert solid.name.lower() in ("pièce", "")


def test_solids_keep_their_names_and_units(tmp_path):
    text = ascii_stl(name='"Lid <stl unit = MM>"') + ascii_stl([], "empty") + ascii_stl(name="Box <STL UNIT=dm>")
    solids = read_stl(write(tmp_path / "box.stl", text + ascii_stl(name="")))
    assert [(each.name, each.metres_per_unit) for each in solids] == [("Lid", 0.001), ("Box", 0.1), ("", None)]


FAULTS = {
    "declares 12 triangles but holds only 11": binary_stl()[:-1],
    "declares 5 triangles but holds 12": binary_stl(count=5),
    "triangle 1 has a corner that is not a number": binary_stl(CUBE * np.nan),
    "line 7: the file ends": TEXT[: TEXT.index("endloop") + 5],
    "line 85: the file ends": TEXT[: TEXT.index("endsolid")],
    "line 4: the coordinate 'x'": TEXT.replace("vertex 0", "vertex x", 1),
    "line 7: endloop was expected": TEXT.replace(" endloop", "vertex 1 1 1\nendloop", 1),
    "line 1: the unit 'YD'": ascii_stl(name="<stl unit = YD>"),
    "no triangles": ascii_stl([]),
    "Git LFS": "version https://git-lfs.github.com/spec/v1\n",
    "it is empty": "",
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_damaged_stl_is_refused_with_the_cause(tmp_path, message):
    with pytest.raises(ModelError, match=rf"part\.stl.*{re.escape(message)}"):
        read_stl(write(tmp_path / "part.stl", FAULTS[message]))


@given(
    arrays(float, st.tuples(st.integers(1, 30), st.just(3), st.just(3)), elements=st.sampled_from([0, -0.0, 1, 2.5]))
)
def test_welding_keeps_every_triangle_and_makes_each_a_valid_face(corners):
    vertices, triangles = weld(corners)
    assert (vertices[triangles] == corners).all()
    assert all(len(set(triangle)) == 3 for triangle in triangles)
    is_whole = (corners != np.roll(corners, 1, 1)).any(2).all(1)
    assert len(np.unique(triangles[is_whole])) == len({tuple(point) for point in corners[is_whole].reshape(-1, 3)})


@given(st.lists(st.floats(0.1, 1), min_size=4, max_size=20))
def test_the_triangles_of_a_concave_polygon_cover_it_once(radii):
    angles = np.arange(len(radii)) * 2 * np.pi / len(radii)
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles), 0 * angles], 1)
    a, b, c = points[triangulate(points, np.array([len(radii)]))].transpose(1, 0, 2)
    assert np.abs(np.cross(b - a, c - a)[:, 2]).sum() == approx(np.cross(points, np.roll(points, -1, 0))[:, 2].sum())


def test_dae_nodes_nest_and_a_mirror_keeps_faces_outward(tmp_path):
    inner = '<node><scale>-1 1 1</scale><instance_geometry url="#cube"/></node>'
    nodes = f"<node><translate>0 0 100</translate><rotate>0 0 1 90</rotate>{inner}</node>"
    (patch,) = read_collada(write(tmp_path / "part.dae", dae(nodes, size=(10, 20, 30), metres=0.01))).patches
    bounds = np.array([patch.vertices.min(0), patch.vertices.max(0)])
    assert bounds == approx(np.array([(-0.2, -0.1, 1), (0, 0, 1.3)]), abs=1e-6)
    assert np.linalg.det(patch.vertices[patch.triangles]).sum() / 6 == approx(0.006, rel=1e-5)
