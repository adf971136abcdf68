"""Which workers are alive, and what waits for them."""

import os
import socket
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from visionqa.runs.models import OPEN, Job, Process, Run, State


@dataclass(frozen=True)
class Status:
    processes: list[Process]
    running: int  # jobs, of all projects
    queued: int
    queued_since: datetime | None  # when the oldest run with a queued job was started

    @property
    def slots(self) -> int:
        return sum(process.slots for process in self.processes)

    @property
    def longest_wait(self) -> timedelta | None:
        return timezone.now() - self.queued_since if self.queued_since else None

    @property
    def has_scheduler(self) -> bool:
        return any(process.schedules for process in self.processes)


def current() -> Status:
    queued = Q(state=State.QUEUED)
    jobs = Job.objects.filter(state__in=OPEN, run__inline=False, run__transient=False).aggregate(
        running=Count("pk", filter=~queued),
        queued=Count("pk", filter=queued),
        queued_since=Min("run__created_at", filter=queued),
    )
    return Status(list(alive()), **jobs)


def waiting(run: Run) -> str | None:
    """Why nothing is being done for an open run, or None if something is."""
    if not run.is_open or run.inline or run.jobs.filter(state=State.RUNNING, lease_until__gte=timezone.now()).exists():
        return None
    status = current()
    if not status.slots:
        return "Waiting for a worker: none is running"
    return "Waiting for a worker: all are busy" if status.running >= status.slots else "Waiting for a worker"


def alive() -> QuerySet[Process]:
    return Process.objects.filter(seen_at__gte=timezone.now() - settings.LEASE)


def alive_on_this_host() -> bool:
    return alive().filter(name__startswith=f"{socket.gethostname()}:").exists()


def check_in(slots: int, busy: int, schedules: bool) -> None:
    Process.objects.update_or_create(name=_name(), defaults={"slots": slots, "busy": busy, "schedules": schedules})
    Process.objects.filter(seen_at__lt=timezone.now() - settings.LEASE).delete()


def check_out() -> None:
    Process.objects.filter(name=_name()).delete()


def _name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
