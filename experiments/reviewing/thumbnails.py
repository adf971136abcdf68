"""The one picture of a result: its worst defect, or else what is to be reviewed, or else its change."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import prefetch_related_objects

from experiments.models import VariationRun
from experiments.qa.results import best_of
from experiments.running.shots import Shot
from visionqa.engine.findings import Defect, Placed, Status
from visionqa.runs.models import Run
from visionqa.runs.thumbnails import Thumbnail


def of_rows(rows: Sequence[VariationRun]) -> dict[int, Thumbnail | None]:
    prefetch_related_objects(rows, "iterations", "run__experiment_run")
    return {row.pk: None if row.run.images_removed_at else _of(row) for row in rows}


def of_runs(runs: Sequence[Run]) -> dict[UUID, Thumbnail | None]:
    """Each by its worst variation."""
    rows = VariationRun.objects.filter(run__in=runs).select_related("run").defer("run__spec")
    best_first = sorted(rows.reverse(), key=lambda row: -Status(row.status or Status.PASS).rank)
    worst = {row.run_id: row for row in best_first}
    pictures = of_rows(list(worst.values()))
    return {run_id: pictures[row.pk] for run_id, row in worst.items()}


def _of(row: VariationRun) -> Thumbnail | None:
    control = row.run.experiment_run.control_views
    best = best_of(row.saved_iterations())
    views: list[Shot] = next((each.views for each in row.iterations.all() if best and each.number == best.number), [])
    items: list[Placed] = []
    if best:
        notes = [note for note in best.review if note.kind != "removed"]  # whose box is on the control
        items = [*sorted(best.open_defects, key=lambda defect: defect.status.rank), *notes, *best.changes]
    shots = {shot["id"]: shot for shot in views}
    item = next((each for each in items if each.view in shots and (each.box or each.state)), None)
    shot = shots[item.view] if item else next(iter(views or control), None)
    if shot is None:
        return None
    tone = item.severity if isinstance(item, Defect) else "info"
    box = item.box.grown(3).rounded() if item and item.box else None
    return Thumbnail(row.run_id, shot["image"], shot["width"], shot["height"], box, tone)
