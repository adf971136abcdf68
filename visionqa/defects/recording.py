"""Enters a closed run in the history. The states are the same in whatever order, and however often, runs close."""

import logging
from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from visionqa.defects import changes, groups
from visionqa.defects.models import (
    Attempt,
    Change,
    Check,
    DefectState,
    Kind,
    Occurrence,
    Target,
    TrackedDefect,
    Unentered,
)
from visionqa.defects.observations import Observation, Place, Shadow, Sighting, cause_of
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run

logger = logging.getLogger(__name__)

SETTLED_FIELDS = ["state", "standing", "first_seen", "occurrence_count", "fixed_at", "fixed_in"]
LONGEST_WAIT = timedelta(hours=1)


def on_run_closed(run: Run, **_: object) -> None:
    if run.is_draft:
        return
    try:
        with transaction.atomic():
            record(run, kind_of(run).observe(run))
            Unentered.objects.filter(run=run).delete()
    except Exception:  # raising would undo the closing, and leave the run open for ever
        logger.exception("Run %s: its defects could not be entered in the history", run.pk)
        now = timezone.now()
        wait = min(now - (run.finished_at or now), LONGEST_WAIT)  # so it doubles each time
        Unentered.objects.update_or_create(run=run, defaults={"due_at": now + wait})


def retry_due(**_: object) -> None:
    for row in Unentered.objects.filter(due_at__lte=timezone.now()).select_related("run"):
        on_run_closed(row.run)


@transaction.atomic
def record(run: Run, seen: Observation) -> None:
    target, _ = Target.objects.get_or_create(project_id=run.project_id, key=seen.target_key)
    # The update also locks the target, so that its runs are entered one at a time.
    Target.objects.filter(pk=target.pk).update(name=seen.target_name[:300])
    if run.checks.exists() or run.occurrences.exists() or run.attempts.exists():
        return
    at = run.created_at
    Attempt.objects.bulk_create(Attempt(target=target, run=run, at=at, ending=ending) for ending in seen.endings)
    Check.objects.bulk_create(
        Check(
            target=target,
            run=run,
            at=at,
            means=means,
            is_gone=place in seen.gone,
            shadows=seen.shadows.get(place, []),
            **place._asdict(),
        )
        for place, means in seen.checks
    )
    # Where the model and a measurement name the same defect, the measurement is the one to keep.
    sightings = sorted(seen.sightings, key=lambda sighting: sighting.defect.source == "model")
    distinct = {(each.place, cause_of(each.defect)): each for each in reversed(sightings)}
    for sighting in distinct.values():
        _enter(run, target, sighting)

    checked = {place for place, _ in seen.checks}
    # Even a fixed defect is replayed if this run is older than its fix, since it may lie between two occurrences.
    unsettled = target.defects.select_for_update().filter(Q(fixed_at=None) | Q(fixed_at__gt=at))
    sighted = {each.defect_id: each for each in run.occurrences.all()}
    due = {row.pk: row for row in unsettled if row.pk in sighted or Place(row.subject, row.viewport) in checked}
    touched = groups.members(row.group for row in due.values())
    for rows in touched.values():
        _note(run, {due.get(row.pk, row): sighted.get(row.pk) for row in rows}, due)
    groups.choose_leads(touched)


def forget(runs: Collection[Run], **_: object) -> None:
    """Leaves the states as if these runs had never been. A defect that no other run saw goes with them."""
    targets = Target.objects.filter(Q(checks__run__in=runs) | Q(defects__occurrences__run__in=runs))
    list(Target.objects.select_for_update().filter(pk__in=targets.values("pk")))
    named = set(Change.objects.filter(run__in=runs).values_list("group", flat=True))
    named |= set(
        TrackedDefect.objects.filter(Q(occurrences__run__in=runs) | Q(fixed_in__in=runs)).values_list(
            "group", flat=True
        )
    )
    for model in (Occurrence, Check):
        model.objects.filter(run__in=runs).delete()
    unseen = []
    for row in TrackedDefect.objects.filter(group__in=named):
        if latest := row.occurrences.first():
            TrackedDefect.objects.filter(pk=row.pk).update(last_seen=latest.at)
            _settle(row)
        else:
            unseen.append(row.pk)
    for name, rows in groups.members(named).items():
        if staying := [row for row in rows if row.pk not in unseen]:
            Change.objects.filter(group=name).update(defect=groups.lead_of(staying))
    TrackedDefect.objects.filter(pk__in=unseen).delete()
    groups.choose_leads(named)


