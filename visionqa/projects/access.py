"""The one place that decides who may reach a project's rows. Views, API routes and sockets all ask here."""

from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.http import Http404, HttpRequest

from visionqa.projects.models import ApiKey, Project, Role

Row = TypeVar("Row", bound=Model)
Actor = User | AnonymousUser | ApiKey


def actor_of(request: HttpRequest) -> Actor:
    """The key of an API request, or the user of a page."""
    key = getattr(request, "auth", None)
    return key if isinstance(key, ApiKey) else request.user


def user_of(request: HttpRequest) -> User:
    """For pages that need a sign-in."""
    assert isinstance(request.user, User)
    return request.user


def projects(actor: Actor, role: Role = Role.VIEWER) -> QuerySet[Project]:
    """The projects in which the actor has at least this role."""
    if isinstance(actor, ApiKey) and actor.role >= role:
        return Project.objects.filter(pk=actor.project_id)
    if isinstance(actor, User):
        return Project.objects.filter(memberships__user=actor, memberships__role__gte=role)
    return Project.objects.none()


def allows(actor: Actor, project_id: int, role: Role) -> bool:
    return projects(actor, role).filter(pk=project_id).exists()


def visible(actor: Actor, rows: QuerySet[Row], role: Role = Role.VIEWER, via: str = "project") -> QuerySet[Row]:
    """`via` is the path from a row to its project, such as "run__project"."""
    return rows.filter(**{f"{via}__in": projects(actor, role)})


def get(actor: Actor, rows: QuerySet[Row], role: Role = Role.VIEWER, via: str = "project", **lookup: Any) -> Row:
    """One row. Outside the actor's projects it is a 404, so that nobody learns of it; below `role`, a 403."""
    row: Row | None = visible(actor, rows, via=via).filter(**lookup).annotate(its_project=F(via)).first()
    if row is None:
        raise Http404
    note_opened(actor, vars(row)["its_project"])
    if role > Role.VIEWER and not visible(actor, rows, role, via).filter(pk=row.pk).exists():
        raise _refusal(role)
    return row


def note_opened(actor: Actor, project_id: int) -> None:
    """An actor lasts for one request, and so can carry to the header the project that its page is about."""
    actor.opened_project_id = project_id  # type: ignore[union-attr]


def opened_project(actor: Actor) -> Project | None:
    project_id = getattr(actor, "opened_project_id", None)
    return projects(actor).filter(pk=project_id).first() if project_id else None


def project(actor: Actor, project_id: int, role: Role = Role.VIEWER) -> Project:
    return get(actor, Project.objects.all(), role, via="pk", pk=project_id)


def may_create_projects(user: User) -> bool:
    """A new project has no budget, so this is for those who could lift one anyway."""
    return user.is_superuser or projects(user, Role.OWNER).exists()


def current_project(actor: Actor) -> Project | None:
    """A key's project, or the one that the user last switched to."""
    if not isinstance(actor, User):
        return projects(actor).first()
    latest = actor.memberships.select_related("project").order_by(F("chosen_at").desc(nulls_last=True), "project_id")
    return membership.project if (membership := latest.first()) else None


def listed(actor: Actor, rows: QuerySet[Row], via: str = "project") -> QuerySet[Row]:
    """The rows of the current project, for lists."""
    project = current_project(actor)
    return rows.filter(**{via: project}) if project else rows.none()


def can(actor: Actor, role: Role) -> bool:
    """Whether the actor has this role in the current project."""
    project = current_project(actor)
    return project is not None and allows(actor, project.pk, role)


def default_project(actor: Actor, role: Role = Role.EDITOR) -> Project:
    """The current project, where new work goes; a 403 below `role`."""
    project = current_project(actor)
    if project is None or not allows(actor, project.pk, role):
        raise _refusal(role)
    return project


def _refusal(role: Role) -> PermissionDenied:
    return PermissionDenied(f"This needs the {role.label.lower()} role. Ask one of the project's owners for it.")
