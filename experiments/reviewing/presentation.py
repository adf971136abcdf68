"""What the run page and the report show."""

import difflib
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from experiments.models import VariationRun
from experiments.qa.established import NEEDS_A_MODEL
from experiments.qa.results import Iteration, best_of
from experiments.reviewing import decisions, readiness, reviews
from experiments.reviewing.decisions import Decision
from experiments.reviewing.evidence import Evidence
from experiments.running import shots
from experiments.sharing.pasting import Paste, pastes
from visionqa.engine.findings import LINE_END, Culprit, Status
from visionqa.runs.models import Run

AUTHORS = {
    "user": "Your code",
    "writer": "Written by the model",
    "fixer": "Repaired by the model",
    "measurement": "Repaired by search, with no model",
}
DIFF_TONES = {"+": "added", "-": "removed", "@": "gap"}


@dataclass
class Listing:
    language: str
    code: str
    diff: list[tuple[str, str]]  # the tone and text of each line, against the iteration before
    causes: list[Culprit]

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The code, cut where a cause starts and ends."""
        lines = [0, *(found.end() for found in LINE_END.finditer(self.code))]
        marked = {
            at
            for cause in self.causes
            if cause.line <= len(lines)
            and self.code.startswith(cause.text, start := lines[cause.line - 1] + cause.column - 1)
            for at in range(start, start + len(cause.text))
        }
        cuts = [0, *sorted(marked ^ {at + 1 for at in marked}), len(self.code)]
        return [(self.code[start:end], start in marked) for start, end in pairwise(cuts) if start < end]


@dataclass
class IterationPanel:
    id: str
    title: str
    found: Iteration
    author: str
    evidence: Evidence
    listings: list[Listing]
    pastes: list[Paste]

    @property
    def is_sound(self) -> bool:
        """It was checked, and has no open defect."""
        return self.found.status in (Status.PASS, Status.NEEDS_REVIEW)


@dataclass
class VariationCard:
    row: VariationRun
    request: str
    panels: list[IterationPanel]
    shown: Iteration | None  # the best, or while the loop goes on the latest
    advice: readiness.Advice
    decisions: list[Decision]
    is_adopted: bool  # the variation has code of this run in place of its own

    @property
    def claims_held(self) -> list[str]:
        return self.row.outcome().claims_held if self.row.stop and not self.row.outdated_by else []

    @property
    def shown_panel(self) -> IterationPanel | None:
        return next((panel for panel in self.panels if panel.found is self.shown), None)

    @property
    def reason(self) -> str:
        return readiness.reason(self.row)

    @property
    def replaced_decisions(self) -> list[Decision]:
        past = decisions.no_longer_standing([self.row], {self.row.pk: self.decisions})[self.row.pk]
        return [each for each in past if each.is_replaced]

    @property
    def needs_a_model(self) -> bool:
        return self.row.stop is not None and self.row.stop["message"].startswith(NEEDS_A_MODEL)

    @property
    def why_not_decide(self) -> str | None:
        return reviews.why_not_decide(self.row, self.shown)

    @property
    def can_adopt(self) -> bool:
        """Code that failed, or was not checked, can be adopted only in the viewer."""
        panel = self.shown_panel
        return panel is not None and panel.is_sound and reviews.why_not_adopt(self.row, self.shown) is None


def context(run: Run) -> dict[str, Any]:
    details = run.experiment_run
    cards = cards_of(VariationRun.objects.of_run(run))
    return {
        "details": details,
        "cards": cards,
        "needing_a_model": [card.row.name for card in cards if card.needs_a_model],
        "stylesheets": ["css/grid.css"],
        "actions_template": "experiments/run_actions.html",
    }


def cards_of(rows: list[VariationRun]) -> list[VariationCard]:
    decided, adopted = decisions.beside(rows), reviews.adopted(row.variation_id for row in rows)
    return [_card(row, decided[row.pk], adopted.get(row.variation_id) == row) for row in rows]


def _card(row: VariationRun, decided: list[Decision], is_adopted: bool) -> VariationCard:
    request, control = row.asked["request"], shots.of_control(row)
    panels: list[IterationPanel] = []
    iterations = row.saved_iterations()
    has_model = any(each.judged or each.author in ("writer", "fixer") for each in iterations)
    for saved, found in zip(row.iterations.all(), iterations, strict=True):
        listings = _listings(found, panels[-1].found if panels else found)
        evidence = Evidence(found, control, saved.views)
        name, title = f"v{row.position}-i{found.number}", _title(row, found.number, has_model)
        panels.append(IterationPanel(name, title, found, AUTHORS[found.author], evidence, listings, pastes(row, found)))
    candidates = panels if row.stop else panels[-1:]
    shown = best_of(panel.found for panel in candidates)
    return VariationCard(row, request, panels, shown, readiness.advise(row, iterations), decided, is_adopted)


def _title(row: VariationRun, number: int, has_model: bool) -> str:
    if row.is_preview:
        return "As it ships"
    if has_model:
        return f"Iteration {number}/{row.run.spec['max_iterations']}"
    return {1: "As submitted", 2: "Repair"}.get(number, f"Repair {number - 1}")


def _listings(iteration: Iteration, previous: Iteration) -> list[Listing]:
    sources = [
        ("CSS", "css", iteration.code.css, previous.code.css),
        ("JavaScript", "js", iteration.code.js, previous.code.js),
    ]
    return [
        Listing(language, new, _diff(old, new), [cause for cause in iteration.causes if cause.file == file])
        for language, file, new, old in sources
        if new or old
    ]


def _diff(old: str, new: str) -> list[tuple[str, str]]:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[3:]  # without the headings
    return [(DIFF_TONES.get(line[0], ""), "⋯" if line[0] == "@" else f"{line[0]} {line[1:]}") for line in lines]
