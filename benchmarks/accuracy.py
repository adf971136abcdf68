"""With no model: the defects that the checks catch and repair, and the clean variations that they flag."""

import argparse
import json
import math
import random
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.agreement import agrees
from benchmarks.sites import serving
from visionqa.engine import images
from visionqa.engine.geometry import Box
from visionqa.engine.inspection import Control, capture_control, inspect_variation
from visionqa.engine.repair import FOR_A_REPAIR, FOR_CAUSES, Diagnosis, diagnose
from visionqa.engine.trial import Code, Inspection, Site, Treatment
from visionqa.engine.viewports import BROWSERS, NAMED_VIEWPORTS, Browser, Viewport
from visionqa.engine.warm import Warm

CASES = Path(__file__).parent / "cases"
# Only the number of tries is limited here, so that the figure does not depend on the machine.
LIMITS = replace(FOR_CAUSES, seconds=math.inf), replace(FOR_A_REPAIR, seconds=math.inf)
SAMPLED_SETS = ("corpus", "subtle", "unseen", "fresh", "looks1", "use")
SHOT_SIZE = 900, 620
Case = dict[str, Any]


@dataclass
class Outcome:
    case: Case
    first: Inspection
    seconds: float
    diagnosis: Diagnosis | None = None
    search_seconds: float = 0

    @property
    def repaired(self) -> Inspection | None:
        """If no defect is left."""
        repair = self.diagnosis.repair if self.diagnosis else None
        return repair.inspection if repair and not repair.inspection.defects else None

    @property
    def causes(self) -> list[bool]:
        """For each defect, once, whether it has one."""
        defects = self.diagnosis.defects if self.diagnosis else []
        return list({defect.identity: defect.cause is not None for defect in defects}.values())

    @property
    def verdict(self) -> str:
        if self.case["expect"] == "clean":
            return "FALSE ALARM" if self.first.defects else "clean"
        if any(defect.type in self.case["types"] for defect in self.first.defects):
            return "caught"
        noted = "element-missing" in self.case["types"] and any(note.kind == "removed" for note in self.first.review)
        return "noted" if noted else "MISSED"


def load_cases(name: str) -> list[Case]:
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def sample(seed: int) -> list[Case]:
    """For engines in which the whole of the sets would take hours."""
    cases, chance = [case for name in SAMPLED_SETS for case in load_cases(name)], random.Random(seed)
    clean = [case for case in cases if case["expect"] == "clean"]
    return chance.sample(clean, 40) + chance.sample([case for case in cases if case not in clean], 20)


def sizes_of(case: Case) -> list[list[int]]:
    return list(case.get("viewports") or [case["viewport"]])


def viewport_of(width: int, height: int) -> Viewport:
    named = (viewport for viewport in NAMED_VIEWPORTS.values() if (viewport.width, viewport.height) == (width, height))
    return next(named, Viewport(width=width, height=height))


def run_cases(
    cases: list[Case], *, repair: bool = False, browser: Browser = "chromium", at_rest: bool = False
) -> Iterator[Outcome]:
    ordered = sorted(cases, key=lambda case: (case["site"], sizes_of(case)))
    for (name, sizes), alike in groupby(ordered, key=lambda case: (case["site"], sizes_of(case))):
        group = list(alike)
        with serving(name) as url:
            viewports = [viewport_of(*size) for size in sizes]
            site = Site(url=url, viewports=viewports, third_party="block", browsers=[browser])
            control = capture_control(site)
            yield from (_run_case(site, control, case, repair, at_rest) for case in group)


def _run_case(site: Site, control: Control, case: Case, repair: bool, at_rest: bool) -> Outcome:
    started = time.monotonic()
    treatment = Treatment(request=case["request"], code=Code(css=case["css"], js=case["js"]))
    first = inspect_variation(site, control, treatment, only_at_rest=at_rest)
    outcome = Outcome(case, first, time.monotonic() - started)
    if repair and outcome.verdict == "caught":
        outcome.diagnosis = diagnose(site, control, treatment, first, first.defects, limits=LIMITS)
        outcome.search_seconds = time.monotonic() - started - outcome.seconds
    return outcome


def _print_search(outcome: Outcome, diagnosis: Diagnosis, *, verbose: bool) -> None:
    print(f"    {diagnosis.tries} tries in {outcome.search_seconds:.1f} s")
    for cause in dict.fromkeys(defect.cause for defect in diagnosis.defects):
        print(f"    cause: {cause.quoted if cause else 'NONE'}")
    for fix in dict.fromkeys(defect.suggested_fix for defect in diagnosis.defects if diagnosis.repair):
        print(f"    fix: {fix}")
    for failure in diagnosis.failed if verbose else ():
        print(f"    failed: {failure}")


