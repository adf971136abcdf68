"""Syntax errors, and exceptions that the control does not throw."""

import re

from visionqa.engine import blocklist
from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.checks.shared.advice import WAITING
from visionqa.engine.checks.shared.blocked import blocked_source
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import shorten


@check(DefectType.TECHNICAL_ERROR, order=110, needs=[Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    missed = {query.selector: query.matched for query in scene.applied.queries if not query.found}
    for message, error in {error.message: error for error in scene[Run].errors}.items():
        if "Failed to fetch" in message and any(
            blocklist.matches(url, blocklist.ANALYTICS) for url in scene.network.blocked
        ):
            continue  # a beacon that we blocked
        if source := blocked_source(scene, message):
            yield Remark(
                "blocked",
                None,
                f'"{message}" follows from {source}, which we blocked, so the code could not be checked in full.',
            )
            continue
        selector = list(missed)[-1] if missed and re.search("null|undefined|not of type", message) else ""
        if error.line is None:
            description = f'With the variation, the page throws "{message}"; the control does not.'
            fix = "The elements and globals that the page's own scripts use must still be there, if only hidden."
        else:
            place, line = _source(scene, error.line)
            description = f'The script throws "{message}" at {place}: {line}'
            fix = f"The script must do its work at {place} without throwing. Catching the error is not enough."
        if selector and scene[Run].ran_elsewhere:
            note = (
                f"Along the steps, on {scene.page.url}: {description} That is harmless if the test does not run "
                "on that page."
            )
            yield Remark("other-page", None, note, selector=selector)
            continue
        if selector and not missed[selector]:
            description += f" Nothing on the page matches {selector}."
            fix = f"In place of {selector}, the script must name the element that was meant."
        elif selector:
            description += f" It runs before {selector} exists."
            fix = WAITING.format(selector)
        yield Fault(None, description, fix, selector=selector, breaks=True)


def _source(scene: Scene, number: int) -> tuple[str, str]:
    lines, shared = scene.applied.code.js.splitlines(), len(scene.applied.shared.js.splitlines())
    place = f"line {number} of the shared script" if number <= shared else f"line {number - shared}"
    return place, shorten(lines[min(number, len(lines)) - 1].strip().removeprefix(";"), 120) if lines else ""
