"""Doing a run in the process that started it, as commands do."""

import threading
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connection

from visionqa.runs import events, jobs, lifecycle
from visionqa.runs.models import Run, State

POLL_SECONDS = 0.1


OnEvent = Callable[[dict[str, Any]], object]


def finish(run: Run, on_event: OnEvent = lambda event: None, cancelled: Callable[[], bool] = lambda: False) -> Run:
    """Does the run's jobs on a few threads and returns it closed. Ctrl-C cancels it, as does `cancelled`."""
    try:
        _drain(run, on_event, cancelled)
    except KeyboardInterrupt:
        jobs.hand_back()  # rather than wait for a model call in flight
        lifecycle.cancel(run)
    run.refresh_from_db()
    return run


def _drain(run: Run, on_event: OnEvent, cancelled: Callable[[], bool]) -> None:
    active: set[int] = set()
    faults: list[Exception] = []
    changed = threading.Event()
    seen = 0

    def perform(job_id: int) -> None:
        try:
            jobs.perform(job_id)
        except Exception as fault:  # not even the job's failure could be saved
            faults.append(fault)
        finally:
            connection.close()
            active.discard(job_id)
            changed.set()

    while not faults:
        changed.clear()
        if cancelled():
            lifecycle.cancel(run)
        was_idle = not active
        queued = [pk for pk in run.jobs.filter(state=State.QUEUED).values_list("pk", flat=True) if pk not in active]
        for job_id in queued[: settings.CONCURRENCY - len(active)]:
            active.add(job_id)
            threading.Thread(target=perform, args=(job_id,), daemon=True).start()
        for event in events.since(run.pk, seen):
            on_event(event)
            seen = event["number"]
        if was_idle and not queued:
            return
        changed.wait(POLL_SECONDS)
    raise faults[0]
