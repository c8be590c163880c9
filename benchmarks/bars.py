"""What a result must meet to count as accurate, and the cheapest settings found with which each peer does."""

from __future__ import annotations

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
# Each peer that can meet a scene's bar at a cost worth comparing.
TUNED: dict[str, dict[str, str]] = {
    "heavy_chain": {
        "mujoco": "timestep=0.001",
        "rapier": "substeps=100 pgs=10",
        "blender": "substeps=200 ball=GENERIC",
    },
    "heavy_chain_100t": {
        "mujoco": "timestep=0.000125",
        "rapier": "substeps=3000",
        "blender": "substeps=1500 ball=GENERIC",
    },
    "heavy_on_light": {
        "mujoco": "stiff=true cone=elliptic",
        "jolt": "substeps=100 slop=0.0005",
        "rapier": "substeps=300 contact_hz=3000 contact_recycling=false",
        "blender": "substeps=200 iterations=30",
    },
    "four_bar": {"mujoco": "stiff=true", "rapier": "substeps=300", "blender": "substeps=12"},
    "incline_stick": {"blender": ""},
    "incline_slide": {"blender": ""},
    "pyramid": {
        "jolt": "substeps=4 slop=0.001",
        "rapier": "substeps=16 contact_hz=120 contact_recycling=false",
        "blender": "substeps=4",
    },
    "pile": {"jolt": "", "rapier": "", "blender": ""},
    "pile_10k": {"jolt": "", "rapier": ""},
    "tracked_vehicle": {"jolt": "substeps=4 slop=0.002", "blender": ""},
    # culverin cannot hold this many joints.
    "ten_vehicles": {"blender": ""},
    "cube_pyramid": {"jolt": "slop=0.005", "rapier": "substeps=1"},
    "convex_on_mesh": {"jolt": "substeps=2 slop=0.005 scale=10", "rapier": ""},
}
# The most that Drawbar should cost, over the cheapest peer that meets the bar.
TARGETS = {
    "heavy_chain_100t": 0.25,
    **dict.fromkeys(("heavy_chain", "tracked_vehicle", "pyramid", "pile", "pile_10k"), 1.0),
    **dict.fromkeys(("heavy_on_light", "cube_pyramid", "convex_on_mesh"), 1.5),
    "four_bar": 3.0,
}


def misses(scene: str, result: dict[str, float]) -> list[str]:
    return [
        metric
        for metric, (lowest, highest) in BARS[scene].items()
        if not lowest <= result.get(metric, float("nan")) <= highest
    ]
