"""Whether a variation can ship and why not, in one line. It rests on the verdict alone."""

from collections.abc import Sequence
from typing import NamedTuple

from experiments.models import VariationRun
from experiments.qa.established import NOT_JUDGED
from experiments.qa.results import Iteration, best_of
from experiments.qa.tried import counted
from experiments.reviewing import basis
from experiments.reviewing.evidence import defects_of, notes_of
from visionqa.engine.findings import Defect, Status


class Advice(NamedTuple):
    tone: str
    headline: str
    reason: str


def advise(row: VariationRun, iterations: Sequence[Iteration], about: Iteration | None = None) -> Advice:
    """On the best iteration, unless it is to be `about` another."""
    if row.stop is None:
        return Advice("plain", "Still being checked", row.activity)
    if (changes := row.outdated_by) == [basis.SITE]:
        return Advice("bad", "Do not ship on this result", basis.sentence(changes))
    if changes:
        return Advice("plain", "Run it again", f"{basis.sentence(changes)} Its verdict no longer holds.")
    best, ending = best_of(iterations), row.stop["message"]
    if best is None or best.status is Status.ERROR:
        return Advice("plain", "Not checked", ending)
    if about and about.number != best.number:
        return _on_another(about, ending)
    is_own = row.variation.digest == row.best_digest
    if best.status is Status.NEEDS_REVIEW:
        headline = "Look before you ship" if is_own or not row.repaired else "Look at the repair before you ship"
        return Advice("info", headline, _notes(best) or ending)
    if best.status is not Status.PASS:
        return Advice("bad", "Do not ship", _defects(best) or best.reasoning or ending)
    if row.repaired and not is_own:
        before = _defects(iterations[0]) or "it did not pass."
        return Advice("warn", "Ship only the repaired code", f"Before repair: {before}")
    headline = "The adopted repair can ship" if row.repaired else "Can ship" if is_own else "The model's code can ship"
    return Advice("good", headline, ending if row.approval else _passed(best))


def reason(row: VariationRun) -> str:
    """In full, why it needs review or could not be checked. Empty for any other result."""
    if row.stop is None or row.status not in (Status.NEEDS_REVIEW, Status.ERROR):
        return ""
    best, ending = best_of(row.saved_iterations()), str(row.stop["message"])
    if best is None or row.status == Status.ERROR:
        return ending
    return " ".join(note.first.description for note in notes_of(best)) or best.reasoning or ending


def _on_another(iteration: Iteration, ending: str) -> Advice:
    """It did not pass, or it would be the best."""
    if iteration.status is Status.ERROR:
        return Advice("plain", "This code was not checked", iteration.reasoning or ending)
    if iteration.status is Status.NEEDS_REVIEW:
        return Advice("info", "Look before you ship this code", _notes(iteration) or iteration.reasoning)
    return Advice("bad", "Do not ship this code", _defects(iteration) or iteration.reasoning)


def _notes(iteration: Iteration) -> str:
    return _first_of([note.first.description for note in notes_of(iteration)])


def _passed(iteration: Iteration) -> str:
    dismissed = len(defects_of(iteration))
    defects = f"has {counted(dismissed, 'dismissed defect')}" if dismissed else "no defect was found"
    if iteration.judged:
        return " ".join([f"It does what was asked, and {defects}.", *iteration.cuts[:1]])
    return " ".join([f"It meets every claim, and {defects}.", NOT_JUDGED, *iteration.cuts[:1]])


def _defects(iteration: Iteration) -> str:
    found = sorted((finding.first for finding in defects_of(iteration)), key=lambda defect: defect.status.rank)
    return _first_of([_in_its_state(defect) for defect in found if not defect.dismissed])


def _in_its_state(defect: Defect) -> str:
    if not defect.state or defect.state in defect.description:
        return defect.description
    return f"{defect.description.removesuffix('.')} ({defect.state})."


def _first_of(sentences: list[str]) -> str:
    return f"{sentences[0]} (And {len(sentences) - 1} more.)" if len(sentences) > 1 else "".join(sentences)
