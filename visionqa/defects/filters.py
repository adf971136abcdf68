"""The one filter that the history's pages and API share. All of it is in the URL."""

from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Literal, TypeVar
from uuid import UUID

from django.db.models import Exists, Model, OuterRef, QuerySet
from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from visionqa.defects.models import Attempt, Change, DefectState, Occurrence, Target, TrackedDefect
from visionqa.engine.findings import DefectType
from visionqa.projects import access
from visionqa.runs.models import Run

T = TypeVar("T")
Row = TypeVar("Row", bound=Model)

Id = Annotated[int, Field(gt=0, lt=2**63)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00]*$")]
Blankable = Annotated[T | None, BeforeValidator(lambda value: value or None)]  # a form sends "" for "any"


class Filter(BaseModel):
    project: Blankable[Id] = None
    experiment: Text = Field("", description="An experiment's id, or the `target.key` of a crawled app")
    type: Blankable[DefectType] = None
    severity: Blankable[Literal["critical", "major"]] = None
    state: Blankable[DefectState] = None
    assignee: Text = Field("", description="A user name")
    since: Blankable[date] = Field(None, description="Seen on or after this day, in UTC")
    until: Blankable[date] = Field(None, description="Seen on or before this day, in UTC")
    run: Blankable[UUID] = Field(None, description="Seen in this run, or found fixed by it")

    def defects(self, actor: access.Actor) -> QuerySet[TrackedDefect]:
        """The lead of each group that has a row which fits. The state is the lead's."""
        leads = self._alike(actor).filter(is_lead=True, **_given(state=self.state))
        if self.assignee or self.since or self.until or self.run:
            return leads.filter(group__in=self.model_copy(update={"state": None}).rows(actor).values("group"))
        return leads

    def rows(self, actor: access.Actor) -> QuerySet[TrackedDefect]:
        """One for each viewport."""
        seen = _given(last_seen__gte=self._start, first_seen__lte=self._end)
        rows = self._alike(actor).filter(**seen, **_given(state=self.state, assignee__username=self.assignee))
        if self.since and self.until:
            rows = rows.filter(Exists(Occurrence.objects.filter(defect=OuterRef("pk"), **self.period("at"))))
        if self.run:
            rows = rows.filter(group__in=Change.objects.filter(run=self.run).values("group"))
        return rows

    def _alike(self, actor: access.Actor) -> QuerySet[TrackedDefect]:
        """By what is the same at every viewport."""
        exact = _given(type=self.type, severity=self.severity, target__key=self.experiment)
        return self.within(actor, TrackedDefect.objects.filter(**exact))

    def attempts(self, actor: access.Actor) -> QuerySet[Attempt]:
        rows = Attempt.objects.filter(**_given(target__key=self.experiment, run=self.run), **self.period("at"))
        return self.within(actor, rows, via="target__project")

    def within(self, actor: access.Actor, rows: QuerySet[Row], via: str = "project") -> QuerySet[Row]:
        """The project that is named, or that the experiment or run is in; otherwise the current one."""
        if self.project or self.experiment or self.run:
            return access.visible(actor, rows, via=via).filter(**_given(**{via: self.project}))
        return access.listed(actor, rows, via=via)

    def named_project(self) -> int | None:
        """Whether or not the actor may see it."""
        if self.project or not (self.run or self.experiment.isdecimal()):  # several projects may crawl one app
            return self.project
        rows = Run.objects.filter(pk=self.run) if self.run else Target.objects.filter(key=self.experiment)
        return rows.values_list("project", flat=True).first()

    def period(self, field: str) -> dict[str, Any]:
        return _given(**{f"{field}__gte": self._start, f"{field}__lte": self._end})

    @property
    def _start(self) -> datetime | None:
        return datetime.combine(self.since, time.min, UTC) if self.since else None

    @property
    def _end(self) -> datetime | None:
        return datetime.combine(self.until, time.max, UTC) if self.until else None


def _given(**lookups: Any) -> dict[str, Any]:
    return {name: value for name, value in lookups.items() if value}
