"""The description of a scene: the solver's whole input, in SI units."""

from __future__ import annotations

from dataclasses import dataclass, field

from .bodies import Body, Motion
from .cable.model import Cable
from .emitter.checks import check_emitters
from .emitter.model import Emitter, Sink
from .fields.model import ForceField
from .fluid.checks import check_fluids
from .fluid.model import Aerodynamics, Air, Hydrodynamics, Water
from .joints.model import Coupling, Joint
from .limits import (
    MAX_BODIES,
    MAX_CABLES,
    MAX_CONTACT_MATERIALS,
    MAX_EMITTERS,
    MAX_FORCE_FIELDS,
    MAX_GROUP_COMBINATIONS,
    MAX_JOINTS,
    MAX_SHAPES,
    MAX_SHOVELS,
    MAX_STEP,
    MAX_TERRAINS,
    MAX_TRACKS,
    MAX_WATERS,
    MAX_WHEELS,
    MAX_WIRES,
    MIN_STEP,
)
from .materials import ContactMaterial
from .merging.model import MergeProperties, check_merge_properties
from .mouse_spring.model import MouseSpring
from .problems import Checker, Problem
from .settings import SolverSettings
from .shapes.base import Vector
from .terrain.checks import check_earthworks
from .terrain.model import Terrain
from .terrain.shovel import Shovel
from .tire.model import Tire
from .track.model import Track
from .vehicle.checks import check_running_gear
from .vehicle.model import Vehicle
from .wheel.model import Wheel
from .wire.model import Wire


@dataclass(eq=False, kw_only=True)
class Model:
    """Two shapes do not collide if a pair in `disabled_pairs` names a group of each.

    With `merging`, bodies that are at rest on each other move as one, which costs next to nothing.
    """

    bodies: list[Body] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)
    couplings: list[Coupling] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    cables: list[Cable] = field(default_factory=list)
    tracks: list[Track] = field(default_factory=list)
    wheels: list[Wheel] = field(default_factory=list)
    tires: list[Tire] = field(default_factory=list)
    vehicles: list[Vehicle] = field(default_factory=list)
    terrains: list[Terrain] = field(default_factory=list)
    shovels: list[Shovel] = field(default_factory=list)
    waters: list[Water] = field(default_factory=list)
    air: Air = field(default_factory=Air)
    hydrodynamics: list[Hydrodynamics] = field(default_factory=list)
    aerodynamics: list[Aerodynamics] = field(default_factory=list)
    emitters: list[Emitter] = field(default_factory=list)
    sinks: list[Sink] = field(default_factory=list)
    merging: bool = False
    merge_properties: MergeProperties = field(default_factory=MergeProperties)
    gravity: Vector = (0.0, 0.0, -9.81)
    step: float = 1 / 240
    disabled_pairs: list[tuple[str, str]] = field(default_factory=list)
    contact_materials: list[ContactMaterial] = field(default_factory=list)
    force_fields: list[ForceField] = field(default_factory=list)
    mouse_springs: list[MouseSpring] = field(default_factory=list)
    settings: SolverSettings = field(default_factory=SolverSettings)

    def check(self) -> list[Problem]:
        """Everything that is wrong with the model. `Simulation` refuses it if any is an error."""
        problems: list[Problem] = []
        if not self._check_settings(Checker("Simulation", problems)):
            return problems
        members: set[Body] = set()
        for body in self.bodies:
            check = Checker(body.name, problems)
            check.require(body not in members, "it is in the model twice. List it once.")
            members.add(body)
            body._check(check)
        for body in self.bodies:
            if body.carrier is not None:
                Checker(body.name, problems).require(
                    body.carrier in members and body.carrier is not body,
                    "its carrier must be another body of the model.",
                )
        for joint in self.joints:
            check = Checker(joint.name, problems)
            joint._check(check)
            sides = [joint.body] if joint.base is None else [joint.body, joint.base]
            if not check.require(members.issuperset(sides), "it joins a body that is not in the model. Add that body."):
                continue
            if all(side.motion == Motion.STATIC for side in sides):
                problems.append(Problem(joint.name, "it joins only static bodies, so it does nothing.", is_error=False))
        joints = set(self.joints)
        for coupling in self.couplings:
            coupling._check(Checker(coupling.name, problems))
            coupling._check_joints(Checker(coupling.name, problems), joints)
        lines: list[Wire | Cable] = [*self.wires, *self.cables]
        for line in lines:
            check = Checker(line.name, problems)
            check.require(lines.count(line) == 1, "it is in the model twice. List it once.")
            line._check(check, members)
        if not any(problem.is_error for problem in problems):
            check_running_gear(self, members, problems)
            check_earthworks(self, members, problems)
            check_emitters(self, members, problems)
        if not any(problem.is_error for problem in problems):
            check_fluids(self, members, problems)
        for force_field in self.force_fields:
            force_field._check(Checker(force_field.name, problems))
        for spring in self.mouse_springs:
            spring._check(Checker(spring.name, problems), members)
        pairs = set()
        for material in self.contact_materials:
            check, pair = Checker(material.name, problems), frozenset((material.first, material.second))
            material._check(check, members)
            check.require(pair not in pairs, "the pair has two contact materials. Remove one.")
            pairs.add(pair)
        return problems

    def _check_settings(self, check: Checker) -> bool:
        """Returns whether the model is small enough to look into."""
        check.number("step", self.step, MIN_STEP, MAX_STEP, "s")
        check.vector("gravity", self.gravity, -1e6, 1e6, "m/s²")
        self.settings._check(check)
        check_merge_properties(check, self.merge_properties)
        check.require(
            all(len(pair) == 2 and not isinstance(pair, str) for pair in self.disabled_pairs),
            "each of disabled_pairs must be two names of groups.",
        )
        check.require(len(set(self.joints)) == len(self.joints), "a joint is in the model twice. List it once.")
        shapes = [shape for body in self.bodies for shape in body.shapes]
        combinations = {frozenset(getattr(shape, "groups", ())) for shape in shapes}
        return all(
            check.require(len(items) <= limit, f"it has {len(items):,} {label}; the limit is {limit:,}. Use fewer.")
            for label, items, limit in (
                ("bodies", self.bodies, MAX_BODIES),
                ("shapes", shapes, MAX_SHAPES),
                ("joints", self.joints, MAX_JOINTS),
                ("couplings", self.couplings, MAX_JOINTS),
                ("wires", self.wires, MAX_WIRES),
                ("cables", self.cables, MAX_CABLES),
                ("tracks", self.tracks, MAX_TRACKS),
                ("wheels", self.wheels, MAX_WHEELS),
                ("tyres", self.tires, MAX_WHEELS),
                ("vehicles", self.vehicles, MAX_WHEELS),
                ("terrains", self.terrains, MAX_TERRAINS),
                ("shovels", self.shovels, MAX_SHOVELS),
                ("waters", self.waters, MAX_WATERS),
                ("emitters", self.emitters, MAX_EMITTERS),
                ("sinks", self.sinks, MAX_EMITTERS),
                ("contact materials", self.contact_materials, MAX_CONTACT_MATERIALS),
                ("force fields", self.force_fields, MAX_FORCE_FIELDS),
                ("mouse springs", self.mouse_springs, MAX_BODIES),
                ("combinations of groups", combinations, MAX_GROUP_COMBINATIONS),
            )
        )
