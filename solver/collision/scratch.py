"""The narrow phases' working memory."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, helper, zeros
from ..math.vectors import Vec3
from .records import (
    CONTACTS_PER_TASK,
    MAX_FACE_CORNERS,
    MAX_PATCHES,
    MAX_POINTS_PER_PATCH,
    Candidate,
    Collider,
    Contact,
    ContactPoint,
)

MAX_CLIPPED_CORNERS = 2 * MAX_FACE_CORNERS + 2
MAX_GATHERED = 4 * MAX_PATCHES * MAX_POINTS_PER_PATCH


class Scratch(NamedTuple):
    face_a: Array[Vec3]
    face_b: Array[Vec3]
    clipped: Array[Vec3]
    # The candidates of two convex parts, and those of all the parts of two shapes.
    found: Array[Candidate]
    gathered: Array[Candidate]
    old_points: Array[ContactPoint]
    # The part of a and of b that is being looked at, and the pair as seen from a and from b.
    parts: Array[Collider]
    views: Array[Contact]
    watched: Array[int]


def make_scratch() -> Scratch:
    return Scratch(
        face_a=zeros(Vec3, MAX_CLIPPED_CORNERS),
        face_b=zeros(Vec3, MAX_CLIPPED_CORNERS),
        clipped=zeros(Vec3, MAX_CLIPPED_CORNERS),
        found=zeros(Candidate, MAX_CLIPPED_CORNERS + 2),
        gathered=zeros(Candidate, MAX_GATHERED),
        old_points=zeros(ContactPoint, MAX_PATCHES * MAX_POINTS_PER_PATCH),
        parts=zeros(Collider, 2),
        views=zeros(Contact, 2),
        watched=zeros(int, CONTACTS_PER_TASK + 1),
    )


@helper
def add_candidate(found: Array[Candidate], count: int, point: Vec3, normal: Vec3, gap: float) -> int:
    found[count].point, found[count].normal, found[count].gap = point, normal, gap
    return count + 1
