"""Observers that set each other, or themselves, off without end. The page's script stops them so that we can go on."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name


@check(DefectType.TECHNICAL_ERROR, order=120, needs=[Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    if found := scene[Run].runaway:
        node = scene.page.node(found.node)
        description = (
            f"A MutationObserver ran {found.calls:,} times over {name(node) if node else 'the page'} without "
            "coming to rest, "
            "which freezes a visitor's tab."
        )
        fix = (
            "The observer must come to rest: it may write only when the value differs, and may not fight one of the "
            "page's own that undoes the change."
        )
        yield Fault(node, description, fix, breaks=True)
