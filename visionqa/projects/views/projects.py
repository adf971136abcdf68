"""Making, choosing and naming projects, and their API keys."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from visionqa.projects import access, accounts, team
from visionqa.projects.models import Logo, Role
from visionqa.projects.settings_forms import KeyForm, LogoForm, ProjectForm
from visionqa.projects.views.common import posted, settings_page


def create(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    if not access.may_create_projects(user):
        raise PermissionDenied("Only the admin and the owners of projects can make a new one.")
    form = ProjectForm(posted(request))
    if form.is_valid():
        project = accounts.create_project(form.cleaned_data["name"], user)
        team.switch(user, project)
        return redirect("projects:members", project.pk)
    return render(request, "projects/create.html", {"form": form})


@require_POST
def switch(request: HttpRequest, project_id: int) -> HttpResponse:
    team.switch(access.user_of(request), access.project(request.user, project_id))
    wanted = request.POST.get("next", "")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "home")


def general(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request.user, project_id, Role.OWNER)
    form = ProjectForm(posted(request), initial={"name": project.name})
    if form.is_valid():
        accounts.change_project(project, **form.cleaned_data)
        messages.success(request, "The project is renamed.")
        return redirect("projects:general", project.pk)
    return settings_page(request, "projects/general.html", project, form=form, logo_form=LogoForm())


@require_POST
def logo(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request.user, project_id, Role.OWNER)
    given = LogoForm(request.POST, request.FILES)
    if "remove" in request.POST:
        Logo.objects.filter(project=project).delete()
    elif given.is_valid():
        Logo.objects.update_or_create(project=project, defaults={"url": given.cleaned_data["logo"]})
    else:
        form = ProjectForm(initial={"name": project.name})
        return settings_page(request, "projects/general.html", project, form=form, logo_form=given)
    return redirect("projects:general", project.pk)


@never_cache
def keys(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request.user, project_id, Role.OWNER)
    form, new_key = KeyForm(posted(request)), ""
    if form.is_valid():
        form, new_key = KeyForm(), accounts.create_api_key(project, **form.cleaned_data)
    return settings_page(
        request, "projects/keys.html", project, form=form, new_key=new_key, keys=accounts.api_keys(project)
    )


@require_POST
def revoke_key(request: HttpRequest, project_id: int, key_id: int) -> HttpResponse:
    key = get_object_or_404(access.project(request.user, project_id, Role.OWNER).api_keys, pk=key_id)
    accounts.revoke_api_key(key)
    messages.success(request, f"The key “{key.name}” no longer works.")
    return redirect("projects:keys", project_id)
