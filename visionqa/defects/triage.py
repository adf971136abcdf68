"""What people decide about defects, one or many at a time."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import Http404

from visionqa.defects import groups
from visionqa.defects.models import Decision, DefectState, Occurrence, TrackedDefect
from visionqa.defects.observations import Place, cause_of
from visionqa.engine.findings import Defect
from visionqa.projects import access
from visionqa.projects.models import Membership, Role

Action = Literal["dismiss", "restore", "assign"]

MOST_AT_ONCE = 500
LONGEST_REASON = 1000


class Refused(Exception):
    """The message is for the user."""


class Changed(NamedTuple):
    rows: int
    defects: int  # each once, at however many viewports


def dismissed(project_id: int, target_key: str) -> QuerySet[TrackedDefect]:
    return TrackedDefect.objects.filter(project=project_id, target__key=target_key, state=DefectState.DISMISSED)


def is_dismissed(project_id: int, target_key: str, place: Place, defect: Defect) -> bool:
    return dismissed(project_id, target_key).filter(**place._asdict(), cause=cause_of(defect)).exists()


def undone_dismissals() -> QuerySet[Occurrence]:
    """What a run's verdict left out, and now counts."""
    return Occurrence.objects.filter(dismissed=True).exclude(defect__state=DefectState.DISMISSED)


def members(project_ids: Iterable[object]) -> QuerySet[User]:
    return User.objects.filter(memberships__project__in=project_ids).distinct().order_by("username")


@transaction.atomic
def apply(
    actor: access.Actor,
    ids: Collection[int],
    action: Action,
    *,
    reason: str = "",
    assignee: str = "",
    every_viewport: bool = False,
) -> Changed:
    """Does it to all of the defects or to none. `assignee` is a user name."""
    rows = _editable(actor, set(ids))
    if every_viewport:
        rows = TrackedDefect.objects.filter(group__in=rows.values("group"))
    if action == "dismiss":
        reason = reason.strip()
        if not reason:
            raise Refused("Give a reason for dismissing, so that others can tell why it does not count.")
        rows, text = rows.exclude(state=DefectState.DISMISSED, dismissal_reason=reason), f"Dismissed: {reason}"
        change: dict[str, object] = {"state": DefectState.DISMISSED, "dismissal_reason": reason}
    elif action == "restore":
        rows, text = rows.filter(state=DefectState.DISMISSED), "Undid the dismissal"
        change = {"state": F("standing"), "dismissal_reason": ""}
    else:
        user = _member(rows, assignee) if assignee else None
        rows, text = rows.exclude(assignee=user), f"Assigned to {user or 'nobody'}"
        change = {"assignee": user}
    changed = list(rows.only("group", "state"))
    TrackedDefect.objects.filter(pk__in=[row.pk for row in changed]).update(**change)
    Decision.objects.bulk_create(
        Decision(
            defect=row,
            author=str(actor),
            text=text,
            dismisses=action == "dismiss" and row.state != DefectState.DISMISSED,
        )
        for row in changed
    )
    groups.choose_leads(touched := {row.group for row in changed})
    return Changed(len(changed), len(touched))


def on_member_removed(instance: Membership, **_: object) -> None:
    TrackedDefect.objects.filter(project=instance.project_id, assignee=instance.user_id).update(assignee=None)


def _editable(actor: access.Actor, ids: set[int]) -> QuerySet[TrackedDefect]:
    if not 0 < len(ids) <= MOST_AT_ONCE:
        raise Refused(f"Choose between 1 and {MOST_AT_ONCE} defects.")
    rows = TrackedDefect.objects.filter(pk__in=ids)
    if access.visible(actor, rows).count() < len(ids):
        raise Http404
    for pk in dict(rows.values_list("project", "pk")).values():  # one of each project
        access.get(actor, rows, Role.EDITOR, pk=pk)
    return rows


def _member(rows: QuerySet[TrackedDefect], name: str) -> User:
    projects = set(rows.values_list("project", flat=True))
    user = User.objects.filter(username=name).first()
    if user is None or user.memberships.filter(project__in=projects).count() < len(projects):
        raise Refused(f"{name} is not a member of the project.")
    return user
