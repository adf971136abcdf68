"""Which of the decisions on a variation stand, and whether they settle it. Nobody's word covers another's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from experiments.models import Experiment, Review, Variation, VariationRun
from experiments.reviewing import basis
from visionqa.engine.findings import Status


@dataclass
class Decision:
    """An approval or an objection, beside the verdict of `row`."""

    review: Review
    row: VariationRun | None = None
    is_replaced: bool = False  # by a later decision

    def __str__(self) -> str:
        review = self.review
        if review.has_lapsed:
            return f"{review}, lapsed: {basis.listed(review.lapsed_by)} changed"
        if review.answer:
            return f"{review}, answered by {review.answer.name}"
        if self.is_replaced:
            return f"{review}, since replaced"
        if not self.is_on_this_verdict:
            return f"{review}, on another verdict"
        if review.is_for_own_code:
            return str(review)
        elsewhere = " of another run" if self.row and self.row != review.variation_run else ""
        return f"{review}: iteration {review.iteration}{elsewhere}, not adopted"

    @property
    def approves(self) -> bool:
        return self.review.action == Review.Action.APPROVE

    @property
    def is_on_this_verdict(self) -> bool:
        row, review = self.row, self.review
        if row is None or (row.approval and row.approval.review == review.pk):
            return True
        return row.status_before_approval in ("", review.variation_run.status_before_approval)

    @property
    def stands(self) -> bool:
        """An objection outlasts a change of verdict, which an approval does not."""
        is_over = self.is_replaced or self.review.has_lapsed or self.review.answer
        return not is_over and (self.is_on_this_verdict or not self.approves)

    @property
    def tone(self) -> str:
        return "plain" if not self.stands else "good" if self.approves else "bad"

    def result(self) -> dict[str, Any]:
        review = self.review
        return {
            **{name: getattr(review, name) for name in ("id", "action", "name", "is_guest", "text", "iteration")},
            "run_id": str(review.variation_run.run_id),
            "is_for_own_code": review.is_for_own_code,
            "created_at": review.created_at.isoformat(),
        }


def beside(rows: Iterable[VariationRun]) -> dict[int, list[Decision]]:
    """What to show with each row, by its id: objections that stand, then approvals, then what no longer stands."""
    rows = list(rows)
    made: dict[int, list[Review]] = {row.variation_id: [] for row in rows}
    twins = Variation.objects.twins_of(row.variation for row in rows)
    for review in Review.objects.with_basis().filter(variation__in=[*made, *twins], action__in=Review.DECISIONS):
        for pk in made.keys() & {review.variation_id, *twins.get(review.variation_id, ())}:
            made[pk].append(review)
    return {row.pk: _beside(row, made[row.variation_id]) for row in rows}


def no_longer_standing(rows: Sequence[VariationRun], shown: dict[int, list[Decision]]) -> dict[int, list[Decision]]:
    """Every other decision that was made on each row, or is shown `beside` it."""
    listed = {each.review.pk for decisions in shown.values() for each in decisions}
    past = {row.pk: [each for each in shown[row.pk] if not each.stands] for row in rows}
    made = Review.objects.with_basis().filter(variation_run__in=rows, action__in=Review.DECISIONS)
    for review in made.exclude(pk__in=listed):
        past[review.variation_run_id].append(Decision(review, is_replaced=True))
    return past


def every(rows: Sequence[VariationRun]) -> dict[int, list[Decision]]:
    """For an export, which is a record: those that stand come first."""
    shown = beside(rows)
    past = no_longer_standing(rows, shown)
    return {pk: [each for each in decisions if each.stands] + past[pk] for pk, decisions in shown.items()}


def of(row: VariationRun) -> list[Decision]:
    return beside([row])[row.pk]


def undecided(experiments: QuerySet[Experiment]) -> list[VariationRun]:
    """The latest result of each variation that waits for a person."""
    latest = VariationRun.objects.latest_of(experiments.filter(is_archived=False, draft=""))
    rows = list(latest.order_by("-run__created_at", "position"))
    decisions = beside(rows)
    return [row for row in rows if row.outdated_by or not _is_settled(row, decisions[row.pk])]


def _beside(row: VariationRun, latest_first: Sequence[Review]) -> list[Decision]:
    if row.outdated_by:  # what was decided since is about something else
        latest_first = [each for each in latest_first if each.variation_run == row or each.digest == row.best_digest]
    last_words: dict[tuple[int | None, str, str], Decision] = {}
    for review in latest_first:
        is_overtaken = review.has_lapsed and any(each.review.author == review.author for each in last_words.values())
        if not is_overtaken:
            # Anyone can type a name, so a guest takes back only what was said through the same link.
            last_words.setdefault((review.share_id, review.author, review.digest), Decision(review, row))
    standing = [each for each in last_words.values() if each.stands]
    past = [each for each in last_words.values() if not each.stands and not _is_old_news(each, bool(standing))]
    return sorted(standing, key=lambda each: each.approves) + past


def _is_old_news(decision: Decision, any_stands: bool) -> bool:
    review = decision.review
    return any_stands if decision.approves else review.has_lapsed and review.answer is not None


def _is_settled(row: VariationRun, decisions: Sequence[Decision]) -> bool:
    standing = [each for each in decisions if each.stands]
    vetoes = [each.review for each in standing if not (each.approves or each.review.is_guest)]

    def is_overruled(review: Review) -> bool:
        return review.is_guest and any(veto.digest == review.digest and veto.pk > review.pk for veto in vetoes)

    heard = [each for each in standing if not is_overruled(each.review)]
    approvals = [each.review for each in heard if each.approves]
    objections = [each for each in heard if not each.approves]
    if any(not approval.is_for_own_code for approval in approvals):  # it is still to be adopted
        return False
    approved = {approval.digest for approval in approvals}
    if any(each.review.is_guest or each.review.digest in approved for each in objections):
        return False
    # A guest can say that it is what they asked for, but cannot accept a defect for the team.
    if any(not approval.is_guest or row.status == Status.NEEDS_REVIEW for approval in approvals):
        return True
    if objections:
        return any(each.is_on_this_verdict for each in objections)
    return row.status == Status.PASS and row.best_digest == row.variation.digest
