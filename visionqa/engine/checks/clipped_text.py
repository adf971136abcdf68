"""Text that its box cuts off, with no ellipsis or other sign that there is more."""

import re

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.legibility import CAROUSEL, LEAST_VISIBLE
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, Word

ASKS_FOR_LESS = re.compile(r"\b(only|hide|remove|drop|collapse|fewer)\b", re.I)
ASKS_FOR_SLIDES = re.compile(r"carousel|slider|slideshow", re.I)
SHOW_MORE = re.compile(r"more|expand|continue|\b(read|show|see|view)\b|mehr|weiter|plus|suite|más", re.I)


@check(DefectType.TEXT_UNREADABLE, order=540, needs=[], symptom_of=["scroll_lock"])
def find(scene: Scene) -> Findings:
    for node in scene.page.nodes:
        if not (node.words and node.drawn and node.clipper >= 0) or scene.is_noise(node):
            continue
        cut, box = _cut_words(node), scene.page.nodes[node.clipper]
        noticed = _is_partly_shown(node, box) or _is_lost_button(scene, node, box) or _was_scrolled_to(scene, node, box)
        if not (cut and noticed) or _is_deliberate(scene, node, box):
            continue
        twin = scene.twins.get(node)
        if twin and twin.words and twin.drawn and _cut_words(twin):
            continue
        word = cut[0]
        sideways = _is_cut_sideways(node, word)
        needed = (
            max(word.box.right - node.clip.right, node.clip.x - word.box.x)
            if sideways
            else cut[-1].box.bottom - node.clip.bottom
        )
        change = "width: auto; white-space: normal" if sideways else "height: auto; max-height: none"
        description = (
            f"{name(node)} is cut off by {selector(box)}: {word.box.share_inside(node.clip):.0%} of "
            f'"{word.text}" shows, '
            f"and at least {LEAST_VISIBLE:.0%} of each word must."
        )
        fix = f"Give the text {max(needed, 1):.0f} px more room, as with {selector(box)} {{ {change} }}"
        yield Fault(node, description, fix, scene.cause(node), box=box.box, weight=len(cut))


def _cut_words(node: Node) -> list[Word]:
    # A field's text is one long "word", of which a few letters matter.
    least = 0.95 if node.carrier else LEAST_VISIBLE
    return [word for word in node.words if word.box.share_inside(node.clip) < least and word.box.area]


def _is_cut_sideways(node: Node, word: Word) -> bool:
    return word.box.right > node.clip.right + 1 or word.box.x < node.clip.x - 1


def _is_partly_shown(node: Node, box: Node) -> bool:
    """Text that is wholly out of view is a removal, unless it is the rest of a text that can be seen."""
    if node.seen_words:
        return True
    return (
        node.block is not node
        and node.block.seen
        and box.box.height > 4
        and any(part.seen_words for part in node.block.subtree())
    )


def _is_lost_button(scene: Scene, node: Node, box: Node) -> bool:
    button = next((above for above in node.lineage() if above.control and above.framed), None)
    return bool(button and scene.twin(node) and box.extent and not ASKS_FOR_LESS.search(scene.treatment.request))


def _was_scrolled_to(scene: Scene, node: Node, box: Node) -> bool:
    """Whether the box that cuts it off could be scrolled in the control."""
    twin, old_box = scene.twin(node), scene.twin(box)
    scrolled = twin and old_box and twin.scroller == old_box.index
    return bool(scrolled and box.extent and not ASKS_FOR_LESS.search(scene.treatment.request))


def _is_deliberate(scene: Scene, node: Node, box: Node) -> bool:
    if (
        node.carrier in ("::before", "::after")
        or (node.carrier == "value" and not node.control)
        or node.tag in ("textarea", "select")
    ):
        return True
    if node.carrier == "value" and node.style["white-space"] != "pre":
        return True  # typed text scrolls
    between = [above for above in node.lineage() if box.contains(above)]
    is_flex = node.block.style["display"].endswith(("flex", "grid"))  # where `text-overflow` draws nothing
    ellipsis = (
        node.block.style.get("text-overflow") == "ellipsis"
        and not is_flex
        and all(word.box.y >= node.clip.y - 3 and word.box.bottom <= node.clip.bottom + 3 for word in node.words)
    )
    clamped = any(above.style.get("-webkit-line-clamp", "none") != "none" for above in between)
    fading = any(
        above.style["mask-image"] != "none" or "gradient" in above.pseudo.get("::after", {}).get("background-image", "")
        for above in between
    )
    return ellipsis or clamped or fading or _slides(scene, node, between) or _has_toggle(scene, box)


def _slides(scene: Scene, node: Node, between: list[Node]) -> bool:
    """Whether the rest comes into view, as in a carousel or ticker. `between` leads up to the box that cuts it."""
    *inside, box = between
    if any(above.style["animation-name"] != "none" for above in inside):
        return True
    # A slide that is too low for its own text is no carousel's doing.
    if not (_is_cut_sideways(node, _cut_words(node)[0]) or not node.seen_words):
        return False
    named = any(CAROUSEL.search(" ".join(above.classes)) for above in (*inside, box))
    return named or bool(inside and ASKS_FOR_SLIDES.search(scene.treatment.request))


def _has_toggle(scene: Scene, box: Node) -> bool:
    siblings = box.parent.children if box.parent else []
    near = [part for sibling in siblings if 0 <= sibling.index - box.end < 3 for part in sibling.subtree()[:5]]
    return any(
        part.control and part.seen and scene.twin(part) is None and SHOW_MORE.search(part.wording()) for part in near
    )
