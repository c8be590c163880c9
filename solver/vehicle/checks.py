"""Checks a model's wheels, tyres, tracks and vehicles, each of which is built on those before."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from ..assemblies import Assemblies
from ..bodies import Body
from ..limits import MAX_SHOE_WHEEL_PAIRS
from ..problems import Checker, Problem
from ..track.layout import check_track
from ..wheel.model import WheelContact
from .roles import check_vehicle

if TYPE_CHECKING:
    from ..model import Model


def _check_claims(model: Model, problems: list[Problem]) -> None:
    for label, bodies in (
        ("wheel joints", [wheel.body for wheel in model.wheels]),
        ("tyres", [tire.body for tire in model.tires]),
        ("vehicles", [vehicle.chassis for vehicle in model.vehicles]),
    ):
        problems += [
            Problem(body.name, f"it has {count} {label}. Keep one.")
            for body, count in Counter(bodies).items()
            if count > 1
        ]
    sprung, on_tracks = {tire.body for tire in model.tires if tire.rim}, set[Body]()
    for track, count in Counter(model.tracks).items():
        Checker(track.name, problems).require(count == 1, "it is in the model twice. List it once.")
        on_tracks.update(wheel.body for wheel in track.wheels)
    for wheel in model.wheels:
        check = Checker(wheel.name, problems)
        check.require(wheel.body not in sprung, "it holds a tyre that has a rim. Put the wheel joint on the rim.")
        check.require(
            wheel.contact != WheelContact.RAY or wheel.body not in on_tracks,
            "it runs in a track, so it cannot cast a ray. Let its shapes collide.",
        )


def check_running_gear(model: Model, members: set[Body], problems: list[Problem]) -> None:
    """The bodies and the joints must be sound."""

    def is_sound() -> bool:
        return not any(problem.is_error for problem in problems)

    for wheel in model.wheels:
        wheel._check(Checker(wheel.name, problems), members)
    for tire in model.tires:
        tire._check(Checker(tire.name, problems), members)
    sound_tracks = [track for track in model.tracks if track._check_settings(Checker(track.name, problems), members)]
    pairs = sum(track.shoe_count * len(track.wheels) for track in sound_tracks)
    Checker("Simulation", problems).require(
        pairs <= MAX_SHOE_WHEEL_PAIRS,
        f"its tracks' shoes times their wheels come to {pairs:,}; the limit is {MAX_SHOE_WHEEL_PAIRS:,}. Use fewer.",
    )
    if is_sound() and (model.tracks or model.wheels or model.tires):
        assemblies = Assemblies(model)
        _check_claims(model, problems)
        for track in model.tracks:
            check_track(track, Checker(track.name, problems), assemblies)
    for vehicle in model.vehicles if is_sound() else ():
        check_vehicle(vehicle, Checker(vehicle.name, problems), model, members)
