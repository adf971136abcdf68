"""Defects across runs. Occurrences, checks, changes and decisions are facts; a state is worked out from them."""

from django.conf import settings
from django.db import models

from visionqa.engine.findings import Defect
from visionqa.projects.models import Project
from visionqa.runs.models import Run


class DefectState(models.TextChoices):
    OPEN = "open"
    REGRESSED = "regressed"
    FIXED = "fixed"
    DISMISSED = "dismissed"


class Target(models.Model):
    """An experiment, or an app that is crawled."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="targets")
    key = models.CharField(max_length=80)
    name = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_target")]

    def __str__(self) -> str:
        return self.name


class TrackedDefect(models.Model):
    """A defect at one viewport. Whatever counts defects counts a group of these as one; see groups.py."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="defects")
    target = models.ForeignKey(Target, models.CASCADE, related_name="defects")
    subject = models.CharField(max_length=300)  # the key of a variation or a screen
    viewport = models.CharField(max_length=40)  # with its engine, unless that is Chromium
    cause = models.CharField(max_length=64)  # a hash of `Defect.identity`
    type = models.CharField(max_length=30)
    severity = models.CharField(max_length=10)
    group = models.CharField(max_length=16, default="", db_index=True)
    is_lead = models.BooleanField(default=True)

    # As of its latest occurrence.
    subject_name = models.CharField(max_length=300)
    means = models.CharField(max_length=40)  # only a check by the same means can miss it
    data = models.JSONField()  # the engine's `Defect`

    state = models.CharField(max_length=10, choices=DefectState, default=DefectState.OPEN)
    # Its state but for a dismissal.
    standing = models.CharField(max_length=10, choices=DefectState, default=DefectState.OPEN)
    first_seen = models.DateTimeField()
    last_seen = models.DateTimeField()
    occurrence_count = models.PositiveIntegerField(default=0)
    fixed_at = models.DateTimeField(null=True, blank=True)
    fixed_in = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="fixed_defects")
    dismissal_reason = models.TextField(blank=True)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-last_seen", "-id"]
        constraints = [models.UniqueConstraint(fields=["target", "subject", "viewport", "cause"], name="one_defect")]
        indexes = [
            models.Index(fields=["project", "-last_seen", "-id"]),
            # Counts and charts read these alone, and not the far wider rows.
            models.Index(
                fields=[
                    "project",
                    "state",
                    "is_lead",
                    "type",
                    "severity",
                    "assignee",
                    "first_seen",
                    "last_seen",
                    "group",
                ]
            ),
        ]

    def __str__(self) -> str:
        return self.found.description

    def get_absolute_url(self) -> str:
        return f"/defects/{self.pk}/"

    @property
    def found(self) -> Defect:
        return Defect.model_validate(self.data)

    @property
    def is_gone(self) -> bool:
        """It was closed because its screen no longer exists."""
        return Check.objects.filter(run=self.fixed_in_id, subject=self.subject, is_gone=True).exists()

    @property
    def size(self) -> str:
        return self.viewport.partition(" in ")[0]


class Occurrence(models.Model):
    defect = models.ForeignKey(TrackedDefect, models.CASCADE, related_name="occurrences", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="occurrences")
    at = models.DateTimeField()  # when the run froze its code, whenever it finished
    description = models.TextField()
    crop = models.JSONField(null=True, blank=True)  # an `observations.Crop`
    steps = models.JSONField(default=list)  # to reproduce it
    repaired = models.BooleanField(default=False)  # the run offers code without it
    is_return = models.BooleanField(default=False)  # the check before this one found it fixed
    dismissed = models.BooleanField(default=False)  # the run's verdict left it out

    class Meta:
        ordering = ["-at"]
        constraints = [models.UniqueConstraint(fields=["defect", "run"], name="one_occurrence")]
        indexes = [models.Index(fields=["defect", "at"])]

    def __str__(self) -> str:
        return self.description


class Check(models.Model):
    """A run looked at all of one subject, at one viewport, by one means. What it did not find was not there."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="checks", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="checks")
    at = models.DateTimeField()
    subject = models.CharField(max_length=300)
    viewport = models.CharField(max_length=40)  # with its engine, unless that is Chromium
    means = models.CharField(max_length=40)
    shadows = models.JSONField(default=list)  # each an `observations.Shadow`, in which it could not see
    is_gone = models.BooleanField(default=False)  # the subject itself was no longer there

    class Meta:
        indexes = [models.Index(fields=["target", "subject", "viewport", "means", "at"])]

    def __str__(self) -> str:
        return f"{self.subject} at {self.viewport}"


class Kind(models.TextChoices):
    """The most pressing first."""

    REGRESSED = "regressed"
    NEW = "new"
    STILL_OPEN = "still open"
    FIXED = "fixed"
    DISMISSED = "dismissed"


class Change(models.Model):
    """What one run meant for one group. It is never edited."""

    defect = models.ForeignKey(TrackedDefect, models.CASCADE, related_name="+")  # a row of the group
    group = models.CharField(max_length=16)
    run = models.ForeignKey(Run, models.CASCADE, related_name="changes", db_index=False)
    at = models.DateTimeField()
    kind = models.CharField(max_length=10, choices=Kind)
    seen_at = models.JSONField(default=list)  # viewports
    fixed_at = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "group"], name="one_change")]
        indexes = [models.Index(fields=["group", "kind", "at"])]

    def __str__(self) -> str:
        return self.kind


class Unentered(models.Model):
    """A closed run that could not be entered in the history, and is tried again."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.run)


class Ending(models.TextChoices):
    PASSED = "passed", "Passed at first"
    REPAIRED = "repaired", "Passed after repair"
    REVIEW = "review", "Needed review"
    FAILED = "failed", "Kept a defect"
    UNCHECKED = "unchecked", "Could not check"


class Attempt(models.Model):
    """How one variation ended in one run."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="attempts")
    run = models.ForeignKey(Run, models.CASCADE, related_name="attempts")
    at = models.DateTimeField()
    ending = models.CharField(max_length=10, choices=Ending)

    def __str__(self) -> str:
        return self.get_ending_display()


class Decision(models.Model):
    """What a person did about a defect."""

    defect = models.ForeignKey(TrackedDefect, models.CASCADE, related_name="decisions")
    at = models.DateTimeField(auto_now_add=True)
    author = models.CharField(max_length=200)  # a name, which outlasts the account or key
    text = models.TextField()
    dismisses = models.BooleanField(default=False)  # a defect that counted until then

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text
