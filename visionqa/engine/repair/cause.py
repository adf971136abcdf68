"""Finds the part of the code that brings a defect about, by taking parts away."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from visionqa.engine.measure.artifacts import Run
from visionqa.engine.repair.bench import Bench, Spot
from visionqa.engine.repair.script import Statement
from visionqa.engine.repair.sheet import Declaration
from visionqa.engine.repair.source import Part, spliced
from visionqa.engine.repair.suspects import WRITES, Case, may_match
from visionqa.engine.sightings import Mark

TRIED_ALONE = 3  # the likeliest parts; among the rest it is found by halving
# These say that the code does too little, which taking more away cannot end.
OF_AN_ABSENCE = {"no_effect", "claims"}


def find_cause(bench: Bench, case: Case, known: set[Mark]) -> Part | None:
    if line := _unreadable_line(case):
        return line
    spot, marks = Spot.of(case.sightings[0]), {seen.mark for seen in case.sightings}
    is_absence, throws = bool(case.checks & OF_AN_ABSENCE), "exceptions" in case.checks
    # Without a variable the rest of the script throws, and so every fault would seem to go with it.
    parts = [part for part in case.suspects if throws or not (isinstance(part, Statement) and part.declares)]
    if "no_effect" in case.checks or not parts:
        return None

    # With nothing left it is the control, which needs no try.
    is_all = not (
        bench.site.css or bench.site.js or any(WRITES.search(one.text) for one in {*case.suspects} - {*parts})
    )

    def ends_without(gone: Sequence[Part], *, wholly: bool = False) -> bool | None:
        """None if what is left does not run."""
        if is_all and not is_absence and set(gone) >= set(parts):
            return True
        found = bench.marks(spliced(case.code, [part.blanked() for part in gone]), spot)
        if found is None or (not throws and any(mark.check == "exceptions" for mark in found - known)):
            return None
        return marks.isdisjoint(found) if wholly else case.sightings[0].mark not in found

    cause = next((part for part in parts[:TRIED_ALONE] if ends_without([part])), None)
    if cause is None and ends_without(parts):
        last = bisect_left(range(len(parts)), True, lo=1, key=lambda last: bool(ends_without(parts[: last + 1])))
        cause = parts[last] if ends_without(parts[:last]) is False else None
    if isinstance(cause, Declaration) and len(cause.rule.selectors) > 1 and "dropped_css" not in case.checks:
        around = {above for node in case.involved[:50] for above in node.lineage()}
        fitting = [one for one in cause.rule.selectors if any(may_match(one, node) for node in around)]
        return next((one for one in fitting[:TRIED_ALONE] if ends_without([one], wholly=True)), cause)
    return cause


def _unreadable_line(case: Case) -> Part | None:
    """Nothing can be taken out of a script with a syntax error, but the browser says where that is."""
    run = case.scene.get(Run)
    errors = run.errors if run and "exceptions" in case.checks and case.script.is_unreadable else []
    shared = len(case.scene.applied.shared.js.splitlines())
    if line := next((error.line for error in errors if error.line), None):
        return case.script.line(line - shared)
    near = re.search(r"an unclosed \w+ at `(.+)` swallows", case.said)
    start = case.code.css.find(near[1]) if near else -1
    return Part("css", case.code.css, start, start + len(near[1])) if near and start >= 0 else None
