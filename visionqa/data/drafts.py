"""Removes the old runs of work that was not merged, and the copies of experiments that they were made with."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from experiments.editing import services
from experiments.models import Experiment, Review
from visionqa.reports import shares
from visionqa.runs import deleting
from visionqa.runs.models import Run

BRANCHES_FOR = timedelta(days=30)
ROUNDS_FOR = timedelta(days=2)  # of an agent or of `check --watch`, which make one for each edit
BATCH = 100


def due() -> QuerySet[Run]:
    """A run stays while a link to it works, and for good once a person has reviewed it."""
    now = timezone.now()
    is_old_round = Q(branch="", pull_request=None, finished_at__lt=now - ROUNDS_FOR)
    return Run.objects.filter(
        Q(finished_at__lt=now - BRANCHES_FOR) | is_old_round,
        ~Exists(shares.active().filter(run=OuterRef("pk"))),
        ~Exists(Review.objects.filter(variation_run__run=OuterRef("pk"))),
        is_draft=True,
    ).order_by()


def remove() -> int:
    """Returns the number of runs. What they spent still counts."""
    removed = 0
    for project in set(due().values_list("project", flat=True)):
        while batch := list(due().filter(project=project).values_list("pk", flat=True)[:BATCH]):
            deleting.delete(Run.objects.filter(pk__in=batch))
            removed += len(batch)
    unused = Experiment.objects.exclude(draft="").filter(runs=None, variations__reviews=None)
    for pk in set(unused.values_list("pk", flat=True)):
        with transaction.atomic():  # the lock keeps a run from starting on it meanwhile
            experiment = Experiment.objects.select_for_update().filter(pk=pk).first()
            if experiment and not experiment.runs.exists():
                services.delete(experiment)
    return removed
