"""Finds work that a crash or a lost message left behind. Every worker sweeps; doing so twice is harmless."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from visionqa.runs import broker, jobs, lifecycle, work
from visionqa.runs.models import OPEN, Job, Run, State

logger = logging.getLogger(__name__)


def sweep() -> None:
    now = timezone.now()
    served = Job.objects.filter(run__inline=False)
    for job in served.filter(state=State.RUNNING, lease_until__lt=now).select_related("run"):
        with _apart(job.run):
            jobs.try_again(job, "A worker stopped.", lease_until__lt=now)
    for run in Run.objects.filter(inline=True, state__in=OPEN).exclude(jobs__lease_until__gte=now):
        with _apart(run):
            _abandon(run)
    lifecycle.swept.send(Run)
    for _ in served.filter(state=State.QUEUED).values("pk")[: settings.CONCURRENCY]:
        broker.call_workers()


@contextmanager
def _apart(run: Run) -> Iterator[None]:
    """One run that cannot be closed must not hold up the others."""
    try:
        yield
    except work.DATABASE_FAULTS:
        raise
    except Exception:
        logger.exception("The run could not be recovered", extra={"run_id": str(run.pk)})


@transaction.atomic
def _abandon(run: Run) -> None:
    Run.objects.select_for_update().get(pk=run.pk)
    if run.jobs.filter(lease_until__gte=timezone.now()).exists():  # its command has only just woken
        return
    run.jobs.filter(state__in=OPEN).update(state=State.FAILED, error="The command that started this run was stopped.")
    lifecycle.close_if_done(run)
