"""What a result must meet to count as accurate, and the cheapest settings with which Blender's own world does."""

from __future__ import annotations

from typing import Any

Bar = dict[str, tuple[float, float]]
_CHAIN: Bar = {"gap_pct": (0, 0.1), "energy_lost_pct": (-2, 2)}
_STACK: Bar = {"sink_mm": (-5, 5), "drift_mm": (0, 5)}
_HEAP: Bar = {"fallen_through": (0, 0), "overlap_pct": (0, 1)}
BARS: dict[str, Bar] = {
    "heavy_chain": _CHAIN,
    "heavy_chain_100t": _CHAIN,
    "heavy_on_light": _STACK,
    "four_bar": {"energy_drift_j": (0, 0.1), "off_branch_mm": (0, 10)},
    "incline_stick": {"creep_mm": (-0.1, 0.1)},
    "incline_slide": {"acceleration_error_pct": (-0.5, 0.5)},
    "pyramid": _STACK,
    "pile": {"escaped": (0, 0), "mean_height_m": (0.5, 0.62)},
    "pile_10k": {"escaped": (0, 0), "mean_height_m": (0.83, 1.05)},
    "tracked_vehicle": {"survives": (1, 1), "distance_pct": (92, 105), "gap_mm": (0, 2.5)},
    "cube_pyramid": _HEAP,
    "convex_on_mesh": _HEAP,
}
BARS["ten_vehicles"] = BARS["tracked_vehicle"]
BLENDER_TUNED: dict[str, dict[str, Any]] = {
    "heavy_chain": {"substeps": 200, "ball": "GENERIC"},
    "heavy_chain_100t": {"substeps": 1500, "ball": "GENERIC"},
    "heavy_on_light": {"substeps": 200, "iterations": 30},
    "four_bar": {"substeps": 12},
    "pyramid": {"substeps": 4},
}


def misses(scene: str, result: dict[str, float]) -> list[str]:
    return [
        metric
        for metric, (lowest, highest) in BARS[scene].items()
        if not lowest <= result.get(metric, float("nan")) <= highest
    ]
