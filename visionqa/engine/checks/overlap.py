"""Words printed over other words, and buttons or cards over their like."""

from collections.abc import Iterator

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.dialogs import belongs_to_dialog
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure import colour
from visionqa.engine.measure.legibility import is_exempt
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, pixels

MOST_SHARE = 0.2  # of the smaller glyph's height
MOST_SHARE_WITHOUT_A_CONTROL = 0.5
LEAST_WIDTH_PX = 3
MOST_BUTTON_PX = 6
MOST_CARD_PX = 12
CARD_PX = 80
LARGEST_ICON_PX = 32
FAINT = 0.25  # a watermark behind a heading is meant to be there


@check(DefectType.LAYOUT_BROKEN, order=650, needs=[], symptom_of=["cramped_text"])
def find(scene: Scene) -> Findings:
    limit = MOST_SHARE if scene.before else MOST_SHARE_WITHOUT_A_CONTROL
    for first, second, shared in _collisions(scene.nodes if scene.before else scene.texts, limit):
        old = [twin for node in (first, second) if (twin := scene.twin(node))]
        if len(old) == 2 and any(_collisions(old, limit / 2)):
            continue
        if not any(belongs_to_dialog(scene, node) or _is_hidden_by_design(scene, node) for node in (first, second)):
            measured = (
                f"their letters overlap by {shared.height:.0f} px, and at most {limit:.0%} of a letter's height may"
            )
            yield _fault(scene, first, second, shared, measured)
    if scene.before:
        yield from _boxes(scene)
        yield from _words_on_boxes(scene)


def _collisions(texts: list[Node], limit: float) -> Iterator[tuple[Node, Node, Box]]:
    words = [
        (box.intersection(node.window), node)
        for node in texts
        if not node.carrier.startswith(("::b", "::a"))
        and node.opacity * max(colour.alpha(node.ink), node.blended) > FAINT
        for box in _marks(node)
    ]
    index, found = BoxIndex(entry for entry in words if entry[0].area), set()
    for box, node in words:
        for other_box, other in index.touching(box):
            if other.index <= node.index or (node, other) in found or not _can_collide(node, other):
                continue
            shared = box.intersection(other_box)
            if shared.width >= LEAST_WIDTH_PX and shared.height >= max(2, min(box.height, other_box.height) * limit):
                found.add((node, other))
                yield node, other, shared


def _marks(node: Node) -> list[Box]:
    """Its words, or the middle of a small icon."""
    size = (
        pixels(node.style["font-size"]) if node.is_glyph else min(node.box.width, node.box.height) * (node.tag == "svg")
    )
    if node.drawn and 0 < size <= LARGEST_ICON_PX:
        return [Box(*node.box.centre, 0, 0).grown(size * 0.35)]
    return [word.box for word in node.seen_words]


def _can_collide(first: Node, second: Node) -> bool:
    """Lines of one block are the business of `cramped_text`, and fixed things scroll past the rest."""
    if max(len(first.text), len(second.text)) < 4 and not (first.seen_words and second.seen_words):
        return False  # icons are stacked, and carry counts, on purpose
    if first.text == second.text and any(node.style["clip-path"] != "none" for node in (first, second)):
        return False  # two-tone lettering
    if first.block is second.block or (first.tilted and second.tilted) or is_exempt(first) or is_exempt(second):
        return False
    if first.layer == second.layer:
        return True
    flowing, floating = (first, second) if first.layer < 0 else (second, first)
    if any(above.filled and above.layer >= 0 for above in floating.lineage()):
        return False
    return flowing.layer >= 0 or not flowing.page.scrolls or flowing.box.bottom < flowing.page.screen.height / 4


def _is_hidden_by_design(scene: Scene, node: Node) -> bool:
    """Wholly behind something else, as the slides of a stack are. If that is new, `covered_text` reports it."""
    return any((cover := scene.after.covers.get((node.index, word))) and cover.now for word in node.seen_words)


