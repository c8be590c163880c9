"""A reader either reads a file or raises ModelError. DRAWBAR_FUZZ sets how many mutations each gets."""

import os
import random
import re
import subprocess
import sys

import numpy as np
import pytest
from drawbar.addon.formats.dae import read_collada
from drawbar.formats import read_stl, read_urdf
from drawbar.solver import ModelError
from robot_files import ARM, ascii_stl, binary_stl, dae, inertial, joint, link, mutated, robot, write

XACRO = robot(
    '<xacro:arg name="n" default="2"/><xacro:property name="sizes" value="${[0.5 * i for i in range(3)]}"/>',
    '<xacro:macro name="leg" params="side k:=1 *mass"><link name="${side.upper()}"><xacro:insert_block name="mass"/>',
    "</link>" + joint("${side}", "fixed", "body", "${side.upper()}", xyz="${sizes[k]} ${pi ** $(arg n)} 0"),
    f'</xacro:macro><xacro:if value="${{1 > 0}}"><xacro:leg side="a">{inertial()}</xacro:leg></xacro:if>',
    link("body"),
)
SAMPLES = {
    "urdf": (read_urdf, ARM.encode()),
    "xacro": (read_urdf, XACRO.encode()),
    "ascii": (read_stl, (ascii_stl(name="a <stl unit = MM>") + ascii_stl()).encode()),
    "binary": (read_stl, binary_stl()),
    "dae": (read_collada, dae().encode()),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_mutated_file_is_read_or_refused(tmp_path, kind):
    (read, sample), outcomes = SAMPLES[kind], set()
    for seed in range(int(os.environ.get("DRAWBAR_FUZZ", 120))):
        file = write(tmp_path / "file", mutated(sample, random.Random(seed)))
        try:
            result = read(file)
        except ModelError as error:
            assert str(error).startswith(str(file)) and len(str(error)) < 1000, seed
            outcomes.add("refused")
        else:
            meshes = result if read is read_stl else getattr(result, "patches", ())
            assert all(np.isfinite(each.vertices[each.triangles]).all() for each in meshes), seed
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_truncated_file_is_refused(tmp_path, kind):
    read, sample = SAMPLES[kind]
    # An ASCII file that ends with its first solid is whole.
    for length in range(0, sample.index(b"endsolid") if kind == "ascii" else len(sample), 7):
        with pytest.raises(ModelError):
            read(write(tmp_path / "file", sample[:length]))


def _doubling(first, each, last):
    return first + "".join(each.format(n=n, before=n - 1) for n in range(1, 40)) + last


def _computing(expression):
    return robot(f'<xacro:property name="x" value="${{{expression}}}"/>', link("${x}"))


BOMBS = {
    "entities.urdf": _doubling(
        '<!DOCTYPE r [<!ENTITY e0 "x">', '<!ENTITY e{n} "&e{before};&e{before};">', ']><robot name="&e39;"/>'
    ),
    "macros.urdf": robot(
        _doubling(
            '<xacro:macro name="m0"><a/></xacro:macro>',
            '<xacro:macro name="m{n}"><xacro:m{before}/><xacro:m{before}/></xacro:macro>',
            "<xacro:m39/>",
        )
    ),
    "properties.urdf": robot(
        _doubling(
            '<xacro:property name="p0" value="x"/>',
            '<xacro:property name="p{n}" value="${{p{before}}}${{p{before}}}"/>',
            link("${p39}"),
        )
    ),
    "itself.urdf": robot('<xacro:include filename="itself.urdf"/>'),
    "power.urdf": _computing("9 ** 9 ** 9"),
    "repeat.urdf": _computing("'x' * 10 ** 10"),
    "width.urdf": _computing("'%9999999999d' % 1"),
    "loops.urdf": _computing("[0 for a in range(9999) for b in range(9999) for c in range(9999) if 0]"),
    "aliases.urdf": _computing("xacro.load_yaml('aliases.yaml')"),
    "ring.urdf": robot(*(link(n) + joint(n, "fixed", n, (n + 1) % 2000) for n in range(2000))),
    "count.stl": binary_stl(count=2**32 - 1),
    "solid.stl": binary_stl(header=b"solid", count=9_000_000),
    "spaces.stl": "solid" + " " * 2_000_000 + "\nfacet" + " " * 2_000_000 + "x",
    "nodes.dae": dae(
        '<node><instance_node url="#n39"/></node>',
        libraries=_doubling(
            '<library_nodes><node id="n0"/>',
            '<node id="n{n}"><instance_node url="#n{before}"/><instance_node url="#n{before}"/></node>',
            "</library_nodes>",
        ),
    ),
}
UNDER_CAPS = """
import resource, sys
from pathlib import Path
from drawbar.addon.formats.dae import read_collada
from drawbar.formats import read_stl, read_urdf
from drawbar.solver import ModelError
cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + 200_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for file in map(Path, sys.argv[1:]):
    try:
        {".urdf": read_urdf, ".stl": read_stl, ".dae": read_collada}[file.suffix](file)
    except ModelError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps the memory as Linux does")
def test_files_that_would_expand_without_bound_are_refused_under_a_memory_cap(tmp_path):
    write(tmp_path / "aliases.yaml", _doubling("a0: &a0 x\n", "a{n}: &a{n} [*a{before}, *a{before}]\n", ""))
    command = [sys.executable, "-c", UNDER_CAPS, *(write(tmp_path / name, text) for name, text in BOMBS.items())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    lines = subprocess.check_output(command, env=environment | {"PYTHONUTF8": "1"}, encoding="utf-8").splitlines()
    assert len(lines) == len(BOMBS)
    for line in lines:
        assert re.search("limit|entity|without end|range error|width|cycle|holds only|cut short", line), line
