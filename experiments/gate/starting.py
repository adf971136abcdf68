"""Starts the run of a file, which replaces the experiment of the same name so that its runs share one history."""

from contextlib import suppress

from django.db import transaction

from experiments.editing import credentials, services
from experiments.editing.credentials import Tell
from experiments.gate import files
from experiments.gate.checked import Options
from experiments.models import Experiment
from experiments.spec import ExperimentSpec, Problem, SpecError
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, UnreadableSecret
from visionqa.runs.models import Run


@transaction.atomic
def start(
    project: Project, spec: ExperimentSpec, options: Options, *, inline: bool = True, draft: str = "", tell: Tell = str
) -> Run:
    """Work that is not merged, or that `draft` names, replaces a copy of its own and leaves the team's alone.

    Raises SpecError, and changes nothing, if a secret has no value.
    """
    Project.objects.select_for_update().get(pk=project.pk)
    only, draft = files.named(options.only, [spec]), draft or options.revision.draft
    experiment = Experiment.called(spec.name, project, draft)
    if draft:
        stored = Experiment.called(spec.name, project)
        experiment.url, experiment.access = stored.url, stored.access
        spec = spec.model_copy(update={"watch": ""})
    notices: list[str] = []
    services.save(experiment, spec, tell=notices.append)
    with suppress(UnreadableSecret):  # the run will say so
        if message := credentials.lacking(experiment.values(), experiment.access.open()):
            raise SpecError(Problem((), message))
    run = services.start_run(
        experiment, use_model=options.use_model, fix=options.fix, inline=inline, only=only, revision=options.revision
    )
    if draft:  # nobody would think of removing credentials from the copy of a branch that is long gone
        Experiment.objects.filter(pk=experiment.pk).update(access=Sealed())
        notices = [f"This is a draft, for {draft}: it changes no stored experiment and no defect history."]
    for notice in notices:
        tell(notice)
    return run


@transaction.atomic
def vet(project: Project, spec: ExperimentSpec, options: Options) -> None:
    """Raises what `start` would."""
    start(project, spec, options)
    transaction.set_rollback(True)
