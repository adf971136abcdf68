"""The order in which a reader meets elements: by where they are drawn, whatever the markup says."""

from collections.abc import Iterable
from functools import cmp_to_key

from visionqa.engine.geometry import Box
from visionqa.engine.measure.snapshot import Node


def as_seen(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=cmp_to_key(_compare))


def _compare(one: Node, other: Node) -> int:
    if one.is_related(other):
        return one.index - other.index
    first, second = _own_part(one, other), _own_part(other, one)
    if first.share_inside(second) > 0.5 or second.share_inside(first) > 0.5:
        first, second = one.box, other.box
    if min(first.bottom, second.bottom) - max(first.y, second.y) <= min(first.height, second.height) / 2:
        return round(first.y - second.y)
    holder = next(above for above in one.lineage() if above.contains(other))
    return round(first.x - second.x) * (-1 if holder.style.get("direction") == "rtl" else 1)


def _own_part(node: Node, other: Node) -> Box:
    """Cards stand in one row even if a badge pushes one's heading down."""
    return next((above.box for above in reversed(node.below(other)) if above.box.area), node.box)
