"""Weighs measurements and the judge's ruling into one status. The judge can add a defect, but not clear one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from experiments.qa.results import Ruling, Stop, StopReason
from experiments.qa.selectors import same_element
from visionqa.engine.findings import Defect, Note, Status, worst
from visionqa.engine.trial import Inspection

IsDismissed = Callable[[Defect], bool]


@dataclass
class Verdict:
    defects: list[Defect] = field(default_factory=list)
    review: list[Note] = field(default_factory=list)
    goal_confirmed: bool = False
    reasoning: str = ""
    ruling: Ruling | None = None
    undecided: bool = False  # a check that was meant to be made gave no answer
    stop: Stop | None = None

    @property
    def open_defects(self) -> list[Defect]:
        return [defect for defect in self.defects if not defect.dismissed]

    @property
    def status(self) -> Status:
        if self.open_defects:
            return worst(defect.status for defect in self.open_defects)
        if self.undecided:
            return Status.ERROR
        return Status.PASS if self.goal_confirmed and not self.review else Status.NEEDS_REVIEW

    def interrupted(self, stop: Stop) -> "Verdict":
        return replace(self, undecided=True, stop=stop, reasoning=stop.message)

    def with_ruling(self, ruling: Ruling, is_dismissed: IsDismissed) -> "Verdict":
        new = [found for found in ruling.defects if not any(_repeats(found, known) for known in self.defects)]
        passed = ruling.status is Status.PASS and not new
        verdict = Verdict(
            defects=self.defects + _marked(new, is_dismissed),
            review=[note for note in self.review if not _answered(note, ruling, passed=passed)],
            goal_confirmed=ruling.status not in (None, Status.NEEDS_REVIEW)
            and (self.goal_confirmed or all(defect.status is not Status.GOAL_NOT_MET for defect in ruling.defects)),
            reasoning=ruling.reasoning,
            ruling=ruling,
        )
        if ruling.status is None:
            return verdict._stopped("The judge gave a status that is not one of those it was offered.", undecided=True)
        if ruling.status in (Status.CRITICAL_DEFECT, Status.MAJOR_DEFECT) and not (ruling.defects or self.open_defects):
            return verdict._stopped("The judge said that something is broken, but named nothing.", undecided=True)
        # A judge that passes sees nothing to go on with, which is no reason to leave a measured defect unrepaired.
        if verdict.open_defects and not ruling.should_continue and not passed:
            return verdict._stopped("The judge advised against another repair.", undecided=False)
        return verdict

    def _stopped(self, message: str, *, undecided: bool) -> "Verdict":
        return replace(self, undecided=undecided, stop=Stop(reason=StopReason.JUDGE_STOPPED, message=message))


def measured_verdict(inspection: Inspection, is_dismissed: IsDismissed, *, complete: bool) -> Verdict:
    """`complete` says that every viewport was captured."""
    verdict = Verdict(
        defects=_marked(inspection.defects, is_dismissed),
        review=list(inspection.review),
        goal_confirmed=inspection.goal_confirmed and complete,
    )
    count = len({defect.identity for defect in verdict.open_defects})
    found = {0: "no defect", 1: "one defect"}.get(count, f"{count} defects")
    if verdict.goal_confirmed:
        goal = " Every `expect` claim holds. The request itself was not judged."
    else:
        goal = "" if count else " Nothing confirmed the goal: add `expect` claims or a model."
    verdict.reasoning = f"Measuring the page found {found}.{goal}"
    return verdict


def _marked(defects: Iterable[Defect], is_dismissed: IsDismissed) -> list[Defect]:
    return [defect.model_copy(update={"dismissed": is_dismissed(defect)}) for defect in defects]


def _repeats(found: Defect, known: Defect) -> bool:
    return (
        found.type is known.type and found.viewport == known.viewport and same_element(found.selector, known.selector)
    )


def _answered(note: Note, ruling: Ruling, *, passed: bool) -> bool:
    if passed:
        return note in ruling.notes_seen and note.kind != "cut"  # it cannot vouch for what nobody saw
    return any(same_element(defect.selector, note.selector) for defect in ruling.defects)
