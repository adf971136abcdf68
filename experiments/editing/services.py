"""What pages, the API and the command line do with experiments."""

from collections.abc import Collection, Sequence
from itertools import count

from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from experiments.editing import credentials, sealing
from experiments.editing.credentials import Tell
from experiments.models import Experiment, ExperimentRun, Variation, VariationRun
from experiments.running import tasks
from experiments.spec import ExperimentSpec, Problem, SpecError, limits, parse_values
from experiments.spec.secrets import taken_out
from visionqa import schedule
from visionqa.engine.trial import Code
from visionqa.projects.models import Project
from visionqa.runs import deleting, lifecycle
from visionqa.runs.models import Run
from visionqa.runs.revision import Revision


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
        row.options["steps"] = values["variations"][position]["steps"]  # with their secrets taken out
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
    taken = set(experiment.project.experiments.filter(draft="").values_list("name", flat=True))
    endings = (" (copy)" if number == 1 else f" (copy {number})" for number in count(1))
    names = (experiment.name[: limits.NAME_CHARACTERS - len(ending)] + ending for ending in endings)
    free = next(name for name in names if name not in taken)
    spec = spec_of(experiment).model_copy(update={"name": free, "watch": ""})
    return save(Experiment(project=experiment.project, url=experiment.url, access=experiment.access), spec)


def set_archived(experiment: Experiment, is_archived: bool) -> None:
    experiment.is_archived = is_archived
    experiment.save(update_fields=["is_archived"])


@transaction.atomic
def delete(experiment: Experiment) -> None:
    """With its runs and its defect history. Raises StillOpen."""
    Experiment.objects.select_for_update().filter(pk=experiment.pk).first()  # so that no run starts meanwhile
    deleting.delete(Run.objects.filter(experiment_run__experiment=experiment))
    experiment.project.targets.filter(key=str(experiment.pk)).delete()
    experiment.delete()


@transaction.atomic
def import_spec(project: Project, spec: ExperimentSpec, *, replace: bool, tell: Tell = str) -> Experiment:
    old = Experiment.called(spec.name, project)
    if old.pk and not replace:
        raise SpecError(Problem(("name",), f"there is already an experiment called {spec.name}. Rename or replace it"))
    experiment = save(old, spec, tell=tell)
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
    only: Collection[str] = (),
    revision: Revision | None = None,
) -> Run:
    """Freezes the experiment as it is now, so that later edits do not touch the run. `only` names variations."""
    if taken_out(values := experiment.values(), {})[0] != values:  # left by an upgrade that lacked the key
        sealing.seal(apps, experiment.pk)
    experiment = Experiment.objects.select_for_update().get(pk=experiment.pk)
    set_archived(experiment, False)  # what is being run is in use
    spec, rows = spec_of(experiment), list(experiment.current_variations)
    spec.variations = [each for each in spec.variations if each.name in only or not only]
    left_out = [row.pk for row in rows if only and row.name not in only]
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
        revision=revision,
        is_draft=bool(experiment.draft),
    )
    ExperimentRun.objects.create(
        run=run, experiment=experiment, use_model=use_model, fix=fix, is_scheduled=scheduled, left_out=left_out
    )
    VariationRun.objects.bulk_create(
        VariationRun(run=run, variation=row, position=position, name=row.name, submitted_digest=row.digest)
        for position, row in enumerate(row for row in rows if row.pk not in left_out)
    )
    return run
