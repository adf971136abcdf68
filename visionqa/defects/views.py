from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from visionqa.defects import groups, trends, triage
from visionqa.defects.forms import FilterForm, TriageForm
from visionqa.defects.models import Change, DefectState, Ending, Kind, TrackedDefect, Unentered
from visionqa.projects import access
from visionqa.projects.models import Role

PAGE_SIZE = 50
OCCURRENCES_ON_A_PAGE = 10
MOST_DECISIONS = 50
DONE = {"dismiss": "Dismissed", "restore": "Restored", "assign": "Reassigned"}


def defect_list(request: HttpRequest) -> HttpResponse:
    form = _filter_form(request)
    rows = form.filter.defects(request.user).prefetch_related("target", "assignee")
    in_any_state = form.filter.model_copy(update={"state": None}).defects(request.user)
    counts = dict(in_any_state.values_list("state").annotate(Count("pk")).order_by())
    total, paginator = sum(counts.values()), Paginator(rows, PAGE_SIZE)
    paginator.count = counts.get(form.filter.state, 0) if form.filter.state else total  # saves a scan
    page = paginator.get_page(request.GET.get("page"))
    places = groups.members(row.group for row in page)
    context = {
        "form": form,
        "page": page,
        "rows": [(row, places[row.group]) for row in page],
        "members": form.members,
        "unentered": form.filter.within(request.user, Unentered.objects.all(), via="run__project").count(),
        "total": total,
        "states": [(state, counts.get(state, 0)) for state in DefectState],
        "can_edit": bool(page) and access.allows(request.user, page[0].project_id, Role.EDITOR),
    }
    return render(request, "defects/list.html", context)


def trend_charts(request: HttpRequest) -> HttpResponse:
    form = _filter_form(request)
    found = trends.of(request.user, form.filter)
    context = {
        "form": form,
        "trends": found,
        "over_time": {
            "First seen": found.found,
            "Regressed": found.regressed,
            "Fixed": found.fixed,
            "Dismissed": found.dismissed,
        },
        "variations": {Ending(ending).label: count for ending, count in found.variations.items()},
    }
    return render(request, "defects/trends.html", context)


def detail(request: HttpRequest, defect_id: int) -> HttpResponse:
    row = access.get(request.user, TrackedDefect.objects.select_related("target", "assignee"), pk=defect_id)
    occurrences = row.occurrences.select_related("run").defer("run__spec")
    turns = Change.objects.filter(group=row.group).exclude(kind__in=[Kind.STILL_OPEN, Kind.DISMISSED], fixed_at=[])
    context = {
        "row": row,
        "defect": row.found,
        "page": Paginator(occurrences, OCCURRENCES_ON_A_PAGE).get_page(request.GET.get("page")),
        "siblings": row.target.defects.filter(group=row.group).exclude(pk=row.pk),
        "turns": turns.order_by("-at")[:MOST_DECISIONS],
        "decisions": row.decisions.all()[:MOST_DECISIONS],
        "members": triage.members([row.project_id]).values_list("username", flat=True),
        "can_edit": access.allows(request.user, row.project_id, Role.EDITOR),
    }
    return render(request, "defects/detail.html", context)


@require_POST
def decide(request: HttpRequest) -> HttpResponse:
    form = TriageForm(request.POST)
    try:
        if not form.is_valid():
            raise triage.Refused(" ".join(str(errors[0]) for errors in form.errors.values()))
        count = triage.apply(request.user, **form.cleaned_data).defects
        messages.success(request, f"{DONE[form.cleaned_data['action']]} {count} defect{pluralize(count)}.")
    except triage.Refused as refusal:
        messages.error(request, str(refusal))
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "defects:list")


def _filter_form(request: HttpRequest) -> FilterForm:
    form = FilterForm(request.user, request.GET)
    if project_id := form.filter.named_project():
        access.note_opened(request.user, project_id)
    return form
