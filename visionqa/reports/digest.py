"""A run in plain words, as its kind's `sections` gives it for CSV, Markdown and webhooks."""

from dataclasses import dataclass, field

from visionqa.engine.findings import Defect
from visionqa.runs import kinds
from visionqa.runs.models import Run, State
from visionqa.runs.templatetags.runs import BADGES, STALE


@dataclass
class Entry:
    defect: Defect
    viewports: list[str]
    code: str = ""  # which code has it, such as "as submitted"
    steps: list[str] = field(default_factory=list)


@dataclass
class Listing:
    title: str
    language: str
    code: str


@dataclass
class Section:
    """A variation, a screen, or a crawl as a whole."""

    name: str
    verdict: str = ""
    notes: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    decisions: list[tuple[str, str]] = field(default_factory=list)  # who decided what, and their comment
    reason: str = ""  # why it needs review or could not be checked, where its notes also say so

    def said(self, *, is_shared: bool) -> list[str]:
        """A share link shows no comments."""
        return [f"{who}: {comment}" if comment and not is_shared else who for who, comment in self.decisions]


def sections(run: Run) -> list[Section]:
    return kinds.kind_of(run).sections(run)


def label(status_or_state: str) -> str:
    return BADGES[status_or_state][0]


def verdict(run: Run) -> str:
    if run.state == State.CANCELLED or not run.status:
        return label(run.state)
    if kinds.stale_passes([run]):
        return label(STALE)
    return f"{label(run.status)} {run.remark}".strip()
