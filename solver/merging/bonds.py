"""Sets contacts aside while their bodies are merged, and brings them back with their forces."""

from __future__ import annotations

from ..collision.records import Contact
from ..jit import helper, kernel
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import Vec6
from .motion import wrench_on
from .records import Merged, Scene


@helper
def next_bond(merged: Merged, bond: int, body: int) -> int:
    return merged.bonds[bond].next_of_a if merged.contacts[bond].body_a == body else merged.bonds[bond].next_of_b


@helper
def other_body(merged: Merged, bond: int, body: int) -> int:
    return merged.contacts[bond].body_a + merged.contacts[bond].body_b - body


@helper
def bond_wrench(merged: Merged, bond: int, body: int) -> Vec6:
    """In the host's frame."""
    wrench, turn = wrench_on(merged.contacts[bond], merged.points, body), merged.bonds[bond].turn
    return Vec6(unrotate(turn, wrench.linear), unrotate(turn, wrench.angular))


@helper
def _link(merged: Merged, index: int) -> None:
    bond, a, b = (
        merged.bonds[index],
        merged.rests[merged.contacts[index].body_a],
        merged.rests[merged.contacts[index].body_b],
    )
    bond.next_of_a, bond.next_of_b, a.first_bond, b.first_bond = a.first_bond, b.first_bond, index, index


@helper
def add_bond(scene: Scene, merged: Merged, contact: Contact, group: int) -> None:
    ledger = merged.ledger[0]
    bond, merged.contacts[ledger.bonds] = merged.bonds[ledger.bonds], contact
    bond.group, bond.turn, bond.is_alive, bond.is_due = (
        group,
        scene.bodies[merged.groups[group].host].orientation,
        True,
        False,
    )
    merged.contacts[ledger.bonds].first_point = ledger.points
    for place in range(contact.point_count):
        merged.points[ledger.points + place] = scene.points[contact.first_point + place]
    _link(merged, ledger.bonds)
    ledger.bonds += 1
    ledger.points += contact.point_count


@helper
def _revive(scene: Scene, merged: Merged, index: int) -> None:
    saved, bond = merged.contacts[index], merged.bonds[index]
    b = scene.colliders[saved.collider_b]
    turn = compose(scene.bodies[merged.groups[bond.group].last_host].orientation, inverse(bond.turn))
    place = b.first_contact
    while place >= 0:
        contact = scene.contacts[place]
        first, following = contact.first_point, contact.next_of_b
        if contact.collider_a == saved.collider_a and not contact.is_detected:
            scene.contacts[place] = saved
            contact.first_point, contact.next_of_b = first, following
            for number in range(saved.point_count):
                scene.points[first + number] = merged.points[saved.first_point + number]
                point = scene.points[first + number]
                point.friction_force, point.resisting_torque = (
                    rotate(turn, point.friction_force),
                    rotate(turn, point.resisting_torque),
                )
        place = following


@kernel
def revive_bonds(scene: Scene, merged: Merged) -> None:
    """After the pairs have been found anew. When half the bonds are dead, the others move up."""
    ledger = merged.ledger[0]
    for index in range(ledger.bonds if ledger.due_bonds else 0):
        if merged.bonds[index].is_due:
            _revive(scene, merged, index)
            merged.bonds[index].is_due = False
    ledger.due_bonds = 0
    if 2 * ledger.dead_bonds <= ledger.bonds:
        return
    for index in range(ledger.bonds):
        merged.rests[merged.contacts[index].body_a].first_bond = merged.rests[
            merged.contacts[index].body_b
        ].first_bond = -1
    count, ledger.bonds, ledger.points, ledger.dead_bonds = ledger.bonds, 0, 0, 0
    for index in range(count):
        if merged.bonds[index].is_alive:
            merged.bonds[ledger.bonds], merged.contacts[ledger.bonds] = merged.bonds[index], merged.contacts[index]
            contact = merged.contacts[ledger.bonds]
            for place in range(contact.point_count):
                merged.points[ledger.points + place] = merged.points[contact.first_point + place]
            contact.first_point = ledger.points
            _link(merged, ledger.bonds)
            ledger.bonds += 1
            ledger.points += contact.point_count
