"""Gathers the candidates of a pair that touches in several places, and thins them direction by direction."""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import inverse, rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot
from .manifold import replace_points, swap_candidates, thin_out
from .records import MAX_PATCHES, Candidate, Contact, ContactPoint
from .scratch import MAX_GATHERED, Scratch, add_candidate

_SAME_PATCH_COSINE = 0.99
# A point this share of the size further from touching than the deepest counts a quarter as much.
_NEARLY_TOUCHING = 4e-3
# After a blow, bodies move in ways that their contacts did not foresee, by up to the blow's travel.
_SAFE_BLOW = 0.5


@helper
def _group_by_normal(candidates: Array[Candidate], count: int) -> int:
    """The deepest candidate starts a patch, then each time the one whose normal is least like any patch's."""
    seed = 0
    for index in range(count):
        candidates[index].likeness = -2.0
        if candidates[index].gap < candidates[seed].gap:
            seed = index
    for patch in range(MAX_PATCHES):
        normal, least = candidates[seed].normal, _SAME_PATCH_COSINE
        for index in range(count):
            candidate = candidates[index]
            if dot(candidate.normal, normal) > candidate.likeness:
                candidate.patch, candidate.likeness = patch, dot(candidate.normal, normal)
            if candidate.likeness < least:
                seed, least = index, candidate.likeness
        if least == _SAME_PATCH_COSINE:
            return patch + 1
    return MAX_PATCHES


@helper
def thin_patches(candidates: Array[Candidate], count: int, pair: Contact) -> int:
    """Move the candidates worth keeping to the front. Returns how many."""
    kept = 0
    for patch in range(_group_by_normal(candidates, count) if count else 0):
        end = kept
        for index in range(kept, count):
            if candidates[index].patch == patch:
                swap_candidates(candidates[index], candidates[end])
                end += 1
        kept += thin_out(candidates, kept, end - kept, pair, 1.0 / max(_NEARLY_TOUCHING * pair.size, pair.slack))
    return kept


@helper
def gather(scratch: Scratch, count: int, pair: Contact, point: Vec3, normal: Vec3, gap: float) -> int:
    if count == MAX_GATHERED:
        count = thin_patches(scratch.gathered, count, pair)
    closing = dot(normal, pair.travel + cross(pair.turn, point - pair.position))
    scratch.gathered[count].least_gap = gap + min(closing, 0.0)
    return add_candidate(scratch.gathered, count, point, normal, gap)


@helper
def reverse_view(pair: Contact, views: Array[Contact], index: int) -> Contact:
    """The pair with a and b exchanged."""
    views[index] = pair
    view = views[index]
    view.position, view.orientation = unrotate(pair.orientation, -pair.position), inverse(pair.orientation)
    view.normal, view.turn = unrotate(pair.orientation, -pair.normal), unrotate(pair.orientation, -pair.turn)
    view.travel = unrotate(pair.orientation, cross(pair.turn, pair.position) - pair.travel)
    return view


@helper
def gathered_as_seen_from_a(pair: Contact, scratch: Scratch, count: int) -> None:
    """For candidates that were found in the reverse view."""
    for index in range(count):
        found = scratch.gathered[index]
        found.point = pair.position + rotate(pair.orientation, add_scaled(found.point, -found.gap, found.normal))
        found.normal = rotate(pair.orientation, -found.normal)


@helper
def keep_gathered(pair: Contact, points: Array[ContactPoint], scratch: Scratch, count: int) -> float:
    """Returns how thick the shapes must be for this substep's blow not to carry one into the other."""
    count = thin_patches(scratch.gathered, count, pair)
    replace_points(pair, points, scratch.gathered, count, scratch.old_points)
    pair.separation = blow = 0.0
    for index in range(count):
        kept = scratch.gathered[index]
        pair.separation = min(pair.separation, kept.gap)
        if kept.least_gap < 0.0 and not pair.is_sensor:
            blow = max(blow, kept.gap - kept.least_gap)
    pair.is_detected = True
    return blow / _SAFE_BLOW
