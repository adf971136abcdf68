"""What cuts a thing off: a box that clips it, a `clip-path`, or an edge of the page to which no one can scroll."""

from collections.abc import Iterator
from typing import NamedTuple

from visionqa.engine.geometry import Box
from visionqa.engine.measure.legibility import LEAST_VISIBLE
from visionqa.engine.measure.shapes import Shape, read_shape, share_inside
from visionqa.engine.measure.snapshot import EVERYWHERE, Node, per_node
from visionqa.engine.measure.things import NOTICEABLE_PX, Thing


class Cut(NamedTuple):
    by: Node | None  # None for the edge of the page
    is_shape: bool
    piece: Box  # the first that is cut
    share: float  # of it that shows
    is_whole: bool  # nothing of the thing shows


def cut_of(thing: Thing) -> Cut | None:
    for by, is_shape, shares in _shares(thing):
        for piece, share in zip(thing.pieces, shares, strict=True):
            # A long button or placeholder loses whole letters before it loses a fifth.
            is_long = thing.kind != "picture" and (1 - share) * piece.width > 2 * NOTICEABLE_PX
            if piece.area and (share < LEAST_VISIBLE or (is_long and piece.width > 4 * piece.height)):
                return Cut(by, is_shape, piece, share, not any(shares))
    return None


def bounds(node: Node) -> Box:
    return EVERYWHERE if node.scroller >= 0 else node.page.screen if node.layer >= 0 else node.page.area


def _shares(thing: Thing) -> Iterator[tuple[Node | None, bool, list[float]]]:
    node = thing.clipped_as
    if clipper := node.page.node(node.clipper):
        yield clipper, False, [piece.share_inside(node.clip) for piece in thing.pieces]
    for owner, shape in _shapes(node) if thing.kind == "text" else ():
        yield owner, True, [share_inside(piece, shape) for piece in thing.pieces]
    yield None, False, [piece.share_inside(bounds(thing.node)) for piece in thing.pieces]


@per_node
def _shapes(node: Node) -> list[tuple[Node, Shape]]:
    """Those of itself and of the ancestors that it cannot move within."""
    parent = node.parent
    above = _shapes(parent) if parent and parent.layer == node.layer and node.scroller != parent.index else []
    is_upright = not node.tilted and node.scale == 1 and node.block is node
    shape = read_shape(node.style["clip-path"], node.box) if is_upright else None
    return [*above, (node, shape)] if shape else above
