"""A run and what it leaves behind, whether it checks an experiment or crawls an app."""

import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, SealedField


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


OPEN = (State.QUEUED, State.RUNNING)
DELETED = "deleted"  # the kind of the run that keeps what deleted runs spent


def lease_end() -> datetime:
    return timezone.now() + settings.LEASE


class LastingRuns(models.Manager["Run"]):
    def get_queryset(self) -> models.QuerySet["Run"]:
        return super().get_queryset().filter(transient=False).exclude(kind=DELETED)


class Run(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=30)  # as registered in kinds.py
    title = models.CharField(max_length=300)
    spec = models.JSONField(default=dict)  # what was asked, frozen; never holds credentials
    secrets = SealedField(default=Sealed, blank=True)  # erased when the run closes
    inline = models.BooleanField(default=False)  # a command does the work itself, and no server adopts it
    transient = models.BooleanField(default=False)  # such as a page's preview: it has no verdict, and is soon deleted
    commit = models.CharField(max_length=255, blank=True)  # these three are from CI
    branch = models.CharField(max_length=255, blank=True)
    pull_request = models.PositiveIntegerField(null=True, blank=True)
    is_draft = models.BooleanField(default=False)  # of work that is not merged, so the defect history leaves it out
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    status = models.CharField(max_length=20, blank=True)  # the verdict, a findings.Status, once it has closed
    remark = models.CharField(max_length=100, blank=True)  # shown beside the status, which would mislead alone
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    budget_usd = models.FloatField()
    spent_usd = models.FloatField(default=0)  # on the calls whose price is known
    has_unpriced_calls = models.BooleanField(default=False)
    event_count = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    images_removed_at = models.DateTimeField(null=True, blank=True)  # by retention

    objects = LastingRuns()
    including_transient = models.Manager()  # noqa: DJ012 (taken for a field)

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["project", "-created_at"]), models.Index(fields=["state"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/runs/{self.pk}/"  # `reverse` would load every view into commands that print this address

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def revision(self) -> dict[str, str | int | None]:
        """As results and webhooks give it."""
        named = {name: getattr(self, name) or None for name in ("commit", "branch", "pull_request")}
        return named | {"is_draft": self.is_draft}

    @property
    def cost_usd(self) -> float | None:
        return None if self.has_unpriced_calls else round(self.spent_usd, 6)

    @property
    def duration(self) -> timedelta | None:
        return self.finished_at - self.started_at if self.started_at and self.finished_at else None


class Job(models.Model):
    """A part of a run that one worker does. The last job to end closes its run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="jobs")
    task = models.CharField(max_length=200)  # its name among the `jobs` of the run's kind
    key = models.CharField(max_length=100, blank=True)  # which part this is, in the task's own terms
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    holder = models.UUIDField(null=True, blank=True)  # new with each claim
    lease_until = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(default=0)
    reserved_usd = models.FloatField(default=0)  # held for the model call in flight
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "task", "key"], name="one_job")]

    def __str__(self) -> str:
        return f"{self.task}({self.key})"


class Event(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    number = models.PositiveIntegerField()  # from 1, with no gaps, in the order of commit
    kind = models.CharField(max_length=30)
    message = models.TextField()
    data = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_event_number")]

    def __str__(self) -> str:
        return self.message


class ModelCall(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="calls")
    job = models.ForeignKey(Job, models.CASCADE, related_name="calls")
    subject = models.CharField(max_length=200, blank=True)  # for people, such as a variation's name
    step = models.PositiveIntegerField(default=0)  # the iteration, or the crawl's step
    purpose = models.CharField(max_length=30)
    model = models.CharField(max_length=200)
    instructions = models.TextField()
    prompt = models.TextField()
    images = models.JSONField(default=list)  # each has the `name` of one of the run's images, and a `caption`
    reply = models.TextField(blank=True)
    error = models.TextField(blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    cost_usd = models.FloatField(null=True, blank=True)  # null where the price is unknown
    reserved_usd = models.FloatField(default=0)  # what budgets count while the cost is unknown
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.purpose} by {self.model}"


class Image(models.Model):
    """Says that a run may show a stored picture. Runs that saw the same pixels share one file."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="images")
    name = models.CharField(max_length=80, db_index=True)  # the content's hash and its extension

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_image")]

    def __str__(self) -> str:
        return self.name


class Process(models.Model):
    """A worker or a scheduler, which checks in every few seconds."""

    name = models.CharField(max_length=300, primary_key=True)  # its host and process id
    slots = models.PositiveIntegerField()  # none for one that only schedules
    busy = models.PositiveIntegerField()
    schedules = models.BooleanField()
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
