"""An editor's approval answers what a later run would leave to a person, as long as that run finds the same."""

from collections.abc import Iterable, Sequence

from experiments.models import Review, VariationRun
from experiments.qa.results import Approval, Iteration, Stop, StopReason
from experiments.reviewing import decisions
from visionqa.engine.findings import Change, Note, Status


def applied(row: VariationRun, found: Iteration) -> Iteration:
    """`found` as a pass if an approval holds for it, and with the reason if there is one that does not."""
    if found.status is not Status.NEEDS_REVIEW:
        return found
    standing = [each for each in decisions.of(row) if each.stands]
    objections = [each.review for each in standing if not each.approves]
    approvals = [each.review for each in standing if each.approves and _is_about(each.review, row, found)]
    if not approvals:
        return found
    for review in approvals:
        if not _obstacle(review, found, objections):
            return _passed(review, found)
    why = _obstacle(approvals[0], found, objections)
    message = f"The code has no defect, but the approval by {approvals[0].name} does not make it a pass: {why}."
    return found.model_copy(update={"stop": Stop(reason=StopReason.NEEDS_REVIEW, message=message)})


def _is_about(review: Review, row: VariationRun, found: Iteration) -> bool:
    is_same_code = review.digest == row.digest_of(found)
    return is_same_code and not review.is_guest and not review.variation_run.basis.changes_to(row.basis)


def _obstacle(review: Review, found: Iteration, objections: Sequence[Review]) -> str:
    if objections:
        return f"the objection by {objections[0].name} is still open"
    if any(note.kind == "cut" for note in found.review):
        return "part of the change was not tried"
    seen = review.variation_run.iterations.get(number=review.iteration or 0).found
    if _gist(seen.changes) != _gist(found.changes):
        return "the changes to the page differ from those that were approved"
    if _gist([*seen.review, *seen.approved_notes]) != _gist(found.review):
        return "the review notes differ from those that were approved"
    return ""


def _gist(findings: Iterable[Change | Note]) -> list[str]:
    """What each is and how large, but not where, since whatever the site adds above it moves it."""
    return sorted(
        each.model_dump_json(exclude={"view", "box", "before", "pushed"})
        + (f"{each.box.width:.0f}x{each.box.height:.0f}" if each.box else "")
        for each in findings
    )


def _passed(review: Review, found: Iteration) -> Iteration:
    day = f"{review.created_at.day} {review.created_at:%b %Y}"
    message = f"Approved by {review.name} on {day}. This run found the same changes and notes, and no defect."
    stop = Stop(reason=StopReason.PASSED, message=message, approval=Approval(review=review.pk, name=review.name))
    reasoning = f"{found.reasoning} {message}" if found.judged else message
    return found.model_copy(
        update={
            "status": Status.PASS,
            "stop": stop,
            "reasoning": reasoning,
            "review": [],
            "approved_notes": found.review,
        }
    )
