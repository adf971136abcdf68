"""Check a variation, repair it, check the repair, and stop."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from experiments.qa import coder, judge
from experiments.qa.established import HOW_TO_ADD_A_MODEL, REPAIR_NEEDS_A_MODEL
from experiments.qa.memory import Memory, fingerprint
from experiments.qa.ports import Page, Progress, Step
from experiments.qa.results import Author, Iteration, Outcome, Ruling, Stop, StopReason
from experiments.qa.stopping import stop_after, stop_for
from experiments.qa.verdict import Verdict, measured_verdict
from experiments.spec import VariationSpec
from visionqa.engine.errors import BrowserError, BrowserLost, Cancelled
from visionqa.engine.llm import BudgetSpent, Model, ModelError
from visionqa.engine.repair import Diagnosis, Repair
from visionqa.engine.trial import Code, Inspection, Treatment

_MODEL_INTERRUPTIONS = (ModelError, BudgetSpent, Cancelled)
REPAIRS_OFF = "Repairs are turned off for this run."
NEVER_REPAIRED = "A preview is checked as it ships and never repaired. Each defect has a suggested fix."


class _Candidate(NamedTuple):
    code: Code
    author: Author
    is_reused: bool = False


class _Stopped(Exception):
    def __init__(self, reason: StopReason, message: str) -> None:
        self.stop = Stop(reason=reason, message=message)


def check_variation(
    variation: VariationSpec,
    page: Page,
    model: Model | None,
    progress: Progress,
    *,
    max_iterations: int = 5,
    fix: bool = True,
    saved: Sequence[Iteration] = (),
    earlier: Sequence[Outcome] = (),
    with_approval: Callable[[Iteration], Iteration] = lambda found: found,
) -> Outcome:
    """Goes on from the `saved` iterations, and does not ask the model what it answered in the `earlier` outcomes.

    A failure of the page or the model is the outcome's `stop`. BrowserLost is raised, for the caller to try again.
    """
    no_fix = NEVER_REPAIRED if variation.is_preview else "" if fix else REPAIRS_OFF
    loop = _Loop(variation, page, model, progress, list(saved), Memory(earlier), with_approval)
    loop.last_mended = 0 if no_fix else max_iterations - 1
    try:
        while not (stop := stop_after(loop.iterations, max_iterations=max_iterations, no_fix=no_fix)):
            loop.check(*loop.next_code())
    except _Stopped as stopped:
        stop = stopped.stop
    except _MODEL_INTERRUPTIONS as error:
        stop = stop_for(error)
    return Outcome(iterations=loop.iterations, stop=stop)


@dataclass
class _Loop:
    variation: VariationSpec
    page: Page
    model: Model | None
    progress: Progress
    iterations: list[Iteration]
    memory: Memory
    with_approval: Callable[[Iteration], Iteration]
    last_mended: int = 0  # the last iteration for which a repair is looked for
    confirmed: Repair | None = None  # whose full check need not be made again

    @property
    def number(self) -> int:
        return len(self.iterations) + 1

    def next_code(self) -> _Candidate:
        if self.iterations:
            return self._repair(self.iterations[-1])
        if self.variation.code:
            return _Candidate(self.variation.code, "user")
        if written := self.memory.written():
            return _Candidate(written, "writer", is_reused=True)
        if not self.model:
            message = f"This variation has no code, and there is no model to write it. {HOW_TO_ADD_A_MODEL}"
            raise _Stopped(StopReason.ERROR, message)
        self._begin(Step.WRITING)
        return _Candidate(coder.write(self.model, self.variation, self.page), "writer")

    def check(self, code: Code, author: Author, is_reused: bool) -> None:
        self._begin(Step.INSPECTING)
        treatment, confirmed, self.confirmed = self.variation.treatment(code), self.confirmed, None
        try:
            inspection = confirmed.inspection if confirmed and confirmed.code == code else self.page.inspect(treatment)
        except BrowserLost:
            raise
        except BrowserError as error:
            inspection, verdict, seen = Inspection(), Verdict().interrupted(stop_for(error)), ""
        else:
            inspection.review += self.iterations[-1].mended_notes if author == "measurement" else []
            verdict = measured_verdict(inspection, self.progress.is_dismissed, complete=inspection.complete)
            seen = fingerprint(code, self.page.outline, inspection, verdict)
            verdict = self._judge(inspection, verdict, self.memory.ruling(seen))
        diagnosis = self._diagnose(treatment, inspection, verdict, author)
        self.confirmed = diagnosis.repair
        if author != "user":
            verdict.review += coder.unasked_hosts(code, self.variation)
        views = inspection.views
        iteration = Iteration(
            number=self.number,
            author=author,
            code=code,
            status=verdict.status,
            defects=diagnosis.defects,
            review=verdict.review,
            advice=inspection.advice,
            changes=inspection.changes,
            reasoning=verdict.reasoning,
            broken=inspection.broken,
            judged=verdict.ruling is not None,
            blocked=inspection.blocked,
            cuts=inspection.cuts,
            coverage=inspection.coverage,
            events=inspection.events,
            suggested_expect=inspection.suggested_expect,
            suggested_removals=inspection.suggested_removals,
            awaited=inspection.awaited,
            flicker_ms=max((view.flicker_ms for view in views if view.flicker_ms is not None), default=None),
            layout_shift=max((view.layout_shift for view in views if view.layout_shift is not None), default=None),
            stop=verdict.stop,
            fingerprint=seen,
            ruling=verdict.ruling,
            mended=diagnosis.repair.code if diagnosis.repair else None,
            mended_notes=diagnosis.repair.notes if diagnosis.repair else [],
            failed_repairs=diagnosis.failed,
        )
        if is_reused:
            iteration.reused.append("code")
        if verdict.ruling and self.memory.ruling(seen):
            iteration.reused.append("ruling")
        if inspection.complete:
            iteration = self.with_approval(iteration)
        self.progress.save(iteration, views)
        self.iterations.append(iteration)

    def _diagnose(self, treatment: Treatment, inspection: Inspection, verdict: Verdict, author: Author) -> Diagnosis:
        """The verdict stands without it, so whatever cuts it short is left for the next step to meet."""
        if any(defect.source == "measured" for defect in verdict.open_defects):
            # What the search has left in its own repair, it has already failed to mend.
            mend = self.number <= self.last_mended and not verdict.stop and author != "measurement"
            with suppress(Cancelled):
                self._begin(Step.DIAGNOSING)
                return self.page.diagnose(treatment, inspection, verdict.defects, mend)
        return Diagnosis(verdict.defects)

    def _judge(self, inspection: Inspection, verdict: Verdict, known: Ruling | None) -> Verdict:
        # Broken code is still judged once a person has dismissed what broke.
        if not self.model or not inspection.complete or (inspection.broken and verdict.open_defects):
            return verdict
        if known:
            return verdict.with_ruling(known, self.progress.is_dismissed)
        try:
            self._begin(Step.JUDGING)
            ruling = judge.ask(self.model, self.variation.request, self.number, self.page.views, inspection, verdict)
        except _MODEL_INTERRUPTIONS as error:
            return verdict.interrupted(stop_for(error))
        return verdict.with_ruling(ruling, self.progress.is_dismissed)

    def _repair(self, last: Iteration) -> _Candidate:
        self._begin(Step.REPAIRING)
        tried = [iteration.code for iteration in self.iterations]
        code = last.mended
        author: Author = "measurement"
        known = None
        if self.model and (code is None or code in tried):
            if isinstance(known := self.memory.repair(last), Stop):
                raise _Stopped(known.reason, known.message)
            code, author = known or coder.fix(self.model, self.variation, self.page, self.iterations), "fixer"
        if code is None:
            raise _Stopped(StopReason.NO_FIX, REPAIR_NEEDS_A_MODEL)
        if code in tried:
            raise _Stopped(StopReason.REPEATED, f"The repair gave the code of iteration {tried.index(code) + 1} again.")
        return _Candidate(code, author, is_reused=known is not None)

    def _begin(self, step: Step) -> None:
        if self.progress.cancelled():
            raise Cancelled
        self.progress.step(self.number, step)
