"""A crawl and what it found. Images are names of its run's files, and a screen is referred to by its number."""

from django.db import models

from visionqa.engine.controls.actions import Hazard
from visionqa.engine.findings import Defect
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, SealedField
from visionqa.runs.models import Run

UNKNOWN_VISITOR = "unknown"  # 0.1.0 did not note whether a crawl had credentials
HAZARDS: dict[str, str] = {
    Hazard.SIGN_OUT: "It would sign out",
    Hazard.DESTRUCTIVE: "It may destroy data",
    Hazard.PAYMENT: "It may pay",
    Hazard.SENDING: "It may send something",
    Hazard.WRITES: "It may change data",
    Hazard.SIGN_UP: "Signing up was not allowed",
    Hazard.NO_CREDENTIALS: "No test account was given",
    Hazard.CONFIRMATION: "The app asked to confirm",
}


class Crawl(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="crawl")
    kind = models.CharField(max_length=10)
    target = models.CharField(max_length=2000)
    previous = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")  # of the same app
    secrets = SealedField(default=Sealed, blank=True)  # kept so that it can be run again, until they are forgotten
    visitor = models.CharField(max_length=16, default=UNKNOWN_VISITOR, blank=True)  # see `CrawlSpec.visitor`
    is_scheduled = models.BooleanField(default=False)
    is_locked_out = models.BooleanField(default=False)  # it reached nothing but the sign-in
    samples = models.JSONField(default=list)  # each a `ports.Sample`
    stop_reason = models.CharField(max_length=20, blank=True)
    error = models.TextField(blank=True)  # why the app could not be checked, or not all of it
    remarks = models.JSONField(default=list)
    unreached = models.JSONField(default=list)  # each has a `screen`, a `target` and a `reason`
    game = models.JSONField(null=True, blank=True)  # the verdict on a game, and its figures

    def __str__(self) -> str:
        return f"Crawl of {self.target}"

    @property
    def lacks_credentials(self) -> bool:
        """It had some, or may have had, and they are not here."""
        return bool(self.visitor) and not self.secrets


class Watch(models.Model):
    """An app that is crawled on a schedule. It has its own copy of a crawl's settings, since runs can be deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="watched_apps")
    kind = models.CharField(max_length=10)
    target = models.CharField(max_length=2000)
    spec = models.JSONField()
    secrets = SealedField(default=Sealed, blank=True)
    every = models.CharField(max_length=10)
    next_crawl_at = models.DateTimeField(db_index=True)

    class Meta:
        ordering = ["next_crawl_at"]

    def __str__(self) -> str:
        return self.target


class Screen(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="screens")
    number = models.PositiveIntegerField()
    key = models.TextField()  # the same in every crawl of the app
    url = models.TextField()
    title = models.TextField(blank=True)
    visits = models.PositiveIntegerField(default=1)
    dialog = models.BooleanField(default=False)
    secure = models.BooleanField(default=False)
    blank = models.BooleanField(default=False)
    swept = models.BooleanField(default=False)  # it was measured from phone to desktop width
    route = models.JSONField(default=list)  # the shortest known steps to it
    image = models.CharField(max_length=80, blank=True)
    thumbnail = models.CharField(max_length=80, blank=True)
    width = models.PositiveIntegerField()  # the units of the boxes below
    height = models.PositiveIntegerField()
    marks = models.JSONField(default=list)  # its elements; each has a `type`, a `label`, a `box` and `control`
    lines = models.JSONField(null=True, blank=True)  # read by OCR, each with `text` and `box`; null until it is read

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["crawl", "number"], name="one_screen_number")]

    def __str__(self) -> str:
        return self.title or self.url


class Step(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField()
    screen = models.PositiveIntegerField(null=True, blank=True)  # null outside the app
    landed = models.PositiveIntegerField(null=True, blank=True)
    action = models.CharField(max_length=20)
    target = models.TextField(blank=True)
    layer = models.CharField(max_length=10)
    confidence = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)
    outcome = models.CharField(max_length=20)
    url = models.TextField(blank=True)  # where it ended
    detail = models.TextField(blank=True)
    film = models.JSONField(null=True, blank=True)  # of a game: a `Film`, with its pictures' names

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["crawl", "number"], name="one_step_number")]

    def __str__(self) -> str:
        return f"{self.action.replace('_', ' ').capitalize()} {self.target}".strip()

    @property
    def outcome_text(self) -> str:
        return self.outcome.replace("_", " ").capitalize()


class Withheld(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="withheld")
    screen = models.PositiveIntegerField()
    target = models.TextField()
    reason = models.CharField(max_length=20)
    detail = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.target

    @property
    def reason_text(self) -> str:
        return HAZARDS[self.reason]


class Finding(models.Model):
    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="findings")
    screen = models.ForeignKey(Screen, models.CASCADE, related_name="findings")
    data = models.JSONField()  # the engine's `Defect`, whose box is on `image`
    steps = models.JSONField(default=list)  # what to do once on the screen
    image = models.CharField(max_length=80, blank=True)
    crop = models.CharField(max_length=80, blank=True)
    window = models.JSONField(default=list)  # the part of `image` that `crop` shows

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.defect.description

    @property
    def defect(self) -> Defect:
        return Defect.model_validate(self.data)

    @property
    def steps_to_reproduce(self) -> list[str]:
        return [*self.screen.route, *self.steps]


class Consultation(models.Model):
    """A question to the vision model. The run's model calls with the same `step` have what was sent and said."""

    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="consultations")
    screen = models.PositiveIntegerField()
    step = models.PositiveIntegerField()
    doubt = models.TextField()
    confidence = models.PositiveSmallIntegerField()
    reasoning = models.TextField(blank=True)
    journal = models.TextField(blank=True)
    image = models.CharField(max_length=80, blank=True)
    lines = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.doubt


class Checkpoint(models.Model):
    """What the explorer learnt in one step, for another worker to go on from. Erased when the run closes."""

    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="checkpoints")
    memory = SealedField(default=Sealed)  # an app's labels and addresses may hold a secret

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Checkpoint of {self.crawl}"
