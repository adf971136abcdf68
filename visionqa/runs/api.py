from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from visionqa.projects import access
from visionqa.projects.links import absolute_url
from visionqa.projects.models import Role
from visionqa.runs import deleting, filters, kinds, lifecycle, status, views
from visionqa.runs.models import Event, ModelCall, Run, State

router = Router()
status_router = Router()


class Link(Schema):
    """Something that a request made, and the address of its page."""

    id: int | str
    url: str


class RunOut(Schema):
    id: UUID
    kind: str
    title: str
    state: State
    status: str
    cost_usd: float | None
    created_at: datetime
    finished_at: datetime | None
    commit: str | None = Field(validation_alias="revision.commit")
    branch: str | None = Field(validation_alias="revision.branch")
    pull_request: int | None
    is_draft: bool


class EventOut(Schema):
    number: int
    kind: str
    message: str
    created_at: datetime


class CallOut(Schema):
    id: int
    subject: str
    step: int
    purpose: str
    model: str
    error: str
    input_tokens: int
    output_tokens: int
    seconds: float
    cost_usd: float | None


class CallInFull(CallOut):
    instructions: str
    prompt: str
    reply: str


class ProcessOut(Schema):
    name: str
    slots: int
    busy: int
    schedules: bool
    seen_at: datetime


class StatusOut(Schema):
    processes: list[ProcessOut]
    slots: int
    running: int
    queued: int
    queued_since: datetime | None


@status_router.get("", response=StatusOut)
def get_status(request: HttpRequest) -> status.Status:
    """The live workers and schedulers, and the jobs of all projects."""
    return status.current()


def link(request: HttpRequest, pk: int | UUID, path: str) -> Link:
    return Link(id=pk if isinstance(pk, int) else str(pk), url=absolute_url(request, path))


@router.get("", response=list[RunOut])
@paginate
def list_runs(
    request: HttpRequest, state: State | None = None, branch: str = "", pull_request: str = "", commit: str = ""
) -> QuerySet[Run]:
    """Newest first. `commit` may be the start of a hash."""
    runs = access.listed(access.actor_of(request), Run.objects.defer("spec"))
    runs = filters.of_revision(runs, branch, pull_request, commit)
    return runs.filter(state=state) if state else runs


@router.get("/{uuid:run_id}", response=dict[str, Any])
def get_run(request: HttpRequest, run_id: UUID) -> dict[str, Any]:
    """The result so far, as `visionqa check --json` prints it."""
    return kinds.result(_run(request, run_id))


@router.delete("/{uuid:run_id}", response={204: None})
def delete_run(request: HttpRequest, run_id: UUID) -> Status[None]:
    """With its decisions and share links. Answers 409 while it is open."""
    deleting.delete(Run.objects.filter(pk=_run(request, run_id, Role.EDITOR).pk))
    return Status(204, None)


@router.post("/{uuid:run_id}/cancel", response=dict[str, Any])
def cancel_run(request: HttpRequest, run_id: UUID) -> dict[str, Any]:
    lifecycle.cancel(_run(request, run_id, Role.EDITOR))
    return get_run(request, run_id)


@router.get("/{uuid:run_id}/events", response=list[EventOut])
@paginate
def list_events(request: HttpRequest, run_id: UUID) -> QuerySet[Event]:
    return _run(request, run_id).events.all()


@router.get("/{uuid:run_id}/calls", response=list[CallOut])
@paginate
def list_calls(request: HttpRequest, run_id: UUID) -> QuerySet[ModelCall]:
    """Each model call's tokens and cost. `step` is the iteration, or the crawl's step."""
    return _run(request, run_id).calls.defer("instructions", "prompt", "reply")


@router.get("/{uuid:run_id}/calls/{int:call_id}", response=CallInFull)
def get_call(request: HttpRequest, run_id: UUID, call_id: int) -> ModelCall:
    return get_object_or_404(_run(request, run_id).calls, pk=call_id)


@router.get("/{uuid:run_id}/images/{name}")
def get_image(request: HttpRequest, run_id: UUID, name: str) -> HttpResponse:
    return views.image(request, run_id, name)


def _run(request: HttpRequest, run_id: UUID, role: Role = Role.VIEWER) -> Run:
    return access.get(access.actor_of(request), Run.objects.all(), role, pk=run_id)
