from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_POST

from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.runs import broker, deleting, files, filters, kinds, lifecycle, space, spend, status
from visionqa.runs.models import OPEN, Run

PAGE_SIZE = 50
LOG_LENGTH = 200


def run_list(request: HttpRequest) -> HttpResponse:
    runs = access.listed(request.user, Run.objects.defer("spec"))
    wanted = {name: request.GET.get(name, "") for name in filters.NAMES}
    page = Paginator(filters.of_revision(runs, **wanted), PAGE_SIZE).get_page(request.GET.get("page"))
    can_filter = any(wanted.values()) or runs.exclude(commit="", branch="", pull_request=None).exists()
    return render(request, "runs/list.html", {"page": page, "wanted": wanted, "can_filter": can_filter})


@never_cache
def status_page(request: HttpRequest) -> HttpResponse:
    """The workers serve every project, so their totals are for all to see. Only the runs are the project's own."""
    runs = access.listed(request.user, Run.objects.defer("spec")).filter(state__in=OPEN).order_by("created_at")
    page = Paginator(runs, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"status": status.current(), "broker_fault": broker.fault(), "page": page, "space": space.used()}
    return render(request, "runs/status.html", context)


@never_cache
def detail(request: HttpRequest, run_id: UUID) -> HttpResponse:
    return render(request, "runs/detail.html", _page_context(request, run_id))


@never_cache
def live(request: HttpRequest, run_id: UUID) -> HttpResponse:
    """The part of the page that changes, which it fetches when its socket brings news."""
    return render(request, "runs/live.html", _page_context(request, run_id))


@require_POST
def cancel(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = _run(request, run_id, Role.EDITOR)
    lifecycle.cancel(run)
    return redirect(run)


def delete(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run, runs = _run(request, run_id, Role.EDITOR), Run.objects.filter(pk=run_id)
    return confirm_deletion(request, run, runs, partial(deleting.delete, runs), "runs:list")


def confirm_deletion(
    request: HttpRequest, subject: Model, runs: QuerySet[Run], act: Callable[[], None], then: str
) -> HttpResponse:
    """Says what would go with `subject`, and acts on a POST."""
    if request.method == "POST":
        with suppress(deleting.StillOpen):  # the page says so
            act()
            messages.success(request, f"“{subject}” is deleted.")
            return redirect(then)
    context = {
        "subject": subject,
        "is_run": isinstance(subject, Run),
        "run_count": runs.count(),
        "open_run": runs.filter(state__in=OPEN).first(),
    }
    return render(request, "runs/delete.html", context, status=409 if request.method == "POST" else 200)


@cache_control(private=True, max_age=24 * 3600, immutable=True)
def image(request: HttpRequest, run_id: UUID, name: str) -> HttpResponse:
    get_object_or_404(_run(request, run_id).images, name=name.replace("\0", "?"))
    try:
        return HttpResponse(files.read_image(name), content_type=files.media_type(name))
    except FileNotFoundError:
        raise Http404 from None


def call(request: HttpRequest, run_id: UUID, call_id: int) -> HttpResponse:
    run = _run(request, run_id)
    return render(request, "runs/call.html", {"run": run, "call": get_object_or_404(run.calls, pk=call_id)})


def _run(request: HttpRequest, run_id: UUID, role: Role = Role.VIEWER) -> Run:
    return access.get(access.actor_of(request), Run.objects.all(), role, pk=run_id)


def _page_context(request: HttpRequest, run_id: UUID) -> dict[str, Any]:
    run = _run(request, run_id)
    return {
        **kinds.context(run),
        "can_edit": access.allows(request.user, run.project_id, Role.EDITOR),
        "waiting": status.waiting(run),
        "log": list(run.events.filter(number__gt=run.event_count - LOG_LENGTH)),
        "call_groups": spend.by_iteration(run),
    }
