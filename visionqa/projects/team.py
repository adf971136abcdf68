"""Who is in a project, and how they come and go."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from visionqa.projects.access import Actor
from visionqa.projects.accounts import digest
from visionqa.projects.models import ApiKey, Invitation, Membership, Project, Role

INVITATION_LIFETIME = timedelta(days=7)


def switch(user: User, project: Project) -> None:
    user.memberships.filter(project=project).update(chosen_at=timezone.now())


def members(project: Project) -> QuerySet[Membership]:
    return project.memberships.select_related("user").order_by("-role", "user__username")


@transaction.atomic
def set_role(membership: Membership, role: Role) -> None:
    if role < Role.OWNER:
        _give_up_ownership(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove(membership: Membership) -> None:
    _give_up_ownership(membership)
    membership.delete()


def require_another_owner(membership: Membership) -> None:
    if not membership.project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise ValidationError("A project needs an owner. Make someone else an owner first.")


def _give_up_ownership(membership: Membership) -> None:
    project = Project.objects.select_for_update().get(pk=membership.project_id)  # two owners may leave at once
    require_another_owner(membership)
    project.invitations.filter(created_by=membership.user_id).delete()  # or they could let themselves back in


def invite(project: Project, name: str, role: Role, by: Actor | None = None) -> tuple[Invitation, str]:
    """Returns the invitation and its token, which is stored nowhere."""
    token = secrets.token_urlsafe(32)
    expires_at = timezone.now() + INVITATION_LIFETIME
    maker = {"created_with" if isinstance(by, ApiKey) else "created_by": by}
    invitation = project.invitations.create(name=name, role=role, digest=digest(token), expires_at=expires_at, **maker)
    return invitation, token


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("-id")


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(token)).select_related("project").first()


def adds_nothing(invitation: Invitation, user: User) -> bool:
    """As for the owner who tries the link before sending it."""
    return user.memberships.filter(project=invitation.project, role__gte=invitation.role).exists()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Saves a new user. One who is a member already keeps the higher of the two roles."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()  # of two requests at once, only one deletes it
    if not deleted:
        raise ValidationError("This invitation has just been used.")
    if user.pk is None:
        user.save()
    membership, _ = user.memberships.get_or_create(project=invitation.project, defaults={"role": invitation.role})
    set_role(membership, Role(max(membership.role, invitation.role)))
    switch(user, invitation.project)
