"""0.1.0 kept what each run saw and checked. Replaying that gives what each run meant when it closed."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from django.db import migrations

from visionqa.defects import changes, groups
from visionqa.defects.observations import Shadow
from visionqa.engine.findings import Defect


def replay(apps: Any, editor: Any) -> None:
    defects, Change = (apps.get_model("defects", name) for name in ("TrackedDefect", "Change"))
    for target in apps.get_model("defects", "Target").objects.all():
        checks = defaultdict(list)
        for check in target.checks.all():
            checks[check.subject, check.viewport, check.means].append(check)
        known = target.defects.order_by("subject", "cause", "pk").prefetch_related("occurrences", "decisions")
        started = dict(known.order_by().values_list("occurrences__run", "occurrences__run__started_at"))
        for (subject, cause), members in groupby(known, lambda row: (row.subject, row.cause)):
            rows, name = list(members), groups.name(target.pk, subject, cause)
            lead = groups.lead_of(rows)
            for row in rows:
                defects.objects.filter(pk=row.pk).update(group=name, is_lead=row is lead)
            Change.objects.bulk_create(
                Change(defect=lead, group=name, **change) for change in _changes(rows, checks, started)
            )
    if editor.connection.vendor == "postgresql":  # a restore goes on to later migrations in the same transaction
        editor.connection.check_constraints()


def _changes(rows: list[Any], checks: Any, started: Any) -> list[dict[str, Any]]:
    seen = {row: {(each.at, each.run_id): each for each in row.occurrences.all()} for row in rows}
    looked = {row: _looks(row, checks[row.subject, row.viewport, row.means]) for row in rows}
    dismissals = {row: _dismissals(row) for row in rows}
    is_fixed: dict[Any, bool] = {}  # of the rows that have been seen so far
    found = []
    for at, run in sorted(set().union(*seen.values(), *looked.values())):
        looks = {}
        for row in rows:
            occurrence, is_known, was_fixed = seen[row].get((at, run)), row in is_fixed, is_fixed.get(row, False)
            fixes = is_known and not was_fixed and not occurrence and (at, run) in looked[row]
            is_dismissed = next((now for when, now in dismissals[row] if when < (started.get(run) or at)), False)
            if occurrence or fixes:
                is_fixed[row] = fixes
            if occurrence and is_dismissed:
                row.occurrences.filter(pk=occurrence.pk).update(dismissed=True)
            looks[row] = changes.Look(
                is_known=is_known,
                is_gone=was_fixed and not occurrence,
                is_seen=bool(occurrence),
                is_return=was_fixed and bool(occurrence),
                is_dismissed=is_dismissed,
                fixes=fixes,
                stays_open=not (is_fixed.get(row, True) or is_dismissed),
            )
        if kind := changes.kind_of(looks.values()):
            seen_at = [row.viewport for row in rows if looks[row].is_seen]
            fixed_at = [row.viewport for row in rows if looks[row].fixes]
            found.append({"run_id": run, "at": at, "kind": kind, "seen_at": seen_at, "fixed_at": fixed_at})
    return found


def _looks(row: Any, checks: list[Any]) -> set[Any]:
    defect = Defect.model_validate(row.data)
    clear = (check for check in checks if not any(Shadow(*shadow).hides(defect) for shadow in check.shadows))
    return {(check.at, check.run_id) for check in clear}


def _dismissals(row: Any) -> list[tuple[Any, bool]]:
    """When it was dismissed and restored, the latest first. 0.1.0 kept only the words of a decision."""
    turns, is_dismissed = [], False
    for decision in sorted(row.decisions.all(), key=lambda each: each.pk):
        if decision.text.startswith("Undid the dismissal" if is_dismissed else "Dismissed: "):
            is_dismissed = not is_dismissed
            row.decisions.filter(pk=decision.pk).update(dismisses=is_dismissed)
            turns.append((decision.at, is_dismissed))
    return turns[::-1]


class Migration(migrations.Migration):
    dependencies = [("defects", "0002_changes_and_groups")]
    operations = [migrations.RunPython(replay, migrations.RunPython.noop)]
