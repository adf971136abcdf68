"""Experiments as people edit them, and what each run found."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Cast
from django.urls import reverse

from experiments.qa import results
from experiments.qa.established import claim_in_words
from experiments.reviewing.basis import CODE, SITE, Basis, lines
from visionqa.defects import triage
from visionqa.engine.findings import Status
from visionqa.engine.trial import Code
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, SealedField
from visionqa.reports.models import Share
from visionqa.runs.models import Run, State


def digest_of(code: Code, variation: Mapping[str, Any], experiment: Mapping[str, Any]) -> str:
    """Names what ships: a preview's address and cookies, or else the code with the experiment's shared code.

    The line ends and outer blanks that an editor gave the code make no difference.
    """
    sources = (code.css, code.js, experiment["css"], experiment["js"])
    forcing = [variation["url"], variation["cookies"]]
    parts = forcing if any(forcing) else list(map(lines, sources))
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Experiment(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="experiments")
    name = models.CharField(max_length=200)
    url = models.TextField()
    options = models.JSONField(default=dict)  # the rest of the validated spec, so a new option needs no migration
    access = SealedField(default=Sealed, blank=True)
    is_demo = models.BooleanField(default=False)
    is_archived = models.BooleanField(default=False)
    # Such as "pull request 12": this is then that work's own copy of the experiment of its name, and no list shows it.
    draft = models.CharField(max_length=300, blank=True)
    next_check_at = models.DateTimeField(null=True, blank=True, db_index=True)  # null unless it is watched
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-updated_at"]
        indexes = [models.Index(fields=["project", "name"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:detail", args=[self.pk])

    @classmethod
    def called(cls, name: str, project: Project, draft: str = "") -> "Experiment":
        """The oldest of that name, or one that is not saved yet."""
        found = project.experiments.filter(name=name, draft=draft).order_by("pk").first()
        return found or cls(project=project, draft=draft)

    @property
    def current_variations(self) -> "models.QuerySet[Variation]":
        return self.variations.filter(is_removed=False)

    def values(self) -> dict[str, Any]:
        """The spec, without its credentials."""
        variations = [variation.values() for variation in self.current_variations]
        return {"name": self.name, "url": self.url, **self.options, "variations": variations}


class Variations(models.QuerySet["Variation"]):
    def twins_of(self, variations: Iterable["Variation"]) -> dict[int, list[int]]:
        """Those that someone has reviewed and that are one of these, unchanged, in a draft or in the team's experiment.

        What is decided on a pull request thus holds once it is merged, and the other way round. Each twin's id comes
        with the ids of those that it is a twin of.
        """
        ours = list(variations)
        others = self.filter(
            Exists(Review.objects.filter(variation=OuterRef("pk"))),
            experiment__project__in={each.experiment.project_id for each in ours},
            digest__in={each.digest for each in ours},
            is_removed=False,
        ).select_related("experiment")
        twins = {other.pk: [each.pk for each in ours if each.is_twin_of(other)] for other in others}
        return {pk: found for pk, found in twins.items() if found}


class Variation(models.Model):
    """Holds the user's own code, which no run changes."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="variations")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=200)
    request = models.TextField()
    css = models.TextField(blank=True)
    js = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True)  # of what it ships
    options = models.JSONField(default=dict)  # the rest of its spec
    is_removed = models.BooleanField(default=False)  # kept for the runs that checked it

    objects = Variations.as_manager()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name

    @property
    def basis(self) -> Basis:
        return Basis({"url": self.experiment.url, **self.experiment.options}, self.values())

    @cached_property
    def original(self) -> "Variation":
        """For a draft's variation, the team's own of the same name, if there is one. Otherwise itself."""
        experiment = self.experiment
        if experiment.draft and (stored := Experiment.called(experiment.name, experiment.project)).pk:
            return next((row for row in stored.current_variations if row.name.casefold() == self.name.casefold()), self)
        return self

    def is_twin_of(self, other: "Variation") -> bool:
        ours, theirs = self.experiment, other.experiment
        return (
            (self.digest, self.name.casefold()) == (other.digest, other.name.casefold())
            and (ours.project_id, ours.name) == (theirs.project_id, theirs.name)
            and ours.draft != theirs.draft
            and not self.basis.changes_to(other.basis)
        )

    def set_code(self, code: Code) -> None:
        self.css, self.js, self.digest = code.css, code.js, digest_of(code, self.options, self.experiment.options)

    def values(self) -> dict[str, Any]:
        return {"name": self.name, "request": self.request, "css": self.css, "js": self.js, **self.options}


class ExperimentRun(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="experiment_run")
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    use_model = models.BooleanField()
    fix = models.BooleanField()
    control_views = models.JSONField(default=list)  # each a `shots.Shot`
    is_scheduled = models.BooleanField(default=False)
    left_out = models.JSONField(default=list, blank=True)  # the ids of the variations that it was told not to check
    verdict_changes = models.JSONField(null=True, blank=True)  # a scheduled run's `verdicts.VerdictChange`s, if any

    def __str__(self) -> str:
        return str(self.run)


