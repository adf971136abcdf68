"""What pages, the API and the command line do with experiments."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from experiments.editing import credentials, sealing
from experiments.editing.credentials import Tell
from experiments.models import Experiment, ExperimentRun, Variation, VariationRun
from experiments.running import tasks
from experiments.spec import ExperimentSpec, Problem, SpecError, limits, parse_values, schedule
from experiments.spec.secrets import taken_out
from visionqa.engine.trial import Code
from visionqa.projects.models import Project
from visionqa.projects.sealed import UnreadableSecret
from visionqa.runs import lifecycle
from visionqa.runs.models import Run


@transaction.atomic
def save(
    experiment: Experiment, spec: ExperimentSpec, variation_ids: Sequence[int | None] = (), *, tell: Tell = str
) -> Experiment:
    """Makes the experiment match the spec. A variation keeps its history by its id, if given, or else by its name."""
    values, experiment.access = credentials.settle(experiment, spec, tell)
    options = {key: value for key, value in values.items() if key not in ("name", "url", "variations")}
    if spec.watch != experiment.options.get("watch"):
        experiment.next_check_at = schedule.next_time(spec.watch, timezone.now())
    experiment.name, experiment.url, experiment.options = spec.name, values["url"], options
    experiment.save()

    unclaimed = {row.pk: row for row in experiment.variations.order_by("-is_removed")}
    by_id = {position: unclaimed.pop(pk) for position, pk in enumerate(variation_ids) if pk in unclaimed}
    by_name = {row.name.casefold(): row for row in unclaimed.values()}
    experiment.variations.update(is_removed=True)
    for position, given in enumerate(spec.variations):
        row = by_id.get(position) or by_name.get(given.name.casefold()) or Variation(experiment=experiment)
        row.name, row.request = given.name, given.request
        row.options = given.model_dump(mode="json", exclude={"name", "request", "css", "js"})
        row.set_code(given.code or Code())
        row.position, row.is_removed = position, False
        row.save()
    return experiment


def spec_of(experiment: Experiment) -> ExperimentSpec:
    """Without its credentials."""
    return parse_values(experiment.values())


@transaction.atomic
def duplicate(experiment: Experiment) -> Experiment:
    """A copy with the same credentials, and no runs, reviews or schedule."""
    taken = set(experiment.project.experiments.values_list("name", flat=True))
    endings = (" (copy)" if number == 1 else f" (copy {number})" for number in count(1))
    names = (experiment.name[: limits.NAME_CHARACTERS - len(ending)] + ending for ending in endings)
    free = next(name for name in names if name not in taken)
    spec = spec_of(experiment).model_copy(update={"name": free, "watch": ""})
    return save(Experiment(project=experiment.project, url=experiment.url, access=experiment.access), spec)


def set_archived(experiment: Experiment, is_archived: bool) -> None:
    experiment.is_archived = is_archived
    experiment.save(update_fields=["is_archived"])


@transaction.atomic
def import_spec(project: Project, spec: ExperimentSpec, *, replace: bool, tell: Tell = str) -> Experiment:
    old = project.experiments.filter(name=spec.name).order_by("pk").first()
    if old and not replace:
        raise SpecError(Problem(("name",), f"there is already an experiment called {spec.name}. Rename or replace it"))
    experiment = save(old or Experiment(project=project), spec, tell=tell)
    set_archived(experiment, False)
    return experiment


@transaction.atomic
def start_run(
    experiment: Experiment,
    *,
    use_model: bool = True,
    fix: bool = True,
    user: User | None = None,
    inline: bool = False,
    scheduled: bool = False,
) -> Run:
    """Freezes the experiment as it is now, so that later edits do not touch the run."""
    if taken_out(values := experiment.values(), {})[0] != values:  # left by an upgrade that lacked the key
        sealing.seal(apps, experiment.pk)
    experiment = Experiment.objects.select_for_update().get(pk=experiment.pk)
    set_archived(experiment, False)  # what is being run is in use
    spec = spec_of(experiment)
    run = lifecycle.start(
        "experiments",
        tasks.capture,
        project=experiment.project,
        title=experiment.name,
        spec=spec.model_dump(mode="json", exclude={"access"}),
        secrets=experiment.access,
        budget_usd=spec.budget_usd,
        user=user,
        inline=inline,
    )
    ExperimentRun.objects.create(run=run, experiment=experiment, use_model=use_model, fix=fix, is_scheduled=scheduled)
    VariationRun.objects.bulk_create(
        VariationRun(run=run, variation=row, position=position, name=row.name, submitted_digest=row.digest)
        for position, row in enumerate(experiment.current_variations)
    )
    return run


@transaction.atomic
def start_inline(project: Project, spec: ExperimentSpec, *, use_model: bool, fix: bool, tell: Tell = str) -> Run:
    """For a file, which replaces the experiment of the same name so that its runs share one history.

    Raises SpecError, and changes nothing, if a secret has no value.
    """
    Project.objects.select_for_update().get(pk=project.pk)
    experiment = project.experiments.filter(name=spec.name).order_by("pk").first() or Experiment(project=project)
    notices: list[str] = []
    save(experiment, spec, tell=notices.append)
    with suppress(UnreadableSecret):  # the run will say so
        if message := credentials.lacking(experiment.values(), experiment.access.open()):
            raise SpecError(Problem((), message))
    for notice in notices:
        tell(notice)
    return start_run(experiment, use_model=use_model, fix=fix, inline=True)
