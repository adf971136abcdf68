"""An experiment's run in plain words: a section for each variation."""

from dataclasses import replace

from experiments.models import VariationRun
from experiments.qa.established import NOT_JUDGED, REPAIR_NEEDS_A_MODEL
from experiments.qa.results import Iteration
from experiments.reviewing import basis, decisions, readiness
from experiments.reviewing.evidence import defects_of, notes_of
from experiments.running.history import shipping
from experiments.sharing.pasting import pastes
from visionqa.engine.findings import Status
from visionqa.reports.digest import Entry, Listing, Section, label
from visionqa.runs.models import Run
from visionqa.runs.templatetags.runs import STALE


def sections(run: Run) -> list[Section]:
    rows = VariationRun.objects.of_run(run)
    decided = decisions.every(rows)
    found = [replace(_section(row), decisions=list(map(_said, decided[row.pk]))) for row in rows]
    for section in [each for each in found if REPAIR_NEEDS_A_MODEL in each.notes][1:]:
        section.notes.remove(REPAIR_NEEDS_A_MODEL)
    return found


def _said(decision: decisions.Decision) -> tuple[str, str]:
    review = decision.review
    return f"{decision} ({review.created_at:%d %b %Y, %H:%M} UTC)", review.text + (
        f" Answer: {review.answer.text}" if review.answer else ""
    )


def _section(row: VariationRun) -> Section:
    section = Section(row.name, "Not finished", [f"Asked for: {row.asked['request']}"])
    if not row.stop:
        return section
    outcome = row.outcome()
    section.verdict, section.reason = label(outcome.status), readiness.reason(row)
    if outcome.repaired:
        submitted = outcome.submitted_status
        section.verdict += " with the repaired code" + (
            f"; {label(submitted).lower()} as submitted" if submitted else ""
        )
    if changes := row.outdated_by:
        section.verdict = f"{label(STALE)} (it was: {section.verdict})"
        section.notes.append(f"{basis.sentence(changes)} Run it again.")
    section.notes.append(outcome.stop.message)
    if outcome.best and outcome.status is Status.NEEDS_REVIEW and not outcome.best.review:
        section.notes.append(section.reason)
    if held := outcome.claims_held:
        section.notes += [*(f"Holds: {claim}" for claim in held), NOT_JUDGED]
    best, shipped = outcome.best, shipping(outcome)
    if best and shipped:
        section.entries = _entries(shipped) + ([] if best is shipped else _entries(best))
        section.notes += [
            f"To review: {note.first.description}" + f" ({note.first.state})" * bool(note.first.state)
            for note in notes_of(best)
        ]
        section.notes += [f"Advice: {tip.description}" for tip in best.advice]
        section.notes += [f"Not checked: {cut}" for cut in best.cuts] + best.tried.lines()
        section.listings = [Listing(f"{name}, {_whose(best)}", tag, code) for tag, name, code in pastes(row, best)]
    return section


def _entries(iteration: Iteration) -> list[Entry]:
    return [
        Entry(
            finding.first,
            finding.viewports,
            _whose(iteration),
            [f"At {'; '.join(finding.where)}"] * bool(finding.where) + finding.first.steps,
        )
        for finding in defects_of(iteration)
    ]


def _whose(iteration: Iteration) -> str:
    return {"user": "as submitted", "writer": "as the model wrote it"}.get(iteration.author, "as repaired")
