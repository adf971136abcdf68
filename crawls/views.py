from typing import cast
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from crawls import presentation, services, watching
from crawls.forms import CrawlForm
from crawls.models import Crawl, Watch
from visionqa.engine.ocr import OcrUnavailable
from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.runs.models import Run

PAGE_SIZE = 25


def crawl_list(request: HttpRequest) -> HttpResponse:
    runs = access.listed(request.user, Run.objects.filter(kind="crawls").defer("spec"))
    context = {
        "page": Paginator(runs, PAGE_SIZE).get_page(request.GET.get("page")),
        "watches": access.listed(request.user, Watch.objects.all()),
        "can_edit": access.can(request.user, Role.EDITOR),
    }
    return render(request, "crawls/list.html", context)


def create(request: HttpRequest, run_id: UUID | None = None) -> HttpResponse:
    """With a run, the form starts from that crawl's options."""
    earlier = _crawl(request, run_id, Role.EDITOR) if run_id else None
    project = earlier.run.project if earlier else access.default_project(request.user)
    data = request.POST if request.method == "POST" else None
    projects = access.projects(request.user, Role.EDITOR)
    if earlier and earlier.secrets:  # they stay in their project
        projects = projects.filter(pk=project.pk)
    form = CrawlForm(projects, data, earlier)
    form.initial["project"] = project
    if not form.is_valid():
        return render(request, "crawls/form.html", {"form": form})
    return redirect(services.start(form.cleaned_data["project"] or project, form.spec, user=cast(User, request.user)))


@require_POST
def repeat(request: HttpRequest, run_id: UUID) -> HttpResponse:
    try:
        return redirect(services.again(_crawl(request, run_id, Role.EDITOR), cast(User, request.user)))
    except services.NoCredentials:
        return redirect("crawls:again", run_id)  # which says why


@require_POST
def watch(request: HttpRequest, run_id: UUID) -> HttpResponse:
    crawl = _crawl(request, run_id, Role.EDITOR)
    try:
        watching.set_schedule(crawl, "" if "stop" in request.POST else request.POST.get("every", ""))
    except (watching.BadSchedule, services.NoCredentials) as error:
        messages.error(request, str(error))
    return redirect(crawl.run)


@require_POST
def stop_watching(request: HttpRequest, watch_id: int) -> HttpResponse:
    access.get(request.user, Watch.objects.all(), Role.EDITOR, pk=watch_id).delete()
    return redirect("crawls:list")


@require_POST
def forget(request: HttpRequest, run_id: UUID) -> HttpResponse:
    crawl = _crawl(request, run_id, Role.EDITOR)
    services.forget_credentials(crawl)
    messages.success(request, "The credentials of this app's crawls were removed.")
    return redirect(crawl.run)


def screen(request: HttpRequest, run_id: UUID, number: int) -> HttpResponse:
    crawl = _crawl(request, run_id)
    context = presentation.screen_context(crawl.run, get_object_or_404(crawl.screens, number=number))
    can_edit = access.allows(request.user, crawl.run.project_id, Role.EDITOR)
    return render(request, "crawls/screen.html", {**context, "can_edit": can_edit})


@require_POST
def read_text(request: HttpRequest, run_id: UUID, number: int) -> HttpResponse:
    try:
        services.read_text(get_object_or_404(_crawl(request, run_id, Role.EDITOR).screens, number=number))
    except OcrUnavailable as error:
        messages.error(request, str(error))
    except FileNotFoundError:
        messages.error(request, "This screen's screenshot has been removed.")
    return redirect("crawls:screen", run_id, number)


def _crawl(request: HttpRequest, run_id: UUID, role: Role = Role.VIEWER) -> Crawl:
    return access.get(request.user, Crawl.objects.select_related("run"), role, via="run__project", pk=run_id)
