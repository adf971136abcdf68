"""A guest's decision on a variation, made through a share link that allows it."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiments.models import Experiment, Review
from experiments.reviewing import reviews
from experiments.running.verdicts import NEWS_FOR
from visionqa.reports.models import Share
from visionqa.runs.kinds import SignOff

MOST_FOR_A_LINK = 50


@transaction.atomic
def record(share_id: int, given: SignOff) -> None:
    share = Share.objects.select_for_update().get(pk=share_id)
    row = share.run.variation_runs.filter(position=given.part).first()
    if row is None:
        raise ValidationError("This run has no such variation.")
    if share.reviews.count() >= MOST_FOR_A_LINK:
        raise ValidationError(f"This link has been used for {MOST_FOR_A_LINK} decisions. Ask for a new one.")
    action = Review.Action.APPROVE if given.approves else Review.Action.REJECT
    try:
        reviews.record(row, reviews.Reviewer(given.name, share=share), action, given.text)
    except reviews.Refused as refusal:
        raise ValidationError(str(refusal)) from None


def recent(experiments: QuerySet[Experiment]) -> QuerySet[Review]:
    by_guests = Review.objects.filter(variation__experiment__in=experiments, share__isnull=False)
    return by_guests.filter(created_at__gt=timezone.now() - NEWS_FOR).with_basis()
