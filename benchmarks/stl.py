"""What it costs to import a binary STL of a million triangles, beside Blender's own importer."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import drawbar
import numpy as np

_ROUND, _ACROSS, _REPEATS = 1000, 500, 5
_MOST_RATIO = 2.0


def _write_torus(path: Path, is_shuffled: bool) -> None:
    """Exporters write neighbours together. A shuffled file is the worst case for joining corners."""
    along, about = np.meshgrid(*(np.linspace(0, 2 * np.pi, count, endpoint=False) for count in (_ROUND, _ACROSS)))
    radius = 3 + np.cos(about)
    grid = np.stack([radius * np.cos(along), radius * np.sin(along), np.sin(about)], 2)
    quads = np.stack([np.roll(grid, shift, (0, 1)) for shift in ((0, 0), (0, 1), (1, 1), (1, 0))], 2)
    records = np.zeros(2 * _ROUND * _ACROSS, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = quads[:, :, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)
    if is_shuffled:
        np.random.default_rng(0).shuffle(records)
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def _seconds(importer: Any, path: Path) -> tuple[float, float]:
    """On the clock, and of all processors."""
    bpy.ops.wm.read_homefile(use_empty=True)
    began = time.perf_counter(), time.process_time()
    importer(filepath=str(path))
    cost = time.perf_counter() - began[0], time.process_time() - began[1]
    assert len(bpy.data.meshes[0].polygons) == 2 * _ROUND * _ACROSS
    return cost


def main() -> bool:
    drawbar.register()
    operators: Any = bpy.ops
    rows, is_met = [], True
    with tempfile.TemporaryDirectory() as folder:
        for order in ("in order", "shuffled"):
            _write_torus(path := Path(folder, "torus.stl"), order == "shuffled")
            importers = (operators.drawbar.import_stl, operators.wm.stl_import)
            ours, own = np.min([[_seconds(each, path) for each in importers] for _ in range(_REPEATS)], 0)
            wall, processor = ours / own
            rows.append(
                f"| A million triangles, {order} | {ours[0]:.2f} | {own[0]:.2f} | {wall:.2f} | {processor:.2f} |"
            )
            is_met &= wall <= _MOST_RATIO
    print("\n| Binary STL | Drawbar, s | Blender, s | Ratio | Of processor time |\n|---|---|---|---|---|")
    print("\n".join(rows))
    return is_met


if __name__ == "__main__":
    status = int(not main())
    sys.stdout.flush()
    os._exit(status)  # bpy 4.5 may hang at exit
