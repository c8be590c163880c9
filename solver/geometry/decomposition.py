"""Runs CoACD (Wei et al. 2022) in a process of its own, which can be cancelled and cannot crash the caller."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from ..limits import MAX_DECOMPOSED_TRIANGLES, MAX_DECOMPOSITION_RESOLUTION, MIN_DECOMPOSITION_RESOLUTION
from ..problems import Checker
from .hull import convex_hull
from .surface import Surface

# CoACD halves the parts in rounds, and about this many are usual.
_USUAL_ROUNDS = 8


class Decomposing:
    """Starts at once, unless `check` has or gets problems. Leaving the context stops it."""

    def __init__(self, check: Checker, surface: Surface, resolution: int) -> None:
        check.whole_number("resolution", resolution, MIN_DECOMPOSITION_RESOLUTION, MAX_DECOMPOSITION_RESOLUTION)
        check.require(
            len(surface.triangles) <= MAX_DECOMPOSED_TRIANGLES,
            f"the mesh has {len(surface.triangles):,} triangles; the limit for decomposing is "
            f"{MAX_DECOMPOSED_TRIANGLES:,}. Reduce its vertices first.",
        )
        check.raise_if_failed()
        self._check, self._topology = check, surface.topology
        self._temporary = tempfile.TemporaryDirectory()
        self._folder = Path(self._temporary.name)
        np.savez(self._folder / "mesh.npz", vertices=self._topology.vertices, triangles=self._topology.triangles)
        order = {
            "path": [str(entry) for entry in sys.path],
            "resolution": int(resolution),
            "needs_remeshing": not (self._topology.is_closed and self._topology.is_manifold),
        }
        (self._folder / "order.json").write_text(json.dumps(order), encoding="utf-8")
        with (self._folder / "log.txt").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("decomposition_worker.py")), str(self._folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._temporary.cleanup()

    def wait(self, seconds: float) -> bool:
        """Returns whether it is still running."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.poll() is None

    def _log(self) -> str:
        return (self._folder / "log.txt").read_text(encoding="utf-8", errors="replace")

    @property
    def progress(self) -> float:
        rounds = len(re.findall(r"iter \d+", self._log()))
        return rounds / (rounds + _USUAL_ROUNDS / 2)

    def parts(self) -> list[np.ndarray]:
        cause = (self._log().strip().splitlines() or ["no message"])[-1]
        self._check.require(
            self._process.returncode == 0,
            f"CoACD could not decompose the mesh ({cause}). Clean it up, or make it a triangle mesh.",
        )
        self._check.raise_if_failed()
        with np.load(self._folder / "parts.npz") as stored:
            parts = [stored[name] for name in stored.files]
        return [self._trimmed(part) for part in parts]

    def _trimmed(self, points: np.ndarray) -> np.ndarray:
        """Remeshing swells a mesh, which would then hover."""
        hull = convex_hull(self._topology.vertices)
        assert hull, "flat meshes are refused"
        offsets = (hull.vertices @ hull.normals.T).max(0)
        for _ in range(8):
            beyond = points @ hull.normals.T - offsets
            points = points - hull.normals[beyond.argmax(1)] * beyond.max(1, initial=0.0)[:, None]
        return points
