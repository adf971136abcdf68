"""Re-checking experiments on a schedule. The time that is due is in the row, and Celery beat only says when to look."""

import logging

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiments.editing import services
from experiments.models import Experiment
from visionqa import schedule
from visionqa.runs.models import OPEN

logger = logging.getLogger(__name__)


@transaction.atomic
def set_schedule(experiment: Experiment, every: str) -> Experiment:
    """Raises SpecError. Empty stops the watching."""
    experiment = Experiment.objects.select_for_update().get(pk=experiment.pk)
    experiment.options["watch"] = every
    experiment.options["watch"] = watch = services.spec_of(experiment).watch
    experiment.next_check_at = schedule.next_time(watch, timezone.now())
    experiment.save(update_fields=["options", "next_check_at"])
    return experiment


@shared_task  # type: ignore[untyped-decorator]
def start_due() -> None:
    for pk in list(_due().values_list("pk", flat=True)):
        try:
            _start(pk)
        except Exception:  # one experiment must not hold up the others
            logger.exception("Experiment %s: its scheduled check could not be started", pk)


def _due() -> QuerySet[Experiment]:
    return Experiment.objects.filter(is_archived=False, next_check_at__lte=timezone.now())


@transaction.atomic
def _start(pk: int) -> None:
    """The next check is counted from now, so those that were missed are not made up for."""
    if experiment := _due().select_for_update().filter(pk=pk).first():  # another worker may have been first
        experiment.next_check_at = schedule.next_time(experiment.options["watch"], timezone.now())
        experiment.save(update_fields=["next_check_at"])
        if not experiment.runs.filter(run__state__in=OPEN).exists():
            services.start_run(experiment, scheduled=True)
