import math
import os
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from drawbar.formats import read_urdf
from drawbar.solver import ModelError
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from robot_files import ARM, CORPUS, EXPECTED, binary_stl, inertial, joint, link, mesh, robot, visual, write


@pytest.fixture
def read(tmp_path):
    return lambda content, name="robot.urdf", **options: read_urdf(write(tmp_path / name, content), **options)


def test_a_robot_is_plain_data(read):
    arm = read(ARM)
    assert (arm.root, [*arm.links], arm.links["épaule"].inertial.mass) == ("base", ["base", "épaule", "hand"], 2.5)
    assert (arm.joints["reach"].axis, arm.joints["reach"].upper, arm.joints["shoulder"].damping) == (
        (1, 0, 0),
        0.2,
        0.5,
    )
    hand = arm.link_poses({"shoulder": -0.4, "reach": 0.1})["hand"][:3, 3]
    reach = 0.6 * math.cos(0.4)
    assert hand == approx((reach * math.cos(0.3), reach * math.sin(0.3), 0.5 + 0.6 * math.sin(0.4)))
    assert "<mu1>0.9</mu1>" in arm.links["hand"].xml
    assert "control" in arm.other_xml


def test_reading_needs_no_blender(tmp_path):
    script = "import sys; sys.modules['bpy'] = None; import drawbar; print(drawbar.formats.read_urdf(sys.argv[1]).root)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", script, write(tmp_path / "arm.urdf", ARM)]
    assert subprocess.check_output(command, text=True, env=environment).strip() == "base"


@pytest.mark.parametrize("name", EXPECTED["urdf"])
def test_real_robots_have_the_expected_links_and_meshes(name):
    expected, found = EXPECTED["urdf"][name], read_urdf(CORPUS / name)
    assert (found.name, found.root) == (expected["robot_name"], expected["root_link"])
    assert (len(found.links), len(found.joints)) == (expected["link_count"], expected["joint_count"])
    shapes = [part.geometry for each in found.links.values() for part in (*each.visuals, *each.collisions)]
    paths = {shape.path and shape.path.resolve() for shape in shapes if shape.type == "mesh"}
    assert paths == {path and (CORPUS / path).resolve() for path in expected["meshes"].values()}


