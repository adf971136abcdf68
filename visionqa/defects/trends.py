"""The figures behind the history's charts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import CharField, Count, Model, QuerySet
from django.db.models.functions import Cast, Substr
from django.utils import timezone

from visionqa.defects.filters import Filter
from visionqa.defects.models import Change, Decision, Ending, Kind
from visionqa.projects import access

FEWEST_DAYS = 14
MOST_COLUMNS = 60
# Each with its length in days, the first day of the period that a day is in, and how to write that.
PERIODS: dict[str, tuple[int, Callable[[date], date], str]] = {
    "day": (1, lambda day: day, "%d %b"),
    "week": (7, lambda day: day - timedelta(day.weekday()), "%d %b"),
    "month": (31, lambda day: day.replace(day=1), "%b %Y"),
    "year": (366, lambda day: day.replace(month=1, day=1), "%Y"),
}


@dataclass
class Trends:
    period: str
    starts: list[date]  # the first day of each period
    found: list[int]  # defects first seen in each
    fixed: list[int]  # whatever became of them later
    regressed: list[int]
    dismissed: list[int]
    by_type: dict[str, int]
    variations: dict[str, int]  # by `Ending`

    @property
    def labels(self) -> list[str]:
        return [start.strftime(PERIODS[self.period][2]).lstrip("0") for start in self.starts]


def of(actor: access.Actor, wanted: Filter) -> Trends:
    groups = wanted.model_copy(update={"since": None, "until": None}).defects(actor).values("group")
    changes = Change.objects.filter(group__in=groups, **wanted.period("at"))
    dismissals = Decision.objects.filter(dismisses=True, defect__group__in=groups, **wanted.period("at"))
    series = [_by_day(changes.filter(kind=kind), Count("pk")) for kind in (Kind.NEW, Kind.FIXED, Kind.REGRESSED)]
    series.append(_by_day(dismissals, Count("defect__group", distinct=True)))
    eventful = [day for counts in series for day in counts]
    last = max([min(timezone.now().date(), wanted.until or date.max), *eventful])
    first = min([date.fromordinal(max(1, last.toordinal() - FEWEST_DAYS + 1)), *eventful])
    days = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    period = next((name for name, (length, *_) in PERIODS.items() if len(days) <= length * MOST_COLUMNS), "year")
    columns: dict[date, list[date]] = {}
    for day in days:
        columns.setdefault(PERIODS[period][1](day), []).append(day)
    endings = dict(wanted.attempts(actor).values_list("ending").annotate(Count("pk")))
    found, fixed, regressed, dismissed = (
        [sum(counts[day] for day in column) for column in columns.values()] for counts in series
    )
    return Trends(
        period=period,
        starts=list(columns),
        found=found,
        fixed=fixed,
        regressed=regressed,
        dismissed=dismissed,
        by_type=dict(wanted.defects(actor).values_list("type").annotate(count=Count("pk")).order_by("-count", "type")),
        variations={ending: endings.get(ending, 0) for ending in Ending.values},
    )


def _by_day(rows: QuerySet[Model], count: Count) -> Counter[date]:
    # On SQLite, TruncDate calls back into Python for every row.
    days = rows.values_list(Substr(Cast("at", CharField()), 1, 10)).annotate(count=count).order_by()
    return Counter({date.fromisoformat(day): number for day, number in days})
