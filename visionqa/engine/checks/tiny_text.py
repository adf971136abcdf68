"""Text too small to read."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector

LEAST_PX = 9.5
SHRUNK = 0.9  # of the control's size


@check(DefectType.TEXT_UNREADABLE, order=560)
def find(scene: Scene) -> Findings:
    for node in scene.texts:
        size, twin = node.drawn_font_size, scene.twin(node)
        if size >= LEAST_PX or node.tag in ("sup", "sub") or len(node.text) < 3:
            continue
        if twin is None or not twin.seen_words or size < twin.drawn_font_size * SHRUNK:
            description = f"{name(node)} is drawn at {size:.1f} px; text needs at least {LEAST_PX} px."
            fix = f"Use {selector(node)} {{ font-size: {12 / node.scale:.0f}px }}"
            yield Fault(node, description, fix, scene.cause(node), weight=-size)
