"""Whether the parts of an archive fit together."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...solver import Problem
from ...solver.limits import MAX_COORDINATE, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES
from ...solver.problems import Checker
from .contents import MAX_STEPS, Archive, Visual
from .controls import check_controls


def has_shape(values: Any, *shape: int | None, kinds: str = "fiu") -> bool:
    """None stands for any length. The numbers must be finite."""
    array = np.asarray(values)
    if array.shape == (0,):
        return not shape[0]
    return (
        array.dtype.kind in kinds
        and array.ndim == len(shape)
        and all(wanted in (None, side) for wanted, side in zip(shape, array.shape, strict=True))
        and bool(np.isfinite(array).all())
    )


def are_indices(values: Any, count: int, *shape: int | None) -> bool:
    return has_shape(values, *shape, kinds="iu") and bool(((np.asarray(values) >= 0) & np.less(values, count)).all())


def _is_sound(visual: Visual) -> bool:
    if not (
        has_shape(visual.vertices, None, 3) and are_indices(visual.triangles, np.shape(visual.vertices)[0], None, 3)
    ):
        return False
    count = np.shape(visual.triangles)[0]
    return (
        count <= MAX_MESH_TRIANGLES
        and np.shape(visual.vertices)[0] <= MAX_MESH_VERTICES
        and np.abs(visual.vertices).max(initial=0) <= MAX_COORDINATE
        and (visual.paint_indices is None or are_indices(visual.paint_indices, max(len(visual.paints), 1), count))
        and (visual.is_smooth is None or has_shape(visual.is_smooth, count, kinds="biu"))
        and all(has_shape((*paint.color, paint.metallic, paint.roughness), 6) for paint in visual.paints if paint)
    )


def check_archive(archive: Archive, subject: str) -> list[Problem]:
    check, timing = Checker(subject), archive.timing
    check.whole_number("step_count", archive.step_count, 0, MAX_STEPS)
    check.whole_number("timing.warm_up_steps", timing.warm_up_steps, 0, MAX_STEPS)
    check.number("timing.first_frame", timing.first_frame, -1e7, 1e7)
    check.number("timing.frames_per_second", timing.frames_per_second, 1e-6, 1e9)
    check.number("timing.time_scale", timing.time_scale, 1e-9, 1e6)
    check.number("timing.start_time", timing.start_time, 0, 1e12)
    if archive.state:
        check.whole_number("state.steps", archive.state.steps, 0, MAX_STEPS)
    for index, visual in enumerate(archive.visuals):
        check.require(
            _is_sound(visual),
            f"visuals[{index}] needs up to {MAX_MESH_TRIANGLES:,} finite vertices and rows of three indices into them, "
            "with at most a paint and a flag for each row.",
        )
    members = {id(part) for own in vars(archive.model).values() for part in (own if isinstance(own, list) else [own])}
    check_controls(check, archive.controls, members)
    for index, probe in enumerate(archive.probes):
        parts = [part for part in (probe.subject, probe.other) if part is not None]
        check.require(members.issuperset(map(id, parts)), f"probes[{index}] reads a part that is not in the model.")
    return check.problems
