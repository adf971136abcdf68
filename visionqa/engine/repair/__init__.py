"""Names the part of the code that brings each defect about, and mends it with no model, by trying other code."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field

from visionqa.engine.capture.control import Control
from visionqa.engine.findings import Defect, Note
from visionqa.engine.repair.bench import Bench, Limit, OutOfTries
from visionqa.engine.repair.cause import find_cause
from visionqa.engine.repair.search import Search, Version
from visionqa.engine.repair.suspects import Case, cases_of
from visionqa.engine.sightings import Sighting
from visionqa.engine.trial import Code, Inspection, Site, Treatment

FOR_CAUSES = Limit(tries=20, seconds=15)
FOR_A_REPAIR = Limit(tries=30, seconds=30)
# Each try takes the written steps again, and with `allow_requests` those really order or sign up.
WITH_REAL_REQUESTS = Limit(tries=0, seconds=0), Limit(tries=4, seconds=30)
MOST_FAILURES = 12


@dataclass
class Repair:
    code: Code
    inspection: Inspection  # its full check
    notes: list[Note] = field(default_factory=list)  # what a person must still find out


@dataclass
class Diagnosis:
    defects: list[Defect]  # as they were given, with their causes, and with the repair as their fix if it ends them
    repair: Repair | None = None
    failed: list[str] = field(default_factory=list)  # candidates, each with what was wrong with it
    tries: int = 0


def diagnose(
    site: Site,
    control: Control,
    treatment: Treatment,
    found: Inspection,
    defects: list[Defect],
    cancelled: Callable[[], bool] | None = None,
    *,
    mend: bool = True,
    limits: tuple[Limit, Limit] = (FOR_CAUSES, FOR_A_REPAIR),
) -> Diagnosis:
    """`defects` are those of `found`, as a person has dismissed them and a judge has added to them."""
    dismissed = {defect.identity for defect in defects if defect.dismissed}

    def is_open(seen: Sighting) -> bool:
        return seen.identity is not None and seen.identity not in dismissed

    first, sightings = Version(treatment.code, found), list(filter(is_open, found.sightings))
    if treatment.is_preview or not sightings:
        return Diagnosis(defects)
    if site.allow_requests and (site.steps or treatment.steps):
        limits = WITH_REAL_REQUESTS
    cases = {case.identity: case for case in cases_of(treatment.code, sightings)}
    with closing(Bench(site, control, treatment, cancelled)) as bench:
        bench.allow(limits[0])
        for case in cases.values():
            with suppress(OutOfTries):  # the next may need no try
                case.cause = find_cause(bench, case, first.marks)
        bench.allow(limits[1])
        search = Search(bench, first, is_open, list(cases.values()))
        best = search.run() if mend else None
    notes = [Note(kind="server", description=one.note) for one in (best.edits if best else ()) if one.note]
    return Diagnosis(
        [_explained(defect, cases.get(defect.identity), best) for defect in defects],
        Repair(best.code, best.found, notes) if best else None,
        list(dict.fromkeys(search.failed))[:MOST_FAILURES],
        bench.tries,
    )


def _explained(defect: Defect, case: Case | None, best: Version | None) -> Defect:
    if case is None or defect.source != "measured":
        return defect
    fix = defect.suggested_fix
    if best and not any(seen.mark[1:] == left[1:] for seen in case.sightings for left in best.marks):
        words = "; ".join(one.words for one in best.edits)
        fix = " ".join(
            [
                f"{words[0].upper()}{words[1:]}. A full check confirmed this.",
                *(one.note for one in best.edits if one.note),
            ]
        )
    return defect.model_copy(update={"cause": case.cause and case.cause.culprit, "suggested_fix": fix})
