"""Deleting runs. What they spent still counts, or deleting would make room in a budget."""

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from visionqa.runs.models import DELETED, Image, Job, ModelCall, Run, State

deleting = Signal()  # sent with `runs`, inside the transaction and before they go


class StillOpen(Exception):
    """The message is for the user."""


@transaction.atomic
def delete(runs: QuerySet[Run]) -> None:
    """Takes runs of one project. Their screenshots leave the storage with the next daily clearing out."""
    doomed = list(runs.select_for_update(of=["self"]).only("project", "state"))
    if any(run.is_open for run in doomed):
        raise StillOpen("A run is still going. Cancel it, or wait for it to end.")
    if not doomed:
        return
    deleting.send(Run, runs=doomed)
    keeper = _keeper(doomed[0].project_id)
    texts = dict.fromkeys(("subject", "instructions", "prompt", "reply", "error"), "")
    ModelCall.objects.filter(run__in=doomed).update(run=keeper.run, job=keeper, images=[], **texts)
    names = Image.objects.filter(run__in=doomed).values_list("name", flat=True).distinct()
    Image.objects.bulk_create([Image(run=keeper.run, name=name) for name in names], ignore_conflicts=True)
    Run.objects.filter(pk__in=[run.pk for run in doomed]).delete()


def _keeper(project_id: int) -> Job:
    """The job of a run that no page shows. It holds the amounts, and the names of the files that are to be removed."""
    if job := Job.objects.filter(run__project=project_id, run__kind=DELETED).first():
        return job
    now, ended = timezone.now(), State.FINISHED
    run = Run.objects.create(
        project_id=project_id, kind=DELETED, title="Deleted runs", state=ended, budget_usd=0, images_removed_at=now
    )
    return run.jobs.create(state=ended, lease_until=now)
