"""A project's members and invitations."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from visionqa.projects import access, accounts, team
from visionqa.projects.links import absolute_url
from visionqa.projects.models import Role
from visionqa.projects.settings_forms import InvitationForm, RoleForm, SignUpForm
from visionqa.projects.views.common import posted, settings_page


@never_cache
def members(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request.user, project_id, Role.OWNER if request.method == "POST" else Role.VIEWER)
    form, new_link = InvitationForm(posted(request)), ""
    if form.is_valid():
        _, token = team.invite(project, by=access.user_of(request), **form.cleaned_data)
        form, new_link = InvitationForm(), absolute_url(request, reverse("projects:join", args=[token]))
    return settings_page(
        request,
        "projects/members.html",
        project,
        form=form,
        new_link=new_link,
        members=team.members(project),
        invitations=team.open_invitations().filter(project=project),
        roles=Role.choices,
    )


@require_POST
def set_role(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project(request.user, project_id, Role.OWNER).memberships, pk=member_id)
    form = RoleForm(request.POST)
    try:
        if not form.is_valid():
            raise ValidationError("Choose one of the three roles.")
        team.set_role(member, form.cleaned_data["role"])
        messages.success(request, f"{member.user} now has the {member.get_role_display().lower()} role.")
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("projects:members", project_id)


@require_POST
def revoke_invitation(request: HttpRequest, project_id: int, invitation_id: int) -> HttpResponse:
    get_object_or_404(access.project(request.user, project_id, Role.OWNER).invitations, pk=invitation_id).delete()
    messages.success(request, "The invitation no longer works.")
    return redirect("projects:members", project_id)


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the invitation up, since chat apps open links to preview them."""
    invitation = team.find_invitation(token)
    form = SignUpForm(posted(request))
    has_it = invitation and request.user.is_authenticated and team.adds_nothing(invitation, request.user)
    if invitation and not has_it and request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        user = request.user if request.user.is_authenticated else form.save(commit=False)
        try:
            team.accept(invitation, user)
        except ValidationError:
            invitation = None
        else:
            login(request, user, backend=accounts.BACKEND)
            messages.success(request, f"You have joined {invitation.project}.")
            return redirect("home")
    context = {"invitation": invitation, "form": form, "has_it": has_it}
    return render(request, "projects/join.html", context, status=200 if invitation else 404)
