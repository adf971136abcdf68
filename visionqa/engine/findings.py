"""The words that checks, the judge and reports share: statuses, defects, review notes and changes."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, computed_field

from visionqa.engine.geometry import Box

IN_DARK_MODE = "in dark mode"  # a state
LINE_END = re.compile(r"\r\n?|\n")  # as an editor counts lines


class Status(StrEnum):
    """Declared worst first."""

    GOAL_NOT_MET = "GOAL_NOT_MET"
    CRITICAL_DEFECT = "CRITICAL_DEFECT"
    MAJOR_DEFECT = "MAJOR_DEFECT"
    ERROR = "ERROR"
    NEEDS_REVIEW = "NEEDS_REVIEW"
    PASS = "PASS"

    @property
    def rank(self) -> int:
        """Higher is better."""
        return list(Status).index(self)


def worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=lambda status: status.rank)


class DefectType(StrEnum):
    TEXT_UNREADABLE = "text-unreadable"
    LAYOUT_BROKEN = "layout-broken"
    ELEMENT_MISSING = "element-missing"
    NOT_CLICKABLE = "not-clickable"
    TECHNICAL_ERROR = "technical-error"
    TEXT_MISALIGNED = "text-misaligned"
    SPACING_ISSUE = "spacing-issue"
    COLOR_CLASH = "color-clash"
    HIERARCHY_BROKEN = "hierarchy-broken"
    FLICKER = "flicker"
    GOAL_INCOMPLETE = "goal-incomplete"


CRITICAL_TYPES = frozenset(
    {
        DefectType.TEXT_UNREADABLE,
        DefectType.LAYOUT_BROKEN,
        DefectType.ELEMENT_MISSING,
        DefectType.NOT_CLICKABLE,
        DefectType.TECHNICAL_ERROR,
    }
)


class Culprit(BaseModel, frozen=True):
    """The smallest part of the variation's own code without which a defect is gone."""

    file: Literal["css", "js"]
    line: int
    text: str  # as it was written
    column: int = 1

    @property
    def place(self) -> str:
        return f"line {self.line} of the {'CSS' if self.file == 'css' else 'script'}"

    @property
    def quoted(self) -> str:
        return " ".join(self.text.split())


class Placed(BaseModel):
    """Something found at one place of one screenshot."""

    selector: str = ""
    description: str
    viewport: str = ""  # such as "375x812"
    browser: str = ""  # the engine that showed it; empty in a crawl
    page: str = ""  # the address of the page under test
    checkpoint: str = ""  # empty for the page as it loads
    state: str | None = None  # how to see it, such as `after clicking "Menu"`; None for the page at rest
    steps: list[str] = []  # what a person does to bring that state about
    view: str = ""  # `View.id` of the screenshot that `box` is on
    box: Box | None = None  # in that screenshot's pixels


class Defect(Placed):
    type: DefectType
    source: Literal["measured", "model"] = "measured"
    suggested_fix: str = ""
    check: str = ""  # the check that measured it
    element: str = ""  # names the element alike in every run; empty where `selector` has to do
    cause: Culprit | None = None
    repair: list[dict[str, str]] = []  # only the stored results of 0.1.0 have any
    dismissed: bool = False  # by a person: still shown, but it sets no status and starts no repair

    @computed_field  # type: ignore[prop-decorator]
    @property
    def severity(self) -> Literal["critical", "major"]:
        return "critical" if self.type in CRITICAL_TYPES else "major"

    @property
    def status(self) -> Status:
        if self.type is DefectType.GOAL_INCOMPLETE:
            return Status.GOAL_NOT_MET
        return Status.CRITICAL_DEFECT if self.type in CRITICAL_TYPES else Status.MAJOR_DEFECT

    @property
    def identity(self) -> tuple[str, str]:
        """Type and element, which stay the same however a defect is worded."""
        return self.type.value, self.element or self.selector


class Note(Placed):
    """Something measured that takes judgement. The box of a removal is on the control's screenshot."""

    kind: str  # such as "removed"


class Change(Placed):
    """One real difference from the control. `box` is on the variation's screenshot and `before` on the control's."""

    kind: Literal["text", "style", "size", "added", "removed", "moved"]
    before: Box | None = None
    pushed: float = 0  # how far down the variation has moved what lies just above it


class Used(BaseModel):
    """One control that was tried, at one viewport."""

    name: str  # such as 'The "Add to cart" button'
    selector: str
    viewport: str
    browser: str = "chromium"
    outcome: str  # such as "sends POST /cart, as in the control"
    like_it: int = 0  # further controls of its kind, for which it stands


class Untried(BaseModel, frozen=True):
    what: str
    reason: str


class Coverage(BaseModel):
    """What was tried beyond the page at rest, and what was not."""

    controls: list[Used] = []
    states: list[str] = []
    widths: list[int] = []
    frames: list[str] = []
    browsers: list[str] = ["chromium"]
    untried: list[Untried] = []
