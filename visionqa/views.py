"""Pages that belong to no one app."""

import sys
from collections import Counter

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import DatabaseError, connection
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from experiments.models import Experiment
from experiments.reviewing import decisions, readiness, thumbnails
from experiments.running import verdicts
from experiments.sharing import sign_off
from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.projects.refusals import refusal
from visionqa.runs import kinds, spend
from visionqa.runs.models import OPEN, Run
from visionqa.runs.work import DATABASE_FAULTS

UNDECIDED_PER_PAGE = 10
RUNS_SHOWN = 8
NEWS_SHOWN = 5


def home(request: HttpRequest, is_everywhere: bool = False) -> HttpResponse:
    """Of the current project, or of all the user's."""
    project = access.current_project(request.user)
    within = access.visible if is_everywhere else access.listed
    runs = within(request.user, Run.objects.select_related("project").defer("spec"))
    experiments = within(request.user, Experiment.objects.all())
    waiting = decisions.undecided(experiments)
    page = Paginator(waiting, UNDECIDED_PER_PAGE).get_page(request.GET.get("page"))
    changed = list(verdicts.recently_changed(experiments)[:NEWS_SHOWN])
    sign_offs = list(sign_off.recent(experiments)[:NEWS_SHOWN])
    pictures = thumbnails.of_rows([*page, *(each.variation_run for each in sign_offs)])
    changed_pictures = kinds.thumbnails(each.run for each in changed)
    prefetch_related_objects(list(page), "run__project")
    decided = decisions.beside(page)
    context: dict[str, object] = {
        "project": project,
        "page": page,
        "undecided": [
            (row, readiness.advise(row, row.saved_iterations()), decided[row.pk], pictures[row.pk]) for row in page
        ],
        "changed": [(each, changed_pictures.get(each.pk)) for each in changed],
        "sign_offs": [(decisions.Decision(each), pictures[each.variation_run_id]) for each in sign_offs],
        "running": Paginator(runs.filter(state__in=OPEN), RUNS_SHOWN).page(1),
        "recent": runs.exclude(state__in=OPEN)[:RUNS_SHOWN],
        "spend": project and spend.this_month(project),
        "can_edit": access.can(request.user, Role.EDITOR) and not is_everywhere,
        "is_everywhere": is_everywhere,
    }
    if is_everywhere:
        counts = Counter(row.run.project_id for row in waiting)
        context["projects"] = [(each, counts[each.pk]) for each in access.projects(request.user)]
    return render(request, "home.html", context)


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception."""
    if isinstance(sys.exception(), DATABASE_FAULTS):
        detail = "The database does not answer, or its disk is full. The server's log says which."
        return refusal(request, 503, "The database failed", detail)
    return refusal(request, 500, "Something went wrong", "The server's log has the details.")
