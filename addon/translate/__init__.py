"""From a Blender scene to the solver's model and its controls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import bpy

from ...solver import Model, Problem
from ..animation import drivers, is_animated
from ..groups import Memberships
from ..parts import parts_by_body
from ..playback.copies import MAX_COPIES, unserved_instancers
from ..properties import (
    field_objects,
    is_baked,
    is_body,
    is_drawn,
    is_line,
    is_rigged,
    line_settings,
    rig_objects,
    scene_settings,
)
from ..templates import without_templates
from ..timeline import Timeline
from ..units import gravity_in_si, metres_per_unit
from ..versions import version_problems
from .bodies import translate_bodies
from .bones import translate_bones
from .cables import translate_cables
from .emitters import translate_emitters
from .fields import translate_fields
from .fluids import translate_fluids
from .joints import translate_joints
from .loads import translate_loads
from .materials import translate_materials
from .merging import translate_merging
from .mouse_springs import translate_mouse_springs
from .overlays import set_overlay_gauges
from .probes import translate_probes
from .rig import Rig
from .robots import translate_robots
from .shovels import translate_shovels
from .start import read_start
from .terrains import translate_terrains
from .tracks import translate_tracks
from .vehicles import translate_vehicles
from .waters import translate_waters
from .wheels import translate_wheels
from .wires import translate_wires

# In this order: later ones may refer to what earlier ones added.
_FEATURES = (
    translate_bodies,
    translate_bones,
    translate_loads,
    translate_mouse_springs,
    translate_wires,
    translate_cables,
    translate_wheels,
    translate_tracks,
    translate_vehicles,
    translate_terrains,
    translate_shovels,
    translate_emitters,
    translate_merging,
    translate_waters,
    translate_fluids,
    translate_materials,
    translate_fields,
    translate_joints,
    translate_robots,
    set_overlay_gauges,
)


def ignored_in(scene: bpy.types.Scene) -> list[Problem]:
    """Warnings about what looks as if it would be simulated, and is not."""
    found: list[tuple[bpy.types.ID, str]] = []
    if is_animated(scene, ("gravity", "use_gravity")) and rig_objects(scene):
        found.append((scene, "gravity is animated, but the simulation keeps its first value."))
    if scene.background_set and _has_unbaked_bodies(scene.background_set.objects):
        found.append((scene.background_set, "a background scene is not simulated. Bake it."))
    for obj in scene.objects:
        renderer = line_settings(obj).renderer if is_line(obj) else None
        if renderer and renderer.style == "LINKS" and renderer.link in (None, obj):
            found.append((obj, "it has no link object, so it is drawn as a tube. Choose one."))
    for obj in unserved_instancers(scene):
        if not obj.is_editable:
            found.append((obj, "this collection instance is linked, so it is not simulated. Make a library override."))
        elif not any(map(is_baked, scene.objects)):
            message = f"it is not simulated: the scene's instances come to over {MAX_COPIES:,} objects. Use fewer."
            found.append((obj, message))
    return [Problem(block.name, message, is_error=False) for block, message in found]


def _has_unbaked_bodies(objects: Iterable[bpy.types.Object]) -> bool:
    return any((is_body(obj) or is_drawn(obj)) and not is_baked(obj) for obj in objects)


def _check_drivers_can_run(rig: Rig) -> None:
    if bpy.app.autoexec_fail:
        for block in rig.blocks:
            if any(
                curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression for curve in drivers(block)
            ):
                rig.fail(block, "it has a Python driver, and scripts are disabled in this file. Trust the file.")


def empty_rig(scene: bpy.types.Scene, blocks: Sequence[bpy.types.ID]) -> Rig:
    memberships, objects = Memberships(scene), without_templates(scene)
    names = [group.name_full for group in memberships.groups]
    model = Model(
        gravity=gravity_in_si(scene),
        step=1 / scene_settings(scene).steps_per_second,
        disabled_pairs=[(names[first], names[second]) for first, second in memberships.pairs],
    )
    return Rig(
        scene=scene,
        blocks=blocks,
        objects=list(filter(is_rigged, objects)),
        model=model,
        timeline=Timeline.of(scene),
        metres_per_unit=metres_per_unit(scene),
        problems=version_problems(scene),
        fields=field_objects(scene),
        parts=parts_by_body(objects),
        memberships=memberships,
    )


def translate(scene: bpy.types.Scene, blocks: Sequence[bpy.types.ID]) -> Rig:
    """`blocks` are those of the scene's fingerprint. The scene is left as it is."""
    rig = empty_rig(scene, blocks)
    model = rig.model
    if not rig.problems:
        start = read_start(rig)
        for feature in _FEATURES:
            feature(rig, start)
        _check_drivers_can_run(rig)
        # An object that could not be translated would otherwise be reported twice.
        failed = {problem.subject for problem in rig.problems if problem.is_error}
        rig.problems += [problem for problem in model.check() if problem.subject not in failed]
        if not rig.errors:
            translate_probes(rig)
    rig.problems = sorted(dict.fromkeys(rig.problems), key=lambda problem: not problem.is_error)
    return rig
