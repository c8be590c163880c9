"""Duplicating, renaming, deleting, undoing, appending, linking and instancing a rig of every feature."""

import bpy
import drawbar
import numpy as np
import pytest
from drawbar import api
from pytest import approx
from stage import G, authored_state, cube, empty, floor, position_at, save_and_reopen, select
from yard import LAST, distance, picture, yard

# Of the same rig in another place, where soil scatters in another way.
ALIKE = 0.02


def duplicate(objects, x):
    select(*objects)
    bpy.ops.object.duplicate()
    copies = list(bpy.context.selected_objects)
    # Keyed objects can be moved only by a parent.
    carrier = empty("Carrier", location=(x, 0, 0))
    for obj in copies:
        obj.parent = obj.parent or carrier
    return copies


def instance(collection, name="Instance", **transform):
    return empty(name, instance_type="COLLECTION", instance_collection=collection, **transform)


def references(settings):
    for name in settings.keys():  # noqa: SIM118
        value = getattr(settings, name)
        if isinstance(value, bpy.types.Object):
            yield value
        elif isinstance(value, bpy.types.PropertyGroup | bpy.types.bpy_prop_collection):
            for item in [value] if isinstance(value, bpy.types.PropertyGroup) else value:
                yield from references(item)


@pytest.mark.parametrize("state", ["playing", "baked"])
def test_a_duplicated_rig_is_wired_to_itself_and_is_independent(scene, state):
    originals = list(yard().objects)
    start, end = picture(1), picture(LAST)
    assert distance(start, end) > 0.3
    if state == "baked":
        api.bake()
    copies = duplicate(originals, 50)
    for family in (originals, copies):
        targets = [target for obj in family for target in references(obj.drawbar)]
        assert len(targets) > 15 and set(targets) <= set(family)
    if state == "baked":
        assert api.bake_state() == "OUTDATED"
        api.bake()
    assert api.check() == []
    for x in (0, 50):
        assert distance(picture(LAST, near=x), end) < ALIKE
    assert (
        api.emitter_reading(bpy.data.objects["Chute.001"]).count == api.emitter_reading(bpy.data.objects["Chute"]).count
    )
    api.clear_bake()
    assert distance(picture(1, near=50), start) < 1e-4
    bpy.data.objects["Wire.001"].drawbar.wire.route[0].speed = -1
    assert distance(picture(LAST), end) < ALIKE < 0.2 < distance(picture(LAST, near=50), end)


def test_renaming_everything_changes_nothing(scene):
    yard()
    end = picture(LAST)
    api.bake()
    for kind in ("objects", "materials", "collections", "meshes", "actions", "node_groups", "scenes"):
        for number, block in enumerate(list(getattr(bpy.data, kind))):
            block.name = block.name if block.name in ("Brick", "Terrain") else f'{99 - number} "é".'
    assert api.bake_state() == "CURRENT"
    api.clear_bake()
    assert distance(picture(LAST), end) < 1e-6


def test_whatever_is_deleted_while_playing_is_reported_or_done_without(scene):
    objects = list(yard().objects)
    scene.frame_end = 2
    names = ("Arm", "Slew", "Load", "Wire", "Wheel", "Sprocket", "Track", "Terrain", "Brick", "Chute Bodies", "Tank")
    reported = set()
    for number, name in enumerate(names):
        scene.frame_set(2)
        if number % 2:
            bpy.data.objects.remove(bpy.data.objects[name])
        else:
            select(bpy.data.objects[name])
            bpy.ops.object.delete()
        scene.frame_set(2)
        reported |= {problem.subject for problem in api.check() if problem.is_error}
    assert reported >= {"Slew", "Slide", "Wire", "Track", "Chute"}
    assert len(scene.objects) <= len(objects) - len(names) + 1


def test_undo_and_redo_while_playing(scene):
    instance(yard("machine", "lines"), location=(50, 0, 0))
    scene.frame_set(1)
    before, slow = authored_state(), picture(LAST, reach=99)
    bpy.ops.ed.undo_push(message="Played")
    bpy.data.objects["Wire"].drawbar.wire.route[0].speed = -1
    fast = picture(LAST, reach=99)
    bpy.ops.ed.undo_push(message="Edited")
    bpy.ops.drawbar.bake()
    bpy.ops.ed.undo_push(message="Baked")
    assert distance(slow, fast) > 0.2
    for step, expected, state in (
        ("undo", fast, "NONE"),
        ("undo", slow, "NONE"),
        ("redo", fast, "NONE"),
        ("redo", fast, "CURRENT"),
        ("undo", fast, "NONE"),
        ("undo", slow, "NONE"),
    ):
        getattr(bpy.ops.ed, step)()
        assert distance(picture(LAST, reach=99), expected) < 1e-4
        assert api.bake_state() == state
    assert authored_state() == before


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY"])
def test_each_scene_shows_its_own_simulation(scene, kind):
    yard("machine", "lines")
    on_earth = picture(LAST)
    bpy.ops.scene.new(type=kind)
    other = bpy.context.scene
    other.gravity.z = -1.6
    on_the_moon = picture(LAST)
    assert distance(on_earth, on_the_moon) > 0.1
    for shown, expected in ((scene, on_earth), (other, on_the_moon), (scene, on_earth)):
        bpy.context.window.scene = shown
        assert distance(picture(LAST), expected) < 1e-6
    bpy.data.scenes.remove(other)
    assert distance(picture(LAST), on_earth) < 1e-6


