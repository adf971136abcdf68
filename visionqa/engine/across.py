"""What only a comparison of the engines shows."""

from collections import defaultdict

from visionqa.engine.assembly import Journey, placed
from visionqa.engine.browser.interface import Ability
from visionqa.engine.findings import Note, Untried
from visionqa.engine.measure.artifacts import Run
from visionqa.engine.trial import Inspection
from visionqa.engine.viewports import BROWSERS, browser_names

BESIDE_THE_POINT = Ability.PAUSED_ANIMATIONS, Ability.WAITING  # no experiment is checked the less without them


def excuse_unsupported_css(inspection: Inspection, journeys: list[Journey]) -> None:
    """CSS that another engine reads is no slip. If a page suffers without it, the other checks find that."""
    dropped = {journey: journey.scenes[0][Run].dropped_css for journey in journeys if journey.scenes}
    told = set()
    for journey, own in dropped.items():
        browser = journey.baseline.load.course.browser
        for selector, problem in own:
            if all((selector, problem) in other for other in dropped.values()):
                continue
            journey.baseline.read_elsewhere.add((selector, problem))
            if (browser, selector, problem) not in told:
                told.add((browser, selector, problem))
                words = f"{BROWSERS[browser]} drops CSS in `{selector}` that another engine reads: {problem} there."
                view = journey.baseline.view(0, journey.scenes[0].after)
                inspection.advice += placed([Note(kind="unsupported", selector=selector, description=words)], view)


def add_engines(inspection: Inspection, journeys: list[Journey]) -> None:
    """Says which were used, what each cannot do, and which of them show each defect."""
    lacks = {journey.baseline.load.course.browser: journey.baseline.load.lacks for journey in journeys}
    inspection.coverage.browsers = list(lacks)
    inspection.coverage.untried += [
        Untried(what=ability.value, reason=f"we cannot do that in {BROWSERS[browser]}")
        for browser, abilities in lacks.items()
        for ability in abilities
        if ability not in BESIDE_THE_POINT
    ]
    # Not by identity, since each engine words an exception in its own way.
    showing: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for defect in inspection.defects:
        showing[defect.type, defect.selector].add(defect.browser)
    for defect in inspection.defects:
        if len(seen_in := showing[defect.type, defect.selector]) < len(lacks):
            defect.description = f"Seen only in {browser_names(seen_in)}. {defect.description}"