DECLARED = '<?xml version="1.0" encoding="{}"?>\n'
AS_SAVED = {
    "bom and crlf": ARM.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": ARM.replace("\n", "\r"),
    "utf-16": (DECLARED.format("UTF-8") + ARM).encode("utf-16"),
    "utf-16 without bom": ARM.encode("utf-16-be"),
    "windows-1252": ARM.encode("cp1252"),
    "declared": (DECLARED.format("macintosh") + ARM).encode("mac-roman"),
    "decomposed accent": ARM.replace("épaule", unicodedata.normalize("NFD", "épaule"), 1),
    "text before the declaration": "\n <!-- a -- b -->\n" + DECLARED.format("utf-8") + ARM + "\x00\x1a",
    "spacing": ARM.replace('"0 0 0.5"', '" 0\t0\n .5 "').replace('name="hand"', "name = ' hand '"),
    "commas between": ARM.replace('"0 0 0.5"', '"0, 0, +5E-1"'),
    "capitals": ARM.replace("revolute", "Revolute").replace("<origin xyz", "<Origin XYZ").replace("joint", "JOINT"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, form):
    assert read(AS_SAVED[form]) == read(ARM)


def fixed(parent, child):
    return joint(f"{parent}-{child}", "fixed", parent, child)


def mimic(name, child, leader):
    return joint(name, "continuous", "a", child, f'<mimic joint="{leader}"/>')


A, B, C = map(link, "abc")
FAULTS = {
    "line 3: .*comma": robot(A, link("b", inertial("2,5"))),
    "line 4: .*3 numbers": robot(A, B, joint("j", "fixed", "a", "b", xyz="0 0")),
    "line 4: .*finite": robot(A, B, joint("j", "fixed", "a", "b", xyz="0 nan 0")),
    "line 4: .*'hinge'": robot(A, B, joint("j", "hinge", "a", "b")),
    "line 3: .*x, is not a link": robot(A, fixed("a", "x")),
    "line 3: .*already a link": robot(A, A),
    "line 4: .*cycle: b → a → b": robot(A, B, fixed("a", "b"), fixed("b", "a")),
    "line 3: .*cycle": robot(A, fixed("a", "a")),
    "line 7: .*child of both": robot(A, B, C, fixed("a", "b"), fixed("b", "c"), fixed("a", "c")),
    "line 6: .*mimic each other": robot(A, B, C, mimic("p", "b", "q"), mimic("q", "c", "p")),
    "line 3: .*cut short": ARM[: ARM.index("<mass")],
    "line 3: .*does not match <link>": robot('<link name="a">'),
    "line 1: .*not <robot>": "<sdf/>",
    "nest deeper": robot("<a>" * 200),
    "line 3: .*unknown macro": robot(A, "<xacro:missing/>"),
    "line 2: .*not found": robot('<xacro:include filename="$(find nowhere)/a.xacro"/>'),
    "line 3: .*'side' has no default": robot('<xacro:arg name="side"/>', link("$(arg side)")),
}


@pytest.mark.parametrize("message", FAULTS)
def test_an_error_gives_the_file_the_line_and_the_cause(read, message):
    with pytest.raises(ModelError, match=rf"robot\.urdf, .*{message}"):
        read(FAULTS[message])


@pytest.mark.parametrize(
    "name",
    [
        "package://parts/meshes/hand.stl",
        "package://renamed_parts/meshes/hand.stl",
        "package://parts/Meshes/HAND.STL",
        "$(find parts)/meshes/hand.stl",
        "../../parts/meshes/hand.stl",
        "..\\..\\parts\\meshes\\hand.stl",
        "parts/meshes/hand.stl",
        "file://{top}/parts/meshes/h%61nd.stl",
        "file:///C:/elsewhere/parts/meshes/hand.stl",
    ],
)
def test_meshes_are_found_near_the_file(tmp_path, read, name):
    wanted = write(tmp_path / "parts/meshes/hand.stl", binary_stl())
    write(tmp_path / "parts/package.xml", "<package><name>renamed_parts</name></package>")
    found = read(robot(link("a", visual(mesh(name.format(top=tmp_path))))), "arm/urdf/arm.urdf")
    assert found.links["a"].visuals[0].geometry.path.samefile(wanted)


def test_the_package_root_comes_first(tmp_path, read):
    near, far = (write(tmp_path / top / "parts/hand.stl", binary_stl()) for top in ("near", "far"))
    text = robot(link("a", visual(mesh("package://parts/hand.stl"))))
    for root, wanted in ((None, near), (far.parent, far), (far.parents[1], far)):
        assert read(text, "near/a.urdf", package_root=root).links["a"].visuals[0].geometry.path.samefile(wanted)


def test_xacro_is_known_by_its_content_and_needs_no_ros(tmp_path, read):
    write(tmp_path / "legs/sizes.yaml", "leg: {length: 0.4, turn: !degrees 90}")
    macro = joint(
        "${side}_hip", "fixed", "body", "${side}", xyz="0 ${sign * leg.length / 2} 0", rpy="0 0 ${leg['turn']}"
    )
    write(
        tmp_path / "legs/leg.xacro",
        robot(
            """<xacro:property name="leg" value="${xacro.load_yaml('sizes.yaml')['leg']}"/>""",
            '<xacro:macro name="leg" params="side sign:=1 *mass"><link name="${side}">',
            f'<xacro:insert_block name="mass"/></link>{macro}</xacro:macro>',
        ),
    )
    text = robot(
        '<xacro:arg name="both" default="false"/><xacro:include filename="$(find legs)/leg.xacro"/>',
        link("body"),
        f'<xacro:leg side="left">{inertial("${2 * cos(pi / 3)}")}</xacro:leg>',
        f'<xacro:if value="$(arg both)"><xacro:leg side="right" sign="-1">{inertial()}</xacro:leg></xacro:if>',
    )
    assert [*read(text, "walker/walker.urdf").links] == ["body", "left"]
    walker = read(text, "walker/walker.urdf", arguments={"both": True})
    origin = walker.joints["right_hip"].origin
    assert (*origin.xyz, *origin.rpy, walker.links["left"].inertial.mass) == approx((0, -0.2, 0, 0, 0, math.pi / 2, 1))


def evaluating(expression):
    return robot('<xacro:property name="x" value="2"/>', link(f"${{{expression}}}"))


@pytest.mark.parametrize(
    "expression",
    [
        "open('FILE', 'w')",
        "__import__('pathlib').Path('FILE').touch()",
        "().__class__.__base__.__subclasses__()",
        "python.getattr(x, 'real')",
        "'a'.format(x)",
        "xacro.load_yaml.__globals__",
        "(lambda: 1)()",
        "eval('1')",
        "python.vars()",
        "type(x).mro()",
    ],
)
def test_expressions_cannot_run_code(tmp_path, read, expression):
    with pytest.raises(ModelError, match="line 3"):
        read(evaluating(expression.replace("FILE", (tmp_path / "made").as_posix())))
    assert not (tmp_path / "made").exists()


OPERATORS = st.sampled_from(["+", "-", "*", "/", "//", "%", "==", ">", "and", "or", "if x else"])
SUMS = st.recursive(
    st.sampled_from(["x", "3", "-1.5", "0", "abs(-x)", "max([x, 7])"]),
    lambda inner: st.builds("({} {} {})".format, inner, OPERATORS, inner),
    max_leaves=6,
)


@given(expression=SUMS)
def test_arithmetic_is_pythons(tmp_path_factory, expression):
    file = write(tmp_path_factory.getbasetemp() / "sum.urdf", evaluating(expression))
    try:
        expected = eval(expression, {"x": 2})
    except ZeroDivisionError:
        with pytest.raises(ModelError):
            read_urdf(file)
    else:
        assert read_urdf(file).root == str(expected)


@given(quaternion=st.tuples(*[st.integers(-3, 3)] * 4).filter(any))
def test_a_quaternion_gives_the_same_turn(tmp_path_factory, quaternion):
    origin = f'<origin quat_xyzw="{" ".join(map(str, quaternion))}"/>'
    file = write(tmp_path_factory.getbasetemp() / "turn.urdf", robot(link("a", visual(more=origin))))
    *vector, w = quaternion / np.linalg.norm(quaternion)
    cross = np.cross(np.eye(3), vector)
    turn = read_urdf(file).links["a"].visuals[0].origin.matrix()[:3, :3]
    assert turn == approx(np.eye(3) + 2 * w * cross + 2 * cross @ cross, abs=1e-7)
