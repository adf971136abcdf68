"""A bar that stays on the screen in the control, or that the code pins, and that scrolls away."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, State
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

PINNED = ("fixed", "sticky")
LEAST_PX = 100  # that it has moved up with the page


@check(DefectType.LAYOUT_BROKEN, order=600, needs=[ControlView, State], explains_no_change=True)
def find(scene: Scene) -> Findings:
    if scene[State].attempt.verb != "scroll":
        return
    at_rest = {node.key: node for node in scene[State].base.page.nodes if node.seen}
    for node in scene.page.nodes:
        if not (node.drawn and node.key in at_rest and (node.extent or at_rest[node.key].extent)):
            continue
        twin, position = scene.twins.get(node), node.style["position"]
        was_pinned = twin is not None and twin.style.get("position") in PINNED
        if was_pinned and twin and twin.box.share_inside(scene.page.screen) > 0.5:
            has_left = abs(twin.box.y - node.box.y) > LEAST_PX and node.box.share_inside(scene.page.screen) < 1
            if has_left and not _is_unpinned_on_purpose(scene, node):
                yield _fault(scene, node, "stays on the screen in the control")
        elif not was_pinned and position in PINNED and "position" in scene.declared(node):
            # One with no offset at all has most likely had its `top` forgotten.
            is_for_the_top = position == "fixed" or not node.style["inset"].startswith("auto ")
            if (
                node.box.y < -LEAST_PX
                and is_for_the_top
                and node.box.height < scene.page.screen.height
                and at_rest[node.key].box.y >= 0
            ):
                yield _fault(scene, node, f"has `position: {position}`")


def _is_unpinned_on_purpose(scene: Scene, node: Node) -> bool:
    """`relative` is as often set only to hold a badge or a `z-index`."""
    declared = scene.declared(node)
    return (
        "position" in declared
        and node.style["position"] not in PINNED
        and (node.style["position"] != "relative" or declared <= {"position", "inset"})
    )


def _fault(scene: Scene, node: Node, why: str) -> Fault:
    holder = next((above for above in node.lineage() if above is not node and scene.differences(above)), None)
    blame = f", such as {selector(holder)}," if holder else ""
    fix = f"It must stay pinned: nothing around it{blame} may have `overflow`, `transform` or `filter`."
    return Fault(
        node,
        f"{name(node)} {why}, and scrolls away.",
        fix,
        scene.cause(node),
        box=scene.page.screen._replace(height=80),
    )
