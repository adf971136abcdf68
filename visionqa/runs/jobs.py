"""Doing one job: claim it, hold its lease while its task runs, and end it."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from visionqa import logs
from visionqa.engine.errors import BrowserError, BrowserLost, Cancelled
from visionqa.projects.sealed import UnreadableSecret
from visionqa.runs import events, lifecycle
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Job, Run, State, lease_end
from visionqa.runs.work import DATABASE_FAULTS, LeaseLost, RunFailed, Work

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3  # so that a page that kills its worker does not do so for ever

_holders: dict[uuid.UUID, Run] = {}  # of the jobs that this process is doing


def perform(job_id: int) -> None:
    """Does the job, unless someone else has claimed it."""
    holder = uuid.uuid4()
    claimed = Job.objects.filter(pk=job_id, state=State.QUEUED).update(
        state=State.RUNNING, holder=holder, lease_until=lease_end(), attempts=F("attempts") + 1
    )
    if not claimed:
        return
    work = Work(Job.objects.select_related("run").get(pk=job_id))
    Run.including_transient.filter(pk=work.run.pk, state=State.QUEUED).update(
        state=State.RUNNING, started_at=timezone.now()
    )
    with logs.about(work.run.pk, _secrets_of(work.run)), _heartbeat(work, holder):
        logger.info("Job started", extra={"job": str(work.job), "attempt": work.job.attempts})
        try:
            state, error = _attempt(work)
            with work.saving():
                work.held.update(state=state, error=error, reserved_usd=0)
                lifecycle.close_if_done(work.run)
            logger.info("Job ended", extra={"job": str(work.job), "state": state})
        except LeaseLost:
            logger.info("Job handed to another worker", extra={"job": str(work.job)})
        except BrowserLost as error:
            try_again(work.job, str(error))
        except DATABASE_FAULTS as error:
            logger.warning("The database failed: %s", error)
            connection.close()
            # If this fails too, the lease lapses and a sweep does it.
            try_again(work.job, f"The database failed: {str(error).partition(chr(10))[0].rstrip('.')}.")


@transaction.atomic
def try_again(job: Job, cause: str, **only_if: Any) -> None:
    """Queues a job that was interrupted, or fails it if that keeps happening."""
    run = Run.including_transient.select_for_update().get(pk=job.run_id)
    row = Job.objects.filter(pk=job.pk, holder=job.holder, state=State.RUNNING, **only_if)
    if run.cancel_requested:
        row.update(state=State.CANCELLED, reserved_usd=0)
    elif job.attempts >= MAX_ATTEMPTS:
        row.update(state=State.FAILED, reserved_usd=0, error=f"{cause} The run was tried {job.attempts} times.")
    elif row.update(state=State.QUEUED, reserved_usd=0):
        events.emit(run, "resumed", f"{cause} Going on from the last saved step")
        logger.warning("Job queued again", extra={"run_id": str(run.pk), "job": str(job), "cause": cause})
    lifecycle.close_if_done(run)


def busy_slots() -> int:
    return sum(not run.transient for run in list(_holders.values()))


def hand_back() -> None:
    """For a process that is stopping: its jobs are queued again at once, and the attempt is not counted."""
    Job.objects.filter(holder__in=list(_holders), state=State.RUNNING).update(
        state=State.QUEUED, attempts=F("attempts") - 1, reserved_usd=0, lease_until=timezone.now()
    )


def _secrets_of(run: Run) -> dict[str, Any]:
    try:
        return run.secrets.open()
    except UnreadableSecret:  # the task will say so
        return {}


def _attempt(work: Work) -> tuple[State, str]:
    try:
        if work.cancelled():
            raise Cancelled
        kind_of(work.run).jobs[work.job.task](work)
    except Cancelled:
        return State.CANCELLED, ""
    except (BrowserLost, *DATABASE_FAULTS):
        raise
    except (RunFailed, BrowserError, UnreadableSecret) as error:
        return State.FAILED, str(error)
    except OSError as error:
        logger.exception("Job failed")
        return State.FAILED, f"A file could not be read or written: {error.strerror or error}."
    except Exception as error:
        logger.exception("Job failed")
        return State.FAILED, f"VisionQA met an unexpected {type(error).__name__}. Its log has the details."
    return State.FINISHED, ""


@contextmanager
def _heartbeat(work: Work, holder: uuid.UUID) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(settings.HEARTBEAT_SECONDS):
            try:
                work.held.update(lease_until=lease_end())
            except DATABASE_FAULTS as error:
                logger.warning("A heartbeat failed: %s", error, extra={"run_id": str(work.run.pk)})
            finally:
                connection.close()

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    _holders[holder] = work.run
    try:
        yield
    finally:
        del _holders[holder]
        ended.set()
