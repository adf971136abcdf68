"""How an experiment's run is closed, reported and shown."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin
from uuid import UUID

from experiments.editing import previews
from experiments.models import ExperimentRun, Variation, VariationRun
from experiments.qa.results import Outcome, Stop, StopReason, run_status
from experiments.reviewing import decisions, presentation, readiness, thumbnails
from experiments.running import controls, history, tasks, verdicts
from experiments.sharing import client, exports, failures, sign_off
from visionqa.runs.kinds import Kind
from visionqa.runs.models import Run, State


def outcomes(run: Run) -> dict[str, Outcome]:
    """Of a closed run, by the name of the variation."""
    return {row.name: row.outcome() for row in run.variation_runs.prefetch_related("iterations")}


def addresses(run: Run) -> list[str]:
    url = run.spec.get("url", "")
    return list(dict.fromkeys(urljoin(url, each) for each in [url, *run.spec.get("urls", [])]))


def result(run: Run) -> dict[str, Any]:
    rows = VariationRun.objects.of_run(run)
    decided = decisions.beside(rows)
    past = decisions.no_longer_standing(rows, decided)
    return {
        "name": run.title,
        "url": run.spec.get("url"),
        "experiment_id": run.experiment_run.experiment_id,
        "status": run.status or None,
        "cost_usd": run.cost_usd,
        "scheduled": run.experiment_run.is_scheduled,
        "verdict_changes": run.experiment_run.verdict_changes or [],
        "variations": [
            _variation_result(row)
            | {
                "outdated_by": row.outdated_by,
                "decision": [each.result() for each in decided[row.pk] if each.stands],
                "earlier_decisions": [each.result() for each in past[row.pk]],
                "reason": readiness.reason(row) or None,
            }
            for row in rows
        ],
    }


def for_guests(result: dict[str, Any]) -> dict[str, Any]:
    for variation in result["variations"]:
        for key in ("decision", "earlier_decisions"):
            variation[key] = [each | {"text": ""} for each in variation[key]]
    return result


def outdated(runs: Sequence[Run]) -> set[UUID]:
    """Those with a variation whose verdict no longer holds, or without one that the experiment now has."""
    rows = list(VariationRun.objects.filter(run__in=runs).with_basis())
    holding = {(row.run_id, row.variation_id) for row in rows if not row.outdated_by}
    left_out = ExperimentRun.objects.filter(run__in=runs).values_list("run", "left_out")
    holding |= {(run, pk) for run, pks in left_out for pk in pks}  # its remark says so
    checked = {row.run_id: row.variation.experiment_id for row in rows}
    current: dict[int, list[int]] = {experiment: [] for experiment in checked.values()}
    for experiment, pk in Variation.objects.filter(experiment__in=current, is_removed=False).values_list(
        "experiment", "pk"
    ):
        current[experiment].append(pk)
    return {run for run, experiment in checked.items() if any((run, pk) not in holding for pk in current[experiment])}


def conclude(run: Run) -> str:
    controls.forget(run)
    if run.state == State.CANCELLED:
        stop = Stop(reason=StopReason.CANCELLED, message="The run was cancelled.")
    else:
        stop = Stop(reason=StopReason.ERROR, message=run.error)
    for row in run.variation_runs.filter(stop__isnull=True):
        row.end(stop)
    if (details := run.experiment_run).is_scheduled and run.state != State.CANCELLED:
        details.verdict_changes = verdicts.changes(run) or None
        details.save(update_fields=["verdict_changes"])
    found = outcomes(run).values()
    status = run_status(found)
    if any(outcome.repaired and outcome.iterations[0].status.rank < status.rank for outcome in found):
        run.remark = "after repair"
    if details.left_out:
        run.remark = f"{run.remark} for {len(found)} of {len(found) + len(details.left_out)} variations".strip()
    return status


def _variation_result(row: VariationRun) -> dict[str, Any]:
    if row.stop:
        return row.outcome().result(row.name)
    so_far = Outcome(iterations=row.saved_iterations(), stop=Stop(reason=StopReason.ERROR, message=row.activity))
    return so_far.result(row.name) | {"status": None, "stop_reason": None}


KIND = Kind(
    jobs={"capture": tasks.capture, "check": tasks.check, "preview": previews.take},
    template="experiments/run.html",
    result=result,
    context=presentation.context,
    conclude=conclude,
    observe=history.observe,
    sections=exports.sections,
    failures=failures.messages,
    thumbnails=thumbnails.of_runs,
    addresses=addresses,
    guest_context=client.context,
    news=verdicts.news,
    sign_off=sign_off.record,
    outdated=outdated,
    for_guests=for_guests,
)
