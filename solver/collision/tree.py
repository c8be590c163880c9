"""A bounding volume hierarchy, for the colliders of a scene and for the triangles of a mesh."""

from __future__ import annotations

from ..jit import Array, helper, kernel
from ..math.vectors import Vec3, highest, is_below, lowest
from .records import Bounds, TreeNode


@helper
def _partition(items: Array[Bounds], first: int, end: int, axis: int, doubled_middle: float) -> int:
    split = first
    for index in range(first, end):
        item, other = items[index], items[split]
        if (item.lower + item.upper)[axis] < doubled_middle:
            item.lower, other.lower = other.lower, item.lower
            item.upper, other.upper = other.upper, item.upper
            item.item, other.item = other.item, item.item
            split += 1
    return split if first < split < end else (first + end) // 2


@kernel
def build_tree(items: Array[Bounds], nodes: Array[TreeNode]) -> None:
    """Fill 2n − 1 nodes by splitting at the middle of the longest side. Reorders the items."""
    nodes[0].item, nodes[0].item_count = 0, len(items)
    for index in range(2 * len(items) - 1):
        node = nodes[index]
        first, end = node.item, node.item + node.item_count
        lower, upper = items[first].lower, items[first].upper
        least = most = lower + upper
        for member in range(first + 1, end):
            item = items[member]
            lower, upper = lowest(lower, item.lower), highest(upper, item.upper)
            least, most = lowest(least, item.lower + item.upper), highest(most, item.lower + item.upper)
        node.lower, node.upper = lower, upper
        if node.item_count == 1:
            node.item = items[first].item
            continue
        spread = most - least
        axis = 0 if spread.x >= max(spread.y, spread.z) else 1 if spread.y >= spread.z else 2
        split = _partition(items, first, end, axis, 0.5 * (least + most)[axis])
        left, right = nodes[index + 1], nodes[index + 2 * (split - first)]
        left.item, left.item_count = first, split - first
        right.item, right.item_count = split, end - split


@helper
def next_overlap(nodes: Array[TreeNode], root: int, start: int, lower: Vec3, upper: Vec3) -> int:
    """The first leaf from node `start` on that overlaps the box, or −1."""
    end = root + 2 * nodes[root].item_count - 1
    while start < end:
        node = nodes[start]
        if not is_below(highest(node.lower, lower), lowest(node.upper, upper)):
            start += 2 * node.item_count - 1
        elif node.item_count == 1:
            return start
        else:
            start += 1
    return -1