def _note(run: Run, group: dict[TrackedDefect, Occurrence | None], due: Collection[int]) -> None:
    """Settles those rows of one group that are `due`, and writes down what the run meant for the group."""
    looks = {row: _look(run, row, occurrence, row.pk in due) for row, occurrence in group.items()}
    lead = groups.lead_of(group)
    if kind := changes.kind_of(looks.values()):
        seen_at = [row.viewport for row, look in looks.items() if look.is_seen]
        fixed_at = [row.viewport for row, look in looks.items() if look.fixes]
        run.changes.create(
            defect=lead, group=lead.group, at=run.created_at, kind=kind, seen_at=seen_at, fixed_at=fixed_at
        )
    if kind in (Kind.NEW, Kind.STILL_OPEN, Kind.REGRESSED) and lead.state == DefectState.FIXED:
        # A run that began later has closed first, and could not know what it had fixed.
        fix = {"defect": lead, "at": lead.fixed_at, "kind": Kind.FIXED, "fixed_at": [row.viewport for row in group]}
        Change.objects.get_or_create(run_id=lead.fixed_in_id, group=lead.group, defaults=fix)


def _look(run: Run, row: TrackedDefect, occurrence: Occurrence | None, is_due: bool) -> changes.Look:
    is_known, was_fixed = row.occurrence_count > 0, row.standing == DefectState.FIXED
    returns, fixes = _settle(row) if is_due else ([], [])
    return changes.Look(
        is_known=is_known,
        is_gone=was_fixed and occurrence is None,
        is_seen=occurrence is not None,
        is_return=run.pk in returns,
        is_dismissed=occurrence is not None and occurrence.dismissed,
        fixes=run.pk in fixes and not was_fixed,
        stays_open=row.state in (DefectState.OPEN, DefectState.REGRESSED),
    )


def _enter(run: Run, target: Target, sighting: Sighting) -> None:
    defect, at = sighting.defect, run.created_at
    latest = {
        "subject_name": sighting.subject_name[:300],
        "means": sighting.means,
        "data": defect.model_dump(mode="json", exclude={"dismissed", "repair"}),
        "last_seen": at,
    }
    lasting = {"project_id": run.project_id, "type": defect.type, "severity": defect.severity, "first_seen": at}
    cause = cause_of(defect)
    group = groups.name(target.pk, sighting.place.subject, cause)
    row, is_new = target.defects.get_or_create(
        **sighting.place._asdict(), cause=cause, defaults=lasting | latest | {"group": group}
    )
    if not is_new:
        target.defects.filter(pk=row.pk, last_seen__lte=at).update(**latest, fixed_at=None)
    row.occurrences.create(
        run=run,
        at=at,
        description=defect.description,
        crop=sighting.crop,
        steps=sighting.steps,
        repaired=sighting.repaired,
        dismissed=defect.dismissed,
    )


def _settle(row: TrackedDefect) -> tuple[list[UUID], list[UUID]]:
    """Replays occurrences and checks in the order in which their runs began. Gives the returns, and the fixes."""
    seen = set(row.occurrences.values_list("at", "run"))
    row.first_seen, row.occurrence_count = min((at for at, _ in seen), default=row.first_seen), len(seen)
    checks = Check.objects.filter(
        target=row.target_id, subject=row.subject, viewport=row.viewport, means=row.means, at__gt=row.first_seen
    )
    defect = row.found
    looks = {
        (at, run)
        for at, run, shadows in checks.values_list("at", "run", "shadows")
        if not any(Shadow(*shadow).hides(defect) for shadow in shadows)
    }
    row.standing, row.fixed_at, row.fixed_in_id = DefectState.OPEN, None, None
    returns, fixes = [], []
    for at, run in sorted(seen | looks):
        if (at, run) in seen and row.standing == DefectState.FIXED:
            row.standing, row.fixed_at, row.fixed_in_id = DefectState.REGRESSED, None, None
            returns.append(run)
        elif (at, run) not in seen and row.standing != DefectState.FIXED:
            row.standing, row.fixed_at, row.fixed_in_id = DefectState.FIXED, at, run
            fixes.append(run)
    if row.state != DefectState.DISMISSED:
        row.state = row.standing
    row.save(update_fields=SETTLED_FIELDS)
    row.occurrences.filter(is_return=True).exclude(run__in=returns).update(is_return=False)
    row.occurrences.filter(run__in=returns).update(is_return=True)
    return returns, fixes