def _boxes(scene: Scene) -> Findings:
    boxes = [(node.box.intersection(node.window), node) for node in scene.nodes if _stands_alone(node)]
    index = BoxIndex(boxes)
    for box, node in boxes:
        for other_box, other in index.touching(box):
            shared, old, old_other = box.intersection(other_box), scene.twin(node), scene.twin(other)
            depth, allowed = min(shared.width, shared.height), MOST_BUTTON_PX if node.control else MOST_CARD_PX
            alike = bool(node.classes) and node.classes[:1] == other.classes[:1]
            peers = alike or (node.control and other.control and other.parent is node.parent)
            was_so = old and old_other and old.box.intersection(old_other.box).area > shared.area / 2
            if other.index >= node.end and peers and depth > allowed and not was_so:
                yield _fault(
                    scene, node, other, shared, f"they overlap by {depth:.0f} px, and at most {allowed} px is allowed"
                )


def _words_on_boxes(scene: Scene) -> Findings:
    """Bare text in the flow that has slid onto a button or card to which it does not belong."""
    index = BoxIndex(
        (node.box.intersection(node.window), node) for node in scene.nodes if _stands_alone(node) and scene.twin(node)
    )
    for text in scene.texts:
        twin = scene.twin(text)
        if twin is None or text.carrier or is_exempt(text) or _is_hidden_by_design(scene, text):
            continue
        struck = {
            other: word.box.intersection(box)
            for word in text.seen_words
            for box, other in index.touching(word.box)
            if not other.is_related(text) and word.box.share_inside(text.window) > 0.5
        }
        for other, shared in struck.items():
            apart = [node for node in text.lineage() if not node.contains(other)]
            placed = any(node.framed or node.positioned or node.style["position"] == "sticky" for node in apart)
            was_so = any(word.box.intersection(scene.twins[other].box).area for word in twin.words)
            if (
                not (placed or was_so)
                and other.layer == text.layer
                and min(shared.width, shared.height) > MOST_BUTTON_PX
            ):
                measured = f"they overlap by {shared.height:.0f} px, and at most {MOST_BUTTON_PX} px is allowed"
                yield _fault(scene, text, other, shared, measured)


def _stands_alone(node: Node) -> bool:
    """A button or card in the flow. One that is scaled up reaches over its neighbours by design."""
    if (
        not node.framed
        or node.positioned
        or node.scale != 1
        or node.tag == "input"
        or node.style["position"] == "sticky"
    ):
        return False
    is_box = node.control or min(node.box.width, node.box.height) >= CARD_PX
    return is_box and node.style["display"] != "inline" and bool(node.wording())


def _fault(scene: Scene, first: Node, second: Node, shared: Box, measured: str) -> Fault:
    causes = [(cause, node) for node in (first, second) if (cause := scene.cause(node))]
    # The one that changed, or that has the nearer change, is the one to move.
    cause, mover = max(
        causes,
        key=lambda pair: (
            pair[0].node.positioned,
            not pair[0].node.contains(first) or not pair[0].node.contains(second),
        ),
        default=(None, first),
    )
    other = second if mover is first else first
    culprit = cause.node if cause else mover
    if "line-height" in scene.differences(culprit):
        fix = f"Space the lines: {selector(culprit)} {{ line-height: 1.3 }}"
    elif culprit.extent and culprit.extent.bottom > culprit.box.bottom + 2:
        fix = (
            f"Let it grow with its content: {selector(culprit)} "
            f"{{ height: auto; min-height: {culprit.box.height:.0f}px }}"
        )
    else:
        fix = (
            f"Move {selector(culprit)} at least {min(shared.width, shared.height) + 4:.0f} px clear of "
            f"{selector(other)}, or put it in the flow with `position: static; margin: 0`."
        )
    description = f"{name(mover)} runs into {name(other)}: {measured}."
    return Fault(mover, description, fix, cause, box=shared.grown(12), weight=shared.area)
