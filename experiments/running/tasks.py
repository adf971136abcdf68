"""The jobs of a run: one captures the control, and then each variation has its own."""

from collections.abc import Sequence
from functools import partial

from django.apps import apps

from experiments.editing import credentials, sealing
from experiments.models import Iteration, VariationRun
from experiments.qa import results
from experiments.qa.hiding import Hider
from experiments.qa.ports import Step
from experiments.reviewing import approvals
from experiments.running import controls, history, shots, verdicts
from experiments.spec import ExperimentSpec
from visionqa.engine.findings import Defect
from visionqa.engine.llm import ModelUnusable
from visionqa.engine.trial import View
from visionqa.runs import lifecycle
from visionqa.runs.ledger import RunLedger
from visionqa.runs.models import Run
from visionqa.runs.work import RunFailed, Work

ACTIVITIES = {
    Step.WRITING: "writing the code",
    Step.INSPECTING: "measuring the page",
    Step.JUDGING: "asking the judge",
    Step.DIAGNOSING: "tracing the defects to their lines",
    Step.REPAIRING: "looking for a repair",
}


def capture(work: Work) -> None:
    spec = _spec(work.run)
    details = work.run.experiment_run
    if details.control_views:  # saved just before a crash, and its variations may be reading it
        return
    work.emit("control", "Capturing the page as it is")
    site = spec.site()
    try:
        control = controls.capture(site, work.cancelled, **spec.arms)
    except Exception:
        with _seal_passwords(work.run, site.passwords_typed).in_errors():
            raise
    hider = _seal_passwords(work.run, site.passwords_typed)
    controls.keep(work.run, control)
    details.control_views = shots.store(work.run, hider.within(control.views))
    with work.saving():
        details.save()
        for position in range(len(spec.variations)):
            lifecycle.add_job(work.run, check, str(position))
        work.emit("control", "Captured the page")


def _seal_passwords(run: Run, passwords: set[str]) -> Hider:
    """Only the page tells that a field is for a password, so what a step typed into one is sealed now."""
    lists = [each.get("steps", []) for each in (run.spec, *run.spec["variations"])]
    if any(step["text"] in passwords for steps in lists for step in steps):
        sealing.seal(apps, run.experiment_run.experiment_id, passwords)
        run.refresh_from_db(fields=["spec", "secrets"])
    return Hider(run.secrets.open().get("secrets", {}))


def check(work: Work) -> None:
    row = work.run.variation_runs.get(position=int(work.key))
    if row.stop is None:
        stop = _fatal_stop(work.run) or _loop(work, row)
        with work.saving():
            row.end(stop)
            work.emit("variation", f"{row.name}: {stop.message}", variation=row.position, status=row.status)
    if (stop := row.outcome().stop).ends_run:
        raise RunFailed(stop.message)


def _loop(work: Work, row: VariationRun) -> results.Stop:
    from experiments.qa.browser_page import browser_page
    from experiments.qa.loop import check_variation

    spec = _spec(work.run)
    details = work.run.experiment_run
    ledger = RunLedger(work, row.name)
    try:
        model = ledger.client() if details.use_model else None
    except ModelUnusable as error:
        return results.Stop(reason=results.StopReason.ERROR, message=str(error), ends_run=True)
    site = spec.site()
    outcome = check_variation(
        spec.variations[row.position],
        browser_page(site, controls.load(work.run), work.cancelled, spec.access.secrets),
        model,
        SavedProgress(work, row, ledger, spec.max_iterations),
        max_iterations=spec.max_iterations,
        fix=details.fix,
        saved=row.saved_iterations(),
        earlier=verdicts.earlier_outcomes(row),
        with_approval=partial(approvals.applied, row),
    )
    if site.passwords_typed:  # perhaps by the variation's own steps
        _seal_passwords(work.run, site.passwords_typed)
    return outcome.stop


def _spec(run: Run) -> ExperimentSpec:
    return credentials.for_browser(run.spec, run.secrets)


def _fatal_stop(run: Run) -> results.Stop | None:
    """A bad key that ended another variation would end this one too."""
    stop = run.variation_runs.filter(stop__ends_run=True).values_list("stop", flat=True).first()
    return results.Stop.model_validate(stop) if stop else None


class SavedProgress:
    """The loop's `Progress`, as rows and events."""

    def __init__(self, work: Work, row: VariationRun, ledger: RunLedger, max_iterations: int) -> None:
        self._work = work
        self._row = row
        self._ledger = ledger
        self._max_iterations = max_iterations

    def step(self, number: int, step: Step) -> None:
        self._ledger.step = number
        self._row.activity = f"Iteration {number}/{self._max_iterations}: {ACTIVITIES[step]}"
        with self._work.saving():
            self._row.save(update_fields=["activity"])
            self._emit("step", self._row.activity)

    def save(self, iteration: results.Iteration, views: Sequence[View]) -> None:
        stored = shots.store(self._work.run, views)
        count = len(iteration.identities)
        with self._work.saving():
            Iteration.objects.create(
                variation_run=self._row, number=iteration.number, data=iteration.model_dump(mode="json"), views=stored
            )
            found = f"{count or 'no'} defect{'' if count == 1 else 's'}"
            self._emit("iteration", f"Iteration {iteration.number}/{self._max_iterations} found {found}")

    def cancelled(self) -> bool:
        return self._work.cancelled()

    def is_dismissed(self, defect: Defect) -> bool:
        return history.is_dismissed(self._row, defect)

    def _emit(self, kind: str, text: str) -> None:
        self._work.emit(kind, f"{self._row.name} · {text}", variation=self._row.position)
