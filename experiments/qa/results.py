"""What the loop finds, and the rules that turn it into a status and an exit code."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel

from experiments.qa.tried import Tried
from visionqa.engine.findings import Change, Coverage, Culprit, Defect, Note, Status, worst
from visionqa.engine.trial import Code, EventCount, Removal

# "measurement" is a repair made without a model.
Author = Literal["user", "writer", "fixer", "measurement"]

DEFECTIVE = frozenset({Status.GOAL_NOT_MET, Status.CRITICAL_DEFECT, Status.MAJOR_DEFECT})
_PUBLIC = {"number", "author", "status", "defects", "reasoning", "flicker_ms", "layout_shift", "reused"}


class StopReason(StrEnum):
    PASSED = "passed"
    NEEDS_REVIEW = "needs_review"
    MAX_ITERATIONS = "max_iterations"
    REPEATED = "repeated"
    NO_PROGRESS = "no_progress"
    JUDGE_STOPPED = "judge_stopped"
    NO_FIX = "no_fix"
    BUDGET = "budget"
    CANCELLED = "cancelled"
    ERROR = "error"


class Approval(BaseModel, frozen=True):
    review: int  # its id
    name: str  # of whoever gave it


class Stop(BaseModel, frozen=True):
    reason: StopReason
    message: str  # for the user
    ends_run: bool = False  # a bad key or a spent quota, which would fail every other variation too
    approval: Approval | None = None  # that made a pass of what would have needed review


@dataclass
class Ruling:
    """The judge's reply, with its defects placed on the page."""

    status: Status | None  # None if it gave one that we do not know
    defects: list[Defect]
    reasoning: str
    should_continue: bool
    notes_seen: list[Note]  # it cannot close a note that it had no room to read


class Iteration(BaseModel):
    """One piece of code and all that was found about it. It survives a round trip through JSON."""

    number: int
    author: Author
    code: Code
    status: Status
    defects: list[Defect] = []
    review: list[Note] = []  # notes that are still open
    approved_notes: list[Note] = []  # those that an earlier approval closed
    advice: list[Note] = []
    changes: list[Change] = []
    reasoning: str = ""
    broken: bool = False  # the code threw, hung or did nothing
    judged: bool = False  # a model answered
    blocked: list[str] = []
    cuts: list[str] = []
    coverage: Coverage = Coverage()
    events: list[EventCount] = []
    suggested_expect: list[dict[str, Any]] = []
    suggested_removals: list[Removal] = []
    awaited: list[str] = []  # selectors for which the script waits when it is handed over
    flicker_ms: int | None = None  # the worst view's, for code that is injected at the start
    layout_shift: float | None = None
    stop: Stop | None = None  # set if checking this code already ended the loop
    fingerprint: str = ""  # of the code and all that was measured
    ruling: Ruling | None = None
    mended: Code | None = None  # a repair that the search found and confirmed, which is the next iteration
    mended_notes: list[Note] = []  # that go with it
    failed_repairs: list[str] = []  # the search's other candidates, each with what was wrong with it
    reused: list[Literal["code", "ruling"]] = []  # what the model gave in an earlier run, and was not asked for again

    @property
    def open_defects(self) -> list[Defect]:
        return [defect for defect in self.defects if not defect.dismissed]

    @property
    def causes(self) -> dict[Culprit, Defect]:
        """Each with the first open defect that it brings about."""
        found: dict[Culprit, Defect] = {}
        for defect in self.open_defects:
            if defect.cause:
                found.setdefault(defect.cause, defect)
        return found

    @property
    def tried(self) -> Tried:
        return Tried(self.coverage)

    @property
    def identities(self) -> frozenset[tuple[str, str]]:
        """Each open defect once, however many viewports have it."""
        return frozenset(defect.identity for defect in self.open_defects)

    @property
    def merit(self) -> tuple[bool, int, int]:
        """Higher is better. Code that could not be checked is never preferred to code that was."""
        return self.status is not Status.ERROR, self.status.rank, -len(self.identities)


def best_of(iterations: Iterable[Iteration]) -> Iteration | None:
    """Of equals, the earlier."""
    return max(iterations, key=lambda iteration: iteration.merit, default=None)


class Outcome(BaseModel):
    """How one variation ended. It has no iteration if the page or the writer failed first."""

    iterations: list[Iteration] = []
    stop: Stop
    claims: list[str] = []  # its `expect`, in words

    @property
    def best(self) -> Iteration | None:
        return best_of(self.iterations)

    @property
    def status(self) -> Status:
        return self.best.status if self.best else Status.ERROR

    @property
    def submitted_status(self) -> Status | None:
        """That of the user's own code; None if the model wrote the code, or none was checked."""
        return next((iteration.status for iteration in self.iterations if iteration.author == "user"), None)

    @property
    def repaired(self) -> bool:
        """Whether the best code is a repair, which wherever it is shown as passing must be said."""
        return self.best is not None and self.best.number > 1

    @property
    def claims_held(self) -> list[str]:
        """All that a pass shows about the goal when no judge read the request."""
        return self.claims if self.best and self.status is Status.PASS and not self.best.judged else []

    def result(self, name: str) -> dict[str, Any]:
        """One entry of `variations` in the public result."""
        best = self.best.model_dump(mode="json") if self.best else {}
        return {
            "name": name,
            "status": self.status.value,
            "submitted_status": self.submitted_status and self.submitted_status.value,
            "stop_reason": self.stop.reason.value,
            "message": self.stop.message,
            "repaired": self.repaired,
            "request_judged": best.get("judged", False),
            "approved_by": self.stop.approval and self.stop.approval.name,
            "best_iteration": best.get("number"),
            **best.get("code", Code().model_dump()),
            **{key: best.get(key, []) for key in ("defects", "review", "advice", "changes", "blocked", "cuts")},
            **{key: best.get(key, []) for key in ("events", "suggested_expect", "suggested_removals")},
            **{key: best.get(key) for key in ("flicker_ms", "layout_shift")},
            "coverage": best.get("coverage") or Coverage(browsers=[]).model_dump(),
            "iterations": [
                iteration.model_dump(mode="json", include=_PUBLIC) | iteration.code.model_dump()
                for iteration in self.iterations
            ],
        }


def run_status(outcomes: Iterable[Outcome]) -> Status:
    return worst([outcome.status for outcome in outcomes] or [Status.ERROR])


def exit_code(outcomes: Iterable[Outcome], *, strict: bool = False) -> int:
    """A repair that passes does not excuse the code as it was submitted."""
    statuses = {status for outcome in outcomes for status in (outcome.status, outcome.submitted_status)}
    if statuses & DEFECTIVE or (strict and Status.NEEDS_REVIEW in statuses):
        return 1
    return 3 if Status.ERROR in statuses or not statuses else 0
