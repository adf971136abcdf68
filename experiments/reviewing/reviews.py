"""What people decide about a variation: approving, rejecting, commenting, and adopting a repair or undoing that."""

from collections.abc import Iterable
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from experiments.models import Experiment, Review, Variation, VariationRun
from experiments.qa.results import Iteration, best_of
from experiments.reviewing import basis
from visionqa.engine.characters import UNSTORABLE
from visionqa.engine.trial import Code
from visionqa.projects.access import Actor
from visionqa.reports.models import Share

TEXT_CHARACTERS = 5_000


class Refused(Exception):
    """The message is for the user."""


class Reviewer(NamedTuple):
    name: str
    user: User | None = None
    share: Share | None = None

    @classmethod
    def of(cls, actor: Actor) -> "Reviewer":
        return cls(actor.get_username(), actor) if isinstance(actor, User) else cls(f"API key {actor}")


@transaction.atomic
def record(
    row: VariationRun,
    reviewer: Reviewer,
    action: str,
    text: str = "",
    number: int | None = None,
    objection: int | None = None,
) -> Review:
    """Acts on iteration `number`, or else the best. Adopting makes its code the variation's own.

    An answer takes the id of an `objection`.
    """
    experiment = Experiment.objects.select_for_update().get(pk=row.variation.experiment_id)
    row.variation.refresh_from_db()
    text, iteration = text.replace("\r\n", "\n").strip(), _iteration(row, number)
    if reason := _why_not(row, action, text, iteration):
        raise Refused(reason)
    alike = [row.variation_id, *Variation.objects.twins_of([row.variation])]
    unanswered = Review.objects.filter(variation__in=alike, action=Review.Action.REJECT, reply=None)
    if action == Review.Action.ANSWER and not unanswered.filter(pk=objection or 0).exists():
        raise Refused("This variation has no such objection, or it has been answered already.")
    if iteration and action in (Review.Action.ADOPT, Review.Action.REVERT):
        submitted = Code(css=row.asked["css"], js=row.asked["js"])
        row.variation.set_code(iteration.code if action == Review.Action.ADOPT else submitted)  # the run keeps both
        row.variation.save()
        experiment.save(update_fields=["updated_at"])
    return row.reviews.create(
        variation=row.variation,
        iteration=iteration.number if iteration else None,
        digest=row.digest_of(iteration) if iteration else "",
        action=action,
        text=text,
        name=reviewer.name,
        user=reviewer.user,
        share=reviewer.share,
        objection_id=objection if action == Review.Action.ANSWER else None,
    )


def why_not_decide(row: VariationRun, iteration: Iteration | None) -> str | None:
    if (reason := _why_not_act(row, iteration)) or iteration is None:
        return reason
    changes = row.changes_since(row.digest_of(iteration)) or [basis.SITE] * row.has_failed_since
    return basis.sentence(changes) if changes else None


def _why_not_act(row: VariationRun, iteration: Iteration | None) -> str | None:
    if row.stop is None:
        return "This variation is still being checked."
    if iteration is None:
        return "No code was checked in this run."
    if row.variation.is_removed:
        return "This variation has been removed from the experiment."
    if row.variation.digest not in (row.submitted_digest, row.digest_of(iteration)):
        return "The variation's code has changed since this was checked."
    return None


def why_not_adopt(row: VariationRun, iteration: Iteration | None) -> str | None:
    if row.is_preview:
        return "A preview has no code to adopt."
    if iteration and row.digest_of(iteration) == row.variation.digest:
        return "The variation already has this code."
    return _why_not_act(row, iteration)


def history(variation: Variation) -> QuerySet[Review]:
    return Review.objects.filter(variation=variation).with_basis()


def adopted(variation_ids: Iterable[int]) -> dict[int, VariationRun]:
    """For each variation whose code is an adopted one, unedited, the result that keeps the code that it replaced."""
    adoptions = Review.objects.with_basis().filter(variation__in=list(variation_ids), action=Review.Action.ADOPT)
    in_use = (each for each in adoptions.reverse() if each.digest == each.variation_run.present_digest)
    return {
        each.variation_id: each.variation_run for each in in_use if each.digest != each.variation_run.submitted_digest
    }


def _iteration(row: VariationRun, number: int | None) -> Iteration | None:
    iterations = {iteration.number: iteration for iteration in row.saved_iterations()}
    if number is not None and number not in iterations:
        raise Refused(f"There is no iteration {number}.")
    return best_of(iterations.values()) if number is None else iterations[number]


def _why_not(row: VariationRun, action: str, text: str, iteration: Iteration | None) -> str | None:
    if action not in Review.Action.values:
        return "Choose approve, reject, comment, answer, adopt or revert."
    if len(text) > TEXT_CHARACTERS:
        return f"A comment can have at most {TEXT_CHARACTERS:,} characters."
    if UNSTORABLE.search(text):
        return "The comment contains a NUL character or half of a Unicode character."
    if action == Review.Action.COMMENT:
        return None if text else "The comment is empty."
    if action == Review.Action.ANSWER:
        return None if text else "Write your answer as the comment, and then press Answer."
    if action == Review.Action.REVERT:
        is_adopted = adopted([row.variation_id]).get(row.variation_id) == row
        return None if is_adopted else "The variation's code is no longer that which was adopted from this run."
    return why_not_adopt(row, iteration) if action == Review.Action.ADOPT else why_not_decide(row, iteration)
