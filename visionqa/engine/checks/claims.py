"""The `expect` claims: the goal, measured."""

import difflib
import json
import re

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Claimed, Claims, Journey, Run
from visionqa.engine.measure.order import as_seen
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.snapshot import shorten
from visionqa.engine.measure.tracking import times
from visionqa.engine.trial import Claim


@check(DefectType.GOAL_INCOMPLETE, order=230, needs=[Claims, Run], symptom_of=["reverted"], measures_goal=True)
def find(scene: Scene) -> Findings:
    found = scene[Claims]
    for number, claim in enumerate(scene.treatment.expect):
        matches = found.claims[number]
        if claim.says_gone and not matches and not found.claimed_before[number]:
            yield _doubt(
                claim,
                f"`expect` says that {claim.selector} is not visible, but it matches nothing in the control "
                "either, which proves nothing.",
            )
        elif not _is_tested(scene, claim):
            if not _ends_early(scene):  # which is reported with its cause
                yield _doubt(claim, f"The claim about {claim.selector or claim.event} was not reached at any viewport.")
        elif claim.event:
            yield from _event(scene, claim)
        else:
            yield from _elements(scene, claim, number)


def _ends_early(scene: Scene) -> bool:
    journey = scene.get(Journey)
    return journey is not None and bool(journey.failed_step or journey.walks[1].ended_at)


def _is_tested(scene: Scene, claim: Claim) -> bool:
    found = scene[Claims]
    if not claim.is_for(found.viewport) or claim.checkpoint not in ("", found.checkpoint):
        return False
    if claim.event and not claim.checkpoint and (not scene.get(Journey) or _ends_early(scene)):
        return False  # it is counted where the steps end
    if claim.viewports or claim.says_gone:
        return True
    # What is meant for other viewports, or comes of a step that is, need not be here.
    excused = any(
        other.selector == claim.selector and other.viewports and other.excuses_absence(found.viewport)
        for other in scene.treatment.expect
    )
    is_there = any(scene.page.nodes[match.node].seen for match in found.claims[scene.treatment.expect.index(claim)])
    return is_there or not (found.follows_skip or (excused and claim.selector and not claim.visible))


def _event(scene: Scene, claim: Claim) -> Findings:
    fired = scene[Claims].fired
    count = fired.get(claim.event, 0)
    if count == claim.times or (claim.times is None and count):
        return
    wanted = "at least once" if claim.times is None else times(claim.times)
    problem = f'The event "{claim.event}" fires {times(count)} along the steps; `expect` requires it {wanted}'
    fix = f"It must be sent under that name {wanted}, by something that a step uses."
    if not count and (close := difflib.get_close_matches(claim.event, fired, n=1)):
        problem += f'. "{close[0]}" does fire'
    yield _fault(scene, claim, None, problem, fix)


def _elements(scene: Scene, claim: Claim, number: int) -> Findings:
    found = scene[Claims]
    matches = found.claims[number]
    seen = [match for match in matches if scene.page.nodes[match.node].seen]
    if claim.says_gone:
        if seen:
            fix = f"Nothing that matches {claim.selector} may show here."
            yield _fault(scene, claim, seen[0], "is still visible; `expect` says that it is not", fix)
        return
    if claim.in_view is not None:
        shown, in_view = found.on_screen[number]
        if claim.in_view and not 0 < shown == in_view:
            fix = f"{claim.selector} must be on the screen at this point."
            yield _absence(scene, claim, "is not in view; `expect` says that it is", fix, at_each_viewport=True)
            return
        if not claim.in_view and in_view:
            yield _fault(
                scene, claim, None, "is in view; `expect` says that it is not", "It must not be on the screen yet."
            )
        needs_more = claim.visible or claim.style or claim.text or claim.count or claim.order or claim.attribute
        if matches and not needs_more:
            return
    if not seen:
        state = "is not visible" if matches else "matches nothing"
        fix = f"A visible element must match {claim.selector}: either the code or the claim's selector is wrong."
        # Only some claims ask for every viewport: a page may have its own copy of a button for phones.
        is_strict = bool(claim.visible or claim.count or claim.order or claim.viewports)
        fault = _absence(scene, claim, f"{state}; `expect` needs a visible element", fix, at_each_viewport=is_strict)
        fault.everywhere |= not is_strict and bool(matches) and not claim.checkpoint
        yield fault
        return
    if claim.count not in (None, len(seen)):
        problem = f"matches {len(seen)} visible element{'s' * (len(seen) > 1)}; `expect` requires {claim.count}"
        yield _fault(scene, claim, seen[0], problem, f"Exactly {claim.count} of {claim.selector} must show.")
    if claim.order and (actual := _order(scene, claim, seen)) != claim.order:
        problem = f"is seen in the order {', '.join(actual) or '(none of these)'}; `expect` requires "
        fix = "They must be seen in that order at this viewport. CSS `order` counts only in a flex box or a grid."
        yield _fault(scene, claim, seen[0], problem + ", ".join(claim.order), fix)
    for match in seen:
        yield from _mismatches(scene, claim, match)


