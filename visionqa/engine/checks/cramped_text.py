"""Lines or letters that run together, and text pressed against the edge of its box."""

from itertools import pairwise
from statistics import median_high

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, pixels, sides

LEAST_PITCH = 0.95  # from one baseline to the next, in font sizes
LEAST_DISPLAY_PITCH = 0.8  # headlines are set tighter
DISPLAY_PX = 24
LEAST_TRACKING = -0.1
LEAST_INSET_PX = 2
FORMER_INSET_PX = 6
COMFORTABLE_INSET_PX = 12.0


@check(DefectType.SPACING_ISSUE, order=740)
def find(scene: Scene) -> Findings:
    for node in scene.texts:
        if not node.tilted and not node.carrier:
            yield from _lines(scene, node)
            yield from _letters(scene, node)
    for node in scene.nodes:
        yield from _edge(scene, node)
    yield from _run_together(scene)


def _pitch(node: Node) -> float:
    """In reading order and by the median, since columns and a drop cap have baselines of their own."""
    steps = [b.baseline - a.baseline for a, b in pairwise(node.seen_words) if b.baseline - a.baseline > 1]
    return median_high(steps or [1e6]) / (node.drawn_font_size or 1)


def _lines(scene: Scene, node: Node) -> Findings:
    pitch, least = _pitch(node), LEAST_DISPLAY_PITCH if node.font_size >= DISPLAY_PX else LEAST_PITCH
    if pitch < least and scene.is_new(node, lambda twin: _pitch(twin) < pitch + 0.05):
        wanted = "1.1" if node.font_size >= DISPLAY_PX else "1.3"
        description = f"The lines of {name(node)} are {pitch:.2f} of its font size apart; at least {least} is required."
        fault = Fault(
            node, description, f"Use {selector(node)} {{ line-height: {wanted} }}", scene.cause(node), weight=1 - pitch
        )
        fault.repair = {} if scene.sets(node, "line-height") else {"line-height": wanted}
        yield fault


def _letters(scene: Scene, node: Node) -> Findings:
    for spacing, least in (("letter-spacing", LEAST_TRACKING), ("word-spacing", LEAST_TRACKING * 2)):
        ems = pixels(node.style[spacing]) / node.font_size
        twin = scene.twin(node)
        if ems < least and (twin is None or twin.style[spacing] != node.style[spacing]):
            description = (
                f"{name(node)} has a {spacing} of {ems:.2f} em, so that it runs together; at least {least} em "
                "is required."
            )
            yield Fault(node, description, f"Use {selector(node)} {{ {spacing}: normal }}", scene.cause(node))


def _run_together(scene: Scene) -> Findings:
    """Neighbours on one line, such as cells or links, with nothing left between them."""
    texts = [node for node in scene.texts if not (node.carrier or node.tilted)]
    starts = BoxIndex((word.box, (node, word)) for node in texts for word in node.seen_words)
    for node in texts:
        cause = scene.cause(node)
        for word in node.seen_words if cause else ():
            for box, (other, next_word) in starts.touching(word.box.grown(LEAST_INSET_PX - 0.5)):
                gap = max(box.x - word.box.right, word.box.x - box.right)
                if (
                    other is node
                    or abs(next_word.baseline - word.baseline) > 2
                    or gap < -2
                    or min(len(word.text), len(next_word.text)) < 3
                ):
                    continue
                beside = node.block is other.block or node.block.box.intersection(other.block.box).width <= 1
                if beside and other.layer == node.layer and _were_apart(scene.twin(node), scene.twin(other)):
                    description = (
                        f"{name(node)} and {name(other)} run together, {max(gap, 0):.0f} px apart; at least "
                        f"{LEAST_INSET_PX} px is required."
                    )
                    fix = (
                        "Put space between them: "
                        f"{selector(node.block if node.block is not other.block else node)} "
                        f"{{ padding-inline: 8px }}"
                    )
                    yield Fault(node, description, fix, cause)


def _were_apart(first: Node | None, second: Node | None) -> bool:
    if not (first and second and first.seen_words and second.seen_words):
        return False
    return not any(
        a.box.grown(3).intersection(b.box).area for a in first.seen_words[:50] for b in second.seen_words[:50]
    )


def _inset(node: Node) -> float | None:
    """The room between a box's text and its nearer side."""
    if not (node.framed and node.drawn) or node.style["display"] == "inline":
        return None
    words = [
        word.box
        for part in node.subtree()[:100]
        if not (part.carrier or (part.block.positioned and part.block is not node))
        for word in part.seen_words
    ]
    text = Box.around(words) if words else None
    return min(text.x - node.box.x, node.box.right - text.right) if text else None


def _edge(scene: Scene, node: Node) -> Findings:
    if not node.framed:
        return
    twin = scene.twin(node)
    if twin is None:
        wanted = COMFORTABLE_INSET_PX if node.made and _is_bordered_panel(node) else None
    else:
        repadded = any("padding" in scene.differences(part) for part in (node, *node.children))
        wanted = _inset(twin) if repadded else None
    if wanted is None or wanted < FORMER_INSET_PX or (now := _inset(node)) is None:
        return
    if -3 <= now < LEAST_INSET_PX:
        formerly = f", where it was {wanted:.0f} px" if twin else ""
        description = (
            f"The text of {name(node)} is {max(now, 0):.0f} px from the edge of its box{formerly}; at least "
            f"{LEAST_INSET_PX} px is required."
        )
        fix = f"Use {selector(node)} {{ padding-inline: {min(wanted, COMFORTABLE_INSET_PX):.0f}px }}"
        yield Fault(node, description, fix, scene.cause(node))


def _is_bordered_panel(node: Node) -> bool:
    """A new box has no past to go by, so only one counts whose lines of text run along a border."""
    lines = {round(word.baseline) for part in node.subtree()[:100] for word in part.seen_words}
    return min(sides(node.style["border-width"])) > 0 and len(lines) > 1