def _failed(digest: str | OuterRef) -> Q:
    """Only code that has a defect is repaired."""
    return Q(best_digest=digest, status__in=results.DEFECTIVE) | Q(submitted_digest=digest, repaired=True)


def _later_verdicts(pk: int | OuterRef, variation: int | OuterRef, digest: str | OuterRef) -> "VariationRuns":
    """The later results in which that code passed or failed."""
    later = VariationRun.objects.filter(Q(variation=variation, pk__gt=pk))
    return later.filter(_failed(digest) | Q(best_digest=digest, status=Status.PASS))


class VariationRuns(models.QuerySet["VariationRun"]):
    def with_basis(self) -> Self:
        """Loads all that `outdated_by` reads."""
        subject = Cast(OuterRef("variation"), models.CharField())
        undone = triage.undone_dismissals().filter(run=OuterRef("run"), defect__subject=subject)
        digest = OuterRef("best_digest")
        failed = _later_verdicts(OuterRef("pk"), OuterRef("variation"), digest).filter(_failed(digest))
        rows = self.select_related("run", "variation__experiment")
        return rows.annotate(lost_a_dismissal=Exists(undone), may_have_failed_since=Exists(failed))

    def of_run(self, run: Run) -> "list[VariationRun]":
        rows = list(self.filter(run=run).with_basis().defer("run__spec").prefetch_related("iterations"))
        for row in rows:
            row.run = run  # one copy of its spec and its control will do
        return rows

    def latest_of(self, experiments: models.QuerySet[Experiment]) -> Self:
        """The last result of each of their variations."""
        ended = self.filter(variation=OuterRef("pk")).exclude(status="").exclude(run__state=State.CANCELLED)
        variations = Variation.objects.filter(experiment__in=experiments, is_removed=False)
        latest = variations.annotate(latest=Subquery(ended.order_by("-pk").values("pk")[:1]))
        return self.filter(pk__in=latest.values("latest")).with_basis()


class VariationRun(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="variation_runs")
    variation = models.ForeignKey(Variation, models.CASCADE, related_name="runs")
    position = models.PositiveSmallIntegerField()  # in the run's frozen spec
    name = models.CharField(max_length=200)
    activity = models.CharField(max_length=200, blank=True)  # what is being done now, in words
    stop = models.JSONField(null=True, blank=True)  # a `results.Stop`, once it has ended
    status = models.CharField(max_length=20, blank=True)  # of the best iteration, once it has ended
    repaired = models.BooleanField(default=False)
    submitted_digest = models.CharField(max_length=64, blank=True)  # of the variation's code when the run began
    best_digest = models.CharField(max_length=64, blank=True)  # of the code that `status` is about

    objects = VariationRuns.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_variation_run")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:review", args=[self.run_id, self.position])

    @property
    def asked(self) -> dict[str, Any]:
        """Its part of the run's frozen spec."""
        variation: dict[str, Any] = self.run.spec["variations"][self.position]
        return variation

    @property
    def claims(self) -> list[str]:
        return list(map(claim_in_words, self.asked.get("expect") or ()))

    @property
    def is_preview(self) -> bool:
        return bool(self.asked["url"] or self.asked["cookies"])

    def digest_of(self, iteration: results.Iteration) -> str:
        return digest_of(iteration.code, self.asked, self.run.spec)

    @property
    def basis(self) -> Basis:
        return Basis(self.run.spec, self.asked)

    @property
    def present_digest(self) -> str:
        """Of the variation's own code as it is now, whatever has become of the shared code."""
        return digest_of(Code(css=self.variation.css, js=self.variation.js), self.asked, self.run.spec)

    def changes_since(self, digest: str) -> list[str]:
        """How the variation now differs from that code of this run, or from the code that it was a repair of."""
        is_same_code = self.present_digest in (self.submitted_digest, digest)
        return [CODE] * (not is_same_code) + self.basis.changes_to(self.variation.basis)

    @cached_property
    def lost_a_dismissal(self) -> bool:
        return triage.undone_dismissals().filter(run=self.run_id, defect__subject=str(self.variation_id)).exists()

    @cached_property
    def may_have_failed_since(self) -> bool:
        """A list asks this of all its rows at once, which spares most of them the query below."""
        return True

    @cached_property
    def has_failed_since(self) -> bool:
        """Whether it passed, and the same code failed when it was last checked under the same conditions."""
        if self.status != Status.PASS or not self.may_have_failed_since:
            return False
        later = _later_verdicts(self.pk, self.variation_id, self.best_digest).select_related("run").order_by("-pk")
        last = next((each for each in later.iterator(5) if not self.basis.changes_to(each.basis)), None)
        return last is not None and (last.status, last.best_digest) != (Status.PASS, self.best_digest)

    @property
    def approval(self) -> results.Approval | None:
        """The one on which its pass rests."""
        return results.Stop.model_validate(self.stop).approval if self.stop else None

    @property
    def status_before_approval(self) -> str:
        return Status.NEEDS_REVIEW if self.approval else self.status

    @property
    def lost_its_approval(self) -> bool:
        """Whether whoever gave it has since rejected the same code."""
        if not (approval := self.approval):
            return False
        here = models.Q(variation=self.variation_id) | models.Q(variation__reviews=approval.review)
        since = Review.objects.filter(here, pk__gt=approval.review, name=approval.name, share=None)
        return since.filter(action=Review.Action.REJECT, digest=self.best_digest).exists()

    @property
    def outdated_by(self) -> list[str]:
        """What the verdict rested on and has changed since, in words."""
        lost = ["the list of dismissed defects"] * self.lost_a_dismissal + ["the approval"] * self.lost_its_approval
        return (self.changes_since(self.best_digest) + lost) or [SITE] * self.has_failed_since

    @property
    def is_stale_pass(self) -> bool:
        return self.status == Status.PASS and bool(self.outdated_by)

    def saved_iterations(self) -> list[results.Iteration]:
        return [row.found for row in self.iterations.all()]

    def outcome(self) -> results.Outcome:
        """Only for one that has ended."""
        stop = results.Stop.model_validate(self.stop)
        return results.Outcome(iterations=self.saved_iterations(), stop=stop, claims=self.claims)

    def end(self, stop: results.Stop) -> None:
        self.stop = stop.model_dump(mode="json")
        outcome = self.outcome()
        self.status, self.repaired, self.activity = outcome.status, outcome.repaired, ""
        self.best_digest = self.digest_of(outcome.best) if outcome.best else self.submitted_digest
        self.save()


