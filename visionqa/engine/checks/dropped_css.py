"""CSS that the browser cannot read, and so drops without a word."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.scene import Cause, Scene


@check(DefectType.TECHNICAL_ERROR, order=130, needs=[Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    for selector, problem in scene[Run].dropped_css:
        styled = [index for rule in scene.applied.rules if rule.selector == selector for index in rule.nodes]
        node = scene.page.node(styled[0] if styled else -1)
        description = f"The browser drops CSS{f' in `{selector}`' if selector else ''}: {problem}."
        fix = "It must be valid CSS, in its spelling, units, semicolons and braces."
        cause = Cause((selector, problem), node or scene.page.nodes[0])
        yield Fault(None, description, fix, cause, box=node.box if node else None, selector=selector, breaks=True)