def _absence(scene: Scene, claim: Claim, problem: str, fix: str, *, at_each_viewport: bool) -> Fault:
    """With steps, the element may be one that a step brings out, so one checkpoint that has it will do."""
    found, fault = scene[Claims], _fault(scene, claim, None, problem, fix)
    fault.everywhere = found.has_steps and not claim.checkpoint

    def has_a_say(other: Scene) -> bool:
        if not at_each_viewport:
            return _is_tested(other, claim)
        # Where a step was not for this viewport, what it brings out is not either.
        is_excused = other[Claims].follows_skip and not claim.viewports
        return other[Claims].viewport == found.viewport and (is_excused or _is_tested(other, claim))

    fault.among = has_a_say
    return fault


def _order(scene: Scene, claim: Claim, seen: list[Claimed]) -> list[str]:
    """Each element goes by the listed text that it says first. Those that say none are left out."""
    names = {}
    for match in seen:
        places = [
            (found.start(), -len(wanted), wanted)
            for wanted in claim.order
            for text in match.texts
            if (found := _find_words(text, wanted))
        ]
        if places:
            names[scene.page.nodes[match.node]] = min(places)[2]
    return [names[node] for node in as_seen(names)]


def _mismatches(scene: Scene, claim: Claim, match: Claimed) -> Findings:
    if claim.text is not None and not any(_says(text, claim.text) for text in match.texts or [""]):
        actual = shorten(match.texts[0], 100) if match.texts else ""
        yield _fault(
            scene,
            claim,
            match,
            f'says "{actual}"; `expect` requires "{claim.text}"',
            f'Each visible {claim.selector} must say "{claim.text}" somewhere in it, and keep all else that it holds. '
            "If that is meant for only some of them, the claim's selector is too wide.",
        )
    for name, value in match.wrong_attributes.items():
        has = f"has no {name}" if value is None else f'has {name}="{shorten(value, 100)}"'
        wanted = f'{name}="{claim.attribute[name]}"'
        yield _fault(
            scene,
            claim,
            match,
            f"{has}; `expect` requires {wanted}",
            f"Each visible {claim.selector} must have {wanted}.",
        )
    for one in match.mismatches:
        if one.actual is None:
            yield _fault(
                scene,
                claim,
                match,
                f"cannot have `{one.property}: {one.wanted}`, which is not valid CSS",
                "Correct that line of `expect`.",
            )
        else:
            fix = f"Each visible {claim.selector} must end up with `{one.property}: {one.wanted}`."
            fault = _fault(scene, claim, match, f"has {one.property} {one.actual}; `expect` requires {one.wanted}", fix)
            for rule in scene.rules(node := scene.page.nodes[match.node]):
                if any(lost.property.startswith(one.property) for lost in rule.lost):
                    fault.cause = Cause(rule.selector, node, rule)  # which `losing_rule` reports
            yield fault


def _says(text: str, wanted: str) -> bool:
    return _find_words(text, wanted) is not None


def _find_words(text: str, wanted: str) -> re.Match[str] | None:
    """The words are there whole: "$9" is not found in "$99" or "$9.50"."""
    wanted = " ".join(wanted.split())
    if not wanted:
        return re.fullmatch("", text)
    start = r"(?<![A-Za-z\d])" * wanted[0].isascii() * wanted[0].isalnum()
    end = r"(?![A-Za-z\d]|[.,]\d)" * wanted[-1].isascii() * wanted[-1].isalnum()
    return re.search(start + re.escape(wanted) + end, text)


def _name(claim: Claim) -> str:
    """Each claim is a defect of its own, so that dismissing one leaves the others."""
    wanted = claim.model_dump(exclude_defaults=True, exclude={"selector"})
    return f"{claim.selector} {json.dumps(wanted, sort_keys=True)}"


def _doubt(claim: Claim, description: str) -> Remark:
    return Remark("unconfirmed", None, description, selector=claim.selector, everywhere=True, element=_name(claim))


def _fault(scene: Scene, claim: Claim, match: Claimed | None, problem: str, fix: str) -> Fault:
    node, element = scene.page.nodes[match.node] if match else None, _name(claim)
    cause = Cause(element, node or scene.page.nodes[0])
    return Fault(node, f"{claim.selector} {problem}.".lstrip(), fix, cause, element=element, selector=claim.selector)