def save_repair(outcome: Outcome, folder: Path) -> None:
    """The first defect's place before and after. A state that the repair's check has not pictured is shown at rest."""
    if not (repaired := outcome.repaired):
        return
    defect = outcome.first.defects[0]
    before = next(view for view in outcome.first.views if view.id == defect.view)
    alike = [view for view in repaired.views if view.label == before.label]
    after = next(iter(alike or [view for view in repaired.views if before.id.startswith(view.id)]))
    faults = (seen.fault for seen in outcome.first.sightings if seen.identity == defect.identity)
    place = next((fault.node.box for fault in faults if fault.node), None)
    halves = []
    for view in (before, after):
        page, box = images.decode(view.screenshot), defect.box if view.state else place or defect.box
        halves.append(images.crop(page, images.window(box or Box(0, 0, 0, 0), *SHOT_SIZE, page.size)))
    images.joined(halves, across=True).save(folder / f"{outcome.case['id']}-repaired.png")


def compare_warm(cases: list[Case]) -> None:
    agreeing = 0
    for name, alike in groupby(sorted(cases, key=lambda case: case["site"]), key=lambda case: case["site"]):
        with serving(name) as url, closing(Warm()) as warm:
            for case in alike:
                site = Site(url=url, viewports=[viewport_of(*size) for size in sizes_of(case)], third_party="block")
                agreeing += agrees(case["id"], site, Treatment(code=Code(css=case["css"], js=case["js"])), warm)
    print(f"\nThe warm path and fresh loads agree on {agreeing} of {len(cases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", nargs="?", default="corpus", choices=sorted(path.stem for path in CASES.glob("*.jsonl"))
    )
    parser.add_argument("--only", nargs="*", default=[""], help="parts of case ids")
    parser.add_argument("--verbose", action="store_true", help="print every finding")
    parser.add_argument("--repair", action="store_true", help="find causes and repairs, for the defective cases only")
    parser.add_argument("--shots", type=Path, help="a folder for the screenshots, of repairs too")
    parser.add_argument("--at-rest", action="store_true", help="try no controls or states, which is quicker")
    parser.add_argument("--warm", action="store_true", help="only compare the path of `--watch` with fresh loads")
    parser.add_argument("--browser", choices=list(BROWSERS), default="chromium")
    parser.add_argument("--sample", type=int, metavar="SEED", help="40 clean and 20 defective cases, in place of a set")
    options = parser.parse_args()
    cases = load_cases(options.cases) if options.sample is None else sample(options.sample)
    cases = [case for case in cases if any(part in case["id"] for part in options.only)]
    if options.warm:
        compare_warm(cases)
        return
    cases = [case for case in cases if not options.repair or case["expect"] != "clean"]
    verdicts, causes, repaired = [], [], 0
    for outcome in run_cases(cases, repair=options.repair, browser=options.browser, at_rest=options.at_rest):
        verdicts.append(outcome.verdict)
        causes += outcome.causes
        repaired += outcome.repaired is not None
        print(
            f"{outcome.verdict:12}{outcome.case['id']:34}{outcome.seconds:4.1f} "
            f"s{'  repaired' * bool(outcome.repaired)}",
            flush=True,
        )
        if options.verbose or outcome.verdict.isupper():
            for defect in outcome.first.defects:
                print(f"    {defect.type}: {defect.description} {defect.state or ''}\n        {defect.suggested_fix}")
            for other in (*outcome.first.review, *outcome.first.changes[:6]):
                print(f"    ({other.kind}) {other.description}")
        if outcome.diagnosis:
            _print_search(outcome, outcome.diagnosis, verbose=options.verbose)
        if options.shots and outcome.first.views:
            options.shots.mkdir(exist_ok=True)
            (options.shots / f"{outcome.case['id']}.png").write_bytes(outcome.first.views[0].screenshot)
            save_repair(outcome, options.shots)
    count = verdicts.count
    defective = count("caught") + count("noted") + count("MISSED")
    print(f"\nDefects: {count('caught')} caught and {count('noted')} noted as removals, of {defective}")
    if options.repair:
        print(f"Causes: {sum(causes)} of {len(causes)} defects. Repaired: {repaired} of {count('caught')} cases")
    else:
        print(f"False alarms: {count('FALSE ALARM')} of {len(verdicts) - defective}")


if __name__ == "__main__":
    main()
