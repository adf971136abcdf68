"""A large empty space, a hole in a row or an emptied box that was not there before."""

from collections.abc import Collection, Iterator

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.changes import is_stood_in_for
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import ICON_PX, is_card, solid

MOST_GROWTH = 0.35  # of the screen's height


@check(DefectType.SPACING_ISSUE, order=750, symptom_of=["collapse"])
def find(scene: Scene) -> Findings:
    allowed = scene.page.screen.height * MOST_GROWTH
    holes = list(_holes(scene))
    yield from holes
    for parent in scene.nodes:
        for above, below, gap in _gaps(parent):
            if gap.height <= allowed or any(hole.box and hole.box.intersection(gap).area for hole in holes):
                continue
            staged = sum(_staged_height(node, gap) for node in (above, below) if node)
            before = _former_gap(scene, parent, above, below)
            culprit = _culprit(scene, parent, above, below, gap)
            if gap.height - staged - before > allowed and culprit:
                between = f"between {name(above)} and" if above else "above"
                description = (
                    f"The empty space {between} {name(below)} grew from {before:.0f} px to {gap.height:.0f} px; it "
                    f"may grow by at most {allowed:.0f} px."
                )
                fix = f"The empty space that {selector(culprit)} leaves must be at most {before + allowed:.0f} px high."
                yield Fault(culprit, description, fix, _cause(scene, culprit), box=gap, weight=gap.height)


def _holes(scene: Scene) -> Iterator[Fault]:
    for node in scene.page.nodes:
        twin = scene.twin(node)
        if not (twin and twin.extent and node.style and node.parent and node.parent.extent) or node.extent:
            continue
        frame = solid(node)
        is_hole = not node.seen and is_card(node) and node.box.share_inside(node.reach) > 0.9 and not node.positioned
        is_empty = not any(part.pseudo or (part.seen and part is not node) for part in node.subtree())
        is_shell = (
            frame and node.seen and is_empty and twin.wording() and node.box.height > ICON_PX / 2 and scene.shows(frame)
        )
        comes_back = scene.applied.interactive or any(node.index in rule.in_a_state for rule in scene.applied.rules)
        if ((is_hole and not is_stood_in_for(node)) or is_shell) and not (
            comes_back or node.seen_on_scroll or scene.is_noise(node)
        ):
            size = f"{node.box.width:.0f}x{node.box.height:.0f} px"
            description = f"{name(twin)} has left an empty {'hole' if is_hole else 'box'} of {size}."
            fix = f"{selector(node)} must either show its content or take up no room."
            yield Fault(node, description, fix, _cause(scene, node), box=node.box)


def _gaps(parent: Node, but: Collection[Node] = ()) -> Iterator[tuple[Node | None, Node, Box]]:
    """The vertical spaces between what an element's children visibly hold. For <body>, the space at its top too."""
    children = (child for child in parent.children if child.layer == parent.layer and child not in but)
    held = sorted(((child.extent, child) for child in children if child.extent), key=lambda pair: pair[0].y)
    words = [word.box for word in parent.seen_words]
    above, bottom = None, 0.0 if parent.tag == "body" else None
    for extent, child in held:
        if bottom is not None and extent.y > bottom:
            gap = Box(parent.box.x, bottom, parent.box.width, extent.y - bottom)
            if not any(word.intersection(gap).area for word in words):
                yield above, child, gap
        if bottom is None or extent.bottom > bottom:
            above, bottom = child, extent.bottom


def _former_gap(scene: Scene, parent: Node, above: Node | None, below: Node) -> float:
    """The largest space that either neighbour had next to it, since they may have been moved or be new."""
    twins = [twin for node in (above, below) if node and (twin := scene.twin(node))]
    parents = {twin.parent for twin in twins if twin.parent}
    # A sidebar did not fill the space in their column.
    aside = {one for old in parents for one in old.children if all(_is_aside(one, twin) for twin in twins)}
    gaps = (gap for old in parents for first, second, gap in _gaps(old, aside) if first in twins or second in twins)
    return max((gap.height for gap in gaps), default=0)


def _is_aside(node: Node, other: Node) -> bool:
    one, two = node.extent or node.box, other.extent or other.box
    return one.right <= two.x or one.x >= two.right


def _staged_height(node: Node, gap: Box) -> float:
    """A hero that fills the screen with its content in the middle has space around that content by design."""
    for part in node.subtree()[:4]:
        if (
            part.extent
            and part.box.height
            and part.box.height <= node.page.screen.height * 1.05
            and part.box.height >= node.page.screen.height * 0.6
            and part.filled
        ):
            is_centred = abs(part.extent.centre[1] - part.box.centre[1]) < part.box.height * 0.1
            return part.box.intersection(gap).height if is_centred else 0
    return 0


def _culprit(scene: Scene, parent: Node, above: Node | None, below: Node, gap: Box) -> Node | None:
    touching = [
        node
        for node in scene.page.nodes[above.index if above else parent.index : below.end]
        if node.style and node.box.y <= gap.bottom + 30 and node.box.bottom >= gap.y - 30
    ]
    for node in (*touching, parent):
        spaced = scene.differences(node).keys() & {
            "margin",
            "padding",
            "size",
            "gap",
            "inset",
            "transform",
            "line-height",
        }
        empty = node.extent is None and node.box.intersection(gap).height > gap.height / 2
        if spaced or (empty and (node not in scene.twins or (scene.twin(node) and not node.seen))):
            return node
    return None


def _cause(scene: Scene, node: Node) -> Cause | None:
    """What is hidden has no style that differs, so its rule has to speak for it."""
    rule = next(reversed(scene.rules(node)), None)
    return Cause(rule.selector, node, rule) if rule else scene.cause(node)
