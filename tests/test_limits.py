"""Each size in docs/limits.md, just past it. The figures are the page's, so they are written out here."""

import os
from dataclasses import replace

import numpy as np
import pytest
from caps import capped
from drawbar import solver as s
from rigs import box, grid_mesh
from solids import cube_mesh
from validation.earthworks import blade, level_terrain
from validation.machines import tracked_vehicle

BODY = box()
ENDS = [s.FixedNode(position=(0, 0, 5)), s.FixedNode(body=BODY, position=(0, 0, 0))]
CHUTE = s.Body(motion=s.Motion.STATIC, shapes=[s.Box(size=(1, 1, 1), is_sensor=True)])


def model(**parts):
    return s.Model(**{"bodies": [BODY, CHUTE], **parts})


def shaped(*shapes, **body):
    return s.Model(bodies=[s.Body(shapes=list(shapes), **body)])


def blank(*shape):
    return np.broadcast_to(0.0, shape)


def triangles(count):
    return {"vertices": np.eye(3), "triangles": np.broadcast_to(np.arange(3), (count, 3))}


def line(count):
    return np.arange(count)[:, None] * (0.01, 0, 0)


def cable(**settings):
    return s.Cable(route=[s.CableNode(position=(x, 0, 0)) for x in (0, 100)], **settings)


def emitter(**settings):
    return s.Emitter(**{"body": CHUTE, "templates": [s.Template(body=box((0.01,) * 3))], **settings})


def tracks(change):
    vehicle = tracked_vehicle()
    return replace(vehicle, tracks=change(vehicle.tracks[0]))


def many_wheeled_tracks():
    """Three tracks of 2,000 shoes on 167 wheels."""
    whole = s.Model(bodies=[BODY])
    for y in range(3):
        disc = s.Cylinder(radius=0.2, height=0.2, orientation=(1, 1, 0, 0))
        wheels = [s.Body(shapes=[disc], position=(x / 2, y, 0)) for x in range(167)]
        whole.bodies += wheels
        whole.joints += [s.Hinge(body=wheel, position=wheel.position, orientation=(1, 1, 0, 0)) for wheel in wheels]
        whole.tracks.append(s.Track(wheels=[s.TrackWheel(body=wheel) for wheel in wheels], shoe_count=2000))
    return whole


def wound_wire():
    """Each node is within its limit of turns."""
    drums = [
        s.Body(motion=s.Motion.STATIC, position=(3 * x, 0, 0), shapes=[s.Box(size=(1, 1, 30))]) for x in range(1, 65)
    ]
    wraps = [s.AroundNode(body=drum, position=drum.position, radius=0.71, turns=200) for drum in drums]
    route = [s.FixedNode(position=(0, 0, 0)), *wraps, s.FixedNode(position=(200, 0, 0))]
    return s.Model(bodies=drums, wires=[s.Wire(route=route, radius=0.002)])


