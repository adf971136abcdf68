"""A scheduled run beside those before it: what it may reuse, and whether its verdicts are news."""

from datetime import timedelta
from typing import TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from experiments.models import Experiment, ExperimentRun, VariationRun
from experiments.qa.results import Outcome
from visionqa.engine.findings import Status
from visionqa.reports.digest import label
from visionqa.runs.models import Run, State

RUNS_REMEMBERED = 10
NEWS_FOR = timedelta(days=7)


class VerdictChange(TypedDict):
    variation: str
    before: str  # empty for a schedule's first verdict
    after: str


def earlier_outcomes(row: VariationRun) -> list[Outcome]:
    """Those in which the model was asked the same thing, the latest first. A run that someone starts has none."""
    if not row.run.experiment_run.is_scheduled:
        return []
    rows = _before(row).filter(run__experiment_run__use_model=True, iterations__number=1)[:RUNS_REMEMBERED]
    return [each.outcome() for each in rows if _question(each) == _question(row)]


def changes(run: Run) -> list[VerdictChange]:
    """Against each variation's last run, whoever started it. A schedule's first verdict is news if it fails."""
    found = []
    for row in run.variation_runs.all():
        earlier, after, outcome = _before(row).exclude(run__state=State.CANCELLED), _verdict(row), row.outcome()
        fails = (outcome.submitted_status or outcome.status) not in (Status.PASS, Status.NEEDS_REVIEW)
        if (last := earlier.first()) and (before := _verdict(last)) != after:
            found.append(VerdictChange(variation=row.name, before=before, after=after))
        elif fails and not earlier.filter(run__experiment_run__is_scheduled=True).exists():
            found.append(VerdictChange(variation=row.name, before="", after=after))
    return found


def news(run: Run) -> list[str] | None:
    details = run.experiment_run
    if not details.is_scheduled:
        return None
    return [
        f"{each['variation']}: {each['before'] or 'First scheduled check'} → {each['after']}"
        for each in details.verdict_changes or ()
    ]


def recently_changed(experiments: QuerySet[Experiment]) -> QuerySet[ExperimentRun]:
    runs = ExperimentRun.objects.filter(experiment__in=experiments, verdict_changes__isnull=False)
    recent = runs.filter(run__created_at__gt=timezone.now() - NEWS_FOR)
    return recent.select_related("run").defer("run__spec").order_by("-run__created_at")


def _before(row: VariationRun) -> QuerySet[VariationRun]:
    ended = row.variation.runs.filter(pk__lt=row.pk, stop__isnull=False)
    return ended.select_related("run").prefetch_related("iterations").order_by("-pk")


def _question(row: VariationRun) -> list[object]:
    asked = [row.claims, row.asked.get("steps", []), *(row.asked[key] for key in ("request", "url", "cookies"))]
    return [*asked, *(row.run.spec[key] for key in ("platform", "inject", "css", "js"))]


def _verdict(row: VariationRun) -> str:
    """On the code that ships. A repair that passes must not hide that a release broke the code before it."""
    outcome = row.outcome()
    if outcome.submitted_status:
        return label(outcome.submitted_status)
    repairs = outcome.best.number - 1 if outcome.best else 0
    return label(outcome.status) + (f" after repair {repairs}" if repairs else "")
