"""Gathers what each view says of the code into claims that hold at every page, viewport and checkpoint."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from visionqa.engine.assembly import Journey
from visionqa.engine.browser.values import viewport_text
from visionqa.engine.measure.artifacts import Claims, OwnStop
from visionqa.engine.measure.describing import Described, describe
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.tracking import UNSTEADY
from visionqa.engine.trial import Claim, Inspection, Removal
from visionqa.engine.viewports import Viewport

MOST_CLAIMS = 50  # that one `expect` may have


@dataclass
class _Suggestion:
    claim: Claim
    removal: str = ""
    viewports: list[Viewport] = field(default_factory=list)


def add_suggestions(inspection: Inspection, pages: list[list[Journey]]) -> None:
    first, *others = map(_of_page, pages)
    kept = [one for key, one in first.items() if all(key in other for other in others)]
    kept = sorted(kept, key=lambda one: not one.removal)[:MOST_CLAIMS]
    inspection.suggested_expect = [one.claim.model_dump(exclude_defaults=True) for one in kept]
    removals = {one.claim.selector: one.removal for one in kept if one.removal}
    inspection.suggested_removals = [Removal(selector=name, description=words) for name, words in removals.items()]


def _of_page(journeys: list[Journey]) -> dict[str, _Suggestion]:
    found: dict[str, _Suggestion] = {}
    for journey in journeys:
        for said in _of_journey(journey):
            suggestion = found.setdefault(said.claim.model_dump_json(), _Suggestion(said.claim, said.removal))
            suggestion.viewports.append(journey.baseline.load.course.viewport)
    suggestions: list[_Suggestion] = []
    for one in found.values():
        elsewhere = [each for each in journeys if each.baseline.load.course.viewport not in one.viewports]
        if elsewhere:
            one.claim = one.claim.model_copy(update={"viewports": _names(one.viewports)})
        suggestions += [one, *_absences(one.claim, journeys, elsewhere)]
    return {one.claim.model_dump_json(): one for one in suggestions}


def _absences(claim: Claim, journeys: list[Journey], elsewhere: list[Journey]) -> Iterator[_Suggestion]:
    """What is added only for some viewports is meant to be absent from the others."""
    described = (one for journey in journeys for one in journey.scenes[0].remember(describe))
    added = next((one.node for one in described if one.is_new and one.claim.selector == claim.selector), None)
    if added is None or (added.parent and added.parent.made):
        return
    without = [
        journey.baseline.load.course.viewport
        for journey in elsewhere
        if not any(node.tag == added.tag and node.made for one in (*journey.scenes, *journey.own) for node in one.nodes)
    ]
    if without and claim.selector[0] in "#." and " " not in claim.selector:
        yield _Suggestion(Claim(selector=claim.selector, visible=False, viewports=_names(without)))


def _of_journey(journey: Journey) -> Iterator[Described]:
    """A claim with no checkpoint must hold at all of them, so one that stops holding is tied to its own."""
    scenes, told = [*journey.scenes, *journey.own], set()
    for scene in scenes:
        for one in scene.remember(describe):
            if (key := one.claim.model_dump_json()) in told:
                continue
            if checkpoint := scene[Claims].checkpoint:
                one = one._replace(claim=one.claim.model_copy(update={"checkpoint": checkpoint}))
            elif not all(_still_holds(one, later) for later in scenes[1:]):
                continue
            told.add(key)
            yield one
    last = scenes[-1]
    for name, count in last[Claims].fired.items():
        is_telling = name not in journey.baseline.load.fired and not UNSTEADY.search(name)
        if is_telling and count == 1:  # more may be a listener that was added twice
            yield Described(Claim(event=name, times=1), last.page.nodes[0])


def _still_holds(one: Described, later: Scene) -> bool:
    if any(other.claim == one.claim for other in later.remember(describe)):
        return True
    if later.get(OwnStop):  # which describes only what was added
        now = next((node for node in later.nodes if node.key == one.node.key), None)
        looks = {name: now.style.get(name) for name in one.claim.style} if now else {}
        if now and not one.removal:
            return now.wording() == one.node.wording() and looks == one.claim.style
    return not any(node.compound == one.node.compound and selector(node) == one.claim.selector for node in later.nodes)


def _names(viewports: list[Viewport]) -> list[str]:
    return list(dict.fromkeys(map(viewport_text, viewports)))
