"""How a crawl's run is closed, reported and shown."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from crawls import exports, failures, history, presentation, tasks
from crawls import game_presentation as games
from crawls.explore.ports import StopReason
from crawls.models import Finding, Screen
from visionqa.defects import changes
from visionqa.defects.models import Kind as Turn
from visionqa.engine.findings import Status, worst
from visionqa.reports.digest import label
from visionqa.runs.kinds import Kind
from visionqa.runs.models import Run, State
from visionqa.runs.thumbnails import Thumbnail

MOST_NEWS = 10
STEP_FIELDS = (
    "number",
    "screen",
    "action",
    "target",
    "layer",
    "confidence",
    "reason",
    "outcome",
    "landed",
    "url",
    "detail",
)


def result(run: Run) -> dict[str, Any]:
    crawl = run.crawl
    screens = crawl.screens.values("number", "url", "title", "visits", "secure", "dialog", "swept")
    return {
        "kind": crawl.kind,
        "target": crawl.target,
        "status": run.status or None,
        "stop_reason": crawl.stop_reason or None,
        "cost_usd": run.cost_usd,
        "screens": [{("id" if name == "number" else name): value for name, value in row.items()} for row in screens],
        "steps": list(crawl.steps.values(*STEP_FIELDS)),
        "withheld": list(crawl.withheld.values("screen", "target", "reason", "detail")),
        "defects": [_defect_result(finding) for finding in crawl.findings.select_related("screen")],
        "unreached": crawl.unreached,
        "sampled": crawl.samples,
        "scheduled": crawl.is_scheduled,
        "notes": crawl.remarks,
        **({"game": crawl.game or {"verdict": None}} if crawl.kind == "game" else {}),
    }


def conclude(run: Run) -> str:
    """A crawl passes only if it saw all that it could reach."""
    crawl = run.crawl
    crawl.checkpoints.all().delete()
    history.mark_dismissed(crawl)
    if not crawl.stop_reason:
        crawl.stop_reason = StopReason.CANCELLED if run.state == State.CANCELLED else StopReason.ERROR
        crawl.save(update_fields=["stop_reason"])
    if crawl.is_locked_out:
        return Status.ERROR
    if crawl.samples:
        run.remark = "like pages sampled"
    coverage = Status.PASS if crawl.stop_reason == StopReason.EXPLORED else Status.NEEDS_REVIEW
    if crawl.game:
        coverage = games.STATUSES[crawl.game["verdict"]]
    defects = [finding.defect for finding in crawl.findings.all()]
    return worst([Status.ERROR if run.error else coverage, *(each.status for each in defects if not each.dismissed)])


def news(run: Run) -> list[str] | None:
    """What the history has to tell, and whether the app could be checked."""
    crawl = run.crawl
    if not crawl.is_scheduled:
        return None
    told = (Turn.NEW, Turn.REGRESSED, Turn.FIXED)
    lines = [f"{change.kind.capitalize()}: {change.defect}" for change in changes.of(run) if change.kind in told]
    earlier = Run.objects.filter(project=run.project_id, crawl__kind=crawl.kind, crawl__target=crawl.target)
    last = earlier.filter(state__in=(State.FINISHED, State.FAILED), is_draft=False, created_at__lt=run.created_at)
    before = last.order_by("created_at").values_list("status", flat=True).last()
    turn = [f"{label(before)} → {label(run.status)}"] if before and before != run.status else []
    return turn + lines[:MOST_NEWS]


def _defect_result(finding: Finding) -> dict[str, Any]:
    shown = {
        "type",
        "severity",
        "source",
        "selector",
        "description",
        "suggested_fix",
        "dismissed",
        "viewport",
        "state",
        "check",
    }
    defect = finding.defect.model_dump(mode="json", include=shown)
    return {"screen": finding.screen.number, **defect, "steps": finding.steps_to_reproduce}


def thumbnails(runs: Sequence[Run]) -> dict[UUID, Thumbnail]:
    """Each crawl's first screen."""
    screens = Screen.objects.filter(crawl__run__in=runs, number=1).exclude(thumbnail="")
    rows = screens.values_list("crawl", "thumbnail", "width", "height")
    return {row[0]: Thumbnail(*row) for row in rows}


KIND = Kind(
    jobs={"explore": tasks.explore},
    template="crawls/run.html",
    result=result,
    context=presentation.context,
    conclude=conclude,
    observe=history.observe,
    sections=exports.sections,
    failures=failures.messages,
    thumbnails=thumbnails,
    news=news,
    addresses=lambda run: [run.crawl.target],
)
