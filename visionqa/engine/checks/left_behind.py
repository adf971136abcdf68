"""An icon or badge that stayed where it was when the field or picture under it moved."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector

WAS_INSIDE = 0.9
LEAST_INSIDE = 0.6


@check(DefectType.TEXT_MISALIGNED, order=730)
def find(scene: Scene) -> Findings:
    for node in scene.nodes:
        twin = scene.twin(node)
        if (
            not (twin and node.positioned and node.parent and node.layer < 0)
            or scene.differences(node)
            or scene.rules(node)
        ):
            continue
        for base in node.parent.children:
            old = scene.twin(base)
            if not (old and base.seen and base is not node and (base.tag in ("input", "select", "img"))):
                continue
            inside = node.box.share_inside(base.box)
            if twin.box.share_inside(old.box) >= WAS_INSIDE and inside < LEAST_INSIDE:
                shift = (base.box.y - node.box.y) - (old.box.y - twin.box.y)
                description = (
                    f"{name(node)} sat on {name(base)}, and only {inside:.0%} of it does now; at least "
                    f"{LEAST_INSIDE:.0%} must."
                )
                across = (base.box.right - node.box.right) - (old.box.right - twin.box.right)
                fix = f"Move it along: {selector(node)} {{ translate: {across:.0f}px {shift:.0f}px }}"
                yield Fault(node, description, fix, scene.cause(base))
