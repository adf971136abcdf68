"""Listing, editing and running experiments."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from experiments.editing import previews, search, services
from experiments.editing.fields import PLATFORMS
from experiments.editing.forms import ExperimentEditor, ImportForm
from experiments.models import Experiment, VariationRun
from experiments.reviewing import decisions, reviews
from experiments.running import verdicts, watching
from experiments.spec import SpecError, dump_yaml
from visionqa.engine.findings import Status
from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.runs.models import Run
from visionqa.runs.templatetags.runs import BADGES, with_pictures
from visionqa.runs.views import confirm_deletion

PAGE_SIZE = 25
STATUSES = {"": "Any result", **{status.value: BADGES[status][0] for status in Status}, search.NOT_RUN: "Not run yet"}
SHELVES = {"active": "Active", "archived": "Archived", "all": "Active and archived"}


def experiment_list(request: HttpRequest) -> HttpResponse:
    words, shelf, status = (request.GET.get(name, "") for name in ("q", "show", "status"))
    found = search.experiments(request.user, words, shelf, status if status in STATUSES else "")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    ids = [row.latest_id for row in page]  # type: ignore[attr-defined]
    results = Prefetch("variation_runs", VariationRun.objects.with_basis())
    latest = with_pictures(Run.objects.filter(pk__in=ids).prefetch_related(results))
    decided = decisions.beside(row for run, *_ in latest for row in run.variation_runs.all())
    runs = {
        run.pk: (run, badge, picture, [(row, decided[row.pk]) for row in run.variation_runs.all()])
        for run, badge, picture in latest
    }
    context = {
        "page": page,
        "rows": [(each, *runs.get(pk, (None, "", None, []))) for each, pk in zip(page, ids, strict=True)],
        "has_any": bool(ids) or search.experiments(request.user, shelf="all").exists(),
        "statuses": STATUSES,
        "shelves": SHELVES,
        "can_edit": access.can(request.user, Role.EDITOR),
    }
    return render(request, "experiments/list.html", context)


def detail(request: HttpRequest, experiment_id: int) -> HttpResponse:
    experiment = search.experiment(request.user, experiment_id)
    variations = list(experiment.current_variations)
    latest = {
        row.variation_id: row for row in VariationRun.objects.latest_of(Experiment.objects.filter(pk=experiment.pk))
    }
    by_row = decisions.beside(latest.values())
    decided, adopted = (
        {pk: by_row[row.pk] for pk, row in latest.items()},
        reviews.adopted(each.pk for each in variations),
    )
    context = {
        "experiment": experiment,
        "variations": [(each, latest.get(each.pk), decided.get(each.pk), adopted.get(each.pk)) for each in variations],
        "platform": PLATFORMS.get(experiment.options.get("platform", "none")),
        "changed": verdicts.recently_changed(Experiment.objects.filter(pk=experiment.pk)).first(),
        "page": Paginator(search.runs(experiment), PAGE_SIZE).get_page(request.GET.get("page")),
        "can_edit": access.allows(request.user, experiment.project_id, Role.EDITOR),
    }
    return render(request, "experiments/detail.html", context)


@never_cache  # Back must show what is stored now
def edit(request: HttpRequest, experiment_id: int | None = None) -> HttpResponse:
    if request.method != "POST":
        return _form(request, _editor(request, experiment_id))
    with transaction.atomic():  # so that nothing changes between looking for a conflict and saving
        Experiment.objects.select_for_update().filter(pk=experiment_id or 0).first()
        editor = _editor(request, experiment_id)
        is_saved = editor.save(partial(messages.warning, request))
    if not is_saved:
        return _form(request, editor)
    if "run" in request.POST:
        return _start(request, editor.experiment)
    messages.success(request, "Saved.")
    return redirect(editor.experiment)


@require_POST
def start_preview(request: HttpRequest, experiment_id: int | None = None) -> HttpResponse:
    """Takes the form as it stands, and saves nothing of it."""
    editor = _editor(request, experiment_id)
    if spec := editor.draft():
        return redirect("experiments:preview", previews.start(editor.experiment, spec).id)
    return render(request, "experiments/preview.html", {"errors": editor.errors})


@never_cache
def preview(request: HttpRequest, preview_id: UUID) -> HttpResponse:
    return render(request, "experiments/preview.html", {"preview": previews.get(request.user, preview_id)})


@require_POST
def start(request: HttpRequest, experiment_id: int) -> HttpResponse:
    return _start(request, search.experiment(request.user, experiment_id, Role.EDITOR))


@require_POST
def duplicate(request: HttpRequest, experiment_id: int) -> HttpResponse:
    copy = services.duplicate(search.experiment(request.user, experiment_id, Role.EDITOR))
    messages.success(request, "This is the copy.")
    return redirect("experiments:edit", copy.pk)


@require_POST
def archive(request: HttpRequest, experiment_id: int) -> HttpResponse:
    experiment = search.experiment(request.user, experiment_id, Role.EDITOR)
    services.set_archived(experiment, "restore" not in request.POST)
    return redirect(experiment)


def delete(request: HttpRequest, experiment_id: int) -> HttpResponse:
    experiment = search.experiment(request.user, experiment_id, Role.EDITOR)
    runs = search.runs(experiment)
    return confirm_deletion(request, experiment, runs, partial(services.delete, experiment), "experiments:list")


@require_POST
def watch(request: HttpRequest, experiment_id: int) -> HttpResponse:
    experiment = search.experiment(request.user, experiment_id, Role.EDITOR)
    try:
        watching.set_schedule(experiment, "" if "stop" in request.POST else request.POST.get("every", ""))
    except SpecError as error:
        messages.error(request, f"The schedule {error.problems[0].message}.")
    return redirect(experiment)


def export(request: HttpRequest, experiment_id: int) -> HttpResponse:
    return as_file(search.experiment(request.user, experiment_id))


def import_file(request: HttpRequest) -> HttpResponse:
    project = access.default_project(request.user)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if experiment := form.save(project, partial(messages.warning, request)):
        messages.success(request, "Imported.")
        return redirect(experiment)
    return render(request, "experiments/import.html", {"form": form})


def as_file(experiment: Experiment) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(experiment.name) or 'experiment'}.yaml")
    headers = {"Content-Disposition": disposition, "Content-Type": "application/yaml; charset=utf-8"}
    return HttpResponse(dump_yaml(services.spec_of(experiment)), headers=headers)


def _editor(request: HttpRequest, experiment_id: int | None) -> ExperimentEditor:
    if experiment_id is None:
        experiment = Experiment(project=access.default_project(request.user))
    else:
        experiment = search.experiment(request.user, experiment_id, Role.EDITOR)
    data = request.POST if request.method == "POST" else None
    return ExperimentEditor(experiment, access.projects(request.user, Role.EDITOR), data)


def _form(request: HttpRequest, editor: ExperimentEditor) -> HttpResponse:
    return render(request, "experiments/form.html", {"editor": editor, "experiment": editor.experiment})


def _start(request: HttpRequest, experiment: Experiment) -> HttpResponse:
    user = request.user if request.user.is_authenticated else None
    return redirect(services.start_run(experiment, user=user))
