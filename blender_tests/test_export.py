"""Bakes are exported, imported again and compared."""

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import ModelError
from pytest import approx
from stage import add, authored_state, cube, drawn_mesh, hang
from test_bake import fast_wheel, turn_per_frame
from test_bones import arm, bone_matrices
from yard import LAST, distance, picture, yard

IMPORTERS = {
    ".glb": lambda path: bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True),
    ".fbx": lambda path: bpy.ops.import_scene.fbx(filepath=path, anim_offset=0),
    ".abc": lambda path: bpy.ops.wm.alembic_import(filepath=path),
    ".usdc": lambda path: bpy.ops.wm.usd_import(filepath=path),
}


def import_again(path):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    IMPORTERS[path.suffix](str(path))


def chain():
    link = add("torus", "Link", major_radius=0.2, minor_radius=0.04, major_segments=6, minor_segments=3)
    link.scale.y, link.hide_render, link.hide_viewport = 0.6, True, True
    wire, load = hang(speed=3)
    api.add_body(load).velocity = (2, 0, 0)
    wire.drawbar.wire.renderer.style, wire.drawbar.wire.renderer.link = "LINKS", link


def hidden_carrier():
    """What is seen rides on a body that is not."""
    body, seen = cube("Collider", (8, 8, 8), hide_render=True), cube("Seen", (1, 0, 0))
    api.add_body(body).angular_velocity = (1, 2, 3)
    seen.parent, seen.drawbar.is_attached = body, False
    return body


def drawn_area(obj):
    return sum(face.area for face in drawn_mesh(obj, 25).polygons)


def counts():
    kinds = ("meshes", "armatures", "collections", "node_groups", "materials")
    return [len(getattr(bpy.data, kind)) for kind in kinds], [len(obj.modifiers) for obj in bpy.data.objects]


@pytest.mark.parametrize("suffix", IMPORTERS)
def test_a_bake_looks_the_same_after_export_and_import(scene, suffix, tmp_path):
    has_caches, frames = suffix in (".abc", ".usdc"), (1, 5, LAST)
    yard("lines", "vehicles", "nature" if has_caches else "bricks")
    chain()
    hidden_carrier()
    api.bake()
    expected = [picture(frame, is_rendered=True) for frame in frames]
    before = authored_state(), counts()
    assert api.export_bake(tmp_path / f"yard{suffix}") == []
    assert (authored_state(), counts()) == before and api.bake_state() == "CURRENT"
    import_again(tmp_path / f"yard{suffix}")
    assert "Wire" in bpy.data.objects and "Track" in bpy.data.objects
    for frame, points in zip(frames, expected, strict=True):
        assert distance(points, picture(frame, is_rendered=True), both_ways=has_caches) < 1e-3


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_a_broken_wire_has_its_gap(scene, suffix, tmp_path):
    wire, load = hang()
    load.hide_render, settings = True, wire.drawbar.wire
    settings.use_break, settings.break_tension = True, 5000
    api.bake()
    expected, area = picture(25, is_rendered=True), drawn_area(wire)
    api.export_bake(tmp_path / f"wire{suffix}")
    import_again(tmp_path / f"wire{suffix}")
    points = picture(25, is_rendered=True)
    assert distance(expected, points, both_ways=False) < 1e-3
    assert np.ptp(points[:, 2]) > 6 and drawn_area(bpy.data.objects["Wire"]) == approx(area, rel=0.01)


@pytest.mark.parametrize("suffix", [".glb", ".fbx", ".abc"])
def test_a_fast_wheel_turns_the_right_way(scene, suffix, tmp_path):
    fast_wheel("XYZ")
    api.bake()
    api.export_bake(tmp_path / f"wheel{suffix}")
    assert (scene.render.fps, scene.frame_start, scene.frame_end, api.bake_state()) == (24, 1, 25, "CURRENT")
    import_again(tmp_path / f"wheel{suffix}")
    assert turn_per_frame(bpy.data.objects["Wheel"]).mean() == approx(250, rel=0.01)


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_bones_survive(suffix, tmp_path):
    obj = arm()
    api.add_bone_bodies(obj, ["Upper", "Tip"])
    api.bake()
    heads = bone_matrices(obj, (1, 20))[..., 3]
    api.export_bake(tmp_path / f"arm{suffix}")
    import_again(tmp_path / f"arm{suffix}")
    assert bone_matrices(bpy.data.objects["Armature"], (1, 20))[..., 3] == approx(heads, abs=1e-3)


def test_what_cannot_be_exported_is_said_and_nothing_is_lost(scene, tmp_path):
    path, scene.frame_end = tmp_path / "ground.gltf", 2
    path.write_text("earlier")
    api.add_terrain(size=(4, 4), resolution=(9, 9))
    with pytest.raises(ModelError, match="not baked"):
        api.export_bake(path)
    api.bake()
    before = authored_state(), counts()
    for target, options, cause in (
        (tmp_path / "ground.obj", {}, "type is not known"),
        (tmp_path / "missing" / "ground.glb", {}, "no folder"),
        (path, {"nonsense": 1}, "nonsense"),
    ):
        with pytest.raises(ModelError, match=cause):
            api.export_bake(target, **options)
    assert path.read_text() == "earlier" and (authored_state(), counts()) == before
    assert "stays as it starts" in api.export_bake(path)[0].message
    assert sorted(file.name for file in tmp_path.iterdir()) == ["ground.bin", "ground.gltf"]
    assert bpy.ops.drawbar.export_bake(filepath=str(tmp_path / "ground"), format="FBX") == {"FINISHED"}
    assert (tmp_path / "ground.fbx").exists()
