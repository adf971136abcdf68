from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate

from visionqa.defects import trends, triage
from visionqa.defects.filters import Filter, Id, Text
from visionqa.defects.models import Decision, DefectState, Occurrence, TrackedDefect
from visionqa.projects import access
from visionqa.projects.bodies import Body

router = Router()


class TargetOut(Schema):
    key: str
    name: str


class DefectOut(Schema):
    id: int
    group: str = Field(description="The same for one defect at each of its viewports")
    state: DefectState
    type: str
    severity: str
    source: str = Field(alias="data.source")
    selector: str = Field(alias="data.selector")
    description: str = Field(alias="data.description")
    suggested_fix: str = Field(alias="data.suggested_fix")
    project_id: int
    target: TargetOut
    subject: str = Field(alias="subject_name")
    viewport: str = Field(alias="size")
    browser: str = Field("", alias="data.browser", description="The engine that showed it. Empty for a crawl's")
    first_seen: datetime
    last_seen: datetime
    occurrence_count: int
    fixed_at: datetime | None
    dismissal_reason: str
    assignee: str | None = Field(None, alias="assignee.username")


class OccurrenceOut(Schema):
    run_id: UUID
    at: datetime
    description: str
    steps: list[str]
    repaired: bool
    is_return: bool


class DecisionOut(Schema):
    at: datetime
    author: str
    text: str


class Triage(Body):
    ids: list[Id]
    action: triage.Action
    reason: str = Field("", max_length=triage.LONGEST_REASON, pattern=r"^[^\x00]*$", description="Needed to dismiss")
    assignee: Text = Field("", description="A member's user name, or nothing for nobody")
    every_viewport: bool = Field(False, description="Do the same at each defect's other viewports")


class Changed(Schema):
    changed: int


@router.get("", response=list[DefectOut])
@paginate
def list_defects(
    request: HttpRequest, wanted: Annotated[Filter, Query(...)], grouped: bool = False
) -> QuerySet[TrackedDefect]:
    """Most recently seen first, with an item for each viewport. `grouped` gives each defect once, as pages do."""
    actor = access.actor_of(request)
    return (wanted.defects(actor) if grouped else wanted.rows(actor)).prefetch_related("target", "assignee")


@router.get("/trends", response=trends.Trends)
def get_trends(request: HttpRequest, wanted: Annotated[Filter, Query(...)]) -> trends.Trends:
    return trends.of(access.actor_of(request), wanted)


@router.post("/triage", response=Changed)
def triage_defects(request: HttpRequest, body: Triage) -> Changed:
    """Dismisses, restores or assigns all of the defects, or none. It takes up to 500."""
    try:
        return Changed(changed=triage.apply(access.actor_of(request), **body.model_dump()).rows)
    except triage.Refused as refusal:
        raise HttpError(422, str(refusal)) from None


@router.get("/{int:defect_id}", response=DefectOut)
def get_defect(request: HttpRequest, defect_id: int) -> TrackedDefect:
    return access.get(access.actor_of(request), TrackedDefect.objects.all(), pk=defect_id)


@router.get("/{int:defect_id}/occurrences", response=list[OccurrenceOut])
@paginate
def list_occurrences(request: HttpRequest, defect_id: int) -> QuerySet[Occurrence]:
    return get_defect(request, defect_id).occurrences.all()


@router.get("/{int:defect_id}/decisions", response=list[DecisionOut])
@paginate
def list_decisions(request: HttpRequest, defect_id: int) -> QuerySet[Decision]:
    return get_defect(request, defect_id).decisions.all()