PAST = {
    "bodies": ("200,000", lambda: model(bodies=[BODY] * 200_001)),
    "joints": ("200,000", lambda: model(joints=[s.Hinge(body=BODY)] * 200_001)),
    "couplings": ("200,000", lambda: model(couplings=[s.Coupling(leader=None, follower=None)] * 200_001)),
    "points of a path": ("200,?000", lambda: model(joints=[s.Path(body=BODY, points=line(200_001))])),
    "contact materials": (
        "1,000",
        lambda: model(contact_materials=[s.ContactMaterial(first=s.Material(), second=s.Material())] * 1001),
    ),
    "force fields": ("1,000", lambda: model(force_fields=[s.ForceField(strength=1)] * 1001)),
    "wires": ("1,000", lambda: model(wires=[s.Wire(route=ENDS)] * 1001)),
    "cables": ("1,000", lambda: model(cables=[cable()] * 1001)),
    "tracks": ("1,000", lambda: tracks(lambda track: [track] * 1001)),
    "wheel joints": ("10,000", lambda: model(wheels=[s.Wheel(body=BODY, chassis=CHUTE)] * 10_001)),
    "tyres": ("10,000", lambda: model(tires=[s.Tire(body=BODY)] * 10_001)),
    "vehicles": ("10,000", lambda: model(vehicles=[s.Vehicle(chassis=BODY)] * 10_001)),
    "shoes": ("2,?000", lambda: tracks(lambda track: [replace(track, shoe_count=2001)])),
    "wheels of a track": ("200", lambda: tracks(lambda track: [replace(track, wheels=track.wheels[:1] * 201)])),
    "shoes times wheels": ("1,000,000", many_wheeled_tracks),
    "a wire's length": (r"1e\+06", lambda: model(wires=[s.Wire(route=ENDS, length=1_000_001)])),
    "a wire's nodes": ("10,000", lambda: model(wires=[s.Wire(route=[*ENDS * 5000, ENDS[0]])])),
    "a wire's masses": ("10,?000", lambda: model(wires=[s.Wire(route=ENDS, max_masses=10_001)])),
    "turns": (
        "200",
        lambda: model(wires=[s.Wire(route=[ENDS[0], s.AroundNode(position=(2, 0, 2), radius=1, turns=201), ENDS[1]])]),
    ),
    "a wire's points": ("50,000", wound_wire),
    "a cable's segments": ("10,000", lambda: model(cables=[cable(radius=0.001, resolution=100.01)])),
    "terrains": ("64", lambda: model(terrains=[level_terrain()] * 65)),
    "shovels": ("64", lambda: model(shovels=[blade()] * 65)),
    "a terrain's points": ("4,198,401", lambda: model(terrains=[s.Terrain(heights=blank(2049, 2050))])),
    "all terrains' points": (
        "8,396,802",
        lambda: model(terrains=[s.Terrain(heights=blank(side, side)) for side in (2049, 2049, 3)]),
    ),
    "waters": ("256", lambda: model(waters=[s.Water(level=0)] * 257)),
    "shapes of waters": (
        "256",
        lambda: model(waters=[s.Water(shapes=[s.Sphere(radius=1)] * count) for count in (200, 57)]),
    ),
    "waves": ("64", lambda: model(waters=[s.Water(level=0, waves=[s.Wave()] * 65)])),
    "a water's surface": ("2,500,000", lambda: model(waters=[s.Water(surface=s.WaterSurface(**triangles(2_500_001)))])),
    "emitters": ("1,000", lambda: model(emitters=[emitter()] * 1001)),
    "sinks": ("1,000", lambda: model(sinks=[s.Sink(body=CHUTE)] * 1001)),
    "templates": ("1,?000", lambda: model(emitters=[emitter(templates=[s.Template(body=box())] * 1001)])),
    "an emitter's rate": ("100,000", lambda: model(emitters=[emitter(rate=100_001)])),
    "room for emitted bodies": (
        "300,000",
        lambda: model(emitters=[emitter(max_bodies=count) for count in (200_000, 99_999)]),
    ),
    "shapes": ("400,000", lambda: shaped(*BODY.shapes * 400_001)),
    "combinations of groups": (
        "2,000",
        lambda: shaped(*(s.Sphere(radius=1, groups=(str(index),)) for index in range(2001))),
    ),
    "vertices": ("5,000,000", lambda: shaped(s.TriangleMesh(vertices=blank(5_000_001, 3), triangles=[(0, 1, 2)]))),
    "triangles": ("5,000,000", lambda: shaped(s.TriangleMesh(**triangles(5_000_001)))),
    "a height field": ("2,500,000", lambda: shaped(s.HeightField(heights=blank(1581, 1582), size=(9, 9)))),
    "a distance field": ("256", lambda: shaped(s.SignedDistanceField(**cube_mesh(), resolution=257))),
    "convex parts": ("5,?000", lambda: shaped(s.ConvexDecomposition(parts=[cube_mesh()["vertices"]] * 5001))),
    "the least mass": ("1e-12", lambda: shaped(*BODY.shapes, mass=0.99e-12)),
    "the most mass": (r"1e\+15", lambda: shaped(*BODY.shapes, mass=1.01e15)),
    "the least size": ("1e-06", lambda: shaped(s.Box(size=(1, 1, 0.99e-6)))),
    "the most size": (r"1e\+06", lambda: shaped(s.Box(size=(1, 1, 1.01e6)))),
    "distance": (r"1e\+07", lambda: shaped(*BODY.shapes, position=(0, -1.01e7, 0))),
    "speed": (r"1e\+06", lambda: shaped(*BODY.shapes, velocity=(1.01e6, 0, 0))),
    "spin": (r"1e\+06", lambda: shaped(*BODY.shapes, angular_velocity=(1.01e6, 0, 0))),
    "a motor": (r"1e\+06", lambda: model(joints=[s.Hinge(body=BODY, target_speed=s.TargetSpeed(speed=1.01e6))])),
    "the shortest step": ("1e-07", lambda: model(step=0.99e-7)),
    "the longest step": ("0.1 s", lambda: model(step=0.101)),
}


@pytest.fixture(scope="module", autouse=True)
def _kernels():
    """Compiling is not what the caps are for."""
    s.Simulation(model(wires=[s.Wire(route=ENDS)], waters=[s.Water(level=0)]))


@pytest.mark.parametrize("name", PAST)
def test_a_model_just_past_a_limit_is_refused_with_the_figure(name):
    figure, build = PAST[name]
    past = build()
    with capped(), pytest.raises(s.DrawbarError, match=rf"(limits? (is|are)|over|from|to) {figure}\b"):
        s.Simulation(past)


def test_a_mesh_too_large_to_decompose_is_refused():
    mesh = grid_mesh(1, 317)
    with capped(), pytest.raises(s.ModelError, match="200,000"):
        s.decompose(mesh.vertices, mesh.triangles[:200_001])


@pytest.mark.skipif(not os.environ.get("DRAWBAR_SLOW"), reason="the triangles have to be made to be counted")
def test_hulls_with_too_many_triangles_in_all_are_refused():
    boxes = [box((1, 1, 1 + index / 1000), position=(2 * index, 0, 0)) for index in range(1050)]
    fine = s.Hydrodynamics(objects=boxes, tessellation="ULTRA")
    with capped(seconds=30), pytest.raises(s.ModelError, match="5,000,000"):
        s.Simulation(s.Model(bodies=boxes, waters=[s.Water(level=0)], hydrodynamics=[fine]))
