"""Each fix that the problem list offers removes its problem."""

import bpy
import pytest
from drawbar import api
from drawbar.addon.remedies import REMEDIES, remedy_for
from stage import add, cube, hang, key, select


def body(**options):
    obj = cube()
    api.add_body(obj, "DYNAMIC", **options)
    return obj


def hinge():
    return api.add_joint("HINGE", cube(), cube("Base", (3, 0, 0))).drawbar.joint


def wheel():
    obj = add("cylinder", location=(0, 3, 0), rotation=(1.57, 0, 0))
    api.add_wheel(obj, cube())
    return obj


def shovel():
    api.add_terrain()
    return api.add_shovel(cube(scale=(0.1, 2, 1)))


def built_in_body():
    body()
    bpy.ops.rigidbody.object_add()


def lost_shape():
    api.add_shape(body()).fit = "OBJECT"


def animated_part():
    parent, part = body(), cube("Part", (2, 0, 0))
    part.parent = parent
    api.add_shape(parent, source=part)
    key(part, "location", {1: (2, 0, 0), 9: (3, 0, 0)})


def no_path():
    wheels = [add("cylinder", location=(x, y, 0), rotation=(1.5708, 0, 0)) for x in (-3, 3) for y in (-3, 3)]
    api.add_vehicle(cube(scale=(6, 3, 1)), wheels).driver.enabled = True


def open_hull():
    api.add_sea()
    api.add_body(add("cone", end_fill_type="NOTHING"), mass=10)


def self_joined():
    joint = hinge()
    joint.base = joint.body


def lost_frame():
    frame = api.separate_frames(hinge().id_data)
    frame.users_collection[0].objects.unlink(frame)


def crossed_limits():
    limit = hinge().turn.range
    limit.enabled, limit.lower, limit.upper = True, 1, -1


def far_edge():
    edges = shovel()
    for edge in (edges.cutting_edge, edges.top_edge):
        edge.left.x = edge.right.x = 40


def backwards():
    shovel().cutting_direction *= -1


def solid_landscape():
    land = add("grid", size=4)
    api.add_terrain().drawbar.terrain.source = land
    api.add_body(land)


MISTAKES = {
    "Remove Blender's Rigid Body": built_in_body,
    "Follow Animation": lambda: key(body(), "location", {1: (0, 0, 0), 9: (1, 0, 0)}),
    "Take the Mass from the Shapes": lambda: setattr(body(mass=1).drawbar.body, "mass", 0),
    "Remove That Shape": lost_shape,
    "Make the Part a Body": animated_part,
    "Generate": lambda: setattr(api.add_body(add("ico_sphere"), shape="MESH").shapes[0], "use_reduction", True),
    "Make It Dynamic": lambda: api.add_body(wheel(), "STATIC"),
    "Turn the Driver Off": no_path,
    "Seal the Hull": open_hull,
    "Make It a Body": lambda: api.remove_body(hinge().base),
    "Join to the World": self_joined,
    "Clear the Base Frame": lost_frame,
    "Switch It On": lambda: key(hinge().turn.target_speed, "speed", {1: 0, 9: 1}),
    "Swap the Ends": crossed_limits,
    "Take the Route's Length": lambda: setattr(hang()[0].drawbar.wire, "length", 1),
    "Guess the Edges": far_edge,
    "Reverse It": backwards,
    "Remove That Body": solid_landscape,
}


@pytest.mark.parametrize("label", [remedy.label for remedy in REMEDIES])
def test_the_fix_removes_the_problem(scene, label):
    MISTAKES[label]()
    problem = next(each for each in api.check() if getattr(remedy_for(scene, each), "label", "") == label)
    bpy.ops.drawbar.problem_fix(subject=problem.subject, message=problem.message)
    assert api.check() == []


def test_a_problem_without_a_fix_still_selects_its_hidden_object_and_its_node():
    wire, load = hang()
    bpy.data.objects.remove(load)
    select(cube())
    wire.hide_set(True)
    (problem,) = api.check()
    assert not api.fix_problem(problem)
    bpy.ops.drawbar.problem_select(subject=problem.subject, node=problem.node)
    assert (bpy.context.selected_objects, wire.drawbar.wire.active_node_index) == ([wire], 1)
