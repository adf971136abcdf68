"""A selector, in the CSS or the script, that finds nothing at any viewport."""

import difflib
import re

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.checks.shared.advice import WAITING
from visionqa.engine.checks.shared.unbuilt import unbuilt
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Run, Tried
from visionqa.engine.measure.scene import Scene


@check(DefectType.TECHNICAL_ERROR, order=140, needs=[Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    applied, js = scene.applied, scene.applied.code.js
    if scene[Run].errors or scene[Run].navigated_to:
        return  # the script stopped before it made its elements
    tried = scene.get(Tried) or Tried()
    in_a_state = tried.matched
    for rule in (rule for rule in applied.rules if rule.selector not in in_a_state):
        if not rule.matched and rule.selector not in " ".join(applied.shared.css.split()):  # it may be for a sibling
            # What a script creates on a click cannot be on the page yet.
            if applied.interactive and all(
                word in js for word in re.findall(r"[.#]([\w-]+)", rule.selector)[:1] or ["\0"]
            ):
                continue
            yield unbuilt(rule.selector) if rule.selector in tried.unbuilt else _fault(scene, rule.selector, "CSS")
    for query in applied.queries:
        use = _use(js, query.selector)
        too_soon = not query.found and any(not scene.page.nodes[index].made for index in query.late)
        if too_soon and use == "act":
            description = f"The script looks for {query.selector} before it exists, and does not look again."
            yield Fault(None, description, WAITING.format(query.selector), selector=query.selector, breaks=True)
        if query.matched or query.selector in in_a_state or use == "test" or query.selector in applied.shared.js:
            continue
        if use == "act" or not (scene.remember(_has_acted) or any(other.matched for other in applied.queries)):
            yield _fault(scene, query.selector, "script")
        else:
            yield Remark(
                "unmatched",
                None,
                f"The script looks for {query.selector}, which matches nothing.",
                selector=query.selector,
                everywhere=True,
            )


def _has_acted(scene: Scene) -> bool:
    return any(node.edited for node in scene.page.nodes)


def _use(js: str, selector: str) -> str:
    """Whether the script acts on what it finds, or only tests for it, as a guard or a fallback does."""
    literal = rf"""['"`][.#]?{re.escape(selector.lstrip(".#"))}['"`]"""
    if re.search(rf"(\bif\s*\(\s*!?|!|&&|\|\|)\s*[\w.$]+\(\s*{literal}|{literal}\s*\)\s*(\|\||\?\?|\?[^.]|&&)", js):
        return "test"
    acts = rf"{literal}\s*\)\s*\??\.\s*(?!length|remove\b)\w|waitForElement\(\s*{literal}|\bof\s+[\w.$]+\(\s*{literal}"
    return "act" if re.search(acts, js) else "keep"


def _fault(scene: Scene, selector: str, where: str) -> Fault:
    names = scene.page.names
    unknown = [part for part in re.findall(r"[.#][\w-]+", selector) if part not in names]
    close = difflib.get_close_matches(unknown[0], sorted(names), n=1, cutoff=0.7) if unknown else []
    fix = f"In place of {selector}, the code must name the element that was meant."
    fix += f" The nearest on the page is {selector.replace(unknown[0], close[0])}." if close else ""
    description = f"The {where} selector {selector} matches no element at any viewport; it must match at least one."
    return Fault(None, description, fix, selector=selector, everywhere=True, breaks=True)
