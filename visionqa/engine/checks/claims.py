"""The `expect` claims: the goal, measured."""

import json
import re

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Claimed, Claims, Run
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.snapshot import shorten
from visionqa.engine.trial import Claim


@check(DefectType.GOAL_INCOMPLETE, order=230, needs=[Claims, Run], symptom_of=["reverted"], measures_goal=True)
def find(scene: Scene) -> Findings:
    found = scene[Claims]
    for claim, matches, before in zip(scene.treatment.expect, found.claims, found.claimed_before, strict=True):
        if claim.checkpoint and claim.checkpoint != found.checkpoint:
            continue
        anywhere = found.has_steps and not claim.checkpoint  # the element may be one that a step brings out
        seen = [match for match in matches if scene.page.nodes[match.node].seen]
        if claim.visible is False:
            if seen:
                yield _fault(
                    scene,
                    claim,
                    seen[0],
                    "is still visible; `expect` says that it is not",
                    f"Hide it: {claim.selector} {{ display: none }}",
                )
            elif not before and not matches:
                description = (
                    f"`expect` says that {claim.selector} is not visible, but it matches nothing in the control "
                    "either, which proves nothing."
                )
                yield Remark("unconfirmed", None, description, selector=claim.selector, everywhere=True)
        elif not seen:
            # Only `visible: true` asks for every viewport: a page may have its own copy of a button for phones.
            state = "is not visible" if matches else "matches nothing"
            fault = _fault(
                scene,
                claim,
                None,
                f"{state}; `expect` needs a visible element",
                f"Add or show an element that matches {claim.selector}, or correct the selector.",
            )
            fault.everywhere = anywhere or (claim.visible is None and bool(matches) and not claim.checkpoint)
            yield fault
        for match in seen if claim.visible is not False else ():
            yield from _mismatches(scene, claim, match)


def _mismatches(scene: Scene, claim: Claim, match: Claimed) -> Findings:
    if claim.text is not None and not any(_says(text, claim.text) for text in match.texts or [""]):
        actual = shorten(match.texts[0], 100) if match.texts else ""
        yield _fault(
            scene,
            claim,
            match,
            f'says "{actual}"; `expect` requires "{claim.text}"',
            f'Set the text of {claim.selector} to "{claim.text}".',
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
            fix = f"Use {claim.selector} {{ {one.property}: {one.wanted} !important }}"
            fault = _fault(scene, claim, match, f"has {one.property} {one.actual}; `expect` requires {one.wanted}", fix)
            for rule in scene.rules(node := scene.page.nodes[match.node]):
                if any(lost.property.startswith(one.property) for lost in rule.lost):
                    fault.cause = Cause(rule.selector, node, rule)  # which `losing_rule` reports
            yield fault


def _says(text: str, wanted: str) -> bool:
    """The words are there whole: "$9" is not found in "$99" or "$9.50"."""
    wanted = " ".join(wanted.split())
    if not wanted:
        return not text
    start = r"(?<![A-Za-z\d])" * wanted[0].isascii() * wanted[0].isalnum()
    end = r"(?![A-Za-z\d]|[.,]\d)" * wanted[-1].isascii() * wanted[-1].isalnum()
    return re.search(start + re.escape(wanted) + end, text) is not None


def _fault(scene: Scene, claim: Claim, match: Claimed | None, problem: str, fix: str) -> Fault:
    node = scene.page.nodes[match.node] if match else None
    # Each claim is a defect of its own, so that dismissing one leaves the others.
    wanted = claim.model_dump(exclude_defaults=True, exclude={"selector"})
    element = f"{claim.selector} {json.dumps(wanted, sort_keys=True)}"
    cause = Cause(element, node or scene.page.nodes[0])
    return Fault(node, f"{claim.selector} {problem}.", fix, cause, element=element, selector=claim.selector)
