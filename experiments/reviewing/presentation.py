"""What the run page and the report show."""

import difflib
from dataclasses import dataclass
from typing import Any

from experiments.models import VariationRun
from experiments.qa.results import Iteration, best_of
from experiments.reviewing import decisions, readiness, reviews
from experiments.reviewing.evidence import Evidence
from experiments.running import shots
from experiments.sharing.pasting import Paste, pastes
from visionqa.runs.models import Run

AUTHORS = {
    "user": "Your code",
    "writer": "Written by the model",
    "fixer": "Repaired by the model",
    "measurement": "Repaired from the measurements",
}
DIFF_TONES = {"+": "added", "-": "removed", "@": "gap"}


@dataclass
class Listing:
    language: str
    code: str
    diff: list[tuple[str, str]]  # the tone and text of each line, against the iteration before


@dataclass
class IterationPanel:
    id: str
    found: Iteration
    author: str
    evidence: Evidence
    listings: list[Listing]
    pastes: list[Paste]


@dataclass
class VariationCard:
    row: VariationRun
    request: str
    panels: list[IterationPanel]
    shown: Iteration | None  # the best, or while the loop goes on the latest
    advice: readiness.Advice
    decisions: list[decisions.Decision]
    is_adopted: bool  # the variation has code of this run in place of its own

    @property
    def claims_held(self) -> list[str]:
        return self.row.outcome().claims_held if self.row.stop and not self.row.outdated_by else []

    @property
    def shown_panel(self) -> IterationPanel | None:
        return next((panel for panel in self.panels if panel.found is self.shown), None)

    @property
    def why_not_decide(self) -> str | None:
        return reviews.why_not_decide(self.row, self.shown)

    @property
    def can_adopt(self) -> bool:
        return self.shown is not None and reviews.why_not_adopt(self.row, self.shown) is None


def context(run: Run) -> dict[str, Any]:
    details = run.experiment_run
    rows = VariationRun.objects.of_run(run)
    return {
        "details": details,
        "cards": cards_of(rows),
        "stylesheets": ["css/grid.css"],
        "actions_template": "experiments/run_actions.html",
    }


def cards_of(rows: list[VariationRun]) -> list[VariationCard]:
    decided, adopted = decisions.beside(rows), reviews.adopted(row.variation_id for row in rows)
    return [_card(row, decided[row.pk], adopted.get(row.variation_id) == row) for row in rows]


def _card(row: VariationRun, decided: list[decisions.Decision], is_adopted: bool) -> VariationCard:
    request, control = row.asked["request"], shots.of_control(row)
    panels: list[IterationPanel] = []
    for saved in row.iterations.all():
        found = saved.found
        listings = _listings(found, panels[-1].found if panels else found)
        evidence = Evidence(found, control, saved.views)
        panels.append(
            IterationPanel(
                f"v{row.position}-i{found.number}", found, AUTHORS[found.author], evidence, listings, pastes(row, found)
            )
        )
    candidates = panels if row.stop else panels[-1:]
    shown = best_of(panel.found for panel in candidates)
    return VariationCard(
        row, request, panels, shown, readiness.advise(row, [panel.found for panel in panels]), decided, is_adopted
    )


def _listings(iteration: Iteration, previous: Iteration) -> list[Listing]:
    sources = [("CSS", iteration.code.css, previous.code.css), ("JavaScript", iteration.code.js, previous.code.js)]
    return [Listing(language, new, _diff(old, new)) for language, new, old in sources if new or old]


def _diff(old: str, new: str) -> list[tuple[str, str]]:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[3:]  # without the headings
    return [(DIFF_TONES.get(line[0], ""), "⋯" if line[0] == "@" else f"{line[0]} {line[1:]}") for line in lines]
