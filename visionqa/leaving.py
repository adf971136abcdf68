"""Removing a member, or leaving. It asks first, and names what the member holds in the other apps."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from visionqa.defects.models import DefectState, TrackedDefect
from visionqa.projects import access, team
from visionqa.projects.models import Membership, Role
from visionqa.reports import shares


def remove(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    members = access.project(request.user, project_id, Role.OWNER).memberships
    return _end(request, get_object_or_404(members, pk=member_id))


def leave(request: HttpRequest, project_id: int) -> HttpResponse:
    return _end(request, access.project(request.user, project_id).memberships.get(user=access.user_of(request)))


def _end(request: HttpRequest, member: Membership) -> HttpResponse:
    links = shares.active().filter(run__project=member.project, created_by=str(member.user))
    is_self = member.user == request.user
    try:
        if request.method != "POST":
            team.require_another_owner(member)
            assigned = TrackedDefect.objects.filter(project=member.project, assignee=member.user)
            context = {
                "member": member,
                "is_self": is_self,
                "defects": assigned.filter(state__in=(DefectState.OPEN, DefectState.REGRESSED)).select_related(
                    "target"
                ),
                "links": links.select_related("run").defer("run__spec"),
                "invitations": team.open_invitations().filter(project=member.project, created_by=member.user),
            }
            return render(request, "projects/leaving.html", context)
        with transaction.atomic():
            team.remove(member)
            for link in links if "revoke_links" in request.POST else ():
                shares.revoke(link)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("projects:members", member.project_id)
    messages.success(request, f"{member.user} is no longer in {member.project}.")
    return redirect("home") if is_self else redirect("projects:members", member.project_id)
