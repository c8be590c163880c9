"""What can be wrong with a model's terrains and shovels."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from ..bodies import Body
from ..limits import MAX_ALL_TERRAIN_POINTS
from ..problems import Checker, Problem

if TYPE_CHECKING:
    from ..model import Model

_LEAST_CELLS_ACROSS = 2


def check_earthworks(model: Model, bodies: set[Body], problems: list[Problem]) -> None:
    """The bodies must be free of errors."""
    known = len(problems)
    for terrain in model.terrains:
        check = Checker(terrain.name, problems)
        check.require(model.terrains.count(terrain) == 1, "it is in the model twice. List it once.")
        terrain._check(check)
    counts = Counter(shovel.body for shovel in model.shovels)
    for shovel in model.shovels:
        check = Checker(shovel.name, problems)
        check.require(counts[shovel.body] == 1, "it has two shovels. Give each a body, and lock those together.")
        shovel._check(check, bodies)
    if len(problems) > known:
        return
    points = sum(np.size(terrain.heights) for terrain in model.terrains)
    Checker("Simulation", problems).require(
        points <= MAX_ALL_TERRAIN_POINTS,
        f"its terrains have {points:,} points in all; the limit is {MAX_ALL_TERRAIN_POINTS:,}. Use larger cells.",
    )
    finest = min(model.terrains, key=lambda terrain: terrain._cell(), default=None)
    for shovel in model.shovels:
        if finest is None:
            problems.append(Problem(shovel.name, "there is no terrain for its shovel to dig. Add one.", is_error=False))
        elif (width := shovel._frame().width) < _LEAST_CELLS_ACROSS * finest._cell():
            message = (
                f"its cutting edge is {width:.3g} m long, and the cells of {finest.name} are {finest._cell():.3g} m, "
                f"so it digs coarsely. Use cells under {width / 4:.2g} m."
            )
            problems.append(Problem(shovel.name, message, is_error=False))
