"""Random sequences of what a user does, judged by twins: scenes that got the same edits and nothing else.

`python blender_tests/sequences.py FIRST LAST` runs those seeds, and lists the ones that fail.
"""

import os
import random
import sys
import tempfile
import traceback
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import bpy
import drawbar
import numpy as np
from drawbar import api
from drawbar.addon.properties import bake_record, has_baked_keys, has_settings, is_drawn
from small_rigs import LAST, RIGS, boxes
from stage import authored_state
from yard import picture

LENGTH = 16
# Keys are single precision, and in their object's own space.
BAKED_TOLERANCE = 1e-4
_WEIGHTS = {
    "edit": 4, "move": 2, "play": 2, "scrub": 3, "undo": 3, "redo": 2, "save": 1,
    "reload": 1, "revert": 1, "bake": 3, "cancel_bake": 1, "clear": 2,
}  # fmt: skip
_BLOCKS = ("meshes", "collections", "node_groups", "materials", "armatures")


def _stored(value):
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, bpy.types.PropertyGroup):
        names = {*value.keys()} & {*value.bl_rna.properties.keys()} - {"format_version"}
        found = {name: _stored(getattr(value, name)) for name in names}
        return {name: each for name, each in found.items() if each not in ({}, [], None)}
    return value if isinstance(value, str) or not hasattr(value, "__len__") else list(map(_stored, value))


def whole_state():
    """With the settings, and without the meshes that Drawbar draws in."""
    state, scene = authored_state(), bpy.context.scene
    copies = {obj.name for obj in bpy.data.objects if obj.is_runtime_data}
    state["blocks"][0] = [name for name in state["blocks"][0] if name not in copies]
    # A deleted object leaves its action behind, until the file is saved.
    state["blocks"][1] = [name for name in state["blocks"][1] if bpy.data.actions[name].users]
    for kind in _BLOCKS:
        state[kind] = sorted(block.name for block in getattr(bpy.data, kind) if not block.is_runtime_data)
    state["scene"] = _stored(scene.drawbar)
    for obj in (obj for obj in scene.objects if not obj.is_runtime_data):
        state[obj.name] = state[obj.name][: -1 if is_drawn(obj) else None]
        state[f"{obj.name}'s settings"] = _stored(obj.drawbar) if has_settings(obj) else {}
        state[f"{obj.name}'s rest"] = (
            [modifier.name for modifier in obj.modifiers],
            obj.instance_type,
            [(np.array(bone.matrix_basis).tolist(), len(bone.constraints)) for bone in getattr(obj.pose, "bones", ())],
        )
    return state


