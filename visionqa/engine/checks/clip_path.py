"""Text that a `clip-path` cuts through. Text that one hides wholly, as for screen readers, is meant not to be seen."""

from collections.abc import Iterator

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.legibility import CAROUSEL, LEAST_VISIBLE, is_exempt
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.shapes import read_shape, share_inside
from visionqa.engine.measure.snapshot import Node, Word


@check(DefectType.TEXT_UNREADABLE, order=550, symptom_of=["clipped_text"])
def find(scene: Scene) -> Findings:
    for owner in scene.page.nodes:
        if owner.style.get("clip-path", "none") == "none":
            continue
        old_owner = scene.twin(owner)
        cut_before = {node for node, _, _ in _cuts(old_owner)} if old_owner else set()
        for node, word, share in _cuts(owner):
            cause = scene.cause(owner, paint=True) or scene.cause(node)
            if not cause or scene.twin(node) in cut_before or scene.is_noise(node) or _is_doubled(scene, node, word):
                continue
            description = (
                f'{name(node)} is cut off by the `clip-path` of {selector(owner)}: {share:.0%} of "{word.text}" '
                f"shows, and at least {LEAST_VISIBLE:.0%} of each word must."
            )
            fix = f"Give {selector(owner)} enough padding to keep the text inside the shape, or enlarge the shape."
            yield Fault(node, description, fix, cause, weight=1 - share)


def _cuts(owner: Node) -> Iterator[tuple[Node, Word, float]]:
    """Each text that the shape shows only in part, with its worst word and the share of it that shows."""
    shape = read_shape(owner.style.get("clip-path", ""), owner.box)
    if not shape or owner.tilted or owner.scale != 1 or owner.block is not owner:
        return
    for node in owner.subtree():
        if node.seen_words and not (node.carrier or node.tilted or is_exempt(node) or _moves_within(node, owner)):
            shares = {word: share_inside(word.box, shape) for word in node.seen_words}
            worst = min(shares, key=shares.__getitem__)
            if shares[worst] < LEAST_VISIBLE and any(shares.values()):
                yield node, worst, shares[worst]


def _moves_within(node: Node, owner: Node) -> bool:
    """Scrolling, sliding or an animation brings the rest into the shape."""
    between = [above for above in node.lineage() if owner.contains(above)]
    slides = any(part.style["animation-name"] != "none" or CAROUSEL.search(" ".join(part.classes)) for part in between)
    return slides or node.layer != owner.layer or node.scroller >= owner.index


def _is_doubled(scene: Scene, node: Node, word: Word) -> bool:
    """Two-tone headings and progress bars draw their text twice, and cut one copy."""
    return any(
        word.text in style.get("content", "") for above in node.lineage() for style in above.pseudo.values()
    ) or any(
        other is not node
        and any(one.text == word.text and one.box.share_inside(word.box) > 0.5 for one in other.seen_words)
        for other in scene.page.nodes
    )
