"""One defect at several viewports. Each viewport has a row, and the most pressing row leads the group."""

from collections.abc import Collection, Iterable

from django.db.models import Case, When

from visionqa.defects.models import DefectState, TrackedDefect
from visionqa.defects.observations import fingerprint

PRESSING_FIRST = (DefectState.REGRESSED, DefectState.OPEN, DefectState.DISMISSED, DefectState.FIXED)


def name(target_id: int, subject: str, cause: str) -> str:
    return fingerprint(target_id, subject, cause)[:16]


def members(groups: Iterable[str]) -> dict[str, list[TrackedDefect]]:
    found: dict[str, list[TrackedDefect]] = {}
    for row in TrackedDefect.objects.filter(group__in=set(groups)).defer("data").order_by("pk"):
        found.setdefault(row.group, []).append(row)
    return found


def lead_of(rows: Collection[TrackedDefect]) -> TrackedDefect:
    return min(rows, key=lambda row: (PRESSING_FIRST.index(DefectState(row.state)), -row.last_seen.timestamp(), row.pk))


def choose_leads(groups: Collection[str]) -> None:
    """After any change of state."""
    leads = [lead_of(rows).pk for rows in members(groups).values()]
    TrackedDefect.objects.filter(group__in=groups).update(is_lead=Case(When(pk__in=leads, then=True), default=False))
