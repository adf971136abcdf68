"""Text that is too small to read, or whose lines or letters run together."""

from itertools import pairwise
from statistics import median_high

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.legibility import LARGE_PX
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, pixels

LEAST_PITCH = 0.95  # from one baseline to the next, in font sizes
LEAST_DISPLAY_PITCH = 0.8  # headlines are set tighter
CAPITAL_HEIGHT = 0.7
LEAST_TRACKING = -0.1
SMALLEST_PX = 9.5


@check(DefectType.SPACING_ISSUE, DefectType.TEXT_UNREADABLE, order=740)
def find(scene: Scene) -> Findings:
    for node in scene.texts:
        yield from _size(scene, node)
        if not node.tilted and not node.carrier:
            yield from _lines(scene, node)
            yield from _letters(scene, node)


def _size(scene: Scene, node: Node) -> Findings:
    size = node.drawn_font_size
    if size >= SMALLEST_PX or node.tag in ("sup", "sub") or len(node.text) < 3:
        return
    if scene.is_new(node, lambda twin: twin.seen_words and twin.drawn_font_size * 0.9 <= size):
        description = f"{name(node)} is drawn at {size:.1f} px; text needs at least {SMALLEST_PX} px."
        fix = f"The text of {selector(node)} must be drawn at {SMALLEST_PX} px or more."
        yield Fault(node, description, fix, scene.cause(node), weight=-size, type=DefectType.TEXT_UNREADABLE)


def _pitch(node: Node) -> float:
    """In reading order and by the median, since columns and a drop cap have baselines of their own."""
    steps = [b.baseline - a.baseline for a, b in pairwise(node.seen_words) if b.baseline - a.baseline > 1]
    return median_high(steps or [1e6]) / (node.drawn_font_size or 1)


def _lines(scene: Scene, node: Node) -> Findings:
    pitch, least = _pitch(node), LEAST_DISPLAY_PITCH if node.font_size >= LARGE_PX else LEAST_PITCH
    if pitch < least and scene.is_new(node, lambda twin: _pitch(twin) < pitch + 0.05):
        description = f"The lines of {name(node)} are {pitch:.2f} of its font size apart; at least {least} is required."
        fix = f"The `line-height` of {selector(node)} must be at least {least} of its font size."
        kind = DefectType.TEXT_UNREADABLE if pitch < CAPITAL_HEIGHT else None  # the letters print over each other
        yield Fault(node, description, fix, scene.cause(node), weight=1 - pitch, type=kind)


def _letters(scene: Scene, node: Node) -> Findings:
    for spacing, least in (("letter-spacing", LEAST_TRACKING), ("word-spacing", LEAST_TRACKING * 2)):
        ems = pixels(node.style[spacing]) / node.font_size
        twin = scene.twin(node)
        if ems < least and (twin is None or twin.style[spacing] != node.style[spacing]):
            description = (
                f"{name(node)} has a {spacing} of {ems:.2f} em, so that it runs together; at least {least} em "
                "is required."
            )
            fix = f"The `{spacing}` of {selector(node)} must be {least} em or more."
            yield Fault(node, description, fix, scene.cause(node))
