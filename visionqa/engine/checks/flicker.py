"""The original showing for long enough to be seen before the variation replaces it."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import FirstView
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name

MOST_MS = 200
MOST_MS_WITH_A_SHIFT = 100
MOST_SHIFT = 0.1  # the limit of a good Cumulative Layout Shift


@check(DefectType.FLICKER, order=830, needs=[FirstView])
def find(scene: Scene) -> Findings:
    flicker, shift = scene[FirstView].flicker, scene[FirstView].layout_shift
    node = scene.page.node(flicker.node) if flicker else None
    allowed = MOST_MS_WITH_A_SHIFT if shift > MOST_SHIFT else MOST_MS
    if flicker and node and flicker.ms > allowed:
        description = (
            f"The original was painted for {flicker.ms:.0f} ms before the variation changed {name(node)}, "
            f"adding a layout shift of {shift:.2f}; at most {allowed} ms is allowed."
        )
        fix = (
            "The change must be there when the element is first painted. CSS is, and so is `waitForElement`; a timer "
            "or the page's load comes too late."
        )
        yield Fault(node, description, fix)
