"""“This is what I asked for”: a person makes the suggested claims the variation's own."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import transaction

from experiments.editing import services
from experiments.models import Experiment, VariationRun
from experiments.qa.established import claim_in_words
from experiments.qa.results import Iteration, best_of
from experiments.reviewing import reviews
from experiments.spec import SpecError, parse_values
from visionqa.engine.findings import Status
from visionqa.engine.trial import Removal


class Offer(NamedTuple):
    claims: list[str]  # in words
    removals: list[Removal]


def offer(row: VariationRun, iteration: Iteration | None) -> Offer | None:
    if iteration is None or _why_not(row, iteration):
        return None
    unsaid = _unsaid(row, iteration)
    gone = {claim.get("selector") for claim in unsaid if _is_removal(claim, iteration)}
    return Offer(
        [claim_in_words(claim) for claim in unsaid if not _is_removal(claim, iteration)],
        [removal for removal in iteration.suggested_removals if removal.selector in gone],
    )


@transaction.atomic
def confirm(row: VariationRun, removed: Collection[str]) -> Experiment:
    """Adds the best iteration's suggestions. Of the removals it adds only those whose selectors are in `removed`."""
    experiment = Experiment.objects.select_for_update().get(pk=row.variation.experiment_id)
    row.variation.refresh_from_db()
    iteration = best_of(row.saved_iterations())
    if (reason := _why_not(row, iteration)) or iteration is None:
        raise reviews.Refused(reason)
    claims = [one for one in _unsaid(row, iteration) if not _is_removal(one, iteration) or one["selector"] in removed]
    if not claims:
        raise reviews.Refused("Tick each removal that you asked for. There is nothing else to save.")
    values = experiment.values()
    variation = values["variations"][row.variation.position]
    variation["expect"] = [*variation.get("expect", []), *claims]
    try:
        return services.save(experiment, parse_values(values))
    except SpecError as error:
        raise reviews.Refused(f"The claims could not be saved: {error}") from None


def _why_not(row: VariationRun, iteration: Iteration | None) -> str | None:
    if (reason := reviews.why_not_decide(row, iteration)) or iteration is None:
        return reason
    if iteration.status not in (Status.NEEDS_REVIEW, Status.PASS):
        return "This code has a defect, or could not be checked."
    if row.digest_of(iteration) != row.variation.digest:
        return "These claims describe code that the variation does not have. Adopt it first."
    return None if _unsaid(row, iteration) else "There is no claim to add."


def _unsaid(row: VariationRun, iteration: Iteration) -> list[dict[str, Any]]:
    return [claim for claim in iteration.suggested_expect if claim_in_words(claim) not in row.claims]


def _is_removal(claim: dict[str, Any], iteration: Iteration) -> bool:
    return claim.get("visible") is False and any(
        claim["selector"] == removal.selector for removal in iteration.suggested_removals
    )