class Iteration(models.Model):
    variation_run = models.ForeignKey(VariationRun, models.CASCADE, related_name="iterations")
    number = models.PositiveSmallIntegerField()
    data = models.JSONField()  # a `results.Iteration`
    views = models.JSONField(default=list)  # each a `shots.Shot`

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["variation_run", "number"], name="one_iteration")]

    def __str__(self) -> str:
        return f"Iteration {self.number}"

    @property
    def found(self) -> results.Iteration:
        return results.Iteration.model_validate(self.data)


class Reviews(models.QuerySet["Review"]):
    def with_basis(self) -> Self:
        """Loads all that it takes to tell whether each still stands."""
        return self.select_related("reply", "variation_run__run", "variation_run__variation__experiment")


class Review(models.Model):
    """What a person said or did about one iteration's code. It stands beside the verdict, and is never edited."""

    class Action(models.TextChoices):
        APPROVE = "approve", "Approved"
        REJECT = "reject", "Rejected"
        COMMENT = "comment", "Commented"
        ADOPT = "adopt", "Adopted"
        REVERT = "revert", "Adoption undone"
        ANSWER = "answer", "Objection answered"

    DECISIONS = (Action.APPROVE, Action.REJECT)

    variation = models.ForeignKey(Variation, models.CASCADE, related_name="reviews")
    variation_run = models.ForeignKey(VariationRun, models.CASCADE, related_name="reviews")
    iteration = models.PositiveSmallIntegerField(null=True, blank=True)  # null for a comment on a run that has none
    digest = models.CharField(max_length=64, blank=True)  # of that iteration's code
    action = models.CharField(max_length=10, choices=Action)
    text = models.TextField(blank=True)
    name = models.CharField(max_length=200)  # of whoever did it, who need not have an account
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    share = models.ForeignKey(Share, models.CASCADE, null=True, blank=True, related_name="reviews")  # a guest's link
    objection = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="reply")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = Reviews.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        if self.is_guest:  # anyone can type a member's name
            return f"{'Approved' if self.action == self.Action.APPROVE else 'Changes asked for'} by {self.name} (guest)"
        return f"{self.get_action_display()} by {self.name}"

    @property
    def is_guest(self) -> bool:
        return self.share_id is not None

    @property
    def author(self) -> str:
        return f"{self.name.casefold()} (guest)" if self.is_guest else self.name

    @property
    def answer(self) -> "Review | None":
        return getattr(self, "reply", None)

    @property
    def lapsed_by(self) -> list[str]:
        """An approval rests on all that the verdict did. An objection is to the code, and outlasts the rest."""
        row = self.variation_run
        ships_other_code = row.variation.digest not in (self.digest, row.submitted_digest)
        if self.action == self.Action.APPROVE or (self.action == self.Action.REJECT and ships_other_code):
            return row.changes_since(self.digest)
        return []

    @property
    def has_lapsed(self) -> bool:
        return bool(self.lapsed_by)

    @property
    def is_for_own_code(self) -> bool:
        return self.digest == self.variation_run.variation.digest
