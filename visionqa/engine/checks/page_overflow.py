"""A page that scrolls sideways, or further sideways than before."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.advice import fitting
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name
from visionqa.engine.measure.snapshot import Node

MOST_PX = 8
MOST_PX_WITHOUT_A_CONTROL = 40


@check(DefectType.LAYOUT_BROKEN, order=610, needs=[])
def find(scene: Scene) -> Findings:
    page = scene.page
    before = scene.before.page.sideways if scene.before else 0
    allowed = before + (MOST_PX if scene.before else MOST_PX_WITHOUT_A_CONTROL)
    if page.sideways < allowed:
        return
    frame = page.nodes[page.main_scroller].box if page.main_scroller >= 0 else page.screen
    sticking_out = [
        node
        for node in page.nodes
        if node.style
        and node.layer < 0
        and node.scroller in (-1, page.main_scroller)
        and _beyond(node, frame) > before + 1
    ]
    if sticking_out and all(map(scene.is_noise, sticking_out)):
        return
    changed = [node for node in sticking_out if scene.cause(node)]
    culprit = max(changed or sticking_out, key=lambda node: round(_beyond(node, frame)), default=None)
    cause = scene.cause(culprit) if culprit else None
    # An element that was only pushed out is less use to name than the one that pushed it.
    node = cause.node if cause and cause.node.tag not in ("html", "body") else culprit or page.nodes[0]
    description = (
        f"{name(node)} makes the page scroll sideways by {page.sideways:.0f} px on a screen "
        f"{page.screen.width:.0f} px wide; "
        + (
            f"the control scrolls by {before:.0f} px, and under {MOST_PX} px more is allowed."
            if scene.before
            else "it should not scroll sideways."
        )
    )
    yield Fault(node, description, fitting(node), cause, weight=1e9)


def _beyond(node: Node, frame: Box) -> float:
    box = Box.around([node.box, *(word.box for word in node.words)]).intersection(node.clip)
    if not box.height or not box.width:
        return 0
    return frame.x - box.x if node.page.screen.x > 0 else box.right - frame.right
