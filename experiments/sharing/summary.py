"""A variation's outcome in plain lines, for a terminal or a CI report."""

from collections.abc import Iterator
from itertools import groupby

from experiments.qa.established import NOT_JUDGED
from experiments.qa.results import Iteration, Outcome
from experiments.reviewing.evidence import Finding, defects_of, notes_of
from visionqa.engine.findings import Defect, Placed


def headline(outcome: Outcome) -> str:
    if not outcome.repaired:
        return outcome.status.value
    submitted = f"; {outcome.submitted_status.value} as submitted" if outcome.submitted_status else ""
    return f"{outcome.status.value} with the repaired code{submitted}"


def details(outcome: Outcome) -> Iterator[str]:
    best = outcome.best
    if best:
        yield from _findings(outcome.iterations[0])
    if best and best.author != "user":
        yield f"The code of iteration {best.number}:"
        yield from (f"  {line}" for line in [*best.code.css.splitlines(), *best.code.js.splitlines()])
    if best and outcome.repaired and (left := list(_findings(best))):
        yield "Left with that code:"
        yield from left
    if best:
        yield from best.tried.lines()
    yield from (f"Holds: {claim}" for claim in outcome.claims_held)
    yield outcome.stop.message + f" {NOT_JUDGED}" * bool(outcome.claims_held)


def _findings(iteration: Iteration) -> Iterator[str]:
    for _, alike in groupby(defects_of(iteration), key=lambda finding: finding.first.cause or id(finding)):
        findings = list(alike)
        fixes = {finding.first.suggested_fix for finding in findings}
        for finding in findings:
            yield from _defect(finding)
            if len(fixes) > 1 and finding.first.suggested_fix:
                yield f"  Fix: {finding.first.suggested_fix}"
        if cause := findings[0].first.cause:
            yield f"  Cause{f' of these {len(findings)}' * (len(findings) > 1)}: `{cause.quoted}` at {cause.place}"
        yield from (f"  Fix: {fix}" for fix in fixes if fix and len(fixes) == 1)
    for note in notes_of(iteration):
        yield f"To review: {_described(note.first)}" + f" ({note.first.state})" * bool(note.first.state)
    yield from (f"Not checked: {cut}" for cut in iteration.cuts)


def _defect(finding: Finding[Defect]) -> Iterator[str]:
    defect = finding.first
    places = "; ".join(", ".join(names) for names in (finding.viewports, finding.where, finding.states) if names)
    heading = ["Dismissed:" if defect.dismissed else "", defect.type.value, places and f"({places})"]
    yield f"{' '.join(filter(None, heading))}: {_described(defect)}"
    if len(defect.steps) > 1:  # one step is what the state says
        yield f"  To reproduce: {' → '.join(defect.steps)}"


def _described(item: Placed) -> str:
    return item.description if item.selector in item.description else f"{item.selector}: {item.description}"
