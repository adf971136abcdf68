"""What the viewer shows: one view of one iteration of one variation, and the ways on from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from experiments.models import VariationRun
from experiments.reviewing import confirming, presentation, readiness, reviews
from experiments.reviewing.evidence import Finding, boxes_of
from visionqa.engine.findings import Placed, Status
from visionqa.engine.geometry import Box

REVIEWS_SHOWN = 100


@dataclass
class Choice:
    """A link in one of the viewer's rows of tabs."""

    subject: Any
    url: str
    is_current: bool


@dataclass
class Entry:
    """A defect, note or change in the list beside the screenshots."""

    id: str
    finding: Finding[Any]
    item: Placed
    elsewhere: str  # the address of a view that has it, if this one does not
    before: Box | None
    after: Box | None


def context(row: VariationRun, number: str, view: str) -> dict[str, Any]:
    """An iteration or a view that is not given, or does not exist, gives way to the one that matters most."""
    (card,) = presentation.cards_of([row])
    neighbours = VariationRun.objects.filter(run=row.run).with_basis()
    panel = next((each for each in card.panels if str(each.found.number) == number), card.shown_panel)
    common = {
        "run": row.run,
        "row": row,
        "card": card,
        "panel": panel,
        "advice": readiness.advise(row, [each.found for each in card.panels], panel.found if panel else None),
        "variations": [Choice(each, address(each, view=view), each == row) for each in neighbours],
        "reviews": reviews.history(row.variation)[:REVIEWS_SHOWN],
        "why_not_decide": reviews.why_not_decide(row, panel.found if panel else None),
        "text_limit": reviews.TEXT_CHARACTERS,
    }
    return common | _evidence(card, panel, view) if panel else common


def address(row: VariationRun, iteration: int | str = "", view: str = "") -> str:
    query = urlencode({name: value for name, value in {"iteration": iteration, "view": view}.items() if value})
    return row.get_absolute_url() + (f"?{query}" if query else "")


def _evidence(card: presentation.VariationCard, panel: presentation.IterationPanel, view: str) -> dict[str, Any]:
    row, found, evidence = card.row, panel.found, panel.evidence
    cells = evidence.cells()
    pairs = {cell.view["id"]: pair for cell, pair in zip(cells, evidence.pages(), strict=True)}
    view = view if view in pairs else evidence.first_view
    pair = pairs.get(view)
    shots = [figure.shot for figure in (pair.before, pair.after) if figure] if pair else []

    def entries(kind: str, findings: Sequence[Finding[Any]]) -> list[Entry]:
        listed = []
        for index, finding in enumerate(findings, 1):
            item = finding.places.get(view, finding.first)
            is_elsewhere = item.view != view and item.view in pairs
            elsewhere = address(row, found.number, item.view) if is_elsewhere else ""
            listed.append(Entry(f"{kind}-{index}", finding, item, elsewhere, *boxes_of(item)))
        return listed

    return {
        "view": view,
        "pair": pair,
        "canvas": {side: max((shot[side] for shot in shots), default=0) for side in ("width", "height")},  # type: ignore[literal-required]
        "views": [Choice(cell, address(row, found.number, cell.view["id"]), cell.view["id"] == view) for cell in cells],
        "iterations": [Choice(each, address(row, each.found.number, view), each is panel) for each in card.panels],
        "defects": entries("defect", evidence.defects),
        "notes": entries("note", evidence.notes),
        "changes": entries("change", evidence.changes),
        "calls": row.run.calls.filter(job__key=str(row.position), step=found.number),
        "is_own_code": row.digest_of(found) == row.variation.digest,
        "offer": confirming.offer(row, found) if found == card.shown and found.status is Status.NEEDS_REVIEW else None,
        "can_adopt": reviews.why_not_adopt(row, found) is None,
    }