@pytest.mark.parametrize("way", ["append", "override", "instance"])
def test_a_rig_from_another_file_moves_as_it_did_there(way, tmp_path):
    yard()
    start, end = picture(1), picture(LAST)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    scene.frame_end, source = LAST, {"directory": str(tmp_path / "library.blend" / "Collection"), "filename": "Yard"}
    bpy.data.materials.new("Steel")
    (bpy.ops.wm.append if way == "append" else bpy.ops.wm.link)(**source, instance_collections=way != "append")
    if way == "override":
        select(scene.objects["Yard"])
        api.check()
        bpy.ops.object.make_override_library()
    assert api.check() == []
    assert distance(picture(LAST), end) < ALIKE
    if way != "instance":
        scene.objects["Wire"].drawbar.wire.route[0].speed = -1
        assert distance(picture(LAST), end) > 0.2
        end = picture(LAST)
    save_and_reopen(tmp_path / "shot.blend")
    assert distance(picture(LAST), end) < ALIKE
    api.bake()
    save_and_reopen(tmp_path / "shot.blend")
    assert distance(picture(LAST), end) < ALIKE
    assert api.bake_state() == "CURRENT"
    api.clear_bake()
    assert distance(picture(1), start) < 1e-4


def crate():
    """In a collection of its own, which is in no scene."""
    obj, collection = cube("Crate", (0, 0, 10.5)), bpy.data.collections.new("Prop")
    bpy.context.scene.collection.objects.unlink(obj)
    collection.objects.link(obj)
    collection.instance_offset = (0, 0, 10)
    return obj, collection


def heights(frame):
    points = picture(frame)
    return [points[np.hypot(points[:, 0] - x, points[:, 1]) < 2, 2].min() for x in (0, 5)]


def test_each_instance_meets_its_own_surroundings_and_follows_edits(scene):
    source, collection = crate()
    api.add_body(source)
    floor()
    outer = bpy.data.collections.new("Outer")
    inner = instance(collection, "Inner", location=(0, 0, 4))
    scene.collection.objects.unlink(inner)
    outer.objects.link(inner)
    low, high = instance(collection, "Low", location=(0, 0, 1)), instance(outer, "High", location=(5, 0, 4))
    assert heights(25) == approx([0, 8 - G / 2], abs=2e-3)
    assert api.contact_force(api.simulated_copy(low, source)).z == approx(1000 * G, rel=0.01)
    assert heights(1) == approx([1, 8]) and low.instance_type == "COLLECTION"
    api.bake()
    source.location.z += 1
    assert api.bake_state() == "OUTDATED"
    with pytest.raises(drawbar.solver.ModelError):
        api.bake(frames=(9, 2))
    assert heights(25) == approx([0, 8 - G / 2], abs=2e-3)
    api.bake()
    assert heights(25) == approx([0, 9 - G / 2], abs=2e-3)
    api.clear_bake()
    bpy.data.objects.remove(high)
    assert api.check() == []
    assert sorted(obj.name for obj in bpy.data.objects if obj.name[0] != ".") == [
        "Crate", "Floor", "Inner", "Low", "Low Crate"
    ]  # fmt: skip


def test_a_source_that_is_excluded_is_not_in_the_way(scene):
    source, collection = crate()
    api.add_body(source)
    scene.collection.children.link(collection)
    instance(collection, location=(0, 0, 10))
    assert len(api.to_model().bodies) == 2
    bpy.context.view_layer.layer_collection.children["Prop"].exclude = True
    assert [body.name for body in api.to_model().bodies] == ["Instance Crate"]


def test_an_instance_of_plain_meshes_can_be_a_body():
    source, collection = crate()
    floor()
    obj = instance(collection, location=(0, 0, 1))
    api.add_body(obj)
    assert api.contact_force(obj, 25).z == approx(1000 * G, rel=0.01)
    source.scale.z = 2
    assert position_at(obj, 25)[2] == approx(0.5, abs=2e-3)


def test_disabling_the_add_on_leaves_what_was_authored(scene):
    rig = yard()
    start, before = picture(1), authored_state()
    blocks = [len(each) for each in (bpy.data.meshes, bpy.data.collections, bpy.data.node_groups)]
    obj = instance(rig, location=(50, 0, 0))
    scene.frame_set(LAST)
    drawbar.unregister()
    for x in (0, 50):
        assert distance(picture(1, near=x), start) < 1e-4
    bpy.data.objects.remove(obj)
    assert authored_state() == before
    assert blocks == [len(each) for each in (bpy.data.meshes, bpy.data.collections, bpy.data.node_groups)]
    events = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    assert not [each for event in events if isinstance(event, list) for each in event if "drawbar" in each.__module__]


def test_files_with_instances_open_without_drawbar(scene, tmp_path):
    source, collection = crate()
    api.add_body(source)
    instance(collection, location=(0, 0, 10))
    scene.frame_set(25)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "played.blend"))
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    drawbar.unregister()
    for name, objects, height in (("played", 2, 10), ("baked", 3, 10 - G / 2)):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / f"{name}.blend"))
        assert len(bpy.data.objects) == objects and len(picture(25)) == 8
        assert picture(25)[:, 2].min() == approx(height, abs=1e-4)
