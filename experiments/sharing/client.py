"""What a share link tells a client about each variation, in words that need no knowledge of code."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from experiments.qa.results import Iteration
from experiments.reviewing import basis, presentation
from experiments.reviewing.presentation import VariationCard
from experiments.sharing import framing
from visionqa.engine.findings import DefectType, Status
from visionqa.runs.models import Run


class Line(NamedTuple):
    tone: str
    text: str


class Topic(NamedTuple):
    types: set[DefectType]
    if_sound: str
    if_not: str


READABLE = {DefectType.TEXT_UNREADABLE, DefectType.COLOR_CLASH}
TOPICS = [
    Topic(READABLE, "The text can be read", "Some text is hard to read"),
    Topic({DefectType.ELEMENT_MISSING}, "Nothing went missing by accident", "Something has gone missing"),
    Topic({DefectType.NOT_CLICKABLE}, "Buttons and links can be used", "A button, link or form does not work"),
    Topic({DefectType.TECHNICAL_ERROR}, "The change causes no errors", "The change causes a technical error"),
    Topic({DefectType.FLICKER}, "", "The old page flashes up before the change appears"),  # not always measured
]
LAYOUT = Topic(
    set(DefectType) - {DefectType.GOAL_INCOMPLETE}.union(*(topic.types for topic in TOPICS)),
    "Nothing overlaps, is cut off or is out of line",
    "Something overlaps, is cut off or is out of line",
)
NOTES = {
    "removed": "Something was taken off the page. Is that intended?",
    "hidden": "Something is now hidden. Is that intended?",
    "rearranged": "Parts of the page have changed places. Is that intended?",
    "dialog": "A pop-up appears over the page. Is that intended?",
    "behaviour": "A button or link now does something else. Is that intended?",
    "reach": "Other parts of the page changed too. Is that intended?",
    "other-page": "Another page changes too. Is that intended?",
}
OTHER_NOTE = "The team has a point to confirm by hand"
HEADLINES = {
    Status.PASS: Line("good", "No problems found"),
    Status.NEEDS_REVIEW: Line("info", "No faults found, but it needs a look"),
    Status.ERROR: Line("plain", "Could not be checked"),
}


@dataclass
class Sheet:
    card: VariationCard
    headline: Line
    screens: list[framing.Screen]
    checked: list[Line]


def context(run: Run) -> dict[str, Any]:
    common = presentation.context(run)
    cards: list[VariationCard] = common["cards"]
    return common | {
        "guest_template": "experiments/client/page.html",
        "sheets": [_sheet(card) for card in cards],
        "to_decide": [card for card in cards if not card.why_not_decide],
    }


def _sheet(card: VariationCard) -> Sheet:
    row, panel = card.row, card.shown_panel
    if row.stop is None:
        return Sheet(card, Line("plain", "Still being checked"), [], [])
    headline = HEADLINES.get(Status(row.status), Line("bad", "Problems were found"))
    screens = framing.screens(panel.found, panel.evidence) if panel else []
    checked = list(_checked(panel.found, screens, is_approved=bool(row.approval))) if panel else []
    if row.repaired and row.best_digest != row.variation.digest:
        checked.insert(0, Line("warn", "This is a corrected version. The team has not adopted the correction yet"))
    if changes := row.outdated_by:
        headline, checked = (
            Line("plain", "Out of date"),
            [Line("plain", f"{basis.sentence(changes)} Ask for a new link.")],
        )
    return Sheet(card, headline, screens, checked)


def _checked(found: Iteration, screens: list[framing.Screen], *, is_approved: bool) -> Iterator[Line]:
    """Nothing is called sound unless the check of it came to an end."""
    types = {defect.type for defect in found.open_defects}
    accepted = {defect.type for defect in found.defects} - types
    is_whole = found.status is not Status.ERROR and not found.broken
    if DefectType.GOAL_INCOMPLETE in types:
        yield Line("bad", "It does not yet do what was asked")
    elif is_approved:
        yield Line("good", "The team has looked at this change and approved it")
    elif found.status is Status.PASS:
        yield Line("good", "It does what was asked" if found.judged else "The change that the team specified is there")
    elif found.status is Status.NEEDS_REVIEW and not found.review:
        yield Line("info", "Is this what was asked for? That takes a person to say")
    yield from (Line("info", text) for text in dict.fromkeys(NOTES.get(note.kind, OTHER_NOTE) for note in found.review))
    topics = [LAYOUT, *TOPICS]
    yield from (Line("bad", topic.if_not) for topic in topics if topic.types & types)
    for topic in (topic for topic in topics if not topic.types & types):
        if topic.types & accepted:
            yield Line("warn", f"{topic.if_not}, which the team has accepted")
        elif is_whole and topic.if_sound:
            yield Line("good", topic.if_sound)
    if is_whole and screens:
        devices = basis.listed(list(dict.fromkeys(screen.label.partition(",")[0].lower() for screen in screens)))
        used = len(found.tried.controls)
        yield Line(
            "plain", f"Checked at {devices} size" + f", using {used} of its buttons, links and fields" * bool(used)
        )
    if not is_whole or found.cuts or found.coverage.untried:
        yield Line("plain", "Some of the page could not be checked")
