"""Previews of a page, which a worker's browser takes so that nothing of the page runs in the dashboard."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.utils import timezone

from experiments.editing import credentials
from experiments.models import Experiment
from experiments.qa.hiding import Hider
from experiments.spec import ExperimentSpec
from visionqa.engine.trial import Code
from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.runs import lifecycle
from visionqa.runs.models import Run, State
from visionqa.runs.work import Work

PATIENCE = timedelta(minutes=3)
LIFETIME = timedelta(hours=1)


@dataclass
class Preview:
    id: UUID
    is_taken: bool = False
    result: dict[str, Any] | None = None  # an `engine.preview.PagePreview`
    error: str = ""


def start(experiment: Experiment, spec: ExperimentSpec) -> Preview:
    """Of the experiment as it would be if `spec` were saved."""
    Run.including_transient.filter(transient=True, created_at__lt=timezone.now() - LIFETIME).delete()
    values, sealed = credentials.settle(experiment, spec, tell=str)
    values["steps"] = [step for step in values["steps"] if step["action"] == "checkpoint"]  # it takes none
    run = lifecycle.start(
        "experiments",
        take,
        project=experiment.project,
        title="Preview",
        spec=values,
        secrets=sealed,
        budget_usd=0,
        transient=True,
    )
    return Preview(run.pk)


def get(actor: access.Actor, preview_id: UUID) -> Preview:
    run = access.get(actor, Run.including_transient.filter(transient=True), Role.EDITOR, pk=preview_id)
    result = run.events.filter(kind="preview").values_list("data", flat=True).first()
    is_late = run.is_open and not result and timezone.now() - run.created_at > PATIENCE
    error = "No worker took the preview in time. Is one running?" if is_late else run.error
    return Preview(run.pk, run.state != State.QUEUED, result, error)


def take(work: Work) -> None:
    from visionqa.engine.preview import preview_page

    spec = credentials.for_browser(work.run.spec, work.run.secrets)
    treatments = {each.name: each.treatment(each.code or Code()) for each in spec.variations}
    with Hider(spec.access.secrets).in_errors():
        preview = preview_page(spec.site(), treatments)
    with work.saving():
        work.emit("preview", "Took the preview", **preview.model_dump(mode="json"))
