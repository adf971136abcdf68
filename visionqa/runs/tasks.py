"""The Celery task that does runs. It names no job, so a message that is lost or doubled changes nothing."""

import threading
import time

from celery import shared_task
from django.conf import settings
from django.db.models import Count, Q, QuerySet

from visionqa.runs import broker, jobs
from visionqa.runs.models import OPEN, Job, State

TRANSIENT_SLOTS = 2

# By `Run.transient`. Someone is watching a preview, so it never waits behind runs.
_slots = {True: threading.BoundedSemaphore(TRANSIENT_SLOTS), False: threading.BoundedSemaphore(settings.CONCURRENCY)}
_last_served: dict[int, float] = {}  # by project


@shared_task(name=broker.TAKE_JOBS)  # type: ignore[untyped-decorator]
def take_jobs() -> None:
    for transient, slots in _slots.items():
        served = Job.objects.filter(state__in=OPEN, run__inline=False, run__transient=transient)
        # Looks again after freeing its slot, since a call that came meanwhile may have found none free.
        while served.filter(state=State.QUEUED).exists() and slots.acquire(blocking=False):
            try:
                if job_id := _next_job(served):
                    jobs.perform(job_id)
            finally:
                slots.release()


def _next_job(served: QuerySet[Job]) -> int | None:
    """The first job of the oldest run, in the project that has fewest running. Projects that tie take turns."""
    loads = served.values("run__project").annotate(
        running=Count("pk", filter=Q(state=State.RUNNING)), waiting=Count("pk", filter=Q(state=State.QUEUED))
    )
    running = {load["run__project"]: load["running"] for load in loads if load["waiting"]}
    if not running:
        return None
    project = min(running, key=lambda project: (running[project], _last_served.get(project, 0)))
    _last_served[project] = time.monotonic()
    waiting = served.filter(state=State.QUEUED, run__project=project).order_by("run__created_at", "pk")
    return waiting.values_list("pk", flat=True).first()
