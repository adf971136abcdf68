"""Model calls, summed in each of the ways that people ask about."""

import calendar
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from django.db.models import DateField, F, QuerySet
from django.db.models.functions import Coalesce, TruncDate, TruncMonth

from visionqa.runs import spend
from visionqa.runs.models import DELETED, ModelCall

By = Literal["month", "day", "model", "experiment", "run", "iteration"]
Rows = QuerySet[ModelCall, dict[str, Any]]
CHARTED_MODELS = 4


@dataclass(frozen=True)
class Line:
    label: str
    url: str
    spend: spend.Spend
    note: str = ""


def rows(calls: QuerySet[ModelCall], by: By) -> Rows:
    match by:
        case "month":
            return spend.grouped(calls, month=TruncMonth("created_at", output_field=DateField())).order_by("-month")
        case "day":
            return spend.grouped(calls, day=TruncDate("created_at")).order_by("-day")
        case "model":
            return spend.grouped(calls, "model")
        case "experiment":  # a crawl has none, and goes by its target
            experiment = "run__experiment_run__experiment"
            return spend.grouped(
                calls,
                experiment_id=F(experiment),
                name=Coalesce(f"{experiment}__name", "run__title"),
                kind=F("run__kind"),
            )
        case "run":
            return spend.grouped(
                calls, "run_id", name=F("run__title"), kind=F("run__kind"), started=F("run__created_at")
            )
        case "iteration":
            return spend.grouped(calls, "run_id", "subject", "step").order_by("run_id", "subject", "step")


def line(row: dict[str, Any], by: By) -> Line:
    amount = spend.spend_of(row)
    match by:
        case "month":
            return Line(f"{row['month']:%B %Y}", f"?month={row['month']:%Y-%m}", amount)
        case "experiment" | "run" if row["kind"] == DELETED:
            return Line(row["name"], "", amount)
        case "experiment" if row["experiment_id"]:
            return Line(row["name"], f"/experiments/{row['experiment_id']}/", amount)
        case "experiment":
            return Line(row["name"], "", amount, "Crawl")
        case "run":
            return Line(row["name"], f"/runs/{row['run_id']}/#calls", amount, f"{row['started']:%d %b, %H:%M}")
    return Line(str(row[by]), "", amount)


def daily_chart(calls: QuerySet[ModelCall], month: date) -> tuple[list[str], dict[str, list[float]]]:
    """Labels for the month's days, and each model's known cost on them."""
    days = calendar.monthrange(month.year, month.month)[1]
    priced = calls.filter(cost_usd__gt=0)
    dearest = [row["model"] for row in rows(priced, "model")[:CHARTED_MODELS]]
    series = {model: [0.0] * days for model in dearest}
    for row in spend.grouped(priced, "model", day=TruncDate("created_at")):
        name = row["model"] if row["model"] in dearest else "Other models"
        series.setdefault(name, [0.0] * days)[row["day"].day - 1] += row["known_usd"]
    return [f"{day} {month:%b}" for day in range(1, days + 1)], series
