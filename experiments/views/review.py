"""The viewer, and what a reviewer does in it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from experiments.editing import search, services
from experiments.models import Review, VariationRun
from experiments.reviewing import confirming, reviews, viewer
from experiments.sharing import pasting
from visionqa.projects import access
from visionqa.projects.models import Role


@never_cache
def show(request: HttpRequest, run_id: UUID, position: int) -> HttpResponse:
    return _page(request, search.variation_run(request.user, run_id, position), request.GET)


def code(request: HttpRequest, run_id: UUID, position: int, language: str) -> HttpResponse:
    return pasting.download(search.variation_run(request.user, run_id, position), language)


@require_POST
def decide(request: HttpRequest, run_id: UUID, position: int) -> HttpResponse:
    row = search.variation_run(request.user, run_id, position, Role.EDITOR)
    action, text, typed, view = (request.POST.get(name, "") for name in ("action", "text", "iteration", "view"))
    number, objection = _number(typed), _number(request.POST.get("objection", ""))
    action = Review.Action.ANSWER if objection else action  # a button sends only one value
    try:
        review = reviews.record(row, reviews.Reviewer.of(request.user), action, text, number, objection)
    except reviews.Refused as refusal:
        return _page(request, row, request.POST, refusal=refusal, text=text)
    if review.action == Review.Action.ADOPT:
        messages.success(request, f"{row.name} now has the code of iteration {review.iteration}.")
    if review.action == Review.Action.REVERT:
        messages.success(request, f"{row.name} has its earlier code back. The run keeps what was adopted.")
    if "from_experiment" in request.POST:
        return redirect(row.variation.experiment)
    return redirect(row.run if "from_grid" in request.POST else viewer.address(row, number or "", view))


@require_POST
def confirm(request: HttpRequest, run_id: UUID, position: int) -> HttpResponse:
    row = search.variation_run(request.user, run_id, position, Role.EDITOR)
    try:
        experiment = confirming.confirm(row, request.POST.getlist("removed"))
    except reviews.Refused as refusal:
        return _page(request, row, request.POST, refusal=refusal)
    messages.success(request, f"The claims are saved with {row.name}, and are being checked.")
    user, earlier = reviews.Reviewer.of(request.user).user, row.run.experiment_run
    return redirect(services.start_run(experiment, use_model=earlier.use_model, fix=earlier.fix, user=user))


def _number(typed: str) -> int | None:
    return int(typed[:18]) if typed.isdecimal() else None


def _page(request: HttpRequest, row: VariationRun, chosen: QueryDict, **more: Any) -> HttpResponse:
    context = viewer.context(row, chosen.get("iteration", ""), chosen.get("view", ""))
    context["can_edit"] = access.allows(request.user, row.run.project_id, Role.EDITOR)
    return render(request, "experiments/viewer/page.html", context | more)
