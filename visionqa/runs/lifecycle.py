"""Starting, cancelling and closing runs. The database is the truth; the queue only says where to look."""

import logging
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed
from visionqa.runs import broker, events, files
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import OPEN, Job, Run, State, lease_end
from visionqa.runs.revision import Revision
from visionqa.runs.work import Task

logger = logging.getLogger(__name__)

run_closed = Signal()  # sent with `run`, once, inside the transaction that closes it
swept = Signal()  # sent by each sweep, for apps that have work of their own to retry


@transaction.atomic
def start(
    kind: str,
    task: Task,
    *,
    project: Project,
    title: str,
    spec: dict[str, Any],
    budget_usd: float,
    secrets: Sealed | None = None,
    user: User | None = None,
    inline: bool = False,
    transient: bool = False,
    revision: Revision | None = None,
    is_draft: bool = False,
) -> Run:
    """Makes a run whose first job is `task`. Work begins on commit, so the caller can add rows of its own."""
    run = Run.objects.create(
        project=project,
        kind=kind,
        title=title[:300],
        spec=spec,
        secrets=secrets or Sealed(),
        budget_usd=budget_usd,
        created_by=user,
        inline=inline,
        transient=transient,
        is_draft=is_draft,
        **(revision.model_dump(exclude={"default_branch"}) if revision else {}),
    )
    add_job(run, task)
    return run


def add_job(run: Run, task: Task, key: str = "") -> None:
    """Adding the same job twice, as a task that is resumed will, does nothing."""
    name = {function: name for name, function in kind_of(run).jobs.items()}[task]
    _, is_new = Job.objects.get_or_create(run=run, task=name, key=key, defaults={"lease_until": lease_end()})
    if is_new and not run.inline:
        transaction.on_commit(broker.call_workers, robust=True)  # if the broker is down, the sweeper calls again


@transaction.atomic
def cancel(run: Run) -> None:
    """Running jobs see the flag within moments. Those still queued need no worker to be cancelled."""
    if Run.including_transient.filter(pk=run.pk, state__in=OPEN, cancel_requested=False).update(cancel_requested=True):
        run.jobs.filter(state=State.QUEUED).update(state=State.CANCELLED)
        events.emit(run, "cancelling", "Cancelling")
        close_if_done(run)


@transaction.atomic
def close_if_done(run: Run) -> None:
    run = Run.including_transient.select_for_update().get(pk=run.pk)
    jobs = list(run.jobs.all())
    if not run.is_open or any(job.state in OPEN for job in jobs):
        return
    run.error = next((job.error for job in jobs if job.error), "")
    run.state = State.CANCELLED if run.cancel_requested else State.FAILED if run.error else State.FINISHED
    run.status = "" if run.transient else kind_of(run).conclude(run)
    run.finished_at = timezone.now()
    run.secrets = Sealed()
    run.save(update_fields=["error", "state", "status", "remark", "finished_at", "secrets"])
    transaction.on_commit(lambda: files.delete_scratch(run), robust=True)
    if not run.transient:
        run_closed.send(Run, run=run)
    events.emit(run, "closed", run.error or run.state.capitalize(), state=run.state, status=run.status)
    logger.info("Run closed", extra={"run_id": str(run.pk), "state": run.state, "status": run.status})
