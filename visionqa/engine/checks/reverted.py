"""A change that the script made and the page then undid, as an app does when it renders again or hydrates."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, FirstView
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name

FIX = (
    "The change must outlast each render. CSS does, and so does a MutationObserver that writes only when the value "
    "differs."
)


@check(DefectType.GOAL_INCOMPLETE, order=210, needs=[ControlView, FirstView], explains_no_change=True)
def find(scene: Scene) -> Findings:
    for undone in scene[FirstView].undone:
        node = scene.page.node(undone.node)
        if node and node.seen:
            what = (
                f"addition to {name(node)}" if undone.what == "addition" else f"change to {name(node)} ({undone.what})"
            )
            description = f"The {what} was applied, then reverted when the page rendered again; it must last."
            yield Fault(node, description, FIX, Cause("reverted", node), breaks=not scene.remember(list_changes))
