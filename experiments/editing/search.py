"""Finding experiments and their results, for pages and the API alike."""

from typing import Literal
from urllib.parse import unquote
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from experiments.editing.folding import folded
from experiments.models import Experiment, Variation, VariationRun
from visionqa.engine.findings import Status
from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.runs import kinds
from visionqa.runs.models import Run

Shelf = Literal["active", "archived", "all"]
NOT_RUN = "NOT_RUN"


def experiment(actor: access.Actor, experiment_id: int, role: Role = Role.VIEWER) -> Experiment:
    return access.get(actor, Experiment.objects.all(), role, pk=experiment_id)


def variation_run(actor: access.Actor, run_id: UUID, position: int, role: Role = Role.VIEWER) -> VariationRun:
    rows = VariationRun.objects.with_basis().select_related("run__experiment_run").prefetch_related("iterations")
    return access.get(actor, rows, role, via="run__project", run=run_id, position=position)


def experiments(actor: access.Actor, words: str = "", shelf: str = "active", status: str = "") -> QuerySet[Experiment]:
    """Every word must be in the name, the address or a variation. `status` is that of the latest run, `latest_id`."""
    latest = Run.objects.filter(experiment_run__experiment=OuterRef("pk"))[:1]
    rows = access.listed(actor, Experiment.objects.filter(draft="")).annotate(latest_id=Subquery(latest.values("pk")))
    if shelf != "all":
        rows = rows.filter(is_archived=shelf == "archived")
    if wanted := folded(words.replace("\0", " ")[:200]).split():
        rows = rows.filter(pk__in=_with_words(rows, wanted))
    if status == NOT_RUN:
        return rows.filter(runs__isnull=True)
    if status == Status.PASS:
        passed = Run.objects.filter(pk__in=rows.values("latest_id"), status=status).defer("spec")
        rows = rows.exclude(latest_id__in=kinds.stale_passes(passed))
    return rows.alias(status=Subquery(latest.values("status"))).filter(status=status) if status else rows


def _with_words(rows: QuerySet[Experiment], wanted: list[str]) -> list[int]:
    """Compared here, since SQLite knows the case of no letter but A to Z, and neither database ignores accents."""
    texts = {pk: [name, url, unquote(url)] for pk, name, url in rows.values_list("pk", "name", "url")}
    variations = Variation.objects.filter(experiment__in=texts, is_removed=False)
    for pk, name, request in variations.values_list("experiment", "name", "request"):
        texts[pk] += [name, request]
    whole = {pk: folded(" ".join(parts)) for pk, parts in texts.items()}
    return [pk for pk, text in whole.items() if all(word in text for word in wanted)]


def runs(experiment: Experiment) -> QuerySet[Run]:
    return Run.objects.filter(experiment_run__experiment=experiment).defer("spec")
