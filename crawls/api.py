from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate

from crawls import services, watching
from crawls.models import Crawl
from crawls.spec import CrawlSpec
from visionqa.projects import access
from visionqa.projects.bodies import Body
from visionqa.projects.models import Role
from visionqa.runs import kinds
from visionqa.runs.api import Link, link
from visionqa.runs.models import Run

router = Router()


class CrawlSummary(Schema):
    id: UUID
    target: str = Field(alias="crawl.target")
    state: str
    status: str
    stop_reason: str = Field(alias="crawl.stop_reason")
    created_at: datetime


class CrawlWatchIn(Body):
    every: str = Field(description="Such as `30m`, `6h` or `daily`. `off` stops the watching")


class CrawlWatchOut(Schema):
    every: str = ""
    next_crawl_at: datetime | None = None


@router.post("", response=Link)
def start_crawl(request: HttpRequest, spec: CrawlSpec) -> Link:
    """Only `target` is needed; `url` is another name for it."""
    run = services.start(access.default_project(access.actor_of(request)), spec)
    return link(request, run.pk, run.get_absolute_url())


@router.get("", response=list[CrawlSummary])
@paginate
def list_crawls(request: HttpRequest) -> QuerySet[Run]:
    return access.visible(access.actor_of(request), Run.objects.filter(kind="crawls").select_related("crawl"))


@router.get("/{uuid:run_id}", response=dict[str, Any])
def get_crawl(request: HttpRequest, run_id: UUID) -> dict[str, Any]:
    """The result so far, as `visionqa crawl --json` prints it."""
    return kinds.result(access.get(access.actor_of(request), Run.objects.filter(kind="crawls"), pk=run_id))


@router.post("/{uuid:run_id}/again", response=Link)
def crawl_again(request: HttpRequest, run_id: UUID) -> Link:
    """With the same options and credentials."""
    try:
        run = services.again(_editable(request, run_id))
    except services.NoCredentials as error:
        raise HttpError(409, str(error)) from None
    return link(request, run.pk, run.get_absolute_url())


@router.put("/{uuid:run_id}/watch", response=CrawlWatchOut)
def watch_app(request: HttpRequest, run_id: UUID, body: CrawlWatchIn) -> object:
    """Repeats this crawl on a schedule, in place of any that its app has."""
    try:
        return watching.set_schedule(_editable(request, run_id), body.every) or CrawlWatchOut()
    except watching.BadSchedule as error:
        raise HttpError(422, str(error)) from None
    except services.NoCredentials as error:
        raise HttpError(409, str(error)) from None


@router.delete("/{uuid:run_id}/credentials", response={204: None})
def forget_credentials(request: HttpRequest, run_id: UUID) -> None:
    """Removes those of every crawl of this app, and ends a schedule that needs them."""
    services.forget_credentials(_editable(request, run_id))


def _editable(request: HttpRequest, run_id: UUID) -> Crawl:
    crawls = Crawl.objects.select_related("run")
    return access.get(access.actor_of(request), crawls, Role.EDITOR, via="run__project", pk=run_id)