def assert_nothing_dangles():
    """A pointer to a freed data-block crashes Blender, but only now and then."""
    lists = (getattr(bpy.data, each.identifier) for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    alive = {block.as_pointer() for blocks in lists for block in blocks}
    used = [child for scene in bpy.data.scenes for child in scene.collection.children]
    used += [tree.animation_data.action for tree in bpy.data.node_groups if tree.animation_data]
    used += [getattr(modifier, "node_group", None) for obj in bpy.data.objects for modifier in obj.modifiers]
    assert all(block.as_pointer() in alive for block in used if block)


def _look(frame):
    """Sorted, since Blender lists objects in no fixed order."""
    return np.sort(picture(frame, is_rendered=True), axis=0)


def _place(location):
    bpy.data.objects["Box"].location = location


def _start(rigs):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.frame_end = LAST
    common, special = boxes(), [edit for rig in rigs for edit in rig()]
    api.check()
    return common, special


class _Cancelled(Exception):
    pass


def _cancel(_):
    raise _Cancelled


@dataclass(frozen=True)
class _Version:
    edits: tuple = ()
    # The edits that the bake was made with, if there is one.
    baked: tuple | None = None


class Sequence:
    def __init__(self, seed, folder):
        self.random, self.path, self.log = random.Random(seed), str(Path(folder) / "scene.blend"), []
        self.rigs = dict.fromkeys((RIGS[seed % len(RIGS)], self.random.choice(RIGS[:4])))
        self.edits, self.saved = _start(self.rigs), None
        # By the edits so far: frames with what they showed and how exactly, and the authored states.
        self.sights, self.states = {}, {}
        self._begin_history(_Version())

    @property
    def version(self):
        return self.history[self.position]

    def _begin_history(self, version):
        self.history, self.position = [version], 0
        bpy.ops.ed.undo_push()

    def _push(self, **changes):
        self.history[self.position + 1 :] = [replace(self.version, **changes)]
        self.position += 1
        bpy.ops.ed.undo_push()

    def _see(self, frame):
        sight, (edits, baked) = _look(frame), (self.version.edits, self.version.baked)
        if baked is None or api.bake_state() == "CURRENT":
            self.sights.setdefault(edits, []).append((frame, sight, 0 if baked is None else BAKED_TOLERANCE))

    def edit(self):
        edit = partial(self.random.choice(self.random.choice(self.edits)), self.random.randint(1, 4))
        self.log[-1] += f" {edit.func.__name__}{[each.cell_contents for each in edit.func.__closure__ or ()]}"
        edit()
        self._push(edits=(*self.version.edits, edit))
        # In a window too, Drawbar hears of an edit only after its undo step.
        bpy.context.view_layer.update()
        if self.random.random() < 0.7:
            api.check()

    def move(self):
        """Under a bake, the distance is added to the start, with a rounding of its own."""
        box = bpy.data.objects["Box"]
        rest = bake_record(box) if has_baked_keys(box) else box
        expected = np.add(rest.location, (0.25, 0, 0))
        box.location.x += 0.25
        api.check()
        assert np.allclose(rest.location, expected, atol=1e-6, rtol=0)
        self._push(edits=(*self.version.edits, partial(_place, rest.location[:])))

    def play(self):
        for frame in range(self.random.randint(1, 3), LAST + 1):
            bpy.context.scene.frame_set(frame)
        self._see(LAST)

    def scrub(self):
        for _ in range(2):
            self._see(self.random.choice((1, 2, 3, 4, 5, LAST, LAST + 3, *[2.5] * (self.version.baked is None))))

    def undo(self):
        if self.position:
            self.position -= 1
            bpy.ops.ed.undo()

    def redo(self):
        if self.position < len(self.history) - 1:
            self.position += 1
            bpy.ops.ed.redo()

    def save(self):
        bpy.ops.wm.save_as_mainfile(filepath=self.path, compress=False)
        self.saved = self.version

    def revert(self):
        if self.saved:
            bpy.ops.wm.open_mainfile(filepath=self.path)
            self._begin_history(self.saved)

    def reload(self):
        self.save()
        self.revert()

    def bake(self):
        assert bpy.ops.drawbar.bake() == {"FINISHED"}
        self._push(baked=self.version.edits)

    def cancel_bake(self):
        try:
            api.bake(progress=_cancel)
        except _Cancelled:
            return
        self._push(baked=self.version.edits)

    def clear(self):
        assert bpy.ops.drawbar.bake_clear() == {"FINISHED"}
        self._push(baked=None)

    def _check_bake_state(self):
        edits, baked = self.version.edits, self.version.baked
        allowed = ["NONE"] if baked is None else ["CURRENT"] if baked == edits else ["CURRENT", "OUTDATED"]
        assert api.bake_state() in allowed, f"the bake is {api.bake_state()}"

    def _compare_with_twin(self, edits, state=None):
        _start(self.rigs)
        for edit in edits:
            edit()
            bpy.context.view_layer.update()
        assert not [str(problem) for problem in api.check() if problem.is_error]
        if state:
            expected = whole_state()
            assert not (
                wrong := [
                    (state.get(name), expected.get(name))
                    for name in state | expected
                    if state.get(name) != expected.get(name)
                ]
            ), wrong
        for frame, sight, tolerance in sorted(self.sights[edits], key=lambda each: each[0]):
            expected = _look(frame)
            assert sight.shape == expected.shape, f"frame {frame} has {len(sight)} points for {len(expected)}"
            assert (error := np.abs(sight - expected).max()) <= tolerance, f"frame {frame} is off by {error}"

    def run(self):
        for name in self.random.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=LENGTH):
            self.log.append(name)
            getattr(self, name)()
            assert_nothing_dangles()
            if self.random.random() < 0.3:  # always asking would hide what goes wrong without it
                self._check_bake_state()
        self._check_bake_state()
        self._see(LAST)
        api.clear_bake()
        self._push(baked=None)
        self._see(LAST)
        final = self.version.edits
        self._compare_with_twin(final, whole_state())
        for edits in [edits for edits in self.sights if edits != final]:
            self._compare_with_twin(edits)


def run_sequence(seed, folder):
    sequence = Sequence(seed, folder)
    try:
        sequence.run()
    except Exception as error:
        error.add_note(f"Seed {seed}, {[rig.__name__ for rig in sequence.rigs]}: {', '.join(sequence.log)}")
        raise


if __name__ == "__main__":
    drawbar.register()
    seeds, failed = range(int(sys.argv[1]), int(sys.argv[2]) + 1), []
    for seed in seeds:
        try:
            with tempfile.TemporaryDirectory() as folder:
                run_sequence(seed, folder)
        except Exception:
            failed.append(seed)
            traceback.print_exc(limit=-2)
        print(f"Seeds {seeds[0]} to {seed}: {len(failed)} failed {failed}", flush=True)
    os._exit(bool(failed))  # bpy may hang at a normal exit
