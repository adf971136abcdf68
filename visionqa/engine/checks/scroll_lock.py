"""A page that no longer scrolls, though there is more of it."""

import re

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector

LEAST_PX = 40


@check(DefectType.NOT_CLICKABLE, order=410)
def find(scene: Scene) -> Findings:
    page = scene.page
    if scene.before is None or not scene.before.page.scrolls or page.scrolls or scene.remember(open_dialogs):
        return
    beyond = [
        node
        for node in page.nodes
        if node.drawn
        and (node.words or node.control)
        and node.scroller < 0
        and scene.twin(node)
        and node.box.bottom > page.screen.height + LEAST_PX
    ]
    if not beyond:
        return
    last = max(beyond, key=lambda node: node.box.bottom)
    locks = [above for above in last.lineage() if {"overflow-y", "position"} & scene.differences(above).keys()]
    node = locks[-1] if locks else page.nodes[0]
    description = (
        f"The page no longer scrolls, so {last.box.bottom - page.screen.height:.0f} px of its content cannot be "
        "reached; all of it must be."
    )
    fix = f"The page must scroll whenever no dialog is open, and {selector(node)} may not hold it still."
    if not locks and re.search("wheel|touchmove", scene.applied.code.js):
        fix = "The page's `wheel` and `touchmove` events must not be cancelled with `preventDefault()`."
    yield Fault(node, description, fix, scene.cause(node), box=page.screen)
