"""New text that shows a slip in the script: a missing value, or markup that was set as text."""

import re

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name

NO_VALUE = re.compile(r"\bundefined\b|\bNaN\b|\[object \w+\]|\bInvalid Date\b|\$\{[\w.]+\}")
MARKUP = re.compile(
    r"</(b|i|u|s|a|p|em|strong|span|div|small|sup|del)>|<br ?/?>|&(amp|nbsp|mdash|ndash|rarr|euro|#\d+);"
)


@check(DefectType.TECHNICAL_ERROR, order=160, explains_no_change=True)
def find(scene: Scene) -> Findings:
    for node in scene.texts:
        twin = scene.twins.get(node)
        if (twin and twin.text == node.text) or any(above.tag in ("code", "pre") for above in node.lineage()):
            continue
        for pattern, fix in (
            (NO_VALUE, "Work the value out from something that the page has, and check it before writing it."),
            (MARKUP, "Insert markup with `insertAdjacentHTML`; `textContent` shows it as it is."),
        ):
            found = pattern.search(node.text)
            if found and found[0] not in (twin.text if twin else "") and found[0] not in scene.treatment.request:
                description = f'{name(node)} shows "{found[0]}" to visitors.'
                yield Fault(node, description, fix, Cause(found[0], node))
