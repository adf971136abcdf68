"""Finding, writing and running experiments."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema
from ninja import Status as Answer
from ninja.errors import HttpError
from ninja.pagination import paginate

from experiments.editing import previews, search, services
from experiments.models import Experiment
from experiments.running import watching
from experiments.spec import ExperimentSpec, SpecError, parse_text
from experiments.views.manage import as_file
from visionqa.engine.findings import Status
from visionqa.projects import access
from visionqa.projects.bodies import Body
from visionqa.projects.models import Role
from visionqa.runs.api import Link, link
from visionqa.runs.models import Run

router = Router()

EXAMPLE = {
    "name": "Pricing page",
    "url": "https://shop.example/pricing",
    "variations": [{"name": "Orange button", "request": "Make Buy orange", "css": ".buy { background: #c2410c }"}],
}
# The body is read as an experiment file is, so that both accept the same things and give the same messages.
BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"type": "object", "required": list(EXAMPLE)}, "example": EXAMPLE},
            "application/yaml": {"schema": {"type": "string"}},
        },
    }
}


class ExperimentOut(Schema):
    id: int
    name: str
    page_url: str = Field(validation_alias="url")
    is_archived: bool
    watch: str = Field("", validation_alias="options.watch")
    next_check_at: datetime | None
    updated_at: datetime


class ExperimentListed(ExperimentOut):
    latest_run_id: UUID | None = Field(validation_alias="latest_id")


class ExperimentDetail(ExperimentOut):
    has_credentials: bool
    spec: dict[str, Any]

    @staticmethod
    def resolve_has_credentials(experiment: Experiment) -> bool:
        return bool(experiment.access)

    @staticmethod
    def resolve_spec(experiment: Experiment) -> dict[str, Any]:
        return experiment.values()


class Saved(Link):
    notices: list[str] = Field(description="Such as that the stored credentials were removed")


class WatchIn(Body):
    every: str = Field(description="Such as `30m`, `6h` or `daily`. `off` stops the watching")


class ExperimentRunOut(Schema):
    id: UUID
    state: str
    status: str
    remark: str
    cost_usd: float | None
    created_at: datetime


class PreviewOut(Schema):
    """It is pending until it has a result or an error."""

    id: UUID
    result: dict[str, Any] | None
    error: str


@router.get("", response=list[ExperimentListed])
@paginate
def list_experiments(
    request: HttpRequest, q: str = "", show: search.Shelf = "active", status: Status | Literal["NOT_RUN", ""] = ""
) -> QuerySet[Experiment]:
    """`q` searches names, addresses and variations, and `status` is that of the latest run."""
    return search.experiments(access.actor_of(request), q, show, status)


@router.post("", response=Saved, openapi_extra=BODY)
def create_experiment(request: HttpRequest) -> Saved:
    """The body has the keys of an experiment file."""
    project = access.default_project(access.actor_of(request))
    return _save(request, Experiment(project=project))


@router.post("/previews", response=PreviewOut, openapi_extra=BODY)
def start_preview(request: HttpRequest) -> previews.Preview:
    """A screenshot of the page, and the number of elements that each selector matches. Nothing is saved."""
    return previews.start(Experiment(project=access.default_project(access.actor_of(request))), _spec(request))


@router.get("/previews/{uuid:preview_id}", response=PreviewOut)
def get_preview(request: HttpRequest, preview_id: UUID) -> previews.Preview:
    return previews.get(access.actor_of(request), preview_id)


@router.get("/{int:experiment_id}", response=ExperimentDetail)
def get_experiment(request: HttpRequest, experiment_id: int) -> Experiment:
    return search.experiment(access.actor_of(request), experiment_id)


@router.get("/{int:experiment_id}/file")
def export_experiment(request: HttpRequest, experiment_id: int) -> HttpResponse:
    """As YAML, without its credentials."""
    return as_file(get_experiment(request, experiment_id))


@router.put("/{int:experiment_id}", response=Saved, openapi_extra=BODY)
def replace_experiment(request: HttpRequest, experiment_id: int) -> Saved:
    """Variations that keep their names keep their history. With no `access`, the site keeps its credentials.

    If its origin has changed they are removed, and `notices` says so.
    """
    return _save(request, _editable(request, experiment_id))


@router.delete("/{int:experiment_id}", response={204: None})
def delete_experiment(request: HttpRequest, experiment_id: int) -> Answer[None]:
    """With its runs and its defect history. Answers 409 while a run is open."""
    services.delete(_editable(request, experiment_id))
    return Answer(204, None)


@router.post("/{int:experiment_id}/duplicate", response=Link)
def duplicate_experiment(request: HttpRequest, experiment_id: int) -> Link:
    copy = services.duplicate(_editable(request, experiment_id))
    return link(request, copy.pk, copy.get_absolute_url())


@router.post("/{int:experiment_id}/archive", response=ExperimentOut)
def archive_experiment(request: HttpRequest, experiment_id: int, restore: bool = False) -> Experiment:
    experiment = _editable(request, experiment_id)
    services.set_archived(experiment, not restore)
    return experiment


@router.put("/{int:experiment_id}/watch", response=ExperimentOut)
def watch_experiment(request: HttpRequest, experiment_id: int, body: WatchIn) -> Experiment:
    """Sets its schedule, such as `6h` or `off`, and returns `watch` and `next_check_at`."""
    try:
        return watching.set_schedule(_editable(request, experiment_id), body.every)
    except SpecError as error:
        raise HttpError(422, str(error)) from None


@router.get("/{int:experiment_id}/runs", response=list[ExperimentRunOut])
@paginate
def list_experiment_runs(request: HttpRequest, experiment_id: int) -> QuerySet[Run]:
    return search.runs(get_experiment(request, experiment_id))


@router.post("/{int:experiment_id}/runs", response=Link)
def start_run(request: HttpRequest, experiment_id: int, model: bool = True, fix: bool = True) -> Link:
    run = services.start_run(_editable(request, experiment_id), use_model=model, fix=fix)
    return link(request, run.pk, run.get_absolute_url())


def _editable(request: HttpRequest, experiment_id: int) -> Experiment:
    return search.experiment(access.actor_of(request), experiment_id, Role.EDITOR)


def _save(request: HttpRequest, experiment: Experiment) -> Saved:
    notices: list[str] = []
    services.save(experiment, _spec(request), tell=notices.append)
    return Saved(**link(request, experiment.pk, experiment.get_absolute_url()).dict(), notices=notices)


def _spec(request: HttpRequest) -> ExperimentSpec:
    try:
        return parse_text(request.body)
    except SpecError as error:
        raise HttpError(422, str(error)) from None
